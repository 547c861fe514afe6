//! Matter that is about to change, wherever it is: in a cell, in flight or in a body.

use siltwater_kernels::cell::{Carried, Nature, Place, VALUE};

use super::transmute::Portion;
use crate::state::State;

/// What holds matter that is not in the grid.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holder {
    Body,
    Flight,
}

/// A pixel or a speck. It is in the ledger, and is gone once its amount is zero.
#[derive(Clone, Copy)]
pub(super) struct Loose {
    pub(super) portion: Portion,
    pub(super) holder: Holder,
}

/// The matter of a cell, or else some loose matter that is over it.
pub(super) struct Reactant<'a> {
    pub(super) place: Place,
    pub(super) loose: Option<&'a mut Loose>,
}

impl Reactant<'_> {
    pub(super) fn cell(place: Place) -> Self {
        Self { place, loose: None }
    }
}

impl State {
    /// See [`State::available`].
    pub(super) fn available_in(&self, reactant: &Reactant, material: u8, pooled: bool) -> f32 {
        match &reactant.loose {
            Some(Loose { portion, .. }) => portion.amount * f32::from(portion.material == material),
            None => self.available(reactant.place, material, pooled),
        }
    }

    pub(super) fn material_of_reactant(&self, reactant: &Reactant) -> u8 {
        reactant.loose.as_ref().map_or_else(|| self.grid.material_at(reactant.place), |loose| loose.portion.material)
    }

    pub(super) fn carried_by(&self, reactant: &Reactant) -> Carried {
        reactant.loose.as_ref().map_or_else(|| self.grid.carried(reactant.place), |loose| loose.portion.carried)
    }

    pub(super) fn set_value_of(&mut self, reactant: &mut Reactant, value: f32) {
        match &mut reactant.loose {
            Some(loose) => loose.portion.carried[VALUE] = value,
            None => self.set_channel(reactant.place, VALUE, value),
        }
    }

    /// See [`State::draw`].
    pub(super) fn draw_from(&mut self, reactant: &mut Reactant, material: u8, amount: f32) -> Carried {
        let Some(Loose { portion, .. }) = &mut reactant.loose else {
            return self.draw(reactant.place, material, amount);
        };
        self.grid.ledger.remove(material, amount);
        portion.amount -= amount;
        portion.carried
    }

    /// Puts a product in the place of what has been drawn. It stays in its body or in flight, if it can be there.
    pub(super) fn emit_at(&mut self, reactant: &mut Reactant, mut product: Portion, stands_in: bool) {
        let Some(loose) = &mut reactant.loose else { return self.emit(reactant.place, product, stands_in) };
        let own = self.material(product.material);
        if loose.holder == Holder::Flight && own.phase.is_terrain() {
            product.material = own.debris.0;
        }
        let phase = self.material(product.material).phase;
        let fits = match loose.holder {
            Holder::Body => phase.is_terrain() || phase.is_rigid(),
            Holder::Flight => phase.is_movable(),
        };
        if fits && loose.portion.amount == 0.0 && product.amount > 0.0 {
            self.grid.ledger.add(product.material, product.amount);
            let carried = self.wring_out_for(product.material, reactant.place, product.carried);
            loose.portion = Portion { carried, ..product };
        } else {
            self.emit(reactant.place, product, false);
        }
    }
}
