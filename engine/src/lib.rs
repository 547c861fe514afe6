//! A fast, deterministic engine for 2D worlds of water, sand, floating bodies and fish.
//!
//! Start at [`World`]. Units are cells and steps; x grows right and y grows down.
//!
//! ```
#![doc = include_str!("../examples/embed.rs")]
//! ```

mod edit;
mod error;
mod grid;
mod ledger;
mod materials;
mod read;
mod render;
#[cfg(feature = "scene")]
mod scene;
mod shape;
mod step;
mod tuning;
mod world;

pub use edit::{Edit, Emitter, EmitterId};
pub use error::{Error, Result};
pub use ledger::Account;
pub use materials::{MaterialId, Materials};
pub use read::{CellInfo, ChunkView};
#[cfg(feature = "scene")]
pub use scene::Scene;
pub use shape::{Rect, Shape};
pub use siltwater_jobs::{Executor, Inline, Rayon, Task};
pub use siltwater_kernels::material::{Material, Phase};
pub use siltwater_kernels::motion::Motion;
pub use siltwater_kernels::picture::View;
pub use siltwater_kernels::settings::Settings;
pub use siltwater_profiling::{Stage, StageTimes};
pub use step::{Lanes, StepStats};
pub use world::World;
