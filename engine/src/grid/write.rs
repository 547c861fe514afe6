//! Changes cells between steps. Places must be in the interior.

use std::sync::Arc;

use glam::Vec2;
use siltwater_kernels::base::pages::Paged;
use siltwater_kernels::cell::marks::ChunkBlocks;
use siltwater_kernels::cell::motion::FRESH;
use siltwater_kernels::cell::{
    Carried, Cell, Cells, Cover, HEAT, Moisture, Nature, Phase, Place, SIDE, Vessels, blend,
};

use super::buffer::{Buffer, larger};
use super::chunk::Chunk;
use super::lines::Line;
use super::packed::PackedChunk;
use super::sleep::{LINGERING, SLEEP_DELAY};
use super::squares::square_of;
use super::view::ChunkRef;
use super::{CHUNK, ChunkId, Grid};

impl Grid {
    /// The one door for writes. It wakes the cell's chunk, and marks it for the next step, the renderer, the colliders
    /// and the next checkpoint. Returns the chunk, and the cell's index in it.
    #[inline]
    pub(super) fn open(&mut self, place: [i32; 2]) -> (&mut Chunk, usize) {
        let (id, index) = self.locate(place);
        let chunk = self.disturb(id, index, 1);
        chunk.front.marks.dirty.insert(index);
        chunk.front.summary.invalidate(index);
        (chunk, index)
    }

    /// Wakes a chunk for a change in some `rows` of one square, from its cell `first` down.
    #[inline(always)]
    fn disturb(&mut self, id: ChunkId, first: usize, rows: usize) -> &mut Chunk {
        self.caches.invalidate_rows(id, ((1 << rows) - 1) << (first / SIDE));
        // Most edits are in a chunk that an earlier one has woken.
        if self.live(id).is_none_or(|chunk| chunk.activity.sleep_timer < SLEEP_DELAY) {
            self.allocate(id);
            self.wake(id);
        }
        let chunk = self.allocate(id);
        chunk.touch();
        chunk.activity.stir(square_of(first));
        chunk.activity.terrain_changed = true;
        chunk
    }

    /// Opens a square of cells, which is one block wide, for grains to be moved in. `first` is its first cell in the chunk.
    pub(crate) fn open_patch(&mut self, id: ChunkId, first: usize, side: usize) {
        let Buffer { cells, summary, marks, .. } = &mut self.disturb(id, first, side).front;
        cells.expect_particles(true);
        for row in (first..).step_by(SIDE).take(side) {
            marks.dirty.insert(row);
            summary.admit_grains(row);
        }
    }

    /// The cells of some chunks in which patches have been opened. They must come by rising id.
    pub(crate) fn opened_cells(&mut self, ids: &[ChunkId]) -> impl Iterator<Item = &mut Cells> {
        let (mut chunks, mut next) = (self.chunks.iter_mut(), 0);
        ids.iter().map(move |&id| {
            let chunk = chunks.nth(id - std::mem::replace(&mut next, id + 1)).and_then(Option::as_mut);
            &mut *chunk.expect("an opened chunk is live").front.cells
        })
    }

    /// Replaces whatever is in a cell. Liquid in the pores of the new matter must have been there before.
    pub(crate) fn replace(&mut self, place: [i32; 2], cell: &Cell) {
        let (id, index) = self.locate(place);
        let is_air = self.chunk(id).is_none_or(|chunk| chunk.fill(index) == 0.0);
        if !is_air {
            self.allocate(id);
            let chunk = ChunkRef::Live(self.chunks[id].as_deref().expect("it is live"));
            let all = chunk.contents(index).chain(chunk.in_pores(index));
            all.for_each(|(material, fill)| self.ledger.remove(material, fill));
            let kept = Moisture::of(&cell.carried);
            self.ledger.restore(kept.liquid, kept.amount);
            self.lift(place);
        }
        self.erase_gas(place);
        if cell.fill > 0.0 {
            self.ledger.add(cell.material, cell.fill);
            self.place(place, cell);
        }
        self.chunks[id].iter_mut().for_each(|chunk| chunk.activity.repainted |= !is_air || cell.fill > 0.0);
    }

    /// Replaces all of a chunk by one of air and fixed matter, with no need of planes. It does not, and says so, if the
    /// chunk is live, is under a body, or has some of the boundary.
    pub(crate) fn replace_chunk(&mut self, id: ChunkId, ground: &Arc<PackedChunk>) -> bool {
        if self.live(id).is_some() || self.has_cover(id) || self.boundary_in(id) > 0 {
            return false;
        }
        let before = self.shelf.get(id).packed.clone();
        let ledger = &mut self.ledger;
        if before.is_none() && ground.walls == 0 {
            return true;
        }
        for (packed, sums) in [(before.as_ref(), &mut ledger.removed), (Some(ground), &mut ledger.added)] {
            packed
                .iter()
                .for_each(|packed| packed.cells.tally(|material, quanta| sums[usize::from(material)] += quanta));
        }
        let entry = self.shelf.get_mut(id);
        entry.packed = Some(Arc::clone(ground));
        entry.activity.terrain_changed = true;
        entry.activity.repainted = true;
        entry.activity.stir(u64::MAX);
        self.wake(id);
        self.caches.invalidate(id);
        if ground.cells.palette().iter().any(|kind| kind.0.is_terrain())
            || before.is_some_and(|packed| packed.walls > 0)
        {
            self.cuts.push(id);
        }
        true
    }

