//! A build without rapier, in which no body is dynamic and nothing collides.

use super::joints::Link;
use super::step::Rules;
use super::{Control, Mask, Placed};
use crate::Event;
use crate::error::{Error, Result};
use crate::store::Grid;

pub(crate) fn check_control(control: Control) -> Result<()> {
    match control {
        Control::Dynamic => {
            Err(Error::new("a dynamic body needs the `rapier` feature; make it kinematic, or move it from the host"))
        }
        _ => Ok(()),
    }
}

pub(crate) struct Hull;

impl Hull {
    pub(crate) fn new(_: &Mask, _: glam::Vec2) -> Self {
        Self
    }
}

#[derive(Clone, Default)]
pub(crate) struct Physics {}

impl Physics {
    #[cfg(feature = "snapshot")]
    pub(crate) fn record(&self, _: &[Option<Placed>]) -> Option<(String, Vec<u8>)> {
        None
    }

    #[cfg(feature = "snapshot")]
    pub(crate) fn restore(_: &(String, Vec<u8>), _: &mut [Option<Placed>], _: &Grid) -> Result<Option<Self>> {
        Ok(None)
    }

    #[cfg(feature = "snapshot")]
    pub(crate) fn find_anew(_: &mut [Option<Placed>], _: &mut Grid, _: Rules) -> Self {
        Self {}
    }

    #[cfg(feature = "snapshot")]
    pub(crate) fn touching(&self) -> impl Iterator<Item = super::Touching> {
        std::iter::empty()
    }

    #[cfg(feature = "snapshot")]
    pub(crate) fn scroll(&mut self, _: crate::store::Slide, _: impl Fn(super::BodyId) -> bool) {}

    #[cfg(feature = "snapshot")]
    pub(crate) fn touch_again(&mut self, _: impl Iterator<Item = super::Touching>) {}

    #[cfg(feature = "snapshot")]
    pub(crate) fn learn_ground(&mut self, _: &mut Grid, _: crate::Rect) {}

    pub(super) fn step(
        &mut self,
        _: &mut [Option<Placed>],
        _: &mut Vec<Link>,
        _: &mut Grid,
        _: Rules,
        _: &mut impl FnMut(Event),
    ) {
    }
}
