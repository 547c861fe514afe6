//! Liquid that finds no room becomes pressure, and differences of pressure move the faces.

use std::ops::Range;

use super::faces::starting_speed;
use super::properties::Property;
use super::{Paths, Window};
use crate::blocks::{BlockList, Run, rows_within, walk};
use crate::lanes::{Lanes, Pair, Real};
use crate::settings::{Settings, pass_length};
use crate::window::{At, ROWS};

pub(super) const SUBSTEPS: usize = 7;
/// For each stride, the cells that sound crosses in a substep, and the share of a substep's inflow that counts twice.
/// Without that share, pressure ripples from cell to cell. The first squared must stay below 1 / (2 + 4 × the second).
/// A longer pass softens the liquid, so it gives up some of that calm for stiffness.
const SOUND: [[f32; 2]; 2] = [[0.55, 0.3], [0.59, 0.2]];
/// A squeeze that lasts gives way by this share, at this rate. Without it, a whole pool rings.
const IMPACT_SHARE: f32 = 0.3;
const IMPACT_DECAY: f32 = 0.03;
/// How fast lasting pressure replaces lasting squeeze, and how fast it goes once it is not needed.
const PRELOAD_RATE: f32 = 0.0003;
const PRELOAD_DECAY: f32 = 0.05;
/// The most pressure that can so be borne at a density of 1. A sealed tank would otherwise build it up without end.
pub const MOST_PRELOAD: f32 = 14.52;

/// The lengths of time in a pass, in steps.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub(super) pass: f32,
    pub(super) substep: f32,
    /// The time for which a cell pushes as if its inflow had lasted.
    look_ahead: f32,
    /// The speed of sound squared.
    pub(super) stiffness: f32,
}

impl Pace {
    #[inline(always)]
    pub(super) fn of(settings: &Settings) -> Self {
        let pass = pass_length(settings);
        let substep = pass / SUBSTEPS as f32;
        let [sound, look_ahead] = SOUND[usize::from(settings.stride > 1)];
        Self {
            pass,
            substep,
            stiffness: (sound / substep) * (sound / substep),
            look_ahead: (1.0 + look_ahead) * substep,
        }
    }
}

/// How far from the chunk the first substep's cells lie. The last leaves the faces of the cells next to the chunk.
/// It is one block, so one substep more would add a block to both ends of every row.
pub(super) const REACH: usize = SUBSTEPS + 1;

/// The plain blocks in a band of rows, and how many of them a general one counts for.
const BAND_WEIGHT: u32 = 30;
const GENERAL_WEIGHT: u32 = 2;

/// A cell's slow answer to being squeezed.
pub(super) struct Brace<L> {
    pub(super) preload: Real<L>,
    pub(super) settled: Real<L>,
    pub(super) excess: Real<L>,
}

#[inline(always)]
pub(super) fn brace<L: Lanes>(
    level: Real<L>,
    preload: Real<L>,
    settled: Real<L>,
    density: Real<L>,
    pace: Pace,
) -> Brace<L> {
    let stiffness = density * pace.stiffness;
    let offset = preload * (1.0 / stiffness.max(1e-6));
    let overfill = level - 1.0;
    let squeeze = overfill.max(-offset);
    let settled = settled + (squeeze - settled) * (IMPACT_DECAY * pace.pass);
    let offset = (offset + overfill.gt(-offset).select(PRELOAD_RATE, PRELOAD_DECAY * pace.pass) * squeeze)
        .min(MOST_PRELOAD / pace.stiffness);
    Brace { preload: offset * stiffness, settled, excess: overfill + offset - settled * IMPACT_SHARE }
}

/// Where a substep stands in its step.
#[derive(Clone, Copy, PartialEq)]
enum Turn {
    First,
    Middle,
    /// It moves only the faces.
    Last,
}

/// All substeps are taken in one band of rows before the next, while it is in the nearest cache. Each lags the one
/// before it by a row, whose pressure it needs.
#[inline(always)]
pub(super) fn relax<L: Lanes>(p: &mut Window, paths: &Paths, general: &BlockList) {
    let (mut start, mut weight) = (0, 0);
    for end in 1..=ROWS {
        weight += paths.plain.0[end - 1].count_ones() + GENERAL_WEIGHT * paths.general.0[end - 1].count_ones();
        if weight < BAND_WEIGHT && end < ROWS {
            continue;
        }
        let band = start..if end < ROWS { end } else { ROWS + SUBSTEPS };
        substep::<L>(p, paths, general, &band, 0, Turn::First);
        for done in 1..SUBSTEPS - 1 {
            substep::<L>(p, paths, general, &band, done, Turn::Middle);
        }
        substep::<L>(p, paths, general, &band, SUBSTEPS - 1, Turn::Last);
        (start, weight) = (end, 0);
    }
    walk!(for spot in paths.beside.plain.within(2) => {
        let flow = p.flow.get::<L>(spot.at());
        p.speed.set(spot.at(), flow);
    });
}

