//! A fingerprint of all cells, kept up to date chunk by chunk.

use siltwater_kernels::lanes::Isa;
use siltwater_kernels::pack::digest;
use siltwater_kernels::random::Dice;

use super::version::Watch;
use super::{ChunkRef, Grid, Unpacker};

#[derive(Default)]
pub(super) struct Digests {
    watch: Watch,
    /// What each chunk adds to the sum.
    shares: Vec<u64>,
    sum: u64,
}

impl Grid {
    /// It reads the chunks that have changed since the last call.
    pub(crate) fn digest(&mut self, isa: Isa) -> u64 {
        let (mut digests, mut unpacker) = (std::mem::take(&mut self.digests), Unpacker::default());
        digests.shares.resize(self.chunks.len(), 0);
        for id in self.changes(&mut digests.watch) {
            let own = match self.chunk(id) {
                Some(ChunkRef::Live(chunk)) => digest(isa, &chunk.front.cells, &chunk.front.parts),
                Some(chunk @ ChunkRef::Packed(entry)) => *entry.cells().digest.get_or_init(|| {
                    let (cells, parts) = unpacker.planes(chunk);
                    digest(isa, cells, parts)
                }),
                None => 0,
            };
            let share = if own == 0 { 0 } else { Dice::new(id as u64, own).bits() };
            digests.sum ^= share ^ std::mem::replace(&mut digests.shares[id], share);
        }
        self.digests = digests;
        self.digests.sum
    }
}
