//! Editing, reading and drawing cells.

use std::ffi::c_char;

use siltwater::{BodyId, Edit, Emitter, LooseMatter, MaterialId, Obstacles, Rect, Shape, View, World};

use crate::dwellers::SILT_NO_ID;
use crate::guard::{Result, borrow, borrow_mut, choose, guard, list, out, slice, slice_mut, text};
use crate::world::SiltWorld;

/// A picture of each material in its colour.
pub const SILT_VIEW_MATERIAL: u32 = 0;
/// A picture of pressure.
pub const SILT_VIEW_PRESSURE: u32 = 1;
/// A picture of speed.
pub const SILT_VIEW_SPEED: u32 = 2;
/// A picture of the motion state.
pub const SILT_VIEW_MOTION: u32 = 3;
/// A picture of temperature.
pub const SILT_VIEW_HEAT: u32 = 4;

pub(crate) const VIEWS: [View; 5] = [View::Material, View::Pressure, View::Speed, View::Motion, View::Heat];

/// A rectangle of cells from (x, y) on or, if `radius` is not zero, a disc around (x, y).
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SiltShape {
    pub(crate) x: f32,
    pub(crate) y: f32,
    width: u32,
    height: u32,
    pub(crate) radius: f32,
}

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

/// How a cast ended. If it hit nothing, `fraction` is 1 and `position` its end.
#[repr(C)]
pub struct SiltHit {
    hit: bool,
    fraction: f32,
    position: [f32; 2],
    normal: [f32; 2],
    material: u32,
}

impl SiltShape {
    pub(crate) fn shape(self) -> Result<Shape> {
        match self {
            Self { x, y, .. } if !(x + y).is_finite() => Err("a shape's position must be finite".into()),
            Self { radius, .. } if !(0.0..f32::INFINITY).contains(&radius) => {
                Err(format!("a shape's `radius` must be finite and not negative, not {radius}").into())
            }
            Self { x, y, width, height, radius: 0.0 } => {
                Ok(Shape::rect(x.round() as i32, y.round() as i32, width, height))
            }
            Self { x, y, radius, .. } => Ok(Shape::circle([x, y], radius)),
        }
    }
}

pub(crate) fn material_of(world: &World, number: u32) -> Result<MaterialId> {
    Ok(world.materials().iter().nth(number as usize).ok_or_else(|| format!("there is no material number {number}"))?.0)
}

/// The number of the material of that name. Air is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_material(world: *const SiltWorld, name: *const c_char, material: *mut u32) -> bool {
    guard! { out(material)?.write(borrow(world)?.world.materials().id(text(name)?)?.index().into()); }
}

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

/// Adds `rate` cells of a material in each of the next `steps` steps. With air, it drains that much instead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_emit(
    world: *mut SiltWorld,
    material: u32,
    shape: SiltShape,
    rate: f32,
    steps: u64,
) -> bool {
    guard! {
        let (world, shape) = (&mut borrow_mut(world)?.world, shape.shape()?);
        let emitter = match material_of(world, material)? {
            MaterialId::AIR => Emitter::drain(shape).with_rate(rate),
            material => Emitter::source(material, shape, rate),
        };
        world.add_emitter(emitter.until(world.steps().saturating_add(steps)))?;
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

/// Sweeps an upright box, or a ray if its size is zero, until it meets a solid or a body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_cast(
    world: *const SiltWorld,
    width: f32,
    height: f32,
    from_x: f32,
    from_y: f32,
    to_x: f32,
    to_y: f32,
    hit: *mut SiltHit,
) -> bool {
    guard! {
        let found = borrow(world)?.world.cast_box([width, height], [from_x, from_y], [to_x, to_y], Obstacles::Solids)?;
        out(hit)?.write(match found {
            Some(siltwater::Hit { fraction, position, normal, material, .. }) => {
                SiltHit { hit: true, fraction, position, normal, material: material.index().into() }
            }
            None => SiltHit { hit: false, fraction: 1.0, position: [to_x, to_y], normal: [0.0; 2], material: 0 },
        });
    }
}

/// Draws a viewport as red, green, blue and alpha, one pixel for each cell. `bytes` must be 4 * width * height.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_render(
    world: *const SiltWorld,
    view: u32,
    x: i32,
    y: i32,
    width: u32,
    height: u32,
    rgba: *mut u8,
    bytes: usize,
) -> bool {
    guard! {
        let view = choose("view", &VIEWS, view)?;
        borrow(world)?.world.render(view, Rect::new(x, y, width, height), slice_mut(rgba, bytes)?)?;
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
