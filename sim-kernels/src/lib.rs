//! The physics of Siltwater: functions over planes of cells, written once for all [`lanes`].
//!
//! Nothing here knows of threads or of a world, and a step allocates nothing. Units are cells and steps.

pub mod air;
pub mod bearing;
mod bits;
mod blocks;
mod carry;
pub mod cell;
pub mod climate;
pub mod fish;
pub mod flight;
pub mod grains;
pub mod gravity;
pub mod lanes;
pub mod liquid;
pub mod marks;
pub mod material;
pub mod motion;
pub mod moves;
pub mod pack;
#[allow(unsafe_code)]
pub mod pages;
pub mod picture;
pub mod random;
pub mod settings;
pub mod summary;
pub mod tunable;
pub mod window;

/// What every kernel of one step is given.
#[derive(Clone, Copy)]
pub struct Laws<'a> {
    /// The materials, by id.
    pub materials: &'a [material::Material],
    /// What kernels look up of them lane by lane.
    pub tables: &'a material::Tables,
    /// Strengths and switches.
    pub settings: &'a settings::Settings,
    /// The field of gravity.
    pub gravity: &'a gravity::Gravity,
    /// This step's source of chance.
    pub dice: random::Dice,
}
