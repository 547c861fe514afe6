//! Specks: matter that would outrun the grid, and flies through the air until it hits something, or grains that a liquid carries.

mod draw;
mod suspension;

use std::sync::Arc;

use glam::Vec2;
use siltwater_kernels::Laws;
use siltwater_kernels::base::settings::pass_length;
use siltwater_kernels::cell::{Nature, Place};
use siltwater_kernels::solvers::flight::{Drags, Drift, Fly, Speck, Swarm, Wake};
use siltwater_kernels::stencil::gravity::Gravity;
use siltwater_profiling::Stage;

use crate::base::emitter::Emitter;
use crate::base::fingerprint::Fingerprint;
use crate::base::passes::Passes;
use crate::base::ray::Ray;
use crate::base::shape::{cell_at, centre_of};
use crate::base::workers::Workers;
use crate::grid::{ChunkId, Grid};
pub(crate) use draw::LONGEST_STREAK;
pub(crate) use suspension::{current_at, is_awash, sinks_in};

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
pub(crate) struct FlightScratch {
    pub(crate) departures: Vec<Departures>,
    /// Where specks come down though nothing is in their way: in drains, and in the cores of attractors.
    pub(crate) drains: Vec<Emitter>,
    pub(crate) spray: Vec<Speck>,
    /// Those of each job.
    pub(crate) wakes: Vec<Vec<Wake>>,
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

/// All matter that is in flight.
#[derive(Clone, Default)]
pub(crate) struct Specks {
    pub(crate) flying: Swarm,
    /// Those that are paused. Checkpoints share them.
    pub(crate) parked: Arc<Swarm>,
}

impl Specks {
    /// Moves each speck whose way is clear. The others are left waiting, for the caller to land.
    pub(crate) fn step(
        &mut self,
        grid: &mut Grid,
        laws: Laws,
        passes: Passes,
        FlightScratch { drains, wakes, .. }: &mut FlightScratch,
        workers: &mut Workers,
    ) {
        let Workers { pool, isa, timers } = workers;
        let zone = timers.zone(Stage::Flight);
        let visited = self.flying.sample(passes.count as usize % SCOUTS, SCOUTS).map(|speck| cell_at(speck.position));
        grid.update_occupancy(visited, drains.iter().map(|drain| drain.shape.bounds()));
        drop(zone);

        let drags = Drags::new(&laws);
        let is_clear = |speck: &Speck, end: Vec2| {
            let is_open = |place: Place| grid.is_airy(place) && !is_drained(drains, speck.material, place);
            let start = cell_at(speck.position);
            grid.is_void_between(start, cell_at(end))
                || (is_open(start) && Ray::new(speck.position, end).all(|entered| is_open(entered.place)))
        };
        let current_at = |speck: &Speck| {
            let is_grain = laws.materials[usize::from(speck.material)].phase.is_grain();
            (is_grain && !grid.is_void(cell_at(speck.position))).then(|| current_at(grid, &laws, speck))?
        };
        let is_open = |speck: &Speck, end: Vec2| {
            let is_open = |place: Place| is_awash(grid, place) && !is_drained(drains, speck.material, place);
            let [from, to] = [speck.position, end].map(cell_at);
            match from[0].abs_diff(to[0]) + from[1].abs_diff(to[1]) {
                0 => true,
                1 => is_open(to),
                _ => Ray::new(speck.position, end).all(|entered| is_open(entered.place)),
            }
        };
        let held = || (0..).zip(laws.materials).filter(|&(id, _)| grid.ledger.holds(id)).map(|own| own.1.phase);
        let may_drift = held().any(|phase| phase.flows()) && held().any(|phase| phase.is_grain());
        let count = self.flying.batches().len();
        let job = pool.batch_size(count, JOB);
        wakes.resize_with(wakes.len().max(count), Vec::new);
        pool.for_each(self.flying.batches().chunks_mut(job).zip(wakes.iter_mut()), |(batches, wakes)| {
            let _zone = timers.zone(Stage::Flight);
            for batch in batches {
                isa.run(Fly { laws, drags: &drags, sky: grid.sky(), batch });
                if may_drift {
                    isa.run(Drift { laws, steps: passes.time, batch, current_at, is_open, wakes });
                }
                batch.move_where_clear(pass_length(laws.settings), is_clear);
            }
        });
        let _zone = timers.zone(Stage::Flight);
        wakes.iter_mut().flat_map(|wakes| wakes.drain(..)).for_each(|wake| suspension::push_back(grid, &laws, wake));
    }

    /// Those that fly, and then those that are paused.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Speck> {
        self.flying.iter().chain(self.parked.iter())
    }

    /// Replaces each speck that is `wanted` with what becomes of it.
    pub(crate) fn update(&mut self, wanted: impl Fn(&Speck) -> bool, mut fate: impl FnMut(Speck) -> Option<Speck>) {
        let has_parked = self.parked.iter().any(|speck| wanted(&speck));
        let parked = has_parked.then(|| Arc::make_mut(&mut self.parked));
        for swarm in parked.into_iter().chain([&mut self.flying]) {
            swarm.update(|speck| if wanted(&speck) { fate(speck) } else { Some(speck) });
        }
    }

    /// Sets those aside that are paused, and lets all others fly.
    pub(crate) fn park(&mut self, grid: &Grid) {
        let Self { flying, parked } = self;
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

    /// Takes some out of the world, by the cells that they are over and by their materials.
    pub(crate) fn erase(&mut self, grid: &mut Grid, is_erased: impl Fn(Place, u8) -> bool) {
        let mut erased = Vec::new();
        self.update(
            |speck| is_erased(cell_at(speck.position), speck.material),
            |speck| set_aside(speck, true, &mut erased),
        );
        erased.into_iter().for_each(|speck| grid.ledger.remove_whole(speck.material, speck.fill, &speck.carried));
    }

    pub(crate) fn hash(&self, print: &mut Fingerprint) {
        print.add_list(self.iter(), |print, Speck { position, velocity, fill, material, shade, carried }| {
            print.add([position.x, position.y, velocity.x, velocity.y, fill, material.into(), shade.into()]);
            print.add(carried);
        });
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
    /// Some of its grains that are too thick for that.
    pub(crate) thick: Vec<Place>,
}

/// A cell, and a velocity that the grid cannot give it.
#[derive(Clone, Copy)]
pub(crate) struct Throw {
    pub(crate) place: Place,
    pub(crate) velocity: Vec2,
}
