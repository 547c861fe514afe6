//! Turns the flux through a cell's faces into whole quanta that never overdraw it.

use super::Planes;
use super::pressure::SUBSTEPS;
use crate::cells::quantise;
use crate::lanes::{Lanes, Mask, Real};
use crate::window::{At, total};

/// A smaller remainder leaves with the rest. Without it, moving liquid trails a mist.
const CRUMB: f32 = 0.02;
/// Only if it would be gone in this many steps. To heap a still film onto its neighbour would make waves.
const CRUMB_STEPS: f32 = 20.0;
/// The most that crosses a face in a step.
const MOST_FLUX: f32 = 0.9;

/// What the faces ask of a cell: left, right, top and bottom.
pub(super) struct Demand<L: Lanes> {
    leaving: [Real<L>; 4],
    empties: Mask<L>,
}

#[inline(always)]
fn flux<L: Lanes>(p: &Planes, face: At, axis: usize) -> Real<L> {
    (p.flux.0[axis].get::<L>(face) * (1.0 / SUBSTEPS as f32)).clamp(-MOST_FLUX, MOST_FLUX)
}

#[inline(always)]
pub(super) fn demand<L: Lanes>(p: &Planes, at: At) -> Demand<L> {
    let outward = [-flux::<L>(p, at.behind(0), 0), flux(p, at, 0), -flux::<L>(p, at.behind(1), 1), flux(p, at, 1)];
    let mut leaving = [outward[0].max(0.0), outward[1].max(0.0), outward[2].max(0.0), outward[3].max(0.0)];
    let (volume, lost, net) = (p.volume.get::<L>(at), total(leaving), total(outward));
    let empties = lost.gt(volume) | ((volume - net).lt((net * CRUMB_STEPS).min(CRUMB)) & net.gt(0.0));
    if empties.any() {
        let scale = empties.select(volume.over(lost), 1.0);
        leaving = [leaving[0] * scale, leaving[1] * scale, leaving[2] * scale, leaving[3] * scale];
    }
    Demand { leaving, empties }
}

impl<L: Lanes> Demand<L> {
    /// What leaves of a liquid that makes up `share` of the cell and has `available`.
    #[inline(always)]
    pub(super) fn draw(&self, share: Real<L>, available: Real<L>) -> [Real<L>; 4] {
        let (mut out, mut left) = (self.leaving, available);
        for amount in &mut out {
            *amount = quantise(*amount * share).min(left);
            left = left - *amount;
        }
        if self.empties.any() {
            // Rounding leaves a few quanta, which follow the largest flow. A tie favours no side.
            let asked = self.leaving;
            for side in 0..4 {
                let rival = asked[side ^ 1].max(asked[side ^ 2]).max(asked[side ^ 3]);
                out[side] = out[side] + left.keep(self.empties & asked[side].gt(rival));
            }
        }
        out
    }
}

#[inline(always)]
pub(super) fn release<L: Lanes, const PLAIN: bool>(p: &mut Planes, at: At) {
    let out = demand::<L>(p, at).draw(Real::splat(1.0), p.volume.get(at));
    for (plane, amount) in p.out.iter_mut().zip(out) {
        plane.set(at, amount);
    }
}
