//! The cells' new velocities: a weighted FLIP update from the faces with a 5% PIC blend (Zhu and Bridson, 2005), and then
//! explicit viscosity and drag.

use super::faces::gap;
use super::properties::Property;
use super::scratch::Window;
use crate::base::settings::Settings;
use crate::cell::Cells;
use crate::simd::{Mask, Pair, Real, Simd};
use crate::stencil::blocks::{BlockList, walk};
use crate::stencil::window::{At, greatest, least, total};

/// The share of its speed that all liquid loses in a step.
const DRAG: f32 = 0.0005;
/// More drag on a surface below this speed. Without it, ripples smaller than a cell never end.
const CALM_DRAG: f32 = 0.025;
const CALM_SPEED: f32 = 0.03;
const CALM_GRAVITY: f32 = 0.0027;
/// The share of it that acts across gravity. Any more, and a shallow lake would take for ever to drain.
const LEVEL_SHARE: f32 = 0.03;
/// That drag grows towards the second figure in a film thinner than the first, which any whisper would move.
const FILM: f32 = 0.1;
const FILM_DRAG: f32 = 0.5;
/// The weight of a free face in its cell's velocity. A face in contact has 1.
const FREE_FACE: f32 = 1e-3;
/// The weight of a face that pulls at an empty cell. Any more, and a surface at rest would be driven along.
const IDLE_FACE: f32 = 1e-7;
/// The viscosity from which liquid sticks to walls. A thinner one drags in a layer far less than a cell deep.
pub(super) const NO_SLIP: f32 = 0.1;
/// The most of its velocity that a cell gives up to its neighbours in a pass. Pressure can reverse a velocity in the
/// same pass, and the two together must not overshoot.
const MOST_SHARED: f32 = 0.75;
/// A long pass cannot share as much as a viscosity in this range asks for. The rest acts as the drag that it would be
/// in a layer of about ten cells.
const UNSHARED: [f32; 2] = [0.05, 0.45];
const UNSHARED_DRAG: f32 = 0.012;
/// Over this range of cover, liquid that is pressed against a body comes to move with it. It holds too little for pressure to stop it,
/// so it would else race up and down for ever.
const SLIVER: [f32; 2] = [0.7, 0.95];
/// The gap within which liquid touches a wall, in cells.
const WALL_GAP: f32 = 0.05;

/// Whether the cell was under pressure at any time in this step.
#[inline(always)]
fn pressed<L: Simd>(p: &Window, at: At) -> Mask<L> {
    p.push_sum.get::<L>(at).gt(0.0)
}

/// Whether the cell leans on anything.
#[inline(always)]
pub(super) fn in_contact<L: Simd, const PLAIN: bool>(p: &Window, at: At) -> Mask<L> {
    if PLAIN && pressed::<L>(p, at).all() {
        return pressed(p, at);
    }
    let pressed = p.push_sum.get::<L>(at).max(greatest(p.push_sum.sides(at))).gt(0.0);
    if PLAIN { pressed } else { pressed | p.supported.get::<L>(at).gt(0.0) }
}

/// Whether the cell or a neighbour was never under pressure.
#[inline(always)]
fn at_surface<L: Simd>(p: &Window, at: At) -> Mask<L> {
    p.push_sum.get::<L>(at).min(least(p.push_sum.sides(at))).le(0.0)
}

#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn update_plain<L: Simd>(p: &mut Window, settings: &Settings, at: At) {
    let at_surface = at_surface::<L>(p, at);
    let from_faces = if at_surface.any() {
        Pair([from_faces::<L, true>(p, at, 0), from_faces::<L, true>(p, at, 1)])
    } else {
        Pair([from_pressed_faces(p, at, 0), from_pressed_faces(p, at, 1)])
    };
    let velocity = from_faces + retained::<L, true>(p, at);
    let velocity = if (at_surface | settings.may_restrain(velocity)).any() {
        slowed::<L, true>(p, settings, at, velocity, at_surface)
    } else {
        velocity * (1.0 - DRAG * p.timestep.pass)
    };
    p.new_velocity_mut().set(at, velocity);
}

