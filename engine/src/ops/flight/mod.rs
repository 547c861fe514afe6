//! Matter on its way between the grid and flight.

mod dense;
mod land;
mod launch;
mod takeoff;

pub(crate) use dense::THICK;

use siltwater_kernels::base::random::Dice;
use siltwater_kernels::solvers::flight::Swarm;
use siltwater_profiling::Stage;

use super::sounds::Landing;
use crate::base::emitter::Emitter;
use crate::base::shape::Shape;
use crate::base::workers::Workers;
use crate::state::State;
use crate::systems::flight::{CORE, FlightScratch, cores};

impl State {
    /// Whether specks take long passes while the cells take short ones. A flood makes those short for the sake of its liquid,
    /// and specks have no such cap.
    fn specks_keep_long(&self) -> bool {
        self.settings.stride == 1 && self.passes.are_bodies_short && self.passes.pinned == 0
    }

    /// The steps in a pass of the specks.
    pub(super) fn flight_stride(&self) -> u32 {
        self.settings.stride + u32::from(self.specks_keep_long())
    }

    /// Lends the specks in flight to some `work`. Those that take off meanwhile then join them.
    pub(super) fn with_flying(&mut self, work: impl FnOnce(&mut Self, &mut Swarm)) {
        let mut flying = std::mem::take(&mut self.specks.flying);
        work(self, &mut flying);
        self.specks.flying.iter().for_each(|speck| flying.push(speck));
        self.specks.flying = flying;
    }

    /// Moves the specks, launches new ones from the grid, and lands those that have hit something. It lists the last, if there is a list.
    pub(crate) fn step_flight(
        &mut self,
        scratch: &mut FlightScratch,
        mut landings: Option<&mut Vec<Landing>>,
        workers: &mut Workers,
    ) {
        if self.specks.flying.count() > 0 && !(self.specks_keep_long() && self.passes.time.is_multiple_of(2)) {
            let mut settings = self.settings;
            settings.stride = self.flight_stride();
            let drains = &mut scratch.drains;
            drains.clear();
            drains.extend(self.emitters.drains());
            drains.extend(cores(&self.gravity).map(|core| Emitter::drain(Shape::circle(core, CORE))));
            let laws = self.materials.laws(&settings, &self.gravity, Dice::new(self.seed, self.steps));
            self.specks.step(&mut self.grid, laws, self.passes, scratch, workers);
        }
        let FlightScratch { departures, drains, spray, .. } = scratch;
        if self.is_time_to_take_off() {
            self.take_off(departures, workers);
        }
        let _zone = workers.timers.zone(Stage::Flight);
        self.with_flying(|state, flying| {
            flying.update_waiting(|speck| state.collide(speck, drains, spray, landings.as_deref_mut()));
            spray.drain(..).for_each(|speck| flying.push(speck));
        });
    }
}
