//! Plans the thermal tick, and carries out the changes of material that it finds.

mod bodies;
mod burning;
mod changes;
mod drying;
mod explode;
mod findings;
mod loose;
mod pairs;
mod reactant;
mod specks;
mod transmute;

use siltwater_kernels::base::settings::Settings;
use siltwater_kernels::cell::material::MaterialSet;
use siltwater_kernels::cell::{Carried, Cell, HEAT, Nature};
use siltwater_kernels::solvers::thermal::{self, Rules, TICK};
use siltwater_profiling::Stage;

use crate::base::materials::Materials;
use crate::base::workers::Workers;
use crate::grid::{Agents, Outlook, Tick};
use crate::state::State;

impl Materials {
    /// See [`thermal::lasts_in_bulk`].
    pub(crate) fn lasts_in_bulk(&self, settings: &Settings) -> impl Fn(u8, f32) -> bool {
        move |id, heat| {
            !self.ruled.contains(id) && thermal::lasts_in_bulk(id, heat, &self.table, &self.reactions, settings)
        }
    }
}

impl State {
    pub(crate) fn temperature_of(&self, material: u8, carried: Carried) -> f32 {
        thermal::temperature(&self.materials.table[usize::from(material)], carried[HEAT], &self.settings)
    }

    pub(crate) fn temperature_in(&self, cell: &Cell) -> f32 {
        thermal::temperature_in(cell, &self.materials.table, &self.settings)
    }

    /// The least and the most heat. Reactions that feed each other must not heat a world without end.
    pub(super) fn heat_range(&self) -> [f32; 2] {
        thermal::TEMPERATURES.map(|bound| bound - self.settings.ambient)
    }

    /// The materials that the world holds, and those of them that may change where there is neither heat nor gas.
    fn held_and_agents(&self) -> (MaterialSet, Agents) {
        let materials = &self.materials;
        let held = self.grid.ledger.held(self.materials.table.len());
        let mut all = thermal::agents(&materials.table, &materials.reactions, &self.settings, held);
        materials.ruled.iter().filter(|&id| held.contains(id)).for_each(|id| all.insert(id));
        (held, self.as_agents(all))
    }

    pub(super) fn as_agents(&self, all: MaterialSet) -> Agents {
        let mut solids = MaterialSet::EMPTY;
        all.iter().filter(|&id| !self.material(id).phase.flows()).for_each(|id| solids.insert(id));
        Agents { all, solids }
    }

    /// The solids whose reactions or rules may read the liquid in pores.
    pub(super) fn drinkers(&self) -> MaterialSet {
        let Materials { table, reactions, ruled, .. } = &self.materials;
        self.as_agents(thermal::drinkers(table, reactions, self.grid.ledger.held(table.len())).union(*ruled)).solids
    }

    /// For a change of the laws, after which anything may change.
    pub(crate) fn warm_all(&mut self) {
        self.grid.warm_all(self.held_and_agents().1);
    }

    /// Does some work with what would decide the chunks of this step's tick.
    pub(crate) fn with_outlook(&self, work: impl FnOnce(Outlook)) {
        let lasts = &self.materials.lasts_in_bulk(&self.settings);
        work(Outlook { agents: self.held_and_agents().1, ticks: self.passes.time / TICK, lasts });
    }

    /// Chooses the chunks that take part in this step's tick. If there are any, it returns their rules.
    pub(crate) fn plan_tick(&mut self, ticks: &mut Vec<Tick>) -> Option<Box<Rules>> {
        let materials = &self.materials;
        let (held, agents) = self.held_and_agents();
        let has_gas = || held.iter().any(|id| materials.table[usize::from(id)].phase.is_gas());
        if agents.all.count() > 0 || self.grid.ledger.has_heat || self.grid.has_warm_chunks() || has_gas() {
            let lasts = &materials.lasts_in_bulk(&self.settings);
            self.grid.choose_warm(Outlook { agents, ticks: self.passes.time / TICK, lasts }, ticks);
        }
        (!ticks.is_empty()).then(|| Box::new(Rules::new(&materials.table, &materials.reactions, &self.settings, held)))
    }

    /// Carries out what the jobs of a tick have found, and lets the matter in bodies and in flight follow.
    pub(crate) fn finish_tick(&mut self, ticks: &mut Vec<Tick>, workers: &mut Workers) {
        if !ticks.is_empty() || self.grid.ledger.has_heat || self.grid.has_warm_chunks() {
            workers.timed(Stage::Reactions, || {
                let findings = self.grid.settle_thermal(ticks);
                self.vent_gas();
                self.carry_out(&findings);
            });
        }
        if self.bodies.slots.is_empty() && !self.is_turn_of_specks() {
            return;
        }
        let pairings = workers.timed(Stage::Reactions, || self.pairings());
        if self.grid.ledger.has_heat || !pairings.is_empty() {
            self.turn_bodies(&pairings, workers);
            workers.timed(Stage::Reactions, || self.turn_specks(&pairings));
        }
    }
}
