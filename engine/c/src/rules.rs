//! Rules of the host's own.

use std::ffi::{c_char, c_void};

use siltwater::{MaterialId, Neighbourhood};

use crate::cells::material_of;
use crate::guard::{Result, borrow_mut, guard, out, text};
use crate::world::SiltWorld;

/// The greatest offset that a rule reads or changes, along each axis.
pub const SILT_RULE_REACH: i32 = 8;
const _: () = assert!(SILT_RULE_REACH == Neighbourhood::REACH);

/// The cells around one that has a rule, by their offsets from it. It lasts for one call.
pub struct SiltNear<'a, 'b>(&'a mut Neighbourhood<'b>);

/// A rule. It reads the cells as they were when the step began, and its changes are made all or none. Any thread may call it,
/// several at once, and it must not call the world.
pub type SiltRule = Option<unsafe extern "C" fn(user: *mut c_void, near: *mut SiltNear)>;

/// What a rule reads of a cell.
#[repr(C)]
pub struct SiltNearCell {
    material: u32,
    fill: f32,
    temperature: f32,
    value: f32,
    moisture: f32,
}

/// Gives a material a rule, which is called for each of its cells in every fourth step while something near that changes. Null
/// takes it away. If a rule fails or reaches too far, `silt_step` fails and takes no step. Set rules again after a load.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_set_rule(
    world: *mut SiltWorld,
    material: u32,
    rule: SiltRule,
    user: *mut c_void,
) -> bool {
    let user = user.expose_provenance();
    let call = rule.map(|rule| {
        // SAFETY: the host vouches for its function, on any thread. The neighbourhood outlives the call.
        move |near: &mut Neighbourhood| unsafe {
            rule(std::ptr::with_exposed_provenance_mut(user), &mut SiltNear(near))
        }
    });
    guard! {
        let world = &mut borrow_mut(world)?.world;
        let material = material_of(world, material)?;
        match call {
            Some(call) => world.set_rule(material, call)?,
            None => _ = world.remove_rule(material),
        }
    }
}

/// Gives the rule's own cell in the world, and the offset of the cell below.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_near_place(near: *mut SiltNear, place: *mut [i32; 2], down: *mut [i32; 2]) -> bool {
    guard! {
        let near = &borrow_mut(near)?.0;
        out(place)?.write(near.place());
        out(down)?.write(near.down());
    }
}

/// Reads a cell.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_near_cell(near: *mut SiltNear, x: i32, y: i32, cell: *mut SiltNearCell) -> bool {
    guard! {
        let (near, at) = (&borrow_mut(near)?.0, [x, y]);
        let material = near.material(at).index().into();
        let (temperature, value) = (near.temperature(at), near.value(at));
        out(cell)?.write(SiltNearCell { material, fill: near.fill(at), temperature, value, moisture: near.moisture(at) });
    }
}

fn material_in(near: &mut Neighbourhood, number: u32) -> Result<MaterialId> {
    let found = u8::try_from(number).ok().and_then(|index| near.materials().by_index(index));
    let reason = || format!("there is no material number {number}");
    found.ok_or_else(|| {
        near.fail(reason());
        reason().into()
    })
}

/// Replaces a cell with a whole one of new matter, unless it is of that material already. Air erases.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_near_set_material(near: *mut SiltNear, x: i32, y: i32, material: u32) -> bool {
    guard! {
        let near = &mut *borrow_mut(near)?.0;
        let material = material_in(near, material)?;
        near.set_material([x, y], material);
    }
}

/// Sets the temperature of the matter in a cell.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_near_set_temperature(near: *mut SiltNear, x: i32, y: i32, degrees: f32) -> bool {
    guard! { borrow_mut(near)?.0.set_temperature([x, y], degrees); }
}

/// Sets the value of the matter in a cell.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_near_set_value(near: *mut SiltNear, x: i32, y: i32, value: f32) -> bool {
    guard! { borrow_mut(near)?.0.set_value([x, y], value); }
}

/// Lets the matter of two cells change places.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_near_swap(near: *mut SiltNear, x: i32, y: i32, other_x: i32, other_y: i32) -> bool {
    guard! { borrow_mut(near)?.0.swap([x, y], [other_x, other_y]); }
}

/// Draws a chance that is the same in every run. The rule stays awake to try again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_near_chance(near: *mut SiltNear, probability: f32, happens: *mut bool) -> bool {
    guard! { out(happens)?.write(borrow_mut(near)?.0.chance(probability)); }
}

/// Has the rule called again although nothing near it changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_near_stay_awake(near: *mut SiltNear) -> bool {
    guard! { borrow_mut(near)?.0.stay_awake(); }
}

/// Refuses the step, with a reason.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_near_fail(near: *mut SiltNear, reason: *const c_char) -> bool {
    guard! { borrow_mut(near)?.0.fail(text(reason).unwrap_or("no reason")); }
}
