//! What a character does before each pass. Walking itself is left to the friction of its feet, which run like a belt.

mod probe;

use std::f32::consts::FRAC_1_SQRT_2;

use glam::Vec2;
use siltwater_kernels::base::settings::{FASTEST_BODY, pass_length};

use crate::base::angle::rotation_of;
use crate::state::State;
use crate::systems::bodies::{Pose, RigidBody, Stance, Walker, wrapped};
use probe::{Probe, SOLE, Stop};

/// How far it gets onto a step at once, so that the step bears it. Grains bear the middle of a pixel.
const FOOTHOLD: f32 = 0.15;
const FOOTHOLD_ON_GRAINS: f32 = 0.6;
/// How much further it tries, where the edge of a step is rounded.
const LONGER_STEPS: [f32; 3] = [0.0, 0.75, 1.5];
/// The speed at which it gets out of grains.
const CLAMBER: f32 = 0.15;
/// The submerged shares from which it wades, swims unless it stands, swims anyway, and has its head under.
const WADING: f32 = 0.1;
const AFLOAT: f32 = 0.3;
const DEEP: f32 = 0.85;
const UNDER: f32 = 0.97;
/// How hard it swims upwards unbidden.
const SURFACING: f32 = 0.5;
/// A character that rises by so much faster than it walks has been thrown, and takes no step down.
const RISING: f32 = 0.05;
/// The radians a step by which it turns its feet towards gravity, and the least turn that is worth making.
const TURN_RATE: f32 = 0.05;
const LEAST_TURN: f32 = 1e-4;

/// What a character's feet have done.
#[derive(Default)]
struct Tread {
    ground: Option<Stop>,
    /// The height of a step that it has taken up.
    rise: f32,
    /// It has been set down on ground that fell away.
    has_stepped_down: bool,
    /// A slope that is too steep lies right ahead.
    is_blocked: bool,
}

impl Probe<'_> {
    /// The shift onto a `step` that it has met so far ahead, if it can stand there.
    fn step_up(&self, step: Stop, heading: f32, [ahead, stride]: [f32; 2]) -> Option<Vec2> {
        let up = self.free(Vec2::ZERO, Vec2::NEG_Y * (self.walker.character.step_height + SOLE[1]));
        LONGER_STEPS.into_iter().find_map(|further| {
            let onto = ahead + further + if step.is_grain { FOOTHOLD_ON_GRAINS } else { FOOTHOLD };
            let on = Vec2::X * (heading * onto);
            let landing = (self.free(up, on) == on).then(|| self.cast(up + on, -up))?;
            let rise = landing
                .map_or(Some(Vec2::ZERO), |stop| self.can_stand_on(&stop).then(|| up * (1.0 - stop.fraction)))?;
            Some(rise + Vec2::X * (heading * (onto - stride).max(0.0)))
        })
    }

    /// Keeps its feet on uneven ground.
    fn tread(&mut self, pass: f32) -> Tread {
        let walker = self.walker;
        let velocity = self.in_frame(self.body.pose.velocity.into());
        let heading = walker.steering[0].signum();
        let mut tread = Tread { ground: self.ground(), ..Tread::default() };
        let is_thrown = -velocity.y > RISING + walker.gait.pace.abs();
        if tread.ground.is_none() && walker.stands() && !is_thrown && self.body.state.submerged_fraction < AFLOAT {
            let way = Vec2::Y * (walker.character.step_height + SOLE[1]);
            if let Some(stop) = self.cast(Vec2::ZERO, way).filter(|stop| self.can_stand_on(stop)) {
                self.shift = way * stop.fraction;
                tread.has_stepped_down = true;
            }
        } else if walker.is_bidden() && self.is_in_bed() {
            self.shift = self.free_in_grains(Vec2::NEG_Y * (CLAMBER * pass));
        }
        if walker.steering[0] != 0.0 && self.shift == Vec2::ZERO {
            let stride = ((velocity - self.velocity_of(tread.ground)).x * heading * pass).max(0.0);
            let look = stride + FOOTHOLD;
            if let Some(step) = self
                .cast(Vec2::ZERO, Vec2::X * (heading * look))
                .filter(|stop| stop.is_grain || !self.can_stand_on(stop))
            {
                let may_step =
                    (tread.ground.is_some() || walker.stance == Stance::Swimming) && walker.gait.climb == 0.0;
                let shift = may_step.then(|| self.step_up(step, heading, [step.fraction * look, stride])).flatten();
                self.shift = shift.unwrap_or_default();
                tread.rise = -self.shift.y;
                tread.is_blocked = shift.is_none() && !step.is_grain && step.normal.y < -0.01 && !self.is_loose(step);
            }
        }
        if tread.ground.is_none() && self.shift != Vec2::ZERO {
            tread.ground = self.ground();
        }
        tread
    }

    /// Whether it is a body that can be pushed.
    fn is_loose(&self, stop: Stop) -> bool {
        stop.body.is_some_and(|id| self.state.bodies.find_dynamic(id).is_ok())
    }
}

