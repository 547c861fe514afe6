//! Adding, moving, cutting and removing bodies.

use siltwater::{Body, BodyId, BodyView, Buoyancy, Control, Mask, Pose, Stance};

use crate::cells::material_of;
use crate::chunks::SiltContent;
use crate::guard::{Result, borrow, borrow_mut, choose, guard, list, number_of, out, slice, write_sized};
use crate::ids::SILT_NO_ID;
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

/// A body's centre of mass, its angle in radians, and their rates in a step.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SiltPose {
    position: [f32; 2],
    angle: f32,
    velocity: [f32; 2],
    spin: f32,
}

/// All about a body. A host that moves it adds (force + drag) / mass and gravity to its velocity in each step.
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
    /// Of its mask, in pixels.
    size: [u32; 2],
    /// Its centre of mass, from the mask's first corner.
    centre_in_mask: [f32; 2],
    is_asleep: bool,
    is_submerged: bool,
    is_character: bool,
    /// The SILT_BUOYANCY_ mode that acts on it.
    buoyancy: u32,
    wet_outline: f32,
    submerged_centre: [f32; 2],
    liquid_density: f32,
    lift: [f32; 2],
    /// For a character, a SILT_STANCE_ constant.
    stance: u32,
    /// The body under a character, or SILT_NO_ID.
    standing_on: u64,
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

impl From<BodyView<'_>> for SiltBody {
    fn from(view: BodyView) -> Self {
        let state = view.buoyancy();
        let stances = [Stance::Airborne, Stance::Standing, Stance::Wading, Stance::Swimming];
        Self {
            pose: view.pose().into(),
            mass: view.mass(),
            inertia: view.inertia(),
            submerged_fraction: state.submerged_fraction,
            force: state.force,
            torque: state.torque,
            drag: state.drag,
            drag_torque: state.drag_torque,
            size: view.mask().size(),
            centre_in_mask: view.centre_in_mask(),
            is_asleep: view.is_asleep(),
            is_submerged: state.is_submerged,
            is_character: view.stance().is_some(),
            buoyancy: number_of(&MODES, view.buoyancy_mode()),
            wet_outline: state.wet_outline,
            submerged_centre: state.submerged_centre,
            liquid_density: state.liquid_density,
            lift: state.lift,
            stance: view.stance().map_or(0, |stance| number_of(&stances, stance)),
            standing_on: view.standing_on().map_or(SILT_NO_ID, BodyId::to_bits),
        }
    }
}

const MODES: [Buoyancy; 4] = [Buoyancy::Pressure, Buoyancy::Sampled, Buoyancy::Simple, Buoyancy::None];

fn mode_of(number: u32) -> Result<Option<Buoyancy>> {
    (number != SILT_BUOYANCY_WORLD).then(|| choose("mode", &MODES, number)).transpose()
}

unsafe fn mask_of(bytes: *const u8, width: u32, height: u32) -> Result<Mask> {
    Mask::rect(width, height)?;
    // SAFETY: the caller vouches for a byte for each pixel.
    let pixels = unsafe { slice(bytes, (width * height) as usize) }?;
    Ok(Mask::from_fn([width, height], |[x, y]| pixels[(y * width + x) as usize] != 0)?)
}

/// Adds a dynamic body that is made of a rigid material or a terrain. It burns, melts and breaks, and counts in the ledger.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_add_matter_body(
    world: *mut SiltWorld,
    mask: *const u8,
    width: u32,
    height: u32,
    pose: SiltPose,
    material: u32,
    id: *mut u64,
) -> bool {
    guard! {
        let world = &mut borrow_mut(world)?.world;
        let body = Body::new(mask_of(mask, width, height)?, pose.into()).with_material(material_of(world, material)?);
        out(id)?.write(world.add_body(body)?.to_bits());
    }
}

/// Lists each material that a body is made of, with its cells as the `fill`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_body_materials(
    world: *const SiltWorld,
    id: u64,
    materials: *mut SiltContent,
    capacity: usize,
    count: *mut usize,
) -> bool {
    guard! {
        let all = borrow(world)?.world.body(BodyId::from_bits(id)).ok_or("there is no such body")?.materials();
        list(all.into_iter().map(|(id, fill)| SiltContent { material: id.index().into(), fill }), materials, capacity, count)?;
    }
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
        let mut body = Body::new(mask_of(mask, width, height)?, pose.into())
            .with_density(density)
            .with_control(choose("control", &[Control::Dynamic, Control::Kinematic, Control::Host], control)?);
        if let Some(mode) = mode_of(buoyancy)? {
            body = body.with_buoyancy(mode);
        }
        out(id)?.write(borrow_mut(world)?.world.add_body(body)?.to_bits());
    }
}

/// Reads a body: call it as `silt_body(world, id, &body)`. A scene's bodies have the ids 0, 1, 2 and so on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_body_sized(world: *const SiltWorld, id: u64, body: *mut SiltBody, size: usize) -> bool {
    guard! {
        let view = borrow(world)?.world.body(BodyId::from_bits(id)).ok_or("the body is gone")?;
        write_sized(view.into(), body, size)?;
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
