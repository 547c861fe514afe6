//! Sums the forces on a batch of particles, moves their centres of mass, and queues their moves.

use super::Batch;
use super::immersion::{Immersion, PLUNGE};
use super::rest::Findings;
use super::sliding::{Footing, HEADWAY};
use super::support::{Column, SEATED};
use crate::cell::material::air_drag;
use crate::cell::motion::{self, Signs};
use crate::cell::stress::{COLUMN_HEIGHT, COLUMN_MASS};
use crate::cell::{Cells, MOISTURE, Moisture, Nature, contact, put, put_bytes, put_pair};
use crate::simd::{BLOCK, Mask, Pair, Real, Simd};
use crate::stencil::window::{At, greatest, least};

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
/// The square of the speed at which wedged grains slip past each other, over gravity. It is a length, in cells.
/// A longer pass learns later that a row is wedged, and allows less to make up for that.
const SLIP: f32 = 2.0;
/// The share of the pace of the grain ahead that a jammed one keeps. With all of it, a ring of grains could go round for ever.
const CROWDED_PACE: f32 = 0.8;
/// The gravity, in cells a pass², under which it keeps half of the pace downwards. Fitted so that rings fall into discs:
/// with more pace they end square, and with less as diamonds.
const CROWDING_GRAVITY: f32 = 0.006;
/// How far from its cell's centre a particle may get while it waits for the one ahead.
pub(crate) const MOST_OVERSHOOT: f32 = 1.25;

/// A vector as a particle sees it.
#[derive(Clone, Copy)]
struct Local<L> {
    side: Real<L>,
    down: Real<L>,
}

/// A particle's state and surroundings before any force has acted.
struct Contacts<L: Simd> {
    motion: Real<L>,
    com: Local<L>,
    velocity: Local<L>,
    gravity: Local<L>,
    /// The mean difference of its velocity from its neighbours'.
    strain: Real<L>,
    immersion: Immersion<L>,
    column: Column<L>,
    held: Mask<L>,
    wet: Mask<L>,
    pressure: Real<L>,
    /// One of its eight neighbours is not its own kind.
    exposed: Mask<L>,
    /// It lies still on the ground, too firmly for a calm current to move it.
    sheltered: Mask<L>,
}

/// What all forces but gravity add to the velocity in a pass.
struct Forces<L> {
    push: Local<L>,
    /// How hard adhesion presses it to a wall beside it.
    grip: Real<L>,
}

/// What becomes of a particle along gravity.
struct Descent<L: Simd> {
    speed: Real<L>,
    supported: Mask<L>,
    /// The speed at which it hits its support, and the impulse with which that holds it up.
    landing: Real<L>,
    impulse: Real<L>,
}

/// Where a step has taken a particle.
struct Path<L: Simd> {
    com: Local<L>,
    velocity: Local<L>,
    bounces: Mask<L>,
    landing: Real<L>,
}

#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn step<L: Simd>(batch: &Batch<L>, front: &Cells, cells: &mut Cells, index: usize) -> Findings {
    let contacts = batch.contacts(Real::load_bytes(&front.motion[index..]));
    // Chance that travels with the grain leaves its step a function of the cells alone.
    let shade = Real::<L>::load_bytes(&front.particles().shade[index..]);
    let forces = batch.forces(&contacts);
    let descent = batch.descend(&contacts, &forces);
    let moisture = front.fields.carried[MOISTURE].as_ref().map(|plane| &plane[index..]);
    let velocity = batch.drift(&contacts, &forces, &descent, shade.lt(128.0), moisture);
    let path = batch.travel(&contacts, &descent, batch.unless_jammed(&contacts, velocity));
    batch.write(cells, index, &contacts, &descent, &path);
    Findings { sheltered: !(batch.lanes & !contacts.sheltered).any(), enclosed: !contacts.exposed.any() }
}

