//! Matter on its way between the grid and flight.

mod dense;
mod land;
mod launch;
mod takeoff;

pub(crate) use dense::THICK;

use siltwater_kernels::base::random::Dice;
use siltwater_profiling::Stage;

use super::sounds::Landing;
use crate::base::emitter::Emitter;
use crate::base::shape::Shape;
use crate::base::workers::Workers;
use crate::state::State;
use crate::systems::flight::{CORE, FlightScratch, cores};

impl State {
    /// Moves the specks, launches new ones from the grid, and lands those that have hit something. It lists the last, if there is a list.
    pub(crate) fn step_flight(
        &mut self,
        scratch: &mut FlightScratch,
        mut landings: Option<&mut Vec<Landing>>,
        workers: &mut Workers,
    ) {
        if self.specks.flying.count() > 0 {
            let drains = &mut scratch.drains;
            drains.clear();
            drains.extend(self.emitters.drains());
            drains.extend(cores(&self.gravity).map(|core| Emitter::drain(Shape::circle(core, CORE))));
            let laws = self.materials.laws(&self.settings, &self.gravity, Dice::new(self.seed, self.steps));
            self.specks.step(&mut self.grid, laws, self.passes, scratch, workers);
        }
        let FlightScratch { departures, drains, spray, .. } = scratch;
        if self.is_time_to_take_off() {
            self.take_off(departures, workers);
        }
        let _zone = workers.timers.zone(Stage::Flight);
        let mut flying = std::mem::take(&mut self.specks.flying);
        flying.update_waiting(|speck| self.collide(speck, drains, spray, landings.as_deref_mut()));
        // A grain that settles may have pressed liquid out.
        spray.extend(self.specks.flying.iter());
        spray.drain(..).for_each(|speck| flying.push(speck));
        self.specks.flying = flying;
    }
}
