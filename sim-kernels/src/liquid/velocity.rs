//! A cell takes the change of its faces, and then feels viscosity and drag.

use super::Window;
use super::faces::{gap, starting_speed};
use super::properties::Property;
use crate::lanes::{Lanes, Mask, Pair, Real};
use crate::settings::Settings;
use crate::window::{At, greatest, least, total};

/// The pull of a cell's velocity to its faces'. Without it, cells jitter in ways that faces cannot see.
const FACE_BLEND: f32 = 0.05;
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
/// The say that a face has in its cell's velocity, beside 1 for a face in contact.
const FREE_FACE: f32 = 1e-3;
/// The same for a face that pulls at an empty cell. Any more, and a surface at rest would be driven along.
const IDLE_FACE: f32 = 1e-7;
/// The viscosity from which liquid sticks to walls. A thinner one drags in a layer far less than a cell deep.
pub(super) const NO_SLIP: f32 = 0.1;
/// The most that liquid moves along both axes together in a long pass. Any more, and a slanting stream asks more of a
/// cell than it has, and tears into stripes.
const MOST_CROSSING: f32 = 0.9;
/// The gap within which liquid touches a wall, in cells.
const WALL_GAP: f32 = 0.05;

/// Whether the cell was under pressure at any time in this step.
#[inline(always)]
fn pressed<L: Lanes>(p: &Window, at: At) -> Mask<L> {
    p.push_sum.get::<L>(at).gt(0.0)
}

/// Whether the cell leans on anything.
#[inline(always)]
pub(super) fn in_contact<L: Lanes, const PLAIN: bool>(p: &Window, at: At) -> Mask<L> {
    if PLAIN && pressed::<L>(p, at).all() {
        return pressed(p, at);
    }
    let pressed = p.push_sum.get::<L>(at).max(greatest(p.push_sum.sides(at))).gt(0.0);
    if PLAIN { pressed } else { pressed | p.supported.get::<L>(at).gt(0.0) }
}

#[inline(always)]
pub(super) fn update<L: Lanes, const PLAIN: bool>(p: &mut Window, settings: &Settings, at: At) {
    let mut at_surface = p.push_sum.get::<L>(at).min(least(p.push_sum.sides(at))).le(0.0);
    let moved = if PLAIN && !at_surface.any() {
        Pair([between_pressed(p, at, 0), between_pressed(p, at, 1)])
    } else {
        Pair([along::<L, PLAIN>(p, at, 0), along::<L, PLAIN>(p, at, 1)])
    };
    let mut velocity = with_viscosity::<L, PLAIN>(p, at, moved);
    if !PLAIN {
        at_surface = at_surface | p.properties.at_interface(at);
    }
    if !PLAIN || at_surface.any() {
        velocity = velocity - surface_drag::<L, PLAIN>(p, at, velocity).keep(at_surface);
    }
    let mut velocity = settings.restrain(velocity * (1.0 - DRAG * p.pace.pass));
    if p.pace.pass > 1.0 {
        velocity = velocity * Real::splat(MOST_CROSSING / p.pace.pass).over(velocity.span()).min(1.0);
    }
    let velocity = if PLAIN { velocity } else { velocity.keep(p.wet.get::<L>(at).gt(0.0)) };
    p.new_velocity.set(at, velocity);
}

/// The velocity that a cell at a surface loses: to the air in flight, and to calming where it leans on something.
#[inline(always)]
fn surface_drag<L: Lanes, const PLAIN: bool>(p: &Window, at: At, velocity: Pair<L>) -> Pair<L> {
    let (speed, gravity) = (velocity.length(), p.gravity.get::<L>(at));
    // A surface that slants across the grid is a staircase, which stirs what runs along it.
    let slant = if p.gravity.varies {
        Real::splat(1.0)
    } else {
        (gravity.span() - gravity.major()).over(gravity.major()) * 8.0
    };
    let (mut drag, mut leans) = (slant.clamp(LEVEL_SHARE, 1.0) * CALM_DRAG, in_contact::<L, PLAIN>(p, at));
    if !PLAIN {
        let wet = p.wet.get::<L>(at);
        drag = drag.max((1.0 - wet * (1.0 / FILM)) * FILM_DRAG);
        leans = leans | (wet.lt(FILM) & greatest(p.wet.sides(at)).gt(0.5) & speed.lt(CALM_SPEED));
    }
    // Ripples are faster under stronger gravity.
    let haste = (gravity.length() * (1.0 / CALM_GRAVITY)).max(1.0).sqrt();
    let calming = (haste - speed * (1.0 / CALM_SPEED)).max(0.0) * (haste * p.pace.pass);
    let most = 1.0 - (1.0 - FILM_DRAG) / p.pace.pass;
    let bobbing = gravity * velocity.dot(gravity).over(gravity.dot(gravity));
    let calm = velocity * (drag * calming).min(most) + bobbing * (calming * CALM_DRAG).min(most);
    let air = velocity * (p.properties.get::<L, PLAIN>(Property::AirDrag, at) * p.pace.pass * speed).min(1.0);
    Pair::select(leans, calm, air)
}

