//! An executor, with the runner that shares work with it.

use std::sync::Arc;

use crate::runner::fair_share;
use crate::{Executor, Graph, Runner};

/// The calling thread, and those that an executor lends.
pub struct WorkerPool {
    executor: Arc<dyn Executor>,
    /// Its own, since a runner counts on tasks that another executor may never run.
    runner: Runner,
    workers: usize,
}

impl WorkerPool {
    /// Of at most `most` threads.
    pub fn new(executor: Arc<dyn Executor>, most: usize) -> Self {
        Self { workers: executor.helpers().min(most.saturating_sub(1)) + 1, executor, runner: Runner::default() }
    }

    /// Its threads, the calling one included.
    pub fn workers(&self) -> usize {
        self.workers
    }

    /// How many of `count` items to put into each job: at most `most`, and few enough for all threads to have some.
    pub fn batch_size(&self, count: usize, most: usize) -> usize {
        if self.workers == 1 { most } else { fair_share(count, self.workers, most) }
    }

    /// See [`Runner::run`].
    pub fn run<J: Sync>(&mut self, graph: &mut Graph<J>, work: impl Fn(usize, &J) + Sync) {
        self.runner.run(&*self.executor, self.workers, graph, work);
    }

    /// See [`Runner::for_each`].
    pub fn for_each<I: Iterator + Send>(&mut self, items: I, work: impl Fn(I::Item) + Sync) {
        self.runner.for_each(&*self.executor, self.workers, items, work);
    }
}
