//! Liquid does not give, so a blast in the depth of a pool throws up its surface.

use glam::{IVec2, Vec2};
use siltwater_kernels::cell::Nature;

use super::Burst;
use crate::base::gravity::down_at;
use crate::base::shape::cell_at;
use crate::state::State;
use crate::systems::flight::Throw;

/// In radii of the blast: the greatest depth that it is felt from, and the thickness that it lifts in the middle.
const DEEPEST: f32 = 6.0;
const THICKNESS: f32 = 0.6;
/// The speed at the surface, for each unit of strength and with no depth.
const LIFT: f32 = 0.25;

impl State {
    pub(super) fn raise_plume(&mut self, burst: &Burst) {
        let (centre, radius) = (IVec2::from(cell_at(burst.target.centre())), burst.target.shape.half[0]);
        if burst.strength <= 0.0 || !self.grid.matter_at(centre.into()).0.flows() {
            return;
        }
        let down = IVec2::from(down_at(&self.gravity, centre.into()).0);
        let reach = (radius as i32).min(self.grid.bounds().width.max(self.grid.bounds().height) as i32);
        for way in [down.perp(), -down.perp()] {
            for aside in i32::from(way != down.perp())..reach {
                let start = centre + way * aside;
                if !self.grid.matter_at(start.into()).0.flows() {
                    break;
                }
                let Ok(top) = self.grid.climb(start.into(), down.into(), (DEEPEST * radius) as usize) else { continue };
                let depth = (start - IVec2::from(top)).dot(down);
                let share = (1.0 - aside as f32 / radius) * radius / (radius + depth as f32);
                let thickness = (THICKNESS * radius * share).ceil();
                for layer in 0..(thickness as i32).min(depth) {
                    let place = (IVec2::from(top) + down * layer).into();
                    let speed = LIFT * burst.strength * share * (1.0 - 0.7 * layer as f32 / thickness);
                    let lean: Vec2 = way.as_vec2() * (0.3 * aside as f32 / radius) + self.scatter_at(place) * 0.1;
                    self.try_launch(Throw {
                        place,
                        velocity: (lean - down.as_vec2()) * (speed / self.material_in(place).density),
                    });
                }
            }
        }
    }
}
