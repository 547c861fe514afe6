//! When a chunk in which nothing moves still stays awake, and so keeps its neighbours running.

use siltwater_kernels::Laws;

use crate::base::shape::{Rect, centre_of};
use crate::grid::CHUNK;

/// A chunk stays awake once its mean pressure has drifted by the weight of this many cells of water.
/// It is how a lake learns of a leak too slow to show in any speed.
const PRESSURE_DRIFT: f32 = 0.1;
/// The steps between two checks for [`PRESSURE_DRIFT`], half of a chunk's sleep delay. If it were checked in every
/// step, the sound of one drop would wake a whole sea.
const DRIFT_CHECK_INTERVAL: u64 = 120;
/// A change of mean pressure that counts in any step, in cells of water.
const PRESSURE_JUMP: f32 = 2.0;
/// A change of mean pressure by this share of itself counts in any step, so that the last of a lake drains too.
const RELATIVE_DRIFT: f32 = 0.03;

/// Whether the pass at this time is to be strict about it.
pub(super) fn is_check_due(time: u64) -> bool {
    time.is_multiple_of(DRIFT_CHECK_INTERVAL)
}

/// Whether a chunk's mean pressure is too far from that at which it settled.
pub(super) fn drifts(laws: &Laws, is_strict: bool, area: Rect, pressure: f32, settled: f32) -> bool {
    let gravity = laws.gravity.at(centre_of([area.x + CHUNK / 2, area.y + CHUNK / 2])).length();
    let head = if is_strict { PRESSURE_DRIFT } else { PRESSURE_JUMP };
    (pressure - settled).abs() > (head * gravity).min(RELATIVE_DRIFT * pressure.abs()).max(1e-5) || !laws.settings.sleep
}
