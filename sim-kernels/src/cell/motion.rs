//! Motion coherence: whether matter rests, falls as one, slides or tumbles.
//!
//! A cell's motion byte holds the state in its two low bits, and above them the steps left until it recovers.

use crate::base::settings::{Settings, pass_length};
use crate::simd::{Mask, Pair, Real, Simd};

/// The mean difference from the neighbours' velocities at which coherence is zero.
const CHAOS: f32 = 0.5;
/// Supported matter starts to slide at the first speed and stops below the second, so that it does not flicker.
const SLIDING_SPEEDS: [f32; 2] = [0.03, 0.01];

/// The motion byte of fresh paint that still waits to be put in balance. No timer reaches it.
pub const FRESH: u8 = 0xFC;

/// How a cell's matter is moving.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(u8)]
pub enum Motion {
    /// At rest, or nearly.
    Static = 0,
    /// Dropping with no support.
    Falling = 1,
    /// Moving over its support.
    Sliding = 2,
    /// Moving unlike its neighbours, or just landed.
    Turbulent = 3,
}

/// The state in a motion byte.
#[inline(always)]
pub fn motion_of(byte: u8) -> Motion {
    [Motion::Static, Motion::Falling, Motion::Sliding, Motion::Turbulent][usize::from(byte & 3)]
}

const FALLING: f32 = Motion::Falling as u8 as f32;
const SLIDING: f32 = Motion::Sliding as u8 as f32;
const TURBULENT: f32 = Motion::Turbulent as u8 as f32;

/// What decides a cell's next state.
pub(crate) struct Signs<L: Simd> {
    pub(crate) velocity: Pair<L>,
    pub(crate) gravity: Pair<L>,
    pub(crate) supported: Mask<L>,
    /// The mean difference from the neighbours' velocities.
    pub(crate) strain: Real<L>,
    pub(crate) coherence_threshold: Real<L>,
    pub(crate) recovery_time: Real<L>,
}

/// The state in each lane of motion bytes.
#[inline(always)]
pub(crate) fn state<L: Simd>(byte: Real<L>) -> Real<L> {
    byte.remainder(4.0)
}

/// The share of its viscosity that a particle shows: loose matter flows more freely than settled matter.
#[inline(always)]
pub(crate) fn viscous_share<L: Simd>(byte: Real<L>) -> Real<L> {
    let state = state(byte);
    state.eq(0.0).select(1.0, state.eq(SLIDING).select(0.5, 0.2))
}

#[inline(always)]
pub(crate) fn is_falling<L: Simd>(byte: Real<L>) -> Mask<L> {
    byte.eq(FALLING)
}

#[inline(always)]
pub(crate) fn is_turbulent<L: Simd>(byte: Real<L>) -> Mask<L> {
    state(byte).eq(TURBULENT)
}

#[inline(always)]
fn slides<L: Simd>(velocity: Pair<L>, was_sliding: Mask<L>) -> Mask<L> {
    velocity.span().gt(was_sliding.select(SLIDING_SPEEDS[1], SLIDING_SPEEDS[0]))
}

/// The next motion byte.
#[inline(always)]
pub(crate) fn advance<L: Simd>(byte: Real<L>, signs: &Signs<L>, settings: &Settings) -> Real<L> {
    let was_sliding = byte.eq(SLIDING);
    let is_coherent = signs.strain.le((1.0 - signs.coherence_threshold) * CHAOS);
    // Most matter only rests or slides, and goes on so.
    if (signs.supported & is_coherent & (was_sliding | byte.eq(0.0))).all() {
        return Real::splat(SLIDING).keep(slides(signs.velocity, was_sliding));
    }
    let before = state(byte);
    let timer = (byte * 0.25).floor();
    let was_falling = before.eq(FALLING);
    let was_turbulent = before.eq(TURBULENT);
    let least_fall = was_falling.select(settings.landed_speed, settings.falling_speed);
    let falling = signs.velocity.dot(signs.gravity).gt(least_fall * signs.gravity.length());
    let sliding = slides(signs.velocity, before.eq(SLIDING));
    let orderly = signs.supported.select(Real::splat(SLIDING).keep(sliding), Real::splat(FALLING).keep(falling));
    if !settings.motion_coherence {
        return orderly;
    }
    let tolerated = (1.0 - signs.coherence_threshold) * was_turbulent.select(0.5 * CHAOS, CHAOS);
    let upset = signs.strain.gt(tolerated) | (was_falling & signs.supported);
    let recovering = was_turbulent & timer.gt(0.0);
    (upset | recovering)
        .select(upset.select(signs.recovery_time, (timer - pass_length(settings)).max(0.0)) * 4.0 + TURBULENT, orderly)
}
