//! What a liquid does to particles: it lifts them, drags them along and scours them from a bed.
//!
//! A grain deep in a heap touches no liquid. So each particle learns from its neighbours what its unbroken row
//! and column end at. Each direction is a chain with no loop, which forgets as fast as it learns.

use super::Batch;
use crate::lanes::{BLOCK, Lanes, Mask, Pair, Real};
use crate::window::{At, NEXT};

/// The ends byte has two bits each for left, right, up and down. Air is zero.
pub(super) const AT_LIQUID: u8 = 0x55;
pub(super) const AT_WALL: u8 = 0xAA;

/// Drag at equal densities: per cell of travel, and per step. Sand then sinks at 0.1 cell a step.
const FORM_DRAG: f32 = 0.15;
const CREEP_DRAG: f32 = 0.005;
/// Lift from a current over a bed, per cell. Sand starts to move under a current of 0.08 cell a step.
const SCOUR: f32 = 0.35;

pub(super) struct Immersion<L: Lanes> {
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

impl<L: Lanes> Batch<'_, L> {
    #[inline(always)]
    fn bytes(plane: &[u8], at: At) -> u64 {
        u64::from_le_bytes(plane[at.0..at.0 + BLOCK].try_into().unwrap())
    }

    /// Works on the bytes of all lanes at once, in one integer.
    #[inline(always)]
    pub(super) fn immersion(&self) -> Immersion<L> {
        const EACH: u64 = u64::MAX / 255;
        let (p, at) = (self.p, self.at);
        let mut ends = 0;
        for (side, step) in [-NEXT[0], NEXT[0], -NEXT[1], NEXT[1]].into_iter().enumerate() {
            ends |= Self::bytes(&p.ends.0, at.offset(step)) & (EACH * 3) << (2 * side);
        }
        let across = 4 * (1 - self.down.axis);
        let down = 4 * self.down.axis + if self.down.sign > 0.0 { 2 } else { 0 };
        let liquid = |shift: usize| ends >> shift & EACH;
        let wall = |shift: usize| ends >> (shift + 1) & EACH;
        let closed = |shift: usize| liquid(shift) | wall(shift);
        let wet = (liquid(across) | liquid(across + 2) | liquid(down ^ 2) & closed(down))
            & closed(across)
            & closed(across + 2);
        let mut ambient = 0;
        for (from, shift) in [(self.above, down ^ 2), (self.beside[1], across + 2), (self.beside[0], across)] {
            let take = liquid(shift) * 255;
            ambient = ambient & !take | Self::bytes(&p.ambient.0, from) & take;
        }
        let mut densities = [0.0; BLOCK];
        if wet != 0 {
            for (density, id) in densities.iter_mut().zip((ambient & (wet * 255)).to_le_bytes()).take(L::WIDTH) {
                let id = usize::from(id);
                let lifts = id != 0 && !(self.is_fluid() && self.laws.materials[id].phase == self.material.phase);
                *density = if lifts { self.laws.materials[id].density } else { 0.0 };
            }
        }
        Immersion {
            ends: Real::load_bytes(&ends.to_le_bytes()),
            ambient: Real::load_bytes(&ambient.to_le_bytes()),
            density: Real::load(&densities),
            drowned: Real::<L>::load_bytes(&liquid(down ^ 2).to_le_bytes()).gt(0.0),
            over_liquid: Real::<L>::load_bytes(&liquid(down).to_le_bytes()).gt(0.0),
            wedged: Real::<L>::load_bytes(&(wall(across) & wall(across + 2)).to_le_bytes()).gt(0.0),
        }
    }

    /// The acceleration by the liquid around.
    #[inline(always)]
    pub(super) fn liquid_drag(&self, immersion: &Immersion<L>, velocity: Pair<L>) -> Pair<L> {
        let (mut mass, mut momentum) = (Real::splat(0.0), Pair::splat([0.0; 2]));
        for step in [NEXT[0], NEXT[1], NEXT[1] + NEXT[0], NEXT[1] - NEXT[0]] {
            let (a, b) = (self.at.offset(step), self.at.offset(-step));
            let masses = [self.liquid(a) * self.p.density.get(a), self.liquid(b) * self.p.density.get(b)];
            mass = mass + (masses[0] + masses[1]);
            momentum = momentum + (self.p.velocity.get(a) * masses[0] + self.p.velocity.get(b) * masses[1]);
        }
        // Three liquid neighbours, as on a flat bed, are a full grip. Inside a sinking block only the fall counts.
        let touched = mass.gt(0.0);
        let current = momentum * (1.0 / mass.max(1e-12));
        let within = self.down.join(self.down.split(velocity).0, Real::splat(0.0));
        let mut flow = Pair::select(touched, current, within);
        if self.is_rigid() {
            // Were its rim slowed more than its core, a sinking block would shear apart.
            flow = self.down.join(self.down.split(flow).0, Real::splat(0.0));
        }
        let slip = flow - velocity;
        let density =
            immersion.density.gt(0.0).select(immersion.density, mass * if self.is_rigid() { 0.0 } else { 0.125 });
        let ratio = density * (self.settings.liquid_drag / self.material.density);
        let drag = slip * (ratio * (slip.length() * FORM_DRAG + CREEP_DRAG)).min(1.0);
        if self.is_rigid() {
            return drag;
        }
        let on_bed =
            self.firm(self.below) & self.liquid(self.above).gt(0.5) & self.p.contact.get::<L>(self.below).gt(0.0);
        // The liquid on a bed is nearly still; the current that scours it runs a cell higher.
        let stream = self.at.reach(-2 * self.down.steps().0);
        let stream = self.p.velocity.get::<L>(stream).keep(self.liquid(stream).gt(0.5));
        let lift = (ratio * current.dot(current).max(stream.dot(stream)) * SCOUR).min(0.1).keep(on_bed);
        drag + self.down.join(Real::splat(0.0), -lift)
    }
}
