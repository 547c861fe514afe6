//! The physics of Siltwater: functions over planes of cells, written once for all [lanes](simd).
//!
//! Nothing here knows of threads or of a world. Units are cells and steps. Imports run one way:
//! [`picture`] → [`solvers`] → [`stencil`] → [`cell`] → [`base`] → [`simd`].

pub mod base;
pub mod cell;
pub mod picture;
pub mod simd;
pub mod solvers;
pub mod stencil;

use base::random::Dice;
use base::settings::Settings;
use cell::material::{Material, Tables};
use stencil::gravity::Gravity;

/// What every kernel of one step is given.
#[derive(Clone, Copy)]
pub struct Laws<'a> {
    /// The materials, by id.
    pub materials: &'a [Material],
    /// What kernels look up of them lane by lane.
    pub tables: &'a Tables,
    /// Strengths and switches.
    pub settings: &'a Settings,
    /// The field of gravity.
    pub gravity: &'a Gravity,
    /// This step's source of chance.
    pub dice: Dice,
    /// From 0 to 1, how far a flood has stiffened the liquid. Only a short pass can follow that.
    pub stiffening: f32,
}
