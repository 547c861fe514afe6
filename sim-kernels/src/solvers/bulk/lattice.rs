//! Moves grains from cell to cell, one axis at a time.
//!
//! Within a stretch of a line that nothing closes, they keep their order and take the cells that are nearest to where
//! they would be. That is an isotonic regression. What a grain cannot go it remembers, so it takes the first gap that
//! the other axis opens.

use super::frame::PATCH;
use super::patch::{CLOSED, Grains, OPEN, Patch, Patches};
use crate::simd::{Kernel, Real, Simd};
use crate::solvers::grains::MOST_OVERSHOOT;

/// The share of the way that a grain is denied which it loses as speed.
const BRAKING: f32 = 0.08;

/// A grain in a stretch.
#[derive(Clone, Copy, Default)]
struct Queued {
    id: u32,
    /// The open cells behind it, and how many it would have if nothing were in its way.
    gaps: i32,
    wanted: f32,
    /// The most that it or any grain behind it wants.
    pushed: f32,
}

#[derive(Default)]
pub(super) struct Scratch {
    /// The patches, line by line.
    order: Vec<usize>,
    sites: Vec<[u32; PATCH]>,
    queue: Vec<Queued>,
}

pub(super) fn advance(patches: &mut Patches, scratch: &mut Scratch) {
    scratch.order.clear();
    scratch.order.extend(0..patches.all.len());
    along::<0>(patches, scratch);
    scratch.order.sort_unstable_by_key(|&nth| patches.all[nth].place);
    along::<1>(patches, scratch);
}

fn along<const AXIS: usize>(Patches { all, grains, .. }: &mut Patches, Scratch { order, sites, queue }: &mut Scratch) {
    let follows = |a: &Patch, b: &Patch| a.place[1 - AXIS] == b.place[1 - AXIS] && a.place[AXIS] + 1 == b.place[AXIS];
    let mut rest = &order[..];
    while !rest.is_empty() {
        let length = 1 + rest.windows(2).take_while(|pair| follows(&all[pair[0]], &all[pair[1]])).count();
        let run;
        (run, rest) = rest.split_at(length);
        sites.resize(length, [OPEN; PATCH]);
        queue.resize(length * PATCH, Queued::default());
        for line in 0..PATCH {
            for (part, &patch) in sites.iter_mut().zip(run) {
                let own = &all[patch].sites;
                *part = if AXIS == 0 { own[line] } else { std::array::from_fn(|y| own[y][line]) };
            }
            let mut left = sites.as_flattened_mut();
            let mut has_moved = false;
            while !left.is_empty() {
                let (length, moved) = arrange(left, &mut grains.com[AXIS], queue);
                has_moved |= moved;
                let closed = left[length..].iter().take_while(|&&site| site == CLOSED).count();
                left = &mut left[length + closed..];
            }
            for (part, &patch) in sites.iter().zip(run).filter(|_| has_moved) {
                let own = &mut all[patch].sites;
                if AXIS == 0 {
                    own[line] = *part;
                } else {
                    (0..PATCH).for_each(|y| own[y][line] = part[y]);
                }
            }
        }
    }
}

/// Gives new cells to the grains up to the first closed one. Returns the length of that stretch, and whether any has moved.
///
/// Each gets the mean of what pushes it from behind and what holds it back ahead, which makes the worst error least.
#[inline(always)]
fn arrange(line: &mut [u32], coms: &mut [f32], queue: &mut [Queued]) -> (usize, bool) {
    let (mut count, mut gaps, mut pushed) = (0, 0, f32::MIN);
    for &id in line.iter().take_while(|&&site| site != CLOSED) {
        if id == OPEN {
            gaps += 1;
            continue;
        }
        let wanted = gaps as f32 + coms[id as usize];
        pushed = if wanted > pushed { wanted } else { pushed };
        queue[count] = Queued { id, gaps, wanted, pushed };
        count += 1;
    }
    let length = count + gaps as usize;
    if count == 0 || gaps == 0 {
        return (length, false);
    }
    line[..length].fill(OPEN);
    let (mut held, mut shifts) = (f32::MAX, 0);
    for (nth, grain) in queue[..count].iter().enumerate().rev() {
        held = if grain.wanted < held { grain.wanted } else { held };
        let taken = (((grain.pushed + held) * 0.5 + 0.5) as i32).clamp(0, gaps);
        line[nth + taken as usize] = grain.id;
        coms[grain.id as usize] -= (taken - grain.gaps) as f32;
        shifts |= taken - grain.gaps;
    }
    (length, shifts != 0)
}

/// Slows the grains that are held too far from where they would be. So a mass that lands does not bounce.
pub(super) struct HoldBack<'a> {
    pub(super) grains: &'a mut Grains,
    pub(super) pass: f32,
}

impl Kernel for HoldBack<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(self) {
        let braking = BRAKING / self.pass;
        for (coms, speeds) in self.grains.com.iter_mut().zip(&mut self.grains.velocity) {
            for (coms, speeds) in coms.chunks_exact_mut(L::WIDTH).zip(speeds.chunks_exact_mut(L::WIDTH)) {
                let (com, speed) = (Real::<L>::load(coms), Real::<L>::load(speeds));
                let held = com.clamp(-MOST_OVERSHOOT, MOST_OVERSHOOT);
                held.store(coms);
                (speed - ((com - held) * braking).clamp(speed.min(0.0), speed.max(0.0))).store(speeds);
            }
        }
    }
}
