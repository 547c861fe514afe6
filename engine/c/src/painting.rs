//! Edits one at a time, and levels from pictures.

use siltwater::{Edit, MaterialId, Rect};

use crate::cells::material_of;
use crate::guard::{Result, borrow_mut, guard, slice};
use crate::shapes::SiltShape;
use crate::world::SiltWorld;

/// Fills an area with a material that moves at (vx, vy). Painting air erases.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_paint(world: *mut SiltWorld, material: u32, shape: SiltShape, vx: f32, vy: f32) -> bool {
    guard! {
        let world = &mut borrow_mut(world)?.world;
        world.edit(&[Edit::paint(material_of(world, material)?, shape.shape()?).with_velocity([vx, vy])])?;
    }
}

/// Changes the velocity of the matter in an area by (x, y) over its density.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_impulse(world: *mut SiltWorld, shape: SiltShape, x: f32, y: f32) -> bool {
    guard! { borrow_mut(world)?.world.edit(&[Edit::impulse(shape.shape()?, [x, y])])?; }
}

/// Breaks what is soft enough round a point, and throws matter away from it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_blast(world: *mut SiltWorld, x: f32, y: f32, radius: f32, strength: f32) -> bool {
    guard! { borrow_mut(world)?.world.edit(&[Edit::blast([x, y], radius, strength)])?; }
}

/// Breaks all in an area that is no harder than `strength`, and leaves the debris there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_dig(world: *mut SiltWorld, shape: SiltShape, strength: f32) -> bool {
    guard! { borrow_mut(world)?.world.edit(&[Edit::dig(shape.shape()?, strength)])?; }
}

/// Takes one liquid or loose material out of an area. With air, it takes all that are not walls or terrain.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_scoop(world: *mut SiltWorld, material: u32, shape: SiltShape) -> bool {
    guard! {
        let world = &mut borrow_mut(world)?.world;
        world.edit(&[Edit::scoop(shape.shape()?, Some(material_of(world, material)?).filter(|&only| only != MaterialId::AIR))])?;
    }
}

/// Paints the opaque pixels of a picture in one material. Terrain keeps their colours. `bytes` must be 4 * width * height.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_paint_picture(
    world: *mut SiltWorld,
    material: u32,
    x: i32,
    y: i32,
    width: u32,
    height: u32,
    rgba: *const u8,
    bytes: usize,
) -> bool {
    guard! {
        let world = &mut borrow_mut(world)?.world;
        world.paint_picture(material_of(world, material)?, Rect::new(x, y, width, height), slice(rgba, bytes)?)?;
    }
}

/// A colour of a level's picture, and the material that it stands for.
#[repr(C)]
pub struct SiltSwatch {
    color: [u8; 3],
    material: u32,
}

/// Paints a level from the bytes of a PNG file, with its first pixel at a cell.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_paint_png(
    world: *mut SiltWorld,
    bytes: *const u8,
    length: usize,
    x: i32,
    y: i32,
    palette: *const SiltSwatch,
    swatches: usize,
) -> bool {
    guard! {
        let world = &mut borrow_mut(world)?.world;
        let palette = slice(palette, swatches)?.iter().map(|swatch| Ok((swatch.color, material_of(world, swatch.material)?)));
        let palette = palette.collect::<Result<Vec<([u8; 3], MaterialId)>>>()?;
        world.paint_png(slice(bytes, length)?, [x, y], &palette)?;
    }
}
