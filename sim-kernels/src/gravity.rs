//! A uniform field plus point sources.

use bytemuck::Zeroable;
use glam::Vec2;

use crate::lanes::{Lanes, Pair, Real};
use crate::window::{At, Blocks, HALO, Neighbourhood, PairPlane, Plane};

/// The radius within which a point's pull fades to nothing, in cells. Without it the centre pulls without bound.
const SOFTENING: f32 = 3.0;
/// The greatest acceleration along an axis. It already takes matter to the speed cap in one step.
pub const STRONGEST: f32 = 1.0;

/// A point that pulls with `mass / distance²`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attractor {
    /// Where it is.
    pub at: [f32; 2],
    /// How strongly it pulls. A negative mass pushes.
    pub mass: f32,
}

/// The whole field.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gravity {
    /// The part that is the same everywhere.
    pub uniform: [f32; 2],
    /// The point sources.
    pub attractors: Vec<Attractor>,
}

impl Gravity {
    /// The acceleration at a point.
    #[inline]
    pub fn at(&self, point: Vec2) -> Vec2 {
        let mut pull = [[0.0]; 2];
        let lanes = self.sample::<f32>(Pair::splat(point.into())).0;
        lanes.0[0].store(&mut pull[0]);
        lanes.0[1].store(&mut pull[1]);
        Vec2::new(pull[0][0], pull[1][0])
    }

    /// The acceleration, and the potential of the point sources.
    #[inline(always)]
    pub(crate) fn sample<L: Lanes>(&self, point: Pair<L>) -> (Pair<L>, Real<L>) {
        let (mut pull, mut potential) = (Pair::splat(self.uniform), Real::splat(0.0));
        for attractor in &self.attractors {
            let towards = Pair::splat(attractor.at) - point;
            let square = towards.dot(towards) + SOFTENING * SOFTENING;
            let well = attractor.mass / square.sqrt();
            pull = pull + towards * (well / square);
            potential = potential - well;
        }
        (pull.limit(Real::splat(STRONGEST)), potential)
    }
}

/// Gravity over one window.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub(crate) struct GravityField {
    pull: PairPlane,
    potential: Plane,
    pub(crate) uniform: [f32; 2],
    pub(crate) varies: bool,
}

impl GravityField {
    #[inline(always)]
    pub(crate) fn prepare<L: Lanes>(&mut self, gravity: &Gravity, hood: &Neighbourhood, blocks: &Blocks) {
        (self.uniform, self.varies) = (gravity.uniform, !gravity.attractors.is_empty());
        if !self.varies {
            return;
        }
        let centres = Real::<L>::load(&[0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5]);
        for spot in blocks.within::<L>(HALO) {
            let [x, y] = hood.position(spot);
            let (pull, potential) = gravity.sample(Pair([centres + x as f32, Real::splat(y as f32 + 0.5)]));
            self.pull.set(spot.at(), pull);
            self.potential.set(spot.at(), potential);
        }
    }

    #[inline(always)]
    pub(crate) fn get<L: Lanes>(&self, at: At) -> Pair<L> {
        if self.varies { self.pull.get(at) } else { Pair::splat(self.uniform) }
    }

    /// The pull across the face ahead. A difference of potentials has no curl, which would stir a liquid for ever.
    #[inline(always)]
    pub(crate) fn across<L: Lanes>(&self, at: At, axis: usize) -> Real<L> {
        let uniform = Real::splat(self.uniform[axis]);
        if !self.varies {
            return uniform;
        }
        (uniform + (self.potential.get(at) - self.potential.get(at.ahead(axis)))).clamp(-STRONGEST, STRONGEST)
    }
}
