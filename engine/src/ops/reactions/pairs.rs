//! Reactions between two materials that touch.

use siltwater_kernels::cell::{Carried, HEAT, Moisture, Nature, Place, VALUE};
use siltwater_kernels::solvers::thermal::{FILM, Recipe, Sap};

use super::findings::Happening;
use super::reactant::Reactant;
use super::transmute::Portion;
use crate::base::carried::Charge;
use crate::base::event::EventKind;
use crate::base::materials::MaterialId;
use crate::grid::rounded;
use crate::state::State;

impl State {
    /// Fluids react as far as both last. A solid reacts whole, and with too little of the other only by chance.
    pub(super) fn react(&mut self, recipe: Recipe, mut pair: [Reactant; 2]) -> Option<Happening> {
        let places = pair.each_ref().map(|reactant| reactant.place);
        let Recipe { between, gives, heat, offsets, conditions, .. } = recipe;
        for side in (0..2).filter(|&side| conditions.sap.any() && between[side] == MaterialId::AIR.0) {
            let (phase, fill) = self.grid.matter_at(places[side]);
            if phase.flows() && fill <= FILM {
                self.make_room(places[side]);
            }
        }
        let is_solid = |id: u8| self.material(id).phase.is_particle() || self.material(id).phase.is_fixed();
        let is_whole = [0, 1].map(|side| is_solid(between[side]) || is_solid(gives[side]));
        let own = [0, 1].map(|side| self.available_in(&pair[side], between[side], is_whole != [false; 2]));
        let shared = own[0].min(own[1]);
        let dice = self.dice_at(places[0]).at(places[1]);
        if shared == 0.0 || (conditions.sap.any() && !self.spend_sap(conditions.sap, between, places)) {
            return None;
        }
        let [least, most] = Charge::VALUES;
        let values = offsets.map(|offset| Some((offset? + self.carried_by(&pair[0])[VALUE]).clamp(least, most)));
        let mut drawn: [Option<(f32, Carried)>; 2] = [None; 2];
        for side in (0..2).filter(|&side| !is_whole[side] || dice.unit() * own[side] < shared) {
            let amount = if is_whole[side] { own[side] } else { shared };
            // Two of a kind may have drawn on the same cells.
            let amount = amount.min(self.available_in(&pair[side], between[side], true));
            let is_catalyst = between[side] == gives[side];
            drawn[side] = (!is_catalyst).then(|| (amount, self.draw_from(&mut pair[side], between[side], amount)));
        }
        let heats =
            Vec::from_iter((0..2).filter(|&side| between[side] != 0).filter_map(|side| Some(drawn[side]?.1[HEAT])));
        let warmth = heats.iter().sum::<f32>() / heats.len().max(1) as f32 + heat;
        // New terrain may stand on what takes the place of the other.
        for side in if self.material(between[1]).phase.is_fixed() && self.material(gives[0]).phase.is_fixed() {
            [1, 0]
        } else {
            [0, 1]
        } {
            let Some((amount, mut carried)) = drawn[side] else {
                if let Some(value) = values[side].filter(|_| between[side] == gives[side]) {
                    self.set_value_of(&mut pair[side], value);
                }
                continue;
            };
            carried[VALUE] = values[side].unwrap_or(carried[VALUE]);
            carried[HEAT] = self.heat_of_product(gives[side], warmth);
            let stands_in = self.material(between[side]).phase.is_fixed() || self.material(gives[side]).rooted;
            self.emit_at(&mut pair[side], Portion { material: gives[side], amount, carried }, stands_in);
        }
        let is_news = between != gives || !conditions.sap.draws;
        is_news.then_some(Happening { kind: EventKind::Reacted, material: between[0], product: gives[0] })
    }

    /// That of a material's own temperature, if it has one, or else some `warmth`.
    fn heat_of_product(&self, material: u8, warmth: f32) -> f32 {
        let [least, most] = self.heat_range();
        self.material(material).temperature.map_or(warmth, |given| given - self.settings.ambient).clamp(least, most)
    }

    /// Uses and draws the water that a reaction needs, and says whether there was enough.
    fn spend_sap(&mut self, sap: Sap, between: [u8; 2], places: [Place; 2]) -> bool {
        let carried = places.map(|place| self.grid.carried(place));
        let Some(drawn) = sap.drawn(between, carried, self.pores_at(places[0])) else { return false };
        for side in (0..2).filter(|&side| sap.uses[side] > 0.0) {
            self.remove_moisture(places[side], rounded(sap.uses[side]).min(Moisture::of(&carried[side]).amount));
        }
        if drawn > 0.0 {
            self.pass_moisture(places[1], places[0], rounded(drawn));
        }
        true
    }
}
