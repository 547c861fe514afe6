//! An explosive goes off: what lies together makes one blast, and sets off what is next to that.

use std::collections::BTreeSet;

use glam::Vec2;
use siltwater_kernels::cell::material::Burning;
use siltwater_kernels::cell::{Carried, HEAT, Place};
use siltwater_kernels::solvers::thermal::fire::THINNEST_FLAME;
use siltwater_kernels::solvers::thermal::{TickRate, flame_temperature};

use super::transmute::Portion;
use crate::base::edit::Edit;
use crate::base::event::{Event, EventKind};
use crate::base::materials::MaterialId;
use crate::base::shape::{Rect, cell_at, centre_of};
use crate::grid::rounded;
use crate::state::State;

/// What goes off as one lies within so many cells of where it started. A trail so burns along, and a heap goes whole.
const REACH: f32 = 3.0;
/// That reach grows by the root of the cells that have gone off, times this, up to so many cells.
const FEEDING: f32 = 2.0;
const MOST_CELLS: usize = 4096;
/// A front of so many cells goes on beyond it.
const THICK: usize = 3;
/// A blast's radius over the root of its cells, and the cells from which it has all of its strength.
const SPREAD: f32 = 2.0;
const FULL_CHARGE: f32 = 100.0;
/// The share of it that is left as flame, and as smoke.
const FUMES: [f32; 2] = [0.75, 0.25];

/// A weaker blast only throws an explosive.
const SHOCK: f32 = 1.0;

impl State {
    /// Lights a cell that a blast hits with some strength, if it is a dry explosive, and says whether it has.
    pub(crate) fn prime(&mut self, place: Place, shock: f32) -> bool {
        let Some(burning) = self.material_in(place).burning.filter(|burning| burning.blast > 0.0 && shock >= SHOCK)
        else {
            return false;
        };
        let mut carried = self.grid.carried(place);
        carried[HEAT] = flame_temperature(&burning, &self.materials.table) - self.settings.ambient;
        let is_lit = !self.is_wet(carried) && !self.grid.is_paused_at(place);
        if is_lit {
            self.grid.set_carried(place, carried, TickRate::Quick);
        }
        is_lit
    }

    /// Gives off the flame and the smoke of some fuel that has burnt all at once.
    pub(super) fn emit_fumes(&mut self, place: Place, burning: &Burning, amount: f32, carried: Carried) {
        for (gas, share) in [burning.flame.0, burning.smoke.0].into_iter().zip(FUMES) {
            if self.material(gas).phase.is_gas() {
                self.emit(place, Portion { material: gas, amount: rounded(amount * share), carried }, false);
            }
        }
    }

    /// The cell's matter, or one of its gases, must be this material, which blasts.
    pub(super) fn explode(&mut self, first: Place, material: u8) {
        let is_gas = self.material(material).phase.is_gas();
        let Some(burning) = self.material(material).burning else { return };
        let heat = flame_temperature(&burning, &self.materials.table) - self.settings.ambient;
        let distance = |place: Place| (centre_of(place).distance_squared(centre_of(first)) as u32, place);
        let mut waiting = BTreeSet::from([distance(first)]);
        let mut seen = BTreeSet::from([first]);
        let least = if is_gas { THINNEST_FLAME } else { 0.0 };
        let mut count = 0;
        let mut charge = 0.0;
        let mut moment = Vec2::ZERO;
        while let Some((squared, place @ [x, y])) = waiting.pop_first() {
            let mut carried = if is_gas { self.grid.carried_by_gas(place) } else { self.grid.carried(place) };
            carried[HEAT] = heat;
            let is_far = (squared as f32).sqrt() > REACH + FEEDING * (count as f32).sqrt();
            if count == MOST_CELLS || (is_far && waiting.len() < THICK) {
                match is_gas {
                    true => self.grid.set_carried_by_gas(place, carried),
                    false => self.grid.set_carried(place, carried, TickRate::Quick),
                }
                continue;
            }
            let amount = self.available(place, material, false);
            self.draw(place, material, amount);
            let carried = self.wring_out_for(MaterialId::AIR.0, place, carried);
            self.emit_fumes(place, &burning, amount, carried);
            count += 1;
            charge += amount;
            moment += (centre_of(place) - centre_of(first)) * amount;
            let around = Rect::new(x, y, 1, 1).grown(1).cells();
            waiting.extend(
                around
                    .filter(|&other| self.available(other, material, false) > least && seen.insert(other))
                    .filter(|&other| is_gas || !self.is_wet(self.grid.carried(other)))
                    .map(distance),
            );
        }
        if charge > 0.0 {
            let centre = centre_of(first) + moment / charge;
            let strength = burning.blast * (charge / FULL_CHARGE).min(1.0);
            self.apply(&Edit::blast(centre, 1.0 + SPREAD * charge.sqrt(), strength), None);
            let event = Event::after(self.steps, EventKind::Exploded);
            let material = Some(MaterialId(material));
            let place = Some(cell_at(centre));
            self.events.push(Event { material, cells: count as u32, place, ..event });
        }
    }
}
