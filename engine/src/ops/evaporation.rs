//! Water leaves open surfaces and damp ground at the host's rate. It wakes a pool only as that falls.

use glam::IVec2;
use siltwater_kernels::cell::material::MaterialSet;
use siltwater_kernels::cell::{Carried, HEAT, Moisture, Nature, Place, QUANTUM};
use siltwater_kernels::solvers::thermal::{TICK, drying_point};
use siltwater_profiling::Stage;

use crate::base::gravity::down_at;
use crate::base::materials::MaterialId;
use crate::base::workers::Workers;
use crate::grid::{ChunkId, quanta, rounded};
use crate::state::State;

/// The most steps between two looks at a chunk. They are fewer where a look would take more than so many cells of depth.
const LONGEST_ROUND: u64 = 1024;
const DEEPEST_BITE: f32 = 0.1;
/// The rate is four times as high for liquid that is so many degrees warmer than the ambient.
const WARMTH: f32 = 30.0;
/// Ground dries to so many cells down, and the more slowly the deeper.
const DEEPEST_DRYING: i32 = 16;

impl State {
    /// It follows a pass.
    pub(crate) fn evaporate(&mut self, workers: &mut Workers) {
        let rate = self.settings.evaporation;
        if rate == 0.0 || !self.passes.time.is_multiple_of(TICK) {
            return;
        }
        let _zone = workers.timers.zone(Stage::Seepage);
        let ticks = ((DEEPEST_BITE / rate) as u64).clamp(TICK, LONGEST_ROUND) / TICK;
        let mut volatile = MaterialSet::EMPTY;
        for (id, liquid) in (0..).zip(&self.materials.table) {
            if id == MaterialId::WATER.0 || drying_point(liquid, &self.materials.table, &self.settings).is_some() {
                volatile.insert(id);
            }
        }
        let first = (self.passes.time / TICK % ticks) as usize;
        for id in (first..self.grid.chunk_count()).step_by(ticks as usize) {
            if self.may_evaporate(id, volatile) {
                self.evaporate_in(id, volatile, rate * (ticks * TICK) as f32);
            }
        }
    }

    fn may_evaporate(&self, id: ChunkId, volatile: MaterialSet) -> bool {
        let has_air =
            |id: ChunkId| self.grid.chunk(id).is_none_or(|chunk| chunk.materials().contains(MaterialId::AIR.0));
        let has_liquid = |id: ChunkId| {
            let chunk = self.grid.chunk(id);
            chunk
                .is_some_and(|chunk| chunk.is_moist() || chunk.summary().liquids.iter().any(|id| volatile.contains(id)))
        };
        let near = || self.grid.with_sides(id);
        self.grid.chunk(id).is_some() && !self.grid.is_paused(id) && near().any(has_liquid) && near().any(has_air)
    }

    fn evaporate_in(&mut self, id: ChunkId, volatile: MaterialSet, depth: f32) {
        let is_top = |&place: &Place| {
            let above = || Place::from(IVec2::from(place) - IVec2::from(down_at(&self.gravity, place).0));
            self.grid.matter_at(place).1 > 0.0
                && self.grid.matter_at(above()).1 == 0.0
                && self.grid.covered(above()) == 0.0
        };
        for top in Vec::from_iter(self.grid.area_of(id).clipped(self.grid.interior()).cells().filter(is_top)) {
            let down = IVec2::from(down_at(&self.gravity, top).0);
            let warmth = (1.0 + self.grid.carried(top)[HEAT] / WARMTH).clamp(0.0, 4.0);
            let mut wanted = depth * warmth * warmth;
            for nth in 0..DEEPEST_DRYING {
                let place = Place::from(IVec2::from(top) + down * nth);
                let Some(taken) = self.evaporate_from(place, down, volatile, wanted / (1 + nth) as f32) else { break };
                wanted -= taken * (1 + nth) as f32;
            }
        }
    }

    /// Takes up to an amount from a cell, and returns what it has, if vapour from further down can pass it.
    fn evaporate_from(&mut self, place: Place, down: IVec2, volatile: MaterialSet, wanted: f32) -> Option<f32> {
        let wanted =
            Some(rounded(wanted.clamp(0.0, 1.0))).filter(|&wanted| wanted > 0.0 && !self.grid.is_paused_at(place))?;
        if self.grid.matter_at(place).0.flows() {
            let (liquid, fill) = self.grid.content(place, |liquid| volatile.contains(liquid))?;
            let change = self.grid.shift_top(place, down, liquid, -(quanta(wanted) as i64), Carried::default());
            self.grid.ledger.remove(liquid, -change as f32 * QUANTUM);
            return (self.grid.matter_at(place).1 == 0.0).then_some(fill);
        }
        let material = self.material_in(place);
        if material.pores() * material.permeability == 0.0 {
            return None;
        }
        let Moisture { liquid, amount } = Moisture::of(&self.grid.carried(place));
        let taken = if volatile.contains(liquid) { wanted.min(amount) } else { 0.0 };
        if taken > 0.0 {
            self.remove_moisture(place, taken);
            self.loosen(place);
        }
        Some(taken)
    }
}