#[inline(always)]
fn along<L: Lanes, const PLAIN: bool>(p: &Window, at: At, axis: usize) -> Real<L> {
    let (ahead, behind) = (vote::<L, PLAIN>(p, at, axis, 1.0), vote::<L, PLAIN>(p, at, axis, -1.0));
    (ahead.0 * ahead.1 + behind.0 * behind.1) / (ahead.1 + behind.1)
}

/// [`along`] where both faces have a full say.
#[inline(always)]
fn between_pressed<L: Lanes>(p: &Window, at: At, axis: usize) -> Real<L> {
    (vote::<L, true>(p, at, axis, 1.0).0 + vote::<L, true>(p, at, axis, -1.0).0) * 0.5
}

/// The velocity that the face on one side asks for, and its say.
#[inline(always)]
fn vote<L: Lanes, const PLAIN: bool>(p: &Window, at: At, axis: usize, side: f32) -> (Real<L>, Real<L>) {
    let (face, other) = if side > 0.0 { (at, at.ahead(axis)) } else { (at.behind(axis), at.behind(axis)) };
    let velocity = p.velocity.0[axis].get::<L>(at);
    let end = if PLAIN { &p.flow } else { &p.speed }.0[axis].get::<L>(face);
    let start = starting_speed::<L, PLAIN>(p, face, axis);
    let by_face = end + (velocity - start) * (1.0 - FACE_BLEND * p.pace.pass);
    let say = (pressed::<L>(p, at) | pressed(p, other)).select(1.0, FREE_FACE);
    if PLAIN {
        return (by_face, say);
    }
    let say =
        (p.wet.get::<L>(other).eq(0.0) & if side > 0.0 { end.lt(start) } else { end.gt(start) }).select(IDLE_FACE, say);
    let solid = p.solid.get::<L>(other).gt(0.0);
    let (free, wall) = (velocity + p.gravity.get::<L>(at).0[axis] * p.pace.pass, p.wall_velocity::<L>(other).0[axis]);
    let hits = pressed(p, at) | (gap::<L>(p, at, axis, side).lt(WALL_GAP) & ((free - wall) * side).ge(0.0));
    (solid.select(hits.select(wall, free), by_face), solid.select(hits.select(1.0, FREE_FACE), say))
}

/// Momentum spreads to the neighbours and into walls. The implicit form is stable at any viscosity.
#[inline(always)]
fn with_viscosity<L: Lanes, const PLAIN: bool>(p: &Window, at: At, velocity: Pair<L>) -> Pair<L> {
    let own = p.velocity.get::<L>(at);
    let (left, right) = (shear::<L, PLAIN>(p, at, 0, -1.0, own), shear::<L, PLAIN>(p, at, 0, 1.0, own));
    let (above, below) = (shear::<L, PLAIN>(p, at, 1, -1.0, own), shear::<L, PLAIN>(p, at, 1, 1.0, own));
    let viscosity = p.properties.get::<L, PLAIN>(Property::Viscosity, at) * p.pace.pass;
    let rate = viscosity / (1.0 + viscosity * total([left.1, right.1, above.1, below.1]));
    velocity + ((left.0 + right.0) + (above.0 + below.0)) * rate
}

/// The pull of one neighbour, and its weight. A wall is half a cell away, so it weighs twice.
#[inline(always)]
fn shear<L: Lanes, const PLAIN: bool>(p: &Window, at: At, axis: usize, side: f32, own: Pair<L>) -> (Pair<L>, Real<L>) {
    let other = if side > 0.0 { at.ahead(axis) } else { at.behind(axis) };
    if PLAIN {
        return (p.velocity.get(other) - own, Real::splat(1.0));
    }
    let solid = p.solid.get::<L>(other).gt(0.0);
    let wall_grip = (p.properties.get::<L, false>(Property::Viscosity, at) * (2.0 / NO_SLIP)).min(2.0);
    let weight = (solid & gap::<L>(p, at, axis, side).lt(WALL_GAP)).select(wall_grip, p.wet.get::<L>(other));
    let velocity = if p.has_cover {
        Pair::select(solid, p.wall_velocity(other), p.velocity.get(other))
    } else {
        p.velocity.get(other)
    };
    ((velocity - own) * weight, weight)
}
