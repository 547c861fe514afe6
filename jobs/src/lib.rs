//! Runs a dependency graph of jobs on rayon, inline, or on a host's threads.
//!
//! The thread that calls [`Runner::run`] always works, and can finish a graph alone. An [`Executor`] only
//! lends it helpers, so a helper that comes late, or never, costs time and nothing else.

mod executor;
#[allow(unsafe_code)]
mod float_mode;
mod graph;
#[allow(unsafe_code)]
mod handover;
mod runner;
mod signal;
mod sync;
mod threads;
mod worker_pool;

pub use executor::{Executor, Inline, Rayon};
pub use float_mode::StandardFloats;
pub use graph::{Graph, JobId};
pub use handover::Task;
pub use runner::Runner;
pub use sync::{Guard, Mutex};
pub use threads::Threads;
pub use worker_pool::WorkerPool;
