//! Tells fresh particles what their rows and columns end at. Left to learn it, a dune would be stepped for a quarter of a minute.

use siltwater_kernels::cell::marks::{Bitmap, set_bits};
use siltwater_kernels::cell::{Cover, Nature, Place, SIDE};
use siltwater_kernels::solvers::grains::{Chain, Way};
use siltwater_kernels::stencil::gravity::Down;

use crate::grid::{ChunkId, Grid};

/// `chunks` are those with fresh paint, in rising order.
pub(super) fn link(grid: &mut Grid, chunks: &[ChunkId], down: Down) {
    let fresh = chunks.iter().filter_map(|&id| {
        let chunk = grid.live(id).filter(|chunk| chunk.front.summary.particles.any())?;
        Some((id, chunk.cells().fresh_particles())).filter(|(_, cells)| *cells != [0; SIDE])
    });
    let fresh: Vec<(ChunkId, Bitmap)> = fresh.collect();
    for way in Way::by_rank(down) {
        // Each cell learns from those on that side of it, so they go first.
        let is_backwards = way.offset().contains(&1);
        let nth_of = |nth: usize, count: usize| if is_backwards { count - 1 - nth } else { nth };
        for (id, cells) in (0..fresh.len()).map(|nth| &fresh[nth_of(nth, fresh.len())]) {
            let area = grid.area_of(*id);
            for y in (0..SIDE).map(|nth| nth_of(nth, SIDE)) {
                for x in
                    set_bits(if is_backwards { cells[y].reverse_bits() } else { cells[y] }).map(|nth| nth_of(nth, SIDE))
                {
                    let [right, below] = way.offset();
                    let seen =
                        |far: i32| chain_at(grid, [area.x + x as i32 + far * right, area.y + y as i32 + far * below]);
                    let chain = chain_at(grid, [area.x + x as i32, area.y + y as i32]).learn(way, down, seen);
                    let particles = grid.allocate(*id).front.cells.particles_mut();
                    (particles.ends[y * SIDE + x], particles.ambient[y * SIDE + x]) = (chain.ends, chain.liquid);
                }
            }
        }
    }
}

#[inline(always)]
fn chain_at(grid: &Grid, place: Place) -> Chain {
    grid.read(
        place,
        #[inline(always)]
        |found| match found {
            Some((chunk, index)) if chunk.phase_at(index).is_loose_solid() => {
                let cell = chunk.get(index);
                Chain { ends: cell.ends, liquid: cell.ambient }
            }
            Some((chunk, index)) if chunk.phase_at(index).is_fixed() || chunk.covered(index) >= Cover::BEARING => {
                Chain::WALL
            }
            Some((chunk, index)) if chunk.fill(index) > 0.5 => Chain::liquid(chunk.material(index)),
            None if !grid.interior().contains(place) => Chain::WALL,
            _ => Chain::AIR,
        },
    )
}
