//! Lays bodies over the cells, and clears the matter from under them.

use glam::Vec2;
use siltwater_kernels::base::settings::pass_length;
use siltwater_kernels::cell::{Cover, Nature};
use siltwater_profiling::Stage;

use crate::base::gravity::down_at;
use crate::base::workers::Workers;
use crate::state::State;
use crate::systems::bodies::Stamps;

impl State {
    /// Brings the cover up to date with the bodies' poses.
    pub(crate) fn cover_cells(&mut self, work: &mut Stamps, workers: &mut Workers) {
        let pass = pass_length(&self.body_settings());
        let mut true_poses = Vec::new();
        for body in self.bodies.slots.iter_mut().flatten() {
            if let Some(pose) = body.foreseen_pose(&self.gravity, pass) {
                true_poses.push((body.id.index as usize, std::mem::replace(&mut body.pose, pose)));
            }
        }
        self.lay_bodies(work, workers);
        for (slot, pose) in true_poses {
            self.bodies.slots[slot].iter_mut().for_each(|body| body.pose = pose);
        }
    }

    fn lay_bodies(&mut self, work: &mut Stamps, workers: &mut Workers) {
        let settings = self.body_settings();
        if self.bodies.slots.is_empty()
            || !work.lay(&mut self.bodies, (&mut self.grid, &self.air.pockets), (&settings, self.passes.count), workers)
        {
            return;
        }
        let _zone = workers.timers.zone(Stage::Cover);
        self.carry_cargo(&work.moved);
        work.stale.iter().for_each(|&id| self.sweep_gas(id));
        let grid = &mut self.grid;
        let Stamps { stale, stamps, crowded, moved, .. } = work;
        let intruded = stamps[..stale.len()].iter().flat_map(|stamp| &stamp.intruded).copied();
        let pass = self.passes.count;
        for place in intruded.clone() {
            let (id, index) = grid.locate(place);
            let Some(cover) = grid.live(id).and_then(|chunk| chunk.cover()) else { continue };
            let is_due = cover.share[index] - cover.growth[index] < Cover::CRUSHING
                || (pass + index as u64 + place[1] as u64).is_multiple_of(RETRY_INTERVAL);
            if is_due && grid.matter_at(place).0.is_particle() && grid.has_exit(place) {
                grid.displace_particle(
                    place,
                    down_at(&self.gravity, place).0,
                    cover.velocity.each_ref().map(|plane| plane[index]),
                );
            }
        }
        for &slot in &*moved {
            let Some(body) = self.bodies.slots[slot].as_mut() else { continue };
            let has_jumped = body.has_jumped();
            let pose = body.pose;
            let speed = Vec2::from(pose.velocity).length() + pose.spin.abs() * body.form.radius;
            let is_own_motion = has_jumped && body.travel() < 1.0 + 2.0 * speed * pass_length(&settings);
            body.stamped = Some(pose);
            if has_jumped && self.grid.nearby(body.bounds(&pose, 1.0)).has_liquid {
                self.make_room_for(slot, is_own_motion, crowded);
            }
        }
        let grid = &mut self.grid;
        stamps[..stale.len()].iter().flat_map(|stamp| &stamp.opened).for_each(|&place| grid.prime(place));
        let mut failures = 0;
        for place in intruded {
            let is_sealed_in = grid.matter_at(place).0.flows() && grid.covered(place) >= Cover::SEALED;
            if is_sealed_in && grid.has_exit(place) && !grid.press_aside(place) && failures < MOST_FAILURES {
                failures += usize::from(!grid.displace_liquid(&[place], drop));
            }
        }
    }
}

/// The passes between two tries to find a place for a particle that is stuck under a body.
const RETRY_INTERVAL: u64 = 64;
/// After so many searches in a pass that leave liquid under a body, the rest waits.
const MOST_FAILURES: usize = 16;
