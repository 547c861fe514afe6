//! The primitives of the hand-over, which loom replaces when it checks the model.

use std::ops::{Deref, DerefMut};
#[cfg(not(loom))]
use std::sync as base;
use std::sync::PoisonError;

#[cfg(loom)]
use loom::sync as base;

pub(crate) use base::{Arc, atomic::AtomicU32};

/// A lock that a host's thread may have to wait for. A panic does not poison it.
///
/// A thread that has waited for one of parking_lot's keeps a destructor in its storage, and a shared library cannot be
/// unloaded while that thread lives. Those serve where a lock is never contended.
#[derive(Debug, Default)]
pub struct Mutex<T>(base::Mutex<T>);

/// Holds a [`Mutex`].
pub struct Guard<'a, T> {
    mutex: &'a Mutex<T>,
    /// None only while it waits.
    held: Option<base::MutexGuard<'a, T>>,
}

#[derive(Default)]
pub(crate) struct Condvar(base::Condvar);

impl<T> Mutex<T> {
    /// One that is free.
    pub fn new(value: T) -> Self {
        Self(base::Mutex::new(value))
    }

    /// Waits until it is free, and takes it.
    pub fn lock(&self) -> Guard<'_, T> {
        Guard { mutex: self, held: Some(self.0.lock().unwrap_or_else(PoisonError::into_inner)) }
    }
}

impl<T> Guard<'_, T> {
    /// Gives the lock up for some work.
    pub(crate) fn unlocked<U>(guard: &mut Self, work: impl FnOnce() -> U) -> U {
        guard.held = None;
        let result = work();
        *guard = guard.mutex.lock();
        result
    }
}

impl<T> Deref for Guard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.held.as_deref().expect("the lock is held")
    }
}

impl<T> DerefMut for Guard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.held.as_deref_mut().expect("the lock is held")
    }
}

impl Condvar {
    pub(crate) fn wait<T>(&self, guard: &mut Guard<'_, T>) {
        guard.held = guard.held.take().map(|held| self.0.wait(held).unwrap_or_else(PoisonError::into_inner));
    }

    pub(crate) fn notify_one(&self) {
        self.0.notify_one();
    }

    pub(crate) fn notify_all(&self) {
        self.0.notify_all();
    }
}
