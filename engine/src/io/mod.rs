//! Worlds to and from text, bytes, stores and pictures.

#[cfg(feature = "png")]
pub(crate) mod image;
pub(crate) mod render;
#[cfg(feature = "scene")]
pub(crate) mod scene;
#[cfg(feature = "snapshot")]
pub(crate) mod snapshot;
#[cfg(feature = "snapshot")]
pub(crate) mod streaming;
