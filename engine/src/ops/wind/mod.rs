//! What stirs the air, and what rides on it.

mod bodies;
mod matter;

use glam::{IVec2, Vec2};
use siltwater_kernels::cell::{AREA, Field, HEAT, Nature, Place, SIDE};
use siltwater_kernels::solvers::thermal::{ABSOLUTE_ZERO, TickRate};
use siltwater_kernels::solvers::wind::{MIDDLE, SQUARE, TICK};
use siltwater_profiling::Stage;

use crate::base::emitter::Emitter;
use crate::base::gravity::down_at;
use crate::base::region::Target;
use crate::base::shape::{Rect, cell_at, centre_of};
use crate::base::workers::Workers;
use crate::grid::ChunkId;
use crate::state::State;
use crate::systems::wind::{ROUSED, STIRRED};

/// Air with this share of gas in it is as hot as that.
const LADEN: f32 = 0.2;
/// A smaller share of gravity stirs nothing.
const FAINTEST_LIFT: f32 = 0.1;
/// The speed that a blast of strength 1 gives the air in its middle.
const BLAST_WIND: f32 = 0.25;
/// Gas that boils off deeper than this, in cells, stirs no air.
const DEEPEST_BOIL: i32 = 64;

impl State {
    pub(crate) fn step_wind(&mut self, workers: &mut Workers) {
        let sky = self.settings.wind();
        workers.timed(Stage::Wind, || {
            for id in Vec::from_iter(self.grid.warm_chunks(TickRate::Quick).filter(|&id| self.grid.has_lively_gas(id)))
            {
                self.lift_hot_air(id);
                if sky != [0.0; 2] {
                    self.wind.ride(&self.grid, id);
                }
            }
            self.stir_by_bodies();
            if sky != [0.0; 2] {
                self.find_riders();
            }
        });
        if !self.wind.gusts.is_empty() {
            self.wind.step(&mut self.grid, sky, workers);
            workers.timed(Stage::Wind, || self.blow_matter());
        }
    }

    fn lift_hot_air(&mut self, id: ChunkId) {
        let Some(gases) = self.grid.chunk(id).map(|chunk| self.grid.lend(chunk).fields.gas_planes()) else { return };
        let Some(heats) = gases.get(Field::IN_GAS[HEAT]) else { return };
        let ambient = (self.settings.ambient - ABSOLUTE_ZERO).max(1.0);
        let is_hot = |row: &[f32; SIDE]| row.iter().fold(false, |any, &heat| any | (heat > FAINTEST_LIFT * ambient));
        let rows = heats[..AREA].as_chunks::<SIDE>().0.iter().skip(MIDDLE).step_by(SQUARE);
        let (Some(first), Some(last)) = (rows.clone().position(is_hot), rows.clone().rposition(is_hot)) else { return };
        let area = self.grid.area_of(id);
        let area = Rect { y: area.y + (first * SQUARE) as i32, height: ((last + 1 - first) * SQUARE) as u32, ..area };
        self.wind.stir(&self.grid, area, ROUSED, |place, velocity| {
            let index = self.grid.locate(place).1;
            let heat = Some(heats[index]).filter(|&heat| heat > FAINTEST_LIFT * ambient)?;
            let lift = (gases.total(index) / LADEN).min(1.0) * heat / (heat + ambient);
            (lift > FAINTEST_LIFT).then(|| velocity - self.gravity.at(centre_of(place)) * (lift * TICK))
        });
    }

    /// Whatever moves may be blown along by the sky's wind.
    fn find_riders(&mut self) {
        let light = self.windborne_grains();
        let has_light =
            |&id: &ChunkId| self.grid.chunk(id).is_some_and(|chunk| light.count() > 0 && chunk.has_any(light));
        let grains = self.grid.running().iter().copied().filter(has_light);
        let bodies = self.bodies.iter().filter(|body| body.is_awake());
        let bodies = bodies.flat_map(|body| self.grid.chunks_in(body.bounds(&body.pose, 0.0)));
        let specks = self.specks.flying.iter().map(|speck| self.grid.locate(cell_at(speck.position)).0);
        let mut last = None;
        for id in grains.chain(bodies).chain(specks) {
            if last.replace(id) != Some(id) {
                self.wind.ride(&self.grid, id);
            }
        }
    }

    /// Air takes an impulse as water would.
    pub(super) fn push_air(&mut self, target: Target, impulse: Vec2) {
        let change = |place: Place, velocity: Vec2| target.contains(centre_of(place)).then_some(velocity + impulse);
        self.wind.stir(&self.grid, target.bounds(), STIRRED, change);
    }

    /// For a blast, with the impulse that it gives each cell that it gets to.
    pub(super) fn blast_air(&mut self, target: Target, impulse_at: impl Fn(Vec2) -> Option<Vec2>) {
        let change = |place: Place, velocity: Vec2| Some(velocity + impulse_at(centre_of(place))? * BLAST_WIND);
        self.wind.stir(&self.grid, target.bounds(), STIRRED, change);
    }

    /// Gas that has boiled off at a `place` drives out the air over it, so a boiler with a hole blows a jet.
    pub(super) fn swell_air(&mut self, place: Place, gas: u8, amount: f32) {
        let up = -IVec2::from(down_at(&self.gravity, place).0);
        let above = (0..DEEPEST_BOIL).map(|height| Place::from(IVec2::from(place) + up * height));
        let way = above.take_while(|&place| !self.grid.matter_at(place).0.is_fixed() && !self.grid.is_paused_at(place));
        // The square at the surface itself may be closed.
        if let Some(place) = way.filter(|&place| self.grid.is_airy(place)).take(2 * SQUARE).last() {
            self.wind.inflate(&self.grid, place, amount * self.material(gas).expansion);
        }
    }

    /// A source of gas that has a velocity blows a jet.
    pub(super) fn blow_jet(&mut self, emitter: &Emitter) {
        if let Some(velocity) = emitter.velocity.map(Vec2::from).filter(|&velocity| velocity != Vec2::ZERO) {
            self.wind.stir(&self.grid, emitter.shape.bounds().grown(2), STIRRED, |_, _| Some(velocity));
        }
    }
}
