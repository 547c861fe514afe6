//! What moves a body: its properties, forces, and the steering of a character.

use std::ffi::c_char;

use siltwater::{Body, BodyId, BodyProperties, Character, Mask, Pose};

use crate::guard::{Result, borrow, borrow_mut, field, guard, out, set_field, text};
use crate::world::SiltWorld;

/// Nothing holds a character up.
pub const SILT_STANCE_AIRBORNE: u32 = 0;
/// It stands on terrain, grains or a body.
pub const SILT_STANCE_STANDING: u32 = 1;
/// On the ground, in shallow liquid.
pub const SILT_STANCE_WADING: u32 = 2;
/// A liquid holds it up.
pub const SILT_STANCE_SWIMMING: u32 = 3;

/// How one body moves, and what it collides with. A friction or a restitution of -1 stands for the world's.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SiltProperties {
    friction: f32,
    restitution: f32,
    damping: f32,
    spin_damping: f32,
    gravity_scale: f32,
    groups: u32,
    collides_with: u32,
    tag: u64,
    locked_rotation: bool,
    sensor: bool,
    reports_blows: bool,
}

/// How a character moves, in cells and steps.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SiltCharacter {
    walk_speed: f32,
    jump_speed: f32,
    swim_speed: f32,
    step_height: f32,
    traction: f32,
    air_control: f32,
    stroke: f32,
}

impl SiltCharacter {
    /// A character with these numbers, and the rest as it is.
    fn over(self, mut own: Character) -> Character {
        SiltCharacter {
            walk_speed: own.walk_speed,
            jump_speed: own.jump_speed,
            swim_speed: own.swim_speed,
            step_height: own.step_height,
            traction: own.traction,
            air_control: own.air_control,
            stroke: own.stroke,
        } = self;
        own
    }
}

fn character_of(world: &SiltWorld, id: u64) -> Result<Character> {
    let body = world.world.body(BodyId::from_bits(id)).ok_or("the body is gone")?;
    Ok(body.character().ok_or("the body is no character")?)
}

/// Reads a body's properties.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_properties(world: *const SiltWorld, id: u64, properties: *mut SiltProperties) -> bool {
    guard! {
        let own = borrow(world)?.world.body(BodyId::from_bits(id)).ok_or("the body is gone")?.properties();
        let BodyProperties { damping, spin_damping, gravity_scale, groups, collides_with, tag, .. } = own;
        out(properties)?.write(SiltProperties {
            friction: own.friction.unwrap_or(-1.0),
            restitution: own.restitution.unwrap_or(-1.0),
            damping, spin_damping, gravity_scale, groups, collides_with, tag,
            locked_rotation: own.locked_rotation,
            sensor: own.sensor,
            reports_blows: own.reports_blows,
        });
    }
}

/// Changes them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_set_properties(world: *mut SiltWorld, id: u64, properties: SiltProperties) -> bool {
    guard! {
        let world = &mut borrow_mut(world)?.world;
        let id = BodyId::from_bits(id);
        let given = properties;
        let mut own = world.body(id).ok_or("the body is gone")?.properties();
        [own.friction, own.restitution] = [given.friction, given.restitution].map(|value| Some(value).filter(|&value| value != -1.0));
        own.damping = given.damping;
        own.spin_damping = given.spin_damping;
        own.gravity_scale = given.gravity_scale;
        own.groups = given.groups;
        own.collides_with = given.collides_with;
        own.tag = given.tag;
        own.locked_rotation = given.locked_rotation;
        own.sensor = given.sensor;
        own.reports_blows = given.reports_blows;
        world.set_properties(id, own)?;
    }
}

/// Reads a number or a switch of a body's properties by its name in scenes, such as `belt_speed` or `one_way`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_property_get(
    world: *const SiltWorld,
    id: u64,
    name: *const c_char,
    value: *mut f64,
) -> bool {
    guard! {
        let properties = borrow(world)?.world.body(BodyId::from_bits(id)).ok_or("the body is gone")?.properties();
        out(value)?.write((field::<BodyProperties>(text(name)?)?.get)(&properties));
    }
}

