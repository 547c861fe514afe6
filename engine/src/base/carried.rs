//! What a host asks new matter to carry.

use siltwater_kernels::cell::MOST_CARRIED;
use siltwater_kernels::solvers::climate::TEMPERATURES;

use super::error::{Result, check_range};

/// What a host asks new matter to carry.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Charge {
    pub(crate) temperature: Option<f32>,
    pub(crate) value: f32,
}

impl Charge {
    pub(crate) const VALUES: [f32; 2] = [-MOST_CARRIED, MOST_CARRIED];

    pub(crate) fn check(self) -> Result<()> {
        check_range("temperature", self.temperature.as_slice(), TEMPERATURES)?;
        check_range("value", &[self.value], Self::VALUES)
    }
}
