//! What becomes of a speck that hits something: it glances off, or rejoins the grid and hands on its momentum.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use siltwater_kernels::base::random::Dice;
use siltwater_kernels::base::settings::{launch_speed, top_speed};
use siltwater_kernels::cell::material::Material;
use siltwater_kernels::cell::{Cell, Cover, Nature, Place, QUANTUM};
use siltwater_kernels::solvers::flight::{HEADROOM, Speck};

use super::launch::scatter;
use crate::base::emitter::Emitter;
use crate::base::gravity::down_at;
use crate::base::ray::{Crossing, Ray};
use crate::base::shape::{cell_at, centre_of};
use crate::grid::{Line, quanta, rounded};
use crate::ops::sounds::Landing;
use crate::state::State;
use crate::systems::flight::is_drained;

/// Liquid runs on along a face that it meets at less than this slope, with the second figure of its speed.
const GLANCING: f32 = 0.3;
const SKID: f32 = 0.95;
/// A slower rebound is dropped.
const LEAST_BOUNCE: f32 = 0.12;
/// Liquid splashes from this many times the speed of launch. So much of it rebounds, at up to so much of its speed.
const SPLASH_SPEED: f32 = 2.2;
const SPLASH_SHARE: f32 = 0.12;
const REBOUND: f32 = 0.4;
/// A smaller drop does not splash, so that splashing ends.
const SMALLEST_SPLASH: f32 = 0.15;
/// How many cells deep a blow is passed on.
const BLOW_DEPTH: f32 = 8.0;
/// How far back along its path a speck looks for room before it looks around, and a grain after that. If it went far
/// first, a stream would flow back into its tank.
const RETREAT: [f32; 2] = [2.0, 32.0];
const MOST_SEARCHED: usize = 256;
/// What an open cell counts for in a grain's search, since its liquid may not give way.
const LIKELY_ROOM: f32 = 0.25;
/// The passes between two such searches for a speck that has found none.
const RETRY_INTERVAL: u64 = 32;
/// A drop that then finds none is pressed into liquid that is less full than the second figure, so much to a cell.
const PRESSED: f32 = 1.0 / 512.0;
const MOST_PRESSED: f32 = 1.005;
/// What is left rises by so many cells. If it is in terrain, or shut into no more than the second figure, it seeps through
/// terrain and bodies too.
const RISE: i32 = 8;
const PORE: usize = 16;

impl State {
    /// Makes a speck's move, and returns what is still in flight of it. Drops that it throws up go to `spray`.
    pub(crate) fn collide(
        &mut self,
        speck: Speck,
        drains: &[Emitter],
        spray: &mut Vec<Speck>,
        landings: Option<&mut Vec<Landing>>,
    ) -> Option<Speck> {
        let start = speck.position;
        let way = speck.velocity * self.flight_stride() as f32;
        if self.grid.is_paused_at(cell_at(start)) {
            Arc::make_mut(&mut self.specks.parked).push(speck);
            return None;
        }
        let is_suspended = self.is_suspended(&speck);
        if !is_suspended && !self.grid.is_airy(cell_at(start)) {
            return self.rise_out_of_bed(speck).or_else(|| self.land_buried(speck));
        }
        if is_drained(drains, speck.material, cell_at(start)) {
            return self.land(speck);
        }
        if is_suspended {
            return self.meet_bed(speck);
        }
        let stops =
            |entered: &Crossing| !self.grid.is_airy(entered.place) || is_drained(drains, speck.material, entered.place);
        let Some(hit) = Ray::new(start, start + way).find(stops) else {
            return Some(Speck { position: start + way, ..speck });
        };
        let is_drain = self.grid.is_airy(hit.place);
        let centre = centre_of(hit.place) - if is_drain { Vec2::ZERO } else { hit.step.as_vec2() };
        let mut speck = Speck { position: (start + way * hit.fraction).clamp(centre - 0.49, centre + 0.49), ..speck };
        if !is_drain {
            let glance = self.glance(&speck, hit);
            landings.into_iter().for_each(|landings| landings.extend(self.landing_of(&speck, hit.place, glance)));
            if let Some(velocity) = glance {
                return Some(Speck { velocity, ..speck });
            }
            let entered = Speck {
                position: speck.position.clamp(centre_of(hit.place) - 0.49, centre_of(hit.place) + 0.49),
                ..speck
            };
            if self.is_suspended(&entered) {
                return Some(entered);
            }
            let on_body = self.hit_body(hit.place, &speck);
            let mut momentum = self.surplus_momentum(&speck);
            if let Some(drop) = self.splash(&speck, hit) {
                momentum +=
                    (speck.velocity.clamp_length_max(top_speed(&self.settings)) - drop.velocity) * self.mass_of(&drop);
                speck.fill -= drop.fill;
                spray.push(drop);
            }
            match on_body {
                Some(velocity) => speck.velocity = velocity,
                None => self.strike(hit.place, momentum, speck.velocity.length()),
            }
        }
        self.land(speck)
    }

