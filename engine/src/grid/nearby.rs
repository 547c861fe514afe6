//! Whether an area has matter that a body there would feel. The answers follow from the cells alone.

use siltwater_kernels::cell::SIDE;

use super::Grid;
use super::bitmap::{bits, blocks_of};
use super::view::ChunkRef;
use crate::base::shape::Rect;

/// What an area holds.
#[derive(Clone, Copy, Default)]
pub(crate) struct Nearby {
    /// Of either kind.
    pub(crate) has_liquid: bool,
    /// Particles that do not rest on the ground, and such as rest on something else.
    pub(crate) has_loose: bool,
    pub(crate) has_load: bool,
}

impl Grid {
    pub(crate) fn nearby(&self, area: Rect) -> Nearby {
        let mut found = Nearby::default();
        for (chunk, part) in self.parts_with_movable(area) {
            let (summary, columns) = (chunk.summary(), bits(part.columns()));
            let rows = || part.rows().map(|y| y as usize % SIDE);
            // After an edit a summary may name liquid that is gone.
            let is_wet = |y: usize| summary.wet[y] & columns != 0;
            found.has_liquid = found.has_liquid || rows().any(is_wet);
            let blocks = blocks_of(part);
            for y in rows().filter(|&y| summary.particles.0[y] & blocks != 0) {
                let [loose, loads, liquid] = self.lend(chunk).loose_particles(y);
                found.has_loose |= loose & columns != 0;
                found.has_load |= loads & columns != 0;
                found.has_liquid |= liquid & columns != 0;
            }
        }
        found
    }

    /// Whether a block that `area` meets has particles. After an edit it may say so in vain.
    pub(crate) fn may_have_particles(&self, area: Rect) -> bool {
        self.parts_with_movable(area).any(|(chunk, part)| {
            part.rows().any(|y| chunk.summary().particles.0[y as usize % SIDE] & blocks_of(part) != 0)
        })
    }

    fn parts_with_movable(&self, area: Rect) -> impl Iterator<Item = (ChunkRef<'_>, Rect)> {
        let part = move |id| {
            Some((self.chunk(id).filter(|chunk| chunk.summary().has_movable())?, area.clipped(self.area_of(id))))
        };
        self.chunks_in(area).filter_map(part)
    }
}
