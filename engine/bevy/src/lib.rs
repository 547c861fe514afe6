#![doc = include_str!("../README.md")]

#[cfg(feature = "avian")]
pub mod avian;
mod bodies;
mod buoyant;
#[cfg(feature = "render")]
mod canvas;
mod emitters;
mod level;
mod messages;
mod placement;
mod simulation;
mod step;
#[cfg(feature = "render")]
mod upload;

use bevy::prelude::*;
pub use siltwater;

pub use bodies::{Body, Character, Steering, Velocity};
pub use buoyant::{BuoyancyState, Buoyant};
#[cfg(feature = "render")]
pub use canvas::Canvas;
pub use emitters::Emitter;
pub use level::{CurrentLevel, Level, LevelStarted};
pub use messages::{SiltwaterError, SiltwaterEvent};
pub use placement::Placement;
pub use simulation::Simulation;

/// Steps the [`Simulation`] in `FixedUpdate`, whenever there is one.
pub struct SiltwaterPlugin {
    /// The world's steps in a second of fixed time, from 1 to a million. A tick takes as many as are due.
    pub steps_per_second: u32,
    /// The most threads of the compute task pool that help with a step.
    pub helpers: usize,
}

impl Default for SiltwaterPlugin {
    fn default() -> Self {
        Self { steps_per_second: 240, helpers: usize::MAX }
    }
}

/// The plugin's systems. `Prepare`, `Step` and `Writeback` run in `FixedUpdate`, in that order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SiltwaterSystems {
    /// In `PreUpdate`: starts the [`CurrentLevel`] once it has loaded, and again when it changes.
    Load,
    /// Takes new, changed and removed components to the world. Steer and edit before it.
    Prepare,
    /// Takes the steps that are due, and writes their events as messages.
    Step,
    /// Takes the bodies' motion to their components.
    Writeback,
    /// In `PostUpdate`: redraws what has changed on each canvas.
    Draw,
}

impl Plugin for SiltwaterPlugin {
    fn build(&self, app: &mut App) {
        use SiltwaterSystems::{Prepare, Step, Writeback};

        let steps_per_second = self.steps_per_second.clamp(1, step::MOST_STEPS);
        app.insert_resource(step::Pace::new(steps_per_second, self.helpers))
            .init_resource::<Placement>()
            .add_message::<SiltwaterEvent>()
            .add_message::<SiltwaterError>()
            .add_message::<LevelStarted>()
            .configure_sets(FixedUpdate, (Prepare, Step, Writeback).chain().run_if(resource_exists::<Simulation>))
            // A system may be handed to another thread, which costs far more than its condition.
            .add_systems(
                FixedUpdate,
                (
                    placement::follow_scroll.run_if(placement::has_scrolled),
                    bodies::prepare.run_if(bodies::has_any),
                    emitters::prepare.run_if(emitters::has_any),
                )
                    .chain()
                    .in_set(Prepare),
            )
            .add_systems(FixedUpdate, step::step.in_set(Step))
            .add_systems(FixedUpdate, bodies::write_back.run_if(bodies::has_any).in_set(Writeback));
        level::register(app);
        #[cfg(feature = "render")]
        app.add_plugins(canvas::plugin);
    }

    /// Bevy's own plugins may have been added after this one.
    fn finish(&self, app: &mut App) {
        level::register(app);
        #[cfg(feature = "render")]
        upload::register(app);
    }
}
