//! Cohesion within a material, and adhesion between materials.

use std::f32::consts::FRAC_1_SQRT_2;

use super::Batch;
use crate::simd::{Pair, Real, Simd};
use crate::stencil::window::{At, NEXT};

/// The forces at a strength of 1, in cells a step² on a density of 1. They are a small part of gravity, so that
/// static friction can hold a pile against them and a leaf does not hang from a ceiling.
const CLUSTERING: f32 = 0.0002;
const CENTRING: f32 = 0.0002;
const ADHESION: f32 = 0.0003;

/// A stronger cohesion pulls no harder, or grains would hop. It still holds them against sliding.
const MOST_PULL: f32 = 1.0;

/// Half of the offsets within two cells; the first four are within one.
const OFFSETS: [[isize; 2]; 12] =
    [[1, 0], [0, 1], [1, 1], [-1, 1], [2, 0], [0, 2], [2, 1], [-2, 1], [1, 2], [-1, 2], [2, 2], [-2, 2]];

impl<L: Simd> Batch<'_, L> {
    #[inline(always)]
    fn opposite(&self, [x, y]: [isize; 2]) -> (At, At) {
        let step = x * NEXT[0] + y * NEXT[1];
        (self.at.offset(step), self.at.offset(-step))
    }

    /// Towards the centre of its own kind nearby, and towards the centre of its cell as far as it has company.
    #[inline(always)]
    pub(super) fn cohesion(&self, com: Pair<L>) -> Pair<L> {
        let mut pull = Pair::splat([0.0; 2]);
        let mut company = Real::splat(0.0);
        for (nth, [x, y]) in OFFSETS.into_iter().enumerate() {
            if nth == 4 && self.settings.cohesion_range < 2 {
                break;
            }
            let (a, b) = self.opposite([x, y]);
            let (a, b) = (self.fill(a).keep(self.same(a)), self.fill(b).keep(self.same(b)));
            // Weights in 32nds add without rounding, so that no direction is favoured.
            let weight = (32 / (x * x + y * y)) as f32 / 32.0;
            pull = pull + Pair::splat([x as f32 * weight, y as f32 * weight]) * (a - b);
            if nth < 4 {
                company = company + (a + b);
            }
        }
        (pull * CLUSTERING - com * (company * (CENTRING / 8.0)))
            * (self.material.cohesion * self.settings.cohesion).min(MOST_PULL)
    }

    /// Towards each neighbour of another material, by the geometric mean of the two adhesions.
    #[inline(always)]
    pub(super) fn adhesion(&self) -> Pair<L> {
        let mut pulls = [Real::splat(0.0); 4];
        for (pull, offset) in pulls.iter_mut().zip(OFFSETS) {
            let (a, b) = self.opposite(offset);
            *pull = self.p.grip.get::<L>(a).keep(!self.same(a)) - self.p.grip.get::<L>(b).keep(!self.same(b));
        }
        let [right, down, falling, rising] = pulls;
        let pull = Pair([right + (falling - rising) * FRAC_1_SQRT_2, down + (falling + rising) * FRAC_1_SQRT_2]);
        pull * (self.material.adhesion.sqrt() * self.settings.adhesion * ADHESION / self.material.density)
    }
}
