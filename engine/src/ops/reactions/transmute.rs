//! Takes matter out of the world and puts other matter in its place, through the ledger.

use glam::Vec2;
use siltwater_kernels::base::random::Dice;
use siltwater_kernels::cell::material::Material;
use siltwater_kernels::cell::{Carried, Cell, Cover, MOISTURE, Nature, PORE_VALUE, Phase, Place, blend};
use siltwater_kernels::solvers::flight::Speck;
use siltwater_kernels::solvers::thermal::MOST_PRESSED_GAS;

use crate::base::gravity::down_at;
use crate::base::materials::MaterialId;
use crate::base::shape::{centre_of, sides_of};
use crate::grid::quanta;
use crate::state::State;
use crate::systems::flight::Throw;

/// A grain takes up a cell however small it is. So less matter makes one of this size by chance, or none.
const SMALLEST_GRAIN: f32 = 0.25;
/// To take less liquid wakes nothing. The film that creeps up to a reaction would else keep itself awake for minutes.
const TRACE: f32 = 1.0 / 512.0;
/// Liquid that would make a cell fuller looks for room nearby.
const MOST_POURED: f32 = 1.05;

/// Some of one material.
#[derive(Clone, Copy)]
pub(super) struct Portion {
    pub(super) material: u8,
    pub(super) amount: f32,
    pub(super) carried: Carried,
}

impl State {
    pub(super) fn dice_at(&self, place: Place) -> Dice {
        Dice::new(self.seed, self.steps).with(0x7A).at(place)
    }

    fn amount_at(&self, place: Place, material: u8) -> f32 {
        match self.material(material).phase {
            _ if !self.grid.interior().contains(place) || self.grid.is_paused_at(place) => 0.0,
            Phase::Air => f32::from(self.grid.matter_at(place).1 == 0.0),
            Phase::Gas => self.grid.gases(place).find(|gas| gas.0 == material).map_or(0.0, |gas| gas.1),
            _ => self.grid.content(place, |id| id == material).map_or(0.0, |part| part.1),
        }
    }

    /// A cell, and if a fluid is `pooled` the four beside it, so that a whole cell's worth can be had.
    fn sources(&self, place: Place, material: u8, pooled: bool) -> impl Iterator<Item = Place> + use<> {
        let phase = self.material(material).phase;
        [place].into_iter().chain(sides_of(place)).take(if pooled && (phase.flows() || phase.is_gas()) { 5 } else { 1 })
    }

    /// How much of a material can be drawn at a cell, up to one cell's worth. It is none unless the cell itself has some.
    pub(super) fn available(&self, place: Place, material: u8, pooled: bool) -> f32 {
        let all = || self.sources(place, material, pooled).map(|place| self.amount_at(place, material)).sum::<f32>();
        if self.amount_at(place, material) > 0.0 { all().min(1.0) } else { 0.0 }
    }

    /// Takes what is available out of the world, and returns what it carried. The liquid in its pores is still in the
    /// ledger, and is for [`State::emit`] to put somewhere.
    pub(super) fn draw(&mut self, place: Place, material: u8, amount: f32) -> Carried {
        let mut carried = Carried::default();
        let mut drawn = 0.0;
        let phase = self.material(material).phase;
        for place in self.sources(place, material, true).filter(|_| !phase.is_air()) {
            let part = self.amount_at(place, material).min(amount - drawn);
            if part > 0.0 {
                drawn += part;
                if phase.is_gas() {
                    carried = blend(carried, self.grid.carried_by_gas(place), part / drawn);
                    self.grid.remove_gas(place, material, part);
                } else {
                    let own = self.grid.carried(place);
                    carried = blend(carried, own, part / drawn);
                    self.grid.ledger.remove(material, part);
                    if phase.flows() && part < TRACE && self.grid.level(place).is_some() {
                        let down = down_at(&self.gravity, place).0.into();
                        self.grid.shift_cell(place, down, material, -(quanta(part) as i64), own);
                    } else {
                        self.grid.take(place, material, part);
                    }
                    if self.grid.matter_at(place).1 == 0.0 {
                        [carried[MOISTURE], carried[PORE_VALUE]] = [own[MOISTURE], own[PORE_VALUE]];
                    }
                }
            }
        }
        carried
    }

    /// Puts up to a cell's worth of new matter at a place, or as near as it fits. If it takes the place of fixed
    /// matter, it `stands_in` for that.
    pub(super) fn emit(&mut self, place: Place, Portion { material, mut amount, carried }: Portion, stands_in: bool) {
        let Material { phase, debris, .. } = *self.material(material);
        let dice = self.dice_at(place);
        if phase.is_particle() && amount < SMALLEST_GRAIN {
            amount = if dice.unit() * SMALLEST_GRAIN < amount { SMALLEST_GRAIN } else { 0.0 };
        }
        let carried = self.wring_out_for(if amount > 0.0 { material } else { MaterialId::AIR.0 }, place, carried);
        if phase.is_air() || amount <= 0.0 || (phase.is_gas() && self.grid.gas_in(place) + amount > MOST_PRESSED_GAS) {
            return;
        }
        let cell = Cell { phase: phase as u8, material, fill: amount, shade: dice.bits() as u8, carried, ..Cell::AIR };
        let is_clear = self.grid.covered(place) < Cover::BEARING;
        let level = self.grid.level(place);
        if phase.is_fixed() {
            let stands = stands_in || phase.is_wall() || self.would_stand(place, material);
            if !(amount == 1.0 && stands && is_clear && level.is_some() && self.make_room(place)) {
                let material = if phase.is_terrain() { debris.0 } else { MaterialId::AIR.0 };
                return self.emit(place, Portion { material, amount, carried }, false);
            }
            self.grid.set_down(place, &cell, stands_in);
            if !stands_in
                && phase.is_terrain()
                && sides_of(place).into_iter().any(|side| self.grid.matter_at(side).0.flows())
            {
                self.doubt_crust(place);
            }
        } else if phase.is_gas() || (is_clear && level == Some(0.0)) {
            self.grid.place(place, &cell);
        } else if phase.flows() && level.is_some_and(|level| level + amount <= MOST_POURED) {
            self.grid.merge(place, &cell);
        } else if !self.soak_into(place, &cell) {
            let position = centre_of(place);
            let velocity = Vec2::ZERO;
            self.specks.flying.push(Speck { position, velocity, fill: amount, material, shade: cell.shade, carried });
        }
        self.grid.ledger.add(material, amount);
    }

    /// New terrain stands if it touches fixed matter, or floats as a crust.
    fn would_stand(&self, place: Place, material: u8) -> bool {
        self.would_float(place, material)
            || sides_of(place).into_iter().any(|side| self.grid.matter_at(side).0.is_fixed())
    }

    /// Whether a material at a place lies on a liquid that is no lighter.
    pub(crate) fn would_float(&self, place @ [x, y]: Place, material: u8) -> bool {
        let (down, _) = down_at(&self.gravity, place);
        let below = self.grid.cell([x + down[0], y + down[1]]);
        below.phase().is_liquid() && self.material(below.material).density >= self.material(material).density
    }

    /// Gets any liquid out of an open cell, and says whether it could.
    pub(crate) fn make_room(&mut self, place: Place) -> bool {
        self.grid.matter_at(place).1 == 0.0
            || self.grid.press_aside(place)
            || self.launch(Throw { place, velocity: Vec2::ZERO })
    }
}
