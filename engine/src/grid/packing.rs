//! When a chunk has planes. It is *live* while a step or an edit needs them, and packed otherwise.
//!
//! Nothing here may show in a result: a packed chunk keeps its activity, and reads as it did.

use std::sync::Arc;

use siltwater_kernels::cell::pack::Packed;
use siltwater_kernels::cell::summary::Summary;
use siltwater_kernels::simd::Isa;

use super::buffer::Buffer;
use super::chunk::Chunk;
use super::packed::PackedChunk;
use super::shadow::Shadow;
use super::shelf::Entry;
use super::view::ChunkRef;
use super::{ChunkId, Grid};
use crate::base::workers::Pool;

/// The passes without use after which a chunk is packed. Fewer, and one under a slow body would come and go.
const IDLE: u32 = 16;
/// A pass packs one chunk, and one more for each so many that wait. All at once would be a hitch when a lake falls asleep.
const BACKLOG: usize = 16;
/// The passes after a checkpoint for which chunks keep their copies.
const COPIES_KEPT: u32 = 120;
/// The most chunks in one job.
const BATCH: usize = 8;
/// Edits pack the ground that they have painted once so many more chunks are live. It is more than a world has in a row.
pub(super) const CROWD: usize = 260;

impl Chunk {
    fn to_entry(&self) -> Entry {
        let pack = || {
            let packed = PackedChunk::new(Packed::of(&self.extract()), &self.front.summary, self.walls);
            Arc::new(PackedChunk { version: self.version.get().copied().unwrap_or(packed.version), ..packed })
        };
        let shadow = self.cover.as_deref().map(|cover| Arc::new(Shadow::exactly(cover)));
        Entry { packed: Some(self.packed.clone().unwrap_or_else(pack)), shadow, activity: self.activity }
    }

    fn unpack(packed: Arc<PackedChunk>) -> Self {
        let mut front = Buffer::of(&packed.cells);
        front.summary =
            packed.summary.as_deref().copied().unwrap_or_else(|| Summary::of(Isa::best(), &front.cells, &front.parts));
        let version = packed.version.into();
        let looks = Some(packed.cells.looks().clone());
        Self { version, looks, walls: packed.walls, packed: Some(packed), ..Self::new(front) }
    }
}

impl Grid {
    #[cold]
    fn give_planes(&mut self, id: ChunkId) {
        let Entry { packed, shadow, activity } = std::mem::take(self.shelf.get_mut(id));
        let chunk = match packed {
            Some(packed) => Chunk { activity, ..Chunk::unpack(packed) },
            None => Chunk::new(Buffer::walled(self.area_of(id), self.unwalled())),
        };
        self.admit(id, Box::new(Chunk { cover: shadow.map(|shadow| shadow.to_cover()), ..chunk }));
    }

    pub(super) fn admit(&mut self, id: ChunkId, mut chunk: Box<Chunk>) {
        chunk.rank = self.live.len();
        self.live.push(id);
        self.chunks[id] = Some(chunk);
    }

    /// Makes a chunk live, if it is not.
    #[inline]
    pub(crate) fn allocate(&mut self, id: ChunkId) -> &mut Chunk {
        if self.chunks[id].is_none() {
            self.give_planes(id);
        }
        let chunk = self.chunks[id].as_mut().expect("just allocated");
        chunk.idle = 0;
        chunk
    }

    /// Does some work on each of some live chunks, in parallel.
    pub(super) fn for_each_live<T: Send>(
        &mut self,
        pool: &mut Pool,
        items: &mut [(ChunkId, T)],
        work: impl Fn(&mut Chunk, ChunkId, &mut T) + Sync,
    ) {
        let mut taken =
            Vec::from_iter(items.iter_mut().map(|item| (self.chunks[item.0].take().expect("it is live"), item)));
        let batch = pool.batch_size(taken.len(), BATCH);
        pool.for_each(taken.chunks_mut(batch), |batch| {
            batch.iter_mut().for_each(|(chunk, (id, item))| work(chunk, *id, item))
        });
        taken.into_iter().for_each(|(chunk, (id, _))| self.chunks[*id] = Some(chunk));
    }

    /// Puts an entry in the place of all that a chunk was.
    pub(crate) fn shelve(&mut self, id: ChunkId, entry: Entry) {
        if let Some(chunk) = self.chunks[id].take() {
            self.live.swap_remove(chunk.rank);
            if let Some(moved) = self.live.get(chunk.rank).and_then(|&moved| self.chunks[moved].as_mut()) {
                moved.rank = chunk.rank;
            }
        }
        *self.shelf.get_mut(id) = entry;
    }

    /// All that a chunk is, packed.
    pub(crate) fn entry(&self, id: ChunkId) -> Entry {
        self.live(id).map_or_else(|| self.shelf.get(id).clone(), Chunk::to_entry)
    }

