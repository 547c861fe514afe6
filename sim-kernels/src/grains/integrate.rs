//! Sums the forces on a batch of particles, moves their centres of mass, and queues their moves.

use super::Batch;
use super::sliding::Footing;
use super::support::SEATED;
use crate::cell::stress::{COLUMN_HEIGHT, COLUMN_MASS};
use crate::cell::{Cells, Nature, contact, put, put_bytes, put_pair};
use crate::lanes::{Lanes, Mask, Pair, Real};
use crate::material::AIR_DRAG;
use crate::motion::{self, Signs};
use crate::random::Dice;
use crate::window::{At, greatest, least};

/// How much of a difference in velocity passes between neighbours at a viscosity of 1. It makes grains slump as a
/// mass. Above the second figure it would overshoot.
const SHEAR: f32 = 0.25;
const MOST_SHEAR: f32 = 0.22;
/// How strongly a landing acts like weight, and so drives a collapse outwards.
const LANDING: f32 = 1.2;
/// A slower rebound is dropped, so that bouncing ends. It would rise less than half a cell.
const LEAST_BOUNCE: f32 = 0.05;
/// How high a grain hops to roll over the next, in cells.
const HOP: f32 = 1.7;
/// How far from its cell's centre a particle may get while it waits for the one ahead.
const MOST_OVERSHOOT: f32 = 1.25;

#[inline(always)]
pub(super) fn step<L: Lanes>(batch: &Batch<L>, front: &Cells, cells: &mut Cells, index: usize, dice: (Dice, [i32; 2])) {
    let Batch { p, at, below, down, material, settings, .. } = *batch;
    let state = Real::<L>::load_bytes(&front.motion[index..]);
    let (com, (velocity, strain)) = (p.com.get::<L>(at), shared_velocity(batch));
    let ((mut com_side, mut com_down), (mut side, mut fall)) = (down.split(com), down.split(velocity));
    let (gravity_side, gravity_down) = batch.gravity(at);
    let immersion = batch.immersion();
    let column = batch.column(&immersion, com_down, fall);
    let (held, wet) = (column.contact.gt(0.0), immersion.density.gt(0.0));
    let pressure = column.mass.max(0.0).keep(held) * gravity_down * settings.hydrostatic_strength + p.impact.get(at);

    let mut force = batch.pressure_push();
    let (sides, corners) = (p.material.sides::<L>(at), p.material.corners::<L>(at));
    let exposed = least(sides).min(least(corners)).lt(batch.id) | greatest(sides).max(greatest(corners)).gt(batch.id);
    // Inside a heap at rest the pulls of cohesion cancel.
    let clings = if settings.motion_coherence {
        (held & !column.floats) | motion::is_turbulent(state)
    } else {
        Mask::splat(true)
    };
    let clings = clings & (exposed | velocity.span().gt(0.0));
    if !batch.is_rigid() && (clings & batch.lanes).any() {
        force = force + batch.cohesion(com).keep(clings);
    }
    let mut grip = Real::splat(0.0);
    if ((exposed | wet) & batch.lanes).any() {
        let adhesion = batch.adhesion().keep(!wet);
        grip = down.split(adhesion).0.abs().keep(batch.firm(batch.beside[0]) | batch.firm(batch.beside[1]));
        force = force + adhesion + batch.liquid_drag(&immersion, velocity);
    }
    let air_drag = material.air_resistance * settings.air_resistance * AIR_DRAG / material.density;
    force = force - velocity * (velocity.length() * air_drag).min(1.0).keep(!held & !wet);
    let (force_side, force_down) = down.split(force);

    // Downwards: fall, follow the particle below, or rest on it.
    let pull = gravity_down * column.weight + force_down;
    let (below_side, below_fall) = batch.velocity(below);
    // A body lifts and drops its load by whole cells. To ride on it within a cell would break the contact.
    let below_fall = below_fall.keep(!p.phases::<L>(below).is_fixed());
    let afloat = column.floats | (held & column.weight.le(0.0));
    let supported = held & (afloat | (fall + pull).ge(0.0) | (!column.touches & Mask::splat(batch.is_rigid())));
    let mut landing = fall.max(0.0).keep(supported & column.touches);
    let impulse = (pull.max(0.0) + landing * LANDING).keep(!column.floats);
    fall = fall + pull;
    if grip.gt(0.0).any() {
        fall = fall.shrink(grip * batch.friction(fall.abs(), pressure));
    }
    let one_piece = batch.same(below) & Mask::splat(batch.is_rigid()) & !column.on_ground;
    let carried = one_piece | (batch.firm(below) & below_fall.lt(0.0) & (batch.same(below) | column.touches));
    // The velocity below is a step old. In flight it has changed as this one has; afloat it hardly changes.
    let lead = below_fall + pull.keep(!(carried & immersion.over_liquid & below_fall.lt(0.0)));
    let follows = (carried | column.touches) & fall.ge(lead);
    fall = supported.select(0.0, follows.select(lead, fall));

    // Sideways: slide over the support, or fly.
    let free_side = side + gravity_side * column.weight.keep(!column.floats) + force_side;
    if (supported & batch.lanes).any() {
        let ground = below_side.keep(p.phases::<L>(below).keeps_shape() & !column.floats);
        let ground = if batch.is_rigid() { column.touches.select(ground, side) } else { ground };
        let coin = toss(dice);
        let viscous = motion::viscous_share(state);
        let footing = Footing { speed: side - ground, impulse, push: force_side, pressure, viscous, coin };
        let stopped = column.floats & ((free_side.lt(0.0) & batch.blocks(0)) | (free_side.gt(0.0) & batch.blocks(1)));
        let free_side = free_side.keep(!stopped);
        side = (supported & !column.floats).select(ground + batch.slide(&footing), free_side);
        let rolls = supported & side.eq(0.0) & batch.rolls_over();
        if rolls.any() {
            fall = rolls.select(-(gravity_down * column.weight.max(0.0) * (2.0 * HOP)).sqrt(), fall);
        }
    } else {
        side = free_side;
    }
    // What has waited this long is jammed, unless it flies as one with its neighbours and only waits for its turn.
    let can_jam = (held | strain.gt(0.0) | Mask::splat(batch.field.varies)) & Mask::splat(!batch.is_rigid());
    let (jammed_side, jammed_down) = (com_side.abs().ge(MOST_OVERSHOOT), com_down.abs().ge(MOST_OVERSHOOT));
    let free = down.join(side.keep(!(can_jam & jammed_side)), fall.keep(!(can_jam & jammed_down)));
    let (side, mut fall) = down.split(settings.restrain(free).flush());

    // A particle that reaches the ground in this step stays in its cell, and may bounce.
    let arrives = column.on_ground & com_down.lt(SEATED) & (com_down + fall).ge(SEATED) & !supported;
    (com_side, com_down) = (advance(com_side, side), advance(com_down, fall));
    com_down = column.on_ground.select(com_down.min(0.5), com_down);
    let rebound = fall * p.elasticity.get(below) * (material.elasticity * settings.elasticity);
    let bounces = arrives & rebound.gt(LEAST_BOUNCE) & !wet;
    landing = bounces.select(fall, landing);
    fall = bounces.select(-rebound, fall);

    // One move at a time, along the axis that is further out, so that a block in flight stays in step.
    let (out_side, out_down) = (com_side.abs().gt(0.5), com_down.abs().gt(0.5));
    let sideways = out_side & com_side.abs().gt(com_down.abs());
    let axes = [f32::from(contact::QUEUED_X << (1 - down.axis)), f32::from(contact::QUEUED_X << down.axis)];
    let queued = sideways.select(axes[0], Real::splat(axes[1]).keep(out_down));

    let velocity = down.join(side, fall).flush();
    let signs = Signs {
        velocity,
        gravity: batch.field.get(at),
        supported: supported | bounces,
        strain,
        coherence_threshold: Real::splat(material.coherence_threshold),
        recovery_time: Real::splat(material.recovery_time as f32),
    };
    let lanes = (!batch.lanes.all()).then_some(batch.lanes);
    put_pair(&mut cells.velocity, index, lanes, velocity);
    put_pair(&mut cells.com, index, lanes, down.join(com_side, com_down).flush());
    put(&mut cells.pressure, index, lanes, pressure.flush());
    put(&mut cells.stress[COLUMN_MASS], index, lanes, column.mass.flush());
    put(&mut cells.stress[COLUMN_HEIGHT], index, lanes, column.height);
    put(&mut cells.impact, index, lanes, batch.next_impact(landing));
    put_bytes(&mut cells.motion, index, lanes, motion::advance(state, &signs, settings));
    put_bytes(&mut cells.contact, index, lanes, column.contact.keep(supported) + queued);
    put_bytes(&mut cells.ends, index, lanes, immersion.ends);
    put_bytes(&mut cells.ambient, index, lanes, immersion.ambient);
}

