//! The cover that a bank of grains gives to a body behind it.

use glam::Vec2;
use siltwater_kernels::cell::Nature;

use super::Burst;
use crate::base::ray::Ray;
use crate::state::State;

/// So many cells of grains halve a blast.
const HALVING: f32 = 8.0;
/// The rays in each quarter of a turn.
const RAYS: usize = 32;

/// For each ray from the middle of a blast, the distances of the grains on it.
pub(super) struct Cover {
    centre: Vec2,
    rays: Vec<Vec<f32>>,
}

/// Rays are evenly spaced on a diamond, which needs no arc tangent. This is where one meets it, from 0 to 4.
fn turn_of(way: Vec2) -> f32 {
    let side = way.x / way.abs().element_sum().max(1e-6);
    if way.y >= 0.0 { 1.0 - side } else { 3.0 + side }
}

impl Cover {
    /// The share of the blast that gets to a point.
    pub(super) fn share_at(&self, point: Vec2) -> f32 {
        let way = point - self.centre;
        let ray = self.rays.get((turn_of(way) * RAYS as f32 + 0.5) as usize % (4 * RAYS));
        HALVING / (HALVING + ray.map_or(0, |ray| ray.partition_point(|&distance| distance < way.length())) as f32)
    }
}

impl State {
    /// It is taken before the blast has made debris of its own.
    pub(super) fn cover_from(&self, burst: &Burst) -> Cover {
        let (centre, area) = (burst.target.centre(), burst.target.bounds());
        let reach = burst.target.shape.half[0].min(self.grid.bounds().width.max(self.grid.bounds().height) as f32);
        let ray = |nth: usize| {
            let turn = nth as f32 / RAYS as f32;
            let side = if turn <= 2.0 { 1.0 - turn } else { turn - 3.0 };
            let way = Vec2::new(side, (1.0 - side.abs()).copysign(2.0 - turn));
            Ray::ahead(centre, way, reach)
                .filter(|entered| self.grid.matter_at(entered.place).0.is_grain())
                .map(|entered| entered.fraction * reach)
                .collect()
        };
        let count = if self.bodies.near(area).next().is_some() { 4 * RAYS } else { 0 };
        Cover { centre, rays: (0..count).map(ray).collect() }
    }
}
