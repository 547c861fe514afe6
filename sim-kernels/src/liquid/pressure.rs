//! Liquid that finds no room becomes pressure, and differences of pressure move the faces.

use super::mixture::Property;
use super::{Paths, Planes};
use crate::lanes::{Lanes, Real};
use crate::window::{At, HALO, ROWS};

pub(super) const SUBSTEPS: usize = 8;
const DT: f32 = 1.0 / SUBSTEPS as f32;
/// The speed of sound squared. Sound crosses 0.55 cell in a substep, near the limit of stability.
pub const STIFFNESS: f32 = (0.55 * SUBSTEPS as f32) * (0.55 * SUBSTEPS as f32);
/// The share of a substep's inflow that counts twice. Without it, pressure ripples from cell to cell.
const LOOK_AHEAD: f32 = 0.3;
/// A squeeze that lasts gives way by this share, at this rate. Without it, a whole pool rings.
const IMPACT_SHARE: f32 = 0.3;
const IMPACT_DECAY: f32 = 0.03;
/// How fast lasting pressure replaces lasting squeeze, and how fast it goes once it is not needed.
const PRELOAD_RATE: f32 = 0.0003;
const PRELOAD_DECAY: f32 = 0.05;
/// The most squeeze that can be so replaced. A sealed tank would otherwise build it up without end.
pub const MOST_PRELOAD: f32 = 0.75;

/// How far from the chunk the first substep's faces lie. The last leaves pressure two cells out, for velocity.
pub(super) const REACH: usize = SUBSTEPS + 2;

/// A cell's slow answer to being squeezed.
pub(super) struct Brace<L> {
    pub(super) load: Real<L>,
    pub(super) settled: Real<L>,
    pub(super) excess: Real<L>,
}

#[inline(always)]
pub(super) fn brace<L: Lanes>(level: Real<L>, load: Real<L>, settled: Real<L>, stiffness: Real<L>) -> Brace<L> {
    let preload = load * (1.0 / stiffness.max(1e-6));
    let overfill = level - 1.0;
    let squeeze = overfill.max(-preload);
    let settled = settled + (squeeze - settled) * IMPACT_DECAY;
    let preload = (preload + overfill.gt(-preload).select(PRELOAD_RATE, PRELOAD_DECAY) * squeeze).min(MOST_PRELOAD);
    Brace { load: preload * stiffness, settled, excess: overfill + preload - settled * IMPACT_SHARE }
}

#[inline(always)]
pub(super) fn relax<L: Lanes>(p: &mut Planes, paths: &Paths) {
    substep::<L, true>(p, paths, REACH - 1);
    for done in 1..SUBSTEPS {
        substep::<L, false>(p, paths, REACH - 1 - done);
    }
}

/// Each substep needs one cell of halo less. Cells trail their faces by a row, while those are still in the cache.
#[inline(always)]
fn substep<L: Lanes, const FIRST: bool>(p: &mut Planes, paths: &Paths, reach: usize) {
    let (top, bottom) = (HALO - reach, ROWS - HALO + reach);
    for y in top - 1..=bottom {
        if y < bottom {
            for spot in paths.plain.rows::<L>(y..y + 1, reach + 1) {
                accelerate::<L, true>(p, spot.at());
            }
            for spot in paths.general.rows::<L>(y..y + 1, reach + 1) {
                accelerate::<L, false>(p, spot.at());
            }
        }
        if y > top {
            // Only the chunk and the two cells around it need the sums.
            let is_summed = (HALO - 2..ROWS - HALO + 2).contains(&(y - 1));
            for spot in paths.plain.rows::<L>(y - 1..y, reach) {
                compress::<L, true, FIRST>(p, spot.at(), is_summed);
            }
            for spot in paths.general.rows::<L>(y - 1..y, reach) {
                compress::<L, false, FIRST>(p, spot.at(), is_summed);
            }
        }
    }
}

#[inline(always)]
fn accelerate<L: Lanes, const PLAIN: bool>(p: &mut Planes, at: At) {
    let push = p.push.get::<L>(at);
    for axis in 0..2 {
        let (drive, mobility) = if PLAIN {
            (Real::splat(p.gravity.uniform[axis]), Real::splat(p.properties.mobility))
        } else {
            (p.drive.0[axis].get::<L>(at), p.mobility.0[axis].get::<L>(at))
        };
        let change = (drive - (p.push.get::<L>(at.ahead(axis)) - push) * mobility) * DT;
        let speed = p.speed.0[axis].get::<L>(at) + change;
        p.speed.0[axis].set(at, speed);
    }
}

/// The volume that would cross the face ahead in a whole step.
#[inline(always)]
fn flow<L: Lanes, const PLAIN: bool>(p: &Planes, at: At, axis: usize) -> Real<L> {
    let speed = p.speed.0[axis].get::<L>(at);
    if PLAIN { speed } else { speed * speed.gt(0.0).select(p.forward.0[axis].get(at), p.backward.0[axis].get(at)) }
}

#[inline(always)]
fn compress<L: Lanes, const PLAIN: bool, const FIRST: bool>(p: &mut Planes, at: At, is_summed: bool) {
    let ahead = [flow::<L, PLAIN>(p, at, 0), flow::<L, PLAIN>(p, at, 1)];
    let gain = (flow::<L, PLAIN>(p, at.behind(0), 0) - ahead[0]) + (flow::<L, PLAIN>(p, at.behind(1), 1) - ahead[1]);
    let gain = if PLAIN { gain } else { gain + p.growth.get(at) };
    let excess = p.excess.get::<L>(at) + gain * DT;
    let stiffness = p.properties.get::<L, PLAIN>(Property::Density, at) * STIFFNESS;
    let push = stiffness * (excess + gain * (LOOK_AHEAD * DT)).max(0.0);
    p.excess.set(at, excess);
    p.push.set(at, push);
    if !is_summed {
        return;
    }
    let sum = if FIRST { push } else { p.push_sum.get::<L>(at) + push };
    p.push_sum.set(at, sum);
    for (flux, flow) in p.flux.0.iter_mut().zip(ahead) {
        let sum = if FIRST { flow } else { flux.get::<L>(at) + flow };
        flux.set(at, sum);
    }
}