impl Walker {
    fn stands(&self) -> bool {
        matches!(self.stance, Stance::Standing | Stance::Wading)
    }

    /// Sets the speed of its feet. It takes a step at once, and then walks for a while as it would up a slope of 45°.
    fn set_pace(&mut self, tread: &Tread, submerged: f32, pass: f32) {
        let speed = self.character.walk_speed * (1.0 - 0.5 * submerged);
        let climb = self.gait.climb + tread.rise;
        let share = if climb > 0.0 { FRAC_1_SQRT_2 } else { 1.0 };
        self.gait.pace = if tread.is_blocked { 0.0 } else { self.steering[0] * speed * share };
        self.gait.climb = (climb - speed * share * pass).max(0.0);
    }

    /// What its arms add to its velocity in a pass. They never brake it, so a blast or a current has its way.
    fn effort(&self, velocity: Vec2, submerged: f32, pass: f32) -> Vec2 {
        let character = &self.character;
        let mut steering = Vec2::from(self.steering);
        let (wanted, most) = match self.stance {
            Stance::Swimming => {
                // On its way along, it makes for the surface.
                steering.y -= if steering.y == 0.0 && submerged > UNDER { SURFACING } else { 0.0 };
                // The higher it gets, the less there is to push on.
                let purchase =
                    if steering.y < 0.0 { ((submerged - AFLOAT) / (DEEP - AFLOAT)).clamp(0.0, 1.0) } else { 1.0 };
                (steering * character.swim_speed, Vec2::new(1.0, purchase) * character.stroke)
            }
            Stance::Airborne => (steering * character.walk_speed, Vec2::X * character.air_control),
            Stance::Wading => (Vec2::X * self.gait.pace, Vec2::X * character.stroke),
            Stance::Standing => return Vec2::ZERO,
        };
        let way = steering.signum();
        ((wanted - velocity) * way).clamp(Vec2::ZERO, most * steering.abs() * pass) * way
    }
}

impl State {
    pub(crate) fn move_characters(&mut self) {
        let pass = pass_length(&self.body_settings());
        for slot in 0..self.bodies.slots.len() {
            let body = self.bodies.slots[slot].as_ref().filter(|body| body.is_awake());
            let Some((walker, turn)) = body.and_then(|body| Some((body.walker?, self.turn_to_gravity(body)))) else {
                continue;
            };
            if let Some(body) = self.bodies.slots[slot].as_mut().filter(|_| turn.abs() > LEAST_TURN) {
                body.pose = wrapped(Pose {
                    angle: body.pose.angle + turn.clamp(-TURN_RATE * pass, TURN_RATE * pass),
                    ..body.pose
                });
            }
            self.move_character(slot, walker, pass);
        }
    }

