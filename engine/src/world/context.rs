//! What a host lends a world and no snapshot holds: threads, lanes, scratch, and the functions of its rules.

use std::sync::Arc;
use std::time::Duration;

use siltwater_jobs::{Executor, Inline, StandardFloats, Threads, WorkerPool};
use siltwater_kernels::simd::Isa;
use siltwater_profiling::{Profiler, StageTimes};

use super::World;
use crate::base::error::{Error, Result, check_range};
use crate::base::event::Heard;
use crate::base::memory;
use crate::base::receipt::Receipt;
use crate::base::workers::{Pool, Workers};
use crate::ops::rules::HostRules;
use crate::ops::seepage::Seepage;
use crate::systems::bodies::{ActiveSet, Stamps};
use crate::systems::bulk::Mass;
use crate::systems::cells::{CellSolver, WORKER_BYTES};
use crate::systems::fish::Sorting;
use crate::systems::flight::FlightScratch;

const MOST_THREADS: usize = 256;

/// How many cells a kernel works on at once. All choices give the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lanes {
    /// The fastest that the processor has.
    #[default]
    Auto,
    /// Eight, on the instructions that the build flags allow.
    Portable,
    /// One: the reference. Without the feature `scalar-lanes`, this chooses the portable ones.
    Scalar,
}

pub(crate) struct StepContext {
    pub(crate) workers: Workers,
    pub(crate) stats: StepStats,
    /// Why the last step was not taken.
    pub(crate) refusal: Option<Error>,
    pub(crate) heard: Heard,
    pub(crate) rules: HostRules,
    /// That of the host's last edit.
    pub(crate) receipt: Receipt,
    pub(crate) cells: CellSolver,
    pub(crate) mass: Mass,
    pub(crate) stamps: Stamps,
    pub(crate) active_set: ActiveSet,
    pub(crate) sorting: Sorting,
    pub(crate) flight: FlightScratch,
    pub(crate) seepage: Seepage,
}

impl StepContext {
    pub(crate) fn new() -> Self {
        siltwater_profiling::start();
        let mut cells = CellSolver::default();
        cells.set_threads(1);
        Self {
            workers: Workers::alone(),
            stats: StepStats::default(),
            refusal: None,
            heard: Heard::default(),
            rules: HostRules::default(),
            receipt: Receipt::default(),
            cells,
            mass: Mass::default(),
            stamps: Stamps::default(),
            active_set: ActiveSet::default(),
            sorting: Sorting::default(),
            flight: FlightScratch::default(),
            seepage: Seepage::default(),
        }
    }
}

/// # Threads, lanes and profilers
impl World {
    /// Steps on `threads` threads: the calling one, and a pool of the world's own. 0 means one for each core.
    pub fn set_threads(&mut self, threads: usize) -> Result<()> {
        let _floats = StandardFloats::enter();
        check_range("threads", &[threads as f32], [0.0, MOST_THREADS as f32])?;
        let cores = || std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
        let helpers = if threads == 0 { cores() } else { threads } - 1;
        if helpers == 0 {
            self.set_executor(Arc::new(Inline));
        } else {
            let started = Threads::new(helpers, siltwater_profiling::name_thread);
            let started = started.map_err(|error| Error::new(format!("cannot start threads: {error}")))?;
            // Their stacks and heaps may have taken what the world was counting on.
            let what = format!("this world on {} threads", helpers + 1);
            memory::check(&what, helpers * WORKER_BYTES)?;
            self.check_memory(&what)?;
            self.set_executor(Arc::new(started));
        }
        Ok(())
    }

    /// Steps on the calling thread and on those that `executor` lends: [`Rayon`](crate::Rayon), a
    /// `rayon::ThreadPool`, or your own job system.
    pub fn set_executor(&mut self, executor: Arc<dyn Executor>) {
        let StepContext { workers, cells, .. } = &mut self.context;
        workers.pool = Pool::new(WorkerPool::new(executor, MOST_THREADS));
        cells.set_threads(workers.pool.workers());
    }

    /// Tells a profiler of the host's own of each zone, or no longer.
    pub fn set_profiler(&mut self, profiler: Option<Arc<dyn Profiler>>) {
        self.context.workers.timers.profiler = profiler;
    }

    /// The most threads that work on a step, the calling one included.
    pub fn threads(&self) -> usize {
        self.context.workers.pool.workers()
    }

    /// Chooses the lanes.
    pub fn set_lanes(&mut self, lanes: Lanes) {
        self.context.workers.isa = match lanes {
            Lanes::Auto => Isa::best(),
            Lanes::Portable => Isa::Portable,
            Lanes::Scalar => Isa::Scalar,
        };
    }

    /// The lanes in use: `"avx2"`, `"portable"` or `"scalar"`.
    pub fn lanes(&self) -> &'static str {
        self.context.workers.isa.name()
    }
}

/// What the last step did, and how long it took.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct StepStats {
    /// The time from its start to its end.
    pub elapsed: Duration,
    /// The part of that in which the calling thread worked alone.
    pub serial: Duration,
    /// That, and the time of all jobs.
    pub work: Duration,
    /// That again, and the longest chain of jobs in each of the step's phases. No number of threads can beat it.
    pub critical_path: Duration,
    /// The time in each stage, summed over all threads.
    pub stages: StageTimes,
    /// The chunks that ran. This and the next are those of the pass that covers the step.
    pub awake_chunks: usize,
    /// The world's cells in those chunks.
    pub awake_cells: usize,
    /// The chunks in which nothing happens but slow conduction. They do not count as awake, and take one step in 64.
    pub cooling_chunks: usize,
    /// The chunks in whose pores liquid moves. They do not count as awake either, and take one step in 16 or so.
    pub seeping_chunks: usize,
    /// The steps that a pass covers now: one while a flood is fast, and else two.
    pub stride: u32,
    /// The particles that tried to leave their cells, if the step has finished a pass.
    pub moves: usize,
    /// The specks of matter that are in flight.
    pub flying: usize,
}
