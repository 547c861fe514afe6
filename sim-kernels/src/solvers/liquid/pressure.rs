//! Acoustic substeps: liquid that finds no room raises the pressure, and its gradient accelerates the faces.

use std::ops::Range;

use super::faces::{Faces, General, plain_start, walk_faces};
use super::paths::Paths;
use super::scratch::Window;
use super::timestep::Timestep;
use crate::simd::{Real, Simd};
use crate::stencil::blocks::{Run, rows_within, walk};
use crate::stencil::window::{At, ROWS};

/// A squeeze that lasts gives way by this share, at this rate. Without it, a whole pool rings.
const IMPACT_SHARE: f32 = 0.3;
const IMPACT_DECAY: f32 = 0.03;
/// How fast lasting pressure replaces lasting squeeze, and how fast it goes once it is not needed.
const PRELOAD_RATE: f32 = 0.00015;
const PRELOAD_DECAY: f32 = 0.05;
/// The most pressure that can so be borne at a density of 1. A sealed tank would otherwise build it up without end.
pub const MOST_PRELOAD: f32 = 14.52;

/// Liquid that is further than this from full takes up a pull, and a squeeze, at these rates too.
/// Else a siphon's would cease to count as full and tear, and a bell's would be denser than the sea's.
const SLACK: f32 = 0.006;
const PULL_RATE: f32 = 0.005;
const SQUEEZE_RATE: f32 = 0.00075;

/// The plain blocks in a band of rows, and how many of them a general one counts for.
const BAND_WEIGHT: u32 = 50;
const GENERAL_WEIGHT: u32 = 2;

/// A cell's slow answer to being squeezed.
pub(super) struct Brace<L> {
    pub(super) preload: Real<L>,
    pub(super) settled: Real<L>,
    pub(super) excess: Real<L>,
}

#[inline(always)]
pub(super) fn brace<L: Simd>(
    level: Real<L>,
    preload: Real<L>,
    settled: Real<L>,
    density: Real<L>,
    timestep: Timestep,
) -> Brace<L> {
    let stiffness = density * timestep.stiffness;
    let offset = preload * (1.0 / stiffness.max(1e-6));
    let overfill = level - 1.0;
    let squeeze = overfill.max(-offset);
    let settled = settled + (squeeze - settled) * (IMPACT_DECAY * timestep.pass);
    let change = overfill.gt(-offset).select(PRELOAD_RATE, PRELOAD_DECAY) * squeeze;
    let beyond = overfill.shrink(Real::splat(SLACK)).keep(overfill.gt(-offset));
    let change = change + (beyond * PULL_RATE).min(beyond * SQUEEZE_RATE);
    let offset = (offset + change * timestep.pass).min(MOST_PRELOAD / timestep.stiffness);
    Brace { preload: offset * stiffness, settled, excess: overfill + offset - settled * IMPACT_SHARE }
}

/// Where a substep stands in its pass. A substep has both the old and the new value at hand, so the sums of pushes and
/// of flows are each brought up to date in every other one.
#[derive(Clone, Copy, PartialEq)]
enum Turn {
    First,
    SumsPushes,
    SumsFlows,
    /// It moves only the faces, and leaves in the place of their flow what they ask of their cells.
    Last,
}

/// All substeps are taken in one band of rows before the next, while it is in the nearest cache. Each lags the one
/// before it by a row, whose pressure it needs.
#[inline(always)]
pub(super) fn relax<L: Simd>(p: &mut Window, paths: &Paths, general: &mut General) {
    let substeps = p.timestep.substeps;
    let (mut start, mut weight) = (0, 0);
    for end in 1..=ROWS {
        weight += paths.plain.0[end - 1].count_ones() + GENERAL_WEIGHT * paths.general.0[end - 1].count_ones();
        if weight < BAND_WEIGHT && end < ROWS {
            continue;
        }
        let band = start..if end < ROWS { end } else { ROWS + substeps };
        substep::<L>(p, paths, general, &band, 0, Turn::First);
        for done in (1..substeps).step_by(2) {
            substep::<L>(p, paths, general, &band, done, Turn::SumsPushes);
            if done + 2 < substeps {
                substep::<L>(p, paths, general, &band, done + 1, Turn::SumsFlows);
            }
        }
        substep::<L>(p, paths, general, &band, substeps - 1, Turn::Last);
        (start, weight) = (end, 0);
    }
}

