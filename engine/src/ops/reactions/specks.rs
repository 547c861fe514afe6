//! Heat and reactions in matter that flies or is suspended.

use siltwater_kernels::cell::HEAT;
use siltwater_kernels::cell::material::MaterialSet;
use siltwater_kernels::solvers::flight::Speck;

use super::findings::EventAggregator;
use super::loose::{FAINT, Pairing, SPAN, Setting};
use super::reactant::{Holder, Loose};
use super::transmute::Portion;
use crate::base::shape::{cell_at, sides_of};
use crate::state::State;

impl State {
    pub(super) fn is_turn_of_specks(&self) -> bool {
        self.passes.time.is_multiple_of(SPAN) && self.specks.flying.count() > 0
    }

    pub(super) fn turn_specks(&mut self, pairings: &[Pairing]) {
        if !self.is_turn_of_specks() {
            return;
        }
        let mut reactive = MaterialSet::EMPTY;
        pairings.iter().for_each(|pairing| reactive.insert(pairing.own));
        let mut aggregator = EventAggregator::default();
        let mut emissions = Vec::new();
        let mut flying = std::mem::take(&mut self.specks.flying);
        flying.update(|speck| {
            let Speck { fill, material, carried, .. } = speck;
            let place = cell_at(speck.position);
            let is_near_heat = || self.grid.find(place).is_some_and(|(chunk, _)| chunk.heat_and_gas() != [false; 2]);
            if self.grid.is_paused_at(place)
                || !(carried[HEAT].abs() > FAINT || reactive.contains(material) || is_near_heat())
            {
                return Some(speck);
            }
            let mut loose = Loose { portion: Portion { material, amount: fill, carried }, holder: Holder::Flight };
            let setting = Setting { place, sides: &sides_of(place), hottest: &|| 0.0, shedding: (1.0, true) };
            let fate = self.take_turn(&mut loose.portion, &setting, pairings, &mut emissions);
            emissions.drain(..).for_each(|(place, emission)| self.take_in(place, emission));
            fate.into_iter().for_each(|fate| self.meet_fate(&mut loose, place, fate, &mut aggregator));
            let Portion { material, amount: fill, carried } = loose.portion;
            (fill > 0.0).then_some(Speck { material, fill, carried, ..speck })
        });
        // Products that have found no room have taken off.
        self.specks.flying.iter().for_each(|speck| flying.push(speck));
        self.specks.flying = flying;
        self.report(aggregator);
    }
}