/// Updates the general blocks. Each stage is a long chain of operations that wait for each other, and only in a short
/// loop can a processor work on the next block meanwhile. It also fetches what the step has yet to read and write.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn update_general<L: Simd>(
    p: &mut Window,
    settings: &Settings,
    blocks: &BlockList,
    [front, cells]: [&Cells; 2],
) {
    walk!(for spot of blocks.all() => {
        cells.prefetch_common::<L>(spot.index());
        let from_faces = Pair([from_faces::<L, false>(p, spot.at(), 0), from_faces::<L, false>(p, spot.at(), 1)]);
        p.new_velocity_mut().set(spot.at(), from_faces);
    });
    walk!(for spot of blocks.all() => {
        L::prefetch(&front.pressure[spot.index()]);
        let at = spot.at();
        let is_wet = p.wet.get::<L>(spot.at()).gt(0.0);
        let mut velocity = p.new_velocity().get::<L>(at) + retained::<L, false>(p, at);
        if p.has_cover {
            let held = ((p.cover::<L>(at) - SLIVER[0]) * (1.0 / (SLIVER[1] - SLIVER[0]))).clamp(0.0, 1.0);
            velocity = velocity + (p.wall_velocity::<L>(at) - velocity) * held.keep(pressed(p, at));
        }
        p.new_velocity_mut().set(at, velocity.keep(is_wet));
    });
    walk!(for spot of blocks.all() => {
        let at = spot.at();
        let velocity = p.new_velocity().get::<L>(spot.at());
        let velocity = slowed::<L, false>(p, settings, at, velocity, at_surface(p, at) | p.properties.at_interface(at));
        p.new_velocity_mut().set(at, velocity);
    });
}

/// What drag and the speed cap leave of a velocity.
#[inline(always)]
fn slowed<L: Simd, const PLAIN: bool>(
    p: &Window,
    settings: &Settings,
    at: At,
    velocity: Pair<L>,
    at_surface: Mask<L>,
) -> Pair<L> {
    // A slanting stream that went further along both axes together would ask more of a cell than it has, and tear.
    let allowed = settings.allowed_share(velocity.length(), velocity.span());
    (velocity - surface_drag::<L, PLAIN>(p, at, velocity).keep(at_surface)) * (allowed * (1.0 - DRAG * p.timestep.pass))
}

/// The velocity that a cell at a surface loses: to the air in flight, and to calming where it leans on something.
#[inline(always)]
fn surface_drag<L: Simd, const PLAIN: bool>(p: &Window, at: At, velocity: Pair<L>) -> Pair<L> {
    let speed = velocity.length();
    let gravity = p.gravity.get::<L>(at);
    // A surface that slants across the grid is a staircase, which stirs what runs along it.
    let slant = Real::<L>::splat(if p.gravity.varies { 1.0 } else { 8.0 * p.gravity.slant() });
    let mut drag = slant.clamp(LEVEL_SHARE, 1.0) * CALM_DRAG;
    let mut leans = in_contact::<L, PLAIN>(p, at);
    if !PLAIN {
        let wet = p.wet.get::<L>(at);
        drag = drag.max((1.0 - wet * (1.0 / FILM)) * FILM_DRAG);
        leans = leans | (wet.lt(FILM) & greatest(p.wet.sides(at)).gt(0.5) & speed.lt(CALM_SPEED));
    }
    // Ripples are faster under stronger gravity.
    let haste = (gravity.length() * (1.0 / CALM_GRAVITY)).max(1.0).sqrt();
    let calming = (haste - speed * (1.0 / CALM_SPEED)).max(0.0) * (haste * p.timestep.pass);
    let most = 1.0 - (1.0 - FILM_DRAG) / p.timestep.pass;
    let bobbing = gravity * (velocity.dot(gravity) * Real::splat(1.0).over(gravity.dot(gravity)));
    let calm = velocity * (drag * calming).min(most) + bobbing * (calming * CALM_DRAG).min(most);
    let air = velocity * (p.properties.get::<L, PLAIN>(Property::AirDrag, at) * p.timestep.pass * speed).min(1.0);
    Pair::select(leans, calm, air)
}

/// The faces' term of the FLIP update along `axis`: the weighted mean of what the two contribute.
#[inline(always)]
fn from_faces<L: Simd, const PLAIN: bool>(p: &Window, at: At, axis: usize) -> Real<L> {
    let ahead = from_face::<L, PLAIN>(p, at, axis, 1.0);
    let behind = from_face::<L, PLAIN>(p, at, axis, -1.0);
    (ahead.0 * ahead.1 + behind.0 * behind.1) / (ahead.1 + behind.1)
}