    fn material_of(&self, speck: &Speck) -> &Material {
        &self.materials.table[usize::from(speck.material)]
    }

    fn mass_of(&self, speck: &Speck) -> f32 {
        speck.fill * self.material_of(speck).density
    }

    /// What it has beyond what the grid can carry.
    fn surplus_momentum(&self, speck: &Speck) -> Vec2 {
        (speck.velocity - speck.velocity.clamp_length_max(top_speed(&self.settings))) * self.mass_of(speck)
    }

    /// The velocity with which a speck flies on from a wall or terrain, if it bounces, is still too fast for the grid, or is a
    /// grain with a long way down.
    fn glance(&self, speck: &Speck, hit: Crossing) -> Option<Vec2> {
        if !self.grid.matter_at(hit.place).0.is_fixed() {
            return None;
        }
        let obstacle = self.grid.material_at(hit.place);
        let own = self.material_of(speck);
        let inward = hit.step.as_vec2();
        let closing = speck.velocity.dot(inward);
        let (along, speed) = (speck.velocity - inward * closing).normalize_and_length();
        let velocity = if own.phase.is_liquid() {
            along * if closing < GLANCING * speed { speed * SKID } else { 0.0 }
        } else {
            let bounce =
                own.elasticity * self.materials.table[usize::from(obstacle)].elasticity * self.settings.elasticity;
            let grip = own.kinetic_friction * self.settings.friction * (1.0 + bounce) * closing;
            along * (speed * SKID - grip).max(0.0) - inward * (closing * bounce)
        };
        let bounces = -velocity.dot(inward) > LEAST_BOUNCE;
        // In the grid it would only gather speed to take off again.
        let falls_on = || {
            let place = cell_at(speck.position);
            let below = Line { first: place, step: down_at(&self.gravity, place).0, length: HEADROOM as i32 + 1 };
            own.phase.is_grain() && (1..below.length).all(|depth| self.grid.is_airy(below.at(depth)))
        };
        (bounces || self.outruns_grid(velocity) || falls_on()).then_some(velocity)
    }

    /// The part of a fast drop that rebounds.
    fn splash(&self, speck: &Speck, hit: Crossing) -> Option<Speck> {
        let speed = speck.velocity.length();
        let outward = -hit.step.as_vec2();
        let splashes = speck.fill >= SMALLEST_SPLASH && speed > SPLASH_SPEED * launch_speed(&self.settings);
        (splashes && self.material_of(speck).phase.flows()).then(|| {
            let chance = scatter(Dice::new(self.seed, self.steps).with(speck.position.x.to_bits().into()));
            let velocity = (outward * (0.6 + 0.2 * chance.y) + outward.perp() * (0.6 * chance.x)) * (REBOUND * speed);
            Speck { velocity, fill: rounded(speck.fill * SPLASH_SHARE), ..*speck }
        })
    }

    /// The velocity of a speck once it has hit the body over a cell, if there is one.
    fn hit_body(&mut self, place: Place, speck: &Speck) -> Option<Vec2> {
        let mass = (self.grid.covered(place) >= Cover::BEARING).then(|| self.mass_of(speck))?;
        self.bodies.strike(centre_of(place), mass, speck.velocity)
    }

