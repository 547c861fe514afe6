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
    /// The cells of a chunk that runs which may be beside liquid, if it has any particles.
    fn shore_of(&self, id: ChunkId) -> Option<Bitmap> {
        let has_liquid =
            |id: &ChunkId| self.grid.live(*id).is_some_and(|chunk| chunk.front.summary.liquids.count() > 0);
        self.grid.live(id).filter(|chunk| chunk.front.summary.particles.any())?;
        let wet = self.grid.around(id).map(|id| Some(&self.grid.live(id.filter(has_liquid)?)?.front.summary.wet));
        wet.iter().any(Option::is_some).then(|| with_rim(wet.map(|wet| wet.unwrap_or(NOTHING))))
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
