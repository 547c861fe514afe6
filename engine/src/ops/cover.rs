//! Lays bodies over the cells, and clears the matter from under them.

use glam::Vec2;
use siltwater_kernels::base::settings::{FASTEST_BODY, pass_length};
use siltwater_kernels::cell::marks::cells_of;
use siltwater_kernels::cell::{Cover, Nature, Place, SIDE};
use siltwater_kernels::solvers::thermal::{MOST_GAS, MOST_PRESSED_GAS};
use siltwater_profiling::Stage;

use crate::base::gravity::down_at;
use crate::base::ray::Ray;
use crate::base::shape::{centre_of, sides_of};
use crate::base::workers::Workers;
use crate::grid::ChunkId;
use crate::state::State;
use crate::systems::bodies::Stamps;

impl State {
    /// Brings the cover up to date with the bodies' poses.
    pub(crate) fn cover_cells(&mut self, work: &mut Stamps, workers: &mut Workers) {
        let settings = self.body_settings();
        if self.bodies.slots.is_empty()
            || !work.lay(&mut self.bodies, (&mut self.grid, &self.air.pockets), (&settings, self.passes.count), workers)
        {
            return;
        }
        let _zone = workers.timers.zone(Stage::Cover);
        self.carry_cargo(&work.moved);
        work.stale.iter().for_each(|&id| self.sweep_gas(id));
        let grid = &mut self.grid;
        let Stamps { stale, stamps, crowded, moved, .. } = work;
        let intruded = stamps[..stale.len()].iter().flat_map(|stamp| &stamp.intruded).copied();
        let pass = self.passes.count;
        for place in intruded.clone() {
            let (id, index) = grid.locate(place);
            let Some(cover) = grid.live(id).and_then(|chunk| chunk.cover()) else { continue };
            let is_due = cover.share[index] - cover.growth[index] < Cover::CRUSHING
                || (pass + index as u64 + place[1] as u64).is_multiple_of(RETRY_INTERVAL);
            if is_due && grid.matter_at(place).0.is_particle() && grid.has_exit(place) {
                grid.displace_particle(
                    place,
                    down_at(&self.gravity, place).0,
                    cover.velocity.each_ref().map(|plane| plane[index]),
                );
            }
        }
        for &slot in &*moved {
            let Some(body) = self.bodies.slots[slot].as_mut() else { continue };
            let has_jumped = body.has_jumped();
            let pose = body.pose;
            let speed = Vec2::from(pose.velocity).length() + pose.spin.abs() * body.form.radius;
            let is_own_motion = has_jumped && body.travel() < 1.0 + 2.0 * speed * pass_length(&settings);
            body.stamped = Some(pose);
            if has_jumped && self.grid.nearby(body.bounds(&pose, 1.0)).has_liquid {
                self.make_room_for(slot, is_own_motion, crowded);
            }
        }
        let grid = &mut self.grid;
        stamps[..stale.len()].iter().flat_map(|stamp| &stamp.opened).for_each(|&place| grid.prime(place));
        let mut failures = 0;
        for place in intruded {
            let is_sealed_in = grid.matter_at(place).0.flows() && grid.covered(place) >= Cover::SEALED;
            if is_sealed_in && grid.has_exit(place) && !grid.press_aside(place) && failures < MOST_FAILURES {
                failures += usize::from(!grid.displace_liquid(&[place], drop));
            }
        }
    }

    /// Pushes the gas of a chunk ahead of the bodies that have just closed over it: to the nearest cell with room, or else the emptiest.
    fn sweep_gas(&mut self, id: ChunkId) {
        let Some((chunk, cover)) = self.grid.live(id).and_then(|chunk| Some((chunk, chunk.cover()?))) else { return };
        let Some(gases) = chunk.cells().fields.gas_planes.as_deref() else { return };
        // In the open, smoke that a body passes over is not worth moving.
        let lasts = gases.gases().any(|(gas, _)| self.material(gas).lifetime == 0.0);
        if !lasts && !self.air.pockets.in_chunk(id).any(|pocket| pocket.is_room() && pocket.vapour > 0.0) {
            return;
        }
        let corner = self.grid.area_of(id);
        let is_caught = |&index: &usize| {
            let share = cover.share[index];
            share >= Cover::FIRM && share - cover.growth[index] < Cover::FIRM && gases.total(index) > 0.0
        };
        let with_way = |index: usize| {
            let place = [corner.x + (index % SIDE) as i32, corner.y + (index / SIDE) as i32];
            (place, Vec2::from(cover.velocity.each_ref().map(|plane| plane[index])), gases.total(index))
        };
        for (place, way, amount) in Vec::from_iter(cells_of(&cover.reached).filter(is_caught).map(with_way)) {
            let grid = &self.grid;
            let is_passable = |&other: &Place| !grid.matter_at(other).0.is_fixed() && !grid.is_paused_at(other);
            let beside =
                sides_of(place).into_iter().filter(|&side| (centre_of(side) - centre_of(place)).dot(way) > 0.0);
            let ahead = Ray::ahead(centre_of(place), way, LONGEST_SWEEP).map(|entered| entered.place);
            let is_free = |other: &Place| grid.covered(*other) < Cover::FIRM;
            let Some(exit) = beside.filter(is_passable).chain(ahead.take_while(is_passable)).find(is_free) else {
                continue;
            };
            let mut best = (exit, grid.gas_in(exit) + amount);
            let mut seen = 0;
            if best.1 > MOST_GAS {
                grid.search(&[exit], |other, _| {
                    let goes_on = is_passable(&other) && is_free(&other);
                    let sum = grid.gas_in(other) + amount;
                    best = if goes_on && sum < best.1 { (other, sum) } else { best };
                    seen += 1;
                    (best.1 > MOST_GAS && seen < MOST_SEARCHED).then_some(goes_on)
                });
            }
            if let (exit, ..=MOST_PRESSED_GAS) = best {
                self.grid.move_gas(place, exit);
            }
        }
    }
}

/// The furthest that gas is pushed, in cells. It is as far as a body goes in a pass.
const LONGEST_SWEEP: f32 = 2.0 * FASTEST_BODY;
/// The cells in which room for it is looked for.
const MOST_SEARCHED: usize = 256;
/// The passes between two tries to find a place for a particle that is stuck under a body.
const RETRY_INTERVAL: u64 = 64;
/// After so many searches in a pass that leave liquid under a body, the rest waits.
const MOST_FAILURES: usize = 16;
