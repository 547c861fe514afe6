//! Particles rest block by block.
//!
//! A particle's step is a function of the cells near it. So a block that its last step left as it was will stay so
//! until one of those changes, and skipping it changes no bit. Only liquid is always changing, which is why a
//! particle at rest on the ground does not feel a [calm current](super::CALM_CURRENT).

use super::ends::OPEN_WATER;
use super::sliding::DEEPEST_DROP;
use crate::blocks::Blocks;
use crate::cell::{Cells, Nature, load_pair};
use crate::lanes::Lanes;
use crate::marks::{ChunkBlocks, Marks};
use crate::window::Neighbourhood;

/// The chunk's blocks whose particles must be stepped, and those of them that liquid or a body may be moving.
#[inline(always)]
pub(super) fn awake(hood: &Neighbourhood) -> (ChunkBlocks, ChunkBlocks) {
    let (particles, unsettled) = (hood.middle().summary.particles, hood.middle().marks.unsettled);
    let shaken = Blocks::of(hood, |source| source.marks.altered);
    let stirred = Blocks::of(hood, |source| source.summary.stirred).taller(OPEN_WATER as usize).wider().middle();
    let covered = Blocks::of(hood, |source| source.cover.map_or(ChunkBlocks::NONE, |cover| cover.blocks));
    let exposed = stirred | covered.taller(DEEPEST_DROP).wider().middle();
    (particles & (shaken.taller(DEEPEST_DROP).wider().middle() | exposed | unsettled), particles & exposed)
}

/// Marks the lanes at `index` by what their step has done. They are `sheltered` if no calm current had a say in it.
#[inline(always)]
pub(super) fn note<L: Lanes>(marks: &mut Marks, front: &Cells, cells: &Cells, index: usize, sheltered: bool) {
    let particles = front.phases::<L>(index).is_particle();
    let moves = load_pair::<L>(&cells.velocity, index).span().gt(0.0);
    if (particles & moves).any() || (particles & cells.differs::<L>(front, index)).any() {
        marks.altered.insert(index);
    } else if !sheltered {
        marks.unsettled.insert(index);
    }
}
