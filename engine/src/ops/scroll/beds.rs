//! The beds of the lakes that a map generates.

use glam::IVec2;
use siltwater_kernels::cell::{Moisture, Nature, Place};

use crate::base::gravity::down_at;
use crate::base::shape::Rect;
use crate::grid::{CHUNK, ChunkId};
use crate::state::State;

impl State {
    /// Soaks the dry grains that lie under the liquid of a chunk which a map has just generated, or under that of the chunk
    /// over it. Else each lake would drop as it came into the world.
    pub(super) fn soak_new_bed(&mut self, id: ChunkId) {
        let area = self.grid.area_of(id).clipped(self.grid.interior());
        let down = IVec2::from(down_at(&self.gravity, [area.x, area.y]).0);
        let above = Place::from(IVec2::new(area.x, area.y) - down * CHUNK);
        let is_wet = |place: Place| {
            self.grid.find(place).is_some_and(|(chunk, _)| chunk.is_moist() || chunk.summary().liquids.count() > 0)
        };
        if !is_wet([area.x, area.y]) && !is_wet(above) {
            return;
        }
        let beyond = Rect { x: area.x + down.x, y: area.y + down.y, ..area };
        for first in area.joined(beyond).cells().map(IVec2::from) {
            if !self.grid.matter_at(first.into()).0.is_grain() {
                continue;
            }
            let over = self.grid.cell((first - down).into());
            let liquid = if over.phase().flows() { over.material } else { Moisture::of(&over.carried).liquid };
            let is_soaked =
                over.phase().flows() || Moisture::of(&over.carried).amount == self.pores_at((first - down).into());
            let soaks = is_soaked && self.material(liquid).fluidity() > 0.0;
            for place in (0..).map(|depth| Place::from(first + down * depth)).take_while(|_| soaks) {
                let (amount, carried) = (self.pores_at(place), self.grid.carried(place));
                if amount == 0.0 || !self.grid.matter_at(place).0.is_grain() || Moisture::of(&carried).amount > 0.0 {
                    break;
                }
                self.grid.ledger.add(liquid, amount);
                self.grid.set_pores(place, Moisture { liquid, amount }.carried_with(carried));
            }
        }
    }
}
