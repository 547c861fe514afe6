//! Carries out the changes of material that jobs have found due. An earlier one may have made a later one void.

use std::collections::BTreeMap;

use siltwater_kernels::base::settings::top_speed;
use siltwater_kernels::cell::{Nature, Place};
use siltwater_kernels::solvers::thermal::Finding;

use super::reactant::Reactant;
use crate::base::event::{Event, EventKind};
use crate::base::materials::MaterialId;
use crate::base::shape::centre_of;
use crate::grid::ChunkId;
use crate::state::State;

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
                Finding::Burns => self.burn_cell(place, self.grid.material_at(place), &mut blasts),
                Finding::Ignites(gas) => self.burn_cell(place, gas, &mut blasts),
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
}
