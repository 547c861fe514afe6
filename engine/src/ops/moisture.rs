//! Puts liquid into pores, and takes it out of them, by other means than seepage.

use glam::{IVec2, Vec2};
use siltwater_kernels::cell::{Carried, Cell, HEAT, Moisture, Nature, PORE_VALUE, Place, QUANTUM, VALUE, only_heat};
use siltwater_kernels::solvers::flight::Speck;

use crate::base::gravity::down_at;
use crate::base::materials::MaterialId;
use crate::base::region::Target;
use crate::base::shape::centre_of;
use crate::grid::rounded;
use crate::state::State;

/// The most cells over which a slope is judged.
pub(super) const GENTLEST: f32 = 4.0;

impl State {
    /// The liquid that a cell's pores hold when they are full.
    pub(crate) fn pores_at(&self, place: Place) -> f32 {
        rounded(self.material_in(place).pores() * self.grid.matter_at(place).1)
    }

    /// What a `product` carries on from the matter that it is made of. Unless it has pores, the liquid in them is set free.
    pub(crate) fn wring_out_for(&mut self, product: u8, place: Place, carried: Carried) -> Carried {
        if self.material(product).pores() > 0.0 {
            return carried;
        }
        let Moisture { liquid: material, mut amount } = Moisture::of(&carried);
        let mut own = only_heat(carried[HEAT]);
        own[VALUE] = carried[PORE_VALUE];
        while amount > 0.0 {
            let (position, fill) = (centre_of(place), amount.min(1.0));
            self.specks.flying.push(Speck { position, velocity: Vec2::ZERO, fill, material, shade: 0, carried: own });
            amount -= fill;
        }
        Moisture::default().carried_with(carried)
    }

    /// Puts some liquid into a cell's pores behind the ledger's back, if it fits, and says whether it did.
    pub(crate) fn soak_into(&mut self, place: Place, liquid: &Cell) -> bool {
        let soaks = self.material(liquid.material).fluidity() > 0.0;
        let moisture = Moisture { liquid: liquid.material, amount: liquid.fill };
        soaks && self.add_moisture(place, moisture, liquid.carried[VALUE], self.pores_at(place))
    }

    /// Mixes some liquid with a `value` into a cell's pores, unless they hold another or would have more than the `most`.
    fn add_moisture(&mut self, place: Place, added: Moisture, value: f32, most: f32) -> bool {
        let mut carried = self.grid.carried(place);
        let Some(joined) = Moisture::of(&carried).joined(added).filter(|joined| joined.amount <= most) else {
            return false;
        };
        carried[PORE_VALUE] += (value - carried[PORE_VALUE]) * (added.amount / joined.amount);
        self.grid.set_pores(place, joined.carried_with(carried));
        true
    }

    /// Takes some of the liquid in a cell's pores out of the world.
    pub(crate) fn remove_moisture(&mut self, place: Place, amount: f32) {
        let carried = self.grid.carried(place);
        let before = Moisture::of(&carried);
        self.grid.ledger.remove(before.liquid, amount);
        self.grid.set_pores(place, Moisture { amount: before.amount - amount, ..before }.carried_with(carried));
    }

    /// Moves up to an amount of the liquid in one cell's pores into another's, unless that holds another liquid.
    pub(crate) fn pass_moisture(&mut self, from: Place, to: Place, amount: f32) {
        let source = self.grid.carried(from);
        let before = Moisture::of(&source);
        let passed = Moisture { amount: amount.min(before.amount), ..before };
        if passed.amount > 0.0 && self.add_moisture(to, passed, source[PORE_VALUE], Moisture::MOST) {
            self.grid
                .set_pores(from, Moisture { amount: before.amount - passed.amount, ..before }.carried_with(source));
        }
    }

    /// Lets a grain on the ground move whose friction may have fallen, if it lies on a slope that is now too steep for it.
    pub(crate) fn loosen(&mut self, place: Place) {
        let cell = self.grid.cell(place);
        if !cell.phase().is_grain() || !cell.is_grounded() {
            return;
        }
        let saturation = Moisture::of(&cell.carried).amount / self.pores_at(place).max(QUANTUM);
        let friction = self.material(cell.material).friction_at_rest(saturation) * self.settings.friction;
        let down = IVec2::from(down_at(&self.gravity, place).0);
        let is_open = |offset: IVec2| self.grid.matter_at((IVec2::from(place) + offset).into()).0.is_open();
        let run = (1.0 / friction).min(GENTLEST) as i32;
        let is_steep = |way: IVec2| (1..=run.max(1)).all(|nth| is_open(way * nth)) && is_open(way * run.max(1) + down);
        if is_steep(down.perp()) || is_steep(-down.perp()) {
            self.grid.unsettle(place);
        }
    }

    /// Fills a share of the pores in an area with water, in place of what they held.
    pub(super) fn soak(&mut self, target: Target, only: Option<MaterialId>, saturation: f32) {
        let drinkers = self.drinkers();
        for id in self.grid.chunks_in(target.bounds()) {
            for place in target.cells(self.grid.area_of(id).clipped(self.grid.interior())) {
                let amount = rounded(self.pores_at(place) * saturation);
                let before = Moisture::of(&self.grid.carried(place));
                if amount + before.amount > 0.0 && only.is_none_or(|only| only.0 == self.grid.material_at(place)) {
                    self.remove_moisture(place, before.amount);
                    self.grid.ledger.add(MaterialId::WATER.0, amount);
                    let moisture = Moisture { liquid: MaterialId::WATER.0, amount };
                    self.grid.set_pores(place, moisture.carried_with(self.grid.carried(place)));
                    self.loosen(place);
                }
            }
            self.grid.warm_holders(id, drinkers);
            self.grid.pack_if_crowded();
        }
    }
}
