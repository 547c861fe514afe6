//! The flux limiter: turns the flux through a cell's faces into whole quanta that never overdraw it.

use super::scratch::Window;
use crate::cell::{BRIM, QUANTUM, quantise};
use crate::simd::{Mask, Real, Simd};
use crate::stencil::window::{At, total};

/// A smaller remainder leaves with the rest. Without it, moving liquid trails a mist.
const CRUMB: f32 = 0.02;
/// Only if it would be gone in this many steps. To heap a still film onto its neighbour would make waves.
const CRUMB_STEPS: f32 = 20.0;
/// The most that crosses a face in a pass.
const MOST_FLUX: f32 = 0.9;

/// What the faces ask of a cell: left, right, top and bottom.
pub(super) struct Demand<L: Simd> {
    leaving: [Real<L>; 4],
    empties: Mask<L>,
}

/// What would leave through each face, times `scale`.
#[inline(always)]
fn outward<L: Simd>(p: &Window, at: At, scale: f32) -> [Real<L>; 4] {
    let [across, down] = &p.flux.0;
    let scale = scale * p.timestep.substep;
    [across.get(at.behind(0)) * -scale, across.get(at) * scale, down.get(at.behind(1)) * -scale, down.get(at) * scale]
}

/// Each flux, held to `least` and to the most that may cross a face.
#[inline(always)]
fn limited<L: Simd>(mut fluxes: [Real<L>; 4], least: f32) -> [Real<L>; 4] {
    for flux in &mut fluxes {
        *flux = flux.clamp(least, MOST_FLUX);
    }
    fluxes
}

#[inline(always)]
pub(super) fn demand<L: Simd, const PLAIN: bool>(p: &Window, at: At) -> Demand<L> {
    let fluxes = outward::<L>(p, at, 1.0);
    let outward = limited(fluxes, -MOST_FLUX);
    let leaving = limited(fluxes, 0.0);
    let volume = p.volume.get::<L>(at);
    let lost = total(leaving);
    let net = total(outward);
    let mut is_crumb = (volume - net).lt((net * (CRUMB_STEPS / p.timestep.pass)).min(CRUMB)) & net.gt(0.0);
    if !PLAIN && p.has_cover {
        // The little that fills a sliver beside a body is no mist.
        is_crumb = is_crumb & !(p.wet.get::<L>(at).ge(1.0) & p.cover::<L>(at).gt(0.5));
    }
    let empties = lost.gt(volume) | is_crumb;
    let scale = empties.select(volume.over(lost), 1.0);
    Demand { leaving: [leaving[0] * scale, leaving[1] * scale, leaving[2] * scale, leaving[3] * scale], empties }
}

impl<L: Simd> Demand<L> {
    /// What leaves of a liquid that makes up `share` of the cell and has `available`.
    #[inline(always)]
    pub(super) fn draw(&self, share: Real<L>, available: Real<L>) -> [Real<L>; 4] {
        let mut out = self.leaving;
        let mut left = available;
        for amount in &mut out {
            *amount = quantise(*amount * share).min(left);
            left = left - *amount;
        }
        // Rounding leaves a few quanta, which follow the largest flow. A tie favours no side.
        let asked = self.leaving;
        for side in 0..4 {
            let rival = asked[side ^ 1].max(asked[side ^ 2]).max(asked[side ^ 3]);
            out[side] = out[side] + left.keep(self.empties & asked[side].gt(rival));
        }
        out
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn release<L: Simd, const PLAIN: bool>(p: &mut Window, at: At) {
    // A plain cell that asks no more than one face may give is not near to being emptied. Each gets what it asks for.
    const { assert!(MOST_FLUX < BRIM - 2.0 * CRUMB) };
    let mut out = outward::<L>(p, at, 1.0 / QUANTUM);
    out = [out[0].max(0.0), out[1].max(0.0), out[2].max(0.0), out[3].max(0.0)];
    if PLAIN && total(out).le(MOST_FLUX / QUANTUM).all() {
        out = [out[0].floor() * QUANTUM, out[1].floor() * QUANTUM, out[2].floor() * QUANTUM, out[3].floor() * QUANTUM];
    } else {
        out = demand::<L, PLAIN>(p, at).draw(Real::splat(1.0), p.volume.get(at));
    }
    for (plane, amount) in p.out_mut().iter_mut().zip(out) {
        plane.set(at, amount);
    }
}
