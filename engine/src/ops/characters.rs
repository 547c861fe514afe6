//! What a character does before each pass. Walking itself is left to the friction of its feet, which run like a belt.

use glam::Vec2;
use siltwater_kernels::base::settings::pass_length;
use siltwater_kernels::cell::Nature;

use super::query::{Filter, Hit};
use crate::base::shape::{Shape, cell_at};
use crate::state::State;
use crate::systems::bodies::{RigidBody, Stance, Walker};

/// Its feet feel the ground from so far above their soles, which may have sunk into grains, to so far below.
const SOLE: [f32; 2] = [0.9, 0.25];
/// How far it gets onto a step at once, so that the step bears it. Grains bear the middle of a pixel.
const FOOTHOLD: f32 = 0.15;
const FOOTHOLD_ON_GRAINS: f32 = 0.6;
/// The speed at which it gets out of grains.
const CLAMBER: f32 = 0.15;
/// The submerged shares from which it wades, swims unless it stands, swims anyway, and has its head under.
const WADING: f32 = 0.1;
const AFLOAT: f32 = 0.3;
const DEEP: f32 = 0.85;
const UNDER: f32 = 0.97;
/// How hard it swims upwards unbidden.
const SURFACING: f32 = 0.5;
/// A character that rises faster has been thrown, and takes no step down.
const RISING: f32 = 0.05;

/// A character, looking about.
struct Probe<'a> {
    state: &'a State,
    body: &'a RigidBody,
    filter: Filter,
    centre: Vec2,
    half: Vec2,
}

impl Probe<'_> {
    fn cast(&self, offset: Vec2, half: Vec2, way: Vec2) -> Option<Hit> {
        self.state.cast(
            Shape { centre: (self.centre + offset).into(), half: half.into(), round: false },
            way,
            &self.filter,
        )
    }

    /// How far its whole box gets.
    fn free(&self, offset: Vec2, way: Vec2) -> Vec2 {
        way * self.cast(offset, self.half, way).map_or(1.0, |hit| hit.fraction)
    }

    fn ground(&self) -> Option<Hit> {
        let sole = Vec2::new(self.half.x, 0.1);
        self.cast(Vec2::Y * (self.half.y - sole.y - SOLE[0]), sole, Vec2::Y * (SOLE[0] + SOLE[1]))
    }

    /// The shift onto a step that lies within `stride`, if there is one that it can take.
    fn step_up(&self, heading: f32, stride: f32, height: f32) -> Option<Vec2> {
        let look = stride + FOOTHOLD;
        let step =
            self.cast(Vec2::ZERO, self.half, Vec2::X * (heading * look)).filter(|hit| hit.normal[0].abs() > 0.7)?;
        let is_grain = step.body.is_none() && self.state.materials.table[usize::from(step.material.0)].phase.is_grain();
        let onto = step.fraction * look + if is_grain { FOOTHOLD_ON_GRAINS } else { FOOTHOLD };
        let (up, on) = (self.free(Vec2::ZERO, Vec2::NEG_Y * (height + SOLE[1])), Vec2::X * (heading * onto));
        let rise = (self.free(up, on) == on).then(|| up + self.free(up + on, -up))?;
        Some(rise + Vec2::X * (heading * (onto - stride).max(0.0)))
    }

    /// The shift by which it works its way up out of grains that have flowed round its legs.
    fn clamber(&self, pass: f32) -> Option<Vec2> {
        let shins = self.centre + Vec2::Y * (self.half.y - SOLE[0]);
        let way = Vec2::NEG_Y * (CLAMBER * pass);
        let is_bed = |x: f32| {
            let cell = self.state.grid.cell(cell_at(shins + Vec2::X * x));
            cell.phase().is_grain() && cell.is_grounded()
        };
        let is_buried = [-1.0, 0.0, 1.0].into_iter().any(|side| is_bed(side * (self.half.x - SOLE[0]).max(0.0)));
        is_buried.then(|| Self { filter: self.filter.with_grains(false), ..*self }.free(Vec2::ZERO, way))
    }

    fn velocity_of(&self, ground: Option<Hit>) -> Vec2 {
        let under = |hit: Hit| {
            let pose = self.state.bodies.find(hit.body?).ok()?.pose;
            Some(pose.velocity_at(Vec2::from(hit.position) - Vec2::from(pose.position)))
        };
        ground.and_then(under).unwrap_or_default()
    }

    /// The shift that keeps its feet on uneven ground, and what they then stand on.
    fn tread(&mut self, walker: &Walker, pass: f32) -> (Vec2, Option<Hit>) {
        let velocity = Vec2::from(self.body.pose.velocity);
        let height = walker.character.step_height;
        let ground = self.ground();
        let heading = walker.steering[0].signum();
        let stood = matches!(walker.stance, Stance::Standing | Stance::Wading);
        let shift = if ground.is_none() && stood && velocity.y > -RISING && self.body.state.submerged_fraction < AFLOAT
        {
            let way = Vec2::Y * (height + SOLE[1]);
            self.cast(Vec2::ZERO, self.half, way).map(|hit| way * hit.fraction)
        } else if let Some(shift) =
            walker.is_bidden().then(|| self.clamber(pass)).flatten().filter(|shift| shift.y < 0.0)
        {
            Some(shift)
        } else if walker.steering[0] != 0.0 && (ground.is_some() || walker.stance == Stance::Swimming) {
            self.step_up(heading, ((velocity - self.velocity_of(ground)).x * heading * pass).max(0.0), height)
        } else {
            None
        };
        self.centre += shift.unwrap_or_default();
        (shift.unwrap_or_default(), if ground.is_none() && shift.is_some() { self.ground() } else { ground })
    }
}

