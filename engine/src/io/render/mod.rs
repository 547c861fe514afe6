//! Pictures of the world.

mod painter;

use siltwater_jobs::StandardFloats;
use siltwater_kernels::cell::SIDE;
use siltwater_kernels::picture::{Layer, Style, View, draw_row};

use crate::base::canvas::Canvas;
use crate::base::error::Result;
use crate::base::materials::MaterialId;
use crate::base::shape::Rect;
use crate::grid::Unpacker;
use crate::state::State;
use crate::world::World;
pub use painter::Painter;

/// Joins each area to the one before it, if that ends where it starts.
fn joined(mut areas: Vec<Rect>) -> Vec<Rect> {
    areas.dedup_by(|next, run| {
        let joins = next.y == run.y && next.x == run.columns().end;
        run.width += if joins { next.width } else { 0 };
        joins
    });
    areas
}

/// # Drawing
impl World {
    /// The areas whose cells may look different since this was last called, in runs of whole chunks. That
    /// holds across a [rewind](World::rewind) too.
    ///
    /// Redraw them with [`World::render_cells`], and draw flying matter, bodies and fish on top yourself.
    pub fn take_changed(&mut self) -> Vec<Rect> {
        let grid = &mut self.state.grid;
        joined(grid.take_changed().into_iter().map(|id| grid.area_of(id).clipped(grid.bounds())).collect())
    }

    /// Draws the cells, flying matter, bodies and fish of `viewport` into `rgba`, one pixel of four bytes for each, row by row.
    ///
    /// The viewport may reach beyond the world, where all is wall.
    pub fn render(&self, view: View, viewport: Rect, rgba: &mut [u8]) -> Result<()> {
        let _floats = StandardFloats::enter();
        let mut canvas = Canvas::new(viewport, rgba)?;
        let style = self.plain_style(view);
        self.draw_cells(&style, viewport, &mut canvas);
        self.draw_movers(&style, None, &mut canvas);
        Ok(())
    }

    /// As [`World::render`], with only the cells.
    pub fn render_cells(&self, view: View, viewport: Rect, rgba: &mut [u8]) -> Result<()> {
        let _floats = StandardFloats::enter();
        self.draw_cells(&self.plain_style(view), viewport, &mut Canvas::new(viewport, rgba)?);
        Ok(())
    }

    fn plain_style(&self, view: View) -> Style<'_> {
        Style::opaque(view, &self.state.materials.table, self.state.settings.ambient)
    }

    /// `part` lies within the canvas.
    fn draw_cells(&self, style: &Style, part: Rect, canvas: &mut Canvas) {
        let grid = &self.state.grid;
        let mut unpacker = Unpacker::default();
        let inside = part.clipped(grid.interior());
        let [red, green, blue] = style.materials[usize::from(MaterialId::WALL.0)].color;
        if inside != part {
            canvas.fill(part, if style.shows(Layer::Ground) { [red, green, blue, 255] } else { style.backdrop });
        }
        for id in grid.chunks_in(inside) {
            let area = grid.area_of(id).clipped(inside);
            let Some(chunk) = grid.chunk(id) else {
                canvas.fill(area, style.backdrop);
                continue;
            };
            let planes = unpacker.planes(chunk);
            for y in area.rows() {
                let pixels = draw_row(self.context.workers.isa, style, planes, grid.on_map([grid.area_of(id).x, y]));
                canvas.row(area, y).copy_from_slice(&pixels[area.x as usize % SIDE..][..area.width as usize]);
            }
        }
        if style.view == View::Stress && style.shows(Layer::Ground) {
            self.draw_stress(inside, canvas);
        } else if style.view == View::Wind {
            self.state.wind.draw(grid, self.state.settings.wind(), inside, canvas);
        }
    }

    /// A structure is right only near its middle, so each serves for no more than nine chunks.
    fn draw_stress(&self, part: Rect, canvas: &mut Canvas) {
        let grid = &self.state.grid;
        let mut left = Vec::from_iter(grid.chunks_in(part).filter(|&id| grid.has_terrain(id) && !grid.is_bedrock(id)));
        while let Some(id) = left.pop() {
            let structure = self.state.structure_around(id);
            let is_served = |other: &mut usize| grid.around(id).contains(&Some(*other)) && structure.covers(*other);
            let chunks = Vec::from_iter(left.extract_if(.., is_served).chain([id]));
            structure.draw(grid, &chunks, part, canvas);
        }
    }

    /// With a `fraction`, bodies are placed between two steps.
    fn draw_movers(&self, style: &Style, fraction: Option<f32>, canvas: &mut Canvas) {
        let State { grid, specks, bodies, fish, .. } = &self.state;
        if style.shows(Layer::Flying) {
            specks.draw(grid, style, canvas);
        }
        if style.shows(Layer::Bodies) {
            bodies.draw(grid, style, fraction.map(|fraction| self.state.moment(fraction)), canvas);
        }
        if style.shows(Layer::Fish) {
            fish.draw(canvas);
        }
    }
}
