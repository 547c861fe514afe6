//! Pictures of the world.

use siltwater_kernels::cell::SIDE;
use siltwater_kernels::picture::{draw_row, heated};

use crate::error::{Error, Result};
use crate::shape::centre_of;
use crate::store::Unpacker;
use crate::{MaterialId, Rect, View, World};
use glam::Vec2;

/// The pixels of a viewport.
pub(crate) struct Canvas<'a> {
    pub(crate) viewport: Rect,
    pixels: &'a mut [[u8; 4]],
}

impl Canvas<'_> {
    /// The pixels of one row of `area`, which lies within the viewport.
    fn row(&mut self, area: Rect, y: i32) -> &mut [[u8; 4]] {
        let first = y.abs_diff(self.viewport.y) as usize * self.viewport.width as usize
            + area.x.abs_diff(self.viewport.x) as usize;
        &mut self.pixels[first..first + area.width as usize]
    }

    /// Lays `color` over each cell of `area`, as thickly as `opacity` says for the cell's centre.
    pub(crate) fn blend(&mut self, area: Rect, color: [u8; 3], opacity: impl Fn(Vec2) -> f32) {
        let area = area.clipped(self.viewport);
        for y in area.rows().filter(|_| area.width > 0) {
            for (x, pixel) in area.columns().zip(self.row(area, y)) {
                mix(pixel, color, opacity(centre_of([x, y])));
            }
        }
    }

    /// The same for one cell.
    pub(crate) fn tint(&mut self, [x, y]: [i32; 2], color: [u8; 3], opacity: f32) {
        if self.viewport.contains([x, y]) {
            mix(&mut self.row(Rect::new(x, y, 1, 1), y)[0], color, opacity);
        }
    }

    fn fill(&mut self, area: Rect, [red, green, blue]: [u8; 3]) {
        let area = area.clipped(self.viewport);
        for y in area.rows().filter(|_| area.width > 0) {
            self.row(area, y).fill([red, green, blue, 255]);
        }
    }
}

fn mix(pixel: &mut [u8; 4], color: [u8; 3], opacity: f32) {
    for (channel, value) in pixel.iter_mut().zip(color) {
        *channel = (f32::from(*channel) + (f32::from(value) - f32::from(*channel)) * opacity.clamp(0.0, 1.0)) as u8;
    }
}

impl World {
    /// The areas whose cells may look different since this was last called, in runs of whole chunks. That
    /// holds across a [rewind](World::rewind) too.
    ///
    /// Redraw them with [`World::render_cells`], and draw flying matter, bodies and fish on top yourself.
    pub fn take_changed(&mut self) -> Vec<Rect> {
        let grid = &mut self.state.grid;
        let mut areas: Vec<Rect> =
            grid.take_changed().into_iter().map(|id| grid.area_of(id).clipped(grid.bounds())).collect();
        areas.dedup_by(|next, run| {
            let joins = next.y == run.y && next.x == run.columns().end;
            run.width += if joins { next.width } else { 0 };
            joins
        });
        areas
    }

    /// Draws the cells, flying matter, bodies and fish of `viewport` into `rgba`, one pixel of four bytes for each, row by row.
    ///
    /// The viewport may reach beyond the world, where all is wall.
    pub fn render(&self, view: View, viewport: Rect, rgba: &mut [u8]) -> Result<()> {
        self.render_cells(view, viewport, rgba)?;
        let mut canvas = Canvas { viewport, pixels: rgba.as_chunks_mut().0 };
        self.state.draw_flying(view, &mut canvas);
        let heated = |color: [u8; 3], heat: f32| heated(view, color, heat, self.state.settings.ambient);
        self.state.bodies.draw(&mut canvas, &self.state.materials.table, self.bounds(), heated);
        self.state.fish.draw(&mut canvas);
        Ok(())
    }

    /// As [`World::render`], with only the cells.
    pub fn render_cells(&self, view: View, viewport: Rect, rgba: &mut [u8]) -> Result<()> {
        let needed = 4 * u128::from(viewport.width) * u128::from(viewport.height);
        if rgba.len() as u128 != needed {
            return Err(Error::new(format!("the viewport needs {needed} bytes, and the buffer has {}", rgba.len())));
        }
        let (grid, materials) = (&self.state.grid, &self.state.materials.table);
        let mut canvas = Canvas { viewport, pixels: rgba.as_chunks_mut().0 };
        let (inside, wall) = (viewport.clipped(grid.interior()), materials[usize::from(MaterialId::WALL.0)].color);
        if inside != viewport {
            canvas.pixels.fill([wall[0], wall[1], wall[2], 255]);
        }
        let mut unpacker = Unpacker::default();
        for id in grid.chunks_in(inside) {
            let area = grid.area_of(id).clipped(inside);
            let Some(chunk) = grid.chunk(id) else {
                canvas.fill(area, materials[0].color);
                continue;
            };
            let (cells, _) = unpacker.planes(chunk);
            for y in area.rows() {
                let pixels = draw_row(
                    self.machinery.isa,
                    view,
                    materials,
                    self.state.settings.ambient,
                    cells,
                    grid.on_map([grid.area_of(id).x, y]),
                );
                canvas.row(area, y).copy_from_slice(&pixels[area.x as usize % SIDE..][..area.width as usize]);
            }
        }
        Ok(())
    }
}
