//! What knows nothing of cells: memory for planes, random numbers and settings.

#[allow(unsafe_code)]
pub mod pages;
pub mod random;
pub mod settings;
pub mod tunable;
