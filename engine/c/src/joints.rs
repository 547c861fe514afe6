//! Joints.

use siltwater::{BodyId, Joint, JointId};

use crate::guard::{Result, borrow, borrow_mut, choose, guard, out};
use crate::ids::SILT_NO_ID;
use crate::world::SiltWorld;

/// Two bodies turn about `at`.
pub const SILT_JOINT_HINGE: u32 = 0;
/// A rope from `at` on the first to `to` on the second.
pub const SILT_JOINT_ROPE: u32 = 1;
/// A spring from `at` to `to`.
pub const SILT_JOINT_SPRING: u32 = 2;
/// The second slides along `axis`.
pub const SILT_JOINT_SLIDER: u32 = 3;
/// The two move as one.
pub const SILT_JOINT_WELD: u32 = 4;

/// A joint to be added. Points are in the world. Any number from `limits` on that is left at zero has its default: no
/// limits, no motor, no force that breaks it. A friction or a damping of -1 is none at all.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SiltJoint {
    kind: u32,
    at: [f32; 2],
    to: [f32; 2],
    axis: [f32; 2],
    limits: [f32; 2],
    motor_speed: f32,
    motor_force: f32,
    strength: f32,
    length: f32,
    stiffness: f32,
    damping: f32,
    friction: f32,
}

/// A joint's point on each side, its angle, way or length, and the force that it bears.
#[repr(C)]
pub struct SiltJointState {
    ends: [[f32; 2]; 2],
    position: f32,
    force: f32,
}

impl SiltJoint {
    fn joint(self) -> Result<Joint> {
        let Self { at, to, axis, limits: [least, most], motor_speed, motor_force, .. } = self;
        let kinds =
            [Joint::hinge(at), Joint::rope(at, to), Joint::spring(at, to), Joint::slider(at, axis), Joint::weld(at)];
        let given = |joint: Joint, value: f32, with: &dyn Fn(Joint, f32) -> Joint| {
            if value == 0.0 { joint } else { with(joint, value) }
        };
        let or_none = |value: f32| if value == -1.0 { 0.0 } else { value };
        let joint = given(choose("joint", &kinds, self.kind)?, least.abs() + most.abs(), &|joint, _| {
            joint.with_limits(least, most)
        });
        let joint = given(joint, motor_force, &|joint, most| joint.with_motor(motor_speed, most));
        let joint = given(given(joint, self.strength, &Joint::with_strength), self.length, &Joint::with_length);
        let joint = given(joint, self.stiffness, &Joint::with_stiffness);
        let joint = given(joint, self.damping, &|joint, value| joint.with_damping(or_none(value)));
        Ok(given(joint, self.friction, &|joint, value| joint.with_friction(or_none(value))))
    }
}

/// Joins two bodies. With SILT_NO_ID for the first, it joins the second to the world. A scene's joints have the ids 0, 1, 2.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_add_joint(
    world: *mut SiltWorld,
    first: u64,
    second: u64,
    joint: SiltJoint,
    id: *mut u64,
) -> bool {
    guard! {
        let first = (first != SILT_NO_ID).then(|| BodyId::from_bits(first));
        out(id)?.write(borrow_mut(world)?.world.add_joint(first, BodyId::from_bits(second), joint.joint()?)?.to_bits());
    }
}

/// Reads a joint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_joint(world: *const SiltWorld, id: u64, state: *mut SiltJointState) -> bool {
    guard! {
        let joint = borrow(world)?.world.joint(JointId::from_bits(id)).ok_or("the joint is gone")?;
        out(state)?.write(SiltJointState { ends: joint.ends(), position: joint.position(), force: joint.force() });
    }
}

/// Drives a hinge or a slider at a speed, with a torque or a force up to `most`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_set_motor(world: *mut SiltWorld, id: u64, speed: f32, most: f32) -> bool {
    guard! { borrow_mut(world)?.world.set_motor(JointId::from_bits(id), speed, most)?; }
}

/// Changes the length of a rope or a spring.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_set_joint_length(world: *mut SiltWorld, id: u64, length: f32) -> bool {
    guard! { borrow_mut(world)?.world.set_joint_length(JointId::from_bits(id), length)?; }
}

/// Removes a joint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_remove_joint(world: *mut SiltWorld, id: u64) -> bool {
    guard! { borrow_mut(world)?.world.remove_joint(JointId::from_bits(id)).then_some(()).ok_or("the joint is gone")?; }
}
