//! A fingerprint of all cells, kept up to date chunk by chunk.

use siltwater_jobs::WorkerPool;
use siltwater_kernels::base::random::Dice;
use siltwater_kernels::cell::pack::digest;
use siltwater_kernels::simd::Isa;

use super::changes::Watch;
use super::packed::PackedChunk;
use super::unpack::Unpacker;
use super::{ChunkId, Grid};

#[derive(Default)]
pub(super) struct Digests {
    watch: Watch,
    /// What each chunk adds to the sum.
    shares: Vec<u64>,
    sum: u64,
}

impl Grid {
    /// It reads the chunks that have changed since the last call.
    pub(crate) fn digest(&mut self, pool: &mut WorkerPool, isa: Isa) -> u64 {
        let mut digests = std::mem::take(&mut self.digests);
        let mut unpacker = Unpacker::default();
        digests.shares.resize(self.chunks.len(), 0);
        let (live, shelved): (Vec<ChunkId>, _) =
            self.changes(&mut digests.watch).into_iter().partition(|&id| self.live(id).is_some());
        let mut live = Vec::from_iter(live.into_iter().map(|id| (id, 0)));
        self.for_each_live(pool, &mut live, |chunk, _, own| *own = digest(isa, &chunk.front.cells, &chunk.front.parts));
        let mut of_packed = |packed: &PackedChunk| {
            *packed.digest.get_or_init(|| {
                let (cells, parts) = unpacker.unpack(&packed.cells);
                digest(isa, cells, parts)
            })
        };
        let shelved =
            shelved.into_iter().map(|id| (id, self.shelf.get(id).packed.as_deref().map_or(0, &mut of_packed)));
        for (id, own) in live.into_iter().chain(shelved) {
            let share = if own == 0 { 0 } else { Dice::new(id as u64, own).bits() };
            digests.sum ^= share ^ std::mem::replace(&mut digests.shares[id], share);
        }
        self.digests = digests;
        self.digests.sum
    }
}
