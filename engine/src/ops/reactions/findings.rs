//! Carries out the changes of material that jobs have found due. An earlier one may have made a later one void.

use std::collections::BTreeMap;

use glam::IVec2;
use siltwater_kernels::cell::material::Change;
use siltwater_kernels::cell::{Carried, Cell, HEAT, Moisture, Nature, Place, VALUE, blend};
use siltwater_kernels::solvers::thermal::{FILM, Finding, Recipe, Sap, TickRate, limits};

use super::transmute::Portion;
use crate::base::carried::Charge;
use crate::base::event::{Event, EventKind};
use crate::base::gravity::down_at;
use crate::base::materials::MaterialId;
use crate::grid::{ChunkId, rounded};
use crate::state::State;

/// Less liquid than this boils off with the rest.
const LAST_DROP: f32 = 0.05;
/// The blasts in one tick. What else is due stays hot, and waits.
const MOST_BLASTS: usize = 4;

/// What has happened to one material.
pub(super) struct Happening {
    pub(super) kind: EventKind,
    pub(super) material: u8,
    pub(super) product: u8,
}

/// One event for each kind of happening in each chunk.
#[derive(Default)]
pub(super) struct EventAggregator(BTreeMap<(ChunkId, &'static str, u8, u8), Event>);

impl State {
    pub(super) fn carry_out(&mut self, findings: &[Vec<(Place, Finding)>]) {
        let mut aggregator = EventAggregator::default();
        let mut blasts = 0;
        for &(place, finding) in findings.iter().flatten() {
            let happening = match finding {
                Finding::Changes => self.change_state(place),
                Finding::Dries => self.dry(place),
                Finding::Condenses(gas) => self.condense(place, gas),
                Finding::Reacts(nth, places) => self.react(self.materials.reactions[nth], places),
                Finding::Burns => match self.material(self.grid.material_at(place)).burning {
                    Some(burning) if burning.blast > 0.0 => {
                        if blasts < MOST_BLASTS {
                            self.explode(place);
                            blasts += 1;
                        }
                        None
                    }
                    burning => burning.map(|_| self.burn_up(place)),
                },
            };
            happening.into_iter().for_each(|happening| self.note(&mut aggregator, place, happening));
        }
        self.report(aggregator);
    }

    pub(super) fn note(
        &self,
        aggregator: &mut EventAggregator,
        place: Place,
        Happening { kind, material, product }: Happening,
    ) {
        let event = aggregator.0.entry((self.grid.locate(place).0, kind.name(), material, product)).or_insert(Event {
            material: Some(MaterialId(material)),
            product: Some(MaterialId(product)),
            place: Some(place),
            ..Event::after(self.steps, kind)
        });
        event.cells += 1;
    }

    pub(super) fn report(&mut self, aggregator: EventAggregator) {
        self.events.extend(aggregator.0.into_values());
    }

    /// The change that matter with some heat is due for, and the heat that its product has.
    pub(super) fn change_due(&self, material: u8, heat: f32) -> Option<(Change, f32)> {
        let own = self.material(material);
        let materials = &self.materials.table;
        let [least, most] = limits(own, materials, &self.settings);
        let heated = own.heated.filter(|_| heat > most).map(|change| (change, heat - change.heat));
        heated.or(own.cooled.filter(|_| heat < least).map(|change| (change, heat + change.heat)))
    }

    fn change_state(&mut self, place: Place) -> Option<Happening> {
        let cell = self.grid.cell(place);
        let material = cell.material;
        let heat = cell.carried[HEAT];
        let (Change { at, into: MaterialId(into), heat: latent, .. }, mut new_heat) =
            self.change_due(material, heat)?;
        if self.material(into).phase.is_fixed() && self.chills_below(place, &cell) {
            return None;
        }
        let mut amount = self.available(place, material, self.material(into).phase.is_fixed());
        let point = at - self.settings.ambient;
        // With only some of its latent heat, only some of it boils.
        let is_simmering = heat > point && new_heat < point;
        if is_simmering {
            let part = rounded(amount * (heat - point) / latent);
            amount = if amount - part < LAST_DROP { amount } else { part };
            new_heat = point;
        }
        let mut carried = self.draw(place, material, amount);
        carried[HEAT] = new_heat;
        if is_simmering && self.grid.matter_at(place).1 > 0.0 {
            let moisture = Moisture::of(&self.grid.carried(place));
            self.grid.set_carried(place, moisture.carried_with(carried), TickRate::Quick);
        }
        self.emit(place, Portion { material: into, amount, carried }, cell.phase().is_fixed());
        Some(Happening { kind: EventKind::Changed, material, product: into })
    }

    /// A film on a liquid would freeze first, into crumbs. So it shares its cold with the cell below.
    fn chills_below(&mut self, place @ [x, y]: Place, film: &Cell) -> bool {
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

    fn condense(&mut self, place: Place, gas: u8) -> Option<Happening> {
        let into = self.material(gas).cooled?.into.0;
        let amount = Some(self.available(place, gas, true)).filter(|&amount| amount > 0.0)?;
        let carried = self.draw(place, gas, amount);
        self.emit(place, Portion { material: into, amount, carried }, false);
        Some(Happening { kind: EventKind::Changed, material: gas, product: into })
    }

    /// A crumb of terrain that comes loose while it burns is gone at once. A fire would else be buried in its own debris.
    pub(crate) fn burns_up_as_crumb(&mut self, place: Place) -> bool {
        let Cell { material, carried, .. } = self.grid.cell(place);
        let burning = self.material(material).burning.filter(|burning| burning.blast == 0.0);
        let burns = burning.is_some_and(|burning| self.temperature_of(material, carried) >= burning.at)
            && !self.is_wet(carried);
        if burns {
            let happening = self.burn_up(place);
            let mut aggregator = EventAggregator::default();
            self.note(&mut aggregator, place, happening);
            self.report(aggregator);
        }
        burns
    }

    fn burn_up(&mut self, place: Place) -> Happening {
        let material = self.grid.material_at(place);
        let amount = self.available(place, material, false);
        let carried = self.draw(place, material, amount);
        self.leave_residue(place, Portion { material, amount, carried })
    }

    /// For fuel that has been taken out of the world.
    pub(super) fn leave_residue(&mut self, place: Place, fuel @ Portion { material, .. }: Portion) -> Happening {
        let own = self.material(material);
        // Ash on top of a heap would smother the rest.
        let below = IVec2::from(place) + IVec2::from(down_at(&self.gravity, place).0);
        let is_on_fuel = own.phase.is_grain() && self.material_in(below.into()).burning.is_some();
        let stays = !is_on_fuel && self.dice_at(place).with(0xA5).unit() < own.residue;
        let product = if stays { own.debris } else { MaterialId::AIR };
        self.emit(place, Portion { material: product.0, ..fuel }, false);
        Happening { kind: EventKind::Burnt, material, product: MaterialId::AIR.0 }
    }

    /// Fluids react as far as both last. A solid reacts whole, and with too little of the other only by chance.
    fn react(&mut self, recipe: Recipe, places: [Place; 2]) -> Option<Happening> {
        let Recipe { between, gives, heat, offsets, conditions, .. } = recipe;
        for side in (0..2).filter(|&side| conditions.sap.any() && between[side] == MaterialId::AIR.0) {
            let (phase, fill) = self.grid.matter_at(places[side]);
            if phase.flows() && fill <= FILM {
                self.make_room(places[side]);
            }
        }
        let is_solid = |id: u8| self.material(id).phase.is_particle() || self.material(id).phase.is_fixed();
        let is_whole = [0, 1].map(|side| is_solid(between[side]) || is_solid(gives[side]));
        let own = [0, 1].map(|side| self.available(places[side], between[side], is_whole != [false; 2]));
        let shared = own[0].min(own[1]);
        let dice = self.dice_at(places[0]).at(places[1]);
        if shared == 0.0 || (conditions.sap.any() && !self.spend_sap(conditions.sap, between, places)) {
            return None;
        }
        let [least, most] = Charge::VALUES;
        let values = offsets.map(|offset| Some((offset? + self.grid.carried(places[0])[VALUE]).clamp(least, most)));
        let mut drawn: [Option<(f32, Carried)>; 2] = [None; 2];
        for side in (0..2).filter(|&side| !is_whole[side] || dice.unit() * own[side] < shared) {
            let amount = if is_whole[side] { own[side] } else { shared };
            // Two of a kind may have drawn on the same cells.
            let amount = amount.min(self.available(places[side], between[side], true));
            let is_catalyst = between[side] == gives[side];
            drawn[side] = (!is_catalyst).then(|| (amount, self.draw(places[side], between[side], amount)));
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
                    self.set_channel(places[side], VALUE, value);
                }
                continue;
            };
            carried[VALUE] = values[side].unwrap_or(carried[VALUE]);
            carried[HEAT] = self.heat_of_product(gives[side], warmth);
            let stands_in = self.material(between[side]).phase.is_fixed() || self.material(gives[side]).rooted;
            self.emit(places[side], Portion { material: gives[side], amount, carried }, stands_in);
        }
        let is_news = between != gives || !conditions.sap.draws;
        is_news.then_some(Happening { kind: EventKind::Reacted, material: between[0], product: gives[0] })
    }

    /// That of a material's own temperature, if it has one, or else some `warmth`.
    pub(super) fn heat_of_product(&self, material: u8, warmth: f32) -> f32 {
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
