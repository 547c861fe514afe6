//! Copies of a world in memory, for rollback.

use siltwater_jobs::StandardFloats;

use super::World;
use crate::base::error::Result;
use crate::base::memory;
use crate::grid::Frozen;
use crate::state::State;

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

/// # Rollback
impl World {
    /// Gives the world some bytes of the host's own, such as an inventory. They go with each checkpoint, snapshot and save of
    /// a map, so the two never fall out of step.
    pub fn set_user_data(&mut self, bytes: impl Into<Vec<u8>>) {
        self.state.user_data = bytes.into().into();
    }

    /// Those bytes. At first there are none.
    pub fn user_data(&self) -> &[u8] {
        &self.state.user_data
    }

    /// Copies everything that decides the world's future.
    ///
    /// # Panics
    ///
    /// Where [`World::try_checkpoint`] gives an error. The world is then as it was.
    pub fn checkpoint(&mut self) -> Checkpoint {
        self.try_checkpoint().unwrap_or_else(|error| panic!("{error}"))
    }

    /// As [`World::checkpoint`], or an error that gives the memory that is lacking.
    pub fn try_checkpoint(&mut self) -> Result<Checkpoint> {
        let _floats = StandardFloats::enter();
        memory::check("a checkpoint", self.state.bytes_without_grid() + self.state.grid.bytes_to_freeze())?;
        Ok(Checkpoint {
            state: self.state.without_grid(),
            grid: self.state.grid.freeze(&mut self.context.workers.pool),
        })
    }

    /// Goes back, or forward, to a checkpoint of any world. Threads and lanes stay as they are.
    ///
    /// # Panics
    ///
    /// Where [`World::try_rewind`] gives an error. The world is then as it was.
    pub fn rewind(&mut self, checkpoint: &Checkpoint) {
        self.try_rewind(checkpoint).unwrap_or_else(|error| panic!("{error}"));
    }

    /// As [`World::rewind`], or an error that gives the memory that is lacking.
    pub fn try_rewind(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        let _floats = StandardFloats::enter();
        let bytes = checkpoint.state.bytes_without_grid() + self.state.grid.bytes_to_thaw(&checkpoint.grid);
        memory::check("this rewind", bytes)?;
        self.state.grid.thaw(&mut self.context.workers.pool, &checkpoint.grid);
        if self.state.materials.table != checkpoint.state.materials.table {
            self.state.grid.repaint_all();
        }
        self.context.cells.forget_first_half();
        self.state.become_with_own_grid(checkpoint.state.without_grid());
        Ok(())
    }
}
