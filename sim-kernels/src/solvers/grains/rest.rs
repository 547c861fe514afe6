//! Particles rest block by block.
//!
//! A particle's step is a function of the cells near it. So a block that its last step left as it was will stay so
//! until one of those changes, and skipping it changes no bit. Only liquid is always changing, which is why a
//! particle at rest on the ground does not feel a [calm current](crate::cell::summary::CALM_CURRENT).

use super::ends::OPEN_WATER;
use super::heap::lies_in_heap;
use super::sight::Sight;
use crate::cell::marks::{ChunkBlocks, Marks};
use crate::cell::{Cells, Nature, load_pair};
use crate::simd::{BLOCK, Real, Simd};
use crate::stencil::blocks::Blocks;
use crate::stencil::gravity::Down;
use crate::stencil::window::Neighbourhood;

/// The chunk's blocks whose particles must be stepped, and those of them that liquid or a body may be moving.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn awake(hood: &Neighbourhood, sight: Sight) -> (ChunkBlocks, ChunkBlocks) {
    let particles = hood.middle().summary.particles;
    let unsettled = hood.middle().marks.unsettled;
    let dirty = Blocks::of(hood, |source| &source.marks.dirty);
    let altered = Blocks::of(hood, |source| &source.marks.altered);
    // A particle feels liquid half a block along its row, and off its row and column only at its corners.
    const { assert!(OPEN_WATER as usize <= BLOCK / 2) };
    let left = Blocks::of(hood, |source| &source.summary.moving[0]);
    let right = Blocks::of(hood, |source| &source.summary.moving[1]);
    let mut exposed = (left | right).taller(sight.chain) | Blocks::beside(left, right).taller(1);
    if hood.has_cover() {
        exposed = exposed | sight.seeing(Blocks::covered(hood));
    }
    // Weight and wetness pass along rows and columns only.
    let reached = sight.seeing(dirty) | altered.taller(sight.chain) | altered.wider() | exposed;
    (particles & (reached.middle() | unsettled), particles & exposed.middle())
}

/// The chunk's blocks that are next to a particle in motion.
#[inline(always)]
pub(super) fn beside_motion(hood: &Neighbourhood) -> ChunkBlocks {
    let lively = Blocks::of(hood, |source| if source.asleep { &ChunkBlocks::NONE } else { &source.summary.lively });
    lively.taller(2).wider().middle()
}

/// What a step has found out about some particles.
#[derive(Clone, Copy)]
pub(super) struct Findings {
    /// No calm current had a say in their step.
    pub(super) sheltered: bool,
    /// Each has its own kind all round.
    pub(super) enclosed: bool,
}

/// Marks the lanes at `index` by what their step has done.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn note<L: Simd>(
    marks: &mut Marks,
    front: &Cells,
    cells: &Cells,
    index: usize,
    down: Down,
    found: Findings,
) {
    let particles = front.phases::<L>(index).is_particle();
    if (particles & load_pair::<L>(&cells.velocity, index).span().gt(0.0)).any() {
        return marks.dirty.insert(index);
    }
    let before = load_pair::<L>(&front.com, index);
    let now = load_pair::<L>(&cells.com, index);
    let moved = (before - now).span() + load_pair::<L>(&front.velocity, index).span();
    let pressed = Real::<L>::load(&front.particles().impact[index..]) + Real::load(&cells.particles().impact[index..]);
    let shifted = !Real::<L>::load_bytes(&front.particles().contact[index..])
        .eq(Real::load_bytes(&cells.particles().contact[index..]));
    if (particles & (moved.gt(0.0) | pressed.gt(0.0) | shifted)).any() {
        return marks.dirty.insert(index);
    }
    if (particles & cells.differs::<L>(front, index)).any() {
        marks.altered.insert(index);
    } else if !found.sheltered {
        marks.unsettled.insert(index);
    }
    if !found.enclosed || !lies_in_heap::<L>(cells, index, down).all() {
        marks.heaped.remove(index);
    }
}
