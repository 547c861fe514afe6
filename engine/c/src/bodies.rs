//! Adding, moving, cutting and removing bodies.

use siltwater::{Body, BodyId, Buoyancy, Control, Mask, Pose};

use crate::guard::{Result, borrow, borrow_mut, choose, guard, list, out, slice};
use crate::shapes::SiltShape;
use crate::world::SiltWorld;

/// A body that gravity, matter and collisions move.
pub const SILT_CONTROL_DYNAMIC: u32 = 0;
/// A body that keeps its velocity and spin.
pub const SILT_CONTROL_KINEMATIC: u32 = 1;
/// A body that the host moves.
pub const SILT_CONTROL_HOST: u32 = 2;

/// Lift by the pressure on the outline.
pub const SILT_BUOYANCY_PRESSURE: u32 = 0;
/// Lift at a grid of samples.
pub const SILT_BUOYANCY_SAMPLED: u32 = 1;
/// Lift at the centre of mass.
pub const SILT_BUOYANCY_SIMPLE: u32 = 2;
/// No lift and no drag.
pub const SILT_BUOYANCY_NONE: u32 = 3;
/// The world's mode, which at first is by pressure.
pub const SILT_BUOYANCY_WORLD: u32 = 4;

/// Stands for no body, or for terrain.
pub const SILT_NO_ID: u64 = 0xFFFF_FFFF_FFFF_FFFF;

/// A body's centre of mass, its angle in radians, and their rates in a step.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SiltPose {
    position: [f32; 2],
    angle: f32,
    velocity: [f32; 2],
    spin: f32,
}

/// A body. A host that moves it adds (force + drag) / mass and gravity to its velocity in each step.
#[repr(C)]
pub struct SiltBody {
    pose: SiltPose,
    mass: f32,
    inertia: f32,
    submerged_fraction: f32,
    force: [f32; 2],
    torque: f32,
    drag: [f32; 2],
    drag_torque: f32,
}

impl From<SiltPose> for Pose {
    fn from(SiltPose { position, angle, velocity, spin }: SiltPose) -> Self {
        Self { position, angle, velocity, spin }
    }
}

impl From<Pose> for SiltPose {
    fn from(Pose { position, angle, velocity, spin }: Pose) -> Self {
        Self { position, angle, velocity, spin }
    }
}

pub(crate) const MODES: [Buoyancy; 4] = [Buoyancy::Pressure, Buoyancy::Sampled, Buoyancy::Simple, Buoyancy::None];

fn mode_of(number: u32) -> Result<Option<Buoyancy>> {
    (number != SILT_BUOYANCY_WORLD).then(|| choose("mode", &MODES, number)).transpose()
}

/// Adds a body from a mask of width * height bytes, in which zero is empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_add_body(
    world: *mut SiltWorld,
    mask: *const u8,
    width: u32,
    height: u32,
    pose: SiltPose,
    density: f32,
    control: u32,
    buoyancy: u32,
    id: *mut u64,
) -> bool {
    guard! {
        Mask::rect(width, height)?;
        let pixels = slice(mask, (width * height) as usize)?;
        let body = Body::new(Mask::from_fn([width, height], |[x, y]| pixels[(y * width + x) as usize] != 0)?, pose.into())
            .with_density(density)
            .with_control(choose("control", &[Control::Dynamic, Control::Kinematic, Control::Host], control)?);
        let body = mode_of(buoyancy)?.into_iter().fold(body, Body::with_buoyancy);
        out(id)?.write(borrow_mut(world)?.world.add_body(body)?.to_bits());
    }
}

/// Reads a body. A scene's bodies have the ids 0, 1, 2 and so on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_body(world: *const SiltWorld, id: u64, body: *mut SiltBody) -> bool {
    guard! {
        let view = borrow(world)?.world.body(BodyId::from_bits(id)).ok_or("the body is gone")?;
        let siltwater::BuoyancyState { submerged_fraction, force, torque, drag, drag_torque, .. } = view.buoyancy();
        let pose = view.pose().into();
        let mass = view.mass();
        let inertia = view.inertia();
        out(body)?.write(SiltBody { pose, mass, inertia, submerged_fraction, force, torque, drag, drag_torque });
    }
}

/// Moves a body, or changes its motion.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_set_pose(world: *mut SiltWorld, id: u64, pose: SiltPose) -> bool {
    guard! { borrow_mut(world)?.world.set_pose(BodyId::from_bits(id), pose.into())?; }
}

/// Changes how liquid lifts a body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_set_buoyancy(world: *mut SiltWorld, id: u64, buoyancy: u32) -> bool {
    guard! { borrow_mut(world)?.world.set_buoyancy(BodyId::from_bits(id), mode_of(buoyancy)?)?; }
}

/// Changes how liquid lifts the bodies that have no mode of their own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_set_world_buoyancy(world: *mut SiltWorld, buoyancy: u32) -> bool {
    guard! {
        let world = &mut borrow_mut(world)?.world;
        let mut settings = world.buoyancy_settings();
        settings.mode = mode_of(buoyancy)?.unwrap_or(settings.mode);
        world.set_buoyancy_settings(settings)?;
    }
}

/// Cuts an area out of a body. Gives the number of parts left, and the ids of the first `capacity`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_carve_body(
    world: *mut SiltWorld,
    id: u64,
    shape: SiltShape,
    parts: *mut u64,
    capacity: usize,
    count: *mut usize,
) -> bool {
    guard! {
        // A null pointer must fail before the body is cut.
        _ = (out(count)?, out(parts)?);
        let left = borrow_mut(world)?.world.carve_body(BodyId::from_bits(id), shape.shape()?)?;
        list(left.into_iter().map(BodyId::to_bits), parts, capacity, count)?;
    }
}

/// Removes a body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_remove_body(world: *mut SiltWorld, id: u64) -> bool {
    guard! { borrow_mut(world)?.world.remove_body(BodyId::from_bits(id)).then_some(()).ok_or("the body is gone")?; }
}
