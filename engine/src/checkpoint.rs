//! Copies of a world in memory, for rollback.

use std::sync::{Arc, Weak};

use siltwater_kernels::cell::Cover;

use crate::World;
use crate::grid::{ChunkId, Grid, Layer, Status};
use crate::world::State;

struct SavedChunk {
    id: ChunkId,
    front: Arc<Layer>,
    cover: Option<Box<Cover>>,
    status: Status,
}

/// A world at one step. Chunks that have not changed since an earlier checkpoint are shared with it, not copied.
pub struct Checkpoint {
    /// With an empty grid.
    state: State,
    chunks: Vec<SavedChunk>,
}

impl Checkpoint {
    /// The steps that the world had taken.
    pub fn steps(&self) -> u64 {
        self.state.steps
    }
}

impl State {
    /// A copy that has `grid` in place of its own, but for the ledger.
    fn with_grid(&self, mut grid: Grid) -> Self {
        grid.ledger = self.grid.ledger.clone();
        Self {
            grid,
            materials: self.materials.clone(),
            gravity: self.gravity.clone(),
            emitters: self.emitters.clone(),
            forces: self.forces.clone(),
            bodies: self.bodies.clone(),
            fish: self.fish.clone(),
            events: self.events.clone(),
            ..*self
        }
    }
}

impl World {
    /// Copies everything that decides the world's future.
    pub fn checkpoint(&mut self) -> Checkpoint {
        let chunks = self.state.grid.chunks.iter_mut().enumerate().filter_map(|(id, chunk)| {
            let chunk = chunk.as_mut()?;
            let front = chunk.frozen.upgrade().unwrap_or_else(|| Arc::new(chunk.front.clone()));
            chunk.frozen = Arc::downgrade(&front);
            Some(SavedChunk { id, front, cover: chunk.cover.clone(), status: chunk.status })
        });
        let chunks = chunks.collect();
        Checkpoint { state: self.state.with_grid(Grid::new(self.size())), chunks }
    }

    /// Goes back, or forward, to a checkpoint of any world. Threads and lanes stay as they are.
    pub fn rewind(&mut self, checkpoint: &Checkpoint) {
        let bounds = checkpoint.state.grid.bounds;
        let state = checkpoint.state.with_grid(Grid::new([bounds.width, bounds.height]));
        let mut spare = std::mem::replace(&mut self.state, state).grid.chunks;
        let grid = &mut self.state.grid;
        for saved in &checkpoint.chunks {
            grid.chunks[saved.id] = spare.get_mut(saved.id).and_then(Option::take);
            let chunk = grid.allocate(saved.id);
            if !Weak::ptr_eq(&chunk.frozen, &Arc::downgrade(&saved.front)) {
                chunk.front.clone_from(&saved.front);
            }
            chunk.cover.clone_from(&saved.cover);
            (chunk.frozen, chunk.status) = (Arc::downgrade(&saved.front), saved.status);
        }
        grid.relist();
    }
}
