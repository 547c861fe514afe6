//! Grains that fall through the air, a block at a time. Columns do not meet, so their order does not matter.

use super::{Move, MoveWindow, enter};
use crate::Laws;
use crate::cell::contact::{self, queue_in};
use crate::cell::marks::ChunkBlocks;
use crate::cell::{Cell, Cells, Cover, Nature, Phase, SIDE, phase_of, put, put_bytes};
use crate::simd::{BLOCK, Kernel, Real, Simd};

/// Settles the vertical moves of grains within a chunk that find air, or only stand in line. All others stay queued.
pub(super) struct Fall<'a> {
    pub(super) cells: &'a mut Cells,
    pub(super) cover: Option<&'a Cover>,
    /// Where moves may be queued. It gains the blocks that they lead to.
    pub(super) dirty: &'a mut ChunkBlocks,
    /// 1 for down, -1 for up.
    pub(super) sign: f32,
}

impl Kernel for Fall<'_> {
    /// The moves that it has settled.
    type Output = usize;

    #[inline(always)]
    fn run<L: Simd>(mut self) -> usize {
        let mut settled = 0;
        // The grain ahead goes first, so that a column moves as one.
        for nth in 1..SIDE {
            let (y, next) = if self.sign > 0.0 { (SIDE - 1 - nth, SIDE - nth) } else { (nth, nth - 1) };
            let mut blocks = self.dirty.0[y];
            while blocks != 0 {
                let first = blocks.trailing_zeros() as usize % BLOCK * BLOCK;
                blocks &= blocks - 1;
                for x in (first..first + BLOCK).step_by(L::WIDTH) {
                    settled += self.lanes::<L>(y * SIDE + x, next * SIDE + x);
                }
            }
        }
        settled
    }
}

impl Fall<'_> {
    #[inline(always)]
    fn lanes<L: Simd>(&mut self, from: usize, to: usize) -> usize {
        let cells = &mut *self.cells;
        let sign = self.sign;
        let byte = Real::<L>::load_bytes(&cells.particles().contact[from..]);
        let phase = cells.phases::<L>(from);
        let queue = queue_in(byte);
        let com = Real::<L>::load(&cells.com[1][from..]);
        let mut falls = queue.eq(f32::from(contact::QUEUED_X << 1)) & (com * sign).gt(0.0) & phase.is_grain();
        if !falls.any() {
            return 0;
        }
        if let Some(cover) = self.cover {
            falls = falls & Real::load(&cover.share[to..]).lt(Cover::BEARING);
        }
        let ahead = Real::<L>::load(&cells.velocity[1][to..]);
        let is_like = Real::<L>::load_bytes(&cells.material[to..]).eq(Real::load_bytes(&cells.material[from..]))
            & Real::load(&cells.fill[to..]).ge(1.0);
        let keeps_up = !ahead.eq(0.0) & ((Real::load(&cells.velocity[1][from..]) - ahead) * sign).le(0.0);
        let waits =
            falls & is_like & keeps_up & queue_in(Real::<L>::load_bytes(&cells.particles().contact[to..])).eq(0.0);
        let enters = falls & cells.phases::<L>(to).is_air();
        put_bytes(&mut cells.particles_mut().contact, from, None, byte - queue.keep(waits | enters));
        if enters.any() {
            put(&mut cells.com[1], from, None, enters.select(com - sign, com));
            cells.shift::<L>(from, to, enters);
            self.dirty.insert(to);
        }
        (waits | enters).bits().count_ones() as usize
    }
}

pub(super) fn is_sideways(laws: &Laws) -> bool {
    laws.gravity.attractors.is_empty() && laws.gravity.uniform[0].abs() > laws.gravity.uniform[1].abs()
}

/// What [`Fall`] does, along rows. A grain that falls into a hole must get there before one that slides, whichever way
/// gravity points, or a slide would run further.
pub(super) fn sideways(region: &mut impl MoveWindow, laws: &Laws, blocks: &ChunkBlocks) -> usize {
    let sign = laws.gravity.uniform[0].signum();
    let mut settled = 0;
    for y in (0..SIDE).filter(|&y| blocks.0[y] != 0) {
        // The grain ahead goes first, so that a row moves as one.
        for x in (0..SIDE).map(|nth| if sign > 0.0 { SIDE - 1 - nth } else { nth }) {
            let step = Move::new([x as i32, y as i32], 0, sign);
            if region.contact(step.from) & contact::QUEUED != contact::QUEUED_X {
                continue;
            }
            let Cell { com, phase, .. } = region.get(step.from);
            if phase_of(phase).is_grain() && com[0] * sign > 0.0 && region.phase(step.to) == Some(Phase::Air) {
                region.set_contact(step.from, region.contact(step.from) & !contact::QUEUED);
                settled += usize::from(enter(region, laws, step));
            }
        }
    }
    settled
}