/// Faces need the old pressure, and cells the new flow. Plain blocks do both in place, between the general ones' two.
#[inline(always)]
fn substep<L: Lanes>(p: &mut Window, paths: &Paths, general: &BlockList, band: &Range<usize>, done: usize, turn: Turn) {
    // Each substep needs one cell of halo less.
    let needed = rows_within(REACH - done);
    let rows = needed.start.max(band.start.saturating_sub(done))..(needed.end - 1).min(band.end.saturating_sub(done));
    if rows.is_empty() {
        return;
    }
    walk!(for spot of general.in_rows(rows.clone()) => move_faces::<L>(p, spot.at(), turn));
    if paths.plain.0[rows.clone()].iter().any(|&row| row != 0) {
        for y in rows.clone() {
            // Only the chunk and the two cells around it need the sums.
            if rows_within(2).contains(&y) {
                sweep::<L>(p, paths.plain.0[y], y, turn, true);
            } else {
                sweep::<L>(p, paths.plain.0[y], y, turn, false);
            }
        }
    }
    if turn != Turn::Last {
        walk!(for spot of general.in_rows(rows) => {
            let at = spot.at();
            let gain = (p.flow.0[0].get::<L>(at.behind(0)) - p.flow.0[0].get(at)) + (p.flow.0[1].get::<L>(at.behind(1)) - p.flow.0[1].get(at));
            press::<L, false>(p, at, if p.has_cover { gain + p.growth.get::<L>(at) * (1.0 / p.pace.pass) } else { gain }, turn, true);
        });
    }
}

#[inline(always)]
fn move_faces<L: Lanes>(p: &mut Window, at: At, turn: Turn) {
    let (mut speed, mut flow) = (p.speed.get::<L>(at), p.speed.get::<L>(at));
    for axis in 0..2 {
        let mobility = if p.properties.is_mixed() { p.mobility.0[axis].get(at) } else { plain_mobility(p, at) };
        speed.0[axis] = accelerated(p, at, axis, speed.0[axis], p.drive.0[axis].get(at), mobility);
        let opening = speed.0[axis].gt(0.0).select(p.forward.0[axis].get::<L>(at), p.backward.0[axis].get::<L>(at));
        flow.0[axis] = speed.0[axis] * opening;
    }
    p.speed.set(at, speed);
    record(p, at, flow, turn, true);
}

/// One row's plain blocks. Their faces are wide open, so the flow is the speed.
#[inline(always)]
fn sweep<L: Lanes>(p: &mut Window, mut blocks: u16, y: usize, turn: Turn, is_summed: bool) {
    while let Some(mut run) = Run::take(&mut blocks, y) {
        let mut before = p.flow.0[0].get::<L>(run.first.at().offset(-(L::WIDTH as isize)));
        while let Some(spot) = run.advance(L::WIDTH) {
            let at = spot.at();
            let flow = Pair([plain_flow::<L>(p, at, 0, turn), plain_flow::<L>(p, at, 1, turn)]);
            if turn != Turn::Last {
                let gain = (flow.0[0].shift_in(before) - flow.0[0]) + (p.flow.0[1].get::<L>(at.behind(1)) - flow.0[1]);
                press::<L, true>(p, at, gain, turn, is_summed);
            }
            record(p, at, flow, turn, is_summed);
            before = flow.0[0];
        }
    }
}

#[inline(always)]
fn plain_flow<L: Lanes>(p: &Window, at: At, axis: usize, turn: Turn) -> Real<L> {
    let speed = if turn == Turn::First { starting_speed::<L, true>(p, at, axis) } else { p.flow.0[axis].get(at) };
    accelerated(p, at, axis, speed, p.gravity.across::<L>(at, axis) * p.pace.substep, plain_mobility(p, at))
}

#[inline(always)]
fn plain_mobility<L: Lanes>(p: &Window, at: At) -> Real<L> {
    p.pace.substep / p.properties.get::<L, true>(Property::Density, at)
}

/// The speed of the face ahead after this substep.
#[inline(always)]
fn accelerated<L: Lanes>(
    p: &Window,
    at: At,
    axis: usize,
    speed: Real<L>,
    drive: Real<L>,
    mobility: Real<L>,
) -> Real<L> {
    speed + (drive - (p.push.get::<L>(at.ahead(axis)) - p.push.get(at)) * mobility)
}

#[inline(always)]
fn record<L: Lanes>(p: &mut Window, at: At, flow: Pair<L>, turn: Turn, is_summed: bool) {
    p.flow.set(at, flow);
    if is_summed {
        let flux = if turn == Turn::First { flow } else { p.flux.get(at) + flow };
        p.flux.set(at, flux);
    }
}

/// Gives a cell the `gain` of a substep, and works out how hard it pushes in the next.
#[inline(always)]
fn press<L: Lanes, const PLAIN: bool>(p: &mut Window, at: At, gain: Real<L>, turn: Turn, is_summed: bool) {
    let excess = p.excess.get::<L>(at);
    let stiffness = p.properties.get::<L, PLAIN>(Property::Density, at) * p.pace.stiffness;
    let push = stiffness * (excess + gain * p.pace.look_ahead).max(0.0);
    if is_summed {
        let sum = if turn == Turn::First { p.push.get::<L>(at) } else { p.push_sum.get(at) } + push;
        p.push_sum.set(at, sum);
    }
    p.planes.excess.set(at, excess + gain * p.pace.substep);
    p.push.set(at, push);
}
