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

/// Liquid this wide, or half as deep, is open water and no pocket.
pub(super) const OPEN_WATER: isize = 4;

/// Drag at equal densities: per cell of travel, and per step. Sand then sinks at 0.09 cell a step.
const FORM_DRAG: f32 = 0.15;
const CREEP_DRAG: f32 = 0.012;
/// More drag for each cell a step of current, whose eddies keep grains in suspension.
const EDDY_DRAG: f32 = 0.8;
/// Lift from a current over a bed, per cell. Sand starts to move under a current of 0.07 cell a step.
const SCOUR: f32 = 0.45;

/// Whether a particle that sinks along `axis` lies in liquid, by its ends byte.
pub(crate) fn is_immersed(ends: u8, axis: usize, sign: f32) -> bool {
    let (across, above) = (ends >> (4 * (1 - axis)), ends >> (4 * axis + if sign > 0.0 { 0 } else { 2 }));
    across & 0b0011 != 0 && across & 0b1100 != 0 && (across & 0b0101 != 0 || above & 1 != 0)
}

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
            // A chain runs on through a little liquid, so that a pocket in a dry heap wets nothing.
            let width = if side / 2 == self.down.axis { OPEN_WATER / 2 } else { OPEN_WATER };
            let mut end = EACH;
            for by in 1..=width {
                let through = (end & EACH) * 3;
                end = end & !through | Self::bytes(&p.ends.0, at.reach(by * step)) >> (2 * side) & through;
                if end & EACH == 0 {
                    break;
                }
            }
            ends |= end << (2 * side);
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
                let lifts = id != 0 && !(self.is_fluid() && self.materials[id].phase == self.material.phase);
                *density = if lifts { self.materials[id].density } else { 0.0 };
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

    /// The velocity of open liquid two cells up (-1) or down (1).
    #[inline(always)]
    fn stream(&self, way: isize) -> Pair<L> {
        let step = way * self.down.steps().0;
        let (near, far) = (self.at.reach(step), self.at.reach(2 * step));
        self.p.velocity.get::<L>(far).keep(self.liquid(near).min(self.liquid(far)).gt(0.5))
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
        let drag = slip
            * (ratio
                * (slip.length() * FORM_DRAG
                    + flow.length().keep(touched & Mask::splat(!self.is_rigid())) * EDDY_DRAG
                    + CREEP_DRAG))
                .min(1.0);
        if self.is_rigid() {
            return drag;
        }
        // A current that is faster above a grain than below it lifts it, off a bed and then into the stream.
        let (over, under) = (self.stream(-1), self.stream(1));
        let lift = (ratio * (over.dot(over) - under.dot(under)) * SCOUR).clamp(0.0, 0.1);
        drag + self.down.join(Real::splat(0.0), -lift)
    }
}