/// [`from_faces`] where both faces have full weight.
#[inline(always)]
fn from_pressed_faces<L: Simd>(p: &Window, at: At, axis: usize) -> Real<L> {
    (p.flow.0[axis].get::<L>(at) + p.flow.0[axis].get(at.behind(axis))) * 0.5
}

/// One face's contribution to the cell's velocity, and its weight. At a wall it is what stops the cell, or lets it fall.
#[inline(always)]
fn from_face<L: Simd, const PLAIN: bool>(p: &Window, at: At, axis: usize, side: f32) -> (Real<L>, Real<L>) {
    let (face, other) = if side > 0.0 { (at, at.ahead(axis)) } else { (at.behind(axis), at.behind(axis)) };
    let by_face = p.flow.0[axis].get::<L>(face);
    let weight = (pressed::<L>(p, at) | pressed(p, other)).select(1.0, FREE_FACE);
    if PLAIN {
        return (by_face, weight);
    }
    let velocity = p.velocity.0[axis].get::<L>(at);
    let kept = velocity * p.timestep.flip_share;
    let towards = |a: Real<L>, b: Real<L>| if side > 0.0 { (a, b) } else { (b, a) };
    let (offered, unchanged) = towards(by_face, velocity - kept);
    let weight = (p.wet.get::<L>(other).eq(0.0) & offered.lt(unchanged)).select(IDLE_FACE, weight);
    let solid = p.solid.get::<L>(other).gt(0.0);
    let free = velocity + p.gravity.get::<L>(at).0[axis] * p.timestep.pass;
    let wall = p.wall_velocity::<L>(other).0[axis];
    let (onwards, away) = towards(free, wall);
    let hits = pressed(p, at) | (gap::<L>(p, at, axis, side).lt(WALL_GAP) & onwards.ge(away));
    (solid.select(hits.select(wall, free) - kept, by_face), solid.select(hits.select(1.0, FREE_FACE), weight))
}

/// The share of its velocity that the cell keeps, once momentum has spread to the neighbours and into walls.
#[inline(always)]
fn retained<L: Simd, const PLAIN: bool>(p: &Window, at: At) -> Pair<L> {
    let left = shear::<L, PLAIN>(p, at, 0, -1.0);
    let right = shear::<L, PLAIN>(p, at, 0, 1.0);
    let above = shear::<L, PLAIN>(p, at, 1, -1.0);
    let below = shear::<L, PLAIN>(p, at, 1, 1.0);
    let viscosity = p.properties.get::<L, PLAIN>(Property::Viscosity, at);
    let mut flip_share = Real::<L>::splat(p.timestep.flip_share);
    if viscosity.gt(UNSHARED[0]).any() {
        let unshared = viscosity.clamp(UNSHARED[0], UNSHARED[1]) - UNSHARED[0];
        flip_share = flip_share - (unshared * (UNSHARED_DRAG * (p.timestep.pass - 1.0))).keep(pressed(p, at));
    }
    let viscosity = viscosity * p.timestep.pass;
    let weight = total([left.1, right.1, above.1, below.1]);
    let rate = viscosity / (1.0 + viscosity * weight).max(viscosity * weight * (1.0 / MOST_SHARED));
    p.velocity.get::<L>(at) * (flip_share - rate * weight) + ((left.0 + right.0) + (above.0 + below.0)) * rate
}

/// One neighbour's velocity times its weight, and that weight. A wall is half a cell away, so it weighs twice.
#[inline(always)]
fn shear<L: Simd, const PLAIN: bool>(p: &Window, at: At, axis: usize, side: f32) -> (Pair<L>, Real<L>) {
    let other = if side > 0.0 { at.ahead(axis) } else { at.behind(axis) };
    if PLAIN {
        return (p.velocity.get(other), Real::splat(1.0));
    }
    let solid = p.solid.get::<L>(other).gt(0.0);
    let wall_grip = (p.properties.get::<L, false>(Property::Viscosity, at) * (2.0 / NO_SLIP)).min(2.0);
    let weight = (solid & gap::<L>(p, at, axis, side).lt(WALL_GAP)).select(wall_grip, p.wet.get::<L>(other));
    let velocity = if p.has_cover {
        Pair::select(solid, p.wall_velocity(other), p.velocity.get(other))
    } else {
        p.velocity.get(other)
    };
    (velocity * weight, weight)
}