    /// The turn that would take a body's feet towards where it falls. Without weight there is none.
    fn turn_to_gravity(&self, body: &RigidBody) -> f32 {
        let down = self.gravity.at(body.pose.position.into()) * body.properties().gravity_scale;
        let feet = rotation_of(body.pose.angle).perp();
        if down == Vec2::ZERO { 0.0 } else { libm::atan2f(feet.perp_dot(down), feet.dot(down)) }
    }

    fn move_character(&mut self, slot: usize, mut walker: Walker, pass: f32) {
        let Some(body) = &self.bodies.slots[slot] else { return };
        let way = Vec2::from(body.pose.velocity).length().min(FASTEST_BODY) * pass;
        let mut probe = Probe::new(self, body, walker, walker.character.step_height + way + 3.0);
        let tread @ Tread { ground, .. } = probe.tread(pass);
        let submerged = body.state.submerged_fraction;
        let had_stood = walker.stands();
        walker.footing = ground.and_then(|stop| stop.body);
        walker.stance = match ground {
            _ if submerged > if ground.is_some() { DEEP } else { AFLOAT } => Stance::Swimming,
            Some(_) if submerged > WADING => Stance::Wading,
            Some(_) => Stance::Standing,
            None => Stance::Airborne,
        };
        walker.set_pace(&tread, submerged, pass);

        let velocity = probe.in_frame(body.pose.velocity.into());
        let relative = velocity - probe.velocity_of(ground);
        let has_purchase =
            ground.is_some() || walker.gait.grace > 0 || (walker.stance == Stance::Swimming && submerged < UNDER);
        let jump = if walker.jumps && has_purchase { (relative.y + walker.character.jump_speed).max(0.0) } else { 0.0 };
        walker.gait.grace = match ground {
            _ if jump > 0.0 => 0,
            // Its feet still feel the ground in the pass after a jump.
            Some(stop) if relative.dot(stop.normal) > RISING => 0,
            Some(_) => walker.character.jump_grace,
            None => walker.gait.grace.saturating_sub(pass as u32),
        };
        let mut effort = walker.effort(velocity, submerged, pass) * (body.mass() + body.added_mass[0]);
        let mut change = Vec2::NEG_Y * jump;
        // Its own speed and effort would else take it up a slope on which it has no footing.
        if tread.is_blocked && walker.stance != Stance::Swimming {
            let heading = walker.steering[0].signum();
            effort.x = 0.0;
            change.x = -heading * (relative.x * heading).clamp(0.0, walker.character.walk_speed);
        }
        // It keeps to the ground where that falls away, and where it stops at the foot of a cliff.
        if let Some(stop) = ground.filter(|_| jump == 0.0 && tread.has_stepped_down) {
            change -= stop.normal * relative.dot(stop.normal).max(0.0);
        } else if tread.is_blocked && had_stood && jump == 0.0 && -relative.y <= walker.character.walk_speed {
            change.y = (-relative.y).max(0.0);
        }
        let (position, rotation, mass) = (probe.in_world(probe.shift), probe.rotation, body.mass());
        let foothold = ground.and_then(|stop| Some((stop.body?, probe.in_world(stop.point))));

        let Some(body) = &mut self.bodies.slots[slot] else { return };
        (body.walker, body.pose.position) = (Some(walker), position.into());
        if walker.steering != [0.0; 2] {
            body.accumulate(rotation.rotate(effort), 0.0);
        }
        if change != Vec2::ZERO {
            body.push(rotation.rotate(change) * mass, 0.0);
        }
        if let Some((Ok(under), point)) =
            foothold.filter(|_| jump > 0.0).map(|(id, point)| (self.bodies.find_mut(id), point))
        {
            let impulse = rotation.perp() * (jump * mass);
            under.accumulate(impulse, (point - Vec2::from(under.pose.position)).perp_dot(impulse));
        }
    }
}
