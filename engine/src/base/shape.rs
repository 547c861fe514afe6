//! Areas of the world.

use std::ops::Range;

use glam::{IVec2, Vec2};

use super::error::{COORDINATES, Result, check_range};

/// A rectangle of whole cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The first column.
    pub x: i32,
    /// The first row.
    pub y: i32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

impl Rect {
    /// A rectangle from its first cell and its size.
    pub const fn new(x: i32, y: i32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    pub(crate) fn columns(self) -> Range<i32> {
        self.x..self.x.saturating_add_unsigned(self.width)
    }

    pub(crate) fn rows(self) -> Range<i32> {
        self.y..self.y.saturating_add_unsigned(self.height)
    }

    #[inline]
    pub(crate) fn contains(self, [x, y]: [i32; 2]) -> bool {
        ((x.wrapping_sub(self.x) as u32) < self.width) & ((y.wrapping_sub(self.y) as u32) < self.height)
    }

    pub(crate) fn from_ranges(columns: Range<i32>, rows: Range<i32>) -> Self {
        Self::new(columns.start, rows.start, columns.len() as u32, rows.len() as u32)
    }

    /// The least that holds some cells.
    pub(crate) fn of_cells(cells: &[[i32; 2]]) -> Self {
        cells.iter().map(|&[x, y]| Self::new(x, y, 1, 1)).reduce(Self::joined).unwrap_or_default()
    }

    /// The cells that a box touches.
    pub(crate) fn around(centre: Vec2, half: Vec2) -> Self {
        let ceil = |value: f32| (value as i32).saturating_add(i32::from(((value as i32) as f32) < value));
        let (first, end) = (centre - half, centre + half);
        Self::from_ranges(floor(first.x)..ceil(end.x), floor(first.y)..ceil(end.y))
    }

    pub(crate) fn grown(self, margin: u32) -> Self {
        let [width, height] = [self.width, self.height].map(|side| side.saturating_add(2 * margin));
        Self::new(self.x.saturating_sub_unsigned(margin), self.y.saturating_sub_unsigned(margin), width, height)
    }

    /// The least that holds both.
    pub(crate) fn joined(self, other: Self) -> Self {
        let span = |a: Range<i32>, b: Range<i32>| a.start.min(b.start)..a.end.max(b.end);
        Self::from_ranges(span(self.columns(), other.columns()), span(self.rows(), other.rows()))
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        let shared = self.clipped(other);
        shared.width > 0 && shared.height > 0
    }

    pub(crate) fn clipped(self, to: Self) -> Self {
        Self::from_ranges(overlap(self.columns(), to.columns()), overlap(self.rows(), to.rows()))
    }

    pub(crate) fn cells(self) -> impl Iterator<Item = [i32; 2]> + Clone {
        self.rows().flat_map(move |y| self.columns().map(move |x| [x, y]))
    }
}

pub(crate) fn overlap(a: Range<i32>, b: Range<i32>) -> Range<i32> {
    a.start.max(b.start)..a.end.min(b.end)
}

/// On the plainest x86-64, `f32::floor` is a call.
#[inline]
fn floor(value: f32) -> i32 {
    (value as i32).saturating_sub(i32::from((value as i32) as f32 > value))
}

/// The cell or the pixel that holds a point, also where that is negative.
#[inline]
pub(crate) fn floored(point: Vec2) -> IVec2 {
    IVec2::new(floor(point.x), floor(point.y))
}

/// The centre of a cell.
pub(crate) fn centre_of([x, y]: [i32; 2]) -> Vec2 {
    Vec2::new(x as f32, y as f32) + 0.5
}

/// The cell that holds a point.
#[inline]
pub(crate) fn cell_at(point: Vec2) -> [i32; 2] {
    // Rounds towards zero, which only differs beyond the boundary wall, and is much faster than `floor`.
    point.as_ivec2().into()
}

/// The four cells that share a face with one.
pub(crate) fn sides_of([x, y]: [i32; 2]) -> [[i32; 2]; 4] {
    [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]]
}

/// The cells that are joined to `start`, edge to edge. `joins` must admit each only once, and `start` never.
pub(crate) fn flood(start: [i32; 2], mut joins: impl FnMut([i32; 2]) -> bool) -> Vec<[i32; 2]> {
    let mut cells = vec![start];
    let mut next = 0;
    while let Some(&place) = cells.get(next) {
        cells.extend(sides_of(place).into_iter().filter(|&side| joins(side)));
        next += 1;
    }
    cells
}

/// An area to paint, push or measure. A cell belongs to it if the cell's centre does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    pub(crate) centre: [f32; 2],
    pub(crate) half: [f32; 2],
    pub(crate) round: bool,
    /// From the centre of a line to its end. A line is a disc that is swept so far each way.
    pub(crate) stretch: [f32; 2],
}

impl Shape {
    /// The cells from (`x`, `y`) on.
    pub fn rect(x: i32, y: i32, width: u32, height: u32) -> Self {
        Self::area([x as f32, y as f32, width as f32, height as f32])
    }

    /// A disc.
    pub fn circle(centre: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self { centre: centre.into(), half: [radius; 2], round: true, stretch: [0.0; 2] }
    }

