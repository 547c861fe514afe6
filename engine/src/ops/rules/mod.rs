//! Rules of the host's own: functions that read and change the cells around each cell of a material.
//!
//! They run before a step in each thermal tick, and sleep as reactions do: a chunk is called while it is warm, or while it or
//! a neighbour is awake.

mod jobs;
mod neighbourhood;

use std::sync::Arc;

use siltwater_kernels::cell::material::MaterialSet;
use siltwater_kernels::cell::{Cell, HEAT, Nature, Place, VALUE};
use siltwater_kernels::solvers::thermal::{SLOW_TICK, TICK, TickRate};
use siltwater_profiling::Stage;

use super::paint::paint_cell;
use crate::base::carried::Charge;
use crate::base::error::Result;
use crate::base::materials::{MaterialId, RULE_REACH};
use crate::base::memory;
use crate::base::shape::Rect;
use crate::base::workers::Workers;
use crate::grid::ChunkId;
use crate::state::State;
use jobs::Requests;
pub use neighbourhood::Neighbourhood;
use neighbourhood::{Change, claimed_by};

type Rule = Arc<dyn Fn(&mut Neighbourhood) + Send + Sync>;

/// The functions, by material. They are no part of the state, which knows only their materials.
#[derive(Default)]
pub(crate) struct HostRules {
    functions: Vec<Option<Rule>>,
    materials: MaterialSet,
}

impl HostRules {
    /// Says whether the material had one.
    pub(crate) fn replace(&mut self, material: MaterialId, rule: Option<Rule>) -> bool {
        let index = usize::from(material.0);
        self.functions.resize(self.functions.len().max(index + 1), None);
        if rule.is_some() {
            self.materials.insert(material.0)
        } else {
            self.materials.remove(material.0)
        }
        std::mem::replace(&mut self.functions[index], rule).is_some()
    }

    #[inline]
    fn get(&self, material: u8) -> Option<&Rule> {
        self.functions.get(usize::from(material))?.as_ref()
    }
}

impl State {
    /// Runs the rules if they are due. After an error no cell has changed.
    pub(crate) fn run_rules(&mut self, rules: &HostRules, workers: &mut Workers) -> Result<()> {
        if rules.materials == MaterialSet::EMPTY && self.materials.ruled == MaterialSet::EMPTY {
            return Ok(());
        }
        let zone = workers.timers.zone(Stage::Rules);
        self.adopt_rules(rules);
        if !self.steps.is_multiple_of(TICK) {
            return Ok(());
        }
        let chunks = self.chunks_with_rules();
        drop(zone);
        if chunks.is_empty() {
            return Ok(());
        }
        let all = self.call_rules(rules, &chunks, workers)?;
        let _zone = workers.timers.zone(Stage::Rules);
        let mut touched =
            Vec::from_iter(all.iter().flat_map(|own| claimed_by(&own.changes)).map(|place| self.grid.locate(place).0));
        touched.dedup();
        touched.sort_unstable();
        touched.dedup();
        memory::check("these rules", self.ceiling_for(touched.len() as u64))?;
        all.iter().for_each(|requests| self.grant(requests));
        Ok(())
    }

    /// Wakes the materials whose rules are new. A loaded world knows its own already, and so goes on bit for bit.
    fn adopt_rules(&mut self, rules: &HostRules) {
        let mut ruled = MaterialSet::EMPTY;
        // After a rewind, a material may not be defined yet.
        rules
            .materials
            .iter()
            .filter(|&id| usize::from(id) < self.materials.table.len())
            .for_each(|id| ruled.insert(id));
        let before = std::mem::replace(&mut self.materials.ruled, ruled);
        if before.union(ruled) != before {
            self.warm_all();
        }
    }

    /// By rising id.
    fn chunks_with_rules(&self) -> Vec<ChunkId> {
        let grid = &self.grid;
        let mut chunks = Vec::from_iter(grid.may_move().flat_map(|id| grid.around(id)).flatten());
        chunks.extend(grid.warm_chunks(TickRate::Quick));
        if self.steps.is_multiple_of(SLOW_TICK) {
            chunks.extend(grid.warm_chunks(TickRate::Slow));
        }
        chunks.sort_unstable();
        chunks.dedup();
        let agents = self.as_agents(self.materials.ruled);
        chunks.retain(|&id| !grid.is_paused(id) && grid.chunk(id).is_some_and(|chunk| chunk.holds(agents)));
        chunks
    }

    fn grant(&mut self, Requests { chunk, changes, stays_awake, .. }: &Requests) {
        for &(place, change) in changes {
            match change {
                Change::Material(material) => {
                    let cell = self.matter((material, Charge::default()), 1.0, [0.0; 2], place);
                    paint_cell(&mut self.grid, &self.materials.table, place, cell);
                }
                Change::Temperature(degrees) => self.set_channel(place, HEAT, degrees - self.settings.ambient),
                Change::Value(value) => self.set_channel(place, VALUE, value),
                Change::Swap(other) => self.swap_cells([place, other]),
            }
        }
        let changed = claimed_by(changes).map(|[x, y]| Rect::new(x, y, 1, 1).grown(RULE_REACH)).reduce(Rect::joined);
        let own = stays_awake.then(|| self.grid.area_of(*chunk));
        changed.into_iter().chain(own).for_each(|area| self.grid.warm_area(area));
    }

    pub(super) fn set_channel(&mut self, place: Place, channel: usize, number: f32) {
        if self.grid.matter_at(place).1 > 0.0 {
            let mut carried = self.grid.carried(place);
            carried[channel] = number;
            self.grid.set_carried(place, carried, TickRate::Quick);
        }
    }

    fn swap_cells(&mut self, places: [Place; 2]) {
        let lifted = places.map(|place| {
            let parts = self.grid.find(place).into_iter().flat_map(|(chunk, index)| chunk.contents(index));
            let whole = (self.grid.cell(place), Vec::from_iter(parts));
            self.grid.lift(place);
            whole
        });
        for ((cell, parts), to) in lifted.into_iter().zip([places[1], places[0]]) {
            for (material, fill) in parts {
                let part = Cell { material, fill, contact: 0, ..cell };
                if cell.phase().flows() { self.grid.merge(to, &part) } else { self.grid.place(to, &part) }
            }
        }
    }
}
