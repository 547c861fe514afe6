//! The events and the times of some steps.

use std::time::Duration;

use siltwater::{Event, Stage};

/// One call may take any number of steps, and keeps no more events than this.
const MOST_EVENTS: usize = 100_000;

/// What the last call of `step` has done.
#[derive(Default)]
pub(crate) struct Stepped {
    pub(crate) events: Vec<Event>,
    pub(crate) elapsed: Duration,
    pub(crate) stages: [Duration; Stage::ALL.len()],
}

impl Stepped {
    pub(crate) fn add(&mut self, world: &siltwater::World) {
        self.events.extend(world.events().iter().take(MOST_EVENTS - self.events.len()));
        let stats = world.stats();
        self.elapsed += stats.elapsed;
        self.stages.iter_mut().zip(Stage::ALL).for_each(|(sum, stage)| *sum += stats.stages.of(*stage));
    }
}
