//! Copies of a world in memory, for rollback.

use siltwater_jobs::StandardFloats;
use siltwater_kernels::solvers::flight::Swarm;

use crate::error::Result;
use crate::fish::{FISH_BYTES, SORTING_BYTES};
use crate::store::{Frozen, Grid};
use crate::world::State;
use crate::{World, memory};

/// For the contacts of a body in a heap, and for all that a copy holds in any world.
const CONTACT_BYTES: usize = 512;
const FIXED_BYTES: usize = 16 << 10;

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
    /// What [`State::without_grid`] takes.
    pub(crate) fn bytes_without_grid(&self) -> u64 {
        let bodies = size_of_val(&self.bodies.slots[..]) + size_of_val(&self.bodies.joints.links[..]);
        let contacts = self.bodies.slots.len() * CONTACT_BYTES;
        let movers =
            self.flying.count() * Swarm::SPECK_BYTES + self.fish.shoal.ids.len() * (FISH_BYTES - SORTING_BYTES);
        let rules = size_of_val(&self.materials.table[..]) + size_of_val(&self.emitters.running[..]);
        let events = size_of_val(&self.events[..]) + size_of_val(&self.reported[..]);
        (FIXED_BYTES + bodies + contacts + movers + rules + events) as u64
    }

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
        Ok(Checkpoint { state: self.state.without_grid(), grid: self.state.grid.freeze(&mut self.machinery.crew) })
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
        self.state.grid.thaw(&mut self.machinery.crew, &checkpoint.grid);
        if self.state.materials.table != checkpoint.state.materials.table {
            self.state.grid.repaint_all();
        }
        self.state.become_with_own_grid(checkpoint.state.without_grid());
        Ok(())
    }
}
