//! The cells that bodies collide with: walls, and particles whose support leads down to one.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use glam::Vec2;
use parry2d::bounding_volume::Aabb;
use siltwater_kernels::cell::SIDE;
use siltwater_kernels::cell::marks::{Bitmap, has_cell, set_bits};

use super::terrain_contour::Contours;
use crate::base::shape::{Rect, overlap};
use crate::grid::bitmap::{bits, meets, runs_in};
use crate::grid::{ChunkId, ChunkRef, Grid};
use crate::systems::bodies::contour::Segment;
use crate::systems::bodies::hull::Boxes;

/// Rigid matter that settles under more of a body than this does not become terrain, or it would jack the body up.
const MOST_OVERLAP: f32 = 0.1;
/// How far a box is drawn out where terrain goes on beyond what is looked at, so that no body is pushed out that way.
const BEYOND: i32 = 64;
/// How far a segment of a chunk's contour may reach beyond it.
pub(super) const LONGEST_OVERHANG: f32 = 7.0;
const NOTHING: Bitmap = [0; SIDE];

/// A bit for some cells of some chunks. Checkpoints share them.
#[derive(Clone, Default)]
pub(super) struct SolidCells(pub(super) BTreeMap<ChunkId, Arc<Bitmap>>);

/// As far as bodies have come near it.
#[derive(Clone, Default)]
pub(super) struct Ground {
    /// What does not give way.
    pub(super) hard: SolidCells,
    /// The grains.
    pub(super) bed: SolidCells,
    pub(super) contours: Contours,
}

impl Ground {
    /// Reads the chunks of `area` that have changed, and adds the cells that differ to `changes`.
    pub(super) fn refresh(&mut self, grid: &mut Grid, area: Rect, changes: &mut SolidCells) {
        for id in grid.chunks_in(area) {
            self.contours.expect(id);
            if !grid.take_terrain_change(id) {
                continue;
            }
            let inside = grid.area_of(id).clipped(grid.interior());
            let before = self.hard.rows(id);
            let [hard, bed] = grid.chunk(id).map_or([NOTHING; 2], |chunk| firm_cells(chunk, inside, before));
            if hard != *before {
                self.contours.invalidate(grid, id, &std::array::from_fn(|y| hard[y] ^ before[y]));
            }
            self.hard.replace(id, hard, changes);
            self.bed.replace(id, bed, changes);
        }
    }

    /// Adds the segments of the hard terrain in an area. Both are seen from `origin`.
    pub(super) fn segments_in(&self, grid: &Grid, area: Aabb, origin: Vec2, segments: &mut Vec<Segment>) {
        // A segment belongs to the chunk of its middle.
        let owners = Rect::around(origin + area.center(), area.half_extents() + LONGEST_OVERHANG);
        for id in grid.chunks_in(owners) {
            let Rect { x, y, .. } = grid.area_of(id);
            let shift = Vec2::new(x as f32, y as f32) - origin;
            self.contours.read(
                grid,
                id,
                |id| self.hard.rows(id),
                |contour| {
                    let near = contour.segments_in(Aabb::new(area.mins - shift, area.maxs - shift));
                    segments
                        .extend(near.map(|segment| Segment { ends: segment.ends.map(|end| end + shift), ..*segment }));
                },
            );
        }
    }
}

impl SolidCells {
    fn rows(&self, id: ChunkId) -> &Bitmap {
        self.0.get(&id).map_or(&NOTHING, |rows| rows)
    }

    fn replace(&mut self, id: ChunkId, now: Bitmap, changes: &mut Self) {
        let before = self.rows(id);
        if now != *before {
            let changed = changes.rows(id);
            changes.0.insert(id, Arc::new(std::array::from_fn(|y| changed[y] | (now[y] ^ before[y]))));
            _ = if now == NOTHING { self.0.remove(&id) } else { self.0.insert(id, Arc::new(now)) };
        }
    }

    pub(super) fn meets(&self, grid: &Grid, area: Rect) -> bool {
        grid.chunks_in(area).any(|id| self.0.get(&id).is_some_and(|rows| meets(rows, area.clipped(grid.area_of(id)))))
    }

