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
        let mut turn = |state: &mut Self, speck: Speck| {
            let Speck { fill, material, carried, .. } = speck;
            let place = cell_at(speck.position);
            let is_near_heat = || state.grid.find(place).is_some_and(|(chunk, _)| chunk.heat_and_gas() != [false; 2]);
            if state.grid.is_paused_at(place)
                || !(carried[HEAT].abs() > FAINT || reactive.contains(material) || is_near_heat())
            {
                return Some(speck);
            }
            let mut loose = Loose { portion: Portion { material, amount: fill, carried }, holder: Holder::Flight };
            let setting = Setting { place, sides: &sides_of(place), hottest: &|| 0.0, shedding: (1.0, true) };
            let fate = state.take_turn(&mut loose.portion, &setting, pairings, &mut emissions);
            emissions.drain(..).for_each(|(place, emission)| state.take_in(place, emission));
            fate.into_iter().for_each(|fate| state.meet_fate(&mut loose, place, fate, &mut aggregator));
            let Portion { material, amount: fill, carried } = loose.portion;
            (fill > 0.0).then_some(Speck { material, fill, carried, ..speck })
        };
        self.with_flying(|state, flying| flying.update(|speck| turn(state, speck)));
        self.report(aggregator);
    }
}
