//! The faces between cells: how fast they start, what drives them, and how much of each the liquid wets.

use super::Window;
use super::properties::Property;
use crate::cell::CEILING;
use crate::lanes::{Lanes, Real};
use crate::window::At;

/// Liquid this close to a face flows through it however slowly it moves. Without it, still liquid never starts.
const LEAST_REACH: f32 = 0.02;
/// The room that still liquid may have left when it starts to rise out of its cell.
const BRIMMING: f32 = 0.001;

#[inline(always)]
pub(super) fn open<L: Lanes>(p: &mut Window, at: At) {
    open_along::<L>(p, at, 0);
    open_along::<L>(p, at, 1);
}

/// The speed that the face ahead takes from its two cells.
#[inline(always)]
pub(super) fn starting_speed<L: Lanes, const PLAIN: bool>(p: &Window, at: At, axis: usize) -> Real<L> {
    let next = at.ahead(axis);
    let (here, there) = (p.velocity.0[axis].get::<L>(at), p.velocity.0[axis].get::<L>(next));
    if PLAIN {
        return (here + there) * 0.5;
    }
    let (wet_here, wet_there) = (p.wet.get::<L>(at), p.wet.get::<L>(next));
    (wet_here * here + wet_there * there).over(wet_here + wet_there)
}

#[inline(always)]
fn open_along<L: Lanes>(p: &mut Window, at: At, axis: usize) {
    let (speed, next) = (starting_speed::<L, false>(p, at, axis), at.ahead(axis));
    let (here, there) = (p.volume.get::<L>(at), p.volume.get::<L>(next));
    let open = (p.solid.get::<L>(at) + p.solid.get(next)).eq(0.0) & (here + there).gt(0.0);
    let supported = (p.supported.get::<L>(at) + p.supported.get(next)).gt(0.0);
    let rise =
        (p.head.get::<L>(next) - p.head.get(at)).keep(supported) + (p.tension.get::<L>(next) - p.tension.get(at));
    let density = p.properties.around::<L>(Property::Density, at) + p.properties.around(Property::Density, next);
    // A wall that runs along both cells narrows their face. One that ends within either does not.
    let clear = 1.0 - p.cover::<L>(at).min(p.cover(next));
    let drive = p.gravity.across::<L>(at, axis) - rise;
    let forward = (aperture(p, at, axis, 1.0, speed.abs() * p.pace.pass) * clear).keep(open & there.le(CEILING));
    let backward = (aperture(p, next, axis, -1.0, speed.abs() * p.pace.pass) * clear).keep(open & here.le(CEILING));
    p.speed.0[axis].set(at, speed.keep(open));
    p.planes.drive.0[axis].set(at, (drive * p.pace.substep).keep(open));
    if p.properties.is_mixed() {
        p.planes.mobility.0[axis].set(at, ((2.0 * p.pace.substep) / density).keep(open));
    }
    p.forward.0[axis].set(at, forward);
    p.backward.0[axis].set(at, backward);
}

/// The distance from the liquid's box to the cell's face on one side.
#[inline(always)]
pub(super) fn gap<L: Lanes>(p: &Window, at: At, axis: usize, side: f32) -> Real<L> {
    0.5 - p.com.0[axis].get::<L>(at) * side - p.size.0[axis].get::<L>(at) * 0.5
}

/// The share of a face that the cell's liquid fills as it moves by `reach` during this pass.
#[inline(always)]
fn aperture<L: Lanes>(p: &Window, at: At, axis: usize, side: f32, reach: Real<L>) -> Real<L> {
    let per_reach = 1.0 / reach.max(LEAST_REACH);
    let (along, across) = (p.size.0[axis].get::<L>(at), p.size.0[1 - axis].get::<L>(at));
    let arriving = (1.0 - gap::<L>(p, at, axis, side).max(0.0) * per_reach).clamp(0.0, (along * per_reach).min(1.0));
    let opening = p.wet.get::<L>(at).ge(1.0).select(1.0, across * arriving);
    // Resting liquid fills its cell before it rises out of it. A free lift, however small, keeps ripples going.
    let gravity = p.gravity.get::<L>(at);
    let rises = p.supported.get::<L>(at).gt(0.0) & (gravity.0[axis] * -side).ge(gravity.major());
    opening * (1.0 + p.excess.get::<L>(at).min(0.0).keep(rises) / (reach + BRIMMING)).max(0.0)
}