/// Sets it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_property_set(world: *mut SiltWorld, id: u64, name: *const c_char, value: f64) -> bool {
    guard! {
        let world = &mut borrow_mut(world)?.world;
        let id = BodyId::from_bits(id);
        let mut properties = world.body(id).ok_or("the body is gone")?.properties();
        set_field(&mut properties, text(name)?, value)?;
        world.set_properties(id, properties)?;
    }
}

/// Changes a dynamic body's momentum by (x, y) at once, at a point of the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_apply_impulse(
    world: *mut SiltWorld,
    id: u64,
    x: f32,
    y: f32,
    at_x: f32,
    at_y: f32,
) -> bool {
    guard! { borrow_mut(world)?.world.apply_impulse(BodyId::from_bits(id), [x, y], [at_x, at_y])?; }
}

/// Applies a force at a point in each of the next `steps` steps. The point moves with the body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_apply_force(
    world: *mut SiltWorld,
    id: u64,
    x: f32,
    y: f32,
    at_x: f32,
    at_y: f32,
    steps: u32,
) -> bool {
    guard! { borrow_mut(world)?.world.apply_force(BodyId::from_bits(id), [x, y], [at_x, at_y], steps)?; }
}

/// Applies a torque in each of the next `steps` steps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_apply_torque(world: *mut SiltWorld, id: u64, torque: f32, steps: u32) -> bool {
    guard! { borrow_mut(world)?.world.apply_torque(BodyId::from_bits(id), torque, steps)?; }
}

/// A character that walks, jumps and swims at a pace for one of 5 by 10 cells.
#[unsafe(no_mangle)]
pub extern "C" fn silt_default_character() -> SiltCharacter {
    let Character { walk_speed, jump_speed, swim_speed, step_height, traction, air_control, stroke, .. } =
        Character::default();
    SiltCharacter { walk_speed, jump_speed, swim_speed, step_height, traction, air_control, stroke }
}

/// Adds an upright box around (x, y) that silt_steer moves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_add_character(
    world: *mut SiltWorld,
    width: u32,
    height: u32,
    x: f32,
    y: f32,
    density: f32,
    character: SiltCharacter,
    id: *mut u64,
) -> bool {
    guard! {
        let body = Body::new(Mask::rect(width, height)?, Pose::at([x, y])).with_density(density);
        out(id)?.write(borrow_mut(world)?.world.add_character(body, character.over(Character::default()))?.to_bits());
    }
}

/// Changes how a character moves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_set_character(world: *mut SiltWorld, id: u64, character: SiltCharacter) -> bool {
    guard! {
        let world = borrow_mut(world)?;
        world.world.set_character(BodyId::from_bits(id), character.over(character_of(world, id)?))?;
    }
}

/// Reads any number of a character by its name in scenes, such as `steepest_slope` or `jump_grace`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_character_get(
    world: *const SiltWorld,
    id: u64,
    name: *const c_char,
    value: *mut f64,
) -> bool {
    guard! { out(value)?.write((field::<Character>(text(name)?)?.get)(&character_of(borrow(world)?, id)?)); }
}

/// Sets it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_character_set(world: *mut SiltWorld, id: u64, name: *const c_char, value: f64) -> bool {
    guard! {
        let world = borrow_mut(world)?;
        let mut character = character_of(world, id)?;
        set_field(&mut character, text(name)?, value)?;
        world.world.set_character(BodyId::from_bits(id), character)?;
    }
}

/// Sets the way that a character goes until further notice, from -1 to 1 along each axis, and whether it jumps when it can.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_steer(world: *mut SiltWorld, id: u64, x: f32, y: f32, jump: bool) -> bool {
    guard! { borrow_mut(world)?.world.steer(BodyId::from_bits(id), [x, y], jump)?; }
}