    /// Empties a cell, behind the ledger's back.
    pub(crate) fn lift(&mut self, place: [i32; 2]) {
        let (chunk, index) = self.open(place);
        let was_fixed = chunk.front.cells.phase_at(index).is_fixed();
        chunk.walls -= u32::from(was_fixed);
        chunk.front.parts.iter_mut().for_each(|part| part.fill[index] = 0.0);
        chunk.front.cells.set(index, &Cell::AIR);
        chunk.front.summary.set_wet(index, false);
        if was_fixed {
            self.note_fixed_change(self.locate(place).0, true);
        }
    }

    /// Fills a cell of air with one material, behind the ledger's back.
    pub(crate) fn place(&mut self, place: [i32; 2], cell: &Cell) {
        if cell.phase().is_gas() {
            return self.add_gas(place, cell.material, cell.fill, cell.carried);
        }
        self.set_down(place, cell, cell.phase().is_terrain());
    }

    /// Puts matter that is no gas into a cell. Unless terrain `may_be_loose`, it stands until something near it is cut.
    pub(crate) fn set_down(&mut self, place: [i32; 2], cell: &Cell, may_be_loose: bool) {
        self.ledger.has_heat |= cell.carried[HEAT] != 0.0;
        let (chunk, index) = self.open(place);
        match cell.phase() {
            Phase::Fixed | Phase::Terrain => chunk.walls += 1,
            phase => chunk.front.summary.admit(index, phase),
        }
        if cell.phase().flows() {
            chunk.front.change_liquid(index, cell.material, cell.fill);
        }
        chunk.front.cells.set(index, cell);
        if cell.motion == FRESH && !std::mem::replace(&mut chunk.activity.fresh, true) {
            self.lists.fresh.push(self.locate(place).0);
        }
        if cell.phase().is_fixed() {
            self.note_fixed_change(self.locate(place).0, may_be_loose);
        }
    }

    /// Adds to a cell that holds air, or matter that mixes with `matter`, behind the ledger's back.
    pub(crate) fn merge(&mut self, place: [i32; 2], matter: &Cell) {
        self.ledger.has_heat |= matter.carried[HEAT] != 0.0;
        let (chunk, index) = self.open(place);
        let buffer = &mut chunk.front;
        let held = buffer.cells.fill[index];
        if held == 0.0 {
            // A liquid has no pores, whatever cell its heat was read from.
            let carried =
                if matter.phase().flows() { blend(Carried::default(), matter.carried, 1.0) } else { matter.carried };
            return self.place(place, &Cell { carried, ..*matter });
        }
        let share = matter.fill / (held + matter.fill);
        for (plane, speed) in buffer.cells.velocity.iter_mut().zip(matter.velocity) {
            plane[index] += (speed - plane[index]) * share;
        }
        let carried = blend(buffer.cells.carried(index), matter.carried, share);
        buffer.cells.set_carried(index, carried);
        match matter.phase() {
            Phase::Liquid => buffer.change_liquid(index, matter.material, matter.fill),
            _ => buffer.cells.fill[index] += matter.fill,
        }
    }

    /// Takes some of one material out of a cell, behind the ledger's back.
    pub(crate) fn take(&mut self, place: [i32; 2], material: u8, amount: f32) {
        let (chunk, index) = self.open(place);
        let buffer = &mut chunk.front;
        if buffer.cells.phase_at(index).flows() {
            buffer.change_liquid(index, material, -amount);
        } else if amount < buffer.cells.fill[index] {
            buffer.cells.fill[index] -= amount;
        } else {
            self.lift(place);
        }
    }

    /// Takes some of one material out of a cell and out of the world. The liquid in a solid's pores goes with the last of it.
    pub(crate) fn remove(&mut self, place: [i32; 2], material: u8, amount: f32) {
        let is_last = amount >= self.matter_at(place).1;
        self.ledger.remove_whole(material, amount, &if is_last { self.carried(place) } else { Carried::default() });
        self.take(place, material, amount);
    }

    /// Changes a cell's motion or pressure. Its matter must stay as it is.
    pub(crate) fn adjust(&mut self, place: [i32; 2], change: impl FnOnce(&mut Cell)) {
        let (chunk, index) = self.open(place);
        let cells = &mut chunk.front.cells;
        let mut cell = cells.get(index);
        change(&mut cell);
        cells.set(index, &cell);
    }

    /// Changes a cell's velocity alone.
    pub(crate) fn set_velocity(&mut self, place: [i32; 2], velocity: [f32; 2]) {
        let (chunk, index) = self.open(place);
        chunk.front.cells.velocity.iter_mut().zip(velocity).for_each(|(plane, speed)| plane[index] = speed);
    }

