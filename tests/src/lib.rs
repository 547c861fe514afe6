//! Textbook experiments and the means to measure them. The tests bound their results, and the validation page
//! plots them.

pub mod grains;
pub mod heat;
pub mod liquid;
mod probe;
mod stir;

pub use probe::{GRAVITY, Probe, may_sleep, prepare, world};
pub use stir::{Chance, churn};
