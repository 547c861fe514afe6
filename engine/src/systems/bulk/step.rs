//! Takes each mass that flows through a pass.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use siltwater_kernels::Laws;
use siltwater_kernels::cell::{AIR, Cells, WALL};
use siltwater_kernels::solvers::bulk::{Frame, Mass, Overburden, PATCH, Patch, Source, Write};
use siltwater_kernels::solvers::flight::Drags;
use siltwater_profiling::Stage;

use super::islands::islands;
use super::{ACROSS, Bulk, Flow, HOLD, PatchKey, first_cell, key_of, place_of};
use crate::base::order::sort_by_number;
use crate::base::shape::Rect;
use crate::base::workers::Workers;
use crate::grid::{ChunkId, Grid};

/// The most columns of patches in one job.
const COLUMNS: usize = 4;

/// A patch that is to be written.
struct Change {
    /// Its column of chunks, in the frame.
    strip: i32,
    key: PatchKey,
    nth: usize,
    rests: bool,
}

/// The changes in one column of chunks, and those chunks.
type Strip<'a> = (&'a [Change], Vec<(ChunkId, &'a mut Cells)>);

/// The patches around one mass.
#[derive(Clone, Copy)]
struct Area {
    /// In its frame.
    bounds: Rect,
}

impl Area {
    fn local(self, [x, y]: [i32; 2]) -> [usize; 2] {
        [(x - self.bounds.x) as usize, (y - self.bounds.y) as usize]
    }

    fn index(self, [x, y]: [usize; 2]) -> usize {
        y * self.bounds.width as usize + x
    }

    /// For each patch, whether it is one of some that flow, or lies beside one.
    fn near(self, patches: impl Iterator<Item = [usize; 2]>) -> Vec<bool> {
        let mut is_near = vec![false; self.bounds.width as usize * self.bounds.height as usize];
        for [x, y] in patches {
            (y - 1..=y + 1).for_each(|y| is_near[self.index([x - 1, y])..][..3].fill(true));
        }
        is_near
    }
}

impl Bulk {
    /// Moves the grains that flow, lets the flow spread to those beside them, and ends it where they have come to rest.
    pub(crate) fn step(&mut self, grid: &mut Grid, laws: &Laws, mass: &mut Mass, workers: &mut Workers) {
        let mut chunks = Vec::from_iter(self.flows.keys().map(|&(id, _)| id));
        chunks.dedup();
        chunks.retain(|&id| !grid.is_paused(id));
        for island in islands(grid, &chunks) {
            let (area, keys) = workers.timed(Stage::Bulk, || self.begin(grid, laws, &island, mass));
            self.advance(grid, laws, &keys, mass, workers);
            let changes = workers.timed(Stage::Bulk, || self.note_changes(grid, laws, (area, &keys), mass));
            write(grid, laws, &changes, mass, workers);
        }
    }

    /// Lays out the mass in some chunks. Returns the key of each patch, unless it is paused or lies beyond the world.
    fn begin(
        &self,
        grid: &mut Grid,
        laws: &Laws,
        island: &[ChunkId],
        mass: &mut Mass,
    ) -> (Area, Vec<Option<PatchKey>>) {
        let keys = island.iter().flat_map(|&id| self.flows.range((id, 0)..=(id, u8::MAX))).map(|(&key, _)| key);
        let frame = Frame::of(laws.gravity.uniform);
        let squares = Vec::from_iter(keys.map(|key| frame.square(place_of(grid, key))));
        let around = squares.iter().map(|&[x, y]| Rect::new(x - 1, y - 1, 3, 3));
        let area = Area { bounds: around.reduce(Rect::joined).unwrap_or_default() };
        let wanted = area.near(squares.iter().map(|&square| area.local(square)));
        let (mut places, mut keys) = (Vec::new(), Vec::new());
        for (square, _) in area.bounds.cells().zip(wanted).filter(|&(_, is_wanted)| is_wanted) {
            let key = key_of(grid, frame.world_square(square)).filter(|&(id, _)| !grid.is_paused(id));
            let is_air = |id: ChunkId| grid.chunk(id).is_none() && !grid.has_bodies(id) && grid.boundary_in(id) == 0;
            if let Some((id, _)) = key.filter(|&(id, _)| !is_air(id)) {
                grid.allocate(id);
            }
            places.push(area.local(square));
            keys.push(key);
        }
        mass.begin(frame, [area.bounds.width as usize, area.bounds.height as usize], &places);
        (area, keys)
    }

    /// Reads a mass, and moves its grains.
    fn advance(&self, grid: &Grid, laws: &Laws, keys: &[Option<PatchKey>], mass: &mut Mass, workers: &mut Workers) {
        let Workers { pool, isa, timers } = workers;
        let source = |nth: usize| {
            let Some(key) = keys[nth] else { return Source { stresses: None, cells: &WALL, cover: None, first: 0 } };
            let (cells, cover) = grid.live(key.0).map_or((&AIR, None), |chunk| (chunk.cells(), chunk.cover()));
            Source { stresses: self.flows.get(&key).map(|flow| flow.stresses), cells, cover, first: first_cell(key) }
        };
        pool.for_each(mass.rows(), |row| {
            let _zone = timers.zone(Stage::Bulk);
            row.read(*isa, laws, source);
        });
        let zone = timers.zone(Stage::Bulk);
        mass.solve(*isa, laws);
        let drags = Drags::new(laws);
        drop(zone);
        pool.for_each(mass.rows(), |row| {
            let _zone = timers.zone(Stage::Bulk);
            row.advance(*isa, laws, &drags);
        });
        pool.for_each(mass.columns().chunks_mut(COLUMNS), |columns| {
            let _zone = timers.zone(Stage::Bulk);
            columns.iter_mut().for_each(|column| column.advance());
        });
    }

    /// Follows each patch of a mass that has moved. Opens those that must be written, and lists them strip by strip.
    fn note_changes(
        &mut self,
        grid: &mut Grid,
        laws: &Laws,
        (area, keys): (Area, &[Option<PatchKey>]),
        mass: &Mass,
    ) -> Vec<Change> {
        let is_stirred = area.near(mass.patches().iter().filter(|patch| patch.is_moving).map(|patch| patch.place));
        let mut changes = Vec::new();
        for (nth, (patch, &key)) in mass.patches().iter().zip(keys).enumerate() {
            let Some(key) = key else { continue };
            let rests = self.follow(grid, key, patch, is_stirred[area.index(patch.place)], laws.settings.stride);
            if patch.is_changed() {
                grid.open_patch(key.0, first_cell(key), PATCH);
                let strip = (area.bounds.x + patch.place[0] as i32) / ACROSS as i32;
                changes.push(Change { strip, key, nth, rests });
            }
        }
        sort_by_number(&mut changes, |change| change.strip.into());
        changes
    }

    /// Starts, prolongs or ends the flow in a patch after a pass of some `steps`. Says whether its grains come to rest.
    fn follow(&mut self, grid: &Grid, key: PatchKey, patch: &Patch, is_stirred: bool, steps: u32) -> bool {
        match self.flows.entry(key) {
            Entry::Occupied(mut flow) => {
                let left = if is_stirred { HOLD } else { flow.get().steps.saturating_sub(steps) };
                if left == 0 || patch.is_wet {
                    flow.remove();
                    return patch.is_still;
                }
                flow.insert(Flow { steps: left, stresses: patch.stresses });
            }
            Entry::Vacant(room) if is_stirred && !patch.is_wet => _ = room.insert(Flow::starting(grid, key)),
            Entry::Vacant(_) => {}
        }
        false
    }
}

/// Writes a mass back. Each strip is a job, since weight is summed down it.
fn write(grid: &mut Grid, laws: &Laws, changes: &[Change], mass: &Mass, Workers { pool, isa, timers }: &mut Workers) {
    let mut strips: Vec<Strip> =
        changes.chunk_by(|a, b| a.strip == b.strip).map(|changes| (changes, Vec::new())).collect();
    let homes =
        strips.iter().enumerate().flat_map(|(nth, strip)| strip.0.iter().map(move |change| (change.key.0, nth)));
    let homes = BTreeMap::from_iter(homes);
    let ids = Vec::from_iter(homes.keys().copied());
    grid.opened_cells(&ids).zip(homes).for_each(|(cells, (id, nth))| strips[nth].1.push((id, cells)));
    pool.for_each(strips.into_iter(), |(changes, mut chunks)| {
        let _zone = timers.zone(Stage::Bulk);
        let mut overburdens = [Overburden::default(); ACROSS];
        for &Change { key, nth, rests, .. } in changes {
            let chunk = chunks.iter_mut().find(|chunk| chunk.0 == key.0).expect("a strip has its chunks");
            let overburden = &mut overburdens[mass.patches()[nth].place[0] % ACROSS];
            isa.run(Write { laws, mass, nth, rests, overburden, cells: chunk.1, first: first_cell(key) });
        }
    });
}
