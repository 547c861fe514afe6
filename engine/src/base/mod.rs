//! Types that all other layers share. None knows of the grid or of a world.

pub(crate) mod canvas;
pub(crate) mod carried;
pub(crate) mod cell_set;
pub(crate) mod clock;
pub(crate) mod disjoint_sets;
pub(crate) mod edit;
pub(crate) mod edit_kind;
pub(crate) mod emitter;
#[cfg(feature = "snapshot")]
pub(crate) mod era;
pub(crate) mod error;
pub(crate) mod event;
pub(crate) mod fingerprint;
pub(crate) mod focus;
pub(crate) mod gravity;
pub(crate) mod ids;
pub(crate) mod materials;
pub(crate) mod memory;
pub(crate) mod passes;
pub(crate) mod preset;
pub(crate) mod ray;
pub(crate) mod reaction;
pub(crate) mod shape;
pub(crate) mod timeline;
pub(crate) mod tuning;
pub(crate) mod workers;
