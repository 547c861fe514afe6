//! The forces of matter on a body, in each mode.

use glam::Vec2;

use super::describe::{Buoyancy, BuoyancySample, BuoyancyState};
use super::form::{Patch, Probes};
use super::outline::Surroundings;
use super::rigid_body::RigidBody;
use super::senses::{Senses, Touch};
use super::waterline::Column;
use crate::base::angle::rotation_of;
use crate::grid::Nearby;

/// The added mass of each wet edge, in cells of liquid. Without it a light body rattles. It does not change the draft.
const ADDED_MASS: f32 = 5.0;
/// The drag on a wet edge at a damping factor of 1, in cells a step. The second is for the modes that feel no
/// pressure, where it must also stand in for the liquid's resistance.
const DRAG: [f32; 2] = [0.25, 2.0];

/// Liquid between an edge and terrain must be squeezed out sideways (squeeze-film damping). These are its added mass in cells,
/// and its drag in cells a step. Without them a light body over a film is tossed up by its pressure for ever.
const FILM_MASS: f32 = 20.0;
const FILM_DAMPING: f32 = 4.0;
/// A thinner film counts in proportion.
const THINNEST_FILM: f32 = 0.2;
/// It counts in full up to the first draft, in cells, and not at all from the second. Deeper liquid flows in freely, and
/// would else hold a buoyant body to the bed.
const FILM_DRAFTS: [f32; 2] = [2.0, 3.0];

/// The added mass resists any change from the body's recent motion, and forgets that at the last rate. Without this a body
/// would ring with the sound of its pool. Each pair is for no [risk of a hum](risk_of_hum), and for the greatest.
const STEADYING: [f32; 2] = [0.4, 1.0];
const FORGETTING: f32 = 0.4;

/// How many passes ahead the lift of pressure is foreseen. It is read after the body has moved and acts on its next
/// move, and that lag would feed the sound of a pool until the body never stopped trembling.
const LEAD: [f32; 2] = [0.8, 0.1];
/// How far ahead its torque is foreseen. That is measured from the last one, so it leads by less, and must stay below 1.
const TURN_LEAD: [f32; 2] = [0.5, 0.06];

/// The mass for each wet edge at which that risk is greatest, and from which there is none.
const HUMMING_MASS: [f32; 2] = [7.0, 13.0];
/// A hum is slower than this.
const HUMMING_SPEED: f32 = 0.06;

/// The share of their mass with which grains on a body resist its bobbing in a step. They rise and drop by whole
/// cells, which would otherwise keep it rocking.
const CARGO_DRAG: f32 = 0.1;
/// In the air they cease to hold a body back as its fall goes from the first of these speeds to the second, or a plank
/// would drift down under its load.
const BOBBING: [f32; 2] = [0.015, 0.03];

/// A wetter cell counts as full.
const DROWNED: f32 = 0.98;

/// A force, and its torque about the centre of mass.
#[derive(Clone, Copy, Default)]
struct Wrench {
    force: Vec2,
    torque: f32,
}

impl Wrench {
    fn add(&mut self, arm: Vec2, force: Vec2) {
        self.force += force;
        self.torque += arm.perp_dot(force);
    }
}

/// A body with its outline and waterline read.
struct Reading<'a> {
    body: &'a RigidBody,
    mode: Buoyancy,
    probes: &'a Probes,
    senses: &'a Senses,
    world: &'a Surroundings<'a>,
    centre: Vec2,
    rotation: Vec2,
    gravity: Vec2,
    down: Vec2,
    /// The height of one patch of the sample grid.
    patch_height: f32,
    /// The density of the one liquid that is all round it, if pressure lifts it. Its waterline is then not read.
    drowned_in: Option<f32>,
    is_dry: bool,
}

