//! The planes on which a liquid's step works.

use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;

use super::properties::Properties;
use super::timestep::Timestep;
use crate::simd::{Pair, Real, Simd};
use crate::stencil::gravity::GravityField;
use crate::stencil::window::{At, PairPlane, Plane};

/// A face's value is kept in the cell behind it.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub(super) struct Planes {
    /// The liquid that is free to move.
    pub(super) volume: Plane,
    pub(super) velocity: PairPlane,
    /// The cell's pushes, summed over the substeps.
    pub(super) push_sum: Plane,
    /// At faces: the volume that would cross in a step, and its sum over the substeps. After them, the first holds the
    /// velocity that the face asks of its cells, less the share of their own that they keep.
    pub(super) flow: PairPlane,
    pub(super) flux: PairPlane,
    /// These serve twice, under the names below, so that a job's planes fit the second cache.
    shared_pair: PairPlane,
    shared: [Plane; 4],

    /// The share of the cell's free room that is liquid, but exactly 1 from [`BRIM`](crate::cell::BRIM) on.
    pub(super) wet: Plane,
    /// 1 where liquid cannot go.
    pub(super) solid: Plane,
    /// The cover at the end of the step, and how much of it comes during the step.
    pub(super) cover: Plane,
    pub(super) growth: Plane,
    pub(super) wall_velocity: PairPlane,
    pub(super) com: PairPlane,
    pub(super) size: PairPlane,
    /// 1 where liquid near a surface rests on something, and -1 where it falls as one.
    pub(super) supported: Plane,
    /// The least pressure, where air has any.
    pub(super) floor: Plane,

    /// For mixtures: a plane to spare, one liquid's outflow, and the largest part so far.
    pub(super) spare: Plane,
    pub(super) part_out: [Plane; 4],
    pub(super) largest: Plane,
}

macro_rules! names {
    (|$planes:ident| $($(#[$doc:meta])* $name:ident, $to_write:ident: $type:ty = $place:expr;)*) => {
        impl Planes {$(
            $(#[$doc])*
            #[inline(always)]
            pub(super) fn $name(&self) -> &$type {
                let $planes = self;
                &$place
            }

            #[inline(always)]
            pub(super) fn $to_write(&mut self) -> &mut $type {
                let $planes = self;
                &mut $place
            }
        )*}
    };
}

// Until the substeps are over.
names! { |planes|
    /// How far the cell is over the level at which it pushes back, as a [push](Pace).
    excess, excess_mut: Plane = planes.shared_pair.0[0];
    push, push_mut: Plane = planes.shared_pair.0[1];
    /// The share of the cell's free room that is liquid.
    height, height_mut: Plane = planes.shared[0];
    /// How strongly a solid attracts liquid.
    grip, grip_mut: Plane = planes.shared[1];
    /// The potential of the surface's height.
    head, head_mut: Plane = planes.shared[2];
    /// That of cohesion and adhesion.
    tension, tension_mut: Plane = planes.shared[3];
}

// After them.
names! { |planes|
    new_velocity, new_velocity_mut: PairPlane = planes.shared_pair;
    /// What leaves to the left, right, top and bottom.
    out, out_mut: [Plane; 4] = planes.shared;
}

/// The planes, with what is the same all over the window.
///
/// The compiler takes it apart, drops the cases that cannot occur and lifts the rest out of the loops. One closure or
/// call that borrows it, or one index into it that is known only at run time, prevents that for the whole step and
/// costs a tenth. Such code works on copies of its fields.
pub(super) struct Window<'a> {
    pub(super) planes: &'a mut Planes,
    pub(super) timestep: Timestep,
    pub(super) properties: Properties<'a>,
    pub(super) gravity: GravityField<'a>,
    /// Without it, the planes of cover, growth and wall velocity are left alone.
    pub(super) has_cover: bool,
}

impl Window<'_> {
    #[inline(always)]
    pub(super) fn floor<L: Simd, const PLAIN: bool>(&self, at: At) -> Real<L> {
        if PLAIN { Real::splat(-self.timestep.atmosphere) } else { self.planes.floor.get(at) }
    }

    #[inline(always)]
    pub(super) fn cover<L: Simd>(&self, at: At) -> Real<L> {
        if self.has_cover { self.planes.cover.get(at) } else { Real::splat(0.0) }
    }

    #[inline(always)]
    pub(super) fn wall_velocity<L: Simd>(&self, at: At) -> Pair<L> {
        if self.has_cover { self.planes.wall_velocity.get(at) } else { Pair::splat([0.0; 2]) }
    }
}

impl Deref for Window<'_> {
    type Target = Planes;

    #[inline(always)]
    fn deref(&self) -> &Planes {
        self.planes
    }
}

impl DerefMut for Window<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Planes {
        self.planes
    }
}
