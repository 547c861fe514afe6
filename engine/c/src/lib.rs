//! The C API of Siltwater. Every function goes through `guard`, so no panic and no null pointer gets further.
#![allow(unsafe_code)]
#![allow(clippy::missing_safety_doc, reason = "the header states the one rule for all pointers")]

pub mod bodies;
pub mod body_details;
pub mod building;
pub mod cells;
pub mod chunks;
pub mod drawing;
pub mod edits;
pub mod events;
pub mod execution;
pub mod fish;
mod guard;
pub mod heat;
pub mod ids;
pub mod joints;
pub mod large;
pub mod materials;
pub mod motion;
pub mod outlines;
pub mod painting;
pub mod queries;
pub mod rules;
pub mod saves;
pub mod shapes;
pub mod store;
mod thread;
mod world;
