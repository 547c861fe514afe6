//! Momentum on its way from the grains to the faces of the tiles, and back.
//!
//! Along each axis a grain's speed is linear between its tile's two faces. That keeps the divergence of the tile, so
//! grains that follow it neither crowd nor part.

use std::array::from_fn;

use super::frame::PATCH;
use super::patch::{Grains, OPEN, Patch, SUMS, TILE, TILES};
use super::tiles::Tiles;
use crate::Laws;
use crate::simd::{Pair, Real, Simd};
use crate::solvers::flight::Drags;

/// The greatest speed along an axis. A pass then takes no grain beyond the next patch.
pub const FASTEST: f32 = 3.0;
/// The PIC blend, for each step.
const PIC_SHARE: f32 = 0.02;
/// The speed at which a borne grain sinks into a gap, which the tiles are too coarse to see.
const SETTLING: f32 = 0.05;
/// A patch keeps the flow going if it has so many grains, and they are faster than this.
const FEWEST_MOVING: f32 = 48.0;
const REST_SPEED: f32 = 0.02;

/// The weight of the face ahead, for each cell across a patch.
const AHEAD: [f32; PATCH] = [0.125, 0.375, 0.625, 0.875, 0.125, 0.375, 0.625, 0.875];

/// Sums up what the grains of a patch hand to its tiles.
#[inline(always)]
pub(super) fn sum_up<L: Simd>(patch: &mut Patch, grains: &Grains, laws: &Laws) {
    for (row, tiles) in patch.sums.as_chunks_mut::<TILES>().0.iter_mut().enumerate() {
        let columns = sum_columns::<L>(grains, row * TILE * PATCH, laws);
        for (nth, sums) in tiles.iter_mut().enumerate() {
            for (sum, column) in sums.iter_mut().zip(&columns) {
                let [a, b, c, d] = column.as_chunks::<TILE>().0[nth];
                *sum = (a + b) + (c + d);
            }
        }
    }
}

/// Gives a patch's tiles their contents, and their faces its mass and momentum.
pub(super) fn to_tiles(patch: &Patch, tiles: &mut Tiles, laws: &Laws) {
    let own = tiles.of(patch);
    for (at, floor) in own.into_iter().zip(patch.floors) {
        tiles.contents[at].floor = (floor != 0).then(|| laws.tables.kinetic_friction[usize::from(floor)]);
    }
    for (at, sums) in own.into_iter().zip(patch.sums).filter(|_| patch.has_grains) {
        let [count, mass, at_rest, in_motion, cohesion, by_axis @ ..] = sums;
        let contents = &mut tiles.contents[at];
        (contents.count, contents.mass) = (count, mass);
        contents.friction = [at_rest * laws.settings.friction, in_motion * laws.settings.friction];
        contents.cohesion = cohesion * laws.settings.cohesion;
        for (axis, &[mass_ahead, momentum_ahead, momentum]) in by_axis.as_chunks().0.iter().enumerate() {
            let behind = at - [1, tiles.stride][axis];
            let faces = &mut tiles.faces[axis];
            faces.mass[at] += mass_ahead;
            faces.start[at] += momentum_ahead;
            faces.mass[behind] += mass - mass_ahead;
            faces.start[behind] += momentum - momentum_ahead;
        }
    }
}

/// The [`SUMS`], down each column of a row of tiles.
#[inline(always)]
fn sum_columns<L: Simd>(grains: &Grains, first: usize, laws: &Laws) -> [[f32; PATCH]; SUMS] {
    let mut columns = [[0.0; PATCH]; SUMS];
    for x in (0..PATCH).step_by(L::WIDTH) {
        let mut sums = [Real::<L>::splat(0.0); SUMS];
        for (y, &down) in AHEAD[..TILE].iter().enumerate() {
            let at = first + y * PATCH + x;
            let (fill, ids) = (Real::<L>::load(&grains.fill[at..]), &grains.material[at..]);
            let count = fill.gt(0.0).one();
            let mass = fill * Real::look_up(&laws.tables.density, ids);
            let momentum = [mass * Real::load(&grains.velocity[0][at..]), mass * Real::load(&grains.velocity[1][at..])];
            let cohesion = Real::<L>::look_up(&laws.tables.cohesion, ids);
            let across = Real::<L>::load(&AHEAD[x..]);
            let terms = [
                count,
                mass,
                count * Real::look_up(&laws.tables.static_friction, ids),
                count * Real::look_up(&laws.tables.kinetic_friction, ids),
                mass * cohesion * cohesion,
                mass * across,
                momentum[0] * across,
                momentum[0],
                mass * down,
                momentum[1] * down,
                momentum[1],
            ];
            for nth in 0..SUMS {
                sums[nth] = sums[nth] + terms[nth];
            }
        }
        for nth in 0..SUMS {
            sums[nth].store(&mut columns[nth][x..]);
        }
    }
    columns
}

