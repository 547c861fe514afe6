//! Moves and collides bodies with rapier2d, which counts in cells and seconds.

use glam::Vec2;
use parking_lot::Mutex;
use rapier2d::prelude as rapier;
use rapier2d::prelude::{ColliderBuilder, CollisionEvent, RigidBodyBuilder, RigidBodyHandle, SharedShape};
use siltwater_kernels::gravity::Gravity;
use siltwater_kernels::settings::{pass_length, top_speed};

use super::form::Form;
use super::terrain::Terrain;
use super::{BodyId, BuoyancySettings, Control, Placed, Pose};
use crate::error::Result;
use crate::store::{Grid, PATIENCE};
use crate::{Event, EventKind, Settings};

/// The steps in one of rapier's seconds, for which its tolerances are made.
const RATE: f32 = 240.0;
/// The cells in one of its metres. Contacts are then foreseen 0.4 cell ahead.
const METRE: f32 = 20.0;
/// A sleeping body wakes when its acceleration changes by this share of the default gravity.
const DISTURBANCE: f32 = 0.006;
/// One that lies on something also ignores this share of the weight that it lies with.
const BURDEN_SHARE: f32 = 0.05;
/// A wet body floats if the liquid leaves less than this share of its weight.
const AFLOAT: f32 = 0.01;

pub(crate) fn check_control(_: Control) -> Result<()> {
    Ok(())
}

pub(crate) struct Physics {
    world: Box<rapier::PhysicsWorld>,
    /// By the bodies' indices.
    handles: Vec<RigidBodyHandle>,
    terrain: Option<Terrain>,
}

impl Default for Physics {
    fn default() -> Self {
        let integration_parameters = rapier::IntegrationParameters {
            dt: 1.0 / RATE,
            length_unit: METRE,
            normalized_allowed_linear_error: 0.02 / METRE,
            normalized_contact_recycle_distance: 0.1 / METRE,
            num_solver_iterations: 2,
            max_ccd_substeps: 0,
            ..Default::default()
        };
        let world = rapier::PhysicsWorld { gravity: Vec2::ZERO, integration_parameters, ..Default::default() };
        Self { world: Box::new(world), handles: Vec::new(), terrain: None }
    }
}

impl Clone for Physics {
    fn clone(&self) -> Self {
        let world = rapier::PhysicsWorld {
            islands: self.world.islands.clone(),
            broad_phase: self.world.broad_phase.clone(),
            narrow_phase: self.world.narrow_phase.clone(),
            bodies: self.world.bodies.clone(),
            colliders: self.world.colliders.clone(),
            ..*Self::default().world
        };
        Self { world: Box::new(world), handles: self.handles.clone(), terrain: self.terrain.clone() }
    }
}

/// The mask as boxes: runs of pixels, merged with equal runs in the rows below.
fn shape_of(form: &Form) -> SharedShape {
    let ([width, height], mut boxes) = (form.mask.size().map(|side| side as i32), Vec::<[i32; 4]>::new());
    let mut open = std::collections::HashMap::new();
    for y in 0..height {
        for left in (0..width).filter(|&x| form.mask.get([x, y]) && !form.mask.get([x - 1, y])) {
            let right = (left..).find(|&x| !form.mask.get([x, y])).unwrap_or(width);
            let nth = open.remove(&[left, right, y]).unwrap_or_else(|| {
                boxes.push([left, y, right, y]);
                boxes.len() - 1
            });
            boxes[nth][3] = y + 1;
            open.insert([left, right, y + 1], nth);
        }
    }
    let mut parts: Vec<(rapier::Pose, SharedShape)> = Vec::from_iter(boxes.into_iter().map(|corners| {
        let [left, top, right, bottom] = corners.map(|along| along as f32);
        let half = Vec2::new(right - left, bottom - top) / 2.0;
        (rapier::Pose::from_translation(Vec2::new(left, top) + half - form.centre), SharedShape::cuboid(half.x, half.y))
    }));
    if parts.len() == 1 { parts.remove(0).1 } else { SharedShape::compound(parts) }
}

