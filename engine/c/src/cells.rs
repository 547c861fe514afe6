//! Reading cells and the ledger.

use std::ffi::c_char;

use siltwater::{BodyId, LooseMatter, MaterialId, World};

use crate::bodies::SILT_NO_ID;
use crate::guard::{Result, borrow, guard, list, out, text};
use crate::shapes::SiltShape;
use crate::world::SiltWorld;

/// What is in one cell.
#[repr(C)]
pub struct SiltCell {
    material: u32,
    fill: f32,
    velocity: [f32; 2],
    pressure: f32,
}

/// A speck in flight, or a pixel of the body that is named.
#[repr(C)]
pub struct SiltLooseMatter {
    position: [f32; 2],
    velocity: [f32; 2],
    material: u32,
    fill: f32,
    body: u64,
}

/// The matter in an area: its amounts, and the liquid's mean pressure and velocity.
#[repr(C)]
pub struct SiltMeasure {
    liquid: f32,
    solid: f32,
    pressure: f32,
    flow: [f32; 2],
}

/// One material's ledger. `now` equals `added - removed`.
#[repr(C)]
pub struct SiltAccount {
    now: f64,
    added: f64,
    removed: f64,
}

pub(crate) fn material_of(world: &World, number: u32) -> Result<MaterialId> {
    Ok(world.materials().iter().nth(number as usize).ok_or_else(|| format!("there is no material number {number}"))?.0)
}

/// The number of the material of that name. Air is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_material(world: *const SiltWorld, name: *const c_char, material: *mut u32) -> bool {
    guard! { out(material)?.write(borrow(world)?.world.materials().id(text(name)?)?.index().into()); }
}

/// Gives the number of specks in flight and of pixels in bodies made of matter, and the first `capacity` of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_loose_matter(
    world: *const SiltWorld,
    matter: *mut SiltLooseMatter,
    capacity: usize,
    count: *mut usize,
) -> bool {
    guard! {
        let all = borrow(world)?.world.loose_matter().map(|LooseMatter { position, velocity, material, fill, body, .. }| {
            SiltLooseMatter { position, velocity, material: material.index().into(), fill, body: body.map_or(SILT_NO_ID, BodyId::to_bits) }
        });
        list(all, matter, capacity, count)?;
    }
}

/// Reads one cell. Beyond the bounds all is wall.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_cell(world: *const SiltWorld, x: i32, y: i32, cell: *mut SiltCell) -> bool {
    guard! {
        let siltwater::CellInfo { material, fill, velocity, pressure, .. } = borrow(world)?.world.cell([x, y]);
        out(cell)?.write(SiltCell { material: material.index().into(), fill, velocity, pressure });
    }
}

/// Reads an area.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_measure(world: *const SiltWorld, shape: SiltShape, measure: *mut SiltMeasure) -> bool {
    guard! {
        let siltwater::Measure { liquid, solid, pressure, flow, .. } = borrow(world)?.world.measure(shape.shape()?);
        out(measure)?.write(SiltMeasure { liquid, solid, pressure, flow });
    }
}

/// Reads one material's ledger.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_account(world: *const SiltWorld, material: u32, account: *mut SiltAccount) -> bool {
    guard! {
        let world = &borrow(world)?.world;
        let siltwater::Account { now, added, removed, .. } = world.account(material_of(world, material)?);
        out(account)?.write(SiltAccount { now, added, removed });
    }
}
