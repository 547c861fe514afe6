//! Changes of state: melting, freezing, boiling and condensing.

use siltwater_kernels::cell::material::Change;
use siltwater_kernels::cell::{HEAT, Moisture, Nature, Place, blend};
use siltwater_kernels::solvers::thermal::{TickRate, limits};

use super::findings::Happening;
use super::reactant::Reactant;
use super::transmute::Portion;
use crate::base::event::EventKind;
use crate::base::gravity::down_at;
use crate::base::materials::MaterialId;
use crate::grid::rounded;
use crate::state::State;

/// Less liquid than this boils off with the rest.
const LAST_DROP: f32 = 0.05;

impl State {
    /// The change that matter with some heat is due for, and the heat that its product has.
    pub(super) fn change_due(&self, material: u8, heat: f32) -> Option<(Change, f32)> {
        let own = self.material(material);
        let materials = &self.materials.table;
        let [least, most] = limits(own, materials, &self.settings);
        let heated = own.heated.filter(|_| heat > most).map(|change| (change, heat - change.heat));
        heated.or(own.cooled.filter(|_| heat < least).map(|change| (change, heat + change.heat)))
    }

    pub(super) fn change_state(&mut self, matter: &mut Reactant) -> Option<Happening> {
        let place = matter.place;
        let material = self.material_of_reactant(matter);
        let heat = self.carried_by(matter)[HEAT];
        let (Change { at, into: MaterialId(into), heat: latent, .. }, mut new_heat) =
            self.change_due(material, heat)?;
        if self.material(into).phase.is_fixed() && matter.loose.is_none() && self.chills_below(place) {
            return None;
        }
        let mut amount = self.available_in(matter, material, self.material(into).phase.is_fixed());
        let point = at - self.settings.ambient;
        // With only some of its latent heat, only some of it boils.
        let is_simmering = heat > point && new_heat < point;
        if is_simmering {
            let part = rounded(amount * (heat - point) / latent);
            amount = if amount - part < LAST_DROP { amount } else { part };
            new_heat = point;
        }
        let mut carried = self.draw_from(matter, material, amount);
        carried[HEAT] = new_heat;
        if let Some(loose) = matter.loose.as_mut().filter(|_| is_simmering) {
            loose.portion.carried[HEAT] = point;
        } else if is_simmering && self.grid.matter_at(place).1 > 0.0 {
            let moisture = Moisture::of(&self.grid.carried(place));
            self.grid.set_carried(place, moisture.carried_with(carried), TickRate::Quick);
        }
        self.emit_at(matter, Portion { material: into, amount, carried }, self.material(material).phase.is_fixed());
        Some(Happening { kind: EventKind::Changed, material, product: into })
    }

    /// A film on a liquid would freeze first, into crumbs. So it shares its cold with the cell below.
    fn chills_below(&mut self, place @ [x, y]: Place) -> bool {
        let film = self.grid.cell(place);
        let (down, _) = down_at(&self.gravity, place);
        let below = [x + down[0], y + down[1]];
        let pool = self.grid.cell(below);
        let is_film = film.fill < 0.5 && film.phase().flows() && pool.phase().flows() && !self.grid.is_paused_at(below);
        if is_film {
            let mixed = blend(pool.carried, film.carried, film.fill / (film.fill + pool.fill));
            [place, below].into_iter().for_each(|place| self.grid.set_carried(place, mixed, TickRate::Quick));
        }
        is_film
    }

    pub(super) fn condense(&mut self, place: Place, gas: u8) -> Option<Happening> {
        let into = self.material(gas).cooled?.into.0;
        let amount = Some(self.available(place, gas, true)).filter(|&amount| amount > 0.0)?;
        let carried = self.draw(place, gas, amount);
        self.emit(place, Portion { material: into, amount, carried }, false);
        Some(Happening { kind: EventKind::Changed, material: gas, product: into })
    }
}
