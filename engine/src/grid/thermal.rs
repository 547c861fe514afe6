//! Which chunks take a step of heat, gas and reactions, and when they cease to.
//!
//! A chunk's *warmth* is 0 if it needs none, 1 if slow ticks will do, and else counts down the quiet ticks until then.

use parking_lot::Mutex;
use siltwater_kernels::cell::material::MaterialSet;
use siltwater_kernels::cell::{HEAT, Place};
use siltwater_kernels::solvers::thermal::{Finding, Outcome, SLOW_TICK, TICK, TickRate};

use super::equilibrium::{Equilibrium, Lasts};
use super::view::ChunkRef;
use super::{ChunkId, Grid};
use crate::base::order::sort_by_number;
use crate::base::shape::Rect;

const SLOW: u8 = 1;
/// Slow chunks are unpacked on one tick in so many, or they would be packed again between their own.
const MINDING: u64 = 4;
/// The warmth of a chunk in which heat or gas is changing.
pub(crate) const WARM: u8 = 6;

/// The materials that may change where there is neither heat nor gas.
#[derive(Clone, Copy)]
pub(crate) struct Agents {
    pub(crate) all: MaterialSet,
    /// Those that only a look at the cells can find.
    pub(crate) solids: MaterialSet,
}

/// What decides which chunks take part in a tick.
#[derive(Clone, Copy)]
pub(crate) struct Outlook<'a> {
    pub(crate) agents: Agents,
    /// The ticks so far.
    pub(crate) ticks: u64,
    pub(crate) lasts: Lasts<'a>,
}

/// One chunk's part in a tick.
pub(crate) struct Tick {
    pub(crate) chunk: ChunkId,
    pub(crate) tick_rate: TickRate,
    pub(crate) is_fresh: bool,
    pub(crate) outcome: Mutex<Outcome>,
}

impl ChunkRef<'_> {
    pub(super) fn may_change(self, agents: Agents) -> bool {
        self.heat_and_gas() != [false; 2] || self.holds(agents)
    }

    pub(crate) fn holds(self, agents: Agents) -> bool {
        self.summary().liquids.iter().any(|id| agents.all.contains(id))
            || (agents.solids.count() > 0 && self.has_any(agents.solids))
    }
}

impl Grid {
    /// Lets a chunk take steps at this tempo at least.
    pub(super) fn warm(&mut self, id: ChunkId, tick_rate: TickRate) {
        if tick_rate != TickRate::Still {
            let warmth = &mut self.activity_mut(id).warmth;
            if std::mem::replace(warmth, if tick_rate == TickRate::Quick { WARM } else { SLOW.max(*warmth) }) == 0 {
                self.lists.warm.push(id);
            }
        }
    }

    /// Lets the chunks of an area take quick ticks, unless they are air.
    pub(crate) fn warm_area(&mut self, area: Rect) {
        for id in self.chunks_in(area) {
            if self.chunk(id).is_some() {
                self.warm(id, TickRate::Quick);
            }
        }
    }

    /// Lets a chunk and those beside it take slow ticks, if they hold any of some solids.
    pub(crate) fn warm_holders(&mut self, id: ChunkId, solids: MaterialSet) {
        for id in self.with_sides(id) {
            if self.chunk(id).is_some_and(|chunk| chunk.activity().warmth == 0 && chunk.has_any(solids)) {
                self.warm(id, TickRate::Slow);
            }
        }
    }

    /// For a change of the laws, after which anything may change.
    pub(crate) fn warm_all(&mut self, agents: Agents) {
        for id in 0..self.chunks.len() {
            if self.chunk(id).is_some_and(|chunk| chunk.may_change(agents)) {
                self.warm(id, TickRate::Quick);
            }
        }
    }

    pub(crate) fn has_warm_chunks(&self) -> bool {
        !self.lists.warm.is_empty()
    }

    /// The chunks that take steps on every tick, or only on slow ones, and are not paused.
    pub(crate) fn warm_chunks(&self, tick_rate: TickRate) -> impl Iterator<Item = ChunkId> {
        let has_tempo = move |chunk: ChunkRef| tick_rate_of(chunk.activity().warmth) == tick_rate;
        self.lists.warm.iter().copied().filter(move |&id| self.chunk(id).is_some_and(has_tempo) && !self.is_paused(id))
    }

    /// Whether a chunk takes steps on every tick.
    pub(crate) fn is_quick(&self, id: ChunkId) -> bool {
        self.chunk(id).is_some_and(|chunk| chunk.activity().warmth > SLOW) && !self.is_paused(id)
    }

    /// Whether it does, and has gas.
    pub(crate) fn has_lively_gas(&self, id: ChunkId) -> bool {
        self.is_quick(id) && self.chunk(id).is_some_and(|chunk| chunk.heat_and_gas()[1])
    }

