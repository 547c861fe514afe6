//! What each system needs to run its jobs. None of it shows in the result.

use siltwater_jobs::WorkerPool;
use siltwater_kernels::simd::Isa;
use siltwater_profiling::{Stage, Timers};

pub(crate) struct Workers {
    pub(crate) pool: WorkerPool,
    pub(crate) isa: Isa,
    pub(crate) timers: Timers,
}

impl Workers {
    /// Does some work on the calling thread, and counts its time towards a stage.
    pub(crate) fn timed<T>(&self, stage: Stage, work: impl FnOnce() -> T) -> T {
        let _zone = self.timers.zone(stage);
        work()
    }
}
