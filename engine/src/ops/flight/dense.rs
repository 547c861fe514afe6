//! Finds the matter that is too thick to take off. Specks pass through each other, so it would lose its volume as it lands.

use siltwater_kernels::cell::SIDE;
use siltwater_kernels::cell::marks::Bitmap;

use crate::grid::{ChunkId, Grid};

/// Thick matter fills a square of this side. One of grains then has a whole patch, and can flow in bulk.
pub(crate) const THICK: usize = 16;
/// So many cells around such a square stay with it.
const SKIN: usize = 2;
const MARGIN: usize = THICK + SKIN;
const ROWS: usize = SIDE + 2 * MARGIN;

/// The cells of a chunk that are part of such a square of grains or full liquid, in the chunks that have just run.
pub(super) fn thick_cells(grid: &Grid, id: ChunkId) -> Bitmap {
    let mut rows = [0_u128; ROWS];
    for (nth, id) in grid.around(id).into_iter().enumerate() {
        let Some(chunk) = id.and_then(|id| grid.live(id)).filter(|chunk| chunk.activity.running) else { continue };
        let summary = &chunk.front.summary;
        let grains = if summary.particles.any() { chunk.cells().grains() } else { [0; SIDE] };
        for (y, grains) in grains.into_iter().enumerate() {
            if let Some(row) = rows.get_mut((nth / 3 * SIDE + y + MARGIN).wrapping_sub(SIDE)) {
                let cells = u128::from(grains | summary.brimful(y));
                *row |= [cells >> (SIDE - MARGIN), cells << MARGIN, cells << (SIDE + MARGIN)][nth % 3];
            }
        }
    }
    // First the squares by their first cells, and then all their cells.
    for way in [1, 2, 4, 8] {
        let mut any = 0;
        for y in 0..ROWS {
            let tall = rows[y] & rows.get(y + way).unwrap_or(&0);
            rows[y] = tall & tall >> way;
            any |= rows[y];
        }
        if any == 0 {
            return [0; SIDE];
        }
    }
    for way in [1, 2, 4, 8, 2 * SKIN] {
        rows = std::array::from_fn(|y| {
            let tall = rows[y] | rows.get(y.wrapping_sub(way)).unwrap_or(&0);
            tall | tall << way
        });
    }
    std::array::from_fn(|y| (rows[y + MARGIN + SKIN] >> (MARGIN + SKIN)) as u64)
}
