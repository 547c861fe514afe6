//! Tells a flood by the fast liquid that the last pass has found.

use siltwater_kernels::cell::marks::cells_of;
use siltwater_kernels::cell::stress::PRELOAD;
use siltwater_kernels::cell::{Nature, Place, SIDE};

use super::Grid;
use crate::base::passes::Flood;

/// So many cells make a jet.
const JET: usize = 6;
/// The pressure behind a jet, and its drop across a cell of it. They are those of 75 and 25 cells of water.
/// Both are read from the preload, since the blow of a splash gives as much for a moment.
const JET_PRESSURE: f32 = 0.2;
const JET_DROP: f32 = 0.07;
/// How far behind a jet they are read. A squeeze between bodies does not reach so far.
const RESERVOIR: [i32; 3] = [4, 9, 16];

impl Grid {
    pub(crate) fn flood(&self) -> Flood {
        let found = || self.running().iter().filter_map(|&id| Some((id, &self.live(id)?.front.rapids)));
        let pressed = found().flat_map(|(id, rapids)| {
            let area = self.area_of(id);
            cells_of(&rapids.pressed).map(move |index| [area.x + (index % SIDE) as i32, area.y + (index / SIDE) as i32])
        });
        Flood {
            fast: found().map(|(_, rapids)| rapids.thick).sum(),
            racing: found().map(|(_, rapids)| rapids.racing).sum(),
            has_jet: pressed.filter(|&place| self.is_in_jet(place)).nth(JET - 1).is_some(),
        }
    }

    /// Whether the pressure rises steeply to one side of a cell, and stays high beyond.
    fn is_in_jet(&self, [x, y]: Place) -> bool {
        let preload = |place: Place| {
            let liquid = self.find(place).filter(|&(chunk, index)| chunk.phase_at(index).flows());
            liquid.map_or(0.0, |(chunk, index)| chunk.get(index).stress[PRELOAD])
        };
        let least = (preload([x, y]) + JET_DROP).max(JET_PRESSURE);
        let is_behind =
            |[right, down]: [i32; 2]| RESERVOIR.iter().all(|way| preload([x + right * way, y + down * way]) > least);
        [[-1, 0], [1, 0], [0, -1], [0, 1]].into_iter().any(is_behind)
    }
}
