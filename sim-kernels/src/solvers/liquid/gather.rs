//! Copies a window's liquid into the scratch.

use super::paths::Paths;
use super::pressure;
use super::properties::Property;
use super::scratch::Window;
use crate::Laws;
use crate::cell::motion::is_falling;
use crate::cell::stress::{PRELOAD, SQUEEZE};
use crate::cell::{BRIM, Cells, Cover, Nature, load_pair};
use crate::simd::{Mask, Pair, Real, Simd};
use crate::stencil::blocks::{COLUMNS, walk, walk_ahead};
use crate::stencil::window::{Neighbourhood, ROWS, Source, Spot};

/// How far ahead of their use plain blocks are asked for.
const ROWS_AHEAD: usize = 4;
/// Of the two blocks in each cache line, one that lies within reach.
const EVERY_OTHER: u16 = 0b0101_0101_0110;

/// A cell as liquid sees it.
pub(super) struct Room<L: Simd> {
    pub(super) volume: Real<L>,
    pub(super) solid: Mask<L>,
    pub(super) cover: Real<L>,
}

#[inline(always)]
pub(super) fn room<L: Simd>(source: &Source, index: usize) -> Room<L> {
    let cover = match source.cover {
        Some(cover) => Real::load(&cover.share[index..]),
        None => Real::splat(0.0),
    };
    let solid = !source.cells.phases::<L>(index).is_open() | Mask::splat(source.asleep) | cover.ge(Cover::SEALED);
    Room { volume: Real::load(&source.cells.fill[index..]).keep(!solid), solid, cover }
}

/// Copies in all that the step reads.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn gather_all<L: Simd>(p: &mut Window, laws: Laws, hood: &Neighbourhood, paths: &Paths) {
    let plain = paths.plain | paths.beside.plain;
    let general = paths.general | paths.beside.general;
    for y in (0..ROWS).filter(|&y| plain.0[y] != 0) {
        let ahead = (y + ROWS_AHEAD).min(ROWS - 1);
        walk!(for spot along plain.0[ahead] & EVERY_OTHER, ahead => fetch::<L, true>(hood.source(spot).cells, spot.index()));
        for (source, columns) in hood.along(y).iter().zip(COLUMNS) {
            let source = &{ *source };
            walk!(for spot along plain.0[y] & columns, y => gather::<L, true>(p, laws, source, spot));
        }
    }
    if !paths.general.any() {
        return;
    }
    walk_ahead!(for spot in general, fetch::<L, false>(hood.source(spot).cells, spot.index()) => gather::<L, false>(p, laws, hood.source(spot), spot));
    let zero = Real::<L>::splat(0.0);
    let one = Real::<L>::splat(1.0);
    let still = Pair::<L>::splat([0.0; 2]);
    walk!(for spot in paths.beside.plain => {
        let at = spot.at();
        p.wet.set(at, one);
        p.size.set(at, Pair([one; 2]));
        p.com.set(at, still);
        p.solid.set(at, zero);
        p.supported.set(at, zero);
        p.grip_mut().set(at, zero);
        p.head_mut().set(at, zero);
        p.tension_mut().set(at, zero);
        if p.has_cover {
            p.cover.set(at, zero);
        }
        let floor = p.floor::<L, true>(at);
        p.floor.set(at, floor);
    });
    walk!(for spot in paths.beside.shore => {
        let source = hood.source(spot);
        walls::<L>(p, laws, source, spot, &room::<L>(source, spot.index()));
        p.wet.set(spot.at(), zero);
        p.velocity.set(spot.at(), still);
    });
    // Whatever else a dry block holds is finite, and is multiplied by zero or reaches only dry cells.
    walk!(for spot in paths.beside.dry => {
        p.volume.set(spot.at(), zero);
        p.push_mut().set(spot.at(), zero);
        p.flow.set(spot.at(), still);
        find_floor::<L>(p, hood.source(spot), spot);
    });
    walk!(for spot in paths.beside.dry.within(2) => {
        p.push_sum.set(spot.at(), zero);
        p.flux.set(spot.at(), still);
    });
}

/// Nothing moves in a dry block, or leaves it.
#[inline(always)]
pub(super) fn still_the_dry<L: Simd>(p: &mut Window, paths: &Paths) {
    let zero = Real::<L>::splat(0.0);
    let still = Pair::<L>::splat([0.0; 2]);
    walk!(for spot in ((paths.beside.dry | paths.general) - paths.wet).within(1) => {
        p.new_velocity_mut().set(spot.at(), still);
        for side in 0..4 {
            p.out_mut()[side].set(spot.at(), zero);
        }
    });
}