    /// Whether the matter in a chunk, or beside it, has any heat.
    pub(super) fn is_near_heat(&self, id: ChunkId) -> bool {
        self.around(id).into_iter().flatten().filter_map(|id| self.chunk(id)).any(|chunk| chunk.heat_and_gas()[0])
    }

    /// Lists the chunks that take part in a tick by rising id, and makes live all that they read.
    pub(crate) fn choose_warm(&mut self, outlook: Outlook, ticks: &mut Vec<Tick>) {
        let may_change = |&id: &ChunkId| {
            self.chunk(id).is_some_and(|chunk| {
                let activity = chunk.activity();
                // Cold ground may have been put beside hot.
                let is_new = || self.ledger.has_heat && !activity.running && self.is_near_heat(id);
                chunk.may_change(outlook.agents) || is_new()
            })
        };
        let may_move = self.lists.running.iter().copied();
        let edited = self.lists.awake.iter().copied().filter(|id| self.lists.running.binary_search(id).is_err());
        let quick = may_move.chain(edited).filter(may_change).chain(self.warm_chunks(TickRate::Quick));
        let mut all = Vec::from_iter(quick.map(|id| (id, TickRate::Quick)));
        if outlook.ticks.is_multiple_of(MINDING) {
            all.extend(self.warm_chunks(TickRate::Slow).map(|id| (id, TickRate::Slow)));
        }
        // The quick ones have come first, and so stay.
        sort_by_number(&mut all, |entry| entry.0 as i64);
        all.dedup_by_key(|entry| entry.0);
        let mut equilibrium = Equilibrium::new(self, outlook.lasts);
        for (id, _) in Vec::from_iter(all.extract_if(.., |entry| equilibrium.holds_in(entry.0))) {
            if self.chunk(id).is_some_and(|chunk| chunk.activity().warmth > 0) {
                self.activity_mut(id).warmth = 0;
            }
        }
        for (id, tick_rate) in all {
            for other in self.around(id).into_iter().flatten() {
                if !self.is_paused(other) && self.chunk(other).is_some() {
                    self.allocate(other);
                }
            }
            let activity = self.allocate(id).activity;
            if tick_rate == TickRate::Quick || outlook.ticks.is_multiple_of(SLOW_TICK / TICK) {
                let is_fresh = activity.warmth == WARM || activity.sleep_timer > 0;
                ticks.push(Tick { chunk: id, tick_rate, is_fresh, outcome: Mutex::default() });
            }
        }
    }

    /// Makes the outcomes of a tick the present, and returns the findings of each chunk, in order.
    pub(crate) fn settle_thermal(&mut self, ticks: &mut Vec<Tick>) -> Vec<Vec<(Place, Finding)>> {
        let mut findings = Vec::new();
        let mut calls = Vec::new();
        for Tick { chunk: id, tick_rate, outcome, .. } in ticks.drain(..) {
            let Outcome { heat, gas_planes, tick_rate: needed, spills, findings: found, made, faded } =
                outcome.into_inner();
            made.into_iter().for_each(|(gas, quanta)| self.ledger.added[usize::from(gas)] += quanta);
            faded.into_iter().for_each(|(gas, quanta)| self.ledger.removed[usize::from(gas)] += quanta);
            self.ledger.has_heat |= heat.is_some();
            if !found.is_empty() {
                findings.push(found);
            }
            let chunk = self.allocate(id);
            if heat.is_some() || gas_planes.is_some() || ChunkRef::Live(chunk).heat_and_gas() != [false; 2] {
                let fields = &mut chunk.touch_fields().fields;
                fields.carried[HEAT] = heat;
                if tick_rate == TickRate::Quick {
                    fields.gas_planes = gas_planes;
                }
            }
            let warmth = &mut chunk.activity.warmth;
            *warmth = if *warmth > SLOW + 1 { *warmth - 1 } else { 0 };
            calls.push((id, needed));
            for (side, spill) in spills.into_iter().enumerate() {
                let Some(other) = self.beside(id, side) else { continue };
                // What has piled up against a paused chunk must flow on when that resumes.
                calls.push((other, if self.is_paused(other) && needed == TickRate::Quick { needed } else { spill }));
            }
        }
        let mut listed = std::mem::take(&mut self.lists.warm);
        let cooled = Vec::from_iter(
            listed.extract_if(.., |id| self.chunk(*id).is_none_or(|chunk| chunk.activity().warmth == 0)),
        );
        self.lists.warm = listed;
        calls.into_iter().for_each(|(id, tick_rate)| self.warm(id, tick_rate));
        for id in cooled {
            if self.chunk(id).is_some_and(|chunk| chunk.activity().sleep_timer == 0 && !chunk.activity().considered) {
                self.vacate(id);
            }
        }
        findings
    }
}

fn tick_rate_of(warmth: u8) -> TickRate {
    match warmth {
        0 => TickRate::Still,
        SLOW => TickRate::Slow,
        _ => TickRate::Quick,
    }
}
