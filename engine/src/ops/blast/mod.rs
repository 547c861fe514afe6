//! Digs and blasts: they break what is soft enough, and a blast then throws it.

mod cover;
mod exposure;
mod plume;

use glam::Vec2;
use siltwater_kernels::cell::material::Material;
use siltwater_kernels::cell::{Nature, Place};

use super::fracture::Tally;
use crate::base::cell_set::CellSet;
use crate::base::order::sort_by_number;
use crate::base::region::Target;
use crate::base::shape::{cell_at, centre_of, sides_of};
use crate::state::State;
use crate::systems::bodies::{Chip, RigidBody};
use crate::systems::flight::Throw;

/// Matter that a blast drives into the ground comes out again, as from a real crater: with this share of its speed,
/// and leaning outwards by up to this much.
const EJECTION: f32 = 0.5;
const SPLAY: f32 = 0.9;
/// The share by which the velocity of what flies differs from cell to cell. Else it would fly in rings and spokes.
const ROUGHNESS: f32 = 0.12;

#[derive(Clone, Copy)]
pub(super) struct Burst<'a> {
    pub(super) target: Target<'a>,
    pub(super) strength: f32,
    /// A blast's strength fades to nothing at its rim, and a dig's is the same all over.
    pub(super) is_blast: bool,
}

impl Burst<'_> {
    fn outward(&self, point: Vec2) -> Vec2 {
        point - self.target.centre()
    }

    fn fading(&self, point: Vec2) -> f32 {
        if self.is_blast { 1.0 - self.outward(point).length() / self.target.shape.half[0].max(0.5) } else { 1.0 }
    }

    fn impulse_at(&self, point: Vec2) -> Vec2 {
        self.outward(point).normalize_or_zero() * self.strength * self.fading(point)
    }

    pub(super) fn breaks(&self, material: &Material, point: Vec2) -> bool {
        self.strength != 0.0
            && self.strength.abs() * self.fading(point) >= material.hardness
            && self.target.contains(point)
    }
}

impl State {
    pub(super) fn break_ground(&mut self, burst: &Burst) -> CellSet {
        let exposed = self.exposed_to(burst);
        let area = burst.target.bounds();
        let mut tally = Tally::default();
        for place in exposed.iter() {
            if self.grid.matter_at(place).0.is_terrain() {
                self.break_cell(place, &mut tally);
            }
        }
        for id in Vec::from_iter(self.bodies.near(area).filter(|body| body.is_matter()).map(|body| body.id)) {
            let materials = self.materials.table.clone();
            let breaks = |chip: &Chip| {
                exposed.contains(cell_at(chip.position))
                    && burst.breaks(&materials[usize::from(chip.pixel.material)], chip.position)
            };
            self.chip_body(id, area, breaks).into_iter().for_each(|chip| self.break_chip(chip, &mut tally));
        }
        self.report_broken(&mut tally, cell_at(burst.target.centre()));
        exposed
    }

    pub(super) fn blast(&mut self, burst: &Burst) {
        // What is about to become a body must not be blown apart as cells, and what the blast cuts loose is thrown too.
        self.release_painted(burst.target.bounds());
        let cover = self.cover_from(burst);
        let mut exposed = self.break_ground(burst);
        self.release_pieces(burst.target.bounds());
        let is_hit =
            |place: Place| exposed.contains(place) || sides_of(place).into_iter().any(|side| exposed.contains(side));
        self.push_bodies(
            burst.target,
            is_hit,
            |point| burst.impulse_at(point) * cover.share_at(point),
            RigidBody::push,
        );
        let impulse_at = |point: Vec2| exposed.contains(cell_at(point)).then(|| burst.impulse_at(point));
        self.push_flying(impulse_at);
        self.push_fish(impulse_at);
        self.blast_air(burst.target, impulse_at);
        self.blast_gas(burst.target, impulse_at);

        let vent = self.vent(burst, &exposed);
        let primed = Vec::from_iter(
            exposed.iter().filter(|&place| self.prime(place, burst.impulse_at(centre_of(place)).length())),
        );
        primed.into_iter().for_each(|place| _ = exposed.remove(place));
        let mut throws = self.push_cells(exposed.iter(), |point| burst.impulse_at(point));
        for throw in &mut throws {
            throw.velocity += self.scatter_at(throw.place) * (ROUGHNESS * throw.velocity.length());
        }
        self.throw(&mut throws, burst.target.centre());
        self.eject(burst, vent, throws);
        self.raise_plume(burst);
    }

    /// The way in which a blast finds most air, or else up.
    fn vent(&self, burst: &Burst, exposed: &CellSet) -> Vec2 {
        let airy = exposed.iter().filter(|&place| self.grid.is_airy(place));
        let sum: Vec2 = airy.map(|place| burst.outward(centre_of(place)).normalize_or_zero()).sum();
        if sum.length() > 1.0 { sum.normalize() } else { -self.gravity.at(burst.target.centre()).normalize_or_zero() }
    }

    /// Throws matter that has no open way outwards through the vent, from the top down.
    fn eject(&mut self, burst: &Burst, vent: Vec2, mut throws: Vec<Throw>) {
        sort_by_number(&mut throws, |throw| -((burst.outward(centre_of(throw.place)).dot(vent) * 16.0) as i64));
        for Throw { place, velocity } in throws.into_iter().filter(|_| vent != Vec2::ZERO) {
            let (way, speed) = velocity.normalize_and_length();
            let ways = [(vent + way.reject_from_normalized(vent) * SPLAY).normalize(), vent];
            _ = ways.into_iter().any(|way| self.try_launch(Throw { place, velocity: way * (EJECTION * speed) }));
        }
    }
}
