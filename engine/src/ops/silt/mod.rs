//! Grains in a liquid. Those that sink leave the grid as specks, and return to it on a bed. Those that float lie in rafts.

mod column;
mod deposit;
mod entrain;
mod rafts;
pub(crate) mod shove;
mod volume;

use siltwater_kernels::cell::air::with_rim;
use siltwater_kernels::cell::marks::Bitmap;
use siltwater_profiling::Stage;

use crate::base::workers::Workers;
use crate::grid::{ChunkId, NOTHING};
use crate::state::State;

impl State {
    /// The cells of a chunk that runs which are in or beside liquid, if there are any and it has particles. A summary would not
    /// do, since it names liquid that is gone until a snapshot is loaded.
    fn shore_of(&self, id: ChunkId) -> Option<Bitmap> {
        self.grid.live(id).filter(|chunk| chunk.front.summary.particles.any())?;
        let with_liquid =
            |id: Option<ChunkId>| self.grid.chunk(id?).filter(|chunk| chunk.summary().liquids.count() > 0);
        let around = self.grid.around(id).map(with_liquid);
        around.iter().flatten().next()?;
        // The corners count for nothing, which saves four reads.
        let wet: [Bitmap; 9] = std::array::from_fn(|nth| {
            around[nth].filter(|_| nth % 2 == 1 || nth == 4).map_or(*NOTHING, |chunk| self.grid.lend(chunk).wet())
        });
        Some(with_rim(wet.each_ref())).filter(|shore| shore != NOTHING)
    }

    /// It follows a pass.
    pub(crate) fn step_silt(&mut self, workers: &mut Workers) {
        let _zone = workers.timers.zone(Stage::Silt);
        if self.settings.swaps {
            self.entrain_grains();
            self.settle_rafts();
        }
    }
}
