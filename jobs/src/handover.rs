//! Lends borrowed work to threads that may outlive it.
//!
//! The caller publishes a reference, works, withdraws the reference, and waits until every helper that took it
//! has left. Helpers take it and leave under the same lock, so none can hold it once `share` returns.

use crate::signal::Signal;
use crate::sync::{Arc, Mutex};
use crate::{Executor, StandardFloats};

type Work<'a> = &'a (dyn Fn(usize) + Sync);

#[derive(Default)]
struct State {
    work: Option<Work<'static>>,
    /// Helpers that may still join this run. Each takes the count as its worker number.
    seats: usize,
    inside: usize,
    /// Tasks that an executor holds and has not started, so that a busy one is not flooded.
    queued: usize,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    left: Signal,
}

/// An invitation to help with a step. Run it on any thread, at any time, or drop it.
pub struct Task(Arc<Shared>, Started);

#[derive(PartialEq)]
enum Started {
    No,
    Yes,
}

impl Task {
    /// Runs jobs until the work in progress is done. Returns at once if there is none.
    pub fn run(mut self) {
        self.1 = Started::Yes;
        let mut state = self.0.state.lock();
        state.queued -= 1;
        let Some(work) = state.work.filter(|_| state.seats > 0) else { return };
        let worker = state.seats;
        state.seats -= 1;
        state.inside += 1;
        drop(state);
        let _leave = Leave(&self.0);
        let _floats = StandardFloats::enter();
        work(worker);
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        if self.1 == Started::No {
            self.0.state.lock().queued -= 1;
        }
    }
}

struct Leave<'a>(&'a Shared);

impl Drop for Leave<'_> {
    fn drop(&mut self) {
        self.0.state.lock().inside -= 1;
        self.0.left.notify_one();
    }
}

struct Withdraw<'a>(&'a Shared);

impl Drop for Withdraw<'_> {
    fn drop(&mut self) {
        let mut state = self.0.state.lock();
        state.work = None;
        self.0.left.wait_until(&mut state, |state| state.inside == 0);
    }
}

#[derive(Default)]
pub(crate) struct Handover(Arc<Shared>);

impl Handover {
    /// Calls `work(0)` here, and `work(n)` at most once for each n in `1..=helpers` on the executor's threads.
    pub(crate) fn share(&mut self, executor: &dyn Executor, helpers: usize, work: Work<'_>) {
        let _withdraw = Withdraw(&self.0);
        // SAFETY: only the lifetime changes. `_withdraw` is dropped before `work` dies, on a panic too, and
        // its drop returns only when no helper holds the reference or can still get it.
        let lent = unsafe { std::mem::transmute::<Work<'_>, Work<'static>>(work) };
        let mut state = self.0.state.lock();
        state.work = Some(lent);
        state.seats = helpers;
        let missing = helpers.saturating_sub(state.queued);
        drop(state);
        for _ in 0..missing {
            self.0.state.lock().queued += 1;
            executor.submit(Task(self.0.clone(), Started::No));
        }
        work(0);
    }
}
