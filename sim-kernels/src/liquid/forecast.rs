//! Fetches memory ahead of its use, while the substeps keep the processor busy with what it already has.

use crate::cell::stress::{PRELOAD, SQUEEZE};
use crate::cell::{Cells, Floats, SIDE};
use crate::lanes::Lanes;
use crate::window::{HALO, MARGIN, Neighbourhood, Spot};

use super::pressure::SUBSTEPS;

/// The numbers in a cache line.
const CACHE_LINE: usize = 16;

/// For each substep, a plane that this job will write, and one that the next will read. A worker mostly goes on
/// with the chunk to the right.
pub(super) struct Forecast<'a>([[Option<&'a Floats>; 2]; SUBSTEPS]);

impl<'a> Forecast<'a> {
    #[inline(always)]
    pub(super) fn new(hood: &Neighbourhood<'a>, back: &'a Cells) -> Self {
        let (right, is_next) =
            (hood.sources[5].cells, hood.sources[5].summary.liquids.count() > 0 && !hood.sources[5].asleep);
        let next = |plane: &'a Floats| is_next.then_some(plane);
        Self([
            [Some(&back.fill), None],
            [Some(&back.com[0]), None],
            [Some(&back.com[1]), None],
            [Some(&back.velocity[0]), next(&right.velocity[0])],
            [Some(&back.velocity[1]), next(&right.velocity[1])],
            [Some(&back.pressure), next(&right.stress[PRELOAD])],
            [Some(&back.stress[PRELOAD]), next(&right.stress[SQUEEZE])],
            [Some(&back.stress[SQUEEZE]), next(&right.fill)],
        ])
    }

    /// Asks for one row of the window.
    #[inline(always)]
    pub(super) fn fetch<L: Lanes>(&self, substep: usize, y: usize) {
        let row = y.wrapping_sub(HALO);
        if row >= SIDE {
            return;
        }
        for plane in self.0[substep].into_iter().flatten() {
            for line in 0..SIDE / CACHE_LINE {
                L::prefetch(&plane[row * SIDE + line * CACHE_LINE]);
            }
        }
    }
}

/// Asks for a row's cells to the right of the chunk, some rows ahead. They are too far apart for a processor to
/// follow by itself.
#[inline(always)]
pub(super) fn fetch_side<L: Lanes>(hood: &Neighbourhood, y: usize) {
    const LEAD: usize = 8;
    let (cells, index) = (hood.along(y + LEAD)[2].cells, Spot::new(MARGIN + SIDE, y + LEAD).index());
    for plane in [&cells.fill, &cells.stress[PRELOAD], &cells.stress[SQUEEZE], &cells.velocity[0], &cells.velocity[1]] {
        L::prefetch(&plane[index]);
    }
}