    /// Changes the velocity of a cell's liquid, given its material, its fill and its velocity. Nothing else is disturbed.
    #[inline]
    pub(crate) fn stir_liquid(&mut self, place: [i32; 2], change: impl FnOnce(u8, f32, Vec2) -> Vec2) {
        let (id, index) = self.locate(place);
        if self.live(id).is_none_or(|chunk| chunk.activity.sleep_timer < SLEEP_DELAY) {
            self.wake(id);
        }
        let chunk = self.allocate(id);
        chunk.touch();
        chunk.front.marks.dirty.insert(index);
        let cells = &mut *chunk.front.cells;
        let (material, fill, [across, down]) = (&cells.material, &cells.fill, &mut cells.velocity);
        [across[index], down[index]] =
            change(material[index], fill[index], Vec2::new(across[index], down[index])).into();
    }

    /// Has the liquid in a cell balanced again, as if it were paint.
    pub(crate) fn refresh(&mut self, place: [i32; 2]) {
        let (chunk, index) = self.open(place);
        chunk.front.cells.motion[index] = FRESH;
        if !std::mem::replace(&mut chunk.activity.fresh, true) {
            self.lists.fresh.push(self.locate(place).0);
        }
    }

    /// The chunks with paint that waits to be balanced, in rising order. They are live.
    pub(crate) fn fresh_chunks(&mut self) -> Vec<ChunkId> {
        self.lists.fresh.sort_unstable();
        let fresh = self.lists.fresh.clone();
        fresh.iter().for_each(|&id| _ = self.allocate(id));
        fresh
    }

    /// Takes the mark off all such paint.
    pub(crate) fn dry_paint(&mut self) {
        while let Some(id) = self.lists.fresh.pop() {
            for y in self.area_of(id).rows() {
                let row = Line { first: [self.area_of(id).x, y], step: [1, 0], length: CHUNK };
                if self.allocate(id).front.cells.motion.as_chunks::<SIDE>().0[y as usize % SIDE].contains(&FRESH) {
                    self.adjust_along(row, |_, _, cells, index| {
                        if cells.motion[index] == FRESH {
                            cells.motion[index] = 0
                        }
                    });
                }
            }
            self.allocate(id).activity.fresh = false;
        }
    }

    /// Takes a chunk's cover off to be laid anew.
    pub(crate) fn take_cover(&mut self, id: ChunkId) -> Option<Paged<Cover>> {
        self.allocate(id).cover.take()
    }

    /// Takes note of the blocks in which that will be done. If that `stirs` the chunk it is woken, and else only kept running.
    pub(crate) fn lay_anew(&mut self, id: ChunkId, blocks: &ChunkBlocks, stirs: bool) {
        self.keep_running(id, if stirs { SLEEP_DELAY } else { LINGERING });
        self.caches.invalidate_rows(id, blocks.rows());
        if stirs {
            self.activity_mut(id).stir(blocks.squares());
        }
    }

    /// Puts the cover back. With none, blocks are bared that were not to be laid anew: a body may have scrolled out of the world.
    pub(crate) fn put_cover(&mut self, id: ChunkId, cover: Option<Paged<Cover>>) {
        if cover.is_none() {
            self.caches.invalidate(id);
        }
        self.allocate(id).cover = cover;
    }

    /// Changes how much of a cell's level the liquid feels arriving during the next step, and not before it.
    pub(crate) fn change_growth(&mut self, place: [i32; 2], change: impl FnOnce(f32) -> f32) {
        let (id, index) = self.locate(place);
        if let Some(cover) = &mut self.allocate(id).cover {
            cover.growth[index] = change(cover.growth[index]);
            cover.reach(index);
        }
    }
}

/// For pouring, which is behind the ledger's back.
impl Vessels for Grid {
    fn get(&self, place: Place) -> Cell {
        self.cell(place)
    }

    fn set(&mut self, place: Place, cell: &Cell) {
        let (chunk, index) = self.open(place);
        if cell.fill > 0.0 {
            chunk.front.summary.admit(index, cell.phase());
        } else {
            chunk.front.summary.set_wet(index, false);
        }
        chunk.front.cells.set(index, cell);
    }

    fn largest_part(&self, place: Place) -> Option<(u8, f32)> {
        self.find(place).and_then(|(chunk, index)| chunk.parts_in(index).reduce(larger))
    }

    fn change_part(&mut self, place: Place, material: u8, change: f32) {
        let (chunk, index) = self.open(place);
        chunk.front.change_part(index, material, change);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{MaterialId, World};

    #[test]
    fn a_mixture_that_is_poured_into_a_dry_chunk_keeps_all_its_parts() {
        let mut world = World::new([128, 8]).unwrap();
        for (material, fill) in [(MaterialId::OIL, 0.75), (MaterialId::WATER, 0.25)] {
            let cell = Cell { phase: Phase::Liquid as u8, material: material.0, fill, ..Cell::AIR };
            world.state.grid.merge([63, 4], &cell);
        }
        world.state.grid.pour([63, 4], [64, 4], 1.0);
        assert_eq!(Vec::from_iter(world.contents([64, 4])), [(MaterialId::WATER, 0.25), (MaterialId::OIL, 0.75)]);
    }
}