impl Walker {
    /// The speed of its feet.
    pub(crate) fn pace(&self, submerged: f32) -> f32 {
        self.steering[0] * self.character.walk_speed * (1.0 - 0.5 * submerged)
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
            Stance::Wading => (Vec2::X * self.pace(submerged), Vec2::X * character.stroke),
            Stance::Standing => return Vec2::ZERO,
        };
        let way = steering.signum();
        ((wanted - velocity) * way).clamp(Vec2::ZERO, most * steering.abs() * pass) * way
    }
}

impl State {
    pub(crate) fn move_characters(&mut self) {
        for slot in 0..self.bodies.slots.len() {
            if let Some(body) = self.bodies.slots[slot].as_ref().filter(|body| body.is_awake()) {
                body.walker.into_iter().for_each(|walker| self.move_character(slot, walker));
            }
        }
    }

    fn move_character(&mut self, slot: usize, mut walker: Walker) {
        let Some(body) = &self.bodies.slots[slot] else { return };
        let (middle, half) = body.form.turned_box(Vec2::X);
        let pass = pass_length(&self.body_settings());
        let centre = Vec2::from(body.pose.position) + middle;
        let mut probe = Probe { state: self, body, filter: Filter::ahead_of(body), centre, half };
        let (shift, ground) = probe.tread(&walker, pass);
        let submerged = body.state.submerged_fraction;
        walker.footing = ground.and_then(|hit| hit.body);
        walker.stance = match ground {
            _ if submerged > if ground.is_some() { DEEP } else { AFLOAT } => Stance::Swimming,
            Some(_) if submerged > WADING => Stance::Wading,
            Some(_) => Stance::Standing,
            None => Stance::Airborne,
        };
        let jumps = walker.jumps && (ground.is_some() || (walker.stance == Stance::Swimming && submerged < UNDER));
        let velocity = Vec2::from(body.pose.velocity);
        let mass = body.mass();
        let fall = velocity.y - probe.velocity_of(ground).y;
        let jump = if jumps { (fall + walker.character.jump_speed).max(0.0) } else { 0.0 };
        let effort = walker.effort(velocity, submerged, pass) * (mass + body.added_mass[0]);

        let Some(body) = &mut self.bodies.slots[slot] else { return };
        (body.walker, body.pose.position) = (Some(walker), (Vec2::from(body.pose.position) + shift).into());
        if walker.steering != [0.0; 2] {
            body.accumulate(effort, 0.0);
        }
        if jump > 0.0 {
            body.push(Vec2::NEG_Y * (jump * mass), 0.0);
            if let Some((hit, Ok(under))) = ground.and_then(|hit| Some((hit, self.bodies.find_mut(hit.body?)))) {
                under.accumulate(Vec2::Y * (jump * mass), (hit.position[0] - under.pose.position[0]) * (jump * mass));
            }
        }
    }
}
