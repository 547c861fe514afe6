//! One pixel of a body that is made of matter.

use siltwater_kernels::cell::material::Material;
use siltwater_kernels::cell::{Cell, Look, Place};

/// The default is none.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pixel {
    pub(crate) material: u8,
    pub(crate) fill: f32,
    pub(crate) look: Look,
}

impl Pixel {
    pub(crate) fn of(cell: &Cell, place: Place) -> Self {
        Self { material: cell.material, fill: cell.fill, look: Look::of(cell, place) }
    }

    pub(super) fn mass(&self, materials: &[Material]) -> f32 {
        self.fill * materials[usize::from(self.material)].density
    }

    pub(crate) fn color(&self, materials: &[Material]) -> [u8; 3] {
        self.look.color(materials[usize::from(self.material)].color, [0; 2])
    }
}
