//! Chunks that leave the store and come back whole: for checkpoints, and from snapshots.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use siltwater_kernels::cell::Cover;
use siltwater_kernels::marks::Marks;
use siltwater_kernels::pages::Paged;

use super::ledger::Ledger;
use super::{Activity, ChunkId, Grid, Layer, Shadow};

struct FrozenChunk {
    id: ChunkId,
    front: Arc<Layer>,
    cover: Option<Paged<Cover>>,
    walls: u32,
    activity: Activity,
}

/// A grid at one step. Cells that have not changed since an earlier one are shared with it.
pub(crate) struct Frozen {
    size: [u32; 2],
    chunks: Vec<FrozenChunk>,
    shadows: BTreeMap<ChunkId, Shadow>,
    cuts: Vec<ChunkId>,
    ledger: Ledger,
}

impl Grid {
    pub(crate) fn freeze(&mut self) -> Frozen {
        let chunks = self.chunks.iter_mut().enumerate().filter_map(|(id, chunk)| {
            let chunk = chunk.as_mut()?;
            let front = chunk.frozen.upgrade().unwrap_or_else(|| Arc::new(chunk.front.clone()));
            chunk.frozen = Arc::downgrade(&front);
            Some(FrozenChunk { id, front, cover: chunk.cover.clone(), walls: chunk.walls, activity: chunk.activity })
        });
        let chunks = chunks.collect();
        Frozen {
            size: [self.bounds().width, self.bounds().height],
            chunks,
            shadows: self.shadows.clone(),
            cuts: self.cuts.clone(),
            ledger: self.ledger.clone(),
        }
    }

    /// The grid that was frozen, in the memory of this one.
    pub(crate) fn thaw(&mut self, frozen: &Frozen) -> Self {
        let mut grid = Self::new(frozen.size);
        for saved in &frozen.chunks {
            grid.chunks[saved.id] = self.chunks.get_mut(saved.id).and_then(Option::take);
            let chunk = grid.allocate(saved.id);
            if !Weak::ptr_eq(&chunk.frozen, &Arc::downgrade(&saved.front)) {
                chunk.front.clone_from(&saved.front);
                chunk.patches.take();
            }
            (chunk.front.marks, chunk.is_cut) = (Marks::ALL, false);
            chunk.cover.clone_from(&saved.cover);
            (chunk.frozen, chunk.walls, chunk.activity) = (Arc::downgrade(&saved.front), saved.walls, saved.activity);
        }
        (grid.ledger, grid.allocated) = (frozen.ledger.clone(), frozen.chunks.len());
        grid.shadows.clone_from(&frozen.shadows);
        grid.cuts.clone_from(&frozen.cuts);
        grid.relist();
        grid
    }

    /// Puts in a stored chunk, behind the ledger's back. [`Grid::relist`] must follow the last.
    #[cfg(feature = "snapshot")]
    pub(crate) fn insert(&mut self, id: ChunkId, front: Layer, cover: Option<Paged<Cover>>, activity: Activity) {
        use siltwater_kernels::cell::Nature;
        let inside = self.area_of(id).clipped(self.interior()).cells();
        let walls = inside.filter(|&place| front.cells.phase_at(self.locate(place).1).is_fixed()).count() as u32;
        let chunk = self.allocate(id);
        (chunk.front, chunk.cover, chunk.walls, chunk.activity) = (front, cover, walls, activity);
    }
}
