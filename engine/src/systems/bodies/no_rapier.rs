//! A build without rapier, in which no body is dynamic and nothing collides.

use siltwater_kernels::base::settings::Settings;
use siltwater_kernels::stencil::gravity::Gravity;

#[cfg(feature = "snapshot")]
use super::Touching;
use super::describe::Control;
use super::joints::Link;
use super::rigid_body::RigidBody;
use super::rules::Rules;
use crate::base::error::{Error, Result};
use crate::base::event::Event;
use crate::base::ids::BodyId;
#[cfg(feature = "snapshot")]
use crate::base::shape::Rect;
use crate::base::workers::Workers;
use crate::grid::Grid;
#[cfg(feature = "snapshot")]
use crate::grid::Slide;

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
    pub(super) fn loads_on_terrain(&self) -> impl Iterator<Item = (BodyId, glam::Vec2, glam::Vec2)> {
        std::iter::empty()
    }

    pub(super) fn impulses_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        std::iter::empty()
    }

    #[cfg(feature = "snapshot")]
    pub(crate) fn record(&self, _: &[Option<RigidBody>]) -> Option<(String, Vec<u8>)> {
        None
    }

    #[cfg(feature = "snapshot")]
    pub(crate) fn restore(_: &(String, Vec<u8>), _: &mut [Option<RigidBody>], _: &Grid) -> Result<Option<Self>> {
        Ok(None)
    }

    #[cfg(feature = "snapshot")]
    pub(crate) fn find_anew(_: &mut [Option<RigidBody>], _: &mut Grid, _: Rules) -> Self {
        Self {}
    }

    #[cfg(feature = "snapshot")]
    pub(crate) fn touching(&self) -> impl Iterator<Item = Touching> {
        std::iter::empty()
    }

    #[cfg(feature = "snapshot")]
    pub(crate) fn scroll(&mut self, _: Slide, _: impl Fn(BodyId) -> bool) {}

    #[cfg(feature = "snapshot")]
    pub(crate) fn touch_again(&mut self, _: impl Iterator<Item = Touching>) {}

    #[cfg(feature = "snapshot")]
    pub(crate) fn learn_ground(&mut self, _: &mut Grid, _: Rect) {}

    pub(super) fn survey(&mut self, _: &mut [Option<RigidBody>], _: &mut Grid, _: &Gravity, _: &Settings) {}

    pub(super) fn step(
        &mut self,
        _: &mut [Option<RigidBody>],
        _: &mut Vec<Link>,
        _: &mut Grid,
        _: Rules,
        _: &mut Workers,
        _: &mut impl FnMut(Event),
    ) {
    }
}
