//! Operations on `State` that involve more than one system.

pub(crate) mod air;
pub(crate) mod apply;
pub(crate) mod blast;
pub(crate) mod bodies;
pub(crate) mod cargo;
pub(crate) mod carried;
#[cfg(feature = "rapier")]
pub(crate) mod characters;
pub(crate) mod cover;
pub(crate) mod emitters;
pub(crate) mod erase;
pub(crate) mod evaporation;
pub(crate) mod flight;
pub(crate) mod focus;
pub(crate) mod forecast;
pub(crate) mod fracture;
pub(crate) mod harm;
mod laws;
pub(crate) mod loose;
pub(crate) mod moisture;
pub(crate) mod paint;
pub(crate) mod push;
pub(crate) mod query;
pub(crate) mod reactions;
pub(crate) mod rules;
#[cfg(feature = "snapshot")]
pub(crate) mod scroll;
pub(crate) mod seepage;
pub(crate) mod silt;
mod sky;
pub(crate) mod sounds;
pub(crate) mod splash;
mod swept_gas;
mod wind;
