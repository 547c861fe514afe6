//! Textbook experiments and the means to measure them. The tests bound their results, and the validation page
//! plots them.

pub mod grains;
pub mod ground;
pub mod heat;
pub mod liquid;
pub mod machines;
mod probe;
mod random_scene;
pub mod silt;
mod stir;

pub use probe::{GRAVITY, Probe, world};
pub use random_scene::{LAST_EDIT, random_scene};
pub use stir::{Chance, churn};

/// The heights in cells at which the experiments are made, from that of a prop to that of a level.
pub const SIZES: [i32; 3] = [20, 60, 150];
