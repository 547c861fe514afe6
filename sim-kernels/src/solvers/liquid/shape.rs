//! Interface reconstruction: the liquid of a partly filled cell as a box, and the potentials that act at a surface.

use super::properties::Property;
use super::scratch::Window;
use crate::simd::{Pair, Real, Simd};
use crate::stencil::blocks::{BlockList, walk};
use crate::stencil::window::{At, least, total};

/// The share of the way to its floor that slow supported liquid sinks in a step. Without it, it stays a blob.
const FLATTENING: f32 = 0.2;
const FLATTENING_SPEED: f32 = 0.05;

#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn prepare<L: Simd>(p: &mut Window, general: &BlockList) {
    walk!(for spot of general.all() => potentials::<L>(p, spot.at()));
    walk!(for spot of general.all() => shape::<L>(p, spot.at()));
}

#[inline(always)]
fn potentials<L: Simd>(p: &mut Window, at: At) {
    let wet = p.wet.get::<L>(at);
    let gravity = p.gravity.get::<L>(at);
    let buried = wet.min(least(p.wet.sides(at))).min(least(p.wet.corners(at))).ge(1.0);
    let held = weight_held(p, at, gravity, 0) + weight_held(p, at, gravity, 1);
    let supported = wet.gt(0.0) & !buried & held.gt(gravity.major() * 0.5);
    let as_one = p.supported.get::<L>(at).keep(!buried);
    p.supported.set(at, supported.select(1.0, as_one));

    // As a potential, the height of the surface balances gravity of any direction exactly.
    let height = p.height().get::<L>(at);
    p.head_mut().set(at, (gravity.major() * (height - 1.0)).keep(!buried));
    let company = (total(p.wet.sides(at)) + total(p.solid.sides(at)))
        + (total(p.wet.corners(at)) + total(p.solid.corners::<L>(at)));
    let grip = total(p.grip().sides::<L>(at)) + total(p.grip().corners(at)) * std::f32::consts::FRAC_1_SQRT_2;
    let cohesion = p.properties.around::<L>(Property::Cohesion, at) * (1.0 - company * 0.125);
    // Beside one wall that makes a meniscus. Between two it pulls on a full cell as well, and draws liquid up.
    let [left, right, above, below] = p.solid.sides::<L>(at);
    let pulled = (1.0 - height).max((left * right).max(above * below));
    let adhesion = p.properties.around::<L>(Property::Adhesion, at) * grip * pulled;
    p.tension_mut().set(at, (cohesion - adhesion).keep(!buried));
}

#[inline(always)]
fn shape<L: Simd>(p: &mut Window, at: At) {
    let wet = p.wet.get::<L>(at);
    let gravity = p.gravity.get::<L>(at);
    let supported = p.supported.get::<L>(at).gt(0.0);
    let rate =
        Real::splat(FLATTENING * p.timestep.pass).keep(supported & p.velocity.get::<L>(at).span().lt(FLATTENING_SPEED));
    let room = (1.0 - wet) * 0.5;
    let floor = Pair([floor_side(gravity, 0), floor_side(gravity, 1)]) * room;
    let com = p.com.get(at);
    let com = (com + (floor - com) * rate).limit(room);
    p.com.set(at, com);

    // The liquid is a box of area `wet` around its centre of mass, inside the cell.
    let across = 1.0 - com.0[0].abs() * 2.0;
    let down = 1.0 - com.0[1].abs() * 2.0;
    let scale = wet.over(across * down).sqrt();
    p.size.set(at, Pair([(across * scale).clamp(wet, 1.0), (down * scale).clamp(wet, 1.0)]));
}

/// The part of gravity along `axis` that a wall, or liquid under pressure, takes up.
#[inline(always)]
fn weight_held<L: Simd>(p: &Window, at: At, gravity: Pair<L>, axis: usize) -> Real<L> {
    let mut held = Real::splat(0.0);
    for (side, other) in [(1.0, at.ahead(axis)), (-1.0, at.behind(axis))] {
        if p.gravity.may_pull(axis, side) {
            held =
                held + (gravity.0[axis] * side).max(0.0).keep((p.solid.get::<L>(other) + p.push().get(other)).gt(0.0));
        }
    }
    held
}

/// ±1 along the axis that gravity mostly follows, else 0.
#[inline(always)]
fn floor_side<L: Simd>(gravity: Pair<L>, axis: usize) -> Real<L> {
    gravity.0[axis].gt(0.0).select(1.0, -1.0).keep(gravity.0[axis].abs().gt(gravity.0[1 - axis].abs()))
}
