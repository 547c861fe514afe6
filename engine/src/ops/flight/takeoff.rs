//! Matter that leaves the grid by its own speed. Jobs find it, chunk by chunk, and it is then launched in their order.

use glam::Vec2;
use siltwater_kernels::base::settings::launch_speed;
use siltwater_kernels::cell::marks::has_cell;
use siltwater_kernels::cell::{Cover, Nature, Place, contact};
use siltwater_kernels::simd::BLOCK;
use siltwater_kernels::solvers::flight::{FREE_PRESSURE, HEADROOM};
use siltwater_profiling::Stage;

use super::dense::thick_cells;
use super::launch::RUN_UP;
use crate::base::gravity::down_at;
use crate::base::ray::Ray;
use crate::base::shape::{Rect, centre_of};
use crate::base::workers::Workers;
use crate::grid::{ChunkRef, Line, MIST};
use crate::state::State;
use crate::systems::flight::{CORE, Departures, Throw, cores};

/// The passes between two searches. Matter gains too little speed in between to be held back.
const INTERVAL: u64 = 2;
/// Liquid takes off with the mean velocity of that within so many cells. The grid's noise would fan a stream out into rain.
const COHERENCE: u32 = 2;
/// A cell with less is not worth that search.
const TRACE: f32 = 0.05;
/// A cell with less stays in the grid, where it keeps nothing awake. A film would else drip for ever, in ever smaller drops.
const SMALLEST_DROP: f32 = 1.0 / 1024.0;
/// Under less pressure, the air holds liquid to what is behind it. If it took off, a siphon would be eaten from its end.
const HELD_PRESSURE: f32 = -0.001;

impl State {
    /// Launches the matter that the last pass has left near the speed cap, if it is free and has an open way.
    pub(super) fn take_off(&mut self, all: &mut Vec<Departures>, Workers { pool, timers, .. }: &mut Workers) {
        let mut count = 0;
        for chunk in self.grid.chunks_with_fast_matter() {
            all.resize_with(all.len().max(count + 1), Departures::default);
            all[count].chunk = chunk;
            count += 1;
        }
        let job = pool.batch_size(count, count.max(1));
        pool.for_each(all[..count].chunks_mut(job), |job| {
            let _zone = timers.zone(Stage::Flight);
            job.iter_mut().for_each(|departures| self.find_departures(departures));
        });
        let _zone = timers.zone(Stage::Flight);
        for Departures { throws, thick, .. } in &mut all[..count] {
            self.launch_in_rows(throws.drain(..));
            if self.has_bulk_flow() {
                thick.iter().for_each(|&place| self.bulk.loosen_around(&self.grid, place));
            }
            thick.clear();
        }
    }

    /// Whether matter may take off after this step's pass.
    pub(crate) fn is_time_to_take_off(&self) -> bool {
        self.passes.count.is_multiple_of(INTERVAL)
    }

    fn find_departures(&self, Departures { chunk, throws, thick }: &mut Departures) {
        let Some(own) = self.grid.live(*chunk).map(ChunkRef::Live) else { return };
        let thick_cells = thick_cells(&self.grid, *chunk);
        for start @ [left, y] in self.grid.fast_blocks(*chunk) {
            let first = self.grid.locate(start).1;
            if has_cell(&thick_cells, first) && own.phase_at(first).is_grain() && self.free_velocity(start).is_some() {
                thick.push(start);
            }
            let is_loose = |index: usize| own.fill(index) >= SMALLEST_DROP && !has_cell(&thick_cells, index);
            for (x, _) in (left..).zip(first..first + BLOCK).filter(|&(_, index)| is_loose(index)) {
                if self.free_velocity([x, y]).is_some_and(|velocity| self.may_take_off([x, y], velocity)) {
                    throws.push(Throw { place: [x, y], velocity: self.shared_velocity([x, y]) });
                }
            }
        }
    }

    /// Whether it has room below and ahead, and nothing holds it back.
    #[inline(always)]
    fn may_take_off(&self, place: Place, velocity: Vec2) -> bool {
        let below = Line { first: place, step: down_at(&self.gravity, place).0, length: HEADROOM as i32 + 1 };
        let pulls = |(chunk, index): (ChunkRef, usize)| chunk.pressure(index) < HELD_PRESSURE;
        let centre = centre_of(place);
        (1..below.length).rev().all(|depth| self.gives_way(below.at(depth), velocity))
            && Ray::ahead(centre, velocity, RUN_UP).all(|entered| self.gives_way(entered.place, velocity))
            && !Ray::ahead(centre, -velocity, 2.0).any(|entered| self.grid.find(entered.place).is_some_and(pulls))
            && !cores(&self.gravity).any(|core| centre.distance_squared(core) < 4.0 * CORE * CORE)
    }

    /// What is about to take off is in nobody's way, so a mass goes as one.
    #[inline(always)]
    fn gives_way(&self, place: Place, velocity: Vec2) -> bool {
        self.grid.is_airy(place) || self.free_velocity(place).is_some_and(|other| other.dot(velocity) > 0.0)
    }

    /// Mist joins the drop beside it, or the edges of a stream would make as many specks as its core.
    fn launch_in_rows(&mut self, throws: impl Iterator<Item = Throw>) {
        let mut last = None;
        for throw @ Throw { place: [x, y], .. } in throws {
            let count = self.specks.flying.count();
            self.launch(throw);
            let is_one_drop = self.specks.flying.count() == count + 1;
            if is_one_drop && last == Some([x - 1, y]) {
                self.specks.flying.join_last_two(|a, b| {
                    a.fill.min(b.fill) < MIST && self.materials.table[usize::from(a.material)].phase.flows()
                });
            }
            last = is_one_drop.then_some([x, y]);
        }
    }

    fn shared_velocity(&self, place @ [x, y]: Place) -> Vec2 {
        let own = self.free_velocity(place).unwrap_or_default();
        let (phase, fill) = self.grid.matter_at(place);
        if !phase.flows() || fill < TRACE {
            return own;
        }
        let mut momentum = Vec2::ZERO;
        let mut amount = 0.0;
        self.grid.read_area(
            Rect::new(x, y, 1, 1).grown(COHERENCE),
            #[inline(always)]
            |chunk, index| {
                let velocity = Vec2::from(chunk.velocity(index));
                // A jet shares nothing with the pool that it leaves.
                if chunk.phase_at(index).flows() && velocity.dot(own) > 0.5 * own.length_squared() {
                    momentum += velocity * chunk.fill(index);
                    amount += chunk.fill(index);
                }
            },
        );
        momentum / amount
    }

    /// The velocity of matter that is fast, and leans on nothing.
    #[inline(always)]
    fn free_velocity(&self, place: Place) -> Option<Vec2> {
        self.grid.read(
            place,
            #[inline(always)]
            |found| {
                let (chunk, index) = found?;
                let velocity = Vec2::from(chunk.velocity(index));
                let is_free = || {
                    if chunk.phase_at(index).flows() {
                        (HELD_PRESSURE..=FREE_PRESSURE).contains(&chunk.pressure(index))
                    } else {
                        !chunk.phase_at(index).is_particle() || chunk.contact(index) < contact::SUPPORT
                    }
                };
                let is_fast = velocity.abs().element_sum() > launch_speed(&self.settings);
                (is_fast && is_free() && chunk.covered(index) < Cover::BEARING).then_some(velocity)
            },
        )
    }
}
