//! Finds the liquid in a window, and copies it into the scratch.

use super::mixture::Property;
use super::{BRIM, Paths, Planes, pressure};
use crate::Laws;
use crate::cells::{CEILING, Cover, load_pair};
use crate::lanes::{Lanes, Mask, Pair, Real};
use crate::material::code;
use crate::window::{Blocks, HALO, Neighbourhood, ROWS, STRIDE, Source, Spot};

/// The numbers in a cache line.
const CACHE_LINE: usize = 16;

/// A cell as liquid sees it.
pub(super) struct Room<L: Lanes> {
    pub(super) volume: Real<L>,
    pub(super) solid: Mask<L>,
    cover: Real<L>,
}

#[inline(always)]
pub(super) fn room<L: Lanes>(source: &Source, index: usize) -> Room<L> {
    let cover = match source.cover {
        Some(cover) => Real::load(&cover.share[index..]),
        None => Real::splat(0.0),
    };
    let phase = Real::load_bytes(&source.cells.phase[index..]);
    let solid = phase.gt(if source.asleep { -1.0 } else { code::LIQUID }) | cover.ge(Cover::SEALED);
    Room { volume: Real::load(&source.cells.fill[index..]).keep(!solid), solid, cover }
}

/// Sorts the blocks into plain, general and dry, and fills in what a general block reads of the other two.
#[inline(always)]
pub(super) fn choose_paths<L: Lanes>(p: &mut Planes, hood: &Neighbourhood, allow_plain: bool) -> Paths {
    let (mut wet, mut irregular) = ([0; ROWS], [0; ROWS]);
    for y in 0..ROWS {
        let (mut wet_bytes, mut irregular_bytes) = ([0; 16], [0; 16]);
        for x in (0..STRIDE).step_by(L::WIDTH) {
            let (source, index) = hood.locate(Spot { x, y });
            if x % CACHE_LINE == 0 {
                // The gather reads dozens of short runs, more than a processor follows by itself.
                let cells = source.cells;
                for plane in [&cells.load, &cells.depth, &cells.velocity[0], &cells.velocity[1]] {
                    L::prefetch(&plane[index]);
                }
            }
            let Room { volume, cover, .. } = room::<L>(source, index);
            let touched = match source.cover {
                Some(planes) => (cover + Real::<L>::load(&planes.growth[index..]).abs()).gt(0.0),
                None => Mask::splat(false),
            };
            wet_bytes[x / 8] |= (volume.gt(0.0).bits() << (x % 8)) as u8;
            irregular_bytes[x / 8] |= ((volume.lt(BRIM) | volume.gt(CEILING) | touched).bits() << (x % 8)) as u8;
        }
        (wet[y], irregular[y]) = (u128::from_le_bytes(wet_bytes), u128::from_le_bytes(irregular_bytes));
    }
    let running = Blocks::near(&wet, 2);
    let plain = if allow_plain { running.without(&Blocks::near(&irregular, 2)) } else { Blocks::NONE };
    let general = running.without(&plain);
    let beside = general.taller(1).wider().without(&general);

    let (zero, one, still) = (Real::<L>::splat(0.0), Real::<L>::splat(1.0), Pair::<L>::splat([0.0; 2]));
    for spot in beside.within::<L>(HALO) {
        let at = spot.at();
        let is_plain = plain.0[spot.y] >> (spot.x / 8) & 1 != 0;
        let full = if is_plain { one } else { zero };
        p.wet.set(at, full);
        p.forward.set(at, Pair([full; 2]));
        p.backward.set(at, Pair([full; 2]));
        p.size.set(at, Pair([one; 2]));
        p.com.set(at, still);
        for plane in [&mut p.solid, &mut p.grip, &mut p.cover, &mut p.supported, &mut p.head, &mut p.tension] {
            plane.set(at, zero);
        }
        if !is_plain {
            for plane in p.out.iter_mut().chain(&mut p.part_out).chain([&mut p.volume, &mut p.push]) {
                plane.set(at, zero);
            }
            p.speed.set(at, still);
            p.flux.set(at, still);
        }
    }
    Paths { plain, general }
}

#[inline(always)]
pub(super) fn gather<L: Lanes, const PLAIN: bool>(p: &mut Planes, laws: Laws, hood: &Neighbourhood, spot: Spot) {
    let (at, (source, index)) = (spot.at(), hood.locate(spot));
    let cells = source.cells;
    let (mut load, mut settled) = (Real::<L>::load(&cells.load[index..]), Real::load(&cells.depth[index..]));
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
        (load, settled, velocity) = (load.keep(is_wet), settled.keep(is_wet), velocity.keep(is_wet));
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
                *grip = if f32::from(phase) > code::LIQUID { laws.materials[id as usize].adhesion.sqrt() } else { 0.0 };
            }
            let moving = match source.cover {
                Some(cover) => load_pair(&cover.velocity, index).keep(room.cover.ge(Cover::SEALED)),
                None => Pair::<L>::splat([0.0; 2]),
            };
            p.wall_velocity.set(at, moving);
        }
    }
    let stiffness = p.properties.get::<L, PLAIN>(Property::Density, at) * pressure::STIFFNESS;
    let excess = pressure::brace(level, load, settled, stiffness).excess;
    p.volume.set(at, volume);
    p.velocity.set(at, velocity);
    p.excess.set(at, excess);
    p.push.set(at, stiffness * excess.max(0.0));
}
