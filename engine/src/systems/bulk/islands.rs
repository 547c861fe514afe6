//! Groups of chunks that touch.

use crate::grid::{ChunkId, Grid};

/// Sorts some chunks, which come in rising order, into groups that touch. Each group is in rising order too.
pub(super) fn islands(grid: &Grid, chunks: &[ChunkId]) -> Vec<Vec<ChunkId>> {
    let mut is_taken = vec![false; chunks.len()];
    let mut take =
        |id: ChunkId| chunks.binary_search(&id).is_ok_and(|nth| !std::mem::replace(&mut is_taken[nth], true));
    let mut all = Vec::new();
    for &first in chunks {
        if take(first) {
            let (mut island, mut next) = (vec![first], 0);
            while let Some(&id) = island.get(next) {
                island.extend(grid.around(id).into_iter().flatten().filter(|&id| take(id)));
                next += 1;
            }
            island.sort_unstable();
            all.push(island);
        }
    }
    all
}
