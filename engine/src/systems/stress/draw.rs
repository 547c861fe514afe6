//! The overlay of stress.

use siltwater_kernels::picture::stress_color;

use super::Structure;
use crate::base::canvas::Canvas;
use crate::base::shape::Rect;
use crate::grid::{ChunkId, Grid};

impl Structure<'_> {
    /// Colours its blocks in some chunks, as far as they lie in a `part` of the canvas.
    pub(crate) fn draw(&self, grid: &Grid, chunks: &[ChunkId], part: Rect, canvas: &mut Canvas) {
        for (id, cells, ratio) in self.strains().filter(|block| chunks.contains(&block.0)) {
            let color = stress_color(ratio);
            grid.places_of(id, cells)
                .filter(|&place| part.contains(place))
                .for_each(|place| canvas.tint(place, color, 1.0));
        }
    }
}
