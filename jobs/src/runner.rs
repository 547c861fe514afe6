//! The loop that every worker runs.

use std::any::Any;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::handover::Handover;
use crate::signal::Signal;
use crate::sync::Mutex;
use crate::{Executor, Graph, JobId};

const LONGEST_CLAIM: usize = 16;

/// How many of `count` things to take at once: at most `most`, and few enough that each worker has several turns.
pub(crate) fn fair_share(count: usize, workers: usize, most: usize) -> usize {
    (count / (4 * workers.max(1))).clamp(1, most)
}

#[derive(Default)]
struct Progress {
    /// The jobs that wait for nothing, and those of them that no worker has claimed.
    roots: Vec<JobId>,
    unclaimed: Range<usize>,
    /// A stack, so that a job runs soon after its dependencies, while their data is in the cache.
    ready: Vec<JobId>,
    unfinished: usize,
    panic: Option<Box<dyn Any + Send>>,
}

impl Progress {
    fn is_over(&self) -> bool {
        self.unfinished == 0 || self.panic.is_some()
    }

    /// A worker claims several roots in a row, since neighbours share data. Claims shrink to one towards the end.
    /// Every other worker starts from the far end, so that each keeps to the same data from run to run.
    fn take(&mut self, claimed: &mut Range<usize>, [worker, workers]: [usize; 2]) -> Option<JobId> {
        self.ready.pop().or_else(|| {
            if Range::is_empty(claimed) && !self.unclaimed.is_empty() {
                let count = fair_share(self.unclaimed.len(), workers, LONGEST_CLAIM);
                let Range { start, end } = self.unclaimed;
                (*claimed, self.unclaimed) = match worker % 2 {
                    0 => (start..start + count, start + count..end),
                    _ => (end - count..end, start..end - count),
                };
            }
            claimed.next().map(|nth| self.roots[nth])
        })
    }
}

#[derive(Default)]
struct Board {
    progress: Mutex<Progress>,
    changed: Signal,
}

/// Runs graphs, and keeps its memory from one to the next.
#[derive(Default)]
pub struct Runner {
    handover: Handover,
    board: Board,
}

impl Runner {
    /// Calls `work(worker, job)` once for each job, after the jobs that it waits for.
    ///
    /// Worker numbers are below `workers`, and no two threads have the same one. If a job panics, no further
    /// job starts, and the panic resumes here once the running ones have ended.
    pub fn run<J: Sync>(
        &mut self,
        executor: &dyn Executor,
        workers: usize,
        graph: &mut Graph<J>,
        work: impl Fn(usize, &J) + Sync,
    ) {
        let jobs = graph.jobs().len();
        let mut progress = self.board.progress.lock();
        graph.arm(&mut progress.roots);
        progress.unclaimed = 0..progress.roots.len();
        progress.ready.clear();
        progress.ready.reserve(jobs);
        progress.unfinished = jobs;
        drop(progress);
        let (board, graph) = (&self.board, &*graph);
        let helpers = workers.min(jobs).saturating_sub(1);
        self.handover
            .share(executor, helpers, &|worker| board.work_off(graph, [worker, workers], |job| work(worker, job)));
        self.board.resume_panic();
    }

    /// Calls `work` once for each item, in parallel. Panics travel as in [`Runner::run`].
    pub fn for_each<I>(&mut self, executor: &dyn Executor, workers: usize, items: I, work: impl Fn(I::Item) + Sync)
    where
        I: Iterator + Send,
    {
        let helpers = workers.min(items.size_hint().1.unwrap_or(usize::MAX)).saturating_sub(1);
        let items = Mutex::new(items);
        let next = || items.lock().next();
        self.handover.share(executor, helpers, &|_| {
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| std::iter::from_fn(next).for_each(&work))) {
                self.board.progress.lock().panic.get_or_insert(panic);
            }
        });
        self.board.resume_panic();
    }
}

impl Board {
    /// `seat` is the worker's number, and how many there are.
    fn work_off<J>(&self, graph: &Graph<J>, seat: [usize; 2], work: impl Fn(&J)) {
        let mut progress = self.progress.lock();
        let mut claimed = 0..0;
        while !progress.is_over() {
            let Some(id) = progress.take(&mut claimed, seat) else {
                self.changed.wait_until(&mut progress, |progress| progress.is_over() || !progress.ready.is_empty());
                continue;
            };
            if !progress.ready.is_empty() {
                self.changed.notify_one();
            }
            drop(progress);
            let outcome = catch_unwind(AssertUnwindSafe(|| work(graph.job(id))));
            progress = self.progress.lock();
            progress.unfinished -= 1;
            match outcome {
                Ok(()) => progress.ready.extend(graph.release(id)),
                Err(panic) => _ = progress.panic.get_or_insert(panic),
            }
        }
        self.changed.notify_all();
    }

    fn resume_panic(&self) {
        let panic = self.progress.lock().panic.take();
        if let Some(panic) = panic {
            resume_unwind(panic);
        }
    }
}
