//! Fuel that is used up, and the air that this takes.

use glam::IVec2;
use siltwater_kernels::cell::{Cell, HEAT, Nature, Place};
use siltwater_kernels::solvers::thermal::flame_temperature;

use super::findings::{EventAggregator, Happening};
use super::reactant::Reactant;
use super::transmute::Portion;
use crate::base::event::EventKind;
use crate::base::gravity::down_at;
use crate::base::materials::MaterialId;
use crate::base::shape::sides_of;
use crate::state::State;

/// The blasts in one tick. What else is due stays hot, and waits.
const MOST_BLASTS: usize = 4;
/// The cells of air that a cell of fuel uses up.
const AIR_PER_FUEL: f32 = 8.0;

impl State {
    /// For a cell's matter or one of its gases. It counts the `blasts` of this tick.
    pub(super) fn burn_cell(&mut self, place: Place, fuel: u8, blasts: &mut usize) -> Option<Happening> {
        let own = *self.material(fuel);
        let burning = own.burning.filter(|_| self.available(place, fuel, false) > 0.0)?;
        if burning.blast > 0.0 {
            if *blasts < MOST_BLASTS {
                self.explode(place, fuel);
                *blasts += 1;
            }
            return None;
        } else if !own.phase.is_gas() {
            return Some(self.burn_up(&mut Reactant::cell(place)));
        }
        let amount = self.available(place, fuel, false);
        let mut carried = self.draw(place, fuel, amount);
        carried[HEAT] = flame_temperature(&burning, &self.materials.table) - self.settings.ambient;
        self.use_air(place, amount, 0.0);
        self.emit_fumes(place, &burning, amount, carried);
        Some(Happening { kind: EventKind::Burnt, material: fuel, product: MaterialId::AIR.0 })
    }

    /// Whether the air at a cell is enclosed, and used up.
    pub(super) fn is_stale_at(&self, place: Place) -> bool {
        self.air.pockets.at(self.grid.locate(place)).is_some_and(|pocket| pocket.is_stale())
    }

    /// For some `fuel` that burns in or beside enclosed air. The `room` that it leaves fills with spent air.
    fn use_air(&mut self, place: Place, fuel: f32, room: f32) {
        let near = [place].into_iter().chain(sides_of(place)).map(|place| self.grid.locate(place));
        if let Some(cell) = { near }.find(|&cell| self.air.pockets.at(cell).is_some()) {
            self.air.pockets.change_at(cell, |pocket| {
                pocket.air += room;
                pocket.spent += room + fuel * AIR_PER_FUEL;
            });
        }
    }

    /// A crumb of terrain that comes loose while it burns is gone at once. A fire would else be buried in its own debris.
    pub(crate) fn burns_up_as_crumb(&mut self, place: Place) -> bool {
        let Cell { material, carried, .. } = self.grid.cell(place);
        let burning = self.material(material).burning.filter(|burning| burning.blast == 0.0);
        let burns = burning.is_some_and(|burning| self.temperature_of(material, carried) >= burning.at)
            && !self.is_wet(carried);
        if burns {
            let happening = self.burn_up(&mut Reactant::cell(place));
            let mut aggregator = EventAggregator::default();
            self.note(&mut aggregator, place, happening);
            self.report(aggregator);
        }
        burns
    }

    /// Loose fuel that would blast is put into the grid, where it goes off with what lies there.
    pub(super) fn use_up(&mut self, fuel: &mut Reactant) -> Option<Happening> {
        let material = self.material_of_reactant(fuel);
        if self.material(material).burning?.blast == 0.0 || self.material(material).phase.is_fixed() {
            return Some(self.burn_up(fuel));
        }
        let amount = self.available_in(fuel, material, false);
        let carried = self.draw_from(fuel, material, amount);
        self.emit(fuel.place, Portion { material, amount, carried }, false);
        None
    }

    fn burn_up(&mut self, fuel: &mut Reactant) -> Happening {
        let place = fuel.place;
        let material = self.material_of_reactant(fuel);
        let amount = self.available_in(fuel, material, false);
        let carried = self.draw_from(fuel, material, amount);
        self.use_air(place, amount, amount);
        let own = self.material(material);
        // Ash on top of a heap would smother the rest.
        let below = IVec2::from(place) + IVec2::from(down_at(&self.gravity, place).0);
        let is_on_fuel = own.phase.is_grain() && self.material_in(below.into()).burning.is_some();
        let stays = !is_on_fuel && self.dice_at(place).with(0xA5).unit() < own.residue;
        let product = if stays { own.debris } else { MaterialId::AIR };
        self.emit_at(fuel, Portion { material: product.0, amount, carried }, false);
        Happening { kind: EventKind::Burnt, material, product: MaterialId::AIR.0 }
    }
}
