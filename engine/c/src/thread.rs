//! Work that must leave nothing behind on a thread of the host's.
//!
//! Starting a thread through `std`, and naming a file's draft, both keep values with destructors in the calling thread's
//! storage. While such a thread lives the library cannot be unloaded, and in a handler of `atexit` they are gone.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::guard::Result;

/// Does some work on a thread that has ended when this returns.
pub(crate) fn on_fresh_thread<T: Send>(work: impl FnOnce() -> siltwater::Result<T> + Send) -> Result<T> {
    let (mut work, mut outcome) = (Some(work), None);
    run_and_join(&mut || outcome = work.take().map(|work| catch_unwind(AssertUnwindSafe(work))))
        .map_err(|error| format!("cannot start a thread: {error}"))?;
    Ok(outcome.ok_or("a thread has not run")?.unwrap_or_else(|panic| resume_unwind(panic))?)
}

type Work<'a> = &'a mut (dyn FnMut() + Send);

#[cfg(unix)]
fn run_and_join(mut work: Work) -> std::io::Result<()> {
    use std::ffi::c_void;
    use std::mem::MaybeUninit;
    use std::ptr::null_mut;

    /// What `std` gives. The default is far less on some systems.
    const STACK: usize = 2 << 20;

    extern "C" fn start(work: *mut c_void) -> *mut c_void {
        // SAFETY: it is the pointer that is passed below, whose target outlives the thread.
        unsafe { (*work.cast::<Work>())() };
        null_mut()
    }
    let mut thread = MaybeUninit::uninit();
    let mut attributes = MaybeUninit::uninit();
    // SAFETY: each handle is made before it is used. The thread is joined before `work` is touched again.
    let failure = unsafe {
        libc::pthread_attr_init(attributes.as_mut_ptr());
        libc::pthread_attr_setstacksize(attributes.as_mut_ptr(), STACK);
        let failure = libc::pthread_create(thread.as_mut_ptr(), attributes.as_ptr(), start, (&raw mut work).cast());
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
        if failure == 0 { libc::pthread_join(thread.assume_init(), null_mut()) } else { failure }
    };
    if failure == 0 { Ok(()) } else { Err(std::io::Error::from_raw_os_error(failure)) }
}

#[cfg(not(unix))]
fn run_and_join(work: Work) -> std::io::Result<()> {
    std::thread::scope(|scope| std::thread::Builder::new().spawn_scoped(scope, work).map(|thread| _ = thread.join()))
}
