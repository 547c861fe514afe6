//! The step of the cells: liquid, forces on particles, moves, sleep and heat, as one graph of jobs.

mod drift;
#[allow(unsafe_code)]
mod schedule;

pub(crate) use drift::drifts;
pub(crate) use schedule::{Grant, Job, Schedule, Work};
