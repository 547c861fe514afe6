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
/// The cosine of the steepest face that a character walks on.
const STEEPEST: f32 = 0.65;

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
            if own.body.walker.is_some() || other.is_some_and(|other| other.body.walker.is_some()) {
                self.tread(contact, (own, other), roughness);
            }
        }
    }

    /// A character grips what is under its feet, slips along all else, and does not bounce.
    fn tread(&self, contact: &mut Contact, (own, other): (&SolverBody, Option<&SolverBody>), roughness: f32) {
        let (upper, sign) = if contact.normal.y > 0.0 { (Some(own), -1.0) } else { (other, 1.0) };
        let walker = upper
            .filter(|_| contact.normal.y.abs() > STEEPEST)
            .and_then(|upper| Some((upper.body, upper.body.walker?)));
        contact.friction = 0.0;
        contact.restitution = 0.0;
        if let Some((body, walker)) = walker {
            let pace = walker.pace(body.state.submerged_fraction) * pass_length(self.settings);
            contact.friction = walker.character.traction * roughness.sqrt();
            contact.belt = sign * pace * contact.normal.perp().x.signum();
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
