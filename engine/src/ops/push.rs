//! Impulses on matter in the grid and in flight, on bodies and on fish.

use glam::Vec2;
use siltwater_kernels::base::settings::{FASTEST_FLIGHT, top_speed};
use siltwater_kernels::cell::{Nature, Place};
use siltwater_kernels::solvers::fish::{self, plane};
use siltwater_kernels::solvers::flight::Speck;

use crate::base::angle::rotation_of;
use crate::base::region::Target;
use crate::base::shape::{cell_at, centre_of};
use crate::state::State;
use crate::systems::bodies::RigidBody;
use crate::systems::flight::Throw;

impl State {
    /// The same impulse on all matter in an area. Bodies get it by `hand_over`.
    pub(super) fn push(&mut self, target: Target, impulse: Vec2, hand_over: fn(&mut RigidBody, Vec2, f32)) {
        self.release_painted(target.bounds());
        self.push_bodies(target, |_| true, |_| impulse, hand_over);
        self.push_air(target, impulse);
        self.push_fish(|point| target.contains(point).then_some(impulse));
        self.push_flying(|point| target.contains(point).then_some(impulse));
        let mut throws = self.push_cells(target.cells(self.grid.interior()), |_| impulse);
        self.throw(&mut throws, target.centre());
    }

    /// Gives each pixel in an area the impulse of a cell there, in the bodies that have any that is hit.
    pub(super) fn push_bodies(
        &mut self,
        target: Target,
        is_hit: impl Fn(Place) -> bool,
        impulse_at: impl Fn(Vec2) -> Vec2,
        hand_over: fn(&mut RigidBody, Vec2, f32),
    ) {
        let area = target.bounds();
        for body in self.bodies.slots.iter_mut().flatten().filter(|body| body.may_reach(area)) {
            let centre = Vec2::from(body.pose.position);
            let rotation = rotation_of(body.pose.angle);
            let mut impulse = Vec2::ZERO;
            let mut turn = 0.0;
            let mut feels = false;
            for arm in
                body.pixels_near(area).map(|at| body.arm_of(rotation, at)).filter(|&arm| target.contains(centre + arm))
            {
                let own = impulse_at(centre + arm);
                impulse += own;
                turn += arm.perp_dot(own);
                feels = feels || is_hit(cell_at(centre + arm));
            }
            if feels {
                hand_over(body, impulse, turn);
            }
        }
    }

    /// A fish is as dense as water.
    pub(super) fn push_fish(&mut self, impulse_at: impl Fn(Vec2) -> Option<Vec2>) {
        let shoal = &mut self.fish.shoal;
        for nth in 0..shoal.ids.len() {
            if let Some(impulse) = impulse_at(shoal.vector(plane::POSITION, nth)) {
                let swim = (shoal.vector(plane::SWIM, nth) + impulse).clamp_length_max(fish::FASTEST);
                (shoal.numbers[plane::SWIM][nth], shoal.numbers[plane::SWIM + 1][nth]) = swim.into();
            }
        }
    }

    pub(super) fn push_flying(&mut self, impulse_at: impl Fn(Vec2) -> Option<Vec2>) {
        self.specks.update(
            |speck| impulse_at(speck.position).is_some(),
            |speck| {
                let material = &self.materials.table[usize::from(speck.material)];
                let change = impulse_at(speck.position).unwrap_or_default() / material.density;
                Some(Speck { velocity: (speck.velocity + change).clamp_length_max(FASTEST_FLIGHT), ..speck })
            },
        );
    }

    /// Gives each cell what the grid can carry, and returns those that would rather fly.
    pub(super) fn push_cells(
        &mut self,
        cells: impl Iterator<Item = Place>,
        impulse_at: impl Fn(Vec2) -> Vec2,
    ) -> Vec<Throw> {
        let mut throws = Vec::new();
        for place in cells {
            let cell = self.grid.cell(place);
            if cell.fill > 0.0 && cell.phase().is_movable() {
                let change = impulse_at(centre_of(place)) / self.materials.table[usize::from(cell.material)].density;
                let velocity = Vec2::from(cell.velocity) + change;
                let carried = velocity.clamp_length_max(top_speed(&self.settings));
                self.grid.set_velocity(place, carried.into());
                throws.extend(self.outruns_grid(velocity).then_some(Throw { place, velocity }));
            }
        }
        throws
    }
}
