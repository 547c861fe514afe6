//! Tells matter that goes nowhere from that which is on its way.
//!
//! A grain may push against its neighbours for ever, or hop between two cells, as one does that is buoyant in the lower
//! and not in the upper. Once a chunk's particles have done only that for long, they are held still, so that its liquid can
//! come to rest.

use glam::Vec2;
use siltwater_kernels::cell::SIDE;
use siltwater_kernels::cell::marks::{ChunkBlocks, cells_of, set_bits};
use siltwater_kernels::cell::summary::{Summary, speed_weight};
use siltwater_kernels::simd::{BLOCK, Isa};

use super::chunk::{Activity, Chunk, Stall};
use super::{ChunkId, Grid};

/// The steps of a stall that has outlasted any splash.
pub(super) const LONG: u16 = 1200;
/// After so many, liquid may have the second figure times the speed of sleep. Oil creeps so for minutes, and changes nothing.
const STEADY: (u16, f32) = (4 * LONG, 3.0);
/// Particles are on their way once they have gone so many cells along an axis, all of them together.
const FURTHEST_DRIFT: i32 = 6;
/// They have stopped fidgeting after a pause of so many steps.
const LONGEST_PAUSE: u16 = 480;
/// They are held once they have fidgeted for the first of these steps, until the second.
const HELD: std::ops::Range<u16> = LONG..4200;
/// So many cells of liquid with the second figure as their flux are a current, which lets them go.
const CURRENT: (usize, f32) = (8, 0.06);

impl Stall {
    /// Whether its particles are held still.
    pub(crate) fn holds(self) -> bool {
        HELD.contains(&self.fidgeting)
    }

    /// After some more `steps`, in which a particle `has_moved` or none.
    fn later(self, steps: u16, has_moved: bool) -> Self {
        let pause = if has_moved || self.holds() { 0 } else { self.pause.saturating_add(steps) };
        let goes_on = has_moved || (self.fidgeting > 0 && pause <= LONGEST_PAUSE);
        let fidgeting = if goes_on { self.fidgeting.saturating_add(steps) } else { 0 };
        Self { steps: self.steps.saturating_add(steps), fidgeting, pause, ..self }
    }

    /// Nothing, if the particles have gone on between two summaries.
    fn drifted(self, before: &Summary, now: &Summary) -> Option<[i8; 2]> {
        let (mut way, mut count, mut changes) = (self.drift.map(i32::from), 0, 0);
        for y in 0..SIDE {
            let [old, new] = [before, now].map(|summary| summary.solids(y));
            for x in set_bits(old ^ new) {
                let sign = if new >> x & 1 != 0 { 1 } else { -1 };
                (way, count) = ([way[0] + sign * x as i32, way[1] + sign * y as i32], count + sign);
                changes = Some(changes + 1).filter(|&changes| changes <= 2 * FURTHEST_DRIFT)?;
            }
        }
        (count == 0 && way.iter().all(|along| along.abs() <= FURTHEST_DRIFT)).then(|| way.map(|along| along as i8))
    }
}

impl Grid {
    /// Whether a chunk holds its particles although one beside it is disturbed, which may take away their support.
    pub(super) fn must_let_go(&self, id: ChunkId) -> bool {
        let activity = |id: ChunkId| self.live(id).map(|chunk| chunk.activity).unwrap_or_default();
        let is_disturbed = |other: Activity| other.running && (other.stirred != 0 || other.stall.steps == 0);
        activity(id).stall.holds() && self.around(id).into_iter().flatten().map(activity).any(is_disturbed)
    }
}

impl Chunk {
    /// Follows a pass of some `steps`, whose result is in front. The stall ends unless it `may_hold`.
    /// Says whether a particle has changed its cell.
    pub(super) fn follow_stall(&mut self, steps: u32, may_hold: bool) -> bool {
        let (stall, now, before) = (self.activity.stall, &self.front.summary, &self.back.get_mut().summary);
        let has_hopped = self.front.marks.dirty.any() && !now.has_solids_of(before);
        let drift = if has_hopped { stall.drifted(before, now) } else { Some(stall.drift) };
        let goes_on = may_hold && self.activity.stirred == 0 && stall.fidgeting < HELD.end;
        let stall = stall.later(steps as u16, has_hopped || now.has_fast_particles);
        let next = drift.filter(|_| goes_on).map(|drift| Stall { drift, ..stall });
        self.activity.stall = next.filter(|next| !next.holds() || !self.has_current()).unwrap_or_default();
        if self.activity.stall.holds() && self.front.summary.lively.any() {
            self.stop_particles();
        }
        has_hopped
    }

    /// Whether the speed of a cell's liquid means that it moves. In a crevice beside a body that has long been still, it can
    /// keep any speed and go nowhere.
    pub(super) fn has_true_speed(&self, index: usize) -> bool {
        self.activity.stall.steps < LONG || self.covered(index) == 0.0
    }

    /// The mean pressure of its movable matter, unless any liquid truly moves faster than the speed of sleep.
    pub(super) fn resting_pressure(&self, sleep_speed: f32) -> Option<f32> {
        let cells = self.cells();
        let is_steady = self.activity.stall.steps >= STEADY.0;
        let sleep_speed = if is_steady { STEADY.1 * sleep_speed } else { sleep_speed };
        let moves = |index: usize| {
            let velocity = Vec2::new(cells.velocity[0][index], cells.velocity[1][index]);
            velocity.length() * speed_weight(cells.fill[index]) > sleep_speed && self.has_true_speed(index)
        };
        let idles = || {
            let has_crevices = self.activity.stall.steps >= LONG && self.cover().is_some();
            (is_steady || has_crevices) && !cells_of(&self.front.summary.wet).any(moves)
        };
        self.front.summary.resting_pressure.or_else(|| idles().then(|| Summary::mean_pressure(Isa::best(), cells)))
    }

    pub(super) fn has_current(&self) -> bool {
        let cells = self.cells();
        let flux =
            |index: usize| cells.fill[index] * cells.velocity.iter().map(|plane| plane[index].abs()).sum::<f32>();
        cells_of(&self.front.summary.wet).filter(|&index| flux(index) > CURRENT.1).nth(CURRENT.0 - 1).is_some()
    }

    fn stop_particles(&mut self) {
        let (cells, lively) =
            (&mut *self.front.cells, std::mem::replace(&mut self.front.summary.lively, ChunkBlocks::NONE));
        for index in lively.firsts().flat_map(|first| first..first + BLOCK) {
            if cells.phase_at(index).is_particle() {
                cells.velocity.iter_mut().for_each(|plane| plane[index] = 0.0);
            }
        }
        self.front.marks.dirty = self.front.marks.dirty | lively;
    }
}
