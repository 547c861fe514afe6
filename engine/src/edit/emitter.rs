//! Sources and drains.

use glam::Vec2;
use siltwater_jobs::StandardFloats;
use siltwater_kernels::base::random::Dice;
use siltwater_kernels::cell::{Cover, Nature, Phase, QUANTUM};

use crate::climate::Charge;
use crate::error::{Error, Result, VELOCITIES, check_range};
use crate::store::{quanta, rounded};
use crate::world::State;
use crate::{Edit, MaterialId, Shape, World};

/// The grains that a blocked source may owe, beyond one step's.
const BACKLOG: u64 = 4;
/// The default speed of emitted matter, over the least that carries the rate away.
const CLEARANCE: f32 = 1.5;

/// A source or a drain, which acts at the start of each step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Emitter {
    pub(crate) shape: Shape,
    pub(crate) drains: bool,
    pub(crate) material: Option<MaterialId>,
    pub(crate) rate: Option<f32>,
    pub(crate) velocity: Option<[f32; 2]>,
    pub(crate) until: u64,
    pub(crate) charge: Charge,
}

impl Emitter {
    pub(crate) const RATES: [f32; 2] = [0.0, 1e6];

    /// Adds `rate` cells of matter a step over the whole area, as far as there is room.
    pub fn source(material: MaterialId, shape: Shape, rate: f32) -> Self {
        Self { drains: false, material: Some(material), rate: Some(rate), ..Self::drain(shape) }
    }

    /// Removes all movable matter and gas from an area.
    pub fn drain(shape: Shape) -> Self {
        Self {
            shape,
            drains: true,
            material: None,
            rate: None,
            velocity: None,
            until: u64::MAX,
            charge: Charge::default(),
        }
    }

    /// The most that it adds or removes in a step.
    #[must_use]
    pub fn with_rate(self, rate: f32) -> Self {
        Self { rate: Some(rate), ..self }
    }

    /// The one material that it adds or removes.
    #[must_use]
    pub fn with_material(self, material: MaterialId) -> Self {
        Self { material: Some(material), ..self }
    }

    /// The velocity of what a source adds. By default it is along gravity, and just fast enough to make room.
    #[must_use]
    pub fn with_velocity(self, velocity: impl Into<[f32; 2]>) -> Self {
        Self { velocity: Some(velocity.into()), ..self }
    }

    /// As [`Edit::with_temperature`](crate::Edit::with_temperature), for what a source adds.
    #[must_use]
    pub fn with_temperature(self, temperature: f32) -> Self {
        Self { charge: Charge { temperature: Some(temperature), ..self.charge }, ..self }
    }

    /// As [`Edit::with_value`](crate::Edit::with_value).
    #[must_use]
    pub fn with_value(self, value: f32) -> Self {
        Self { charge: Charge { value, ..self.charge }, ..self }
    }

    /// The last step in which it acts, counted from 1.
    #[must_use]
    pub fn until(self, step: u64) -> Self {
        Self { until: step, ..self }
    }

    fn check_with_room(&self, state: &State) -> Result<()> {
        self.check(state)?;
        state.check_room([self.as_edit()].into_iter())
    }

    /// An edit that needs as much memory as one of its steps.
    pub(crate) fn as_edit(&self) -> Edit {
        match self.material {
            Some(material) if !self.drains => Edit {
                charge: self.charge,
                ..Edit::pour(material, self.shape).with_velocity(self.velocity.unwrap_or_default())
            },
            material => Edit::scoop(self.shape, material),
        }
    }

    pub(crate) fn check(&self, state: &State) -> Result<()> {
        self.shape.check().and(self.charge.check())?;
        check_range("rate", self.rate.as_slice(), Self::RATES)?;
        check_range("velocity", self.velocity.as_slice().as_flattened(), VELOCITIES)?;
        let Some(material) = self.material else { return Ok(()) };
        let phase = state.materials.require(material)?.phase;
        if !phase.is_movable() && !phase.is_gas() {
            let name = state.materials.name(material).unwrap_or_default();
            return Err(Error::new(format!("a source or drain needs a material that moves, and `{name}` does not")));
        }
        Ok(())
    }
}

