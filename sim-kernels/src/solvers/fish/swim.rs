//! Turning, boosting and gliding, in lanes.

use super::school::School;
use super::{BATCH, Steering};
use crate::simd::{Pair, Real, Simd};

/// The force of steering at a strength of 1, in pixels a frame².
const STEERING: f32 = 0.06;
/// The share of its speed above the top speed that a fish sheds in a step.
const BRAKING: f32 = 0.1;

#[inline(always)]
fn load<L: Simd>(planes: &[[f32; BATCH]; 2], first: usize) -> Pair<L> {
    Pair([Real::load(&planes[0][first..]), Real::load(&planes[1][first..])])
}

#[inline(always)]
fn store<L: Simd>(planes: &mut [[f32; BATCH]; 2], first: usize, vector: Pair<L>) {
    vector.0[0].store(&mut planes[0][first..]);
    vector.0[1].store(&mut planes[1][first..]);
}

#[inline(always)]
pub(super) fn swim<L: Simd>(schools: &[School], steps: u64, steering: &mut Steering, count: usize) {
    for first in (0..count).step_by(L::WIDTH) {
        let mut swim = load::<L>(&steering.swim, first);
        let ids = Real::<L>::load(&steering.school[first..]);
        let speed = swim.length();
        let heading = Pair::select(speed.gt(1e-6), swim * (1.0 / speed.max(1e-6)), load(&steering.heading, first));
        let across = Pair([-heading.0[1], heading.0[0]]);
        let per_mass = 1.0 / Real::<L>::load(&steering.mass[first..]);
        let whim = Real::<L>::load(&steering.whim[first..]);
        let steer = load::<L>(&steering.steer, first);
        let mut waiting = ids.ge(0.0);
        while waiting.any() {
            let id = steering.school[first + waiting.bits().trailing_zeros() as usize];
            let school = &schools[id as usize];
            let lanes = ids.eq(id);
            waiting = waiting & !lanes;
            let mut boost = Real::splat(school.boost_force).keep(speed.lt(school.cruising_speed()));
            if boost.gt(0.0).any() && !school.starts_frame(steps) {
                boost = Real::splat(0.0);
            }
            let force = across * (whim * school.turn_force) + heading * boost + steer * (STEERING / school.frame_steps);
            let haste = (speed - school.top_speed * school.pace).max(0.0) * BRAKING;
            let next = (swim + force * (per_mass * school.pace) - heading * haste)
                * (1.0 - school.friction / school.frame_steps);
            swim = Pair::select(lanes, next.flush(), swim);
        }
        store(&mut steering.swim, first, swim);
        store(&mut steering.heading, first, heading);
    }
}
