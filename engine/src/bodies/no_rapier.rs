//! A build without rapier, in which no body is dynamic and nothing collides.

use siltwater_kernels::gravity::Gravity;

use super::{BodyId, BuoyancySettings, Control, Placed};
use crate::error::{Error, Result};
use crate::store::Grid;
use crate::{Event, Settings};

pub(crate) fn check_control(control: Control) -> Result<()> {
    match control {
        Control::Dynamic => {
            Err(Error::new("a dynamic body needs the `rapier` feature; make it kinematic, or move it from the host"))
        }
        _ => Ok(()),
    }
}

#[derive(Clone, Default)]
pub(crate) struct Physics {}

impl Physics {
    #[cfg(feature = "snapshot")]
    pub(crate) fn to_cache(&self) -> Option<(String, Vec<u8>)> {
        None
    }

    #[cfg(feature = "snapshot")]
    pub(crate) fn from_cache(_: &(String, Vec<u8>), _: &[Option<Placed>]) -> Option<Self> {
        None
    }

    pub(crate) fn insert(&mut self, _: &Placed, _: &BuoyancySettings) {}

    pub(super) fn remove(&mut self, _: BodyId) {}

    pub(super) fn place(&mut self, _: &Placed) {}

    pub(super) fn step(
        &mut self,
        _: &mut [Option<Placed>],
        _: &mut Grid,
        _: &Gravity,
        _: &Settings,
        _: &mut impl FnMut(Event),
    ) {
    }
}
