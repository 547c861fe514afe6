//! Areas of any outline, as runs of cells.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec2;
use siltwater_jobs::StandardFloats;

use super::error::{COORDINATES, Error, Result, check_range};
use super::order::sort_by_number;
use super::shape::{Rect, Shape, floored, overlap};

/// The cells of the largest world. A region keeps no others.
const EVERYWHERE: Rect = Rect::new(0, 0, 16384, 16384);
const MOST_RUNS: usize = 1 << 20;

/// A row, and some of its columns.
pub(crate) type Run = (i32, Range<i32>);

/// A polygon or a mask, for [`World::edit_in`](crate::World::edit_in). It is cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    /// Row by row and from the left. They do not overlap, and none is empty.
    runs: Arc<[Run]>,
    bounds: Rect,
}

impl Region {
    /// The most corners of a polygon.
    pub const MOST_CORNERS: usize = 4096;

    /// The cells whose centres lie inside a polygon. Where it crosses itself, the even-odd rule holds.
    pub fn polygon(corners: &[[f32; 2]]) -> Result<Self> {
        let _floats = StandardFloats::enter();
        if !(3..=Self::MOST_CORNERS).contains(&corners.len()) {
            let message = format!("a polygon has from 3 to {} corners, not {}", Self::MOST_CORNERS, corners.len());
            return Err(Error::new(message));
        }
        check_range("polygon", corners.as_flattened(), COORDINATES)?;
        let heights = corners.iter().map(|corner| corner[1]);
        let rows = heights.clone().fold(f32::MAX, f32::min) as i32..heights.fold(f32::MIN, f32::max) as i32 + 1;
        Self::of_runs(overlap(rows, EVERYWHERE.rows()).flat_map(|y| {
            let middle = y as f32 + 0.5;
            let edges = corners.iter().zip(corners.iter().cycle().skip(1));
            let crossing = edges.filter(|(from, to)| (from[1] <= middle) != (to[1] <= middle));
            let mut ends = Vec::from_iter(crossing.map(|(from, to)| {
                // From the top down, so that two polygons which share an edge tile.
                let [top, bottom] = if from[1] < to[1] { [from, to] } else { [to, from] };
                (top[0] + (bottom[0] - top[0]) * ((middle - top[1]) / (bottom[1] - top[1])) - 0.5).ceil() as i32
            }));
            sort_by_number(&mut ends, |&end| end.into());
            Vec::from_iter(ends.as_chunks().0.iter().map(|&[first, end]| (y, first..end)))
        }))
    }

    /// The cells of a rectangle for which `is_inside` holds. It is given their places in the world.
    pub fn from_fn(area: Rect, mut is_inside: impl FnMut([i32; 2]) -> bool) -> Result<Self> {
        let cells = area.clipped(EVERYWHERE).cells().filter(|&place| is_inside(place));
        Self::of_runs(cells.map(|[x, y]| (y, x..x + 1)))
    }

    /// From runs that come in order. Those that touch are joined.
    pub(crate) fn of_runs(all: impl Iterator<Item = Run>) -> Result<Self> {
        let mut runs: Vec<Run> = Vec::new();
        for (y, columns) in all.map(|(y, columns)| (y, overlap(columns, EVERYWHERE.columns()))) {
            let is_full = runs.len() == MOST_RUNS;
            match runs.last_mut() {
                _ if columns.is_empty() || !EVERYWHERE.rows().contains(&y) => {}
                Some((row, last)) if (*row, last.end) == (y, columns.start) => last.end = columns.end,
                Some((row, last)) if (*row, last.end) > (y, columns.start) => {
                    return Err(Error::new("a region's runs are out of order"));
                }
                _ if is_full => return Err(Error::new(format!("a region has at most {MOST_RUNS} runs of cells"))),
                _ => runs.push((y, columns)),
            }
        }
        let bounds = runs.iter().map(|(y, columns)| Rect::from_ranges(columns.clone(), *y..y + 1)).reduce(Rect::joined);
        Ok(Self { runs: runs.into(), bounds: bounds.unwrap_or_default() })
    }

    /// The rectangle around it, as the shape of an edit that is to reach all of it.
    pub fn shape(&self) -> Shape {
        self.bounds.into()
    }

    /// Whether it has a cell.
    pub fn contains(&self, place: impl Into<[i32; 2]>) -> bool {
        let [x, y] = place.into();
        !self.runs_in(y, x..x.saturating_add(1)).is_empty()
    }

    pub(crate) fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// The runs that meet some columns of a row.
    fn runs_in(&self, y: i32, columns: Range<i32>) -> &[Run] {
        let later = &self.runs[self.runs.partition_point(|(row, run)| (*row, run.end) <= (y, columns.start))..];
        &later[..later.partition_point(|(row, run)| (*row, run.start) < (y, columns.end))]
    }
}

/// What an edit reaches: its shape, as far as that lies in any region.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    pub(crate) shape: Shape,
    pub(crate) region: Option<&'a Region>,
}

impl From<Shape> for Target<'_> {
    fn from(shape: Shape) -> Self {
        Self { shape, region: None }
    }
}

impl<'a> Target<'a> {
    pub(crate) fn centre(self) -> Vec2 {
        self.shape.centre.into()
    }

    pub(crate) fn bounds(self) -> Rect {
        self.shape.bounds()
    }

    #[inline]
    pub(crate) fn contains(self, point: Vec2) -> bool {
        self.shape.contains(point) && self.region.is_none_or(|region| region.contains(floored(point)))
    }

    /// Its runs of cells in `within`.
    pub(crate) fn spans(self, within: Rect) -> impl Iterator<Item = Run> + Clone + use<'a> {
        const ALL: &[Run] = &[(0, i32::MIN..i32::MAX)];
        self.shape.spans(within).flat_map(move |(y, columns)| {
            let runs = self.region.map_or(ALL, |region| region.runs_in(y, columns.clone()));
            runs.iter().map(move |run| (y, overlap(run.1.clone(), columns.clone())))
        })
    }

    pub(crate) fn cells(self, within: Rect) -> impl Iterator<Item = [i32; 2]> + Clone + use<'a> {
        self.spans(within).flat_map(|(y, columns)| columns.map(move |x| [x, y]))
    }
}
