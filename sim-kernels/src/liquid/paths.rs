//! Sorts a window's blocks into plain, general and dry.

use super::mixture::part_in;
use crate::blocks::{Blocks, WindowBits, walk};
use crate::lanes::{Lanes, Real};
use crate::marks::Bitmap;
use crate::summary::Summary;
use crate::window::{HALO, Neighbourhood, Source};

/// The blocks that take each path.
pub(super) struct Paths {
    pub(super) plain: Blocks,
    pub(super) general: Blocks,
    /// Both together.
    pub(super) running: Blocks,
    /// The general ones, and the dry ones whose walls they can feel.
    pub(super) surveyed: Blocks,
}

const NOTHING: &Bitmap = &Summary::EMPTY.wet;

impl Paths {
    /// Nothing, if no liquid can reach the chunk. Among several liquids, only the `main` one can be plain.
    #[inline(always)]
    pub(super) fn choose<L: Lanes>(hood: &Neighbourhood, main: Option<u8>) -> Option<Self> {
        let wet = WindowBits::of(hood, |source| if source.asleep { NOTHING } else { &source.summary.wet });
        let running = wet.surroundings(1);
        if !running.any_within(0) {
            return None;
        }
        let mut regular = WindowBits::of(hood, |source| if source.asleep { NOTHING } else { &source.summary.brimful });
        if hood.sources.iter().any(|source| source.cover.is_some()) {
            regular.remove(&WindowBits::of(hood, |source| source.cover.map_or(NOTHING, |cover| &cover.reached)));
        }
        if let Some(main) = main {
            walk!(for (spot, source) in running.within(HALO), hood => {
                regular.remove_lanes(spot, is_diluted::<L>(source, main, spot.index()));
            });
        }
        let plain = running.without(&regular.inverse().surroundings(2));
        Some(Self { plain, general: running.without(&plain), running, surveyed: wet.surroundings(2).without(&plain) })
    }

    /// The blocks that a general one reads, and that are not general themselves.
    #[inline(always)]
    pub(super) fn beside(&self) -> Blocks {
        self.general.taller(1).wider().without(&self.general)
    }
}

/// A bit for each lane that holds anything but the `main` liquid.
#[inline(always)]
fn is_diluted<L: Lanes>(source: &Source, main: u8, index: usize) -> u32 {
    part_in::<L>(source, main, index).lt(Real::load(&source.cells.fill[index..])).bits()
}
