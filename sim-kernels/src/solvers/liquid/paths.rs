//! Sorts the blocks that affect a chunk's step into plain, general and dry.

use super::timestep::REACH;
use crate::cell::SIDE;
use crate::cell::marks::Bitmap;
use crate::simd::{Real, Simd};
use crate::stencil::bits::WindowBits;
use crate::stencil::blocks::{Blocks, walk};
use crate::stencil::window::{Neighbourhood, Source};

/// The blocks that take each path.
pub(super) struct Paths {
    pub(super) plain: Blocks,
    pub(super) general: Blocks,
    /// Those of either kind that are in the chunk, or touch one that is.
    pub(super) near: Blocks,
    /// Those that hold liquid. The others can only receive some.
    pub(super) wet: Blocks,
    /// The blocks that only lend their values to a general one, by the path that they would take.
    pub(super) beside: Beside,
    /// Whether a body lies over a general block, or beside one.
    pub(super) meets_cover: bool,
}

pub(super) struct Beside {
    pub(super) plain: Blocks,
    pub(super) general: Blocks,
    /// The dry ones that share a face with it, and those whose walls liquid can feel.
    pub(super) dry: Blocks,
    pub(super) shore: Blocks,
}

const NOTHING: &Bitmap = &[0; SIDE];
const EVERYTHING: &Bitmap = &[u64::MAX; SIDE];

impl Paths {
    /// Nothing, if no liquid can reach the chunk. Among several liquids, only the `main` one can be plain.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn choose<L: Simd>(hood: &Neighbourhood, main: Option<u8>) -> Option<Self> {
        let wet = WindowBits::of(hood, |source| if source.asleep { NOTHING } else { &source.summary.wet });
        let full = WindowBits::of(hood, |source| if source.asleep { EVERYTHING } else { &source.summary.full });
        let running = wet.spread(&full).blocks::<L>();
        if !running.within(0).any() {
            return None;
        }
        // Pressure travels only through liquid, so what is not joined to the chunk's own within reach has no say.
        let near = (running.within(0).grown() & running).within(1);
        let mut joined = running.within(REACH);
        if (Blocks::all().within(REACH) - joined).any() {
            joined = near;
            for reach in 2..=REACH {
                joined = (joined.grown() & running).within(reach);
            }
        }
        // A plain cell, and those across the faces ahead of it, have only full cells around them. Another liquid can
        // come two cells in a step, from any side: one as the two part, and one with the flow.
        let behind = if main.is_some() { 2 } else { 1 };
        let plain =
            running - irregular::<L>(hood, wet.outside_either(&full), main, running).surroundings::<L>(behind, 2);
        let general = joined - plain;
        let mut beside = Beside::NONE;
        let meets_cover = hood.has_cover() && (Blocks::covered(hood) & general.grown()).any();
        if general.any() {
            let around = general.grown() - general;
            let dry = around - running;
            let shore = wet.surroundings::<L>(2, 2);
            beside = Beside {
                plain: around & plain,
                general: around - dry - plain,
                dry: dry & (general.taller(1) | general.wider()),
                shore: dry & shore,
            };
        }
        Some(Self { plain: joined & plain, general, near, wet: wet.blocks::<L>(), beside, meets_cover })
    }
}

impl Beside {
    const NONE: Self = Self { plain: Blocks::NONE, general: Blocks::NONE, dry: Blocks::NONE, shore: Blocks::NONE };
}

/// Adds to `cells` those that hold a body, or any liquid but the main one.
#[inline(always)]
fn irregular<L: Simd>(hood: &Neighbourhood, mut cells: WindowBits, main: Option<u8>, running: Blocks) -> WindowBits {
    if hood.has_cover() {
        cells.add(&WindowBits::of(hood, |source| source.cover.map_or(NOTHING, |cover| &cover.reached)));
    }
    if let Some(main) = main {
        walk!(for spot in running => cells.add_lanes(spot, is_diluted::<L>(hood.source(spot), main, spot.index())));
    }
    cells
}

/// A bit for each lane that holds anything but the `main` liquid.
#[inline(always)]
fn is_diluted<L: Simd>(source: &Source, main: u8, index: usize) -> u32 {
    part_in::<L>(source, main, index).lt(Real::load(&source.cells.fill[index..])).bits()
}

/// One liquid's fill in a chunk, whether or not the chunk keeps its liquids apart.
#[inline(always)]
pub(super) fn part_in<L: Simd>(source: &Source, id: u8, index: usize) -> Real<L> {
    if source.parts.is_empty() {
        let is_it = Real::<L>::load_bytes(&source.cells.material[index..]).eq(f32::from(id));
        return Real::load(&source.cells.fill[index..]).keep(is_it);
    }
    match source.parts.binary_search_by_key(&id, |part| part.material) {
        Ok(nth) => Real::load(&source.parts[nth].fill[index..]),
        Err(_) => Real::splat(0.0),
    }
}
