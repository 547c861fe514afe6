//! The overlay of the wind.

use glam::Vec2;
use siltwater_kernels::picture::wind_color;

use super::{Wind, first_cover};
use crate::base::canvas::Canvas;
use crate::base::shape::{Rect, cell_at, centre_of};
use crate::grid::Grid;

/// The cells between two streaks, and the length of one for a speed of 1.
const SPACING: i32 = 8;
const LENGTH: f32 = 24.0;
/// Slower air is not drawn.
const FAINTEST: f32 = 0.01;

impl Wind {
    /// Draws streaks that brighten downwind over a `part` of the canvas.
    pub(crate) fn draw(&self, grid: &Grid, sky: [f32; 2], part: Rect, canvas: &mut Canvas) {
        let near = part.grown(SPACING as u32).clipped(grid.interior());
        let is_on_lattice = |along: &i32| along % SPACING == SPACING / 2;
        for x in near.columns().filter(is_on_lattice) {
            let cover = if sky == [0.0; 2] { 0 } else { first_cover(grid, x) };
            for y in near.rows().filter(is_on_lattice).filter(|&y| grid.matter_at([x, y]).1 < 0.5) {
                let wind = self.at(grid, [x, y]).unwrap_or(if y < cover { sky.into() } else { Vec2::ZERO });
                let (way, speed) = wind.normalize_and_length();
                let cells = if speed < FAINTEST { 0 } else { (3.0 + speed * LENGTH).min(SPACING as f32) as i32 };
                for nth in 0..cells {
                    let place = cell_at(centre_of([x, y]) + way * (nth as f32 - 0.5 * cells as f32));
                    if part.contains(place) {
                        canvas.tint(place, wind_color(speed), (nth + 1) as f32 / cells as f32);
                    }
                }
            }
        }
    }
}
