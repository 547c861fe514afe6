//! Bodies that the app's own physics moves, and liquid lifts.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;
use siltwater::{BodyId, BodyView, Pose};

use crate::Placement;

/// Hands the motion of a [`Body`](crate::Body) to your own physics. Keep its `Transform` and its [`Velocity`](crate::Velocity) up to
/// date, and apply its [`BuoyancyState`]. It displaces liquid and makes waves as any body does.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(BuoyancyState)]
pub struct Buoyant;

/// What matter has done to a [`Buoyant`] body over the last tick, in Bevy's units and seconds.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct BuoyancyState {
    /// The share of its area that lies under the surface.
    pub submerged_fraction: f32,
    /// The centre of that.
    pub submerged_centre: Vec2,
    /// By lift and drag, for the body's `density`. Times your own mass, it is the force.
    pub acceleration: Vec2,
    /// Anticlockwise.
    pub angular_acceleration: f32,
    /// The world's gravity there, which the lift balances.
    pub gravity: Vec2,
}

/// The share of a small difference between the app's place for a body and the world's that is made up in a tick, and the
/// greatest such difference, in cells. The liquid's pressure would answer each jump with a kick.
const CORRECTION: f32 = 0.1;
const SMALL_DIFFERENCE: f32 = 0.25;

/// Along x, along y and of the angle.
fn place_of(pose: Pose) -> Vec3 {
    Vec2::from(pose.position).extend(pose.angle)
}

fn motion_of(pose: Pose) -> Vec3 {
    Vec2::from(pose.velocity).extend(pose.spin)
}

fn pose_of(place: Vec3, motion: Vec3) -> Pose {
    Pose { position: place.truncate().into(), angle: place.z, velocity: motion.truncate().into(), spin: motion.z }
}

/// A buoyant body in the world, in cells and steps.
///
/// Pressure answers within a step, and would throw a body about that moved once in a tick. So it moves in each step as it
/// would alone, and the app is given the acceleration that takes its own body to the same velocity. A tick is no whole number
/// of steps, so the app's body is ahead by a `lag`. Any slip between the two would pump the pool into waves.
#[derive(Clone, Copy, Default)]
pub(crate) struct Floater {
    /// One that the app has put to sleep lets its pool sleep.
    pub(crate) is_moving: bool,
    /// Its mean acceleration in the last tick that had a step, with gravity.
    acceleration: Vec3,
    /// The velocity that it has gained in this tick.
    gain: Vec3,
}

impl Floater {
    /// Its pose in the world, given the app's and the one that it has there now.
    pub(crate) fn follow(&mut self, wanted: Pose, now: Pose, lag: f32) -> Pose {
        self.is_moving = motion_of(wanted) != Vec3::ZERO;
        if !self.is_moving {
            return wanted;
        }
        let motion = motion_of(wanted) - self.acceleration * lag;
        let mut difference = place_of(wanted) - motion * lag - place_of(now);
        difference.z = (difference.z + PI).rem_euclid(TAU) - PI;
        let share = if difference.length() < SMALL_DIFFERENCE { CORRECTION } else { 1.0 };
        pose_of(place_of(now) + difference * share, motion)
    }

    pub(crate) fn advance(&mut self, world: &mut siltwater::World, id: BodyId) {
        let Some(body) = world.body(id) else { return };
        let matter = body.buoyancy();
        let pose = body.pose();
        let linear = (Vec2::from(matter.force) + Vec2::from(matter.drag)) / body.mass();
        let angular = (matter.torque + matter.drag_torque) / body.inertia();
        let gain = (linear + Vec2::from(world.gravity_at(pose.position))).extend(angular);
        self.gain += gain;
        if self.is_moving {
            let motion = motion_of(pose) + gain;
            self.is_moving = world.set_pose(id, pose_of(place_of(pose) + motion, motion)).is_ok();
        }
    }

    /// Ends a tick of so many steps, with the lag before and after it. Returns the acceleration over the tick, with gravity.
    pub(crate) fn finish(&mut self, steps: u32, [before, after]: [f32; 2]) -> Vec3 {
        let gain = std::mem::take(&mut self.gain);
        if steps == 0 {
            return self.acceleration;
        }
        let earlier = std::mem::replace(&mut self.acceleration, gain / steps as f32);
        (gain + self.acceleration * after - earlier * before) / (steps as f32 + after - before)
    }
}

impl BuoyancyState {
    /// `acceleration` is in cells and steps, with gravity.
    pub(crate) fn of(
        world: &siltwater::World,
        body: BodyView,
        acceleration: Vec3,
        placement: &Placement,
        rate: f32,
    ) -> Self {
        let gravity = Vec2::from(world.gravity_at(body.pose().position));
        Self {
            submerged_fraction: body.buoyancy().submerged_fraction,
            submerged_centre: placement.from_cells(body.buoyancy().submerged_centre),
            acceleration: placement.vector_from_cells(acceleration.truncate() - gravity) * (rate * rate),
            angular_acceleration: -acceleration.z * (rate * rate),
            gravity: placement.vector_from_cells(gravity) * (rate * rate),
        }
    }
}
