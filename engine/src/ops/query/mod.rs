//! Casts and overlaps with a filter. They meet each body's own pixels, in its pose of this moment.

mod filter;
mod sweep;
mod touches;

use std::collections::BTreeMap;

use glam::Vec2;
use siltwater_kernels::cell::Place;

use crate::base::angle::rotation_of;
use crate::base::ids::BodyId;
use crate::base::materials::MaterialId;
use crate::base::shape::{Rect, Shape, cell_at, centre_of};
use crate::state::State;
use crate::systems::bodies::RigidBody;
pub use filter::Filter;
use sweep::{Square, sweep};
pub use touches::Touches;

/// A cast goes by stretches of this many cells, or of its own size, until one has a hit.
const STRETCH: f32 = 4.0;
/// It looks for the bodies along so many stretches at a time.
const LEG: u32 = 16;

/// One thing that a shape overlaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overlap {
    /// None for cells.
    pub body: Option<BodyId>,
    /// It is air for a body that is not made of matter.
    pub material: MaterialId,
    /// How many cells or pixels of it.
    pub cells: u32,
}

#[derive(Clone, Copy)]
struct Obstacle {
    square: Square,
    body: Option<BodyId>,
    material: MaterialId,
}

impl Obstacle {
    fn cell(place: Place, material: MaterialId) -> Self {
        Self { square: Square { centre: centre_of(place), rotation: Vec2::X }, body: None, material }
    }

    fn pixels_of(body: &RigidBody, area: Rect) -> impl Iterator<Item = Self> {
        let rotation = rotation_of(body.pose.angle);
        body.may_reach(area).then(|| body.pixels_near(area)).into_iter().flatten().map(move |at| Self {
            square: Square { centre: Vec2::from(body.pose.position) + body.arm_of(rotation, at), rotation },
            body: Some(body.id),
            material: body.form.pixel(at).map_or(MaterialId::AIR, |pixel| MaterialId(pixel.material)),
        })
    }
}

impl State {
    pub(crate) fn cast(&self, shape: Shape, way: Vec2, filter: &Filter) -> Option<Hit> {
        self.cast_turned(shape, Vec2::X, way, filter)
    }

    /// With the shape turned about its centre.
    pub(crate) fn cast_turned(&self, shape: Shape, rotation: Vec2, way: Vec2, filter: &Filter) -> Option<Hit> {
        let (from, grid) = (Vec2::from(shape.centre), &self.grid);
        let half = rotation.abs() * shape.half[0] + rotation.perp().abs() * shape.half[1];
        let back = Vec2::new(rotation.x, -rotation.y);
        let sweep = |square: Square| {
            let square = Square { centre: back.rotate(square.centre - from), rotation: back.rotate(square.rotation) };
            let (fraction, normal) = sweep(Shape { centre: [0.0; 2], ..shape }, back.rotate(way), square)?;
            Some((fraction, rotation.rotate(normal)))
        };
        let hit = |Obstacle { square, body, material }: Obstacle, (fraction, normal): (f32, Vec2)| {
            let position = (from + way * fraction).into();
            let cell = cell_at(square.centre);
            Hit { fraction, position, normal: normal.into(), cell, material, body }
        };
        if !grid.interior().contains(cell_at(from)) {
            return Some(hit(Obstacle::cell(cell_at(from), MaterialId::WALL), (0.0, Vec2::ZERO)));
        }
        let swept = |start: f32, end: f32| {
            let middle = from + way * start.midpoint(end);
            let reach = way.abs() * (0.5 * (end - start));
            Rect::around(middle, half + reach + 0.01).clipped(grid.bounds())
        };
        let mut bodies = Vec::new();
        let count = (way.length() / STRETCH.max(half.max_element())).ceil().max(1.0);
        let mut first: Option<Hit> = None;
        for nth in 0..count as u32 {
            let [start, end, last] = [nth, nth + 1, nth + LEG].map(|nth| nth as f32 / count);
            if nth % LEG == 0 {
                bodies.clear();
                bodies
                    .extend(self.bodies.near(swept(start, last.min(1.0)).grown(1)).filter(|body| filter.admits(body)));
            }
            let area = swept(start, end);
            let cells = area.cells().filter_map(|place| {
                let material =
                    if grid.interior().contains(place) { filter.material_at(grid, place)? } else { MaterialId::WALL };
                Some(Obstacle::cell(place, material))
            });
            for obstacle in cells.chain(bodies.iter().flat_map(|body| Obstacle::pixels_of(body, area))) {
                match sweep(obstacle.square) {
                    Some(found @ (_, Vec2::ZERO)) if filter.walker.is_none() => return Some(hit(obstacle, found)),
                    Some((fraction, normal))
                        if normal != Vec2::ZERO && first.is_none_or(|first| fraction < first.fraction) =>
                    {
                        first = Some(hit(obstacle, (fraction, normal)));
                    }
                    _ => {}
                }
            }
            if first.is_some_and(|first| first.fraction <= end) {
                break;
            }
        }
        first
    }
}

/// Where a cast was stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The share of the way that was free.
    pub fraction: f32,
    /// The ray's end, or the shape's centre, there.
    pub position: [f32; 2],
    /// Out of the cell that was hit. Zero if the cast began inside it.
    pub normal: [f32; 2],
    /// That cell.
    pub cell: [i32; 2],
    /// Its material, or that of the body there, if that is made of matter.
    pub material: MaterialId,
    /// The body over it, if that is what was hit.
    pub body: Option<BodyId>,
}

impl State {
    pub(crate) fn overlaps(&self, shape: Shape, filter: &Filter) -> Vec<Overlap> {
        let grid = &self.grid;
        let area = shape.bounds().grown(1).clipped(self.grid.interior());
        let parts =
            grid.chunks_in(area).filter(|&id| grid.chunk(id).is_some()).map(|id| grid.area_of(id).clipped(area));
        let cells = parts
            .flat_map(Rect::cells)
            .filter_map(|place| Some(Obstacle::cell(place, filter.material_at(grid, place)?)));
        let pixels =
            self.bodies.near(area).filter(|body| filter.admits(body)).flat_map(|body| Obstacle::pixels_of(body, area));
        let mut counts = BTreeMap::new();
        let stretch = Vec2::from(shape.stretch);
        let start = Shape { centre: (Vec2::from(shape.centre) - stretch).into(), stretch: [0.0; 2], ..shape };
        for obstacle in cells.chain(pixels).filter(|obstacle| sweep(start, 2.0 * stretch, obstacle.square).is_some()) {
            *counts.entry((obstacle.body, obstacle.material)).or_default() += 1;
        }
        counts.into_iter().map(|((body, material), cells)| Overlap { body, material, cells }).collect()
    }
}
