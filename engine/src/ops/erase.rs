//! Takes things out of the world by area.

use glam::Vec2;
use siltwater_kernels::base::random::Dice;
use siltwater_kernels::solvers::fish::plane;

use crate::base::edit::Edit;
use crate::base::emitter::Emitter;
use crate::base::materials::MaterialId;
use crate::base::region::Target;
use crate::base::shape::{Shape, centre_of};
use crate::state::State;
use crate::systems::bodies::RigidBody;

impl State {
    /// Takes one material, or all that moves, from the cells and from the air.
    pub(super) fn scoop(&mut self, target: Target, material: Option<MaterialId>) {
        self.drain(&Emitter { material, ..Emitter::drain(target.shape) }, target, u64::MAX, Dice::new(0, 0));
        let is_wanted = |own: u8| material.is_none_or(|only| only.0 == own);
        self.specks.erase(&mut self.grid, |place, own| is_wanted(own) && target.contains(centre_of(place)));
    }

    pub(super) fn erase(&mut self, target: Target) {
        self.paint(&Edit::paint(MaterialId::AIR, target.shape), target);
        let is_met = |body: &&RigidBody| !body.is_matter() && body.has_pixel_in(target);
        for id in Vec::from_iter(self.bodies.near(target.bounds()).filter(is_met).map(|body| body.id)) {
            self.remove_body(id);
        }
        let shoal = &mut self.fish.shoal;
        for nth in (0..shoal.ids.len()).rev() {
            if target.contains(shoal.vector(plane::POSITION, nth)) {
                shoal.swap_remove(nth);
                self.fish.paused = 0;
            }
        }
        let interior = self.grid.interior();
        let meets = |shape: Shape| {
            let mut shared = shape.cells(target.bounds().clipped(interior));
            shared.any(|place| target.contains(centre_of(place))) || target.contains(shape.centre.into())
        };
        self.emitters.running.retain(|running| !meets(running.emitter.shape));
        self.forces.retain(|force| !meets(force.shape));
        if self.gravity.attractors.extract_if(.., |attractor| target.contains(Vec2::from(attractor.at))).count() > 0 {
            self.wake_all();
        }
        self.drop_empty_pins(target.bounds());
    }
}
