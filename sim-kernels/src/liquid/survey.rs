//! Copies a window's liquid into the scratch.

use super::forecast::fetch_side;
use super::properties::Property;
use super::{BRIM, Paths, Planes, Window, pressure};
use crate::Laws;
use crate::blocks::{ACROSS, Blocks, walk};
use crate::cell::stress::{PRELOAD, SQUEEZE};
use crate::cell::{Cover, Nature, load_pair, phase_of};
use crate::lanes::{BLOCK, Lanes, Mask, Pair, Real};
use crate::window::{HALO, Neighbourhood, Source, Spot};

/// A cell as liquid sees it.
pub(super) struct Room<L: Lanes> {
    pub(super) volume: Real<L>,
    pub(super) solid: Mask<L>,
    pub(super) cover: Real<L>,
}

#[inline(always)]
pub(super) fn room<L: Lanes>(source: &Source, index: usize) -> Room<L> {
    let cover = match source.cover {
        Some(cover) => Real::load(&cover.share[index..]),
        None => Real::splat(0.0),
    };
    let solid = !source.cells.phases::<L>(index).is_open() | Mask::splat(source.asleep) | cover.ge(Cover::SEALED);
    Room { volume: Real::load(&source.cells.fill[index..]).keep(!solid), solid, cover }
}

/// Fills in what a general block reads of plain and dry ones.
#[inline(always)]
pub(super) fn fill_in_beside<L: Lanes>(p: &mut Planes, paths: &Paths) {
    let (zero, one, still) = (Real::<L>::splat(0.0), Real::<L>::splat(1.0), Pair::<L>::splat([0.0; 2]));
    let beside = paths.beside();
    walk!(for spot in beside.within(HALO) => {
        let at = spot.at();
        let is_plain = paths.plain.0[spot.y] >> (spot.x / BLOCK) & 1 != 0;
        let full = if is_plain { one } else { zero };
        p.wet.set(at, full);
        p.forward.0[1].set(at, full);
        p.backward.0[1].set(at, full);
        p.size.set(at, Pair([one; 2]));
        p.com.set(at, still);
        for plane in [&mut p.solid, &mut p.grip, &mut p.cover, &mut p.supported, &mut p.head, &mut p.tension] {
            plane.set(at, zero);
        }
    });
    let dry = beside.without(&paths.plain);
    walk!(for spot in dry.within(HALO) => {
        p.volume.set(spot.at(), zero);
        p.push.set(spot.at(), zero);
        p.speed.set(spot.at(), still);
    });
    walk!(for spot in dry.within(2) => {
        p.flux.set(spot.at(), still);
        p.push_sum.set(spot.at(), zero);
        p.new_velocity.set(spot.at(), still);
        for side in 0..4 {
            p.out[side].set(spot.at(), zero);
        }
    });
}

#[inline(always)]
pub(super) fn gather_all<L: Lanes, const PLAIN: bool>(
    p: &mut Window,
    laws: Laws,
    hood: &Neighbourhood,
    blocks: &Blocks,
) {
    for run in blocks.within(HALO) {
        if PLAIN && run.end == ACROSS {
            fetch_side::<L>(hood, run.y);
        }
        for (part, source) in run.split(hood) {
            for spot in part.spots::<L>() {
                gather::<L, PLAIN>(p, laws, &source, spot);
            }
        }
    }
}

#[inline(always)]
fn gather<L: Lanes, const PLAIN: bool>(p: &mut Window, laws: Laws, source: &Source, spot: Spot) {
    let (at, index, cells) = (spot.at(), spot.index(), source.cells);
    let (mut preload, mut settled) =
        (Real::<L>::load(&cells.stress[PRELOAD][index..]), Real::load(&cells.stress[SQUEEZE][index..]));
    let (mut volume, mut velocity) = (Real::load(&cells.fill[index..]), load_pair::<L>(&cells.velocity, index));
    let mut level = volume;
    if !PLAIN {
        let room = room::<L>(source, index);
        let is_wet = room.volume.gt(0.0);
        let growth = match source.cover {
            Some(cover) => Real::load(&cover.growth[index..]).keep(!room.solid),
            None => Real::splat(0.0),
        };
        (volume, level) = (room.volume, room.volume + (room.cover.keep(!room.solid) - growth));
        p.growth.set(at, growth);
        (preload, settled, velocity) = (preload.keep(is_wet), settled.keep(is_wet), velocity.keep(is_wet));
        let share = if source.cover.is_some() { volume / (1.0 - (room.cover - growth)).max(1e-3) } else { volume };
        p.wet.set(at, share.ge(BRIM).select(1.0, share));
        p.height.set(at, share.min(1.0));
        p.solid.set(at, room.solid.one());
        p.cover.set(at, room.cover);
        p.com.set(at, load_pair::<L>(&cells.com, index).keep(is_wet));
        p.grip.set(at, Real::<L>::splat(0.0));
        if room.solid.any() {
            let phases = cells.phase[index..].iter().zip(&cells.material[index..]);
            for (grip, (&phase, &id)) in p.grip.0[at.0..at.0 + L::WIDTH].iter_mut().zip(phases) {
                *grip = if !phase_of(phase).is_open() { laws.materials[id as usize].adhesion.sqrt() } else { 0.0 };
            }
            let moving = match source.cover {
                Some(cover) => load_pair(&cover.velocity, index).keep(room.cover.ge(Cover::SEALED)),
                None => Pair::<L>::splat([0.0; 2]),
            };
            p.wall_velocity.set(at, moving);
        }
    }
    let stiffness = p.properties.get::<L, PLAIN>(Property::Density, at) * pressure::STIFFNESS;
    let excess = pressure::brace(level, preload, settled, stiffness).excess;
    p.volume.set(at, volume);
    p.velocity.set(at, velocity);
    p.excess.set(at, excess);
    p.push.set(at, stiffness * excess.max(0.0));
}
