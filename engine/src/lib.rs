//! A fast, deterministic engine for 2D worlds of water, sand, floating bodies and fish.
//!
//! Start at [`World`]. Units are cells and steps; x grows right and y grows down.
//!
//! ```
#![doc = include_str!("../examples/embed.rs")]
//! ```

mod base;
mod grid;
mod io;
mod ops;
mod state;
mod systems;
mod world;

pub use base::clock::Clock;
pub use base::edit::Edit;
pub use base::edit_kind::{EditKind, EditParameters};
pub use base::emitter::Emitter;
pub use base::error::{Error, Result};
pub use base::event::{Contact, Event, EventKind};
pub use base::focus::Focus;
pub use base::ids::{BodyId, EmitterId, FishId, JointId, SchoolId};
pub use base::materials::{MaterialId, Materials};
pub use base::reaction::Reaction;
pub use base::receipt::Receipt;
pub use base::region::Region;
pub use base::shape::{Rect, Shape};
pub use io::outlines::{Outline, Outliner};
pub use io::render::Painter;
#[cfg(feature = "scene")]
pub use io::scene::Scene;
#[cfg(all(feature = "disk", not(target_os = "unknown")))]
pub use io::streaming::DiskStore;
#[cfg(feature = "snapshot")]
pub use io::streaming::{Generator, Map, MemoryStore, Plot, Save, Scrolled, Store};
pub use ops::loose::LooseMatter;
pub use ops::query::{Filter, Hit, Overlap, Touches};
pub use ops::rules::Neighbourhood;
pub use siltwater_jobs::{Executor, Inline, Rayon, Task};
pub use siltwater_kernels::base::settings::Settings;
pub use siltwater_kernels::cell::Phase;
pub use siltwater_kernels::cell::material::{Burning, Change, Material};
pub use siltwater_kernels::cell::motion::Motion;
pub use siltwater_kernels::picture::{Layer, View};
pub use siltwater_kernels::solvers::fish::{FishState, School};
pub use siltwater_kernels::solvers::thermal::Direction;
pub use siltwater_profiling::{Profiler, Stage, StageTimes};
pub use systems::bodies::{
    Body, BodyProperties, Buoyancy, BuoyancySample, BuoyancySettings, BuoyancyState, Character, Control, Joint,
    JointKind, JointView, Mask, Pose, Stance,
};
pub use systems::fish::{FishInfo, FishView, Lure};
pub use world::{Account, BodyView, CellInfo, Checkpoint, ChunkView, Gas, JobGraph, Lanes, Measure, StepStats, World};