    /// The box around its cells in an area.
    pub(super) fn extent(&self, grid: &Grid, area: Rect) -> Option<Rect> {
        let chunks = grid.chunks_in(area).filter_map(|id| Some((grid.area_of(id), self.0.get(&id)?)));
        let rows = chunks.flat_map(|(chunk, rows)| {
            let part = area.clipped(chunk);
            let own =
                part.rows().map(move |y| (y, rows[y as usize % SIDE] & bits(part.columns()))).filter(|row| row.1 != 0);
            own.map(move |(y, row)| {
                Rect::from_ranges(chunk.x + row.trailing_zeros() as i32..chunk.x + row.ilog2() as i32 + 1, y..y + 1)
            })
        });
        rows.reduce(Rect::joined)
    }

    /// The boundary wall is terrain too, and has no end.
    pub(super) fn is_solid(&self, grid: &Grid, place: [i32; 2]) -> bool {
        !grid.interior().contains(place) || self.has(grid, place)
    }

    pub(super) fn has(&self, grid: &Grid, place: [i32; 2]) -> bool {
        grid.interior().contains(place) && {
            let (id, index) = grid.locate(place);
            self.0.get(&id).is_some_and(|rows| has_cell(rows, index))
        }
    }

    /// The terrain in `area`. A box that reaches its edge goes on beyond it.
    pub(super) fn boxes_in(&self, grid: &Grid, area: Rect) -> Vec<Rect> {
        let mut boxes = Boxes::default();
        let mut runs = Vec::new();
        for y in area.rows() {
            self.find_runs(grid, Rect { y, height: 1, ..area }, &mut runs);
            boxes.add_row(y, runs.drain(..));
        }
        let drawn_out = |own: Range<i32>, all: Range<i32>| {
            own.start - BEYOND * i32::from(own.start == all.start)..own.end + BEYOND * i32::from(own.end == all.end)
        };
        for cells in &mut boxes.all {
            *cells =
                Rect::from_ranges(drawn_out(cells.columns(), area.columns()), drawn_out(cells.rows(), area.rows()));
        }
        boxes.all
    }

    fn find_runs(&self, grid: &Grid, row: Rect, runs: &mut Vec<Range<i32>>) {
        let mut add = |run: Range<i32>| match runs.last_mut() {
            _ if run.is_empty() => {}
            Some(last) if last.end == run.start => last.end = run.end,
            _ => runs.push(run),
        };
        let interior = grid.interior();
        if !interior.rows().contains(&row.y) {
            return add(row.columns());
        }
        add(overlap(row.columns(), i32::MIN..interior.x));
        for (id, rows) in grid.chunks_in(row).filter_map(|id| Some((id, self.0.get(&id)?))) {
            let chunk = grid.area_of(id);
            let part = row.clipped(grid.area_of(id));
            let solid = rows[row.y as usize % SIDE] & bits(part.columns());
            runs_in(solid).for_each(|(first, last)| add(chunk.x + first as i32..chunk.x + last as i32 + 1));
        }
        add(overlap(row.columns(), interior.columns().end..i32::MAX));
    }
}

/// The hard ones, and the grains.
fn firm_cells(chunk: ChunkRef, area: Rect, before: &Bitmap) -> [Bitmap; 2] {
    let mut firm = [NOTHING; 2];
    if chunk.walls() == 0 && !chunk.summary().particles.any() {
        return firm;
    }
    let all = chunk.walls_and_ground();
    for y in area.rows().map(|y| y as usize % SIDE) {
        let [walls, ground, grains] = all.each_ref().map(|rows| rows[y]);
        let is_clear = |&x: &usize| chunk.covered(y * SIDE + x) < MOST_OVERLAP;
        let new = set_bits(ground & !before[y]).filter(is_clear).fold(0, |new, x| new | 1 << x);
        [firm[0][y], firm[1][y]] = [walls | ground & before[y] | new, grains].map(|row| row & bits(area.columns()));
    }
    firm
}