/// A source or drain of one world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EmitterId(u64);

impl EmitterId {
    /// A number for it, for saves and other languages.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The converse of that.
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Running {
    pub(crate) id: u64,
    pub(crate) emitter: Emitter,
    /// The quanta that do not yet make a whole grain, or found no room.
    pub(crate) owed: u64,
}

#[derive(Clone, Default)]
pub(crate) struct Emitters {
    pub(crate) running: Vec<Running>,
    pub(crate) issued: u64,
}

impl Emitters {
    pub(crate) fn drains(&self) -> impl Iterator<Item = Emitter> {
        self.running.iter().map(|running| running.emitter).filter(|emitter| emitter.drains)
    }
}

impl World {
    /// Starts a source or a drain.
    pub fn add_emitter(&mut self, emitter: Emitter) -> Result<EmitterId> {
        let _floats = StandardFloats::enter();
        emitter.check_with_room(&self.state)?;
        let emitters = &mut self.state.emitters;
        emitters.issued += 1;
        emitters.running.push(Running { id: emitters.issued, emitter, owed: 0 });
        Ok(EmitterId(emitters.issued))
    }

    /// Replaces one, as to move or aim it. What a source has gathered towards its next grain is kept.
    pub fn set_emitter(&mut self, id: EmitterId, emitter: Emitter) -> Result<()> {
        let _floats = StandardFloats::enter();
        emitter.check_with_room(&self.state)?;
        let found = self.state.emitters.running.iter_mut().find(|running| running.id == id.0);
        found.ok_or_else(|| Error::new("this world has no such source or drain"))?.emitter = emitter;
        Ok(())
    }

    /// Stops one, and says whether it was still there.
    pub fn remove_emitter(&mut self, id: EmitterId) -> bool {
        let running = &mut self.state.emitters.running;
        running.iter().position(|running| running.id == id.0).map(|nth| running.remove(nth)).is_some()
    }
}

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
        let (dice, due) =
            (Dice::new(self.seed, self.steps).with(id), emitter.rate.map_or(u64::MAX, |rate| quanta(rounded(rate))));
        match emitter.material.map(|material| (material, self.materials.table[usize::from(material.0)].phase)) {
            Some((material, phase)) if !emitter.drains && phase.is_liquid() => {
                let left = self.spray(emitter, material, due, dice);
                self.spout(emitter, material, left, dice)
            }
            Some((material, Phase::Grain | Phase::Rigid)) if !emitter.drains => {
                let left = self.spray(emitter, material, owed + due, dice);
                let left = self.sprinkle(emitter, material, left, dice);
                self.emitters.running[nth].owed = left.min(due + BACKLOG * quanta(1.0));
            }
            Some((material, Phase::Gas)) if !emitter.drains => self.give_off(emitter, material, due, dice),
            _ if emitter.drains => self.drain(emitter, due, dice),
            _ => {}
        }
    }

    pub(super) fn outlet_velocity(&self, emitter: &Emitter) -> [f32; 2] {
        emitter.velocity.unwrap_or_else(|| {
            let down = self.gravity.at(emitter.shape.centre.into()).normalize_or_zero();
            let width = 2.0 * Vec2::from(emitter.shape.half).dot(down.perp().abs());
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
        let (cells, velocity) = (emitter.shape.cells(self.grid.interior()), self.outlet_velocity(emitter));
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
    pub(super) fn drain(&mut self, emitter: &Emitter, mut due: u64, dice: Dice) {
        let cells = emitter.shape.cells(self.grid.interior());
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
    fn drain_cell(&mut self, emitter: &Emitter, place: [i32; 2], most: u64) -> u64 {
        let (table, mut taken) = (&self.materials.table, 0);
        let wanted =
            |id: u8| table[usize::from(id)].phase.is_movable() && emitter.material.is_none_or(|only| only.0 == id);
        while let Some((material, fill)) = self.grid.content(place, wanted).filter(|_| taken < most) {
            let amount = quanta(fill).min(most - taken);
            taken += amount;
            self.grid.ledger.remove(material, amount as f32 * QUANTUM);
            self.grid.take(place, material, amount as f32 * QUANTUM);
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
}
