//! The forces and impulses that the host puts on bodies.

use glam::Vec2;

use super::Bodies;
use super::describe::Control;
use super::rigid_body::RigidBody;
use crate::base::angle::rotation_of;
use crate::base::error::{Error, Result, VELOCITIES};
use crate::base::ids::BodyId;

/// The range of any force, torque or impulse on a body.
pub(crate) const FORCES: [f32; 2] = [-1e15, 1e15];

/// A force and a torque with steps left to act.
#[derive(Clone, Copy)]
pub(crate) struct Thrust {
    pub(crate) body: BodyId,
    pub(crate) force: Vec2,
    /// Where the force acts, from the centre of mass, before turning.
    pub(crate) anchor: Vec2,
    pub(crate) torque: f32,
    pub(crate) steps: u32,
}

impl RigidBody {
    /// The speed along `way` that an impulse of 1 along it gives a point, by turning the body.
    pub(crate) fn give_in_turning(&self, arm: Vec2, way: Vec2) -> f32 {
        if self.properties().locked_rotation { 0.0 } else { arm.perp_dot(way).powi(2) / self.inertia() }
    }

    /// Changes a dynamic body's momentum, and its angular momentum about its centre of mass.
    pub(crate) fn push(&mut self, impulse: Vec2, turn: f32) {
        if self.traits.control == Control::Dynamic {
            let velocity = Vec2::from(self.pose.velocity) + impulse / self.mass();
            self.pose.velocity = velocity.clamp_length_max(0.99 * VELOCITIES[1]).into();
            if !self.properties().locked_rotation {
                self.pose.spin = (self.pose.spin + turn / self.inertia()).clamp(VELOCITIES[0], VELOCITIES[1]);
            }
            self.wake();
        }
    }

    /// An impulse that is spread over the next pass, so that friction and joints can hold against it. A paused body would
    /// save it all up.
    pub(crate) fn accumulate(&mut self, impulse: Vec2, turn: f32) {
        if self.traits.control == Control::Dynamic && !self.is_paused {
            self.add_impulse(impulse, turn);
            self.wake();
        }
    }

    /// The same for a body that is awake, which may still fall asleep under it.
    pub(crate) fn add_impulse(&mut self, impulse: Vec2, turn: f32) {
        for (sum, more) in self.pending_impulse.iter_mut().zip([impulse.x, impulse.y, turn]) {
            *sum = (*sum + more).clamp(FORCES[0], FORCES[1]);
        }
    }
}

impl Bodies {
    /// In every step, whatever the stride.
    pub(crate) fn apply_thrusts(&mut self) {
        let slots = &mut self.slots;
        self.thrusts.retain_mut(|Thrust { body: id, force, anchor, torque, steps }| {
            let Some(body) = slots[id.index as usize].as_mut().filter(|body| body.id == *id && *steps > 0) else {
                return false;
            };
            if body.is_paused {
                return true;
            }
            body.accumulate(*force, *torque + rotation_of(body.pose.angle).rotate(*anchor).perp_dot(*force));
            *steps -= 1;
            *steps > 0
        });
    }

    pub(crate) fn find_dynamic(&self, id: BodyId) -> Result<&RigidBody> {
        let body = Some(self.find(id)?).filter(|body| body.traits.control == Control::Dynamic);
        body.ok_or_else(|| Error::new(format!("body {} is not dynamic, so no force moves it", id.index)))
    }
}
