//! Copies of a world in memory, for rollback.

use siltwater_jobs::StandardFloats;

use crate::World;
use crate::store::{Frozen, Grid};
use crate::world::State;

/// A world at one step. Chunks that have not changed since an earlier checkpoint are shared with it, not copied.
pub struct Checkpoint {
    /// With an empty grid.
    state: State,
    grid: Frozen,
}

impl Checkpoint {
    /// The steps that the world had taken.
    pub fn steps(&self) -> u64 {
        self.state.steps
    }
}

impl State {
    /// A copy with an empty grid.
    pub(crate) fn without_grid(&self) -> Self {
        Self {
            grid: Grid::new([World::SIZES[0]; 2]),
            materials: self.materials.clone(),
            gravity: self.gravity.clone(),
            emitters: self.emitters.clone(),
            forces: self.forces.clone(),
            timeline: self.timeline.clone(),
            flying: self.flying.clone(),
            parked: self.parked.clone(),
            focus: self.focus.clone(),
            bodies: self.bodies.clone(),
            fish: self.fish.clone(),
            events: self.events.clone(),
            reported: self.reported.clone(),
            painted: self.painted.clone(),
            #[cfg(feature = "snapshot")]
            era: self.era.clone(),
            ..*self
        }
    }

    /// Takes on all of another but its grid.
    pub(crate) fn become_with_own_grid(&mut self, mut other: Self) {
        std::mem::swap(&mut self.grid, &mut other.grid);
        *self = other;
    }
}

impl World {
    /// Copies everything that decides the world's future.
    pub fn checkpoint(&mut self) -> Checkpoint {
        let _floats = StandardFloats::enter();
        Checkpoint { state: self.state.without_grid(), grid: self.state.grid.freeze(&mut self.machinery.crew) }
    }

    /// Goes back, or forward, to a checkpoint of any world. Threads and lanes stay as they are.
    pub fn rewind(&mut self, checkpoint: &Checkpoint) {
        let _floats = StandardFloats::enter();
        self.state.grid.thaw(&mut self.machinery.crew, &checkpoint.grid);
        if self.state.materials.table != checkpoint.state.materials.table {
            self.state.grid.repaint_all();
        }
        self.state.become_with_own_grid(checkpoint.state.without_grid());
    }
}
