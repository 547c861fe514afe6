//! Matter that would outrun the grid leaves it, flies as specks, and comes back where it hits.

mod draw;
mod land;
mod launch;
mod takeoff;

use glam::Vec2;
use siltwater_kernels::cell::{Cover, Nature, Place};
use siltwater_kernels::flight::{Drags, Fly, Speck};
use siltwater_kernels::random::Dice;
use siltwater_kernels::settings::pass_length;
use siltwater_profiling::Stage;

use crate::ray::Ray;
use crate::shape::{cell_at, centre_of};
use crate::store::Grid;
use crate::world::State;
use crate::{Emitter, Shape, World};
pub(crate) use launch::Throw;

/// While so many specks fly, no more matter takes off.
pub(crate) const MOST_FLYING: usize = 4_000_000;
/// Specks fly through a cell with less liquid.
const MIST: f32 = 0.25;
/// The radius of an attractor's core. Specks pass through each other, and would swarm round the point for ever.
const CORE: f32 = 6.0;
/// The most batches in one job.
const JOB: usize = 8;

/// Working memory.
#[derive(Default)]
pub(crate) struct Runway {
    departures: Vec<takeoff::Departures>,
    /// Where specks come down though nothing is in their way: in drains, and in the cores of attractors.
    drains: Vec<Emitter>,
    spray: Vec<Speck>,
}

impl Grid {
    /// Whether a speck can fly through a cell.
    #[inline]
    pub(crate) fn is_airy(&self, place: Place) -> bool {
        match self.find(place) {
            Some((chunk, index)) => {
                let phase = chunk.phase_at(index);
                (phase.is_air() || (phase.flows() && chunk.fill(index) < MIST)) && chunk.covered(index) < Cover::BEARING
            }
            None => self.interior().contains(place) && self.covered(place) < Cover::BEARING,
        }
    }
}

fn is_drained(drains: &[Emitter], material: u8, place: Place) -> bool {
    drains
        .iter()
        .any(|drain| drain.material.is_none_or(|only| only.0 == material) && drain.shape.contains(centre_of(place)))
}

impl World {
    /// It follows the pass over the cells.
    pub(crate) fn step_flight(&mut self) {
        let Self { state, machinery } = self;
        if !state.settings.flight && state.flying.count() == 0 {
            return;
        }
        let (runway, timers, zone) = (&mut machinery.runway, &machinery.timers, machinery.timers.zone(Stage::Flight));
        if state.flying.count() > 0 {
            runway.drains.clear();
            runway.drains.extend(state.emitters.drains());
            let cores = state.gravity.attractors.iter().filter(|attractor| attractor.mass > 0.0);
            runway.drains.extend(cores.map(|attractor| Emitter::drain(Shape::circle(attractor.at, CORE))));
            state.grid.survey_sky(runway.drains.iter().map(|drain| drain.shape.bounds()));
        }
        drop(zone);

        let State { grid, flying, materials, settings, gravity, seed, steps, .. } = state;
        let (laws, isa) = (materials.laws(settings, gravity, Dice::new(*seed, *steps)), machinery.isa);
        if flying.count() > 0 {
            let (drags, job) = (Drags::new(&laws), machinery.crew.batch_size(flying.batches().len(), JOB));
            let is_clear = |speck: &Speck, end: Vec2| {
                let is_open = |place: Place| grid.is_airy(place) && !is_drained(&runway.drains, speck.material, place);
                let start = cell_at(speck.position);
                grid.is_void_between(start, cell_at(end))
                    || (is_open(start) && Ray::new(speck.position, end).all(|entered| is_open(entered.place)))
            };
            machinery.crew.for_each(flying.batches().chunks_mut(job), |batches| {
                let _zone = timers.zone(Stage::Flight);
                for batch in batches {
                    isa.run(Fly { laws, drags: &drags, sky: grid.sky(), batch });
                    batch.move_where_clear(pass_length(settings), is_clear);
                }
            });
        }

        if state.is_time_to_take_off() {
            self.take_off();
        }
        let (state, runway, _zone) =
            (&mut self.state, &mut self.machinery.runway, self.machinery.timers.zone(Stage::Flight));
        let mut flying = std::mem::take(&mut state.flying);
        flying.update_waiting(|speck| state.collide(speck, &runway.drains, &mut runway.spray));
        runway.spray.drain(..).for_each(|speck| flying.push(speck));
        state.flying = flying;
    }
}

impl State {
    /// Takes the flying matter in an area out of the world.
    pub(crate) fn erase_flying(&mut self, shape: Shape) {
        let ledger = &mut self.grid.ledger;
        self.flying.update(|speck| {
            if !shape.contains(centre_of(cell_at(speck.position))) {
                return Some(speck);
            }
            ledger.remove(speck.material, speck.fill);
            None
        });
    }
}
