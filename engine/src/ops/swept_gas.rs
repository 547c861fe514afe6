//! Gas that is pushed faster than it can flow: by a piston, a cabin or a blast.

use glam::Vec2;
use siltwater_kernels::base::settings::FASTEST_BODY;
use siltwater_kernels::cell::marks::cells_of;
use siltwater_kernels::cell::{Cover, Nature, Place, SIDE};
use siltwater_kernels::solvers::thermal::{MOST_GAS, MOST_PRESSED_GAS};

use crate::base::order::sort_by_number;
use crate::base::ray::Ray;
use crate::base::region::Target;
use crate::base::shape::{centre_of, sides_of};
use crate::grid::ChunkId;
use crate::state::State;

/// The furthest that gas is pushed, in cells. It is as far as a body goes in a pass.
const LONGEST_SWEEP: f32 = 2.0 * FASTEST_BODY;
/// The longest cabin whose gas moves with it as a whole.
const LONGEST_CABIN: f32 = 128.0;
/// The cells in which room for crowded gas is looked for, and the most among which it is shared.
const MOST_SEARCHED: usize = 256;
const MOST_SHARES: usize = 4;
/// The cells by which an impulse of 1 from a blast moves gas, up to half the way to its rim.
const BLOWN: f32 = 4.0;

impl State {
    /// For the gas of a chunk that bodies have just closed over.
    pub(super) fn sweep_gas(&mut self, id: ChunkId) {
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
            let is_passable = |&other: &Place| self.lets_gas_pass(other);
            let beside =
                sides_of(place).into_iter().filter(|&side| (centre_of(side) - centre_of(place)).dot(way) > 0.0);
            let ahead = Ray::ahead(centre_of(place), way, LONGEST_SWEEP).map(|entered| entered.place);
            let mut exits = beside.filter(is_passable).chain(ahead.take_while(is_passable));
            let Some(exit) = exits.find(|&other| self.takes_gas(other)) else { continue };
            let exit = self.emptiest_across_cabin(exit, way).unwrap_or(exit);
            if self.grid.gas_in(exit) + amount <= MOST_GAS {
                self.grid.move_gas(place, exit);
            } else {
                self.share_out_gas(place, exit);
            }
        }
    }

    /// A blast leaves a hole in a cloud. The wind alone would be spent before the gas had moved.
    pub(super) fn blast_gas(&mut self, target: Target, impulse_at: impl Fn(Vec2) -> Option<Vec2>) {
        let (area, centre) = (target.bounds(), target.centre());
        if !self.grid.chunks_in(area).filter_map(|id| self.grid.chunk(id)).any(|chunk| chunk.heat_and_gas()[1]) {
            return;
        }
        let has_gas = |&place: &Place| self.grid.gas_in(place) > 0.0 && self.takes_gas(place);
        let mut places = Vec::from_iter(target.cells(self.grid.interior()).filter(has_gas));
        // From the outside in, so that none is moved twice.
        sort_by_number(&mut places, |&place| -(centre_of(place).distance_squared(centre) as i64));
        for place in places {
            let start = centre_of(place);
            let Some(impulse) = impulse_at(start) else { continue };
            let to_rim = 0.5 * area.width.min(area.height) as f32 - start.distance(centre);
            let length = (impulse.length() * BLOWN).min(0.5 * to_rim);
            let way = Ray::ahead(start, impulse, length.max(0.0)).map(|entered| entered.place);
            let way = way.take_while(|&other| self.takes_gas(other) && self.grid.is_airy(other));
            let amount = self.grid.gas_in(place);
            if let Some(end) = way.filter(|&other| self.grid.gas_in(other) + amount <= MOST_GAS).last() {
                self.grid.move_gas(place, end);
            }
        }
    }

    fn lets_gas_pass(&self, place: Place) -> bool {
        !self.grid.matter_at(place).0.is_fixed() && !self.grid.is_paused_at(place)
    }

    fn takes_gas(&self, place: Place) -> bool {
        self.lets_gas_pass(place) && self.grid.covered(place) < Cover::FIRM
    }

    /// If a wall ahead moves the same `way`, the gas between goes along, and fills the room that this leaves.
    fn emptiest_across_cabin(&self, start: Place, way: Vec2) -> Option<Place> {
        let mut best = (start, self.grid.gas_in(start));
        for place in Ray::ahead(centre_of(start), way, LONGEST_CABIN).map(|entered| entered.place) {
            if !self.takes_gas(place) || self.grid.matter_at(place).1 >= 0.5 {
                let wall = Vec2::from(self.grid.body_velocity(place)?);
                return (wall.dot(way) > 0.5 * way.length_squared()).then_some(best.0);
            }
            let gas = self.grid.gas_in(place);
            best = if gas < best.1 { (place, gas) } else { best };
        }
        None
    }

    /// Moves a cell's gas to the nearest cell with room from an `exit` on, or else to the emptiest few.
    fn share_out_gas(&mut self, place: Place, exit: Place) {
        let amount = self.grid.gas_in(place);
        let mut found = vec![(exit, self.grid.gas_in(exit))];
        let mut seen = 0;
        self.grid.search(&[exit], |other, _| {
            let (goes_on, gas) = (self.takes_gas(other), self.grid.gas_in(other));
            found.extend((goes_on && other != exit).then_some((other, gas)));
            seen += 1;
            (!(goes_on && gas + amount <= MOST_GAS) && seen < MOST_SEARCHED).then_some(goes_on)
        });
        found.sort_by(|a, b| a.1.total_cmp(&b.1));
        found.truncate(if found[0].1 + amount <= MOST_GAS { 1 } else { MOST_SHARES });
        for (left, (other, gas)) in found.into_iter().enumerate().rev() {
            let share = 1.0 / (left + 1) as f32;
            if gas + share * self.grid.gas_in(place) <= MOST_PRESSED_GAS {
                self.grid.move_share_of_gas(place, other, share);
            }
        }
    }
}