impl<'a> Reading<'a> {
    /// Of a body that `is_dry`, only the load is read.
    fn new(
        body: &'a RigidBody,
        (mode, is_dry): (Buoyancy, bool),
        senses: &'a mut Senses,
        world: &'a Surroundings<'a>,
    ) -> Self {
        let probes = if mode == Buoyancy::Simple { &body.form.coarse } else { &body.form.fine };
        let centre = Vec2::from(body.pose.position);
        let rotation = rotation_of(body.pose.angle);
        let gravity = world.gravity.at(centre);
        let down = gravity.normalize_or(Vec2::Y);
        let reading = |senses: &'a Senses, mode: Buoyancy, drowned_in: Option<f32>| {
            let patch_height = (Vec2::new(rotation.dot(down), rotation.perp_dot(down)) * probes.spacing).length();
            Self {
                body,
                mode,
                probes,
                senses,
                world,
                centre,
                rotation,
                gravity,
                down,
                patch_height,
                drowned_in,
                is_dry,
            }
        };
        if is_dry {
            world.feel_load(body, probes, down, &mut senses.touches);
            return reading(senses, Buoyancy::None, None);
        }
        world.feel(body, probes, gravity, &mut senses.touches);
        let wet = |is_particle: bool| {
            senses
                .touches
                .iter()
                .filter(|touch| touch.liquid.wet > 0.0 && touch.liquid.is_particle == is_particle)
                .count()
        };
        let in_particles = || Some(wet(true)).is_some_and(|count| count > 0 && count > wet(false));
        let mode = if mode == Buoyancy::Pressure && in_particles() { Buoyancy::Sampled } else { mode };
        let density = senses.touches.first().map_or(0.0, |touch| touch.liquid.density);
        let is_under = |touch: &Touch| touch.liquid.wet > DROWNED && touch.liquid.density == density;
        let drowned_in = (mode == Buoyancy::Pressure && senses.touches.iter().all(is_under)).then_some(density);
        if drowned_in.is_none() {
            senses.waterline.read(body, &senses.touches, down, world);
        }
        reading(senses, mode, drowned_in)
    }

    /// The liquid within some heights of a patch above its bottom, in those heights.
    fn column(&self, patch: &Patch, heights: f32, overhead: Column) -> Column {
        let bottom = self.centre + self.rotation.rotate(patch.centre) + self.down * (0.5 * self.patch_height);
        let Column { depth, mass } = self.senses.waterline.column(bottom, heights * self.patch_height, overhead);
        Column { depth: depth / self.patch_height, mass: mass / self.patch_height }
    }

    fn submergence(&self) -> BuoyancyState {
        if self.is_dry {
            return BuoyancyState { submerged_centre: self.centre.into(), ..BuoyancyState::default() };
        }
        let mut area = 0.0;
        let mut mass = 0.0;
        let mut moment = Vec2::ZERO;
        if let Some(density) = self.drowned_in {
            (area, mass) = (self.body.form.area, self.body.form.area * density);
        }
        for patch in self.probes.patches.iter().filter(|_| self.drowned_in.is_none()) {
            let column = self.column(patch, 1.0, Column::default());
            (area, mass) = (area + patch.area * column.depth, mass + patch.area * column.mass);
            moment += patch.centre * (patch.area * column.depth);
        }
        let touches = &self.senses.touches;
        let settings = self.world.settings;
        let wet_outline = touches.iter().map(|touch| self.wetness(touch)).sum::<f32>() / touches.len() as f32;
        let slack = if self.body.state.is_submerged { 1.0 - settings.submersion_hysteresis } else { 1.0 };
        BuoyancyState {
            submerged_fraction: (area / self.body.form.area).clamp(0.0, 1.0),
            wet_outline,
            is_submerged: wet_outline > 0.0 && wet_outline >= settings.submersion_threshold * slack,
            submerged_centre: (self.centre + self.rotation.rotate(moment / area.max(1e-6))).into(),
            liquid_density: mass / area.max(1e-6),
            ..BuoyancyState::default()
        }
    }

    fn wetness(&self, touch: &Touch) -> f32 {
        let is_under = touch.open.is_some() || touch.liquid.pressure_at(self.centre + touch.arm, self.gravity) > 0.0;
        if is_under { touch.liquid.wet } else { 0.0 }
    }

    fn lift(&self, state: &BuoyancyState) -> Wrench {
        let mut lift = Wrench::default();
        let form = &self.body.form;
        let settings = self.world.settings;
        match self.mode {
            Buoyancy::Pressure => {
                for touch in &self.senses.touches {
                    lift.add(
                        touch.arm,
                        touch.normal * -touch.pressing.pressure_at(self.centre + touch.arm, self.gravity),
                    );
                }
            }
            Buoyancy::Sampled => {
                let overhead = if settings.max_depth > 1.0 {
                    self.senses.waterline.overhead(self.world)
                } else {
                    Column::default()
                };
                let heights = settings.max_depth.min(settings.surface_search_radius as f32 / self.patch_height);
                for patch in &self.probes.patches {
                    let displaced = patch.area * self.column(patch, heights, overhead).mass;
                    lift.add(self.rotation.rotate(patch.centre), self.gravity * -displaced);
                }
            }
            Buoyancy::Simple => {
                lift.force = self.gravity * -(state.liquid_density * state.submerged_fraction * form.area)
            }
            Buoyancy::None => {}
        }
        Wrench {
            force: lift.force * settings.force_scale,
            torque: if settings.torque_enabled { lift.torque * settings.force_scale } else { 0.0 },
        }
    }

    /// From 1 for a body that only stands in a film, to 0 for one that is deep in the liquid or nearly covered by it.
    fn shallowness(&self, submerged: f32) -> f32 {
        let height = 2.0 * self.senses.touches.iter().map(|touch| touch.arm.dot(self.down)).fold(0.0, f32::max);
        let [shallow, deep] = FILM_DRAFTS;
        ((deep - submerged * height) / (deep - shallow)).min(4.0 * (1.0 - submerged)).clamp(0.0, 1.0)
    }

    /// With its added mass and added inertia.
    fn state(&self) -> (BuoyancyState, [f32; 2]) {
        let body = self.body;
        let settings = self.world.settings;
        let mode = self.mode;
        let state = self.submergence();
        let lift = self.lift(&state);
        let turns = settings.torque_enabled && mode != Buoyancy::Simple;
        let drag_per_cell = settings.damping_factor * DRAG[usize::from(mode != Buoyancy::Pressure)];
        // A floater that cannot feel the pressure of its own waves would be driven by them, so it is held against
        // still water as it bobs.
        let ignored_heave = if mode == Buoyancy::Pressure { 0.0 } else { (20.0 * (1.0 - state.wet_outline)).min(1.0) };
        let mut push = lift;
        let mut drag = Wrench::default();
        let mut added_mass = Vec2::ZERO;
        let mut added_inertia = 0.0;
        let mut wetted = Vec2::ZERO;
        let mut drag_coefficient = 0.0;
        let mut angular_drag = 0.0;
        let has_film = mode == Buoyancy::Pressure && self.senses.touches.iter().any(|touch| touch.is_over_film);
        let shallowness = if has_film { self.shallowness(state.submerged_fraction) } else { 0.0 };
        let is_felt = |touch: &Touch| (touch.burden != 0.0 || touch.liquid.wet > 0.0) && !body.is_sensor();
        for (touch, edge) in self.senses.touches.iter().zip(&self.probes.edges).filter(|(touch, _)| is_felt(touch)) {
            let load = touch.burden * edge.length * (-touch.normal.dot(self.down)).max(0.0);
            push.add(touch.arm, self.down * load);
            let sinking = body.pose.velocity_at(touch.arm).dot(self.down);
            let bobs = ((BOBBING[1] - sinking) / (BOBBING[1] - BOBBING[0])).clamp(0.0, 1.0);
            let carried = load / self.gravity.length().max(1e-6) * if state.wet_outline > 0.0 { 1.0 } else { bobs };
            let cargo = carried * CARGO_DRAG;
            drag.add(touch.arm, self.down * (-cargo * sinking));
            drag_coefficient += cargo;
            angular_drag += cargo * touch.arm.length_squared();
            let wet_mass =
                if mode == Buoyancy::None { 0.0 } else { self.wetness(touch) * touch.liquid.density * edge.length };
            if touch.is_over_film && shallowness > 0.0 {
                let film =
                    (self.wetness(touch) / THINNEST_FILM).min(1.0) * shallowness * touch.liquid.density * edge.length;
                let closing = body.pose.velocity_at(touch.arm).dot(touch.normal);
                drag.add(touch.arm, touch.normal * (-FILM_DAMPING * film * closing));
                // Counting the damping as mass makes it implicit.
                let film_mass = film * (FILM_MASS + FILM_DAMPING * self.world.pass);
                added_mass += edge.normal.abs() * film_mass;
                added_inertia += film_mass * edge.middle.perp_dot(edge.normal).powi(2);
            }
            // Grains on it move with it too. A light hull would else ring under them with the sound of its pool.
            added_mass += edge.normal.abs() * (ADDED_MASS * wet_mass + carried);
            added_inertia += (ADDED_MASS * wet_mass + carried) * edge.middle.perp_dot(edge.normal).powi(2);
            wetted += edge.normal.abs() * wet_mass;
            let rate = if touch.open.is_some() { drag_per_cell * wet_mass } else { 0.0 };
            drag.add(
                touch.arm,
                (touch.current
                    - self.down * (touch.current.dot(self.down) * ignored_heave)
                    - body.pose.velocity_at(touch.arm))
                    * rate,
            );
            drag_coefficient += rate;
            angular_drag += rate * touch.arm.length_squared();
        }
        if !turns {
            drag.torque = -angular_drag * body.pose.spin;
        }
        let pass = self.world.pass;
        // Counting the drag as mass too makes it implicit, so that it never overshoots.
        let mass = body.mass();
        let inertia = body.inertia();
        let risk = if mode == Buoyancy::Pressure { risk_of_hum(body, wetted.x.max(wetted.y)) } else { 0.0 };
        let [steadying, lead, turn_lead] =
            [STEADYING, LEAD, TURN_LEAD].map(|[usual, humming]| usual + (humming - usual) * risk);
        let back = Vec2::new(self.rotation.x, -self.rotation.y);
        let effective = |force: Vec2| {
            self.rotation.rotate(back.rotate(force) * mass / (added_mass + mass + drag_coefficient * pass))
        };
        let effective_turn = inertia / (inertia + added_inertia + angular_drag * pass);
        let [recent_x, recent_y, recent_spin] = body.recent_motion;
        let jolt = back.rotate(Vec2::new(recent_x, recent_y) - Vec2::from(body.pose.velocity));
        drag.force += self.rotation.rotate(jolt * added_mass * (steadying / pass));
        drag.torque += (recent_spin - body.pose.spin) * added_inertia * (steadying / pass);
        if mode == Buoyancy::Pressure && body.state.lift != [0.0; 2] {
            push.force += (lift.force - Vec2::from(body.state.lift)) * lead;
            push.torque += (push.torque - body.state.torque / effective_turn) * turn_lead;
        }
        let weight = self.gravity * (mass * body.properties().gravity_scale);
        // Contacts and joints must move the added mass too, or a load would press a raft down several times too far.
        let upright = if drag_coefficient + added_mass.element_sum() > 0.0 {
            mass / effective(self.down).dot(self.down) - mass
        } else {
            0.0
        };
        let state = BuoyancyState {
            lift: lift.force.into(),
            force: (effective(push.force + weight) - weight).into(),
            torque: push.torque * effective_turn,
            drag: effective(drag.force).into(),
            drag_torque: drag.torque * effective_turn,
            ..state
        };
        (state, [upright, added_inertia + angular_drag * pass])
    }
}

