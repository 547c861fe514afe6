//! What a host asks new matter to carry.

use siltwater_kernels::cell::{Carried, MOISTURE, MOST_CARRIED};
use siltwater_kernels::solvers::thermal::TEMPERATURES;

use super::error::{Error, Result, check_range};

/// What a host asks new matter to carry.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Charge {
    pub(crate) temperature: Option<f32>,
    /// For each channel. That of heat is not read, since the temperature and the material decide it.
    pub(crate) values: Carried,
}

impl Charge {
    pub(crate) const VALUES: [f32; 2] = [-MOST_CARRIED, MOST_CARRIED];

    #[must_use]
    pub(crate) fn with(mut self, channel: usize, value: f32) -> Self {
        self.values[channel] = value;
        self
    }

    pub(crate) fn check(self) -> Result<()> {
        check_range("temperature", self.temperature.as_slice(), TEMPERATURES)?;
        if self.values[MOISTURE..].iter().any(|&value| value != 0.0) {
            return Err(Error::new("new matter is dry"));
        }
        check_range("value", &self.values, Self::VALUES)
    }
}
