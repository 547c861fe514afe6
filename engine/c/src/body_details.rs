//! Listing bodies and joints, and reading all that a game needs to draw them.

use std::ffi::c_char;

use siltwater::{BodyId, BodyView, BuoyancySample, BuoyancySettings, JointId, JointKind, Mask};

use crate::bodies::SiltPose;
use crate::guard::{Result, borrow, borrow_mut, field, guard, list, number_of, out, set_field, slice, text};
use crate::ids::SILT_NO_ID;
use crate::world::SiltWorld;

/// One pixel of a body. Its material is air unless the body is made of matter.
#[repr(C)]
pub struct SiltPixel {
    is_solid: bool,
    color: [u8; 3],
    material: u32,
}

/// A point at which a body feels for liquid.
#[repr(C)]
pub struct SiltSample {
    local_offset: [f32; 2],
    position: [f32; 2],
    surface_distance: f32,
    liquid_density: f32,
    is_submerged: bool,
}

/// A joint's id, its kind and its bodies. SILT_NO_ID stands for the world.
#[repr(C)]
pub struct SiltJointEntry {
    id: u64,
    kind: u32,
    bodies: [u64; 2],
}

/// A material or another body that lies against a body. The one that does not apply is SILT_NO_ID.
#[repr(C)]
pub struct SiltTouch {
    material: u64,
    body: u64,
    /// The share of the outline that a material lies against.
    share: f32,
}

fn body_of(world: &SiltWorld, id: u64) -> Result<BodyView<'_>> {
    Ok(world.world.body(BodyId::from_bits(id)).ok_or("the body is gone")?)
}

fn pixels_of(mask: &Mask) -> impl Iterator<Item = [i32; 2]> + use<> {
    let [width, height] = mask.size().map(|side| side as i32);
    (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
}

/// Lists the ids of all bodies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_bodies(
    world: *const SiltWorld,
    ids: *mut u64,
    capacity: usize,
    count: *mut usize,
) -> bool {
    guard! { list(borrow(world)?.world.bodies().map(|body| body.id().to_bits()), ids, capacity, count)?; }
}

/// Lists its pixels, row by row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_body_pixels(
    world: *const SiltWorld,
    id: u64,
    pixels: *mut SiltPixel,
    capacity: usize,
    count: *mut usize,
) -> bool {
    guard! {
        let body = body_of(borrow(world)?, id)?;
        let material = |at: [i32; 2]| body.material_at(at).map_or(0, |material| material.index().into());
        let all = pixels_of(body.mask()).map(|at| SiltPixel { is_solid: body.mask().get(at), color: body.color_at(at), material: material(at) });
        list(all, pixels, capacity, count)?;
    }
}

/// Lists its samples.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_body_samples(
    world: *const SiltWorld,
    id: u64,
    samples: *mut SiltSample,
    capacity: usize,
    count: *mut usize,
) -> bool {
    guard! {
        let one = |BuoyancySample { local_offset, position, surface_distance, liquid_density, is_submerged, .. }: BuoyancySample| {
            SiltSample { local_offset, position, surface_distance, liquid_density, is_submerged }
        };
        list(body_of(borrow(world)?, id)?.samples().into_iter().map(one), samples, capacity, count)?;
    }
}

/// Lists all that lies against its outline, and gives the highest temperature of that, and whether liquid covers its top.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_body_touches(
    world: *const SiltWorld,
    id: u64,
    hottest: *mut f32,
    is_head_under: *mut bool,
    touches: *mut SiltTouch,
    capacity: usize,
    count: *mut usize,
) -> bool {
    guard! {
        let own = body_of(borrow(world)?, id)?.touches();
        out(hottest)?.write(own.hottest);
        out(is_head_under)?.write(own.is_head_under);
        let materials = own.materials.iter().map(|&(material, share)| SiltTouch { material: material.index().into(), body: SILT_NO_ID, share });
        let bodies = own.bodies.iter().map(|body| SiltTouch { material: SILT_NO_ID, body: body.to_bits(), share: 0.0 });
        list(materials.chain(bodies), touches, capacity, count)?;
    }
}

/// Its pose on the way from the step before the last, at 0, to the last, at 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_pose_between(
    world: *const SiltWorld,
    id: u64,
    fraction: f32,
    pose: *mut SiltPose,
) -> bool {
    guard! { out(pose)?.write(body_of(borrow(world)?, id)?.pose_between(fraction).into()); }
}

/// Its colour in pictures, unless it is made of matter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_set_body_color(world: *mut SiltWorld, id: u64, red: u8, green: u8, blue: u8) -> bool {
    guard! { borrow_mut(world)?.world.set_body_color(BodyId::from_bits(id), [red, green, blue])?; }
}

/// Lists the mask of a PNG file for `silt_add_body`, and gives its size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_mask_from_png(
    bytes: *const u8,
    length: usize,
    size: *mut [u32; 2],
    mask: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> bool {
    guard! {
        let read = Mask::from_png(slice(bytes, length)?)?;
        out(size)?.write(read.size());
        list(pixels_of(&read).map(|at| read.get(at).into()), mask, capacity, count)?;
    }
}

/// Reads a number of a scene's table `buoyancy` by its name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_buoyancy_get(world: *const SiltWorld, name: *const c_char, value: *mut f64) -> bool {
    guard! { out(value)?.write((field::<BuoyancySettings>(text(name)?)?.get)(&borrow(world)?.world.buoyancy_settings())); }
}

/// Sets it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_buoyancy_set(world: *mut SiltWorld, name: *const c_char, value: f64) -> bool {
    guard! {
        let world = &mut borrow_mut(world)?.world;
        let mut settings = world.buoyancy_settings();
        set_field(&mut settings, text(name)?, value)?;
        world.set_buoyancy_settings(settings)?;
    }
}

/// Lists all joints.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_joints(
    world: *const SiltWorld,
    joints: *mut SiltJointEntry,
    capacity: usize,
    count: *mut usize,
) -> bool {
    guard! {
        let kinds = [JointKind::Hinge, JointKind::Rope, JointKind::Spring, JointKind::Slider, JointKind::Weld];
        let all = borrow(world)?.world.joints().map(|joint| SiltJointEntry {
            id: JointId::to_bits(joint.id()),
            kind: number_of(&kinds, joint.kind()),
            bodies: joint.bodies().map(|body| body.map_or(SILT_NO_ID, BodyId::to_bits)),
        });
        list(all, joints, capacity, count)?;
    }
}
