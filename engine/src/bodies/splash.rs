//! A body that has moved too far for pressure to make room for it. If it did so by its own speed, it splashes.

use glam::Vec2;
use siltwater_kernels::cell::{Nature, Place};
use siltwater_kernels::settings::top_speed;

use super::{Buoyancy, Control};
use crate::flight::Throw;
use crate::shape::centre_of;
use crate::world::State;

/// The share of the liquid in its way that a body brings to its own speed. It is half the coefficient of drag.
const ENTRAINED: f32 = 0.5;
/// The speed of the surface right beside the body, over the body's, and how far it leans away from that.
const CROWN_SPEED: f32 = 0.9;
const CROWN_LEAN: f32 = 0.45;
/// Slower liquid stays in the grid. Faster liquid that stayed would be in the way of the crown.
const SLOWEST_SPRAY: f32 = 0.1;
/// The share by which the velocity of its drops differs.
const SPRAYING: f32 = 0.2;

impl State {
    /// Carries the liquid under a body to the surface. `crowded` is working memory.
    pub(super) fn make_room_for(&mut self, slot: usize, is_new: bool, crowded: &mut Vec<Place>) {
        let (Some(body), grid) = (&self.bodies.slots[slot], &self.grid) else { return };
        let (cover_at, velocity) = (body.cover_in(&body.pose), Vec2::from(body.pose.velocity));
        crowded.clear();
        let cells = body.bounds(&body.pose, 1.0).clipped(grid.interior()).cells();
        crowded.extend(cells.filter(|&place| grid.matter_at(place).0.flows() && cover_at(centre_of(place)) > 0.0));
        drop(cover_at);
        let splashes = !is_new && self.outruns_grid(velocity);
        let (struck, mut risen) = (splashes.then(|| self.struck_liquid(crowded)).flatten(), Vec::new());
        self.grid.displace_liquid(crowded, |place| risen.extend(splashes.then_some(place)));
        crowded.iter().for_each(|&place| self.grid.change_growth(place, |_| 0.0));
        if let Some(struck) = struck {
            self.brake(slot, &struck);
            self.raise_crown(&struck, velocity, &risen);
        }
    }

    fn struck_liquid(&self, crowded: &[Place]) -> Option<Struck> {
        let (mut mass, mut moment, mut momentum, mut corners) = (0.0, Vec2::ZERO, Vec2::ZERO, [Vec2::MAX, Vec2::MIN]);
        for &place in crowded {
            let (cell, point) = (self.grid.cell(place), centre_of(place));
            let own = self.grid.surplus(place) * self.materials.table[usize::from(cell.material)].density;
            (mass, moment, momentum) = (mass + own, moment + point * own, momentum + Vec2::from(cell.velocity) * own);
            corners = if own > 0.0 { [corners[0].min(point), corners[1].max(point)] } else { corners };
        }
        (mass > 0.0).then(|| Struck {
            mass,
            centre: moment / mass,
            velocity: momentum / mass,
            width: corners[0].distance(corners[1]) + 1.0,
        })
    }

    /// As in a collision in which the two stick together.
    fn brake(&mut self, slot: usize, struck: &Struck) {
        let settings = self.bodies.settings;
        let feels = |body: &&mut super::Placed| {
            body.traits.control == Control::Dynamic && body.mode(&settings) != Buoyancy::None
        };
        let Some(body) = self.bodies.slots[slot].as_mut().filter(feels) else { return };
        let arm = struck.centre - Vec2::from(body.pose.position);
        let (way, speed) = (struck.velocity - body.pose.velocity_at(arm)).normalize_and_length();
        let give = 1.0 / (ENTRAINED * struck.mass) + 1.0 / body.mass() + arm.perp_dot(way).powi(2) / body.inertia();
        body.push(way * (speed / give), arm.perp_dot(way) * (speed / give));
    }

    /// The surface rises fastest beside the body, and less by the square of the distance, as in flow round a cylinder.
    fn raise_crown(&mut self, struck: &Struck, velocity: Vec2, risen: &[Place]) {
        let (up, mut throws) = (-self.gravity.at(struck.centre).normalize_or(velocity.normalize()), Vec::new());
        for &place in risen {
            let (away, distance) = (centre_of(place) - struck.centre).normalize_and_length();
            let speed = CROWN_SPEED * velocity.length() * (struck.width / distance.max(struck.width)).powi(2);
            let way = up
                + (away + velocity.normalize()).reject_from_normalized(up) * CROWN_LEAN
                + self.scatter_at(place) * SPRAYING;
            let throw = Throw { place, velocity: way.normalize_or_zero() * speed };
            if self.grid.matter_at(place).0.flows() {
                let carried = throw.velocity.clamp_length_max(top_speed(&self.settings));
                self.grid.set_velocity(place, carried.into());
                throws.extend((speed > SLOWEST_SPRAY).then_some(throw));
            }
        }
        self.throw(&mut throws, struck.centre);
    }
}

/// The liquid that a body has run into during a pass.
struct Struck {
    mass: f32,
    centre: Vec2,
    velocity: Vec2,
    width: f32,
}
