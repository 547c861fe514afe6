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
        // A flood makes passes short for the sake of its liquid. Specks have no such cap, and keep to long ones.
        let length = self.settings.stride;
        let keeps_long = length == 1 && self.passes.are_bodies_short && self.passes.pinned == 0;
        let own_length = length + u32::from(keeps_long);
        if self.specks.flying.count() > 0 && !(keeps_long && self.passes.time.is_multiple_of(2)) {
            let mut settings = self.settings;
            settings.stride = own_length;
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
        let mut flying = std::mem::take(&mut self.specks.flying);
        self.settings.stride = own_length;
        flying.update_waiting(|speck| self.collide(speck, drains, spray, landings.as_deref_mut()));
        self.settings.stride = length;
        // A grain that settles may have pressed liquid out.
        spray.extend(self.specks.flying.iter());
        spray.drain(..).for_each(|speck| flying.push(speck));
        self.specks.flying = flying;
    }
}
