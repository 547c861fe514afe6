//! Brings a chunk's back buffer up to date with its front, wherever no kernel writes it.

use crate::cell::marks::{ChunkBlocks, Marks};
use crate::cell::{Cells, Nature, SIDE};
use crate::simd::{BLOCK, Simd};

/// `marks` are the front's. The liquid's step has written the planes that all matter has in the blocks `flowed`.
#[inline(always)]
pub(crate) fn copy_unchanged<L: Simd>(cells: &mut Cells, front: &Cells, marks: &Marks, flowed: ChunkBlocks) {
    for (plane, before) in cells.fields.carried.iter_mut().zip(&front.fields.carried) {
        match (plane, before) {
            (Some(plane), Some(before)) => plane.clone_from(before),
            (Some(plane), None) => plane.fill(0.0),
            (None, _) => {}
        }
    }
    let mut stale = marks.changed();
    for first in marks.dirty.firsts() {
        // Shaken particles are about to be stepped, which writes all but what they are.
        if (front.phase_row::<L>(first / SIDE).is_particle() >> (first % SIDE)) as u8 == u8::MAX {
            let span = first..first + BLOCK;
            cells.phase[span.clone()].copy_from_slice(&front.phase[span.clone()]);
            cells.material[span.clone()].copy_from_slice(&front.material[span.clone()]);
            cells.fill[span.clone()].copy_from_slice(&front.fill[span.clone()]);
            cells.particles_mut().shade[span.clone()].copy_from_slice(&front.particles().shade[span]);
            stale.remove(first);
        }
    }
    for first in (stale & !flowed).firsts() {
        cells.copy_common(front, first, BLOCK);
    }
    for first in (stale & (marks.altered | marks.dirty | marks.restored)).firsts() {
        cells.copy_particles(front, first, BLOCK);
    }
}
