//! A fast, deterministic engine for 2D worlds of water, sand, floating bodies and fish.
//!
//! Start at [`World`]. Units are cells and steps; x grows right and y grows down.
//!
//! ```
#![doc = include_str!("../examples/embed.rs")]
//! ```

mod air;
mod bodies;
mod cast;
mod checkpoint;
mod climate;
mod clock;
mod edit;
#[cfg(feature = "snapshot")]
mod endless;
mod error;
mod event;
mod fish;
mod flight;
mod focus;
mod forecast;
mod ground;
mod hash;
#[cfg(feature = "png")]
mod image;
mod ledger;
mod loose;
mod materials;
mod memory;
mod preset;
mod query;
mod ray;
mod read;
mod render;
#[cfg(feature = "scene")]
mod scene;
mod shape;
#[cfg(feature = "snapshot")]
mod snapshot;
mod step;
mod store;
mod tuning;
mod world;

pub use bodies::{
    Body, BodyId, BodyProperties, BodyView, Buoyancy, BuoyancySample, BuoyancySettings, BuoyancyState, Character,
    Control, Joint, JointId, JointKind, JointView, Mask, Pose, Stance,
};
pub use cast::{Hit, Obstacles};
pub use checkpoint::Checkpoint;
pub use climate::{Gas, Reaction};
pub use clock::Clock;
pub use edit::{Edit, Emitter, EmitterId};
#[cfg(all(feature = "disk", not(target_os = "unknown")))]
pub use endless::DiskStore;
#[cfg(feature = "snapshot")]
pub use endless::{Generator, Map, MemoryStore, Plot, Save, Scrolled, Store};
pub use error::{Error, Result};
pub use event::{Contact, Event, EventKind};
pub use fish::{FishId, FishInfo, FishView, Lure, SchoolId};
pub use focus::Focus;
pub use ledger::Account;
pub use loose::LooseMatter;
pub use materials::{MaterialId, Materials};
pub use query::{Filter, Overlap};
pub use read::{CellInfo, ChunkView, Measure};
pub use render::Painter;
#[cfg(feature = "scene")]
pub use scene::Scene;
pub use shape::{Rect, Shape};
pub use siltwater_jobs::{Executor, Inline, Rayon, Task};
pub use siltwater_kernels::base::settings::Settings;
pub use siltwater_kernels::cell::Phase;
pub use siltwater_kernels::cell::material::Material;
pub use siltwater_kernels::cell::material::{Burning, Change};
pub use siltwater_kernels::cell::motion::Motion;
pub use siltwater_kernels::picture::{Layer, View};
pub use siltwater_kernels::solvers::fish::{FishState, School};
pub use siltwater_profiling::{Profiler, Stage, StageTimes};
pub use step::{JobGraph, Lanes, StepStats};
pub use world::World;
