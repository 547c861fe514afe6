//! Floats the rigid bodies of avian, and lets them stand on the world's ground.

use std::collections::HashMap;

use avian2d::prelude::*;
use bevy::prelude::*;
use siltwater::Outliner;

use crate::step::Pace;
use crate::{BuoyancyState, Buoyant, Placement, SiltwaterSystems, Simulation, Velocity};

/// The share of gravity by which the lift on a body must change to keep it awake.
const WAKING_SHARE: f32 = 0.01;
/// The seconds over which lift is averaged for that.
const SMOOTHING: f32 = 0.1;
/// How far the ground's colliders may lie from its pixels, in cells. It makes slopes straight.
const TOLERANCE: f32 = 0.75;

/// Applies the [`BuoyancyState`] of each [`Buoyant`] rigid body, and gives walls and terrain static colliders.
///
/// A body that liquid bears falls by the world's gravity, so it floats at its draft whatever avian's `Gravity` is.
pub struct AvianPlugin;

impl Plugin for AvianPlugin {
    fn build(&self, app: &mut App) {
        app.register_required_components::<Buoyant, SteadyLift>();
        app.add_systems(PreUpdate, remove_ground.run_if(resource_removed::<Simulation>));
        app.add_systems(FixedUpdate, copy_velocities.before(SiltwaterSystems::Prepare));
        app.add_systems(FixedUpdate, (keep_awake, lift, outline_ground).chain().in_set(SiltwaterSystems::Writeback));
    }
}

/// Avian would stop a floater that still bobs, and each such stop makes waves. So it stays awake until it is as slow as a
/// sleeping pool, and its lift is steady.
#[derive(Component, Default)]
struct SteadyLift {
    /// Its acceleration without the ripple from tick to tick, and what that was at its last change.
    smoothed: Vec2,
    reference: Vec2,
}

/// A collider along the ground of one chunk.
#[derive(Component)]
pub struct Ground;

fn copy_velocities(
    mut bodies: Query<(&LinearVelocity, &AngularVelocity, Has<Sleeping>, &mut Velocity), With<Buoyant>>,
) {
    for (linear, angular, is_asleep, mut velocity) in &mut bodies {
        velocity.set_if_neq(if is_asleep { default() } else { Velocity { linear: linear.0, angular: angular.0 } });
    }
}

fn keep_awake(
    simulation: Res<Simulation>,
    placement: Res<Placement>,
    pace: Res<Pace>,
    time: Res<Time>,
    mut bodies: Query<(Entity, &BuoyancyState, &Velocity, Has<Sleeping>, &mut SleepTimer, &mut SteadyLift)>,
    mut commands: Commands,
) {
    let sleep_speed = simulation.settings().sleep_speed * pace.steps_per_second * placement.cell_size;
    for (entity, state, velocity, is_asleep, mut timer, mut steady) in &mut bodies {
        if state.submerged_fraction > 0.0 && velocity.linear.length() > sleep_speed {
            timer.0 = 0.0;
        }
        steady.smoothed = steady.smoothed.lerp(state.acceleration, time.delta_secs() / (time.delta_secs() + SMOOTHING));
        if steady.smoothed.distance(steady.reference) > WAKING_SHARE * state.gravity.length() {
            steady.reference = steady.smoothed;
            timer.0 = 0.0;
            if is_asleep {
                commands.queue(WakeBody(entity));
            }
        }
    }
}

fn lift(gravity: Res<Gravity>, mut bodies: Query<(Forces, &BuoyancyState), Without<Sleeping>>) {
    for (mut forces, state) in &mut bodies {
        let borne = -state.acceleration.dot(state.gravity) / state.gravity.length_squared().max(f32::MIN_POSITIVE);
        let correction = (state.gravity - gravity.0) * (2.0 * borne).clamp(0.0, 1.0);
        forces.non_waking().apply_linear_acceleration(state.acceleration + correction);
        forces.non_waking().apply_angular_acceleration(state.angular_acceleration);
    }
}

fn remove_ground(ground: Query<Entity, With<Ground>>, mut commands: Commands) {
    ground.iter().for_each(|entity| commands.entity(entity).try_despawn());
}

/// The ground as avian knows it.
#[derive(Default)]
struct Outlined {
    outliner: Option<Outliner>,
    bounds: siltwater::Rect,
    colliders: HashMap<siltwater::Rect, Entity>,
}

fn outline_ground(
    simulation: Res<Simulation>,
    placement: Res<Placement>,
    mut outlined: Local<Outlined>,
    boxes: Query<(&ColliderOf, &ColliderAabb)>,
    asleep: Query<(), With<Sleeping>>,
    mut commands: Commands,
) {
    let Outlined { outliner, bounds, colliders } = &mut *outlined;
    if *bounds != simulation.bounds() || placement.is_changed() || simulation.is_added() {
        *bounds = simulation.bounds();
        *outliner = Outliner::new(TOLERANCE).ok();
        colliders.drain().for_each(|(_, old)| commands.entity(old).try_despawn());
    }
    for outline in outliner.iter_mut().flat_map(|outliner| outliner.update(&simulation)) {
        if let Some(old) = colliders.remove(&outline.area) {
            commands.entity(old).try_despawn();
            // Avian lets a body sleep on when what it lies on is gone.
            if let Ok((_, gone)) = boxes.get(old) {
                let near = boxes.iter().filter(|(_, own)| own.intersects(&gone.grow(Vec2::splat(placement.cell_size))));
                near.filter(|(own, _)| asleep.contains(own.body))
                    .for_each(|(own, _)| commands.queue(WakeBody(own.body)));
            }
        }
        let mut corners = Vec::new();
        let mut edges = Vec::new();
        for polygon in outline.polygons {
            let [first, count] = [corners.len(), polygon.len()].map(|count| count as u32);
            edges.extend((0..count).map(|nth| [first + nth, first + (nth + 1) % count]));
            corners.extend(polygon.into_iter().map(|corner| placement.from_cells(corner)));
        }
        if !edges.is_empty() {
            let collider = (Ground, RigidBody::Static, Collider::polyline(corners, Some(edges)));
            colliders.insert(outline.area, commands.spawn(collider).id());
        }
    }
}
