//! Edits in lines, polygons and masks, grids of materials, and receipts.

use siltwater::{Edit, MaterialId, Rect, Region, Shape};

use crate::cells::material_of;
use crate::edits::SiltEdit;
use crate::guard::{Result, borrow, borrow_mut, guard, list, slice};
use crate::shapes::SiltRect;
use crate::world::SiltWorld;

/// In a grid of materials, it leaves a cell alone.
pub const SILT_KEEP: u8 = 255;

/// The cells of one material that a call has added and removed.
#[repr(C)]
pub struct SiltReceiptLine {
    material: u32,
    added: f64,
    removed: f64,
}

fn edit_in(world: &mut SiltWorld, shape: Shape, region: Option<&Region>, edits: &[SiltEdit]) -> Result<()> {
    let world = &mut world.world;
    let edits = edits.iter().map(|edit| edit.edit_in(world, shape)).collect::<Result<Vec<Edit>>>()?;
    match region {
        Some(region) => Ok(world.edit_in(region, &edits)?),
        None => Ok(world.edit(&edits)?),
    }
}

/// As `silt_edit`, within `radius` of the way from one point to another. This and the next two ignore the shapes of the edits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_edit_line(
    world: *mut SiltWorld,
    x: f32,
    y: f32,
    to_x: f32,
    to_y: f32,
    radius: f32,
    edits: *const SiltEdit,
    count: usize,
) -> bool {
    guard! { edit_in(borrow_mut(world)?, Shape::line([x, y], [to_x, to_y], radius), None, slice(edits, count)?)?; }
}

/// Makes edits in a polygon. `points` has an x and a y for each of its corners.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_edit_polygon(
    world: *mut SiltWorld,
    points: *const f32,
    corners: usize,
    edits: *const SiltEdit,
    count: usize,
) -> bool {
    guard! {
        let region = Region::polygon(slice(points.cast(), corners)?)?;
        edit_in(borrow_mut(world)?, region.shape(), Some(&region), slice(edits, count)?)?;
    }
}

/// Makes edits in the cells of an area whose bytes in `mask` are not zero. `bytes` must be its width * height.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_edit_mask(
    world: *mut SiltWorld,
    area: SiltRect,
    mask: *const u8,
    bytes: usize,
    edits: *const SiltEdit,
    count: usize,
) -> bool {
    guard! {
        let area = Rect::from(area);
        let needed = u64::from(area.width) * u64::from(area.height);
        if bytes as u64 != needed {
            return Err(format!("the mask needs {needed} bytes, and has {bytes}").into());
        }
        let mask = slice(mask, bytes)?;
        let index = |[x, y]: [i32; 2]| y.abs_diff(area.y) as usize * area.width as usize + x.abs_diff(area.x) as usize;
        let region = Region::from_fn(area, |place| mask[index(place)] != 0)?;
        edit_in(borrow_mut(world)?, region.shape(), Some(&region), slice(edits, count)?)?;
    }
}

/// Paints each cell of an area with a material of its own, row by row. `bytes` must be its width * height.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_paint_grid(
    world: *mut SiltWorld,
    area: SiltRect,
    materials: *const u8,
    bytes: usize,
) -> bool {
    guard! {
        let world = &mut borrow_mut(world)?.world;
        let material = |&index: &u8| (index != SILT_KEEP).then(|| material_of(world, index.into())).transpose();
        let materials: Vec<Option<MaterialId>> = slice(materials, bytes)?.iter().map(material).collect::<Result<_>>()?;
        world.paint_grid(area.into(), &materials)?;
    }
}

/// Lists what the last call has added and removed that edits, paints, or adds, carves or removes a body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_receipt(
    world: *const SiltWorld,
    lines: *mut SiltReceiptLine,
    capacity: usize,
    count: *mut usize,
) -> bool {
    guard! {
        let all = borrow(world)?.world.receipt().iter();
        list(all.map(|(id, added, removed)| SiltReceiptLine { material: id.index().into(), added, removed }), lines, capacity, count)?;
    }
}
