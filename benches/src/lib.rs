//! Busy worlds, the means to time them, and what they are timed against.

pub mod goals;
pub mod peers;
pub mod plot;
pub mod timing;
pub mod workloads;
