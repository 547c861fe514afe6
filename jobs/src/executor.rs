//! Where helpers come from.

use crate::Task;

/// Lends threads to a step. Implement it to run a world on your own job system.
///
/// The thread that calls `step` works too, and finishes alone if it must: tasks may run late, or never.
pub trait Executor: Send + Sync {
    /// How many threads may help, besides the calling one.
    fn helpers(&self) -> usize;

    /// Queues `task` for some thread to [run](Task::run).
    fn submit(&self, task: Task);
}

/// Runs everything on the calling thread.
pub struct Inline;

impl Executor for Inline {
    fn helpers(&self) -> usize {
        0
    }

    fn submit(&self, _task: Task) {}
}

/// Borrows threads from the rayon pool that the calling thread is in, or else from the global one.
pub struct Rayon;

impl Executor for Rayon {
    fn helpers(&self) -> usize {
        rayon::current_num_threads() - usize::from(rayon::current_thread_index().is_some())
    }

    fn submit(&self, task: Task) {
        rayon::spawn(|| task.run());
    }
}

impl Executor for rayon::ThreadPool {
    fn helpers(&self) -> usize {
        self.current_num_threads() - usize::from(self.current_thread_index().is_some())
    }

    fn submit(&self, task: Task) {
        self.spawn(|| task.run());
    }
}
