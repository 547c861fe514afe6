//! The draught: the air within a few cells of gas, as the matter and the bodies that move there drag it along.

use std::array::from_fn;

use glam::Vec2;

use super::surroundings::{Surroundings, Survey, has};
use super::{Planes, TICK};
use crate::cell::{CHANNELS, Field, GasPlanes, Nature, SIDE, load_pair};
use crate::simd::{BLOCK, Real, Simd};
use crate::stencil::blocks::{Blocks, walk};
use crate::stencil::window::{HALO, MARGIN, ROW_PITCH, ROWS, Spot, total};

// All rates are for a tick.
/// What the draught shares with each neighbour, and what it loses.
const VISCOSITY: f32 = 0.18;
const DRAG: f32 = 0.015;
/// A slower draught is none.
const CALM: f32 = 0.002;
/// Gas that is denser than this flows sideways, as it must under a ceiling, and how strongly.
pub(super) const CROWDED: f32 = 0.35;
const ELBOWING: f32 = 0.1;
/// The speed of the eddies in a gas that fades. One that lasts has none, so that it can come to rest.
const EDDIES: f32 = 0.1;

/// Reads the draught, and works out the next.
#[inline(always)]
pub(super) fn blow<L: Simd>(
    p: &mut Planes,
    around: &Surroundings,
    survey: &Survey,
    gas_flow: &GasFlow,
    gas_planes: &mut GasPlanes,
) {
    let site = &around.sites[4];
    let stirred = survey.crowded;
    let mut moving = Blocks::NONE;
    walk!(for spot across gas_flow.zone & survey.general => {
        let index = spot.index();
        let is_movable = site.cells.phases::<L>(index).is_movable();
        let is_covered = site.cover.is_some_and(|cover| cover.blocks.0[index / SIDE] >> (index % SIDE / BLOCK) & 1 != 0);
        moving.insert_if(spot, is_covered || (is_movable.any() && load_pair::<L>(&site.cells.velocity, index).span().gt(0.0).any()));
    });
    if !(gas_flow.has_draught || stirred.any() || moving.any()) {
        return;
    }
    for axis in 0..2 {
        let draught = &mut p.draught.0[axis];
        let sideways = 1.0 - gas_flow.ups[4].0[axis].abs();
        draught.gather_rows(around.moving(Field::DRAUGHT[axis]), survey.rows_near_gas());
        let mut blows = if sideways > 0.0 { stirred } else { Blocks::NONE };
        let elbowed = blows.grown();
        for y in survey.rows_near_gas().filter(|_| gas_flow.has_draught) {
            for x in (MARGIN - BLOCK..MARGIN + SIDE + BLOCK).step_by(L::WIDTH) {
                blows.0[y] |= u16::from(!draught.get::<L>(Spot::new(x, y).at()).eq(0.0).all()) << (x / BLOCK);
            }
        }
        let blocks = (blows.grown() | moving) & gas_flow.zone;
        let Some(plane) = blocks.any().then(|| gas_planes.plane(Field::DRAUGHT[axis])) else { continue };
        walk!(for spot across blocks => {
            let at = spot.at();
            let index = spot.index();
            let mut new = draught.get::<L>(at) * (1.0 - 4.0 * VISCOSITY - DRAG) + total(draught.sides::<L>(at)) * VISCOSITY;
            if has(&elbowed, spot) {
                let [mut behind, mut ahead] = [at.behind(axis), at.ahead(axis)].map(#[inline(always)] |at| p.total.get::<L>(at));
                if has(&gas_flow.shore, spot) {
                    behind = p.open.get::<L>(at.behind(axis)).gt(0.0).select(behind, p.total.get::<L>(at));
                    ahead = p.open.get::<L>(at.ahead(axis)).gt(0.0).select(ahead, p.total.get::<L>(at));
                }
                new = new + (behind.max(CROWDED) - ahead.max(CROWDED)) * (ELBOWING * sideways);
            }
            if has(&survey.general, spot) {
                let speed = if has(&moving, spot) { Real::load(&site.cells.velocity[axis][index..]) } else { Real::splat(0.0) };
                new = new + (speed * TICK as f32 - new) * (p.fill.get::<L>(at).abs() * 2.0).min(1.0);
                if let Some(cover) = site.cover {
                    let speed = Real::<L>::load(&cover.velocity[axis][index..]) * TICK as f32;
                    new = new + (speed - new) * Real::load(&cover.share[index..]);
                }
            }
            new.clamp(-2.0, 2.0).keep(new.abs().gt(CALM)).store(&mut plane[index..]);
        });
    }
}

/// From -1 to 1 and back in `PERIOD`, without corners.
#[inline(always)]
fn wave<const PERIOD: i32>(along: i32) -> f32 {
    let zigzag = (4 * along.rem_euclid(PERIOD) - 2 * PERIOD).abs() as f32 / PERIOD as f32 - 1.0;
    zigzag * (1.5 - 0.5 * zigzag * zigzag)
}

/// The speed of the eddies across each row and each column. Two such shears make no gas denser, and stir it well. Their waves
/// are 30 to 70 cells long: shorter ones give a plume the edges of a saw.
#[inline(always)]
pub(super) fn eddies(around: &Surroundings) -> ([f32; ROWS], [f32; ROW_PITCH + BLOCK]) {
    /// All periods divide it.
    const CYCLE: u64 = 8 * 67 * 37 * 59 * 31;
    let time = (around.ticks % CYCLE) as i32;
    let [left, top] = around.origin;
    let row = |y: i32| EDDIES * (wave::<536>(8 * y - 2 * time) + 0.7 * wave::<296>(8 * y + time));
    let column = |x: i32| EDDIES * (wave::<472>(8 * x + 3 * time) + 0.7 * wave::<248>(8 * x - 2 * time));
    (from_fn(|y| row(top + y as i32 - HALO as i32)), from_fn(|x| column(left + x as i32 - MARGIN as i32)))
}

/// What all gases of one job have in common.
pub(super) struct GasFlow {
    /// The blocks that gas may reach, and those of the window in which it is next to anything but air.
    pub(super) zone: Blocks,
    pub(super) shore: Blocks,
    /// For each chunk, the way up and its main axis.
    pub(super) ups: [(Vec2, usize); 9],
    pub(super) is_up_uniform: bool,
    pub(super) has_draught: bool,
    /// Heat counts as there wherever gas touches matter.
    pub(super) has_channel: [bool; CHANNELS.len()],
}
