//! Brings a chunk's back buffer up to date with its front, wherever no kernel is about to write it.

use crate::cell::Cells;
use crate::lanes::BLOCK;
use crate::marks::{ChunkBlocks, Marks};

/// `marks` are the front's. The planes that all matter has will be written whole in the blocks `overwritten`.
#[inline(always)]
pub(crate) fn carry_over(cells: &mut Cells, front: &Cells, marks: &Marks, overwritten: ChunkBlocks) {
    for first in ((marks.written | marks.altered) & !overwritten).firsts() {
        cells.copy_common(front, first, BLOCK);
    }
    for first in marks.altered.firsts() {
        cells.copy_particles(front, first, BLOCK);
    }
}
