//! Planes that stand in for those of a packed chunk while it is read.

use std::sync::atomic::{AtomicU32, Ordering};

use elsa::sync::FrozenMap;
use siltwater_kernels::cell::pack::{Looks, Packed};
use siltwater_kernels::cell::{Cells, Part};

use super::buffer::Buffer;
use super::packed::PackedChunk;
use super::version::Version;
use super::view::ChunkRef;

/// The passes for which planes that were lent are kept after their last use.
const LOAN: u32 = 120;

/// One set of planes, for reading many chunks one after another.
#[derive(Default)]
pub(crate) struct Unpacker(Option<(Buffer, Looks)>);

impl Unpacker {
    /// A live chunk's own, or else a copy.
    pub(crate) fn planes<'a>(&'a mut self, chunk: ChunkRef<'a>) -> (&'a Cells, &'a [Part]) {
        match chunk {
            ChunkRef::Live(chunk) => (&chunk.front.cells, &chunk.front.parts),
            ChunkRef::Packed(entry) => self.unpack(&entry.cells().cells),
        }
    }

    pub(crate) fn unpack(&mut self, packed: &Packed) -> (&Cells, &[Part]) {
        let (buffer, looks) = self.0.get_or_insert_with(|| (Buffer::empty(), Looks::default()));
        packed.expand().restore(&mut buffer.cells, &mut buffer.parts, Some(looks), None);
        *looks = packed.looks().clone();
        (&buffer.cells, &buffer.parts)
    }
}

/// Planes of packed chunks that the host has borrowed, each with the passes since then.
#[derive(Default)]
pub(super) struct Loans(FrozenMap<Version, Box<(Buffer, AtomicU32)>>);

impl Loans {
    pub(super) fn planes(&self, packed: &PackedChunk) -> &Cells {
        let unpack = || Box::new((Buffer::of(&packed.cells), AtomicU32::new(0)));
        let (buffer, idle) = self.0.get(&packed.version).unwrap_or_else(|| self.0.insert(packed.version, unpack()));
        idle.store(0, Ordering::Relaxed);
        &buffer.cells
    }

    /// Counts a pass.
    pub(super) fn age(&mut self) {
        self.0.as_mut().retain(|_, loan| loan.1.fetch_add(1, Ordering::Relaxed) < LOAN);
    }
}
