//! Worlds to and from text, bytes, stores and pictures.

#[cfg(feature = "png")]
pub(crate) mod image;
mod library;
pub(crate) mod outlines;
#[cfg_attr(not(feature = "scene"), expect(dead_code, reason = "a library has fewer kinds of value than a scene"))]
mod reader;
pub(crate) mod render;
#[cfg(feature = "scene")]
pub(crate) mod scene;
#[cfg(feature = "snapshot")]
pub(crate) mod snapshot;
#[cfg(feature = "snapshot")]
pub(crate) mod streaming;
