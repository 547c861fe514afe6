//! The part of a particle's pressure that impacts make. It spreads, fades and pushes.

use std::f32::consts::FRAC_1_SQRT_2;

use super::{Batch, Planes};
use crate::base::settings::Settings;
use crate::cell::Nature;
use crate::cell::material::Material;
use crate::simd::{Pair, Real, Simd};
use crate::stencil::blocks::{Blocks, walk};
use crate::stencil::window::{At, total};

/// The share of a difference that crosses a face in a pass. Eight neighbours are stable up to 0.146.
const DIFFUSION: f32 = 0.14;
/// The share of an impact's kinetic energy that becomes pressure. Much more, and a landing pile bursts.
const IMPACT: f32 = 0.1;
/// The share of its weight that a particle liquid adds to the pressure below it in a step.
const INJECTION: f32 = 0.05;
/// Less pressure is dropped, so that it ends, and more, so that it cannot grow without bound.
const RANGE: [f32; 2] = [1e-6, 1000.0];
/// Solids drop more. It pushes with a hundredth of their weight, and would keep a heap stirring for a second.
const FAINTEST_BLOW: f32 = 5e-5;

/// The pressure from a whole cell of `material` that is stopped from a speed of 1. It grows with the square.
#[inline(always)]
pub(crate) fn impact_pressure(material: &Material, settings: &Settings) -> f32 {
    0.5 * material.density * material.impact_share * settings.dynamic_strength * IMPACT
}

/// Spreads the pressure from the `struck` blocks, as far as the `own` ones can feel it.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn diffuse<L: Simd>(p: &mut Planes, own: &Blocks, struck: &Blocks, passes: usize) {
    for reach in (1..=passes).rev() {
        let blocks = own.taller(reach).wider().within(reach) & struck.taller(passes + 1 - reach).wider();
        walk!(for spot in blocks => {
            let at = spot.at();
            let here = p.impact.get::<L>(at);
            let rate = p.diffusion.get::<L>(at);
            let sides = exchange(here, rate, p.impact.sides(at), p.diffusion.sides(at));
            let corners = exchange(here, rate, p.impact.corners(at), p.diffusion.corners(at));
            p.spare.set(at, here + (sides + corners * FRAC_1_SQRT_2) * DIFFUSION);
        });
        walk!(for spot in blocks => {
            p.impact.set(spot.at(), p.spare.get::<L>(spot.at()));
        });
    }
}

/// The flow in from four neighbours at the harmonic mean of two rates. Air and walls have rate zero.
#[inline(always)]
fn exchange<L: Simd>(here: Real<L>, rate: Real<L>, mut there: [Real<L>; 4], rates: [Real<L>; 4]) -> Real<L> {
    for (value, other) in there.iter_mut().zip(rates) {
        *value = (*value - here) * (rate * other * 2.0).over(rate + other);
    }
    total(there)
}

impl<L: Simd> Batch<'_, L> {
    /// The acceleration by the gradient. Where there is no particle there is no difference.
    #[inline(always)]
    pub(super) fn pressure_push(&self) -> Pair<L> {
        if self.is_rigid() || self.is_airborne {
            return Pair::splat([0.0; 2]);
        }
        let at = self.at;
        let fall =
            Pair([self.rise(at.behind(0)) - self.rise(at.ahead(0)), self.rise(at.behind(1)) - self.rise(at.ahead(1))]);
        fall * (0.5 * self.settings.pressure_scale * self.material.hydrostatic_weight / self.material.density)
    }

    #[inline(always)]
    fn rise(&self, to: At) -> Real<L> {
        let phase = self.phases(to);
        (self.impact(to) - self.impact(self.at)).keep(phase.is_particle())
    }

    /// The next step's pressure, after a landing at `speed`.
    #[inline(always)]
    pub(super) fn next_impact(&self, speed: Real<L>) -> Real<L> {
        let (p, above) = (self.p, self.above);
        let resting = self.phases(above).is_particle_liquid() & self.contact(above).gt(0.0);
        let weight = (p.density.get::<L>(above) * self.fill(above) * self.gravity(self.at).1).keep(resting);
        let landing = speed * speed * self.fill(self.at) * impact_pressure(self.material, self.settings);
        let sum =
            self.impact(self.at) + weight * (INJECTION * self.pass() * self.settings.hydrostatic_strength) + landing;
        let left = sum * (1.0 - self.settings.over_pass(self.settings.pressure_decay));
        left.min(RANGE[1]).keep(left.gt(if self.is_fluid() { RANGE[0] } else { FAINTEST_BLOW }))
    }
}
