//! Moves grains from cell to cell, one axis at a time.
//!
//! Within a stretch of a line that nothing closes, they keep their order and take the cells that are nearest to where
//! they would be. That is an isotonic regression. What a grain cannot go it remembers, so it takes the first gap that
//! the other axis opens.

use std::borrow::BorrowMut;

use super::frame::PATCH;
use super::patch::{CLOSED, OPEN, Patch};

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

/// Moves the grains in one row or column of patches along it. `com` tells how far each would go.
pub(super) fn advance<const AXIS: usize>(patches: &mut [impl BorrowMut<Patch>], com: impl Fn(u32) -> f32) {
    let mut sites = vec![[OPEN; PATCH]; patches.len()];
    let mut queue = vec![Queued::default(); patches.len() * PATCH];
    for run in patches.chunk_by_mut(|a, b| a.borrow().place[AXIS] + 1 == b.borrow().place[AXIS]) {
        let sites = &mut sites[..run.len()];
        for line in 0..PATCH {
            for (part, patch) in sites.iter_mut().zip(&*run) {
                let own = &patch.borrow().sites;
                *part = if AXIS == 0 { own[line] } else { std::array::from_fn(|y| own[y][line]) };
            }
            let mut left = sites.as_flattened_mut();
            let mut has_moved = false;
            while !left.is_empty() {
                let (length, moved) = arrange(left, &com, &mut queue);
                has_moved |= moved;
                let closed = left[length..].iter().take_while(|&&site| site == CLOSED).count();
                left = &mut left[length + closed..];
            }
            for (part, patch) in sites.iter().zip(&mut *run).filter(|_| has_moved) {
                let own = &mut patch.borrow_mut().sites;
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
fn arrange(line: &mut [u32], com: impl Fn(u32) -> f32, queue: &mut [Queued]) -> (usize, bool) {
    let (mut count, mut gaps, mut pushed) = (0, 0, f32::MIN);
    for &id in line.iter().take_while(|&&site| site != CLOSED) {
        if id == OPEN {
            gaps += 1;
            continue;
        }
        let wanted = gaps as f32 + com(id);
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
        shifts |= taken - grain.gaps;
    }
    (length, shifts != 0)
}
