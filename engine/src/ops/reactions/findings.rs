//! Carries out the changes of material that jobs have found due. An earlier one may have made a later one void.

use std::collections::BTreeMap;

use glam::IVec2;
use siltwater_kernels::base::settings::top_speed;
use siltwater_kernels::cell::{Cell, Nature, Place};
use siltwater_kernels::solvers::thermal::Finding;

use super::reactant::Reactant;
use super::transmute::Portion;
use crate::base::event::{Event, EventKind};
use crate::base::gravity::down_at;
use crate::base::materials::MaterialId;
use crate::base::shape::centre_of;
use crate::grid::ChunkId;
use crate::state::State;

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
                Finding::Changes => self.change_state(&mut Reactant::cell(place)),
                Finding::Rises(steps) => {
                    self.lift_liquid(place, steps);
                    None
                }
                Finding::Dries => self.dry(place),
                Finding::Condenses(gas) => self.condense(place, gas),
                Finding::Reacts(nth, places) => self.react(self.materials.reactions[nth], places.map(Reactant::cell)),
                Finding::Burns => match self.material(self.grid.material_at(place)).burning {
                    Some(burning) if burning.blast > 0.0 => {
                        if blasts < MOST_BLASTS {
                            self.explode(place);
                            blasts += 1;
                        }
                        None
                    }
                    burning => burning.map(|_| self.burn_up(&mut Reactant::cell(place))),
                },
            };
            happening.into_iter().for_each(|happening| self.note(&mut aggregator, place, happening));
        }
        self.report(aggregator);
    }

    fn lift_liquid(&mut self, place: Place, steps: f32) {
        if self.grid.matter_at(place).0.flows() && !self.grid.is_paused_at(place) {
            let (lift, most) = (self.gravity.at(centre_of(place)) * steps, top_speed(&self.settings));
            self.grid.stir_liquid(place, |_, _, velocity| (velocity - lift).clamp_length_max(most));
        }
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

    /// A crumb of terrain that comes loose while it burns is gone at once. A fire would else be buried in its own debris.
    pub(crate) fn burns_up_as_crumb(&mut self, place: Place) -> bool {
        let Cell { material, carried, .. } = self.grid.cell(place);
        let burning = self.material(material).burning.filter(|burning| burning.blast == 0.0);
        let burns = burning.is_some_and(|burning| self.temperature_of(material, carried) >= burning.at)
            && !self.is_wet(carried);
        if burns {
            let happening = self.burn_up(&mut Reactant::cell(place));
            let mut aggregator = EventAggregator::default();
            self.note(&mut aggregator, place, happening);
            self.report(aggregator);
        }
        burns
    }

    /// Loose fuel that would blast is put into the grid, where it goes off with what lies there.
    pub(super) fn use_up(&mut self, fuel: &mut Reactant) -> Option<Happening> {
        let material = self.material_of_reactant(fuel);
        if self.material(material).burning?.blast == 0.0 || self.material(material).phase.is_fixed() {
            return Some(self.burn_up(fuel));
        }
        let amount = self.available_in(fuel, material, false);
        let carried = self.draw_from(fuel, material, amount);
        self.emit(fuel.place, Portion { material, amount, carried }, false);
        None
    }

    fn burn_up(&mut self, fuel: &mut Reactant) -> Happening {
        let place = fuel.place;
        let material = self.material_of_reactant(fuel);
        let amount = self.available_in(fuel, material, false);
        let carried = self.draw_from(fuel, material, amount);
        let own = self.material(material);
        // Ash on top of a heap would smother the rest.
        let below = IVec2::from(place) + IVec2::from(down_at(&self.gravity, place).0);
        let is_on_fuel = own.phase.is_grain() && self.material_in(below.into()).burning.is_some();
        let stays = !is_on_fuel && self.dice_at(place).with(0xA5).unit() < own.residue;
        let product = if stays { own.debris } else { MaterialId::AIR };
        self.emit_at(fuel, Portion { material: product.0, amount, carried }, false);
        Happening { kind: EventKind::Burnt, material, product: MaterialId::AIR.0 }
    }
}
