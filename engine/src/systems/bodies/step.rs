//! The bodies' phase of a step: sense, then move. They cover their new cells at the start of the next.

use glam::Vec2;
use siltwater_kernels::base::settings::pass_length;
use siltwater_profiling::Stage;

use super::coupling;
use super::describe::{Control, Pose, wrapped};
use super::outline::Surroundings;
use super::rules::Rules;
use crate::base::event::{Event, EventKind};
use crate::state::State;
use crate::world::World;

/// The most bodies in one job.
const BATCH: usize = 32;

impl State {
    pub(crate) fn surroundings(&self) -> Surroundings<'_> {
        Surroundings {
            grid: &self.grid,
            materials: &self.materials.table,
            gravity: &self.gravity,
            settings: &self.bodies.settings,
            pass: pass_length(&self.settings),
        }
    }
}

impl World {
    pub(crate) fn step_bodies(&mut self) {
        if self.state.bodies.slots.is_empty() {
            return;
        }
        let zone = self.machinery.timers.zone(Stage::Bodies);
        if !(self.machinery.roster.call(&mut self.state) | std::mem::take(&mut self.state.bodies.has_lost)) {
            return;
        }
        drop(zone);
        self.sense_bodies();
        let _zone = self.machinery.timers.zone(Stage::Bodies);
        self.state.move_characters();
        let State { bodies, grid, gravity, settings, materials, events, steps, .. } = &mut self.state;
        let mut report = |event: Event| events.push(Event { step: *steps + 1, ..event });
        let rules = Rules { gravity, settings, surfaces: &bodies.settings, materials: &materials.table };
        bodies.physics.step(&mut bodies.slots, &mut bodies.joints.links, grid, rules, &mut report);
    }

    /// In every step, whatever the stride.
    pub(crate) fn move_kinematic_bodies(&mut self) {
        for body in self
            .state
            .bodies
            .slots
            .iter_mut()
            .flatten()
            .filter(|body| body.traits.control == Control::Kinematic && !body.is_paused)
        {
            let position = (Vec2::from(body.pose.position) + Vec2::from(body.pose.velocity))
                .clamp(Vec2::splat(-1e6), Vec2::splat(1e6));
            body.pose =
                wrapped(Pose { position: position.into(), angle: body.pose.angle + body.pose.spin, ..body.pose });
        }
    }

    fn sense_bodies(&mut self) {
        let mut slots = std::mem::take(&mut self.state.bodies.slots);
        let (world, timers, steps) = (self.state.surroundings(), &self.machinery.timers, self.state.steps);
        let events = siltwater_jobs::Mutex::new(Vec::new());
        let batch_size = self.machinery.crew.batch_size(slots.len(), BATCH);
        self.machinery.crew.for_each(slots.chunks_mut(batch_size), |batch| {
            let _zone = timers.zone(Stage::Buoyancy);
            for body in batch.iter_mut().flatten().filter(|body| body.is_alert && !body.is_paused) {
                let mut near = world.grid.chunks_in(body.bounds(&body.pose, 2.0)).filter_map(|id| world.grid.chunk(id));
                if body.resting_under.is_some()
                    && !near.any(|chunk| chunk.activity().running || chunk.activity().patience > 0)
                {
                    continue;
                }
                let was_submerged = body.state.is_submerged;
                coupling::sense(body, &world);
                if body.state.is_submerged != was_submerged {
                    let kind = if was_submerged { EventKind::Surfaced } else { EventKind::Submerged };
                    events.lock().push(Event { body: Some(body.id), ..Event::after(steps, kind) });
                }
            }
        });
        let mut events = std::mem::take(&mut *events.lock());
        events.sort_unstable_by_key(|event| event.body);
        self.state.events.extend(events);
        self.state.bodies.slots = slots;
    }
}
