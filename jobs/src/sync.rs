//! The primitives of the hand-over, which loom replaces when it checks the model.

#[cfg(loom)]
pub(crate) use loom::sync::{Arc, atomic::AtomicU32};
#[cfg(loom)]
pub(crate) use modelled::{Condvar, Guard, Mutex};
#[cfg(not(loom))]
pub(crate) use parking_lot::{Condvar, Mutex, MutexGuard as Guard};
#[cfg(not(loom))]
pub(crate) use std::sync::{Arc, atomic::AtomicU32};

/// Loom's lock and condition variable behind parking_lot's signatures.
#[cfg(loom)]
mod modelled {
    #[derive(Default)]
    pub(crate) struct Mutex<T>(loom::sync::Mutex<T>);
    pub(crate) struct Guard<'a, T>(Option<loom::sync::MutexGuard<'a, T>>);
    #[derive(Default)]
    pub(crate) struct Condvar(loom::sync::Condvar);

    impl<T> Mutex<T> {
        pub(crate) fn lock(&self) -> Guard<'_, T> {
            Guard(self.0.lock().ok())
        }
    }

    impl<T> Guard<'_, T> {
        pub(crate) fn unlocked<U>(_: &mut Self, _: impl FnOnce() -> U) -> U {
            unreachable!("the model does not spin")
        }
    }

    impl<T> std::ops::Deref for Guard<'_, T> {
        type Target = T;
        fn deref(&self) -> &T {
            self.0.as_ref().unwrap()
        }
    }

    impl<T> std::ops::DerefMut for Guard<'_, T> {
        fn deref_mut(&mut self) -> &mut T {
            self.0.as_mut().unwrap()
        }
    }

    impl Condvar {
        pub(crate) fn wait<T>(&self, guard: &mut Guard<'_, T>) {
            guard.0 = self.0.wait(guard.0.take().unwrap()).ok();
        }

        pub(crate) fn notify_one(&self) {
            self.0.notify_one();
        }

        pub(crate) fn notify_all(&self) {
            self.0.notify_all();
        }
    }
}
