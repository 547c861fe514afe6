//! The named stages of a step, and the time spent in each.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use crate::Instant;

macro_rules! stages {
    ($($(#[$doc:meta])* $stage:ident = $name:literal,)*) => {
        /// A kind of work in a step. Its name is also its Tracy zone.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Stage {
            $($(#[$doc])* $stage,)*
        }

        impl Stage {
            /// Every stage, in the order in which a step runs them.
            pub const ALL: &[Stage] = &[$(Stage::$stage),*];

            /// The name in reports and in Tracy.
            pub fn name(self) -> &'static str {
                match self {
                    $(Stage::$stage => $name,)*
                }
            }

            #[cfg(feature = "tracy")]
            fn location(self) -> &'static tracy_client::SpanLocation {
                match self {
                    $(Stage::$stage => tracy_client::span_location!($name),)*
                }
            }
        }
    };
}

stages! {
    /// The rules of the host's own.
    Rules = "rules",
    /// Sources, drains, forces and the balancing of fresh paint.
    Edits = "edits",
    /// Finding the pieces that edits have left loose, and making bodies of them.
    Ground = "ground",
    /// Thick masses of grains that flow.
    Bulk = "bulk",
    /// Reading the matter around each body.
    Buoyancy = "buoyancy",
    /// Moving and colliding bodies.
    Bodies = "bodies",
    /// Laying bodies over the cells, and pushing matter aside.
    Cover = "cover",
    /// Choosing the chunks that run, and building their graph.
    Plan = "plan",
    /// Finding enclosed air, and its pressure.
    Air = "air",
    /// Pressure and transport of liquids.
    Liquid = "liquid",
    /// Forces on grains and solids, and the queueing of their moves.
    Forces = "forces",
    /// Applying queued moves.
    Moves = "moves",
    /// Finding out which chunks are at rest.
    Sleep = "sleep",
    /// Heat and gases, and the search for what reacts.
    Climate = "climate",
    /// Turning one material into another.
    Reactions = "reactions",
    /// Moving air, and its push on matter and bodies.
    Wind = "wind",
    /// Liquid in pores.
    Seepage = "seepage",
    /// Packing the chunks that no step needs.
    Pack = "pack",
    /// Grains that a liquid takes up, and rafts of those that float.
    Silt = "silt",
    /// Matter that takes off, flies or drifts, and lands.
    Flight = "flight",
    /// Sorting, colliding and moving fish.
    Fish = "fish",
    /// Moving a world over an endless map. That is done between steps, and counts for the next.
    Scroll = "scroll",
}

const STAGES: usize = Stage::ALL.len();

/// Time spent in each stage, summed over all threads.
#[derive(Clone, Copy, Debug, Default)]
pub struct StageTimes([Duration; STAGES]);

impl StageTimes {
    /// The time spent in one stage.
    pub fn of(&self, stage: Stage) -> Duration {
        self.0[stage as usize]
    }

    /// The time spent in all stages together.
    pub fn total(&self) -> Duration {
        self.0.iter().sum()
    }
}

/// A profiler of the host's own. Both calls of a zone come on the thread that does its work, and zones nest.
pub trait Profiler: Send + Sync {
    /// A zone begins, on the chunk of that column and row if it has one. What it returns is passed to `end`.
    fn begin(&self, stage: Stage, chunk: Option<[i32; 2]>) -> u64;

    /// It ends.
    fn end(&self, token: u64);
}

/// Running totals that any thread can add to.
#[derive(Default)]
pub struct Timers {
    totals: [AtomicU64; STAGES],
    /// It hears of each zone too.
    pub profiler: Option<Arc<dyn Profiler>>,
}

impl Timers {
    /// Times `stage` until the result is dropped.
    pub fn zone(&self, stage: Stage) -> Zone<'_> {
        self.begin(stage, None)
    }

    /// As [`Timers::zone`], and tells profilers which chunk the work is on.
    pub fn chunk_zone(&self, stage: Stage, chunk: [i32; 2]) -> Zone<'_> {
        self.begin(stage, Some(chunk))
    }

    fn begin(&self, stage: Stage, chunk: Option<[i32; 2]>) -> Zone<'_> {
        Zone {
            total: &self.totals[stage as usize],
            start: Instant::now(),
            #[cfg(feature = "tracy")]
            _span: crate::tracy::span(stage.location(), chunk),
            host: self.profiler.as_deref().map(|profiler| (profiler, profiler.begin(stage, chunk))),
        }
    }

    /// The totals since the last call.
    pub fn take(&self) -> StageTimes {
        StageTimes(self.totals.each_ref().map(|total| Duration::from_nanos(total.swap(0, Ordering::Relaxed))))
    }
}

/// A stage in progress.
#[must_use = "a zone ends when it is dropped"]
pub struct Zone<'a> {
    total: &'a AtomicU64,
    start: Instant,
    #[cfg(feature = "tracy")]
    _span: Option<tracy_client::Span>,
    host: Option<(&'a dyn Profiler, u64)>,
}

impl Drop for Zone<'_> {
    fn drop(&mut self) {
        self.total.fetch_add(self.start.elapsed().as_nanos() as u64, Ordering::Relaxed);
        self.host.into_iter().for_each(|(profiler, token)| profiler.end(token));
    }
}