impl Physics {
    pub(crate) fn insert(&mut self, body: &Placed, settings: &BuoyancySettings) {
        let is_dynamic = body.traits.control == Control::Dynamic;
        let builder =
            if is_dynamic { RigidBodyBuilder::dynamic() } else { RigidBodyBuilder::kinematic_velocity_based() };
        let collider = ColliderBuilder::new(shape_of(&body.form))
            .mass_properties(rapier::MassProperties::new(Vec2::ZERO, body.mass(), body.inertia()))
            .friction(settings.friction)
            .restitution(settings.restitution)
            .active_events(rapier::ActiveEvents::COLLISION_EVENTS)
            .user_data(u128::from(body.id.to_bits()) + 1);
        let index = body.id.index as usize;
        self.handles.resize(self.handles.len().max(index + 1), RigidBodyHandle::invalid());
        self.handles[index] = self.world.insert(builder, collider).0;
        self.place(body);
    }

    pub(super) fn remove(&mut self, id: BodyId) {
        self.world.remove_body(self.handles[id.index as usize]);
    }

    pub(super) fn place(&mut self, body: &Placed) {
        let twin = &mut self.world.bodies[self.handles[body.id.index as usize]];
        twin.set_position(rapier::Pose::new(body.pose.position.into(), body.pose.angle), true);
        twin.set_linvel(Vec2::from(body.pose.velocity) * RATE, true);
        twin.set_angvel(body.pose.spin * RATE, true);
    }

    pub(super) fn step(
        &mut self,
        slots: &mut [Option<Placed>],
        grid: &mut Grid,
        gravity: &Gravity,
        settings: &Settings,
        report: &mut impl FnMut(Event),
    ) {
        for body in slots.iter_mut().flatten() {
            if body.traits.control == Control::Dynamic {
                let terrain = self.terrain.get_or_insert_with(|| Terrain::new(&mut self.world, grid.bounds()));
                terrain.refresh(&mut self.world, grid, body.bounds(&body.pose, 2.0));
                self.push(body, grid, gravity, settings);
            } else if body.pose.velocity != [0.0; 2] || body.pose.spin != 0.0 {
                self.place(body);
            }
        }
        let contacts = Contacts::default();
        self.world.integration_parameters.dt = pass_length(settings) / RATE;
        self.world.step_with_events(&(), &contacts);
        for (kind, [a, b]) in contacts.0.into_inner() {
            report(Event { body: a.or(b), other: a.and(b), ..Event::after(0, kind) });
        }
        for body in slots.iter_mut().flatten().filter(|body| body.traits.control == Control::Dynamic) {
            let twin = &self.world.bodies[self.handles[body.id.index as usize]];
            let pose = Pose {
                position: twin.translation().into(),
                angle: twin.rotation().angle(),
                velocity: (twin.linvel() / RATE).into(),
                spin: twin.angvel() / RATE,
            };
            body.resting_under = twin.is_sleeping().then(|| body.resting_under.unwrap_or(kick(body, gravity)));
            if pose.check().is_ok() {
                body.pose = pose;
            } else {
                body.pose = Pose { velocity: [0.0; 2], spin: 0.0, ..body.pose };
                self.place(body);
            }
        }
    }

    /// Hands rapier the force on a body, cut so that no point of it outruns the speed cap.
    fn push(&mut self, body: &Placed, grid: &Grid, gravity: &Gravity, settings: &Settings) {
        let [x, y, turn] = kick(body, gravity);
        let disturbed = body.resting_under.is_some_and(|[old_x, old_y, old_turn]| {
            Vec2::new(x - old_x, y - old_y).length() + (turn - old_turn).abs() * body.form.radius
                > (DISTURBANCE * crate::World::DEFAULT_GRAVITY[1]).max(BURDEN_SHARE * Vec2::new(old_x, old_y).length())
        });
        // Where nothing else is astir, all that it can feel is the echo of its own stopping.
        let is_astir = grid.is_restless(body.bounds(&body.pose, 2.0));
        let wakes = (disturbed && is_astir) || !settings.sleep;
        if body.resting_under.is_some() && !wakes {
            return;
        }
        let (velocity, most_spin) = (Vec2::from(body.pose.velocity), top_speed(settings) / body.form.radius);
        let pass = pass_length(settings);
        let change = (velocity + Vec2::new(x, y) * pass).clamp_length_max(top_speed(settings)) - velocity;
        let turn = (body.pose.spin + turn * pass).clamp(-most_spin, most_spin) - body.pose.spin;
        let twin = &mut self.world.bodies[self.handles[body.id.index as usize]];
        twin.reset_forces(false);
        twin.reset_torques(false);
        twin.add_force(change * (body.mass() * RATE * RATE / pass), false);
        twin.add_torque(turn * body.inertia() * RATE * RATE / pass, false);
        // A floater and its pool sleep together. Were it to stop first, that would make new waves.
        let floats = body.state.wet_outline > 0.0
            && Vec2::new(x, y).length() < AFLOAT * gravity.at(body.pose.position.into()).length();
        let patience = if floats && is_astir { f32::MAX } else { PATIENCE as f32 / RATE };
        let activation = twin.activation_mut();
        activation.normalized_linear_threshold = settings.sleep_speed * RATE / METRE;
        (activation.angular_threshold, activation.time_until_sleep) =
            (settings.sleep_speed * RATE / body.form.radius, patience);
        if wakes {
            twin.wake_up(true);
        }
    }
}

