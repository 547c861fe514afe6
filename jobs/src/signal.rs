//! Waiting that spins for a moment before it sleeps. A step hands work over several times in a millisecond, and to wake
//! a sleeping thread can take a twentieth of one.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use crate::sync::{self, Condvar, Guard};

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
    /// How many sleep, so that a notice to nobody makes no call to the system. It changes only under the lock, so
    /// whoever has changed the condition there sees each thread that went to sleep on the old one.
    asleep: sync::AtomicU32,
    sleepers: Condvar,
}

impl Signal {
    /// Returns once `is_met`. Whoever makes it so must notify.
    pub(crate) fn wait_until<T>(&self, guard: &mut Guard<'_, T>, mut is_met: impl FnMut(&mut T) -> bool) {
        let mut spins = !cfg!(any(loom, miri));
        while spins && !is_met(guard) {
            let seen = self.notices.load(Ordering::Relaxed);
            let notice = || (self.notices.load(Ordering::Relaxed) != seen).then_some(());
            spins = Guard::unlocked(guard, || spin(notice)).is_some();
        }
        self.sleep_until(guard, is_met);
    }

    /// As [`Signal::wait_until`], without spinning first.
    pub(crate) fn sleep_until<T>(&self, guard: &mut Guard<'_, T>, mut is_met: impl FnMut(&mut T) -> bool) {
        while !is_met(guard) {
            self.asleep.fetch_add(1, Ordering::Relaxed);
            self.sleepers.wait(guard);
            self.asleep.fetch_sub(1, Ordering::Relaxed);
        }
    }

    pub(crate) fn notify_one(&self) {
        if self.notice() {
            self.sleepers.notify_one();
        }
    }

    pub(crate) fn notify_all(&self) {
        if self.notice() {
            self.sleepers.notify_all();
        }
    }

    /// Tells those who spin, and says whether any sleep.
    fn notice(&self) -> bool {
        self.notices.fetch_add(1, Ordering::Relaxed);
        self.asleep.load(Ordering::Relaxed) > 0
    }
}
