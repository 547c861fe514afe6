//! What a liquid does to particles: it lifts them and drags them along.

use super::Batch;
use super::ends::{ByteRow, Ends, Way};
use crate::cell::contact::SUPPORT;
use crate::cell::material::{CREEP_DRAG, FORM_DRAG};
use crate::cell::summary::CALM_CURRENT;
use crate::simd::{BLOCK, Mask, Pair, Real, Simd};
use crate::stencil::window::NEXT;

/// A pool can sleep with such a current in it, so floating grains do not drift with one.
const FAINT_CURRENT: f32 = 0.006;
/// The greatest drag of a calm current at equal densities.
const CALM_PULL: f32 = CALM_CURRENT * (CREEP_DRAG + CALM_CURRENT * FORM_DRAG);

pub(super) struct Immersion<L: Simd> {
    pub(super) ends: Real<L>,
    pub(super) ambient: Real<L>,
    /// The density that lifts the particle, or zero.
    pub(super) density: Real<L>,
    /// Liquid lies on top of its column.
    pub(super) drowned: Mask<L>,
    /// Its column stands in liquid.
    pub(super) over_liquid: Mask<L>,
    /// Its row runs from wall to wall.
    pub(super) wedged: Mask<L>,
}

/// With room for the rounding in a mean of calm cells.
#[inline(always)]
fn is_calm<L: Simd>(current: Pair<L>) -> Mask<L> {
    current.dot(current).le(1.01 * CALM_CURRENT * CALM_CURRENT)
}

#[inline(always)]
pub(super) fn is_grounded<L: Simd>(contact: Real<L>) -> Mask<L> {
    let supports = contact * (1.0 / f32::from(SUPPORT));
    supports.floor().lt(supports)
}

impl<L: Simd> Batch<'_, L> {
    #[inline(always)]
    pub(super) fn immersion(&self) -> Immersion<L> {
        let ends = Ends::learn(&self.p.ends, self.at, self.down);
        let [before, after] = Way::beside(self.down);
        let above = Way::above(self.down);
        let below = Way::below(self.down);
        let mut ambient = ByteRow::default();
        for (from, way) in [(self.above, above), (self.beside[1], after), (self.beside[0], before)] {
            ambient = ends.at_liquid(way).select(ByteRow::get(&self.p.ambient, from), ambient);
        }
        let wet = ends.in_liquid(self.down, ends.is_closed(below));
        Immersion {
            ends: ends.0.lanes(),
            ambient: ambient.lanes(),
            density: if wet.any() { self.lift_of(wet.select(ambient, ByteRow::default())) } else { Real::splat(0.0) },
            drowned: ends.at_liquid(above).lanes(),
            over_liquid: ends.at_liquid(below).lanes(),
            wedged: (ends.at_wall(before) & ends.at_wall(after)).lanes(),
        }
    }

    /// The density of each of `liquids`, or zero for one that does not lift these particles.
    #[inline(always)]
    fn lift_of(&self, liquids: ByteRow) -> Real<L> {
        let mut densities = [0.0; BLOCK];
        for (density, id) in densities.iter_mut().zip(liquids.bytes()).take(L::WIDTH) {
            let id = usize::from(id);
            let lifts = id != 0 && !(self.is_fluid() && self.materials[id].phase == self.material.phase);
            *density = if lifts { self.materials[id].density } else { 0.0 };
        }
        Real::load(&densities)
    }

    /// Whether a particle lies still on the ground, with more friction than a calm current can overcome.
    #[inline(always)]
    pub(super) fn is_sheltered(&self, immersion: &Immersion<L>, gravity: Real<L>) -> Mask<L> {
        let material = self.material;
        let settings = self.settings;
        let still = self.p.velocity.get::<L>(self.at).span().eq(0.0) & is_grounded(self.contact(self.at));
        let weight = (material.density - immersion.density * settings.buoyancy) * gravity;
        let hold = if self.is_fluid() { 0.0 } else { material.static_friction * settings.friction };
        still & (weight * hold).ge(immersion.density * (settings.liquid_drag * CALM_PULL))
    }

    /// What the liquid around adds to the velocity in a pass.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn liquid_drag(&self, immersion: &Immersion<L>, velocity: Pair<L>, sheltered: Mask<L>) -> Pair<L> {
        let mut mass = Real::splat(0.0);
        let mut momentum = Pair::splat([0.0; 2]);
        for step in [NEXT[0], NEXT[1], NEXT[1] + NEXT[0], NEXT[1] - NEXT[0]] {
            let (a, b) = (self.at.offset(step), self.at.offset(-step));
            let masses = [self.liquid(a) * self.p.density.get(a), self.liquid(b) * self.p.density.get(b)];
            mass = mass + (masses[0] + masses[1]);
            momentum = momentum + (self.p.velocity.get(a) * masses[0] + self.p.velocity.get(b) * masses[1]);
        }
        if !((mass.gt(0.0) | immersion.density.gt(0.0)) & self.lanes).any() {
            return Pair::splat([0.0; 2]);
        }
        // Liquid is nearly still where it touches a grain, so the next cell out has the greater say.
        let mut say = mass;
        for step in NEXT {
            let (a, b) = (self.at.offset(2 * step), self.at.offset(-2 * step));
            let says = [
                self.liquid(a) * self.liquid(self.at.offset(step)),
                self.liquid(b) * self.liquid(self.at.offset(-step)),
            ];
            say = say + (says[0] + says[1]) * mass;
            momentum = momentum + (self.p.velocity.get(a) * says[0] + self.p.velocity.get(b) * says[1]) * mass;
        }
        // Inside a sinking block only the fall counts.
        let touched = mass.gt(0.0);
        let current = momentum * (1.0 / say.max(1e-12));
        let floats = self.p.density.get::<L>(self.below).gt(self.material.density) & self.liquid(self.below).gt(0.0);
        let is_faint = current.span().lt(FAINT_CURRENT) & floats & !immersion.drowned & Mask::splat(!self.is_rigid());
        let current = current.keep(!(sheltered & is_calm(current)) & !is_faint);
        let within = self.down.join(self.down.split(velocity).0, Real::splat(0.0));
        let mut flow = Pair::select(touched, current, within);
        if self.is_rigid() {
            // Were its rim slowed more than its core, a sinking block would shear apart.
            flow = self.down.join(self.down.split(flow).0, Real::splat(0.0));
        }
        let slip = flow - velocity;
        let density =
            immersion.density.gt(0.0).select(immersion.density, mass * if self.is_rigid() { 0.0 } else { 0.125 });
        let ratio = density * (self.settings.liquid_drag / self.material.density * self.pass());
        slip * (ratio * (slip.length() * FORM_DRAG + CREEP_DRAG)).min(1.0)
    }
}

/// A faster grain ploughs into any liquid, so that a block dropped on a pool does not stop at its surface.
pub(crate) const PLUNGE: f32 = 0.15;
