//! Elastic substeps. Stress builds up with strain, and its shear is cut back to friction times pressure, which is the
//! Drucker-Prager criterion without dilatancy. So a heap stands and a cliff fails along a plane, at any size.

use super::patch::TILE;
use super::tiles::Tiles;
use crate::simd::{Kernel, Real, Simd};

/// Those of one step.
const SUBSTEPS: u32 = 4;
/// The square of the tiles that sound crosses in a substep. With shear and damping, a greater one is unstable.
const COURANT_SQUARED: f32 = 0.12;
/// The shear modulus over the bulk modulus.
const SHEAR_MODULUS: f32 = 0.25;
/// Pressure rises by this share of what it falls by, for the same strain. So a blow loses its energy, as in real sand.
const LOADING: f32 = 0.5;
/// Divergence damping.
const DAMPING: f32 = 0.3;

/// One pass's substeps.
pub(super) struct Substeps<'a> {
    pub(super) tiles: &'a mut Tiles,
    pub(super) gravity: [f32; 2],
    pub(super) steps: u32,
}

macro_rules! sweep {
    (for $at:ident in $tiles:ident => $body:block) => {
        for span in &$tiles.spans {
            for $at in span.clone().step_by(L::WIDTH) $body
        }
    };
}

#[inline(always)]
fn get<L: Simd>(plane: &[f32], at: usize) -> Real<L> {
    Real::load(&plane[at..])
}

/// The sum of the four values from `first` on.
#[inline(always)]
fn square<L: Simd>(plane: &[f32], first: usize, stride: usize) -> Real<L> {
    (get::<L>(plane, first) + get(plane, first + 1))
        + (get::<L>(plane, first + stride) + get(plane, first + stride + 1))
}

/// What is left of a `part` of the shear stress, beside the `other`, at some strength.
#[inline(always)]
fn yielded<L: Simd>(part: Real<L>, other: Real<L>, strength: Real<L>) -> Real<L> {
    (part * strength.over((part * part + other * other).sqrt()).min(1.0)).flush()
}

impl Kernel for Substeps<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(self) {
        let Self { tiles: t, gravity, steps } = self;
        let substeps = SUBSTEPS * steps;
        let substep = 1.0 / SUBSTEPS as f32;
        let reach = substep / TILE as f32;
        let stiffness = COURANT_SQUARED / reach;
        let stride = t.stride;
        for _ in 0..substeps {
            sweep!(for at in t => {
                let [across, down] = [&t.faces[0].speed, &t.faces[1].speed];
                let [right, below] = [get::<L>(across, at), get::<L>(down, at)];
                let [wider, taller] = [right - get(across, at - 1), below - get(down, at - stride)];
                let density = get::<L>(&t.density, at);
                let growth = wider + taller + get(&t.slack, at);
                let change = growth * density * stiffness;
                let most = get::<L>(&t.most_pressure, at);
                let pressure = get::<L>(&t.pressure, at) - change * growth.gt(0.0).select(1.0, LOADING);
                let pressure = pressure.clamp(0.0, most);
                pressure.store(&mut t.pressure[at..]);
                (pressure - change * DAMPING).clamp(0.0, most).store(&mut t.push[at..]);

                let rigidity = SHEAR_MODULUS * stiffness;
                (get::<L>(&t.stretch, at) + (wider - taller) * density * rigidity).store(&mut t.stretch[at..]);
                let slide = (get::<L>(across, at + stride) - right) + (get::<L>(down, at + 1) - below);
                (get::<L>(&t.shear, at) + slide * get(&t.corner_density, at) * rigidity).store(&mut t.shear[at..]);
            });
            sweep!(for at in t => {
                let shear = square::<L>(&t.shear, at - stride - 1, stride) * 0.25;
                let strength = get::<L>(&t.friction, at) * get(&t.pressure, at) + get(&t.cohesion, at);
                yielded(get(&t.stretch, at), shear, strength).store(&mut t.stretch[at..]);
            });
            sweep!(for at in t => {
                let share = get::<L>(&t.corner_share, at);
                let strength = square::<L>(&t.pressure, at, stride) * share * get(&t.corner_friction, at);
                let strength = strength + get(&t.cohesion, at);
                yielded(get(&t.shear, at), square::<L>(&t.stretch, at, stride) * share, strength).store(&mut t.shear[at..]);
            });
            sweep!(for at in t => {
                let [push, stretch, shear] = [get::<L>(&t.push, at), get(&t.stretch, at), get(&t.shear, at)];
                let forces = [
                    (push - get(&t.push, at + 1)) + (get::<L>(&t.stretch, at + 1) - stretch) + (shear - get(&t.shear, at - stride)),
                    (push - get(&t.push, at + stride)) + (stretch - get(&t.stretch, at + stride)) + (shear - get(&t.shear, at - 1)),
                ];
                for axis in 0..2 {
                    let faces = &mut t.faces[axis];
                    let lightness = get::<L>(&faces.lightness, at);
                    let change = forces[axis] * lightness * reach + gravity[axis] * substep;
                    let speed = (get::<L>(&faces.speed, at) + change).keep(lightness.gt(0.0));
                    speed.store(&mut faces.speed[at..]);
                    (get::<L>(&faces.mean, at) + speed * (1.0 / substeps as f32)).store(&mut faces.mean[at..]);
                }
            });
        }
    }
}