    /// Hands momentum to the matter from a cell on, as much to each as the grid can carry, or to the body that is met.
    /// It comes at `speed`.
    fn strike(&mut self, first: Place, mut momentum: Vec2, speed: f32) {
        let onward = Ray::ahead(centre_of(first), momentum, BLOW_DEPTH).map(|entered| entered.place);
        for place in [first].into_iter().chain(onward) {
            if momentum.length_squared() < 1e-8 || self.grid.is_paused_at(place) {
                return;
            }
            if self.grid.covered(place) >= Cover::BEARING {
                _ = self.bodies.strike(centre_of(place), momentum.length() / speed, momentum.normalize() * speed);
                return;
            }
            let Some((chunk, index)) = self.grid.find(place) else { return };
            // A bed passes a blow on to the ground.
            let phase = chunk.phase_at(index);
            if !phase.is_movable() || (phase.is_particle() && chunk.get(index).is_supported()) {
                return;
            }
            let density = self.materials.table[usize::from(chunk.material(index))].density;
            let before = Vec2::from(chunk.velocity(index));
            let mass = chunk.fill(index) * density;
            let velocity = (before + momentum / mass).clamp_length_max(top_speed(&self.settings));
            momentum -= (velocity - before) * mass;
            self.grid.set_velocity(place, velocity.into());
        }
    }

    /// A speck that other matter or a body has closed over. One that has lain there tries only now and then.
    fn land_buried(&mut self, speck: Speck) -> Option<Speck> {
        let place = cell_at(speck.position);
        let pass = self.passes.count;
        let has_lain =
            speck.velocity.length() <= 1.01 * self.gravity.at(speck.position).length() * self.flight_stride() as f32;
        if has_lain && !(pass + (place[0] + place[1]) as u64).is_multiple_of(RETRY_INTERVAL) {
            return self.seat(place, Speck { velocity: Vec2::ZERO, ..speck });
        }
        if let Some(velocity) = (!has_lain).then(|| self.hit_body(place, &speck)).flatten() {
            return self.land(Speck { velocity, ..speck });
        }
        self.strike(place, self.surplus_momentum(&speck), speck.velocity.length());
        let left = self.land(speck)?;
        if has_lain { self.press_in(left).map(|left| self.risen(left)) } else { Some(left) }
    }

    /// Presses a drop that has waited in vain into the liquid around it, and returns the rest.
    fn press_in(&mut self, mut speck: Speck) -> Option<Speck> {
        let (phase, mut pool) = (self.material_of(&speck).phase, Vec::new());
        self.grid.search(&[cell_at(speck.position)], |place, _| {
            let is_wet = phase.flows() && self.grid.matter_at(place).0.flows() && !self.grid.is_paused_at(place);
            let yields = is_wet && self.grid.level(place).is_some_and(|level| level < MOST_PRESSED);
            pool.extend(yields.then_some(place));
            (pool.len() < MOST_SEARCHED).then_some(yields)
        });
        for place in pool {
            let Speck { material, carried, .. } = speck;
            let fill = speck.fill.min(PRESSED);
            self.grid.merge(place, &Cell { phase: phase as u8, material, fill, carried, ..Cell::AIR });
            speck.fill = Some(speck.fill - fill).filter(|&left| left > 0.0)?;
        }
        Some(speck)
    }