impl<L: Simd> Batch<'_, L> {
    #[inline(always)]
    fn local(&self, vector: Pair<L>) -> Local<L> {
        let (side, down) = self.down.split(vector);
        Local { side, down }
    }

    #[inline(always)]
    fn global(&self, vector: Local<L>) -> Pair<L> {
        self.down.join(vector.side, vector.down)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn contacts(&self, motion: Real<L>) -> Contacts<L> {
        let (velocity, strain) = shared_velocity(self);
        let com = self.local(self.p.com.get(self.at));
        let velocity = self.local(velocity);
        let gravity = self.local(self.field.get(self.at));
        let immersion = self.immersion();
        let column = self.column(&immersion, com.down, velocity.down);
        let held = column.contact.gt(0.0);
        let wet = immersion.density.gt(0.0);
        let weight = column.mass.max(0.0).keep(held) * gravity.down * self.settings.hydrostatic_strength;
        let pressure = weight + self.impact(self.at);
        let sheltered = self.is_sheltered(&immersion, gravity.down);
        let sides = self.p.material.sides::<L>(self.at);
        let corners = self.p.material.corners::<L>(self.at);
        let exposed = least(sides).min(least(corners)).lt(self.id) | greatest(sides).max(greatest(corners)).gt(self.id);
        let exposed = exposed & Mask::splat(!self.is_airborne);
        Contacts { motion, com, velocity, gravity, strain, immersion, column, held, wet, pressure, exposed, sheltered }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn forces(&self, contacts: &Contacts<L>) -> Forces<L> {
        let &Batch { material, settings, .. } = self;
        let &Contacts { held, wet, exposed, .. } = contacts;
        let mut force = self.pressure_push() * self.pass();
        let velocity = self.global(contacts.velocity);
        let clings = if settings.motion_coherence {
            (held & !contacts.column.floats) | motion::is_turbulent(contacts.motion)
        } else {
            Mask::splat(true)
        };
        // Inside a heap at rest the pulls of cohesion cancel.
        let clings = clings & (exposed | velocity.span().gt(0.0));
        if !self.is_rigid() && (clings & self.lanes).any() {
            // It shrinks with the weight that a liquid leaves, or it would pluck grains off their heap.
            let share = contacts.column.weight.abs().min(1.0) * self.pass();
            force = force + self.cohesion(self.global(contacts.com)).keep(clings) * share;
        }
        let mut grip = Real::splat(0.0);
        if ((exposed | wet) & self.lanes).any() {
            // Liquid is not pulled back, so to pull at it would drive a floater along.
            let adhesion = self.adhesion().keep(!wet & !contacts.column.floats) * self.pass();
            grip = self.local(adhesion).side.abs().keep(self.firm(self.beside[0]) | self.firm(self.beside[1]));
            force = force + adhesion + self.liquid_drag(&contacts.immersion, velocity, contacts.sheltered);
        }
        let air_drag = air_drag(material, settings) * self.pass();
        force = force - velocity * (velocity.length() * air_drag).min(1.0).keep(!held & !wet);
        Forces { push: self.local(force), grip }
    }

    /// Falls, follows the particle below, or rests on it.
    #[inline(always)]
    fn descend(&self, contacts: &Contacts<L>, forces: &Forces<L>) -> Descent<L> {
        let Contacts { column, held, .. } = contacts;
        let below = self.below;
        let rigid = Mask::splat(self.is_rigid());
        let pull = contacts.gravity.down * self.pass() * column.weight + forces.push.down;
        let mut fall = contacts.velocity.down + pull;
        let afloat = column.floats | (*held & column.weight.le(0.0));
        let supported = *held & (afloat | fall.ge(0.0) | (!column.touches & rigid));
        let landing = contacts.velocity.down.max(0.0).keep(supported & column.touches);
        let impulse = (pull.max(0.0) + landing * LANDING).keep(!column.floats);
        if forces.grip.gt(0.0).any() {
            fall = fall.shrink(forces.grip * self.friction(fall.abs(), contacts.pressure));
        }
        // A body lifts and drops its load by whole cells. To ride on it within a cell would break the contact.
        let below_fall = self.velocity(below).1.keep(!self.phases(below).is_fixed());
        let one_piece = self.same(below) & rigid & !column.on_ground;
        let carried = one_piece | (self.firm(below) & below_fall.lt(0.0) & (self.same(below) | column.touches));
        // The velocity below is a step old. In flight it has changed as this one has; afloat it hardly changes.
        let lead = below_fall + pull.keep(!(carried & contacts.immersion.over_liquid & below_fall.lt(0.0)));
        let follows = (carried | column.touches) & fall.ge(lead);
        let mut speed = supported.select(0.0, follows.select(lead, fall));
        let rubs = contacts.immersion.wedged & !contacts.wet & speed.gt(0.0) & self.firm(below);
        if !self.is_rigid() && !self.is_fluid() && rubs.any() {
            speed = rubs.select(speed.min(self.fastest_slip(contacts.gravity.down, pull)), speed);
        }
        if speed.lt(0.0).any() {
            // A fast one is left to collide, and bounce.
            speed = speed.keep(!(speed.lt(0.0) & speed.gt(-PLUNGE) & self.is_roofed(contacts.com.down)));
        }
        Descent { speed, supported, landing, impulse }
    }

    /// A row that runs from wall to wall cannot spread, so a grain in it can hardly outrun those beside it. Else all that
    /// stands over a hole would drop through it as a plug.
    #[inline(always)]
    fn fastest_slip(&self, gravity: Real<L>, pull: Real<L>) -> Real<L> {
        let [before, after] = self.beside;
        let before = self.phases(before).is_grain().select(self.velocity(before).1, 1.0);
        let after = self.phases(after).is_grain().select(self.velocity(after).1, 1.0);
        (before.min(after) + pull).max(0.0) + (gravity.max(0.0) * (SLIP / self.pass())).sqrt()
    }

    /// Slides over the support, rolls over it, or flies. Returns the new velocity.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn drift(
        &self,
        contacts: &Contacts<L>,
        forces: &Forces<L>,
        descent: &Descent<L>,
        coin: Mask<L>,
        moisture: Option<&[f32]>,
    ) -> Local<L> {
        let Contacts { column, gravity, .. } = contacts;
        let &Descent { supported, impulse, .. } = descent;
        let mut side = contacts.velocity.side;
        let mut fall = descent.speed;
        if self.field.varies {
            // What checks a fall acts against gravity, and not along the grid. Else grains would glance off towards the axes.
            let lost = (contacts.velocity.down - fall).max(0.0);
            let way = gravity.side.gt(0.0).select(1.0, -1.0);
            side = side - way * (lost * gravity.side.abs().over(gravity.down)).min((side * way).max(0.0));
        }
        let free = side + gravity.side * self.pass() * column.weight.keep(!column.floats) + forces.push.side;
        if !(supported & self.lanes).any() {
            return Local { side: free, down: fall };
        }
        // A body hauls its grains along by whole cells, so to them it stands still.
        let drags = if self.material.phase.is_grain() {
            self.phases(self.below).is_rigid()
        } else {
            self.phases(self.below).keeps_shape()
        };
        let ground = self.velocity(self.below).0.keep(drags & !column.floats);
        let ground = if self.is_rigid() { column.touches.select(ground, side) } else { ground };
        let footing = Footing {
            speed: side - ground,
            impulse,
            push: forces.push.side,
            pressure: contacts.pressure,
            viscous: motion::viscous_share(contacts.motion),
            coin,
            moisture: moisture.map(
                #[inline(always)]
                |numbers| Moisture::lanes::<L>(numbers)[1],
            ),
        };
        let stopped = column.floats & ((free.lt(0.0) & self.blocks(0)) | (free.gt(0.0) & self.blocks(1)));
        let side = (supported & !column.floats).select(ground + self.slide(&footing), free.keep(!stopped));
        // On a pocket it lies in a dip. Else the grains around would draw it in and out of that for ever.
        let side = side.keep(!(supported & column.on_pocket & side.abs().lt(HEADWAY)));
        let rolls = supported & side.eq(0.0) & self.rolls_over();
        if rolls.any() {
            fall = rolls.select(-(gravity.down * column.weight.max(0.0) * (2.0 * HOP)).sqrt(), fall);
        }
        Local { side, down: fall }
    }

    /// What has waited too long is jammed, unless it flies as one with its neighbours and only waits for its turn.
    #[inline(always)]
    fn unless_jammed(&self, contacts: &Contacts<L>, velocity: Local<L>) -> Local<L> {
        let can_jam =
            (contacts.held | contacts.strain.gt(0.0) | Mask::splat(self.field.varies)) & Mask::splat(!self.is_rigid());
        let jammed = [
            can_jam & contacts.com.side.abs().ge(MOST_OVERSHOOT),
            can_jam & contacts.com.down.abs().ge(MOST_OVERSHOOT),
        ];
        let mut side = velocity.side.keep(!jammed[0]);
        let mut down = velocity.down.keep(!jammed[1]);
        if self.field.varies {
            // Grains that close in on a point crowd each other all the way, and go on at the pace of the one ahead.
            let before = self.velocity(self.beside[0]).0.min(0.0);
            let after = self.velocity(self.beside[1]).0.max(0.0);
            let pace = [velocity.side.max(before).min(after), velocity.down.min(self.velocity(self.below).1).max(0.0)];
            side = side + (pace[0] * CROWDED_PACE).keep(jammed[0] & !contacts.held);
            let share = 1.0 / (1.0 + contacts.gravity.down * (self.pass() * self.pass() / CROWDING_GRAVITY));
            down = down + (pace[1] * share).keep(jammed[1] & !contacts.held);
        }
        self.local(self.settings.restrain(self.global(Local { side, down })).flush())
    }

    /// A particle that reaches the ground in this step stays in its cell, and may bounce.
    #[inline(always)]
    fn travel(&self, contacts: &Contacts<L>, descent: &Descent<L>, velocity: Local<L>) -> Path<L> {
        let com = contacts.com;
        let on_ground = contacts.column.on_ground;
        let fall = velocity.down;
        let arrives = on_ground & com.down.lt(SEATED) & (com.down + fall * self.pass()).ge(SEATED) & !descent.supported;
        let mut rebound = Real::splat(0.0);
        let mut bounces = arrives;
        let down = advance(com.down, fall * self.pass());
        if arrives.any() {
            let mut ids = [0; BLOCK];
            self.p.material.get::<L>(self.below).store_bytes(&mut ids);
            rebound = fall
                * Real::look_up(&self.tables.elasticity, &ids)
                * (self.material.elasticity * self.settings.elasticity);
            bounces = arrives & rebound.gt(LEAST_BOUNCE) & !contacts.wet;
        }
        Path {
            com: Local {
                side: advance(com.side, velocity.side * self.pass()),
                down: on_ground.select(down.min(0.5), down),
            },
            velocity: Local { down: bounces.select(-rebound, fall), ..velocity },
            bounces,
            landing: bounces.select(fall, descent.landing),
        }
    }

    /// One move at a time, along the axis that is further out, so that a block in flight stays in step.
    #[inline(always)]
    fn queued_move(&self, com: Local<L>) -> Real<L> {
        let sideways = com.side.abs().gt(0.5) & com.side.abs().gt(com.down.abs());
        let [side, down] = [1 - self.down.axis, self.down.axis].map(|axis| f32::from(contact::QUEUED_X << axis));
        sideways.select(side, Real::splat(down).keep(com.down.abs().gt(0.5)))
    }

    #[inline(always)]
    fn write(&self, cells: &mut Cells, index: usize, contacts: &Contacts<L>, descent: &Descent<L>, path: &Path<L>) {
        let Contacts { column, immersion, .. } = contacts;
        let velocity = self.global(path.velocity).flush();
        let signs = Signs {
            velocity,
            gravity: self.field.get(self.at),
            supported: descent.supported | path.bounces,
            strain: contacts.strain,
            coherence_threshold: Real::splat(self.material.coherence_threshold),
            recovery_time: Real::splat(self.material.recovery_time as f32),
        };
        let contact = column.contact.keep(descent.supported) + self.queued_move(path.com);
        let lanes = (!self.lanes.all()).then_some(self.lanes);
        put_pair(&mut cells.velocity, index, lanes, velocity);
        put_pair(&mut cells.com, index, lanes, self.global(path.com).flush());
        put(&mut cells.pressure, index, lanes, contacts.pressure.flush());
        put(&mut cells.stress[COLUMN_MASS], index, lanes, column.mass.flush());
        put(&mut cells.stress[COLUMN_HEIGHT], index, lanes, column.height);
        put(&mut cells.particles_mut().impact, index, lanes, self.next_impact(path.landing));
        put_bytes(&mut cells.motion, index, lanes, motion::advance(contacts.motion, &signs, self.settings));
        put_bytes(&mut cells.particles_mut().contact, index, lanes, contact);
        put_bytes(&mut cells.particles_mut().ends, index, lanes, immersion.ends);
        put_bytes(&mut cells.particles_mut().ambient, index, lanes, immersion.ambient);
    }
}

