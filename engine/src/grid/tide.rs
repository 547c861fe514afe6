//! Lets a whole pool rise or fall in its sleep.
//!
//! If it has one surface and nothing floats on that, only its pressure has to follow. Left to find that by itself, it would
//! ring, and a sea would stay awake for as long as it fills its beach.

use glam::IVec2;
use siltwater_kernels::cell::marks::{Bitmap, set_bits};
use siltwater_kernels::cell::material::MaterialSet;
use siltwater_kernels::cell::stress::PRELOAD;
use siltwater_kernels::cell::summary::Summary;
use siltwater_kernels::cell::{BRIM, Cells, Nature, Place, SIDE};
use siltwater_kernels::simd::Isa;
use siltwater_kernels::stencil::gravity::Plumb;

use super::pools::FILM;
use super::surface::NOTICED;
use super::{Grid, PoolPart, Surface};

/// The pressure follows in steps of so many cells. That is less than the drift which keeps a chunk awake.
const STEP: f64 = NOTICED / 3.0;

/// Liquid that a surface gains.
pub(crate) struct Tide<'a> {
    pub(crate) plumb: &'a Plumb<'a>,
    pub(crate) liquid: u8,
    /// That of a cell of it.
    pub(crate) weight: f32,
    /// In quanta.
    pub(crate) gain: i64,
    /// The grains that may float.
    pub(crate) floaters: MaterialSet,
}

fn air_of(cells: &Cells) -> Bitmap {
    let [open, wet] = [cells.open(), cells.wet()];
    std::array::from_fn(|y| open[y] & !wet[y])
}

impl Grid {
    /// As [`Grid::shift_surface`], but it wakes the pool only if anything in it has to move.
    pub(crate) fn shift_pool(&mut self, surface: &Surface, tide: &Tide) -> i64 {
        let steps = surface.marks_passed(tide.gain, STEP);
        let mut parts = self.part_list();
        let follows = steps != 0.0
            && self.follow_pool(surface.top, surface.down, &mut parts, &mut |part| self.must_move(part, surface, tide));
        for part in parts.iter().filter(|_| follows) {
            self.add_pressure(part, (steps * STEP) as f32 * tide.weight);
        }
        self.give_back(parts);
        let wakes = !follows && surface.marks_passed(tide.gain, NOTICED) != 0.0;
        self.shift_columns(surface, tide.liquid, tide.gain, self.carried(surface.top), wakes)
    }

    /// Whether a part of a pool has floaters, another liquid, another surface, or an edge that spreads.
    fn must_move(&self, &(id, ref cells): &PoolPart, surface: &Surface, tide: &Tide) -> bool {
        let Some(chunk) = self.chunk(id).filter(|_| !self.has_bodies(id)) else { return true };
        let mut others = tide.floaters;
        chunk.summary().liquids.iter().filter(|&id| id != tide.liquid).for_each(|id| others.insert(id));
        if others != MaterialSet::EMPTY && self.lend(chunk).made_of(others) != [0; SIDE] {
            return true;
        }
        let sides = self.cells_beside(id, air_of);
        let exposed = std::array::from_fn(|y| cells[y] & sides.iter().fold(0, |any, side| any | side[y]));
        let down = surface.down;
        let spreads = |place: Place| {
            let phase = |offset: IVec2| self.matter_at((IVec2::from(place) + offset).into()).0;
            let is_edge = |way: IVec2| phase(way).is_air() && !phase(way + down).flows();
            phase(down).is_air() || (self.matter_at(place).1 > FILM && (is_edge(down.perp()) || is_edge(-down.perp())))
        };
        self.places_of(id, &exposed).any(|place| {
            let depth = self.depth_of_top(tide.plumb, place, down.into());
            !surface.has(place, depth.unwrap_or(surface.depth)) || spreads(place)
        })
    }

    fn add_pressure(&mut self, &(id, ref part): &PoolPart, change: f32) {
        self.caches.invalidate(id);
        let chunk = self.allocate(id);
        chunk.touch();
        chunk.front.marks.mark_dirty();
        let cells = &mut *chunk.front.cells;
        let before = Summary::mean_pressure(Isa::best(), cells);
        for (y, &row) in part.iter().enumerate() {
            for index in set_bits(row).map(|x| y * SIDE + x) {
                let change = if cells.fill[index] >= BRIM { change } else { 0.0 };
                cells.stress[PRELOAD][index] += change;
                cells.pressure[index] += change;
            }
        }
        let rise = Summary::mean_pressure(Isa::best(), cells) - before;
        chunk.activity.settled_pressure.iter_mut().for_each(|settled| *settled += rise);
    }
}