    /// Where a speck that has waited in vain looks for room next.
    fn risen(&self, speck: Speck) -> Speck {
        let first = cell_at(speck.position);
        let is_solid =
            |place: Place| self.grid.matter_at(place).0.is_fixed() || self.grid.covered(place) >= Cover::FIRM;
        let down = IVec2::from(down_at(&self.gravity, first).0);
        let (mut room, mut seen, mut highest) = (0, 0, first);
        self.grid.search(&[first], |place, _| {
            let is_higher = (IVec2::from(place) - IVec2::from(highest)).dot(down) < 0;
            highest = if is_higher && !is_solid(place) && !self.grid.is_paused_at(place) { place } else { highest };
            room += usize::from(!is_solid(place) && self.grid.matter_at(place).0.is_open());
            seen += 1;
            (room <= PORE && seen < MOST_SEARCHED).then_some(!is_solid(place))
        });
        let is_shut_in = room <= PORE || self.grid.matter_at(first).0.is_terrain();
        let is_barred = |place: Place| {
            self.grid.matter_at(place).0.is_wall() || self.grid.is_paused_at(place) || (!is_shut_in && is_solid(place))
        };
        let above = Line { first, step: (-down).into(), length: RISE + 1 };
        let mut last = first;
        for place in (1..above.length).map(|height| above.at(height)).take_while(|&place| !is_barred(place)) {
            last = place;
            if self.grid.is_airy(place) {
                break;
            }
        }
        // Under a ledge it goes round.
        Speck { position: centre_of(if last == first { highest } else { last }), ..speck }
    }

    /// Finds room for a speck: in its cell, back along its path, or nearby. What finds none waits, at rest.
    fn land(&mut self, speck: Speck) -> Option<Speck> {
        let first = cell_at(speck.position);
        let mut left = self.seat(first, speck)?;
        // It may leave the body that it is under, but crosses no other.
        let is_under_body = self.grid.covered(first) >= Cover::FIRM;
        let passes = |state: &Self, place: Place| {
            let is_wall = state.grid.matter_at(place).0.is_fixed() || state.grid.is_paused_at(place);
            !is_wall && (is_under_body || state.grid.covered(place) < Cover::FIRM)
        };
        let retreat = |state: &mut Self, mut left: Speck, length: f32| {
            for Crossing { place, .. } in Ray::ahead(speck.position, -speck.velocity, length) {
                if !passes(state, place) {
                    break;
                }
                left = state.seat(place, Speck { position: centre_of(place), ..left })?;
            }
            Some(left)
        };
        let flows = self.material_of(&speck).phase.flows();
        left = retreat(self, left, RETREAT[0])?;
        let (mut nearby, mut room) = (Vec::new(), 0.0);
        self.grid.search(&[cell_at(left.position)], |place, _| {
            let goes_on = passes(self, place);
            if goes_on {
                nearby.push(place);
                let for_grain = if self.grid.covered(place) < Cover::BEARING { LIKELY_ROOM } else { 0.0 };
                room +=
                    self.grid.level(place).map_or(0.0, |level| if flows { (1.0 - level).max(0.0) } else { for_grain });
            }
            (nearby.len() < MOST_SEARCHED && room <= left.fill).then_some(goes_on)
        });
        for place in nearby {
            left = self.seat(place, left)?;
        }
        Some(Speck { velocity: Vec2::ZERO, ..retreat(self, left, if flows { 0.0 } else { RETREAT[1] })? })
    }

    /// Puts as much of a speck into a cell as fits, and returns the rest.
    pub(crate) fn seat(&mut self, place: Place, speck: Speck) -> Option<Speck> {
        let phase = self.material_of(&speck).phase;
        let velocity = speck.velocity.clamp_length_max(top_speed(&self.settings));
        let Some(level) = self.grid.level(place) else { return Some(speck) };
        let cell = Cell {
            phase: phase as u8,
            material: speck.material,
            velocity: velocity.into(),
            carried: speck.carried,
            ..Cell::AIR
        };
        if phase.flows() {
            let fill = (quanta((1.0 - level).max(0.0)) as f32 * QUANTUM).min(speck.fill);
            if fill > 0.0 {
                self.grid.merge(place, &Cell { fill, ..cell });
            }
            return (fill < speck.fill).then_some(Speck { fill: speck.fill - fill, ..speck });
        }
        if self.grid.covered(place) >= Cover::BEARING
            || (self.grid.matter_at(place).1 > 0.0 && !self.clear_liquid(place))
        {
            return Some(speck);
        }
        let com = (speck.position - centre_of(place)).clamp(Vec2::splat(-0.5), Vec2::splat(0.5)).into();
        self.grid.place(place, &Cell { fill: speck.fill, com, shade: speck.shade, ..cell });
        None
    }
}