    /// All within `radius` of the way from one point to another. From a radius of 0.75 its cells are joined edge to edge.
    pub fn line(from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>, radius: f32) -> Self {
        let [from, to] = [from.into(), to.into()].map(Vec2::from);
        Self { stretch: ((to - from) * 0.5).into(), ..Self::circle((from + to) * 0.5, radius) }
    }

    /// An upright rectangle around a point, which need not lie on whole cells.
    pub fn centred(centre: impl Into<[f32; 2]>, size: impl Into<[f32; 2]>) -> Self {
        Self { centre: centre.into(), half: size.into().map(|side| side / 2.0), round: false, stretch: [0.0; 2] }
    }

    pub(crate) fn area([x, y, width, height]: [f32; 4]) -> Self {
        Self::centred([x + width / 2.0, y + height / 2.0], [width, height])
    }

    pub(crate) fn check(self) -> Result<()> {
        let sizes = [0.0, COORDINATES[1]];
        if self.round {
            check_range("radius", &self.half, sizes)?;
        } else {
            check_range("width", &[2.0 * self.half[0]], sizes)?;
            check_range("height", &[2.0 * self.half[1]], sizes)?;
        }
        check_range("position", &self.centre, COORDINATES)?;
        check_range("half the way between its ends", &self.stretch, if self.round { COORDINATES } else { [0.0; 2] })
    }

    pub(crate) fn is_line(self) -> bool {
        self.stretch != [0.0; 2]
    }

    pub(crate) fn is_circle(self) -> bool {
        self.round && !self.is_line()
    }

    /// How far it reaches from its centre, along a way of length 1.
    pub(crate) fn reach(self, way: Vec2) -> f32 {
        let own = if self.round { self.half[0] } else { Vec2::from(self.half).dot(way.abs()) };
        own + Vec2::from(self.stretch).dot(way).abs()
    }

    /// Half the size of its box.
    pub(crate) fn extent(self) -> Vec2 {
        Vec2::from(self.half) + Vec2::from(self.stretch).abs()
    }

    /// The point of a line's axis that is nearest to another. For any other shape it is the centre.
    pub(crate) fn core(self, point: Vec2) -> Vec2 {
        let [centre, stretch] = [self.centre, self.stretch].map(Vec2::from);
        if !self.is_line() {
            return centre;
        }
        centre + stretch * ((point - centre).dot(stretch) / stretch.length_squared().max(1e-12)).clamp(-1.0, 1.0)
    }

    fn covered(&self, axis: usize, half: f32) -> Range<i32> {
        let low = self.centre[axis] - half - 0.5;
        let high = self.centre[axis] + half - 0.5;
        // A disc keeps both of its edges, to be symmetric; rectangles keep one, so that they tile.
        low.ceil() as i32..if self.round { (high.floor() + 1.0) as i32 } else { high.ceil() as i32 }
    }

    pub(crate) fn contains(self, point: Vec2) -> bool {
        let offset = point - self.core(point);
        let half = Vec2::from(self.half);
        if self.round { offset.length() <= half.x } else { offset.cmpge(-half).all() && offset.cmplt(half).all() }
    }

    /// A rectangle that holds all of its cells.
    pub fn bounds(self) -> Rect {
        Rect::from_ranges(self.covered(0, self.extent().x), self.covered(1, self.extent().y))
    }

    /// Its cells in each row of `within`.
    pub(crate) fn spans(self, within: Rect) -> impl Iterator<Item = (i32, Range<i32>)> + Clone {
        let rows = self.bounds().clipped(within).rows().map(move |y| {
            let rise = y as f32 + 0.5 - self.centre[1];
            let columns = match self.round {
                true if self.is_line() => self.columns_of_line(rise),
                true => self.covered(0, (self.half[0] * self.half[0] - rise * rise).max(0.0).sqrt()),
                false => self.covered(0, self.half[0]),
            };
            (y, overlap(columns, within.columns()))
        });
        rows.filter(|(_, columns)| !columns.is_empty())
    }

    /// A line's cells in the row that lies so far below its centre.
    fn columns_of_line(self, rise: f32) -> Range<i32> {
        let (radius, stretch) = (self.half[0], Vec2::from(self.stretch));
        // The disc that reaches furthest along the row is the one whose tangent there runs along the line.
        let end = |side: f32| {
            let normal = stretch.normalize_or_zero().perp();
            let tangent = normal * (radius * side * normal.x.signum());
            let share = if stretch.y == 0.0 { side * stretch.x.signum() } else { (rise - tangent.y) / stretch.y };
            let middle = stretch * share.clamp(-1.0, 1.0);
            let height = rise - middle.y;
            self.centre[0] - 0.5 + middle.x + side * (radius * radius - height * height).max(0.0).sqrt()
        };
        end(-1.0).ceil() as i32..(end(1.0).floor() + 1.0) as i32
    }

    pub(crate) fn cells(self, within: Rect) -> impl Iterator<Item = [i32; 2]> + Clone {
        self.spans(within).flat_map(|(y, columns)| columns.map(move |x| [x, y]))
    }
}

impl From<Rect> for Shape {
    fn from(rect: Rect) -> Self {
        Self::rect(rect.x, rect.y, rect.width, rect.height)
    }
}
