//! What the motion of bodies depends on, beside the cells.

use siltwater_kernels::base::settings::Settings;
use siltwater_kernels::cell::material::Material;
use siltwater_kernels::stencil::gravity::Gravity;

use super::describe::BuoyancySettings;

/// What bodies move by.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "rapier"), expect(dead_code))]
pub(crate) struct Rules<'a> {
    pub(crate) gravity: &'a Gravity,
    pub(crate) settings: &'a Settings,
    pub(crate) surfaces: &'a BuoyancySettings,
    pub(crate) materials: &'a [Material],
}
