//! What a rule of the host's sees of the world, and how it asks for changes.

use std::cell::OnceCell;

use siltwater_kernels::base::random::Dice;
use siltwater_kernels::cell::{Moisture, Place, VALUE};
use siltwater_kernels::solvers::thermal::TEMPERATURES;

use crate::base::carried::Charge;
use crate::base::error::{Error, Result, check_range};
use crate::base::gravity::down_at;
use crate::base::materials::{MaterialId, Materials, RULE_REACH};
use crate::state::State;

/// The most changes that one call of a rule asks for.
const MOST_CHANGES: usize = 64;

/// What a rule does to a cell.
#[derive(Clone, Copy)]
pub(super) enum Change {
    Material(MaterialId),
    Temperature(f32),
    Value(f32),
    /// With that other cell.
    Swap(Place),
}

/// The cells around one that has a [rule](crate::World::set_rule). Each is named by its offset from that.
///
/// A rule reads the cells as they were when the step began, so the order of its calls does not show. The changes of one call
/// are made all or none: none if one of their cells is in the boundary, is paused, or has been claimed by another call.
pub struct Neighbourhood<'a> {
    pub(super) state: &'a State,
    pub(super) place: Place,
    pub(super) rolls: u64,
    pub(super) changes: &'a mut Vec<(Place, Change)>,
    pub(super) stays_awake: bool,
    pub(super) fault: OnceCell<Error>,
}

impl Neighbourhood<'_> {
    /// The greatest offset along each axis. A rule that reaches further fails.
    pub const REACH: i32 = RULE_REACH as i32;

    /// Its own cell, in the world.
    pub fn place(&self) -> [i32; 2] {
        self.place
    }

    /// The offset of the cell below, under the local gravity.
    pub fn down(&self) -> [i32; 2] {
        down_at(&self.state.gravity, self.place).0
    }

    /// The materials of the world.
    pub fn materials(&self) -> &Materials {
        &self.state.materials
    }

    /// A cell's material. In a mix of liquids it is the largest part, and gas does not count.
    pub fn material(&self, offset: [i32; 2]) -> MaterialId {
        MaterialId(self.state.grid.material_at(self.reach(offset)))
    }

    /// How much of a cell is matter.
    pub fn fill(&self, offset: [i32; 2]) -> f32 {
        self.state.grid.matter_at(self.reach(offset)).1
    }

    /// A cell's temperature, in degrees.
    pub fn temperature(&self, offset: [i32; 2]) -> f32 {
        self.state.temperature_in(&self.state.grid.cell(self.reach(offset)))
    }

    /// A cell's [value](crate::Edit::with_value).
    pub fn value(&self, offset: [i32; 2]) -> f32 {
        self.state.grid.carried(self.reach(offset))[VALUE]
    }

    /// The cells of liquid in a cell's pores.
    pub fn moisture(&self, offset: [i32; 2]) -> f32 {
        Moisture::of(&self.state.grid.carried(self.reach(offset))).amount
    }

    /// Replaces a cell with a whole one of new matter, unless it is of that material already. Air erases.
    pub fn set_material(&mut self, offset: [i32; 2], material: MaterialId) {
        let checked = self.state.materials.require(material).map(drop);
        self.ask(offset, Change::Material(material), checked, self.material(offset) == material);
    }

    /// Sets the temperature of the matter in a cell.
    pub fn set_temperature(&mut self, offset: [i32; 2], degrees: f32) {
        let is_so = self.fill(offset) == 0.0 || self.temperature(offset) == degrees;
        self.ask(offset, Change::Temperature(degrees), check_range("temperature", &[degrees], TEMPERATURES), is_so);
    }

    /// Sets the value of the matter in a cell.
    pub fn set_value(&mut self, offset: [i32; 2], value: f32) {
        let is_so = self.fill(offset) == 0.0 || self.value(offset) == value;
        self.ask(offset, Change::Value(value), check_range("value", &[value], Charge::VALUES), is_so);
    }

    /// Lets the matter of two cells change places, with all that it carries. Neither may lie under a body.
    pub fn swap(&mut self, first: [i32; 2], second: [i32; 2]) {
        if first != second {
            self.ask(first, Change::Swap(self.reach(second)), Ok(()), false);
        }
    }

    /// True with a probability from 0 to 1, and the same in every run. The rule [stays awake](Self::stay_awake) to try again.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.rolls += 1;
        self.stays_awake |= probability > 0.0 && probability < 1.0;
        Dice::new(self.state.seed, self.state.steps).with(0x52).at(self.place).with(self.rolls).unit() < probability
    }

    /// Has the rule called again although nothing near it changes.
    pub fn stay_awake(&mut self) {
        self.stays_awake = true;
    }

    /// Refuses the step, with a reason.
    pub fn fail(&mut self, reason: impl std::fmt::Display) {
        self.fault.get_or_init(|| Error::new(format!("has failed: {reason}")));
    }

    /// After a fault it is the rule's own cell.
    #[inline]
    fn reach(&self, [x, y]: [i32; 2]) -> Place {
        if x.unsigned_abs().max(y.unsigned_abs()) > RULE_REACH {
            self.fault.get_or_init(|| Error::new(format!("reaches [{x}, {y}] away, and the most is {RULE_REACH}")));
            return self.place;
        }
        [self.place[0] + x, self.place[1] + y]
    }

    /// What `is_so` already is no change, and keeps nothing awake.
    fn ask(&mut self, offset: [i32; 2], change: Change, checked: Result<()>, is_so: bool) {
        let place = self.reach(offset);
        match checked {
            Err(error) => self.fail(error),
            Ok(()) if is_so && !claimed_by(self.changes).any(|changed| changed == place) => {}
            Ok(()) if self.changes.len() == MOST_CHANGES => self.fail(format!("it may make {MOST_CHANGES} changes")),
            Ok(()) => self.changes.push((place, change)),
        }
    }
}

/// The cells that some changes touch.
pub(super) fn claimed_by(changes: &[(Place, Change)]) -> impl Iterator<Item = Place> + Clone {
    let other = |change: Change| if let Change::Swap(other) = change { Some(other) } else { None };
    changes.iter().flat_map(move |&(place, change)| other(change).into_iter().chain([place]))
}