    fn pack(&mut self, id: ChunkId) {
        self.shelve(id, self.entry(id));
    }

    /// Makes all chunks live that a pass needs, if it was planned before a snapshot.
    pub(crate) fn unpack_running(&mut self) {
        for nth in 0..self.lists.running.len() {
            self.allocate(self.lists.running[nth]);
        }
        self.unpack_surroundings();
    }

    /// Makes the chunks live whose cells the running ones read. Ground that no movable matter is near reads as air.
    pub(super) fn unpack_surroundings(&mut self) {
        for nth in 0..self.lists.running.len() {
            for id in self.around(self.lists.running[nth]).into_iter().flatten() {
                // One that has been read lately is not about to be packed.
                if self.live(id).is_some_and(|chunk| chunk.idle < IDLE / 2) {
                    continue;
                }
                let is_read =
                    |chunk: ChunkRef| chunk.activity().running || (!self.is_paused(id) && self.is_touched(id));
                if self.chunk(id).is_some_and(is_read) {
                    self.allocate(id);
                }
            }
        }
    }

    /// Whether movable matter is in a chunk, or near it.
    fn is_touched(&self, id: ChunkId) -> bool {
        let touches = |chunk: ChunkRef, bit: usize| chunk.summary().touches >> (8 - bit) & 1 != 0;
        let around = self.around(id).into_iter().enumerate();
        around.filter_map(|(bit, id)| Some((self.chunk(id?)?, bit))).any(|(chunk, bit)| touches(chunk, bit))
    }

    /// Counts a pass, and packs some of the chunks that have long been without use.
    pub(crate) fn pack_idle(&mut self) {
        let mut waiting = 0;
        self.unfrozen = self.unfrozen.saturating_add(1);
        for &id in &self.live {
            let chunk = self.chunks[id].as_mut().expect("it is live");
            chunk.idle += 1;
            chunk.copied.take_if(|_| self.unfrozen > COPIES_KEPT);
            waiting += usize::from(chunk.idle > IDLE);
        }
        let mut allowed = waiting.div_ceil(BACKLOG);
        for rank in (0..self.live.len()).rev() {
            if allowed > 0 && self.live(self.live[rank]).is_some_and(|chunk| chunk.idle > IDLE) {
                self.pack(self.live[rank]);
                allowed -= 1;
            }
        }
        self.crowded_at = self.live.len() + CROWD;
        self.loans.age();
    }

    /// Keeps the painting of a large level from filling the memory.
    pub(crate) fn pack_if_crowded(&mut self) {
        if self.live.len() >= self.crowded_at {
            self.pack_where(|chunk| !chunk.front.summary.has_movable());
            self.crowded_at = self.live.len() + CROWD;
        }
    }

    /// Packs the chunks that are `wanted`, unless they run.
    pub(super) fn pack_where(&mut self, wanted: impl Fn(&Chunk) -> bool) {
        for rank in (0..self.live.len()).rev() {
            if self.live(self.live[rank]).is_some_and(|chunk| !chunk.activity.running && wanted(chunk)) {
                self.pack(self.live[rank]);
            }
        }
    }
}

#[cfg(all(test, feature = "scene", feature = "rapier"))]
mod tests {
    use crate::{Edit, MaterialId, Scene, Shape, World};

    #[test]
    fn a_world_that_is_always_packed_runs_as_one_that_never_is() {
        for (name, steps) in [("breach", 900), ("caves", 500), ("aquarium", 500), ("mill", 500), ("materials", 700)] {
            let [mut packed, mut live] = [0, 1].map(|_| Scene::built_in(name).unwrap().into_world());
            let blast = Edit::blast(packed.size().map(|side| 0.6 * side as f32), 20.0, 8.0);
            let drop = Edit::paint(MaterialId::OIL, Shape::rect(60, 60, 8, 8));
            for step in 0..steps {
                let grid = &mut packed.state.grid;
                grid.live.clone().into_iter().for_each(|id| grid.pack(id));
                packed.context.cells.forget_first_half();
                let grid = &mut live.state.grid;
                Vec::from_iter(grid.all_chunks().map(|(id, _)| id)).into_iter().for_each(|id| _ = grid.allocate(id));
                if step % 250 == 249 {
                    let read = |world: &World| (world.hash(), world.ledger(), world.top_speed());
                    assert_eq!(read(&packed), read(&live), "{name} at {step}");
                    assert_eq!(packed.hash(), live.hash());
                    [&mut packed, &mut live].into_iter().for_each(|world| world.edit(&[blast, drop]).unwrap());
                }
                [&mut packed, &mut live].into_iter().for_each(World::step);
            }
            assert_eq!(packed.hash(), live.hash(), "{name}");
        }
    }
}
