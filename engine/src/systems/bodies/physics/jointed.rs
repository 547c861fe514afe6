//! Takes the islands that have joints through a pass with rapier2d.
//!
//! Rapier's world is made anew for each pass and keeps nothing, so a snapshot or a checkpoint holds only our own
//! records, which can be checked value by value. Its second is our pass, and its metre our cell.

use std::collections::BTreeMap;

use glam::Vec2;
use rapier2d::prelude::{
    ActiveHooks, ColliderBuilder, ColliderHandle, IntegrationParameters, MassProperties, NarrowPhase, PhysicsWorld,
    Pose as Frame, RigidBodyBuilder, RigidBodyHandle, SharedShape, SpringCoefficients,
};

use super::contact::Contact;
use super::dispatcher::{ContactDispatcher, Surfaces, manifold_of};
use super::solver::{DAMPING_RATIO, STIFFNESS, SUBSTEPS};
use super::solver_body::{EXTRACTION, SolverBody, Twist};
use crate::systems::bodies::joints::Link;

/// The solver iterations of a substep before and after integration. Each passes a load on
/// by one link of a chain.
const JOINT_ROUNDS: [usize; 2] = [8, 6];
/// The overlap that is left alone, in cells.
const SLOP: f32 = 0.02;
/// Half the side of the collider that stands for all terrain.
const EVERYWHERE: f32 = 4e6;

/// A body, or terrain, in rapier's world. Its shape only bounds it, since the contacts are known.
struct RapierBody {
    body: Option<RigidBodyHandle>,
    collider: ColliderHandle,
    shape: SharedShape,
    frame: Frame,
}

impl RapierBody {
    fn new(world: &mut PhysicsWorld, solver_body: Option<SolverBody>) -> Self {
        let shape = solver_body
            .map_or_else(|| SharedShape::cuboid(EVERYWHERE, EVERYWHERE), |own| SharedShape::ball(own.radius + 1.0));
        let collider = ColliderBuilder::new(shape.clone()).active_hooks(ActiveHooks::MODIFY_SOLVER_CONTACTS);
        let Some(solver_body) = solver_body else {
            return Self { body: None, collider: world.colliders.insert(collider), shape, frame: Frame::IDENTITY };
        };
        let kind = if solver_body.is_dynamic() {
            RigidBodyBuilder::dynamic()
        } else {
            RigidBodyBuilder::kinematic_velocity_based()
        };
        let mut body = kind
            .pose(solver_body.frame)
            .linvel(solver_body.twist.linear)
            .angvel(solver_body.twist.angular)
            .allow_fast_rotation(true)
            .can_sleep(false)
            .build();
        body.lock_rotations(solver_body.is_locked, false);
        let (mass, inertia) =
            if solver_body.is_dynamic() { (solver_body.mass, solver_body.inertia()) } else { (1.0, 1.0) };
        body.add_force(solver_body.kick.linear * mass, false);
        body.add_torque(solver_body.kick.angular * inertia, false);
        let (body, collider) =
            world.insert(body, collider.mass_properties(MassProperties::new(Vec2::ZERO, mass, inertia)));
        Self { body: Some(body), collider, shape, frame: solver_body.frame }
    }
}

fn parameters(widest_gap: f32, fastest: f32, pass: f32) -> IntegrationParameters {
    let [contact_softness, static_contact_softness] =
        STIFFNESS.map(|natural_frequency| SpringCoefficients { natural_frequency, damping_ratio: DAMPING_RATIO });
    IntegrationParameters {
        dt: 1.0,
        contact_softness,
        static_contact_softness,
        normalized_allowed_linear_error: SLOP,
        normalized_max_corrective_velocity: EXTRACTION * pass,
        normalized_prediction_distance: widest_gap + SLOP,
        normalized_max_linear_velocity: fastest,
        num_solver_iterations: SUBSTEPS,
        max_ccd_substeps: 0,
        contact_recycling: false,
        num_internal_pgs_iterations: JOINT_ROUNDS[0],
        num_internal_stabilization_iterations: JOINT_ROUNDS[1],
        warmstart_joints: true,
        // Or a load creeps along a bridge.
        friction_in_bias_pass: true,
        ..IntegrationParameters::default()
    }
}

