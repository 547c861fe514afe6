//! The inside of a heap at rest, where no force can move a grain. Only weight and wetness pass through it.

use super::ends::OPEN_WATER;
use super::support::SEATED;
use super::{Batch, Down, Planes};
use crate::blocks::{ACROSS, Blocks, walk};
use crate::cell::contact::ON_GROUND;
use crate::cell::stress::{COLUMN_HEIGHT, COLUMN_MASS};
use crate::cell::{Cells, Phase, load_pair, put, put_bytes};
use crate::lanes::{BLOCK, Lanes, Pair, Real};
use crate::window::{Neighbourhood, ROWS};

/// How far a packed grain looks, whichever way is down.
pub(super) const REACH: usize = OPEN_WATER as usize;

/// Those of `own` that have only resting grains of their own kind within `reach` cells, which is at most a block.
#[inline(always)]
pub(super) fn find<L: Lanes>(hood: &Neighbourhood, own: &Blocks, down: Down, reach: usize) -> Blocks {
    let (mut kinds, mut disturbed) = ([[0; ACROSS]; ROWS], Blocks::NONE);
    let near = own.taller(reach).wider();
    for run in near.within(reach) {
        for (part, source) in run.split(hood) {
            for spot in part.spots::<wide::f32x8>() {
                kinds[spot.y][spot.x / BLOCK] = resting_kind::<L>(source.cells, spot.index(), down);
            }
        }
    }
    for (y, rows) in kinds.windows(2).enumerate() {
        let (mut empty, mut sideways, mut downwards) = (0, 0, 0);
        for (block, &kind) in rows[0].iter().enumerate() {
            empty |= u16::from(kind == 0) << block;
            sideways |= u16::from(rows[0].get(block + 1).is_some_and(|&next| next != 0 && next != kind)) << block;
            downwards |= u16::from(rows[1][block] != 0 && rows[1][block] != kind) << block;
        }
        disturbed.0[y] = (empty | sideways | downwards) & near.0[y];
    }
    own.without(&disturbed.taller(reach).wider())
}

/// The material of a block of whole grains that rest on the ground, or else 0.
#[inline(always)]
fn resting_kind<L: Lanes>(cells: &Cells, first: usize, down: Down) -> u8 {
    let (span, id) = (first..first + BLOCK, cells.material[first]);
    let is_heap = cells.contact[span.clone()] == [ON_GROUND; BLOCK]
        && cells.phase[span.clone()] == [Phase::Grain as u8; BLOCK]
        && cells.material[span.clone()] == [id; BLOCK]
        && cells.motion[span] == [0; BLOCK];
    if !is_heap {
        return 0;
    }
    for index in (0..BLOCK / L::WIDTH).map(|nth| first + nth * L::WIDTH) {
        let com = load_pair::<L>(&cells.com, index);
        let lies = down.split(com).1.ge(SEATED) & com.major().le(0.5) & Real::load(&cells.fill[index..]).eq(1.0);
        let unrest = load_pair::<L>(&cells.velocity, index).span() + Real::load(&cells.impact[index..]);
        if !(lies & unrest.eq(0.0) & Real::<L>::load(&cells.stress[COLUMN_MASS][index..]).gt(0.0)).all() {
            return 0;
        }
    }
    id
}

/// Copies the little that a packed block reads.
#[inline(always)]
pub(super) fn gather<L: Lanes>(p: &mut Planes, hood: &Neighbourhood, blocks: &Blocks) {
    for run in blocks.within(REACH) {
        for (part, source) in run.split(hood) {
            walk!(for spot in [part] => {
                let (at, index, cells) = (spot.at(), spot.index(), source.cells);
                p.column_mass.set(at, Real::<L>::load(&cells.stress[COLUMN_MASS][index..]));
                p.column_height.set(at, Real::<L>::load(&cells.stress[COLUMN_HEIGHT][index..]));
                p.ends.0[at.0..at.0 + L::WIDTH].copy_from_slice(&cells.ends[index..index + L::WIDTH]);
                p.ambient.0[at.0..at.0 + L::WIDTH].copy_from_slice(&cells.ambient[index..index + L::WIDTH]);
            });
        }
    }
}

/// What the general step comes to for such grains. All that it leaves alone has been carried over.
/// If a dense liquid makes their load negative, they are loose from the next step on, and can rise.
#[inline(always)]
pub(super) fn step<L: Lanes>(batch: &Batch<L>, cells: &mut Cells, index: usize) {
    let (p, settings, immersion) = (batch.p, batch.settings, batch.immersion());
    let mass = p.column_mass.get::<L>(batch.above) + (batch.material.density - immersion.density * settings.buoyancy);
    let gravity = batch.down.split(Pair::<L>::splat(batch.field.uniform)).1;
    put(&mut cells.pressure, index, None, (mass.max(0.0) * gravity * settings.hydrostatic_strength).flush());
    put(&mut cells.stress[COLUMN_MASS], index, None, mass.flush());
    put(&mut cells.stress[COLUMN_HEIGHT], index, None, p.column_height.get::<L>(batch.above) + 1.0);
    put_bytes(&mut cells.ends, index, None, immersion.ends);
    put_bytes(&mut cells.ambient, index, None, immersion.ambient);
}