/// Moves a centre of mass. It lies outside the cell only while it is on its way out.
#[inline(always)]
fn advance<L: Simd>(com: Real<L>, way: Real<L>) -> Real<L> {
    (com + way).clamp(way.lt(0.0).select(-MOST_OVERSHOOT, -0.5), way.gt(0.0).select(MOST_OVERSHOOT, 0.5))
}

/// The velocity, once viscosity has shared it with its own kind, and its mean difference from theirs.
#[inline(always)]
fn shared_velocity<L: Simd>(batch: &Batch<L>) -> (Pair<L>, Real<L>) {
    let at = batch.at;
    let own = batch.p.velocity.get::<L>(batch.at);
    let left = difference(batch, at.behind(0), own);
    let right = difference(batch, at.ahead(0), own);
    let above = difference(batch, at.behind(1), own);
    let below = difference(batch, at.ahead(1), own);
    let strain = ((left.span() + right.span()) + (above.span() + below.span())) * 0.25;
    let shear = (batch.material.viscosity * batch.settings.viscosity * SHEAR * batch.pass()).min(MOST_SHEAR);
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
fn difference<L: Simd>(batch: &Batch<L>, at: At, own: Pair<L>) -> Pair<L> {
    (batch.p.velocity.get(at) - own).keep(batch.same(at))
}
