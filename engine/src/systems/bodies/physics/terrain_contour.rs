//! The smoothed outline of hard terrain, chunk by chunk.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use glam::{IVec2, Vec2};
use parry2d::bounding_volume::Aabb;
use siltwater_kernels::cell::SIDE;
use siltwater_kernels::cell::marks::Bitmap;

use crate::base::shape::{Rect, overlap};
use crate::base::tracing::boundary;
use crate::grid::{ChunkId, Grid};
use crate::systems::bodies::contour::Contour;
use crate::systems::bodies::smoothing;

/// How far around a chunk the terrain shapes its contour, in cells.
pub(super) const CONTEXT: usize = SIDE / 2;
const WINDOW: usize = SIDE + 2 * CONTEXT;

/// A cache for the chunks near bodies. Each is traced when it is first needed, and checkpoints share them.
#[derive(Clone, Default)]
pub(super) struct Contours(BTreeMap<ChunkId, Arc<OnceLock<Contour>>>);

impl Contours {
    /// Makes room for a chunk's.
    pub(super) fn expect(&mut self, id: ChunkId) {
        self.0.entry(id).or_default();
    }

    /// Forgets those that some `changed` cells of a chunk have a part in.
    pub(super) fn invalidate(&mut self, grid: &Grid, id: ChunkId, changed: &Bitmap) {
        let rows =
            [0..CONTEXT, 0..SIDE, SIDE - CONTEXT..SIDE].map(|rows| changed[rows].iter().fold(0, |any, row| any | row));
        let columns = [u64::MAX >> (SIDE - CONTEXT), u64::MAX, u64::MAX << (SIDE - CONTEXT)];
        for (_, other) in
            grid.around(id).into_iter().enumerate().filter(|(nth, _)| rows[nth / 3] & columns[nth % 3] != 0)
        {
            other.and_then(|other| self.0.get_mut(&other)).into_iter().for_each(|contour| *contour = Arc::default());
        }
    }

    /// Calls `read` with a chunk's, which is from its corner. `solid` gives the hard cells of any chunk.
    pub(super) fn read<'a>(
        &self,
        grid: &Grid,
        id: ChunkId,
        solid: impl Fn(ChunkId) -> &'a Bitmap,
        read: impl FnOnce(&Contour),
    ) {
        match self.0.get(&id) {
            Some(contour) => read(contour.get_or_init(|| trace(grid, id, solid))),
            None => read(&trace(grid, id, solid)),
        }
    }
}

/// A bit for each solid cell of a chunk and its context. All beyond the interior is solid.
fn window<'a>(grid: &Grid, id: ChunkId, solid: impl Fn(ChunkId) -> &'a Bitmap) -> [u128; WINDOW] {
    let mut rows = [0; WINDOW];
    for (nth, other) in grid.around(id).into_iter().enumerate() {
        for (y, &cells) in other.map(&solid).into_iter().flatten().enumerate() {
            if let Some(row) = rows.get_mut((nth / 3 * SIDE + y + CONTEXT).wrapping_sub(SIDE)) {
                let cells = u128::from(cells);
                *row |= [cells >> (SIDE - CONTEXT), cells << CONTEXT, cells << (SIDE + CONTEXT)][nth % 3];
            }
        }
    }
    let area: Rect = grid.area_of(id).grown(CONTEXT as u32);
    let columns = overlap(area.columns(), grid.interior().columns());
    let inside = u128::MAX.checked_shr((WINDOW - columns.len()) as u32).unwrap_or(0) << (columns.start - area.x);
    for (row, y) in rows.iter_mut().zip(area.rows()) {
        *row |= if grid.interior().rows().contains(&y) { !inside } else { u128::MAX };
    }
    rows
}

fn trace<'a>(grid: &Grid, id: ChunkId, solid: impl Fn(ChunkId) -> &'a Bitmap) -> Contour {
    let rows = window(grid, id, solid);
    let is_solid = |pixel: IVec2| {
        (pixel.x as usize) < WINDOW && rows.get(pixel.y as usize).is_some_and(|row| row >> pixel.x & 1 != 0)
    };
    let mut tops: [u128; WINDOW] = std::array::from_fn(|y| rows[y] & !rows.get(y.wrapping_sub(1)).unwrap_or(&0));
    let mut polygons = Vec::new();
    for y in 0..CONTEXT + SIDE {
        while tops[y] != 0 {
            let start = IVec2::new(tops[y].trailing_zeros() as i32, y as i32);
            let sides = boundary(start, is_solid).inspect(|&(pixel, normal)| {
                tops[pixel.y as usize] &= !(u128::from(normal == IVec2::NEG_Y) << pixel.x);
            });
            let corner = IVec2::splat(CONTEXT as i32);
            polygons
                .push(smoothing::polygon(&smoothing::sides_of(sides.map(|(pixel, normal)| (pixel - corner, normal)))));
        }
    }
    Contour::new(polygons.into_iter(), Some(Aabb::new(Vec2::ZERO, Vec2::splat(SIDE as f32))))
}
