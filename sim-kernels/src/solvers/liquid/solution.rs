//! Water and the liquids that are soluble in it spread through each other: at each face, equal volumes trade places down
//! the differences of their concentrations.
//!
//! A liquid that is absent adds zero to every sum, and a face gives the same bits from both its sides. So two chunks that
//! know of different liquids still agree.

use crate::Laws;
use crate::cell::{MaterialId, quantise};
use crate::simd::{Real, Simd};
use crate::stencil::blocks::{Blocks, walk};
use crate::stencil::window::{At, Plane};

/// In cells² a step. It stands for the eddies that are smaller than a cell.
pub(super) const DIFFUSIVITY: f32 = 0.02;
/// A weaker solution flows as if it had water's density. Its last differences would else keep a pool turning over for minutes.
const WEAK: f32 = 1.0 / 16.0;

/// Whether a liquid is part of a solution in water.
#[inline(always)]
pub fn is_in_solution(laws: Laws, id: u8) -> bool {
    id == MaterialId::WATER.0 || laws.materials[usize::from(id)].soluble
}

/// What a soluble liquid that has a `share` of a cell adds to its density, less than in proportion.
#[inline(always)]
pub(super) fn unfelt_density<L: Simd>(laws: Laws, id: u8, share: Real<L>) -> Real<L> {
    let [own, water] = [id, MaterialId::WATER.0].map(|id| laws.materials[usize::from(id)].density);
    share.min((1.0 - share) * (WEAK / (1.0 - WEAK))) * (own - water)
}

/// The liquids of a window that mix.
#[derive(Clone, Copy)]
pub(super) struct Solution<'a> {
    /// Their places among the parts, in rising order.
    pub(super) members: &'a [usize],
    /// Each part as it was.
    pub(super) gathered: &'a [Plane],
    /// The share of a difference that crosses a face in this pass.
    pub(super) rate: f32,
}

impl Solution<'_> {
    /// Adds what each cell gains and loses to `parted`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn diffuse<L: Simd>(self, parted: &mut [Plane], blocks: Blocks) {
        walk!(for spot in blocks => {
            for other in spot.at().sides() {
                self.trade::<L>(parted, [spot.at(), other]);
            }
        });
    }

    #[inline(always)]
    fn trade<L: Simd>(self, parted: &mut [Plane], cells: [At; 2]) {
        let mut volumes = [Real::<L>::splat(0.0); 2];
        for &part in self.members {
            volumes = [volumes[0] + self.gathered[part].get(cells[0]), volumes[1] + self.gathered[part].get(cells[1])];
        }
        let rate = Real::splat(self.rate).over(volumes[0].max(volumes[1]));
        let mut totals = [Real::<L>::splat(0.0); 2];
        for &part in self.members {
            let [leaving, entering] = offers(&self.gathered[part], cells, volumes, rate);
            totals = [totals[0] + leaving, totals[1] + entering];
        }
        // The two totals differ by their rounding.
        let mut left = [totals[0].min(totals[1]); 2];
        if !left[0].gt(0.0).any() {
            return;
        }
        for &part in self.members {
            let offers = offers(&self.gathered[part], cells, volumes, rate);
            let [leaving, entering] = [offers[0].min(left[0]), offers[1].min(left[1])];
            left = [left[0] - leaving, left[1] - entering];
            let fill = parted[part].get::<L>(cells[0]) + (entering - leaving);
            parted[part].set(cells[0], fill);
        }
    }
}

/// How much of one liquid would leave the first cell, and enter it. `volumes` are those of the solution in both.
#[inline(always)]
fn offers<L: Simd>(part: &Plane, cells: [At; 2], volumes: [Real<L>; 2], rate: Real<L>) -> [Real<L>; 2] {
    let surplus = (part.get::<L>(cells[0]) * volumes[1] - part.get::<L>(cells[1]) * volumes[0]) * rate;
    [quantise(surplus.max(0.0)), quantise((-surplus).max(0.0))]
}