/// Moves the dynamic bodies of `contacts` and `links`, and notes the impulses.
pub(super) fn solve(
    solver_bodies: &mut [Option<SolverBody>],
    contacts: &mut [Contact],
    links: &mut [&mut Link],
    [pass, fastest]: [f32; 2],
) {
    if contacts.is_empty() && links.is_empty() {
        return;
    }
    let nearer = contacts.iter().map(|contact| contact.points[0].gap.min(contact.points[1].gap));
    let integration_parameters = parameters(nearer.fold(0.0, f32::max), fastest, pass);
    let mut world = PhysicsWorld { gravity: Vec2::ZERO, integration_parameters, ..PhysicsWorld::default() };
    let mut twins = BTreeMap::new();
    let mut dispatcher = ContactDispatcher::default();
    for pair in contacts.chunk_by_mut(|a, b| a.slots() == b.slots()) {
        let slots = [Some(pair[0].first), pair[0].second];
        for slot in slots {
            twins.entry(slot).or_insert_with(|| RapierBody::new(&mut world, slot.and_then(|slot| solver_bodies[slot])));
        }
        let [a, b]: [&RapierBody; 2] = slots.map(|slot| &twins[&slot]);
        dispatcher.insert(
            [&a.shape, &b.shape],
            pair.iter().map(|contact| manifold_of(contact, [a.frame, b.frame])).collect(),
        );
    }
    let twist_of = |slot: usize| solver_bodies[slot].as_ref().map(|solver_body| solver_body.twist).unwrap_or_default();
    let mut pressed =
        Vec::from_iter(contacts.iter().filter(|contact| contact.closes(twist_of)).flat_map(Contact::bodies));
    pressed.sort_unstable();
    let mut ground = None;
    let ties = Vec::from_iter(links.iter().map(|link| {
        let [first, second] = link.slots().map(|slot| {
            let own = slot.and_then(|nth| {
                twins.entry(slot).or_insert_with(|| RapierBody::new(&mut world, solver_bodies[nth])).body
            });
            own.unwrap_or_else(|| *ground.get_or_insert_with(|| world.insert_body(RigidBodyBuilder::fixed())))
        });
        let is_pressed = link.slots().iter().flatten().any(|slot| pressed.binary_search(slot).is_ok());
        let tie = world.insert_impulse_joint(first, second, link.twin(solver_bodies, is_pressed, pass));
        let [x, y, turn, ..] = link.impulses;
        world.impulse_joints.get_mut(tie, false).into_iter().for_each(|twin| twin.impulses = [x, y, turn].into());
        tie
    }));
    world.narrow_phase = NarrowPhase::with_query_dispatcher(dispatcher);
    world.step_with_events(&Surfaces, &());
    for (link, twin) in
        links.iter_mut().zip(ties).filter_map(|(link, tie)| Some((link, world.impulse_joints.get(tie)?)))
    {
        link.learn(twin, SUBSTEPS as f32 / (pass * pass));
    }
    for pair in contacts.chunk_by_mut(|a, b| a.slots() == b.slots()) {
        let [a, b] = [Some(pair[0].first), pair[0].second].map(|slot| twins[&slot].collider);
        let manifolds = world.narrow_phase.contact_pair(a, b).map_or(&[][..], |found| found.manifolds());
        let results = manifolds.iter().flat_map(|manifold| &manifold.points);
        for (point, result) in pair.iter_mut().flat_map(|contact| &mut contact.points).zip(results) {
            point.impulse = [result.data.warmstart_impulse, result.data.warmstart_tangent_impulse[0]];
            point.total = [result.data.impulse, result.data.tangent_impulse[0]];
        }
    }
    for (slot, handle) in twins.iter().filter_map(|(slot, twin)| slot.zip(twin.body)) {
        if let Some(solver_body) = solver_bodies[slot].as_mut().filter(|solver_body| solver_body.is_dynamic()) {
            let body = &world.bodies[handle];
            // Adding the turn keeps the angle of a body that does not turn to the bit.
            solver_body.angle += (solver_body.frame.rotation.inverse() * *body.rotation()).angle();
            solver_body.frame.translation = body.translation();
            solver_body.twist = Twist { linear: body.linvel(), angular: body.angvel() };
            solver_body.is_solved = true;
        }
    }
}
