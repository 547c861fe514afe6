//! Flying matter in pictures.

use siltwater_kernels::cell::HEAT;
use siltwater_kernels::picture::{Style, heated, speck_color};

use super::Specks;
use crate::base::canvas::Canvas;
use crate::base::shape::cell_at;
use crate::grid::Grid;

/// Liquid is drawn along the way of so many steps, up to so many cells. A stream stretches as it falls, and would
/// otherwise look like rows of dots.
const STREAK_STEPS: f32 = 3.0;
pub(crate) const LONGEST_STREAK: f32 = 10.0;
/// The opacity of a whole cell of it beside its streak, which joins a stream up.
const FRINGE: f32 = 0.35;

impl Specks {
    pub(crate) fn draw(&self, grid: &Grid, &Style { view, materials, ambient, .. }: &Style, canvas: &mut Canvas) {
        let seen = canvas.viewport.grown(LONGEST_STREAK as u32);
        for speck in self.iter().filter(|speck| seen.contains(cell_at(speck.position))) {
            let material = &materials[usize::from(speck.material)];
            let (way, speed) = speck.velocity.normalize_and_length();
            let length =
                if material.phase.is_liquid() { (speed * STREAK_STEPS).clamp(1.0, LONGEST_STREAK) } else { 1.0 };
            let color = speck_color(view, material, &speck);
            let opacity = (speck.fill / length.sqrt()).sqrt();
            let color = heated(view, color, speck.carried[HEAT], ambient);
            let places = (0..length.round() as u8).map(|nth| cell_at(speck.position - way * f32::from(nth)));
            for place @ [x, y] in places.take_while(|&place| grid.is_clear(place)) {
                canvas.tint(place, color, opacity);
                if length > 1.0 {
                    let [across, down] = if way.x.abs() < way.y.abs() { [1, 0] } else { [0, 1] };
                    let beside = [[x - across, y - down], [x + across, y + down]].into_iter();
                    beside
                        .filter(|&side| grid.is_clear(side))
                        .for_each(|side| canvas.tint(side, color, FRINGE * speck.fill));
                }
            }
        }
    }
}
