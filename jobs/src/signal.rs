//! Waiting that spins for a moment before it sleeps. A step hands work over several times in a millisecond, and to wake
//! a sleeping thread can take a twentieth of one.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use crate::sync::{Condvar, Guard};

/// Long enough for the serial stages between two steps of a game's level.
const SPIN: Duration = Duration::from_micros(150);

/// Asks `found` again and again for a moment, and lets other threads run in between.
pub(crate) fn spin<T>(mut found: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    while start.elapsed() < SPIN {
        if let Some(found) = found() {
            return Some(found);
        }
        std::thread::yield_now();
    }
    None
}

/// A condition variable.
#[derive(Default)]
pub(crate) struct Signal {
    /// Only a hint to those who spin. Whether to go on is always decided under the lock.
    notices: AtomicU32,
    sleepers: Condvar,
}

impl Signal {
    /// Returns once `is_met`. Whoever makes it so must notify.
    pub(crate) fn wait_until<T>(&self, guard: &mut Guard<'_, T>, mut is_met: impl FnMut(&mut T) -> bool) {
        let mut spins = !cfg!(any(loom, miri));
        while !is_met(guard) {
            if spins {
                let seen = self.notices.load(Ordering::Relaxed);
                let notice = || (self.notices.load(Ordering::Relaxed) != seen).then_some(());
                spins = Guard::unlocked(guard, || spin(notice)).is_some();
            } else {
                self.sleepers.wait(guard);
            }
        }
    }

    pub(crate) fn notify_one(&self) {
        self.notices.fetch_add(1, Ordering::Relaxed);
        self.sleepers.notify_one();
    }

    pub(crate) fn notify_all(&self) {
        self.notices.fetch_add(1, Ordering::Relaxed);
        self.sleepers.notify_all();
    }
}
