//! A fingerprint of all cells, kept up to date chunk by chunk.

use std::collections::HashMap;

use siltwater_kernels::base::random::Dice;
use siltwater_kernels::cell::pack::digest;
use siltwater_kernels::simd::Isa;

use super::buffer::Buffer;
use super::changes::Watch;
use super::unpack::Unpacker;
use super::view::ChunkRef;
use super::{ChunkId, Grid};

#[derive(Default)]
pub(super) struct Digests {
    watch: Watch,
    /// What each chunk adds to the sum.
    shares: Vec<u64>,
    sum: u64,
    /// For a chunk on the boundary, the digest of its wall alone.
    blanks: HashMap<ChunkId, u64>,
}

impl Grid {
    /// It reads the chunks that have changed since the last call.
    pub(crate) fn digest(&self, isa: Isa) -> u64 {
        let Digests { watch, shares, sum, blanks } = &mut *self.digests.lock();
        let mut unpacker = Unpacker::default();
        shares.resize(self.chunks.len(), 0);
        for id in self.changes(watch) {
            let mut own = match self.chunk(id) {
                Some(ChunkRef::Live(chunk)) => digest(isa, &chunk.front.cells, &chunk.front.parts),
                Some(ChunkRef::Packed(entry)) => *entry.cells().digest.get_or_init(|| {
                    let (cells, parts) = unpacker.unpack(&entry.cells().cells);
                    digest(isa, cells, parts)
                }),
                None => 0,
            };
            // A chunk of air holds its part of the boundary wall only while it happens to exist.
            if own != 0 && self.boundary_in(id) > 0 {
                let blank = || digest(isa, &Buffer::walled(self.area_of(id), self.unwalled()).cells, &[]);
                if own == *blanks.entry(id).or_insert_with(blank) {
                    own = 0;
                }
            }
            let share = if own == 0 { 0 } else { Dice::new(id as u64, own).bits() };
            *sum ^= share ^ std::mem::replace(&mut shares[id], share);
        }
        *sum
    }
}
