//! Turns cells into specks, and lets pushes and sources throw matter into the air.

use glam::Vec2;
use siltwater_kernels::base::random::Dice;
use siltwater_kernels::base::settings::{FASTEST_FLIGHT, top_speed};
use siltwater_kernels::cell::{Cell, Nature, Place, QUANTUM};
use siltwater_kernels::solvers::bulk;
use siltwater_kernels::solvers::flight::Speck;

use crate::base::emitter::Emitter;
use crate::base::materials::MaterialId;
use crate::base::order::sort_by_number;
use crate::base::ray::Ray;
use crate::base::shape::centre_of;
use crate::grid::quanta;
use crate::state::State;
use crate::systems::flight::{MOST_FLYING, Throw};

/// The cells of open way that matter needs to take off. With fewer, it would land in the same pass.
pub(super) const RUN_UP: f32 = 3.0;
/// The share of its speed by which liquid frays as it takes off. Else it would fly in rows, as it lay.
const FRAYING: f32 = 0.015;
/// A source whose matter would rise so many cells throws it. In the grid a rising jet thickens as it slows, comes under
/// pressure, and bursts to all sides.
const LEAST_RISE: f32 = 4.0;
/// The most liquid in one speck from a source.
const DROP: f32 = 0.5;

/// From -1 to 1 along each axis.
pub(super) fn scatter(dice: Dice) -> Vec2 {
    Vec2::new(dice.with(1).unit(), dice.with(2).unit()) * 2.0 - 1.0
}

impl State {
    /// From -1 to 1 along each axis, by chance.
    pub(crate) fn scatter_at(&self, place: Place) -> Vec2 {
        scatter(Dice::new(self.seed, self.steps).at(place))
    }

    /// Whether matter with this velocity would rather fly. The grid caps the sum over both axes of a liquid.
    pub(crate) fn outruns_grid(&self, velocity: Vec2) -> bool {
        velocity.abs().element_sum() > top_speed(&self.settings)
    }

    fn has_open_way(&self, Throw { place, velocity }: Throw) -> bool {
        Ray::ahead(centre_of(place), velocity, RUN_UP).all(|entered| self.grid.is_airy(entered.place))
    }

    /// Launches a cell's matter if it has an open way, and says whether it did.
    pub(crate) fn try_launch(&mut self, throw: Throw) -> bool {
        self.has_open_way(throw) && self.launch(throw)
    }

    /// Launches those of `throws` that have an open way, or get one as others go. The rest are left in the list.
    pub(crate) fn throw(&mut self, throws: &mut Vec<Throw>, origin: Vec2) {
        let lead = |throw: &Throw| (centre_of(throw.place) - origin).dot(throw.velocity.normalize_or_zero());
        sort_by_number(throws, |throw| -((lead(throw) * 16.0) as i64));
        throws.retain(|&throw| !self.try_launch(throw));
    }

    /// Sets a thick mass of grains going without taking it out of the grid.
    pub(crate) fn throw_in_bulk(&mut self, throws: &[Throw]) {
        let mut last_patch = None;
        for &Throw { place, velocity } in throws {
            self.grid.set_velocity(place, velocity.clamp_length_max(bulk::FASTEST).into());
            let patch = Some(place.map(|along| along as usize / bulk::PATCH));
            if std::mem::replace(&mut last_patch, patch) != patch {
                self.bulk.loosen_around(&self.grid, place);
            }
        }
    }

    pub(crate) fn launch(&mut self, Throw { place, velocity }: Throw) -> bool {
        let Some((chunk, index)) = self.grid.find(place).filter(|_| self.specks.flying.count() < MOST_FLYING) else {
            return false;
        };
        let Cell { com, shade, carried, .. } = chunk.get(index);
        let flows = chunk.phase_at(index).flows();
        for (material, mut left) in chunk.contents(index) {
            let mut dice = Dice::new(self.seed, self.steps).at(place).with(material.into());
            while left > 0.0 {
                let fill = left.min(1.0);
                let fraying = if flows { scatter(dice) } else { Vec2::ZERO };
                let position =
                    centre_of(place) + (Vec2::from(com) + fraying * 0.3).clamp(Vec2::splat(-0.49), Vec2::splat(0.49));
                let velocity = (velocity + fraying * (FRAYING * velocity.length())).clamp_length_max(FASTEST_FLIGHT);
                self.specks.flying.push(Speck { position, velocity, fill, material, shade, carried });
                (left, dice) = (left - fill, dice.with(3));
            }
        }
        self.grid.lift(place);
        true
    }

    /// Whether a source at `place` throws its matter: faster than the grid, or well up into the air.
    fn throws(&self, place: Vec2, velocity: Vec2) -> bool {
        let (down, gravity) = self.gravity.at(place).normalize_and_length();
        let rise = -velocity.dot(down);
        self.outruns_grid(velocity) || (gravity > 0.0 && rise > (2.0 * gravity * LEAST_RISE).sqrt())
    }

    /// Lets such a source emit `due` quanta straight into the air, and returns what is left.
    pub(crate) fn spray(&mut self, emitter: &Emitter, material: MaterialId, due: u64, dice: Dice) -> u64 {
        let Some(velocity) =
            emitter.velocity.map(Vec2::from).filter(|&velocity| self.throws(emitter.shape.centre.into(), velocity))
        else {
            return due;
        };
        let velocity = velocity.clamp_length_max(FASTEST_FLIGHT);
        let is_mouth = |&place: &Place| self.grid.is_airy(place) && self.has_open_way(Throw { place, velocity });
        let mouth = Vec::from_iter(emitter.shape.cells(self.grid.interior()).filter(is_mouth));
        let flows = self.materials.table[usize::from(material.0)].phase.flows();
        let most = quanta(mouth.len() as f32 * velocity.length().max(1.0));
        let (sent, size) = if flows {
            (due.min(most), quanta(DROP))
        } else {
            (due.min(most) / quanta(1.0) * quanta(1.0), quanta(1.0))
        };
        let carried = self.carried_by_new(material, emitter.charge);
        let count = sent.div_ceil(size);
        if self.specks.flying.count() + count as usize > MOST_FLYING {
            return due;
        }
        for (nth, dice) in (0..count).map(|nth| (nth, dice.with(nth))) {
            let fill = (sent / count + u64::from(nth < sent % count)) as f32 * QUANTUM;
            let position = centre_of(mouth[dice.below(mouth.len())]) + scatter(dice.with(3)) * 0.49;
            let velocity = velocity + scatter(dice) * (0.5 * FRAYING * velocity.length());
            self.grid.ledger.add(material.0, fill);
            self.specks.flying.push(Speck {
                position,
                velocity,
                fill,
                material: material.0,
                shade: dice.bits() as u8,
                carried,
            });
        }
        due - sent
    }
}
