//! The properties of the liquid in each cell. A pure cell has the same bits whether or not the window is mixed.

use crate::Laws;
use crate::cell::material::air_drag;
use crate::simd::{Mask, Real, Simd};
use crate::stencil::window::{At, Plane, greatest};

/// Kinematic viscosity at a material viscosity of 1, in cells² a step.
const VISCOSITY: f32 = 0.5;
/// The potentials of cohesion and adhesion at 1, in cells² a step². Water's meniscus is a tenth of a cell.
const COHESION: f32 = 0.002;
const ADHESION: f32 = 0.0002;

#[derive(Clone, Copy)]
pub(super) enum Property {
    Density,
    Viscosity,
    Cohesion,
    Adhesion,
    AirDrag,
    CoherenceThreshold,
    RecoveryTime,
}

const PROPERTIES: usize = 7;

pub(super) fn properties_of(laws: Laws, id: u8) -> [f32; PROPERTIES] {
    let material = &laws.materials[id as usize];
    let settings = laws.settings;
    [
        material.density,
        material.viscosity * settings.viscosity * VISCOSITY,
        material.cohesion * settings.cohesion * COHESION,
        material.adhesion.sqrt() * settings.adhesion * ADHESION,
        air_drag(material, settings),
        material.coherence_threshold,
        material.recovery_time as f32,
    ]
}

/// A mixed window's properties. Zero in dry cells, but for the density, which they borrow from a wet neighbour.
pub(super) type Blended = [Plane; PROPERTIES];

#[derive(Clone, Copy)]
pub(super) struct Properties<'a> {
    blended: Option<&'a Blended>,
    pure: [f32; PROPERTIES],
    /// The liquid of the plain blocks.
    pub(super) main: u8,
}

impl<'a> Properties<'a> {
    #[inline(always)]
    pub(super) fn new(laws: Laws, main: u8, blended: Option<&'a Blended>) -> Self {
        Self { blended, pure: properties_of(laws, main), main }
    }

    #[inline(always)]
    pub(super) fn is_mixed(&self) -> bool {
        self.blended.is_some()
    }

    #[inline(always)]
    pub(super) fn get<L: Simd, const PLAIN: bool>(&self, property: Property, at: At) -> Real<L> {
        match self.blended {
            Some(blended) if !PLAIN => blended[property as usize].get(at),
            _ => Real::splat(self.pure[property as usize]),
        }
    }

    /// As `get`, but a dry cell takes the greatest value beside it.
    #[inline(always)]
    pub(super) fn around<L: Simd>(&self, property: Property, at: At) -> Real<L> {
        match self.blended {
            Some(blended) => or_beside(&blended[property as usize], at),
            None => Real::splat(self.pure[property as usize]),
        }
    }

    /// Whether a neighbour's density differs.
    #[inline(always)]
    pub(super) fn at_interface<L: Simd>(&self, at: At) -> Mask<L> {
        let Some(blended) = self.blended else { return Mask::splat(false) };
        let density = &blended[Property::Density as usize];
        let own = density.get::<L>(at);
        let [a, b, c, d] = density.sides::<L>(at);
        greatest([(a - own).abs(), (b - own).abs(), (c - own).abs(), (d - own).abs()]).gt(own * 0.002)
    }
}

/// A cell's value, or if that is zero, the greatest beside it.
#[inline(always)]
pub(super) fn or_beside<L: Simd>(plane: &Plane, at: At) -> Real<L> {
    let own = plane.get::<L>(at);
    own.gt(0.0).select(own, greatest(plane.sides(at)))
}