/// A FLIP update of the grains' velocities, with a blend of PIC. Their centres follow the faces alone.
#[inline(always)]
pub(super) fn to_grains<L: Simd>(patch: &mut Patch, grains: &mut Grains, tiles: &Tiles, drags: &Drags, pass: f32) {
    let flip_share = 1.0 - PIC_SHARE * pass;
    let own = tiles.of(patch);
    patch.stresses =
        own.map(|at| [if tiles.is_borne(at) { tiles.pressure[at] } else { 0.0 }, tiles.stretch[at], tiles.shear[at]]);
    if !patch.has_grains {
        return;
    }
    judge(patch, tiles);
    for (row, own) in own.as_chunks::<TILES>().0.iter().enumerate() {
        let [across, down] = [0, 1].map(|axis| Ends::of(tiles, *own, axis, flip_share, pass));
        let borne: [f32; PATCH] = by_cell(own.map(|at| tiles.is_borne(at).into()));
        for (y, ahead) in (row * TILE..(row + 1) * TILE).zip(AHEAD) {
            let gaps: [f32; PATCH] =
                patch.sites.get(y + 1).map_or([0.0; PATCH], |below| from_fn(|x| (below[x] == OPEN).into()));
            for x in (0..PATCH).step_by(L::WIDTH) {
                let at = y * PATCH + x;
                let is_grain = Real::<L>::load(&grains.fill[at..]).gt(0.0);
                let is_borne = Real::<L>::load(&borne[x..]).gt(0.0);
                let across = across.between::<L>(x, Real::load(&AHEAD[x..]));
                let down = down.between::<L>(x, Real::splat(ahead));

                let before = Pair([Real::load(&grains.velocity[0][at..]), Real::load(&grains.velocity[1][at..])]);
                let velocity = before * flip_share + Pair([across.0, down.0]);
                let drag = (drags.of::<L>(&grains.material[at..]) * velocity.length()).keep(!is_borne);
                let velocity = (velocity * (1.0 / (1.0 + drag))).limit(Real::splat(FASTEST)).flush().keep(is_grain);
                let settling = (Real::<L>::load(&gaps[x..]) * (SETTLING * pass)).keep(is_borne);
                let way = Pair([across.1, down.1 + settling]).keep(is_grain);
                for axis in 0..2 {
                    velocity.0[axis].store(&mut grains.velocity[axis][at..]);
                    (way.0[axis] + Real::load(&grains.com[axis][at..])).store(&mut grains.com[axis][at..]);
                }
            }
        }
    }
}

#[inline(always)]
fn by_cell(tiles: [f32; TILES]) -> [f32; PATCH] {
    from_fn(|x| tiles[x / TILE])
}

/// For each cell across a row of tiles, what its faces behind and ahead along one axis give it.
struct Ends {
    change: [[f32; PATCH]; 2],
    way: [[f32; PATCH]; 2],
}

impl Ends {
    #[inline(always)]
    fn of(tiles: &Tiles, row: [usize; TILES], axis: usize, flip_share: f32, pass: f32) -> Self {
        let faces = &tiles.faces[axis];
        let change = |at: usize| faces.speed[at] - faces.start[at] * flip_share;
        let way = |at: usize| faces.mean[at].clamp(-FASTEST, FASTEST) * pass;
        let back = [1, tiles.stride][axis];
        let [left, right] = row;
        Self {
            change: [by_cell([change(left - back), change(right - back)]), by_cell([change(left), change(right)])],
            way: [by_cell([way(left - back), way(right - back)]), by_cell([way(left), way(right)])],
        }
    }

    /// The change of speed and the way, for cells from `x` on that are so far `ahead` in their tiles.
    #[inline(always)]
    fn between<L: Simd>(&self, x: usize, ahead: Real<L>) -> (Real<L>, Real<L>) {
        (blend(&self.change, x, ahead), blend(&self.way, x, ahead))
    }
}

#[inline(always)]
fn blend<L: Simd>(ends: &[[f32; PATCH]; 2], x: usize, ahead: Real<L>) -> Real<L> {
    let behind = Real::<L>::load(&ends[0][x..]);
    behind + (Real::<L>::load(&ends[1][x..]) - behind) * ahead
}

/// Finds out whether a patch keeps the flow going, and whether it may be put to rest.
fn judge(patch: &mut Patch, tiles: &Tiles) {
    let (mut count, mut motion, mut is_borne) = (0.0, [0.0_f32; 2], false);
    for at in tiles.of(patch) {
        let own = tiles.contents[at].count;
        for (axis, faces) in tiles.faces.iter().enumerate() {
            motion[axis] += (faces.mean[at] + faces.mean[at - [1, tiles.stride][axis]]) * 0.5 * own;
        }
        count += own;
        is_borne |= own > 0.0 && tiles.is_borne(at);
    }
    let is_slow = |speed: f32| is_borne && motion[0].abs() + motion[1].abs() <= speed * count;
    patch.is_moving = count >= FEWEST_MOVING && !is_slow(REST_SPEED);
    patch.is_still = is_slow(3.0 * REST_SPEED);
}
