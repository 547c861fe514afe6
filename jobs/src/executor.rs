//! Where helpers come from.

use crossbeam::channel::{Sender, bounded};

use crate::Task;
use crate::signal::spin;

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

/// A rayon pool whose threads do nothing but help. They sleep once a step is not followed by another at once.
///
/// They wait on a fixed channel, because `rayon::spawn` would allocate in every step.
pub struct Pool {
    tasks: Sender<Task>,
    threads: rayon::ThreadPool,
}

impl Pool {
    /// Starts `helpers` threads, at least one. Each calls `on_start` with its name.
    pub fn new(helpers: usize, on_start: fn(&str)) -> std::io::Result<Self> {
        let name = |index: usize| format!("siltwater-{}", index + 1);
        let builder = rayon::ThreadPoolBuilder::new().num_threads(helpers.max(1)).thread_name(name);
        let threads = builder.build().map_err(std::io::Error::other)?;
        // Once each has started, it has taken its memory.
        threads.broadcast(|_| ());
        let (tasks, queue) = bounded::<Task>(8 * helpers.max(1));
        threads.spawn_broadcast(move |thread| {
            on_start(&name(thread.index()));
            std::iter::from_fn(|| spin(|| queue.try_recv().ok()).or_else(|| queue.recv().ok())).for_each(Task::run);
        });
        Ok(Self { tasks, threads })
    }
}

impl Executor for Pool {
    fn helpers(&self) -> usize {
        self.threads.current_num_threads()
    }

    fn submit(&self, task: Task) {
        // A full queue means that every thread is busy, and then the task may be dropped.
        drop(self.tasks.try_send(task));
    }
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