/// From 0 to 1. Sound that is caught between a wide, light hull and the bed is too quick to be foreseen, and builds up unless
/// the hull answers it softly. A narrow one lets it out. `width` is that of its wet side.
fn risk_of_hum(body: &RigidBody, width: f32) -> f32 {
    let [light, heavy] = HUMMING_MASS;
    let lightness = (width.min(heavy) - body.mass() / width.max(1e-6)) / (heavy - light);
    let slowness = 2.0 - Vec2::from(body.pose.velocity).length() / HUMMING_SPEED;
    lightness.min(slowness).clamp(0.0, 1.0)
}

/// Works out what the matter around a body does to it.
pub(super) fn sense(body: &mut RigidBody, world: &Surroundings) {
    let Nearby { has_liquid, has_load, .. } = world.grid.nearby(body.bounds(&body.pose, 3.0));
    let is_dry = !has_liquid && !world.has_pressure_near(body);
    if is_dry && !has_load {
        body.state = BuoyancyState { submerged_centre: body.pose.position, ..BuoyancyState::default() };
    } else {
        let mut senses = std::mem::take(&mut body.senses);
        let reading = Reading::new(body, (body.mode(&world.settings), is_dry), &mut senses, world);
        (body.state, body.added_mass) = reading.state();
        body.senses = senses;
    }
    for (recent, now) in
        body.recent_motion.iter_mut().zip([body.pose.velocity[0], body.pose.velocity[1], body.pose.spin])
    {
        *recent = if (now - *recent).abs() < 1e-9 { now } else { *recent + (now - *recent) * FORGETTING };
    }
}

pub(crate) fn samples(body: &RigidBody, world: &Surroundings) -> Vec<BuoyancySample> {
    let mut senses = Senses::default();
    let Reading { senses: Senses { waterline, .. }, centre, rotation, .. } =
        Reading::new(body, (Buoyancy::Sampled, false), &mut senses, world);
    let overhead = waterline.overhead(world);
    let reach = world.settings.surface_search_radius as f32;
    let sample = |patch: &Patch| {
        let point = centre + rotation.rotate(patch.centre);
        let Column { depth, mass } = waterline.column(point, reach, overhead);
        BuoyancySample {
            local_offset: patch.centre.into(),
            position: point.into(),
            surface_distance: if depth > 0.0 {
                depth
            } else {
                -waterline.clearance(point, world).filter(|&gap| gap <= reach).unwrap_or_default()
            },
            liquid_density: mass / depth.max(1e-6),
            is_submerged: depth > 0.0,
        }
    };
    body.form.fine.patches.iter().map(sample).collect()
}