/// Asks for what the step reads of a block.
#[inline(always)]
pub(super) fn fetch<L: Simd, const PLAIN: bool>(cells: &Cells, index: usize) {
    for plane in [&cells.fill, &cells.velocity[0], &cells.velocity[1], &cells.stress[0], &cells.stress[1]] {
        L::prefetch(&plane[index]);
    }
    if !PLAIN {
        L::prefetch(&cells.com[0][index]);
        L::prefetch(&cells.com[1][index]);
        L::prefetch(&cells.phase[index]);
        L::prefetch(&cells.motion[index]);
        L::prefetch(&cells.material[index]);
    }
}

#[inline(always)]
fn find_floor<L: Simd>(p: &mut Window, source: &Source, spot: Spot) {
    let floor = source.air.floor::<L>(spot.index(), p.timestep.atmosphere);
    p.floor.set(spot.at(), floor);
}

#[inline(always)]
fn walls<L: Simd>(p: &mut Window, laws: Laws, source: &Source, spot: Spot, room: &Room<L>) {
    let grip = Real::<L>::look_up(&laws.tables.grip, &source.cells.material[spot.index()..]);
    p.solid.set(spot.at(), room.solid.one());
    if p.has_cover {
        let moving = match source.cover {
            Some(cover) => load_pair::<L>(&cover.velocity, spot.index()),
            None => Pair::splat([0.0; 2]),
        };
        p.wall_velocity.set(spot.at(), moving.keep(room.cover.ge(Cover::SEALED) | !room.solid));
    }
    p.grip_mut().set(spot.at(), grip.keep(!source.cells.phases::<L>(spot.index()).is_open()));
}

#[cfg_attr(not(unoptimised), inline(always))]
fn gather<L: Simd, const PLAIN: bool>(p: &mut Window, laws: Laws, source: &Source, spot: Spot) {
    let at = spot.at();
    let index = spot.index();
    let cells = source.cells;
    let mut preload = Real::<L>::load(&cells.stress[PRELOAD][index..]);
    let mut settled = Real::load(&cells.stress[SQUEEZE][index..]);
    let mut volume = Real::load(&cells.fill[index..]);
    let mut velocity = load_pair::<L>(&cells.velocity, index);
    let (mut level, mut share) = (volume, volume);
    if !PLAIN {
        let room = room::<L>(source, index);
        let is_wet = room.volume.gt(0.0);
        (volume, level, share) = (room.volume, room.volume, room.volume);
        if p.has_cover {
            let taken = Cover::taken(room.cover);
            let growth = match source.cover {
                Some(cover) => {
                    (taken - Cover::taken(room.cover - Real::load(&cover.growth[index..]))).keep(!room.solid)
                }
                None => Real::splat(0.0),
            };
            level = volume + (taken.keep(!room.solid) - growth);
            share = volume / (1.0 - (taken - growth)).max(1e-3);
            p.growth.set(at, growth);
            p.cover.set(at, taken);
        }
        preload = preload.keep(is_wet);
        settled = settled.keep(is_wet);
        velocity = velocity.keep(is_wet);
        p.com.set(at, load_pair::<L>(&cells.com, index).keep(is_wet));
        let as_one =
            is_falling(Real::<L>::load_bytes(&cells.motion[index..])) & Mask::splat(laws.settings.motion_coherence);
        p.supported.set(at, Real::splat(-1.0).keep(as_one & is_wet));
        walls::<L>(p, laws, source, spot, &room);
        find_floor::<L>(p, source, spot);
    }
    preload = preload - p.floor::<L, PLAIN>(at);
    if !PLAIN {
        // A dry cell must never push, for whether its block is gathered at all depends on a cache.
        preload = preload.keep(volume.gt(0.0));
    }
    let density = p.properties.get::<L, PLAIN>(Property::Density, at);
    let excess = pressure::brace(level, preload, settled, density, p.timestep).excess;
    if !PLAIN {
        // In a sliver beside a body, the mere give of the liquid is a large share of the room.
        let share =
            if p.has_cover { (excess.gt(0.0) & volume.gt(0.0) & level.gt(volume)).select(1.0, share) } else { share };
        p.wet.set(at, share.ge(BRIM).select(1.0, share));
        p.height_mut().set(at, share.min(1.0));
    }
    p.volume.set(at, volume);
    p.velocity.set(at, velocity);
    let excess = excess * p.timestep.push_of_excess;
    p.excess_mut().set(at, excess);
    p.push_mut().set(at, excess.max(0.0));
}
