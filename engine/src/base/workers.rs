//! What each system needs to run its jobs. None of it shows in the result.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use siltwater_jobs::{Graph, Inline, JobId, WorkerPool};
use siltwater_kernels::simd::Isa;
use siltwater_profiling::{Instant, Stage, Timers};

pub(crate) struct Workers {
    pub(crate) pool: Pool,
    pub(crate) isa: Isa,
    pub(crate) timers: Timers,
}

impl Workers {
    /// The calling thread, on the best lanes.
    pub(crate) fn alone() -> Self {
        Self { pool: Pool::new(WorkerPool::new(Arc::new(Inline), 1)), isa: Isa::best(), timers: Timers::default() }
    }

    /// Does some work on the calling thread, and counts its time towards a stage.
    pub(crate) fn timed<T>(&self, stage: Stage, work: impl FnOnce() -> T) -> T {
        let _zone = self.timers.zone(stage);
        work()
    }
}

/// The times of some phases of jobs.
#[derive(Clone, Copy, Default)]
pub(crate) struct Phases {
    /// From the start of each to its end.
    pub(crate) elapsed: Duration,
    /// Of all jobs together.
    pub(crate) work: Duration,
    /// Of the longest chain of jobs in each.
    pub(crate) span: Duration,
}

/// Threads, and an account of the jobs that they have run.
pub(crate) struct Pool {
    threads: WorkerPool,
    pub(crate) phases: Phases,
    /// Working memory.
    starts: Vec<Duration>,
}

/// The time of the longest chain of jobs that wait for each other. `starts` is working memory.
pub(crate) fn longest_chain<J>(
    graph: &Graph<J>,
    time: impl Fn(&J) -> Duration,
    starts: &mut Vec<Duration>,
) -> Duration {
    starts.clear();
    starts.resize(graph.jobs().len(), Duration::ZERO);
    graph.jobs().enumerate().fold(Duration::ZERO, |longest, (id, job)| {
        let end = starts[id] + time(job);
        graph.successors(id as JobId).for_each(|next| starts[next as usize] = starts[next as usize].max(end));
        longest.max(end)
    })
}

impl Pool {
    pub(crate) fn new(threads: WorkerPool) -> Self {
        Self { threads, phases: Phases::default(), starts: Vec::new() }
    }

    /// Its threads, the calling one included.
    pub(crate) fn workers(&self) -> usize {
        self.threads.workers()
    }

    /// See [`WorkerPool::batch_size`].
    pub(crate) fn batch_size(&self, count: usize, most: usize) -> usize {
        self.threads.batch_size(count, most)
    }

    /// Runs a graph, whose jobs can then tell their `time`.
    pub(crate) fn run<J: Sync>(
        &mut self,
        graph: &mut Graph<J>,
        work: impl Fn(usize, &J) + Sync,
        time: impl Fn(&J) -> Duration,
    ) {
        let start = Instant::now();
        self.threads.run(graph, work);
        self.phases.elapsed += start.elapsed();
        self.phases.work += graph.jobs().map(&time).sum();
        self.phases.span += longest_chain(graph, time, &mut self.starts);
    }

    /// Runs a job for each item.
    pub(crate) fn for_each<I: Iterator + Send>(&mut self, items: I, work: impl Fn(I::Item) + Sync) {
        if items.size_hint().1 == Some(0) {
            return;
        }
        let (start, [total, longest]) = (Instant::now(), [0, 0].map(AtomicU64::new));
        self.threads.for_each(items, |item| {
            let start = Instant::now();
            work(item);
            let nanos = start.elapsed().as_nanos() as u64;
            total.fetch_add(nanos, Ordering::Relaxed);
            longest.fetch_max(nanos, Ordering::Relaxed);
        });
        self.phases.elapsed += start.elapsed();
        self.phases.work += Duration::from_nanos(total.into_inner());
        self.phases.span += Duration::from_nanos(longest.into_inner());
    }
}
