//! The inside of a mass of grains that flies as one. Nothing there has support, or a neighbour of another kind, so the
//! step need not look for either.

use super::Planes;
use super::gather::fetch;
use super::sight::Sight;
use crate::cell::{Nature, contact, load_pair};
use crate::simd::{Real, Simd};
use crate::stencil::blocks::{Blocks, walk, walk_ahead};
use crate::stencil::window::Neighbourhood;

/// Those of the `loose` blocks that see only whole grains of one kind, with no support and no pressure of impacts.
/// Copies the little that they read.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn gather<L: Simd>(p: &mut Planes, hood: &Neighbourhood, loose: Blocks, sight: Sight) -> Blocks {
    let rows = sight.chain.max(sight.impact);
    let front = hood.middle().cells;
    // A few grains are not worth the search.
    if loose.0.iter().all(|row| row.count_ones() < 3) {
        return Blocks::NONE;
    }
    let candidates = loose & Blocks::of(hood, |source| &source.summary.particles).inside(rows);
    // Only speed depends on which kind is tried.
    let Some(first) = candidates.middle().firsts().next().filter(|&first| front.phase_at(first).is_grain()) else {
        return Blocks::NONE;
    };
    let id = f32::from(front.material[first]);
    let mut unlike = Blocks::NONE;
    walk_ahead!(for spot in candidates.taller(rows).wider(), fetch::<L>(hood.source(spot).cells, spot.index()) => {
        let at = spot.at();
        let index = spot.index();
        let cells = hood.source(spot).cells;
        let is_whole = Real::<L>::load_bytes(&cells.material[index..]).eq(id) & Real::load(&cells.fill[index..]).eq(1.0);
        let is_free = Real::<L>::load_bytes(&cells.particles().contact[index..]).le(f32::from(contact::QUEUED))
            & Real::load(&cells.particles().impact[index..]).eq(0.0);
        if (is_whole & is_free).all() {
            p.com.set(at, load_pair::<L>(&cells.com, index));
            p.velocity.set(at, load_pair::<L>(&cells.velocity, index));
            p.copy_chains::<L>(cells, spot);
        } else {
            unlike.insert(spot);
        }
    });
    candidates - unlike.taller(rows).wider()
}
