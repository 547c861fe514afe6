//! The world's cells. Chunks can be read from anywhere, but only this module changes them.
//!
//! Between steps, every write goes through one door in [`edit`], which wakes the chunk and marks it. During a step,
//! [`access`] grants each job its cells. Nothing here knows of steps, bodies, fish or files.

#[allow(unsafe_code)]
mod access;
mod activity;
mod air;
mod airspace;
mod chunk;
mod climate;
mod copies;
mod digests;
mod edit;
mod equilibrium;
mod fields;
mod forecast;
mod layer;
mod ledger;
mod lines;
mod map;
mod packed;
mod packing;
mod patches;
mod pause;
mod query;
#[cfg(feature = "snapshot")]
mod scroll;
mod shadow;
mod shelf;
mod surveys;
mod version;
mod view;

pub(crate) use access::{Grant, Job, Schedule, Work};
#[cfg(any(feature = "rapier", feature = "snapshot"))]
pub(crate) use activity::PATIENCE;
pub(crate) use air::{Enclosures, Pocket, Weather};
pub(crate) use chunk::{Activity, Chunk};
#[cfg(feature = "snapshot")]
pub(crate) use climate::WARM;
pub(crate) use climate::{Beat, Outlook};
pub(crate) use copies::Frozen;
pub(crate) use forecast::{Forecast, most_chunk_bytes};
#[cfg(feature = "snapshot")]
pub(crate) use layer::BOUNDARY;
pub(crate) use layer::Layer;
pub(crate) use ledger::{quanta, rounded};
pub(crate) use lines::Line;
pub(crate) use map::{CHUNK, ChunkId, Grid};
pub(crate) use packed::{PackedChunk, Unpacker};
pub(crate) use patches::PatchId;
#[cfg(feature = "snapshot")]
pub(crate) use scroll::Slide;
pub(crate) use shadow::Shadow;
pub(crate) use shelf::Entry;
use version::Version;
pub(crate) use version::Watch;
pub(crate) use view::ChunkRef;
