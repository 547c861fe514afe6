//! A body that has moved too far for pressure to make room for it. If it did so by its own speed, it splashes.

use glam::Vec2;
use siltwater_kernels::base::settings::top_speed;
use siltwater_kernels::cell::{Nature, Place};

use crate::base::shape::centre_of;
use crate::state::State;
use crate::systems::bodies::Buoyancy;
use crate::systems::flight::Throw;

/// The share of the liquid in its way that a body brings to its own speed. It is half the coefficient of drag.
const ENTRAINED: f32 = 0.5;
/// The speed of the surface right beside the body, over the body's, and how far it leans away from that.
const CROWN_SPEED: f32 = 0.9;
const CROWN_LEAN: f32 = 0.45;
/// Slower liquid stays in the grid. Faster liquid that stayed would be in the way of the crown.
const SLOWEST_SPRAY: f32 = 0.1;
/// The share by which the velocity of its drops differs.
const SPRAYING: f32 = 0.2;
/// A pool has risen much if more than one in so many of its cells is new.
const LEAST_RISE: usize = 16;

impl State {
    /// Carries the liquid under a body to the surface. `crowded` is working memory.
    pub(crate) fn make_room_for(&mut self, slot: usize, is_own_motion: bool, crowded: &mut Vec<Place>) {
        let (Some(body), grid) = (&self.bodies.slots[slot], &self.grid) else { return };
        let cover_at = body.cover_in(&body.pose);
        let velocity = Vec2::from(body.pose.velocity);
        crowded.clear();
        let cells = body.bounds(&body.pose, 1.0).clipped(grid.interior()).cells();
        crowded.extend(cells.filter(|&place| grid.matter_at(place).0.flows() && cover_at(centre_of(place)) > 0.0));
        drop(cover_at);
        let splashes = is_own_motion && self.outruns_grid(velocity);
        let struck = splashes.then(|| self.struck_liquid(crowded)).flatten();
        let mut risen = Vec::new();
        if is_own_motion {
            self.brake(slot, crowded);
        }
        self.grid.displace_liquid(crowded, |place| risen.push(place));
        crowded.iter().for_each(|&place| self.grid.change_growth(place, |_| 0.0));
        if let Some(struck) = struck {
            self.raise_crown(&struck, velocity, &risen);
        } else if !is_own_motion {
            self.balance_raised_pool(&risen);
        }
    }

    /// Gives a pool the pressure of its new depth, if a body that was put into it has raised it much. Else it would sag.
    fn balance_raised_pool(&mut self, risen: &[Place]) {
        let mut pool = risen.to_vec();
        let most = risen.len() * LEAST_RISE;
        self.grid.search(risen, |place, _| {
            let flows = self.grid.matter_at(place).0.flows();
            pool.extend(flows.then_some(place));
            (pool.len() < most).then_some(flows)
        });
        if pool.len() < most {
            pool.retain(|&place| self.grid.matter_at(place).0.flows());
            pool.into_iter().for_each(|place| self.grid.refresh(place));
            self.balance_fresh_paint();
        }
    }

    fn struck_liquid(&self, crowded: &[Place]) -> Option<Struck> {
        let mut amount = 0.0;
        let mut moment = Vec2::ZERO;
        let mut corners = [Vec2::MAX, Vec2::MIN];
        for (own, point) in
            crowded.iter().map(|&place| (self.grid.surplus(place), centre_of(place))).filter(|cell| cell.0 > 0.0)
        {
            amount += own;
            moment += point * own;
            corners = [corners[0].min(point), corners[1].max(point)];
        }
        (amount > 0.0).then(|| Struck { centre: moment / amount, width: corners[0].distance(corners[1]) + 1.0 })
    }

    /// As in a collision in which each cell of liquid sticks to the body.
    fn brake(&mut self, slot: usize, crowded: &[Place]) {
        let settings = self.bodies.settings;
        let grid = &self.grid;
        let Some(body) = self.bodies.slots[slot].as_mut().filter(|body| body.mode(&settings) != Buoyancy::None) else {
            return;
        };
        let mut impulse = Vec2::ZERO;
        let mut turn = 0.0;
        let mut give = 1.0;
        for &place in crowded {
            let cell = grid.cell(place);
            let arm = centre_of(place) - Vec2::from(body.pose.position);
            let mass = ENTRAINED * grid.surplus(place) * self.materials.table[usize::from(cell.material)].density;
            let (way, speed) = (Vec2::from(cell.velocity) - body.pose.velocity_at(arm)).normalize_and_length();
            impulse += way * (speed * mass);
            turn += arm.perp_dot(way) * (speed * mass);
            give += mass * (1.0 / body.mass()).max(body.give_in_turning(arm, way));
        }
        body.push(impulse / give, turn / give);
    }

    /// The surface rises fastest beside the body, and less by the square of the distance, as in flow round a cylinder.
    fn raise_crown(&mut self, struck: &Struck, velocity: Vec2, risen: &[Place]) {
        let up = -self.gravity.at(struck.centre).normalize_or(velocity.normalize());
        let mut throws = Vec::new();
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
    centre: Vec2,
    width: f32,
}