/// The change of velocity and of spin that gravity and matter ask for in this step.
fn kick(body: &Placed, gravity: &Gravity) -> [f32; 3] {
    let state = &body.state;
    let change =
        (Vec2::from(state.force) + Vec2::from(state.drag)) / body.mass() + gravity.at(body.pose.position.into());
    [change.x, change.y, (state.torque + state.drag_torque) / body.inertia()]
}

/// The contacts that began or ended, each with its two bodies. Terrain is none.
#[derive(Default)]
struct Contacts(Mutex<Vec<(EventKind, [Option<BodyId>; 2])>>);

impl rapier::EventHandler for Contacts {
    fn handle_collision_event(
        &self,
        _: &rapier::RigidBodySet,
        colliders: &rapier::ColliderSet,
        event: CollisionEvent,
        _: Option<&rapier::ContactPair>,
    ) {
        if let (Some(a), Some(b)) = (colliders.get(event.collider1()), colliders.get(event.collider2())) {
            let ids =
                [a, b].map(|collider| collider.user_data.checked_sub(1).map(|bits| BodyId::from_bits(bits as u64)));
            self.0.lock().push((if event.started() { EventKind::Touched } else { EventKind::Parted }, ids));
        }
    }

    fn handle_contact_force_event(
        &self,
        _: f32,
        _: &rapier::RigidBodySet,
        _: &rapier::ColliderSet,
        _: &rapier::ContactPair,
        _: f32,
    ) {
    }

    fn handle_soft_body_tear_event(&self, _: &rapier::SoftBodySet, _: &rapier::SoftBodyTearEvent) {}
}

/// Rapier's own state, with its contacts, as a snapshot carries it.
#[cfg(feature = "snapshot")]
mod cache {
    use std::collections::BTreeMap;

    use siltwater_kernels::cell::SIDE;

    use super::*;

    /// Names the layout. A cache with another tag is dropped, and the contacts are found anew.
    const TAG: &str = "rapier2d 0.36.1";

    type Stored =
        (rapier::PhysicsWorld, Vec<RigidBodyHandle>, Option<(rapier::ColliderHandle, BTreeMap<usize, Vec<u64>>)>);

    impl Physics {
        pub(crate) fn to_cache(&self) -> Option<(String, Vec<u8>)> {
            let terrain = self.terrain.as_ref().map(|terrain| (terrain.voxels, &terrain.known));
            let bytes = postcard::to_allocvec(&(&self.world, &self.handles, terrain)).ok();
            Some((TAG.to_owned(), bytes.filter(|_| !self.handles.is_empty())?))
        }

        /// Nothing, unless the cache is of this layout and of these bodies.
        pub(crate) fn from_cache((tag, bytes): &(String, Vec<u8>), slots: &[Option<Placed>]) -> Option<Self> {
            let (world, handles, terrain): Stored = (tag == TAG).then(|| postcard::from_bytes(bytes).ok())??;
            let has = |body: &Placed| {
                handles.get(body.id.index as usize).is_some_and(|&handle| world.bodies.contains(handle))
            };
            let is_whole = terrain.iter().all(|(voxels, known)| {
                world.colliders.get(*voxels).is_some_and(|collider| collider.shape().as_voxels().is_some())
                    && known.values().all(|rows| rows.len() == SIDE)
            });
            let fits =
                is_whole && slots.iter().flatten().all(has) && world.bodies.len() == slots.iter().flatten().count();
            fits.then(|| Self {
                world: Box::new(world),
                handles,
                terrain: terrain.map(|(voxels, known)| Terrain { voxels, known }),
            })
        }
    }
}
