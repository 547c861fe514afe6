//! Changes heat, the host's value and gas between steps. That wakes no matter. Places must be in the interior.

use siltwater_kernels::cell::{Carried, Cells, Field, HEAT, MOST_CARRIED, Place};
use siltwater_kernels::solvers::thermal::TickRate;

use super::Grid;
use super::view::ChunkRef;

impl Grid {
    fn open_fields(&mut self, place: Place, tick_rate: TickRate) -> (&mut Cells, usize) {
        let (id, index) = self.locate(place);
        self.warm(id, tick_rate);
        (self.allocate(id).touch_fields(), index)
    }

    /// What the matter in any cell carries.
    pub(crate) fn carried(&self, place: Place) -> Carried {
        self.find(place).map_or(Carried::default(), |(chunk, index)| chunk.carried(index))
    }

    /// What a cell's gases carry.
    pub(crate) fn carried_by_gas(&self, place: Place) -> Carried {
        self.find(place).map_or(Carried::default(), |(chunk, index)| chunk.carried_by_gas(index))
    }

    /// Each gas in any cell, with its share.
    pub(crate) fn gases(&self, place: Place) -> impl Iterator<Item = (u8, f32)> {
        self.find(place).into_iter().flat_map(|(chunk, index)| chunk.gases(index))
    }

    /// Their sum.
    pub(crate) fn gas_in(&self, place: Place) -> f32 {
        match self.find(place) {
            Some((ChunkRef::Live(chunk), index)) => chunk.cells().fields.gas_planes().total(index),
            _ => self.gases(place).fold(0.0, |sum, gas| sum + gas.1),
        }
    }

    /// The cell must have matter. Its chunk takes steps at `tick_rate` at least.
    pub(crate) fn set_carried(&mut self, place: Place, carried: Carried, tick_rate: TickRate) {
        self.ledger.has_heat |= carried[HEAT] != 0.0;
        let (cells, index) = self.open_fields(place, tick_rate);
        cells.set_carried(index, carried.map(|value| value.clamp(-MOST_CARRIED, MOST_CARRIED)));
    }

    /// The cell must have gas.
    pub(crate) fn set_carried_by_gas(&mut self, place: Place, carried: Carried) {
        self.ledger.has_heat |= carried[HEAT] != 0.0;
        let (cells, index) = self.open_fields(place, TickRate::Quick);
        for (field, value) in Field::IN_GAS.into_iter().zip(carried) {
            if value != 0.0 || cells.fields.gas_planes().get(field).is_some() {
                cells.fields.plane(field)[index] = value.clamp(-MOST_CARRIED, MOST_CARRIED);
            }
        }
    }

    /// Behind the ledger's back.
    pub(crate) fn add_gas(&mut self, place: Place, material: u8, amount: f32, carried: Carried) {
        self.ledger.has_heat |= carried[HEAT] != 0.0;
        let (cells, index) = self.open_fields(place, TickRate::Quick);
        let is_first = cells.fields.gas_planes.is_none();
        cells.fields.gas_planes.get_or_insert_default().add(index, material, amount, carried);
        // Any air that it is shut in with must be found before more comes.
        self.activity_mut(self.locate(place).0).repainted |= is_first;
    }

    /// Moves all gas of a cell, which must have some, to another.
    pub(crate) fn move_gas(&mut self, from: Place, to: Place) {
        let (id, there) = self.locate(to);
        if id == self.locate(from).0 {
            let (cells, index) = self.open_fields(from, TickRate::Quick);
            return cells.fields.gas_planes.iter_mut().for_each(|gas_planes| gas_planes.shift(index, there));
        }
        self.move_share_of_gas(from, to, 1.0);
    }

    /// Moves a part of each gas of a cell to another.
    pub(crate) fn move_share_of_gas(&mut self, from: Place, to: Place, part: f32) {
        let carried = self.carried_by_gas(from);
        let parts = self.gases(from).map(|(gas, share)| (gas, super::rounded(share * part)));
        for (gas, amount) in Vec::from_iter(parts.filter(|part| part.1 > 0.0)) {
            self.remove_gas(from, gas, amount);
            self.ledger.restore(gas, amount);
            self.add_gas(to, gas, amount, carried);
        }
    }

    /// Takes gas that a cell has out of the world.
    pub(crate) fn remove_gas(&mut self, place: Place, material: u8, amount: f32) {
        self.ledger.remove(material, amount);
        let (cells, index) = self.open_fields(place, TickRate::Quick);
        cells.fields.gas_planes.iter_mut().for_each(|gas_planes| gas_planes.take(index, material, amount));
    }

    /// Takes all gas of a cell out of the world.
    #[inline]
    pub(crate) fn erase_gas(&mut self, place: Place) {
        let (id, index) = self.locate(place);
        while let Some((gas, share)) =
            self.chunk(id).filter(|chunk| chunk.heat_and_gas()[1]).and_then(|chunk| chunk.gases(index).next())
        {
            self.remove_gas(place, gas, share);
        }
    }
}
