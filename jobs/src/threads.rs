//! Threads that do nothing but help with steps.

use std::sync::Arc;
use std::thread::{Builder, JoinHandle};

use crossbeam::queue::ArrayQueue;
use crossbeam::sync::WaitGroup;

use crate::signal::{Signal, spin};
use crate::sync::Mutex;
use crate::{Executor, Task};

/// Its threads sleep once a step is not followed by another at once, and have ended when it has been dropped.
pub struct Threads {
    inbox: Arc<Inbox>,
    threads: Vec<JoinHandle<()>>,
    /// The process that has started them.
    process: u32,
}

/// A channel would keep a handle in the storage of each thread that sends, and so keep a shared library from unloading.
struct Inbox {
    tasks: ArrayQueue<Task>,
    is_closed: Mutex<bool>,
    changed: Signal,
}

impl Inbox {
    /// Runs tasks until it is closed.
    fn serve(&self) {
        loop {
            while let Some(task) = spin(|| self.tasks.pop()) {
                task.run();
            }
            let mut is_closed = self.is_closed.lock();
            self.changed.sleep_until(&mut is_closed, |is_closed| *is_closed || !self.tasks.is_empty());
            if *is_closed {
                return;
            }
        }
    }
}

fn process_id() -> u32 {
    if cfg!(unix) { std::process::id() } else { 0 }
}

impl Threads {
    /// Starts `helpers` threads, at least one. Each calls `on_start` with its name.
    pub fn new(helpers: usize, on_start: fn(&str)) -> std::io::Result<Self> {
        let helpers = helpers.max(1);
        let inbox =
            Inbox { tasks: ArrayQueue::new(8 * helpers), is_closed: Mutex::new(false), changed: Signal::default() };
        let mut pool = Self { inbox: Arc::new(inbox), threads: Vec::new(), process: process_id() };
        let starting = WaitGroup::new();
        for number in 1..=helpers {
            let name = format!("siltwater-{number}");
            let inbox = Arc::clone(&pool.inbox);
            let started = starting.clone();
            pool.threads.push(Builder::new().name(name.clone()).spawn(move || {
                on_start(&name);
                drop(started);
                inbox.serve();
            })?);
        }
        // Once each has started, it has taken its memory.
        starting.wait();
        Ok(pool)
    }
}

impl Executor for Threads {
    fn helpers(&self) -> usize {
        self.threads.len()
    }

    fn submit(&self, task: Task) {
        // A full queue means that every thread is busy, and then the task may be dropped.
        if self.inbox.tasks.push(task).is_ok() {
            // A thread that has just found the queue empty is asleep once the lock is free.
            drop(self.inbox.is_closed.lock());
            self.inbox.changed.notify_one();
        }
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        // The child of a fork has the handles, but not the threads.
        if self.process != process_id() {
            return std::mem::forget(std::mem::take(&mut self.threads));
        }
        *self.inbox.is_closed.lock() = true;
        self.inbox.changed.notify_all();
        // A task catches the panics of its jobs, so there is none to pass on.
        self.threads.drain(..).for_each(|thread| _ = thread.join());
    }
}
