//! Terrain that holds gas under pressure.

use std::sync::Arc;

use glam::Vec2;
use siltwater_kernels::cell::{Nature, Place};

use crate::base::shape::{Rect, centre_of};
use crate::grid::Pocket;
use crate::state::State;
use crate::systems::flight::Throw;
use crate::systems::stress::{Cause, Doubt};

/// A change of pressure is worth a look from the first of these, which bears 18 cells of water, and from the second as a share.
const NOTICED: [f32; 2] = [0.05, 0.15];
/// A crack feels the gas within so many cells.
const REACH: u32 = 4;

impl State {
    /// Lets the terrain be looked at around each pocket whose gas presses much harder than at the last look.
    pub(super) fn doubt_vessels(&mut self) {
        let is_due = |pocket: &Pocket| {
            let change = (pocket.pressure - pocket.borne).abs();
            pocket.vapour > 0.0 && pocket.is_room() && change > NOTICED[0].max(NOTICED[1] * pocket.borne.abs())
        };
        if !self.air.pockets.all().iter().any(|pocket| is_due(pocket)) {
            return;
        }
        for pocket in self.air.pockets.all_mut().iter_mut().filter(|pocket| is_due(pocket)).map(Arc::make_mut) {
            if pocket.pressure.abs() > std::mem::replace(&mut pocket.borne, pocket.pressure).abs() {
                for &(id, _) in pocket.parts.iter().filter(|part| self.grid.has_terrain(part.0)) {
                    self.doubts.raise(id, Doubt { due: self.steps, cause: Cause::Pressure });
                }
            }
        }
    }

    /// Throws the debris of a crack away from any gas that presses beside it, at the speed that Bernoulli's law gives.
    pub(super) fn blow_out(&mut self, place: Place) {
        let (mut way, mut pressure) = (Vec2::ZERO, 0.0_f32);
        for other in Rect::new(place[0], place[1], 1, 1).grown(REACH).clipped(self.grid.interior()).cells() {
            if let Some(pocket) =
                self.air.pockets.at(self.grid.locate(other)).filter(|pocket| pocket.pressure > NOTICED[0])
            {
                way += centre_of(place) - centre_of(other);
                pressure = pressure.max(pocket.pressure);
            }
        }
        if pressure > 0.0 && self.grid.matter_at(place).0.is_movable() {
            let speed = (2.0 * pressure / self.material_in(place).density).sqrt();
            self.launch(Throw { place, velocity: (way.normalize_or_zero() + 0.3 * self.scatter_at(place)) * speed });
        }
    }
}
