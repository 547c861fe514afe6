//! Liquid that finds no room becomes pressure, and differences of pressure move the faces.

use super::faces::starting_speed;
use super::properties::Property;
use super::{Forecast, Paths, Window};
use crate::blocks::{Run, columns_within, rows_within};
use crate::lanes::{Lanes, Pair, Real};
use crate::window::At;

pub(super) const SUBSTEPS: usize = 8;
pub(super) const DT: f32 = 1.0 / SUBSTEPS as f32;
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
    pub(super) preload: Real<L>,
    pub(super) settled: Real<L>,
    pub(super) excess: Real<L>,
}

#[inline(always)]
pub(super) fn brace<L: Lanes>(level: Real<L>, preload: Real<L>, settled: Real<L>, stiffness: Real<L>) -> Brace<L> {
    let offset = preload * (1.0 / stiffness.max(1e-6));
    let overfill = level - 1.0;
    let squeeze = overfill.max(-offset);
    let settled = settled + (squeeze - settled) * IMPACT_DECAY;
    let offset = (offset + overfill.gt(-offset).select(PRELOAD_RATE, PRELOAD_DECAY) * squeeze).min(MOST_PRELOAD);
    Brace { preload: offset * stiffness, settled, excess: overfill + offset - settled * IMPACT_SHARE }
}

/// Each substep needs one cell of halo less.
#[inline(always)]
pub(super) fn relax<L: Lanes>(p: &mut Window, paths: &Paths, forecast: &Forecast) {
    for done in 0..SUBSTEPS {
        let (rows, columns) = (rows_within(REACH - done), columns_within(REACH - done));
        for y in (rows.start..rows.end - 1).filter(|&y| paths.running.0[y] != 0) {
            forecast.fetch::<L>(done, y);
            if done == 0 {
                substep::<L, true>(p, paths, y, columns);
            } else {
                substep::<L, false>(p, paths, y, columns);
            }
        }
    }
}

/// One row, in place: a cell's faces need the old pressure only of itself and of the cells after it.
#[inline(always)]
fn substep<L: Lanes, const FIRST: bool>(p: &mut Window, paths: &Paths, y: usize, columns: u16) {
    let (mut left, plain) = (paths.running.0[y] & columns, paths.plain.0[y] & columns);
    // Only the chunk and the two cells around it need the sums.
    let is_summed = rows_within(2).contains(&y);
    let (mut inflow, mut reached) = (Real::<L>::splat(0.0), 0);
    while left != 0 {
        let first = left.trailing_zeros();
        let is_plain = plain >> first & 1 != 0;
        let run = Run::from(if is_plain { plain } else { left & !plain }, first, y);
        if run.first != reached {
            inflow = Real::splat(0.0);
        }
        inflow = match (is_plain, p.gravity.varies, is_summed) {
            (true, false, true) => sweep::<L, true, false, FIRST>(p, run, inflow, true),
            (true, false, false) => sweep::<L, true, false, FIRST>(p, run, inflow, false),
            (true, true, _) => sweep::<L, true, true, FIRST>(p, run, inflow, is_summed),
            (false, ..) => sweep::<L, false, true, FIRST>(p, run, inflow, is_summed),
        };
        (left, reached) = (run.rest_of(left), run.end);
    }
}

/// Takes the flow through the faces of the lanes before the run, and returns that of its own last lanes.
#[inline(always)]
fn sweep<L: Lanes, const PLAIN: bool, const VARIES: bool, const FIRST: bool>(
    p: &mut Window,
    run: Run,
    mut before: Real<L>,
    is_summed: bool,
) -> Real<L> {
    for spot in run.spots::<L>() {
        let at = spot.at();
        let speed =
            Pair([accelerated::<L, PLAIN, VARIES, FIRST>(p, at, 0), accelerated::<L, PLAIN, VARIES, FIRST>(p, at, 1)]);
        let ahead = Pair([flow::<L, PLAIN>(p, at, 0, speed.0[0]), flow::<L, PLAIN>(p, at, 1, speed.0[1])]);
        let from_above = flow::<L, PLAIN>(p, at.behind(1), 1, p.speed.0[1].get(at.behind(1)));
        let gain = (ahead.0[0].shift_in(before) - ahead.0[0]) + (from_above - ahead.0[1]);
        let gain = if PLAIN { gain } else { gain + p.growth.get(at) };
        let excess = p.excess.get::<L>(at) + gain * DT;
        let stiffness = p.properties.get::<L, PLAIN>(Property::Density, at) * STIFFNESS;
        let push = stiffness * (excess + gain * (LOOK_AHEAD * DT)).max(0.0);
        if is_summed {
            let (push, flux) =
                if FIRST { (push, ahead) } else { (p.push_sum.get::<L>(at) + push, p.flux.get(at) + ahead) };
            p.push_sum.set(at, push);
            p.flux.set(at, flux);
        }
        p.speed.set(at, speed);
        p.excess.set(at, excess);
        p.push.set(at, push);
        before = ahead.0[0];
    }
    before
}

/// The speed of the face ahead after this substep.
#[inline(always)]
fn accelerated<L: Lanes, const PLAIN: bool, const VARIES: bool, const FIRST: bool>(
    p: &Window,
    at: At,
    axis: usize,
) -> Real<L> {
    let (drive, mobility) = if PLAIN {
        let gravity = if VARIES { p.gravity.across::<L>(at, axis) } else { Real::splat(p.gravity.uniform[axis]) };
        (gravity * DT, DT / p.properties.get::<L, true>(Property::Density, at))
    } else {
        (p.drive.0[axis].get::<L>(at), p.mobility.0[axis].get::<L>(at))
    };
    let speed = if PLAIN && FIRST { starting_speed::<L, true>(p, at, axis) } else { p.speed.0[axis].get::<L>(at) };
    speed + (drive - (p.push.get::<L>(at.ahead(axis)) - p.push.get(at)) * mobility)
}

/// The volume that would cross the face ahead in a whole step.
#[inline(always)]
fn flow<L: Lanes, const PLAIN: bool>(p: &Window, at: At, axis: usize, speed: Real<L>) -> Real<L> {
    if PLAIN { speed } else { speed * speed.gt(0.0).select(p.forward.0[axis].get(at), p.backward.0[axis].get(at)) }
}
