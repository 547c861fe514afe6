//! Runs sources and drains.

mod spout;

use siltwater_kernels::base::random::Dice;
use siltwater_kernels::cell::{Cover, Nature, Phase, Place, QUANTUM};

use crate::base::emitter::{Emitter, Running};
use crate::base::materials::MaterialId;
use crate::base::region::Target;
use crate::grid::{ChunkRef, quanta, rounded};
use crate::state::State;

/// The grains that a blocked source may owe, beyond one step's.
const BACKLOG: u64 = 4;
/// The default speed of emitted matter, over the least that carries the rate away.
const CLEARANCE: f32 = 1.5;

impl State {
    pub(super) fn run_emitters(&mut self) {
        self.emitters.running.retain(|running| running.emitter.until > self.steps);
        for nth in 0..self.emitters.running.len() {
            let whole = self.emitters.running[nth].emitter;
            for (shape, share) in self.parts_in_focus(whole.shape) {
                self.run_emitter(nth, &Emitter { shape, rate: whole.rate.map(|rate| rate * share), ..whole });
            }
        }
    }

    /// `emitter` is the part of that one which is in focus.
    fn run_emitter(&mut self, nth: usize, emitter: &Emitter) {
        let Running { id, owed, .. } = self.emitters.running[nth];
        let dice = Dice::new(self.seed, self.steps).with(id);
        let due = emitter.rate.map_or(u64::MAX, |rate| quanta(rounded(rate)));
        match emitter.material.map(|material| (material, self.materials.table[usize::from(material.0)].phase)) {
            Some((material, phase)) if !emitter.drains && phase.is_liquid() => {
                let left = self.spray(emitter, material, due, dice);
                self.spout(emitter, material, left, id)
            }
            Some((material, Phase::Grain | Phase::Rigid)) if !emitter.drains => {
                let left = self.spray(emitter, material, owed + due, dice);
                let left = self.sprinkle(emitter, material, left, dice);
                self.emitters.running[nth].owed = left.min(due + BACKLOG * quanta(1.0));
            }
            Some((material, Phase::Gas)) if !emitter.drains => {
                self.give_off(emitter, material, due, dice);
                self.blow_jet(emitter);
            }
            _ if emitter.drains => self.drain(emitter, emitter.shape.into(), due, dice),
            _ => {}
        }
    }

    pub(super) fn outlet_velocity(&self, emitter: &Emitter) -> [f32; 2] {
        emitter.velocity.unwrap_or_else(|| {
            let down = self.gravity.at(emitter.shape.centre.into()).normalize_or_zero();
            let width = 2.0 * emitter.shape.extent().dot(down.perp().abs());
            (down * (CLEARANCE * emitter.rate.unwrap_or_default() / width.max(1.0)).min(0.5)).into()
        })
    }

    /// Puts whole grains into random free cells, and returns the quanta left.
    fn sprinkle(&mut self, emitter: &Emitter, material: MaterialId, due: u64, dice: Dice) -> u64 {
        let mut grains = due / quanta(1.0);
        if grains == 0 {
            return due;
        }
        let is_free = |state: &Self, place: [i32; 2]| {
            state.grid.matter_at(place).0.is_open() && state.grid.covered(place) < Cover::FIRM
        };
        let cells = emitter.shape.cells(self.grid.interior());
        let velocity = self.outlet_velocity(emitter);
        let mut free = cells.clone().filter(|&place| is_free(self, place)).count();
        for place in cells {
            if free > 0 && is_free(self, place) {
                if (dice.at(place).below(free) as u64) < grains && self.grid.press_aside(place) {
                    let cell = self.matter((material, emitter.charge), 1.0, velocity, place);
                    self.grid.replace(place, &cell);
                    grains -= 1;
                }
                free -= 1;
            }
        }
        grains * quanta(1.0) + due % quanta(1.0)
    }

    /// Takes up to `due` quanta: first evenly from the liquid, so that no holes open in it, then from a random cell on.
    pub(super) fn drain(&mut self, emitter: &Emitter, target: Target, mut due: u64, dice: Dice) {
        let cells = target.cells(self.grid.interior());
        let mut first = 0;
        if emitter.rate.is_some() {
            let wet = cells.clone().filter(|&place| self.grid.matter_at(place).0.flows()).count();
            let share = due / wet.max(1) as u64;
            for place in cells.clone() {
                if self.grid.matter_at(place).0.flows() {
                    due -= self.drain_cell(emitter, place, share);
                }
            }
            first = dice.below(cells.clone().count());
        }
        for place in cells.clone().skip(first).chain(cells.take(first)) {
            due -= self.drain_cell(emitter, place, due);
        }
    }

    /// Returns the quanta taken.
    #[inline]
    fn drain_cell(&mut self, emitter: &Emitter, place: [i32; 2], most: u64) -> u64 {
        let may_have_any =
            |(chunk, index): (ChunkRef, usize)| chunk.phase_at(index).is_movable() || chunk.heat_and_gas()[1];
        if most == 0 || !self.grid.find(place).is_some_and(may_have_any) {
            return 0;
        }
        let table = &self.materials.table;
        let mut taken = 0;
        let wanted =
            |id: u8| table[usize::from(id)].phase.is_movable() && emitter.material.is_none_or(|only| only.0 == id);
        while let Some((material, fill)) = self.grid.content(place, wanted).filter(|_| taken < most) {
            let amount = quanta(fill).min(most - taken);
            taken += amount;
            self.grid.remove(place, material, amount as f32 * QUANTUM);
        }
        let is_wanted = |gas: &(u8, f32)| emitter.material.is_none_or(|only| only.0 == gas.0);
        while taken < most {
            let Some((gas, share)) = self.grid.gases(place).find(is_wanted) else { break };
            let amount = quanta(share).min(most - taken);
            taken += amount;
            self.grid.remove_gas(place, gas, amount as f32 * QUANTUM);
        }
        taken
    }

    /// Shares up to `due` quanta of gas evenly among the cells of a source that are neither solid nor full of gas.
    pub(crate) fn give_off(&mut self, emitter: &Emitter, gas: MaterialId, due: u64, dice: Dice) {
        let room =
            |place: Place| if self.grid.matter_at(place).0.bears() { 0 } else { quanta(1.0 - self.grid.gas_in(place)) };
        let cells = emitter.shape.cells(self.grid.interior()).map(|place| (place, room(place)));
        let open = Vec::from_iter(cells.filter(|cell| cell.1 > 0));
        let carried = self.carried_by_new(gas, emitter.charge);
        let count = open.len() as u64;
        for (turn, (place, room)) in (dice.below(open.len()) as u64..).zip(open) {
            let share = (due / count + u64::from(turn % count < due % count)).min(room) as f32 * QUANTUM;
            if share > 0.0 {
                self.grid.ledger.add(gas.0, share);
                self.grid.add_gas(place, gas.0, share, carried);
            }
        }
    }
}
