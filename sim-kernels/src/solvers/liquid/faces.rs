//! The faces between cells: how fast they start, what drives them, and how much of each the liquid wets.

use std::ops::Range;

use bytemuck::Zeroable;

use super::properties::Property;
use super::scratch::Window;
use crate::cell::CEILING;
use crate::simd::{BLOCK, Real, Simd};
use crate::stencil::blocks::{BlockList, Listed, MOST_BLOCKS};
use crate::stencil::window::{At, ROWS};

/// Liquid this close to a face flows through it however slowly it moves. Without it, still liquid never starts.
const LEAST_REACH: f32 = 0.02;
/// The room that still liquid may have left when it starts to rise out of its cell.
const BRIMMING: f32 = 0.001;

/// A value for each of a block's faces along each axis.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub(super) struct PerFace([[f32; BLOCK]; 2]);

impl PerFace {
    #[inline(always)]
    pub(super) fn get<L: Simd>(&self, axis: usize, lane: usize) -> Real<L> {
        Real::load(&self.0[axis][lane..])
    }

    #[inline(always)]
    pub(super) fn set<L: Simd>(&mut self, axis: usize, lane: usize, value: Real<L>) {
        value.store(&mut self.0[axis][lane..]);
    }
}

/// The faces ahead of one general block's cells. No other block reads them, so they need no planes, and take up the
/// same few cache lines wherever in the window the liquid is.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Faces {
    /// The speed before the substeps, and now.
    pub(super) start: PerFace,
    pub(super) speed: PerFace,
    /// The steady acceleration in a substep.
    pub(super) drive: PerFace,
    /// The opening for flow each way.
    pub(super) forward: PerFace,
    pub(super) backward: PerFace,
    /// In a mixture, the difference of the two cells' densities over their sum.
    pub(super) contrast: PerFace,
}

/// The general blocks with their faces.
pub(super) struct General<'a> {
    pub(super) list: BlockList,
    pub(super) faces: &'a mut [Faces; MOST_BLOCKS],
}

impl General<'_> {
    #[inline(always)]
    pub(super) fn in_rows(&mut self, rows: Range<usize>) -> impl Iterator<Item = (&Listed, &mut Faces)> {
        let span = self.list.span(rows);
        self.list.blocks[span.clone()].iter().zip(&mut self.faces[span])
    }
}

/// Loops on the lanes `L` over the general blocks in some rows.
macro_rules! walk_faces {
    (for ($at:ident, $faces:ident, $lane:ident) of $general:expr, $rows:expr => $body:expr) => {
        for (block, $faces) in $general.in_rows($rows) {
            for nth in 0..$crate::simd::BLOCK / L::WIDTH {
                let $lane = nth * L::WIDTH;
                let $at = block.spot(nth * L::WIDTH).at();
                $body;
            }
        }
    };
}
pub(super) use walk_faces;

#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn prepare<L: Simd>(p: &Window, general: &mut General) {
    walk_faces!(for (at, faces, lane) of general, 0..ROWS => {
        drive::<L>(p, at, 0, faces, lane);
        drive::<L>(p, at, 1, faces, lane);
    });
    walk_faces!(for (at, faces, lane) of general, 0..ROWS => {
        open::<L>(p, at, 0, faces, lane);
        open::<L>(p, at, 1, faces, lane);
    });
}

/// The speed that a plain face takes from its two cells.
#[inline(always)]
pub(super) fn plain_start<L: Simd>(p: &Window, at: At, axis: usize) -> Real<L> {
    (p.velocity.0[axis].get::<L>(at) + p.velocity.0[axis].get(at.ahead(axis))) * 0.5
}

#[inline(always)]
fn drive<L: Simd>(p: &Window, at: At, axis: usize, faces: &mut Faces, lane: usize) {
    let next = at.ahead(axis);
    let here = p.velocity.0[axis].get::<L>(at);
    let there = p.velocity.0[axis].get::<L>(next);
    let wet_here = p.wet.get::<L>(at);
    let wet_there = p.wet.get::<L>(next);
    faces.start.set(axis, lane, (wet_here * here + wet_there * there).over(wet_here + wet_there));
    let support_here = p.supported.get::<L>(at);
    let support_there = p.supported.get::<L>(next);
    let supported = support_here.max(support_there).gt(0.0);
    let as_one = support_here.min(support_there).lt(0.0);
    let rise = (p.head().get::<L>(next) - p.head().get(at)).keep(supported)
        + (p.tension().get::<L>(next) - p.tension().get(at)).keep(!as_one);
    let densities =
        p.properties.get::<L, false>(Property::Density, at) + p.properties.get::<L, false>(Property::Density, next);
    let rise = rise + (p.floor.get::<L>(next) - p.floor.get(at)) * Real::splat(2.0).over(densities);
    faces.drive.set(axis, lane, (p.gravity.across::<L>(at, axis) - rise) * p.timestep.substep);
    if p.properties.is_mixed() {
        let own = p.properties.around::<L>(Property::Density, at);
        let its = p.properties.around(Property::Density, next);
        faces.contrast.set(axis, lane, (its - own).over(its + own));
    }
}

#[inline(always)]
fn open<L: Simd>(p: &Window, at: At, axis: usize, faces: &mut Faces, lane: usize) {
    let reach = faces.start.get::<L>(axis, lane).abs() * p.timestep.pass;
    let next = at.ahead(axis);
    let here = p.volume.get::<L>(at);
    let there = p.volume.get::<L>(next);
    let open = (p.solid.get::<L>(at) + p.solid.get(next)).eq(0.0) & (here + there).gt(0.0);
    // A wall that runs along both cells narrows their face. One that ends within either does not.
    let clear = 1.0 - p.cover::<L>(at).min(p.cover(next));
    faces.forward.set(axis, lane, (aperture(p, at, axis, 1.0, reach) * clear).keep(open & there.le(CEILING)));
    faces.backward.set(axis, lane, (aperture(p, next, axis, -1.0, reach) * clear).keep(open & here.le(CEILING)));
}

/// The distance from the liquid's box to the cell's face on one side.
#[inline(always)]
pub(super) fn gap<L: Simd>(p: &Window, at: At, axis: usize, side: f32) -> Real<L> {
    0.5 - p.com.0[axis].get::<L>(at) * side - p.size.0[axis].get::<L>(at) * 0.5
}

/// The share of a face that the cell's liquid fills as it moves by `reach` during this pass.
#[inline(always)]
fn aperture<L: Simd>(p: &Window, at: At, axis: usize, side: f32, reach: Real<L>) -> Real<L> {
    let per_reach = 1.0 / reach.max(LEAST_REACH);
    let along = p.size.0[axis].get::<L>(at);
    let across = p.size.0[1 - axis].get::<L>(at);
    let arriving = (1.0 - gap::<L>(p, at, axis, side).max(0.0) * per_reach).clamp(0.0, (along * per_reach).min(1.0));
    let opening = p.wet.get::<L>(at).ge(1.0).select(1.0, across * arriving);
    if !p.gravity.may_pull(axis, -side) {
        return opening;
    }
    // Resting liquid fills its cell before it rises out of it. A free lift, however small, keeps ripples going.
    let gravity = p.gravity.get::<L>(at);
    let rises = p.supported.get::<L>(at).gt(0.0) & (gravity.0[axis] * -side).ge(gravity.major());
    let lack = p.excess().get::<L>(at).min(0.0).keep(rises);
    opening * (1.0 + lack / ((reach + BRIMMING) * p.timestep.push_of_excess)).max(0.0)
}
