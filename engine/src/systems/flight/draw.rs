//! Flying matter in pictures.

use siltwater_kernels::cell::{HEAT, Nature};
use siltwater_kernels::picture::{Style, heated, speck_color};
use siltwater_kernels::solvers::flight::Speck;

use super::{Specks, is_awash};
use crate::base::canvas::Canvas;
use crate::base::shape::{Rect, cell_at};
use crate::grid::Grid;

/// Liquid is drawn along the way of so many steps, up to so many cells. A stream stretches as it falls, and would
/// otherwise look like rows of dots.
const STREAK_STEPS: f32 = 3.0;
pub(crate) const LONGEST_STREAK: f32 = 10.0;
/// The opacity of a whole cell of it beside its streak, which joins a stream up.
const FRINGE: f32 = 0.35;

/// The opacity of a suspended grain of sand, and of the cloud around one of half its size.
const SUSPENDED: f32 = 0.6;
const CLOUD: f32 = 0.3;

/// A coarse grain is a dot, and a fine one a cloud. Many of those make the liquid muddy.
fn draw_suspended(grid: &Grid, speck: &Speck, color: [u8; 3], size: f32, canvas: &mut Canvas) {
    let [x, y] = cell_at(speck.position);
    let reach: u32 = if size < 1.0 { 2 } else { 1 };
    for place in Rect::new(x, y, 1, 1).grown(reach).cells().filter(|&place| grid.matter_at(place).0.flows()) {
        let distance = ((place[0] - x).pow(2) + (place[1] - y).pow(2)) as f32;
        let cloud = CLOUD * (0.5 / size).min(1.0) / (1.0 + 0.5 * distance);
        canvas.tint(
            place,
            color,
            speck.fill * if distance == 0.0 { (SUSPENDED * size).clamp(cloud, 1.0) } else { cloud },
        );
    }
}

impl Specks {
    pub(crate) fn draw(&self, grid: &Grid, &Style { view, materials, ambient, .. }: &Style, canvas: &mut Canvas) {
        let seen = canvas.viewport.grown(LONGEST_STREAK as u32);
        for speck in self.iter().filter(|speck| seen.contains(cell_at(speck.position))) {
            let material = &materials[usize::from(speck.material)];
            if material.phase.is_grain() && is_awash(grid, cell_at(speck.position)) {
                draw_suspended(grid, &speck, speck_color(view, material, &speck), material.grain_size, canvas);
                continue;
            }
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
