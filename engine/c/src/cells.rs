//! Reading cells and the ledger.

use std::ffi::c_char;

use siltwater::{BodyId, CellInfo, LooseMatter, MaterialId, Motion, World};

use crate::guard::{Result, borrow, guard, list_sized, number_of, out, text, write_sized};
use crate::ids::SILT_NO_ID;
use crate::shapes::SiltShape;
use crate::world::SiltWorld;

/// What is in one cell.
#[repr(C)]
pub struct SiltCell {
    material: u32,
    fill: f32,
    velocity: [f32; 2],
    pressure: f32,
    /// In degrees.
    temperature: f32,
    /// The host's own.
    value: f32,
    /// A SILT_MOTION_ constant.
    motion: u32,
    /// The liquid in its pores, in cells.
    moisture: f32,
}

/// A speck in flight, or a pixel of the body that is named.
#[repr(C)]
pub struct SiltLooseMatter {
    position: [f32; 2],
    velocity: [f32; 2],
    material: u32,
    fill: f32,
    body: u64,
    temperature: f32,
    value: f32,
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
    /// The part of `now` that lies in the store of a map.
    stored: f64,
}

pub(crate) fn material_of(world: &World, number: u32) -> Result<MaterialId> {
    let found = u8::try_from(number).ok().and_then(|index| world.materials().by_index(index));
    Ok(found.ok_or_else(|| format!("there is no material number {number}"))?)
}

/// The number of the material of that name. Air is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_material(world: *const SiltWorld, name: *const c_char, material: *mut u32) -> bool {
    guard! { out(material)?.write(borrow(world)?.world.materials().id(text(name)?)?.index().into()); }
}

/// Lists the specks in flight and the pixels of bodies made of matter: call it as `silt_loose_matter`, without `size`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_loose_matter_sized(
    world: *const SiltWorld,
    matter: *mut SiltLooseMatter,
    capacity: usize,
    count: *mut usize,
    size: usize,
) -> bool {
    let one = |LooseMatter { position, velocity, material, fill, body, temperature, value, .. }: LooseMatter| {
        let body = body.map_or(SILT_NO_ID, BodyId::to_bits);
        SiltLooseMatter { position, velocity, material: material.index().into(), fill, body, temperature, value }
    };
    guard! { list_sized(borrow(world)?.world.loose_matter().map(one), matter, size, capacity, count)?; }
}

/// Reads one cell: call it as `silt_cell(world, x, y, &cell)`. Beyond the bounds all is wall.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_cell_sized(
    world: *const SiltWorld,
    x: i32,
    y: i32,
    cell: *mut SiltCell,
    size: usize,
) -> bool {
    guard! {
        let CellInfo { material, fill, velocity, pressure, temperature, value, motion, moisture, .. } = borrow(world)?.world.cell([x, y]);
        let motion = number_of(&[Motion::Static, Motion::Falling, Motion::Sliding, Motion::Turbulent], motion);
        let material = material.index().into();
        write_sized(SiltCell { material, fill, velocity, pressure, temperature, value, motion, moisture }, cell, size)?;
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

/// Reads one material's ledger: call it as `silt_account(world, material, &account)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_account_sized(
    world: *const SiltWorld,
    material: u32,
    account: *mut SiltAccount,
    size: usize,
) -> bool {
    guard! {
        let world = &borrow(world)?.world;
        let siltwater::Account { now, added, removed, stored, .. } = world.account(material_of(world, material)?);
        write_sized(SiltAccount { now, added, removed, stored }, account, size)?;
    }
}
