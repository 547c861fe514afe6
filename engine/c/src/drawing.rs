//! Pictures for a game.

use siltwater::{Layer, Painter, Rect, View};

use crate::cells::material_of;
use crate::guard::{borrow, borrow_mut, choose, guard, out, slice_mut};
use crate::shapes::SiltRect;
use crate::world::SiltWorld;

/// Walls and terrain.
pub const SILT_LAYER_GROUND: u32 = 0;
/// Grains and rigid materials in the grid.
pub const SILT_LAYER_GRAINS: u32 = 1;
/// Liquids in the grid.
pub const SILT_LAYER_LIQUIDS: u32 = 2;
/// Smoke, steam and flames.
pub const SILT_LAYER_GASES: u32 = 3;
/// Matter in flight.
pub const SILT_LAYER_FLYING: u32 = 4;
/// Bodies, ropes and springs.
pub const SILT_LAYER_BODIES: u32 = 5;
/// Fish.
pub const SILT_LAYER_FISH: u32 = 6;

const LAYERS: [Layer; 7] =
    [Layer::Ground, Layer::Grains, Layer::Liquids, Layer::Gases, Layer::Flying, Layer::Bodies, Layer::Fish];

/// Draws a world into a buffer that the host keeps, and only where it has changed. Air is transparent.
#[derive(Default)]
pub struct SiltPainter {
    painter: Painter,
    drawn: Vec<SiltRect>,
}

/// As `silt_render`, with only the cells.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_render_cells(
    world: *const SiltWorld,
    view: u32,
    viewport: SiltRect,
    rgba: *mut u8,
    bytes: usize,
) -> bool {
    guard! { borrow(world)?.world.render_cells(choose("view", View::ALL, view)?, viewport.into(), slice_mut(rgba, bytes)?)?; }
}

/// Makes a painter that shows the materials of all layers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_painter_new(painter: *mut *mut SiltPainter) -> bool {
    guard! { out(painter)?.write(Box::into_raw(Box::default())); }
}

/// Frees it. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_painter_free(painter: *mut SiltPainter) {
    guard! { (!painter.is_null()).then(|| Box::from_raw(painter)); };
}

/// Chooses an overlay, or the materials.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_painter_set_view(painter: *mut SiltPainter, view: u32) -> bool {
    guard! { borrow_mut(painter)?.painter.set_view(choose("view", View::ALL, view)?); }
}

/// Shows a layer, or leaves it out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_painter_show(painter: *mut SiltPainter, layer: u32, is_shown: bool) -> bool {
    guard! { borrow_mut(painter)?.painter.show(choose("layer", &LAYERS, layer)?, is_shown); }
}

/// Puts an opaque colour of three bytes behind everything, or with null none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_painter_set_backdrop(painter: *mut SiltPainter, color: *const u8) -> bool {
    guard! { borrow_mut(painter)?.painter.set_backdrop(borrow(color.cast::<[u8; 3]>()).ok().copied()); }
}

/// Draws a material in such a colour, or with null in its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_painter_set_color(
    painter: *mut SiltPainter,
    world: *const SiltWorld,
    material: u32,
    color: *const u8,
) -> bool {
    guard! { borrow_mut(painter)?.painter.set_color(material_of(&borrow(world)?.world, material)?, borrow(color.cast::<[u8; 3]>()).ok().copied()); }
}

/// Makes the next call draw everything, as for a new buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_painter_forget(painter: *mut SiltPainter) -> bool {
    guard! { borrow_mut(painter)?.painter.forget(); }
}

/// Brings `rgba` up to date, which must be as the last call left it, with bodies at `fraction` of the last step. Gives
/// the areas of the world that it has drawn. They last until its next call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_painter_draw(
    painter: *mut SiltPainter,
    world: *mut SiltWorld,
    viewport: SiltRect,
    fraction: f32,
    rgba: *mut u8,
    bytes: usize,
    areas: *mut *const SiltRect,
    count: *mut usize,
) -> bool {
    guard! {
        let SiltPainter { painter, drawn } = borrow_mut(painter)?;
        let areas = out(areas)?;
        let count = out(count)?;
        *drawn = painter.draw(&mut borrow_mut(world)?.world, viewport.into(), fraction, slice_mut(rgba, bytes)?)?.into_iter().map(SiltRect::from).collect();
        areas.write(drawn.as_ptr());
        count.write(drawn.len());
    }
}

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
/// The stress in terrain.
pub const SILT_VIEW_STRESS: u32 = 5;
/// The materials, under streaks of wind.
pub const SILT_VIEW_WIND: u32 = 6;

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
        let view = choose("view", View::ALL, view)?;
        borrow(world)?.world.render(view, Rect::new(x, y, width, height), slice_mut(rgba, bytes)?)?;
    }
}
