//! Matter that would outrun the grid leaves it, flies as specks, and comes back where it hits.

mod draw;

use std::sync::Arc;

use glam::Vec2;
use siltwater_kernels::base::random::Dice;
use siltwater_kernels::base::settings::pass_length;
use siltwater_kernels::cell::Place;
use siltwater_kernels::cell::material::Material;
use siltwater_kernels::solvers::flight::{Drags, Fly, Speck};
use siltwater_kernels::stencil::gravity::Gravity;
use siltwater_profiling::Stage;

use crate::base::emitter::Emitter;
use crate::base::ray::Ray;
use crate::base::shape::{Shape, cell_at, centre_of};
use crate::grid::ChunkId;
use crate::state::State;
use crate::world::World;
pub(crate) use draw::LONGEST_STREAK;

/// While so many specks fly, no more matter takes off.
pub(crate) const MOST_FLYING: usize = 4_000_000;
/// The radius of an attractor's core. Specks pass through each other, and would swarm round the point for ever.
pub(crate) const CORE: f32 = 6.0;
/// The most batches in one job.
const JOB: usize = 8;

/// In each pass one speck in so many asks for the sky around it.
const SCOUTS: usize = 64;

/// Working memory.
#[derive(Default)]
pub(crate) struct Runway {
    pub(crate) departures: Vec<Departures>,
    /// Where specks come down though nothing is in their way: in drains, and in the cores of attractors.
    drains: Vec<Emitter>,
    spray: Vec<Speck>,
}

/// The centres of the attractors that pull.
pub(crate) fn cores(gravity: &Gravity) -> impl Iterator<Item = Vec2> {
    gravity.attractors.iter().filter(|attractor| attractor.mass > 0.0).map(|attractor| attractor.at.into())
}

pub(crate) fn is_drained(drains: &[Emitter], material: u8, place: Place) -> bool {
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
            runway.drains.extend(cores(&state.gravity).map(|core| Emitter::drain(Shape::circle(core, CORE))));
            let pass = (state.steps / u64::from(state.settings.stride)) as usize;
            let visited = state.flying.sample(pass % SCOUTS, SCOUTS).map(|speck| cell_at(speck.position));
            state.grid.survey_sky(visited, runway.drains.iter().map(|drain| drain.shape.bounds()));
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
    /// Those that fly, and those that are paused.
    pub(crate) fn specks(&self) -> impl Iterator<Item = Speck> {
        self.flying.iter().chain(self.parked.iter())
    }

    /// Replaces each speck that is `wanted` with what becomes of it.
    pub(crate) fn update_specks(
        &mut self,
        wanted: impl Fn(&Speck) -> bool,
        mut fate: impl FnMut(Speck, &Material) -> Option<Speck>,
    ) {
        let has_parked = self.parked.iter().any(|speck| wanted(&speck));
        let (parked, materials) = (has_parked.then(|| Arc::make_mut(&mut self.parked)), &self.materials.table);
        for swarm in parked.into_iter().chain([&mut self.flying]) {
            swarm.update(|speck| {
                if wanted(&speck) { fate(speck, &materials[usize::from(speck.material)]) } else { Some(speck) }
            });
        }
    }

    /// Sets those aside that are paused, and lets all others fly.
    pub(crate) fn park_specks(&mut self) {
        let Self { grid, flying, parked, .. } = self;
        let is_paused = |speck: &Speck| grid.is_paused_at(cell_at(speck.position));
        let mut moving = Vec::new();
        flying.update(|speck| set_aside(speck, is_paused(&speck), &mut moving));
        if !moving.is_empty() || !parked.iter().all(|speck| is_paused(&speck)) {
            let parked = Arc::make_mut(parked);
            moving.drain(..).for_each(|speck| parked.push(speck));
            parked.update(|speck| set_aside(speck, !is_paused(&speck), &mut moving));
            moving.into_iter().for_each(|speck| flying.push(speck));
        }
    }

    /// Takes the flying matter over some cells out of the world.
    pub(crate) fn erase_flying(&mut self, is_erased: impl Fn(Place) -> bool) {
        let mut erased = Vec::new();
        self.update_specks(|speck| is_erased(cell_at(speck.position)), |speck, _| set_aside(speck, true, &mut erased));
        erased.into_iter().for_each(|speck| self.grid.ledger.remove(speck.material, speck.fill));
    }
}

/// The fate of a speck that may go to a list.
pub(crate) fn set_aside(speck: Speck, goes: bool, list: &mut Vec<Speck>) -> Option<Speck> {
    list.extend(goes.then_some(speck));
    (!goes).then_some(speck)
}

/// The cells of a chunk that take off.
#[derive(Default)]
pub(crate) struct Departures {
    pub(crate) chunk: ChunkId,
    pub(crate) throws: Vec<Throw>,
}

/// A cell, and a velocity that the grid cannot give it.
#[derive(Clone, Copy)]
pub(crate) struct Throw {
    pub(crate) place: Place,
    pub(crate) velocity: Vec2,
}