/// Faces need the old pressure, and cells the new flow. Plain blocks do both in place, between the general ones' two.
#[cfg_attr(not(unoptimised), inline(always))]
fn substep<L: Simd>(
    p: &mut Window,
    paths: &Paths,
    general: &mut General,
    band: &Range<usize>,
    done: usize,
    turn: Turn,
) {
    // Each substep needs one cell of halo less.
    let needed = rows_within(p.timestep.substeps + 1 - done);
    let rows = needed.start.max(band.start.saturating_sub(done))..(needed.end - 1).min(band.end.saturating_sub(done));
    if rows.is_empty() {
        return;
    }
    walk_faces!(for (at, faces, lane) of general, rows.clone() => {
        move_face::<L>(p, at, 0, faces, lane, turn);
        move_face::<L>(p, at, 1, faces, lane, turn);
    });
    for y in rows.clone() {
        sweep::<L>(p, paths.plain.0[y], y, turn);
    }
    if turn != Turn::Last {
        walk!(for spot of general.list.in_rows(rows) => {
            let at = spot.at();
            let [across, down] = &p.flow.0;
            let gain = (across.get::<L>(at.behind(0)) - across.get(at)) + (down.get::<L>(at.behind(1)) - down.get(at));
            press(p, at, if p.has_cover { gain + p.growth.get::<L>(at) * (1.0 / p.timestep.pass) } else { gain }, turn);
        });
    }
}

#[inline(always)]
fn move_face<L: Simd>(p: &mut Window, at: At, axis: usize, faces: &mut Faces, lane: usize, turn: Turn) {
    let here = p.push().get::<L>(at);
    let there = p.push().get::<L>(at.ahead(axis));
    let mut rise = there - here;
    if p.properties.is_mixed() {
        rise = rise + (there + here) * faces.contrast.get(axis, lane);
    }
    let start = faces.start.get::<L>(axis, lane);
    let speed =
        if turn == Turn::First { start } else { faces.speed.get(axis, lane) } + faces.drive.get(axis, lane) - rise;
    faces.speed.set(axis, lane, speed);
    let flow = speed * speed.gt(0.0).select(faces.forward.get(axis, lane), faces.backward.get(axis, lane));
    record(p, at, axis, [start, speed, flow], turn);
}

/// One row's plain blocks. Their faces are wide open, so the flow is the speed.
#[inline(always)]
fn sweep<L: Simd>(p: &mut Window, mut blocks: u16, y: usize, turn: Turn) {
    while let Some(mut run) = Run::take(&mut blocks, y) {
        let mut before = p.flow.0[0].get::<L>(run.first.at().offset(-(L::WIDTH as isize)));
        while let Some(spot) = run.advance(L::WIDTH) {
            let at = spot.at();
            let across = move_plain_face::<L>(p, at, 0, turn);
            let down = move_plain_face::<L>(p, at, 1, turn);
            if turn != Turn::Last {
                press(p, at, (across.shift_in(before) - across) + (p.flow.0[1].get::<L>(at.behind(1)) - down), turn);
            }
            before = across;
        }
    }
}

/// Returns the new flow.
#[inline(always)]
fn move_plain_face<L: Simd>(p: &mut Window, at: At, axis: usize, turn: Turn) -> Real<L> {
    let start = plain_start::<L>(p, at, axis);
    let drive = p.gravity.across::<L>(at, axis) * p.timestep.substep;
    let rise = p.push().get::<L>(at.ahead(axis)) - p.push().get(at);
    let speed = if turn == Turn::First { start } else { p.flow.0[axis].get(at) } + drive - rise;
    record(p, at, axis, [start, speed, speed], turn);
    speed
}

#[inline(always)]
fn record<L: Simd>(p: &mut Window, at: At, axis: usize, [start, speed, flow]: [Real<L>; 3], turn: Turn) {
    let flip_share = p.timestep.flip_share;
    let flows = &mut p.planes.flow.0[axis];
    let fluxes = &mut p.planes.flux.0[axis];
    match turn {
        Turn::First => fluxes.set(at, flow),
        Turn::SumsPushes => {}
        Turn::SumsFlows | Turn::Last => fluxes.set(at, (fluxes.get::<L>(at) + flows.get(at)) + flow),
    }
    flows.set(at, if turn == Turn::Last { speed - start * flip_share } else { flow });
}

/// Gives a cell the `gain` of a substep, and works out how hard it pushes in the next.
#[inline(always)]
fn press<L: Simd>(p: &mut Window, at: At, gain: Real<L>, turn: Turn) {
    let excess = p.excess().get::<L>(at);
    let before = p.push().get::<L>(at);
    let timestep = p.timestep;
    let push = (excess + gain * timestep.push_of_gain).max(0.0);
    match turn {
        Turn::First => p.push_sum.set(at, before),
        Turn::SumsPushes => {
            let sum = (p.push_sum.get::<L>(at) + before) + push;
            p.push_sum.set(at, sum);
        }
        Turn::SumsFlows | Turn::Last => {}
    }
    p.excess_mut().set(at, excess + gain * timestep.excess_of_gain);
    p.push_mut().set(at, push);
}
