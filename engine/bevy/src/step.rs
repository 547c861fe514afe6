//! Stepping the world by Bevy's fixed time, on its threads.

use std::sync::Arc;

use bevy::prelude::*;
use bevy::tasks::ComputeTaskPool;
use siltwater::{Clock, Control, Executor, Task};

use crate::{BuoyancyState, Placement, SiltwaterError, SiltwaterEvent, Simulation};

/// Bevy limits the time of a frame itself, so the clock need not.
pub(crate) const MOST_STEPS: u32 = 1_000_000;

#[derive(Resource)]
pub(crate) struct Pace {
    clock: Clock,
    pub(crate) steps_per_second: f32,
    helpers: usize,
}

impl Pace {
    /// The part of a step by which the world is behind Bevy's clock.
    pub(crate) fn lag(&self) -> f32 {
        self.clock.fraction()
    }

    pub(crate) fn new(steps_per_second: u32, helpers: usize) -> Self {
        let clock = Clock::new(steps_per_second, MOST_STEPS).unwrap_or_default();
        Self { clock, steps_per_second: steps_per_second as f32, helpers }
    }
}

/// Lends a step so many threads of a pool.
struct Helpers(&'static ComputeTaskPool, usize);

impl Executor for Helpers {
    fn helpers(&self) -> usize {
        self.0.thread_num().min(self.1)
    }

    fn submit(&self, task: Task) {
        self.0.spawn(async move { task.run() }).detach();
    }
}

pub(crate) fn step(
    mut simulation: ResMut<Simulation>,
    mut pace: ResMut<Pace>,
    time: Res<Time<Fixed>>,
    placement: Res<Placement>,
    mut states: Query<&mut BuoyancyState>,
    mut events: MessageWriter<SiltwaterEvent>,
    mut errors: MessageWriter<SiltwaterError>,
) {
    let Simulation { world, bodies, owners, has_helpers, .. } = &mut *simulation;
    if let Some(pool) = ComputeTaskPool::try_get().filter(|_| !*has_helpers) {
        world.set_executor(Arc::new(Helpers(pool, pace.helpers)));
        *has_helpers = true;
    }
    let buoyant = bodies.iter_mut().filter(|(_, link)| link.control == Control::Host);
    let mut floaters =
        Vec::from_iter(buoyant.filter_map(|(&entity, link)| Some((entity, link.id?, &mut link.floater))));
    let lag = pace.lag();
    let was_refused = world.step_error().is_some();
    let steps = pace.clock.tick(time.delta());
    for _ in 0..steps {
        if let Err(error) = world.try_step() {
            // It is tried again in each tick, and told once.
            if !was_refused {
                SiltwaterError::of(None, error).report(&mut errors);
            }
            break;
        }
        floaters.iter_mut().for_each(|(_, id, floater)| floater.advance(world, *id));
        let owner = |body: Option<siltwater::BodyId>| owners.get(&body?).copied();
        let told = world.events().iter();
        events.write_batch(told.map(|&event| SiltwaterEvent {
            event,
            entity: owner(event.body),
            other_entity: owner(event.other),
        }));
    }
    if steps > 0 {
        owners.retain(|&body, _| world.body(body).is_some());
    }
    for (entity, id, floater) in floaters {
        let acceleration = floater.finish(steps, [lag, pace.lag()]);
        if let (Some(body), Ok(mut state)) = (world.body(id), states.get_mut(entity)) {
            state.set_if_neq(BuoyancyState::of(world, body, acceleration, &placement, pace.steps_per_second));
        }
    }
}
