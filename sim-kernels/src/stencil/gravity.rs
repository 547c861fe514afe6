//! A uniform field plus point sources.

use bytemuck::Zeroable;
use glam::Vec2;

use super::blocks::{Blocks, walk};
use super::window::{At, NEXT, Neighbourhood, PairPlane, Plane};
use crate::simd::{Pair, Real, Simd};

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
    pub(crate) fn sample<L: Simd>(&self, point: Pair<L>) -> (Pair<L>, Real<L>) {
        let mut pull = Pair::splat(self.uniform);
        let mut potential = Real::splat(0.0);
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

/// The pull under which a field with point sources counts a cell as one of depth.
const STANDARD: f32 = 0.0027;

/// Measures how far down a point lies, by the potential of a field. A level surface has one depth, also round a planet.
#[derive(Clone, Copy)]
pub struct Plumb<'a> {
    /// The field.
    pub gravity: &'a Gravity,
    /// One over the pull under which a cell is one of depth.
    pub per_pull: f32,
}

impl<'a> Plumb<'a> {
    /// That of a field.
    pub fn new(gravity: &'a Gravity) -> Self {
        let least = if gravity.attractors.is_empty() { 1e-9 } else { STANDARD };
        Self { gravity, per_pull: 1.0 / Vec2::from(gravity.uniform).length().max(least) }
    }

    /// In cells.
    #[inline]
    pub fn depth(&self, point: Vec2) -> f64 {
        let mut potential = [0.0];
        self.gravity.sample::<f32>(Pair::splat(point.into())).1.store(&mut potential);
        (Vec2::from(self.gravity.uniform).as_dvec2().dot(point.as_dvec2()) - f64::from(potential[0]))
            * f64::from(self.per_pull)
    }
}

/// The axis and sign that gravity mostly follows.
#[derive(Clone, Copy, PartialEq)]
pub struct Down {
    /// 0 for x, 1 for y.
    pub axis: usize,
    /// ±1.
    pub sign: f32,
}

impl Down {
    /// The way of one pull.
    #[inline(always)]
    pub fn of(gravity: Vec2) -> Self {
        let mut code = [0];
        Self::code(Pair::<f32>::splat(gravity.into())).store_bytes(&mut code);
        Self::from_code(code[0].into())
    }

    /// Left, right, up and down as 0 to 3. No gravity counts as down.
    #[inline(always)]
    pub(crate) fn code<L: Simd>(gravity: Pair<L>) -> Real<L> {
        let [x, y] = gravity.0;
        x.abs().gt(y.abs()).select(x.gt(0.0).one(), y.ge(0.0).one() + 2.0)
    }

    #[inline(always)]
    pub(crate) fn from_code(code: usize) -> Self {
        Self { axis: code / 2 % 2, sign: if code.is_multiple_of(2) { -1.0 } else { 1.0 } }
    }

    /// The converse of [`Down::from_code`].
    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        2 * (self.axis % 2) + usize::from(self.sign > 0.0)
    }

    /// The step to the cell below, and to the next one along the other axis.
    #[inline(always)]
    pub(crate) fn steps(self) -> (isize, isize) {
        (NEXT[self.axis] * self.sign as isize, NEXT[1 - self.axis])
    }

    /// A vector's parts to the side and downwards.
    #[inline(always)]
    pub(crate) fn split<L: Simd>(self, vector: Pair<L>) -> (Real<L>, Real<L>) {
        let [x, y] = vector.0;
        if self.axis == 1 { (x, y * self.sign) } else { (y, x * self.sign) }
    }

    #[inline(always)]
    pub(crate) fn join<L: Simd>(self, side: Real<L>, down: Real<L>) -> Pair<L> {
        Pair(if self.axis == 1 { [side, down * self.sign] } else { [down * self.sign, side] })
    }
}

/// Room for gravity that differs from cell to cell.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub(crate) struct GravityPlanes {
    pull: PairPlane,
    potential: Plane,
}

/// Gravity over one window.
#[derive(Clone, Copy)]
pub(crate) struct GravityField<'a> {
    planes: &'a GravityPlanes,
    pub(crate) uniform: [f32; 2],
    pub(crate) varies: bool,
}

impl GravityPlanes {
    /// The field over `blocks`.
    #[inline(always)]
    pub(crate) fn field<L: Simd>(
        &mut self,
        gravity: &Gravity,
        hood: &Neighbourhood,
        blocks: &Blocks,
    ) -> GravityField<'_> {
        let varies = !gravity.attractors.is_empty();
        if varies {
            self.sample::<L>(gravity, hood, blocks);
        }
        GravityField { planes: self, uniform: gravity.uniform, varies }
    }

    #[inline(always)]
    fn sample<L: Simd>(&mut self, gravity: &Gravity, hood: &Neighbourhood, blocks: &Blocks) {
        let centres = Real::<L>::load(&[0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5]);
        walk!(for spot in *blocks => {
            let [x, y] = hood.position(spot);
            let (pull, potential) = gravity.sample(Pair([centres + x as f32, Real::splat(y as f32 + 0.5)]));
            self.pull.set(spot.at(), pull);
            self.potential.set(spot.at(), potential);
        });
    }
}

impl GravityField<'_> {
    /// A field that does not vary, in a form that lets the compiler know.
    #[inline(always)]
    pub(crate) fn as_uniform(self) -> Self {
        Self { varies: false, ..self }
    }

    #[inline(always)]
    pub(crate) fn get<L: Simd>(&self, at: At) -> Pair<L> {
        if self.varies { self.planes.pull.get(at) } else { Pair::splat(self.uniform) }
    }

    /// Whether it may anywhere pull towards one `side` along `axis`.
    #[inline(always)]
    pub(crate) fn may_pull(&self, axis: usize, side: f32) -> bool {
        self.varies || self.uniform[axis] * side > 0.0
    }

    /// The uniform part's smaller component over its larger.
    #[inline(always)]
    pub(crate) fn slant(&self) -> f32 {
        let [x, y] = self.uniform.map(f32::abs);
        x.min(y) / x.max(y).max(1e-12)
    }

    /// The pull across the face ahead. A difference of potentials has no curl, which would stir a liquid for ever.
    #[inline(always)]
    pub(crate) fn across<L: Simd>(&self, at: At, axis: usize) -> Real<L> {
        let uniform = Real::splat(self.uniform[axis]);
        if !self.varies {
            return uniform;
        }
        let potential = &self.planes.potential;
        (uniform + (potential.get(at) - potential.get(at.ahead(axis)))).clamp(-STRONGEST, STRONGEST)
    }
}
