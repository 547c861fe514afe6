//! Heat boils the liquid out of pores.

use siltwater_kernels::cell::{Carried, HEAT, Moisture, Nature, PORE_VALUE, Place, QUANTUM, VALUE, only_heat};
use siltwater_kernels::solvers::thermal::fire::dampens;
use siltwater_kernels::solvers::thermal::{TickRate, Way, drying_point};

use super::findings::Happening;
use super::transmute::Portion;
use crate::base::event::EventKind;
use crate::base::shape::sides_of;
use crate::grid::rounded;
use crate::state::State;

/// What has boiled out of some pores. Its liquid is still in the ledger.
#[derive(Clone, Copy)]
pub(super) struct Vapour {
    liquid: u8,
    gas: Portion,
}

impl State {
    /// Whether fuel that carries this must dry before it burns.
    pub(super) fn is_wet(&self, carried: Carried) -> bool {
        dampens(Moisture::of(&carried), &self.materials.table, &self.settings)
    }

    /// Spends what heat some solid has over its liquid's boiling point on boiling that.
    pub(super) fn boil_pores(&self, carried: &mut Carried, solid: u8, fill: f32) -> Option<Vapour> {
        let Moisture { liquid, amount } = Some(Moisture::of(carried)).filter(|moisture| moisture.amount > 0.0)?;
        let point = drying_point(self.material(liquid), &self.materials.table, &self.settings)?;
        let change = self.material(liquid).heated.filter(|_| carried[HEAT] > point)?;
        let held = fill * self.material(solid).heat_capacity + amount;
        let latent = self.conversion(liquid, Way::Heated).source(point) - point;
        let spare = held * (carried[HEAT] - point);
        let boiled = rounded((spare / latent.max(1e-6)).min(amount)).max(QUANTUM);
        let mut gas = Portion { material: change.into.0, amount: boiled, carried: only_heat(point) };
        gas.carried[VALUE] = carried[PORE_VALUE];
        carried[HEAT] = point + (spare - boiled * latent) / (held - boiled);
        *carried = Moisture { liquid, amount: amount - boiled }.carried_with(*carried);
        Some(Vapour { liquid, gas })
    }

    /// With no vent it is lost in the ground.
    pub(super) fn vent_vapour(&mut self, Vapour { liquid, gas }: Vapour, vent: Option<Place>) {
        self.grid.ledger.remove(liquid, gas.amount);
        vent.into_iter().for_each(|vent| self.emit(vent, gas, false));
    }

    pub(super) fn dry(&mut self, place: Place) -> Option<Happening> {
        let mut carried = self.grid.carried(place);
        let vapour = self.boil_pores(&mut carried, self.grid.material_at(place), self.grid.matter_at(place).1)?;
        self.grid.set_pores(place, carried);
        self.grid.set_carried(place, carried, TickRate::Quick);
        self.loosen(place);
        let phase = |place: Place| self.grid.matter_at(place).0;
        let open = sides_of(place).into_iter().find(|&side| phase(side).is_open() && !self.grid.is_paused_at(side));
        self.vent_vapour(vapour, open.or((!phase(place).is_fixed()).then_some(place)));
        Some(Happening { kind: EventKind::Changed, material: vapour.liquid, product: vapour.gas.material })
    }
}
