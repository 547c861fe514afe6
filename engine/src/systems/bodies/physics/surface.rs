//! The friction and the restitution of each contact.

use glam::Vec2;
use siltwater_kernels::base::settings::pass_length;
use siltwater_kernels::cell::Nature;

use super::contact::Contact;
use super::solver_body::SolverBody;
use crate::base::shape::cell_at;
use crate::grid::Grid;
use crate::systems::bodies::rules::Rules;

/// How far into a side its material is read.
const DEPTH: f32 = 0.5;
/// A one-way body bears what meets its top at less than this cosine, and is no deeper in it than the second figure.
const ONE_WAY: [f32; 2] = [0.7, 0.5];

impl Rules<'_> {
    /// The contacts are those of one pair. Without a second body, it is terrain.
    pub(super) fn dress(
        &self,
        contacts: &mut [Contact],
        (own, other): (&SolverBody, Option<&SolverBody>),
        grid: &Grid,
    ) {
        let [first, second] = [own, other.unwrap_or(own)].map(|solver_body| solver_body.body.properties());
        let frictions = [first, second].map(|body| body.friction.unwrap_or(self.surfaces.friction));
        let restitutions = [first, second].map(|body| body.restitution.unwrap_or(self.surfaces.restitution));
        let pass = pass_length(self.settings);
        for contact in contacts {
            let [start, end] = contact.points;
            let inward = contact.normal * DEPTH;
            let [near, far] = [0, 1].map(|side| start.arms[side].midpoint(end.arms[side]));
            let beyond = other.map_or_else(
                || self.roughness_of_ground(grid, far + inward),
                |other| self.roughness_of_body(other, far + inward),
            );
            let roughness = self.roughness_of_body(own, near - inward) * beyond;
            contact.friction = (frictions[0] * frictions[1] * roughness).sqrt();
            // Grains swallow a bounce.
            let most = if contact.yields_at.is_some() { self.surfaces.restitution } else { 1.0 };
            contact.restitution = restitutions[0].max(restitutions[1]).min(most);
            contact.belt = first.belt_speed * pass + other.map_or(0.0, |_| second.belt_speed * pass);
            if own.body.walker.is_some() || other.is_some_and(|other| other.body.walker.is_some()) {
                self.tread(contact, (own, other), roughness);
            }
        }
    }

    /// A character grips what is under its feet, slips along all else, and does not bounce.
    fn tread(&self, contact: &mut Contact, (own, other): (&SolverBody, Option<&SolverBody>), roughness: f32) {
        let stands = |side: Option<&SolverBody>, outward: Vec2| {
            let side = side?;
            side.body.walker.filter(|walker| walker.can_stand(outward.dot(side.frame.rotation * Vec2::Y)))
        };
        contact.friction = 0.0;
        contact.restitution = 0.0;
        if let Some(walker) = stands(Some(own), contact.normal).or_else(|| stands(other, -contact.normal)) {
            contact.friction = walker.character.traction * roughness.sqrt();
            contact.belt += walker.gait.pace * pass_length(self.settings);
        }
    }

    fn roughness_of_ground(&self, grid: &Grid, point: Vec2) -> f32 {
        let cell = grid.cell(cell_at(point));
        if cell.phase().is_fixed() { self.materials[usize::from(cell.material)].kinetic_friction } else { 1.0 }
    }

    fn roughness_of_body(&self, solver_body: &SolverBody, arm: Vec2) -> f32 {
        if !solver_body.body.is_matter() || solver_body.body.properties().friction.is_some() {
            return 1.0;
        }
        let pixel =
            solver_body.form.pixel(cell_at(solver_body.frame.rotation.inverse() * arm + solver_body.form.centre));
        pixel.map_or(1.0, |pixel| self.materials[usize::from(pixel.material)].kinetic_friction)
    }
}

/// Whether a contact of two bodies is void, since one of them is one-way.
pub(super) fn passes_one_way(contact: &Contact, [first, second]: [&SolverBody; 2]) -> bool {
    let passes = |platform: &SolverBody, other: &SolverBody, outward: Vec2| {
        platform.body.properties().one_way
            && (outward.dot(platform.frame.rotation * Vec2::NEG_Y) < ONE_WAY[0]
                || contact.points.iter().any(|point| point.gap < -ONE_WAY[1])
                || other.body.walker.is_some_and(|walker| walker.drops()))
    };
    passes(first, second, contact.normal) || passes(second, first, -contact.normal)
}
