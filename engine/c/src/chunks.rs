//! Reading many cells at once.

use std::ptr::null;

use siltwater::ChunkView;

use crate::cells::material_of;
use crate::guard::{Result, borrow, borrow_mut, guard, list, out};
use crate::shapes::SiltRect;
use crate::shapes::SiltShape;
use crate::world::SiltWorld;

/// At rest.
pub const SILT_MOTION_STATIC: u32 = 0;
/// Falling freely.
pub const SILT_MOTION_FALLING: u32 = 1;
/// Moving along a support.
pub const SILT_MOTION_SLIDING: u32 = 2;
/// Moving unlike its neighbours.
pub const SILT_MOTION_TURBULENT: u32 = 3;

/// The planes of one chunk, of 64 x 64 cells row by row. `heat` is in degrees over the ambient, and it and `values` are null
/// where they are all zeros. They last until the world is next changed.
#[repr(C)]
pub struct SiltChunk {
    area: SiltRect,
    is_awake: bool,
    materials: *const u8,
    fills: *const f32,
    velocities: [*const f32; 2],
    pressures: *const f32,
    shades: *const u8,
    heat: *const f32,
    values: *const f32,
}

/// So much of a material.
#[repr(C)]
pub struct SiltContent {
    pub(crate) material: u32,
    pub(crate) fill: f32,
}

fn chunk_at(world: &SiltWorld, place: [i32; 2]) -> Result<ChunkView<'_>> {
    let view = world.world.chunk(place).ok_or("there is no chunk here: it is all air, or beyond the bounds")?;
    view.unpack()?;
    Ok(view)
}

/// Lists the areas of the chunks that hold anything.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_chunks(
    world: *const SiltWorld,
    areas: *mut SiltRect,
    capacity: usize,
    count: *mut usize,
) -> bool {
    guard! { list(borrow(world)?.world.chunks().map(|chunk| chunk.area().into()), areas, capacity, count)?; }
}

/// Borrows the chunk of a cell. It fails where `silt_chunks` lists none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_chunk(world: *const SiltWorld, x: i32, y: i32, chunk: *mut SiltChunk) -> bool {
    guard! {
        let view = chunk_at(borrow(world)?, [x, y])?;
        out(chunk)?.write(SiltChunk {
            area: view.area().into(),
            is_awake: view.is_awake(),
            materials: view.materials().as_ptr(),
            fills: view.fills().as_ptr(),
            velocities: view.velocities().map(<[f32]>::as_ptr),
            pressures: view.pressures().as_ptr(),
            shades: view.shades().as_ptr(),
            heat: view.heat().map_or(null(), <[f32]>::as_ptr),
            values: view.values().map_or(null(), <[f32]>::as_ptr),
        });
    }
}

/// Lends a chunk's plane of one gas, or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_chunk_gas(
    world: *const SiltWorld,
    x: i32,
    y: i32,
    material: u32,
    shares: *mut *const f32,
) -> bool {
    guard! {
        let world = borrow(world)?;
        let shares = out(shares)?;
        let gas = material_of(&world.world, material)?;
        shares.write(chunk_at(world, [x, y])?.gases().find(|plane| plane.0 == gas).map_or(null(), |plane| plane.1.as_ptr()));
    }
}

/// Gives the areas whose cells may have changed since the last call. They last until the next.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_take_changed(
    world: *mut SiltWorld,
    areas: *mut *const SiltRect,
    count: *mut usize,
) -> bool {
    guard! {
        let SiltWorld { world, changed, .. } = borrow_mut(world)?;
        let areas = out(areas)?;
        let count = out(count)?;
        *changed = world.take_changed().into_iter().map(SiltRect::from).collect();
        areas.write(changed.as_ptr());
        count.write(changed.len());
    }
}

/// Lists each material in a cell.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_contents(
    world: *const SiltWorld,
    x: i32,
    y: i32,
    contents: *mut SiltContent,
    capacity: usize,
    count: *mut usize,
) -> bool {
    guard! { list(borrow(world)?.world.contents([x, y]).map(|(id, fill)| SiltContent { material: id.index().into(), fill }), contents, capacity, count)?; }
}

/// The cells of one material in an area.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_amount_in(
    world: *const SiltWorld,
    shape: SiltShape,
    material: u32,
    amount: *mut f64,
) -> bool {
    guard! {
        let world = &borrow(world)?.world;
        out(amount)?.write(world.amount_in(shape.shape()?, material_of(world, material)?));
    }
}

/// The speed of the fastest cell or speck. It reads every cell.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_top_speed(world: *const SiltWorld, speed: *mut f32) -> bool {
    guard! { out(speed)?.write(borrow(world)?.world.top_speed()); }
}