/// A coin for each lane. The cells of a block share one throw of the dice.
#[inline(always)]
fn toss<L: Lanes>((dice, [x, y]): (Dice, [i32; 2])) -> Mask<L> {
    let chance = dice.at([x & !7, y]).bits() >> (8 * (x & 7));
    Real::<L>::load_bytes(&chance.to_le_bytes()).lt(128.0)
}

/// Moves a centre of mass. It lies outside the cell only while it is on its way out.
#[inline(always)]
fn advance<L: Lanes>(com: Real<L>, speed: Real<L>) -> Real<L> {
    (com + speed).clamp(speed.lt(0.0).select(-MOST_OVERSHOOT, -0.5), speed.gt(0.0).select(MOST_OVERSHOOT, 0.5))
}

/// The velocity, once viscosity has shared it with its own kind, and its mean difference from theirs.
#[inline(always)]
fn shared_velocity<L: Lanes>(batch: &Batch<L>) -> (Pair<L>, Real<L>) {
    let (at, own) = (batch.at, batch.p.velocity.get::<L>(batch.at));
    let (left, right) = (difference(batch, at.behind(0), own), difference(batch, at.ahead(0), own));
    let (above, below) = (difference(batch, at.behind(1), own), difference(batch, at.ahead(1), own));
    let strain = ((left.span() + right.span()) + (above.span() + below.span())) * 0.25;
    let shear = (batch.material.viscosity * batch.settings.viscosity * SHEAR).min(MOST_SHEAR);
    if !batch.is_rigid() {
        let side = batch.down.split((left + right) + (above + below)).0;
        return (own + batch.down.join(side, Real::splat(0.0)) * shear, strain);
    }
    // Within a column the fall is passed on whole, as a push; to blend it too would swallow every bounce.
    let (along, across) =
        if batch.down.axis == 1 { (above + below, left + right) } else { (left + right, above + below) };
    let spread = across + batch.down.join(batch.down.split(along).0, Real::splat(0.0));
    (own + spread * shear, strain)
}

#[inline(always)]
fn difference<L: Lanes>(batch: &Batch<L>, at: At, own: Pair<L>) -> Pair<L> {
    (batch.p.velocity.get(at) - own).keep(batch.same(at))
}
