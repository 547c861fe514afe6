//! The bodies' part of a step: sense the cells, then move.

use glam::Vec2;
use siltwater_kernels::Laws;
use siltwater_kernels::base::settings::{Settings, pass_length};
use siltwater_kernels::stencil::gravity::Gravity;
use siltwater_profiling::Stage;

use super::describe::{Control, Pose, wrapped};
use super::outline::Surroundings;
use super::rigid_body::RigidBody;
use super::rules::Rules;
use super::{Bodies, coupling};
use crate::base::angle::rotation_of;
use crate::base::event::{Event, EventKind};
use crate::base::order::sort_by_number;
use crate::base::workers::Workers;
use crate::grid::Grid;

/// The most bodies in one job.
const BATCH: usize = 32;

impl RigidBody {
    /// The change of velocity and of spin that gravity and matter ask for in a step.
    pub(super) fn acceleration(&self, gravity: &Gravity) -> [f32; 3] {
        let state = &self.state;
        let fall = gravity.at(self.pose.position.into()) * self.properties().gravity_scale;
        let change = (Vec2::from(state.force) + Vec2::from(state.drag)) / self.mass() + fall;
        [change.x, change.y, (state.torque + state.drag_torque) / self.inertia()]
    }

    /// Whether it is awake, and the host moves it.
    pub(crate) fn is_driven(&self) -> bool {
        self.traits.control != Control::Dynamic && self.is_awake()
    }
}

/// What a body presses on the ground with.
pub(crate) struct GroundLoad {
    pub(crate) point: Vec2,
    pub(crate) force: Vec2,
    /// Its body is awake.
    pub(crate) is_changing: bool,
}

impl Bodies {
    pub(crate) fn loads_on_terrain(&self, settings: &Settings) -> impl Iterator<Item = GroundLoad> + use<'_> {
        let pass = pass_length(settings);
        self.physics.loads_on_terrain().filter_map(move |(id, anchor, impulse)| {
            let body = self.find(id).ok()?;
            let force = rotation_of(body.pose.angle).rotate(impulse) / (pass * pass);
            Some(GroundLoad { point: body.pose.point_at(anchor), force, is_changing: body.is_awake() })
        })
    }

    /// Works out what the matter around each body that `is_due` does to it, in parallel.
    pub(crate) fn sense(
        &mut self,
        is_due: fn(&RigidBody) -> bool,
        world: &Surroundings,
        steps: u64,
        workers: &mut Workers,
        events: &mut Vec<Event>,
    ) {
        let Workers { pool, timers, .. } = workers;
        let crossings = siltwater_jobs::Mutex::new(Vec::new());
        let batch_size = pool.batch_size(self.slots.len(), BATCH);
        pool.for_each(self.slots.chunks_mut(batch_size), |batch| {
            let _zone = timers.zone(Stage::Buoyancy);
            for body in batch.iter_mut().flatten().filter(|body| is_due(body) && !body.is_paused) {
                let mut near = world.grid.chunks_in(body.bounds(&body.pose, 2.0)).filter_map(|id| world.grid.chunk(id));
                if body.resting_under.is_some()
                    && !near.any(|chunk| chunk.activity().running || chunk.activity().sleep_timer > 0)
                {
                    continue;
                }
                let was_submerged = body.state.is_submerged;
                coupling::sense(body, world);
                if body.state.is_submerged != was_submerged {
                    let kind = if was_submerged { EventKind::Surfaced } else { EventKind::Submerged };
                    crossings.lock().push(Event { body: Some(body.id), ..Event::after(steps, kind) });
                }
            }
        });
        let mut crossings = std::mem::take(&mut *crossings.lock());
        sort_by_number(&mut crossings, |event| event.body.map_or(-1, |id| id.rank()));
        events.extend(crossings);
    }

    /// Reads the terrain near the active bodies, and wakes those that it or the matter around them disturbs.
    pub(crate) fn survey(&mut self, grid: &mut Grid, gravity: &Gravity, settings: &Settings) {
        self.physics.survey(&mut self.slots, grid, gravity, settings);
    }

    /// Finds the contacts, and moves the dynamic bodies through one pass.
    pub(crate) fn step(
        &mut self,
        grid: &mut Grid,
        laws: Laws,
        steps: u64,
        workers: &mut Workers,
        events: &mut Vec<Event>,
    ) {
        let Laws { gravity, settings, materials, .. } = laws;
        let rules = Rules { gravity, settings, surfaces: &self.settings, materials };
        let mut report = |event: Event| events.push(Event { step: steps + 1, ..event });
        self.physics.step(&mut self.slots, &mut self.joints.links, grid, rules, workers, &mut report);
    }

    /// Scales the warm-start impulses for passes that are `ratio` times as long. The solver counts in cells and passes.
    pub(crate) fn change_pass(&mut self, ratio: f32) {
        let joints = self.joints.links.iter_mut().flat_map(|link| &mut link.impulses);
        joints.chain(self.physics.impulses_mut()).for_each(|impulse| *impulse *= ratio * ratio);
    }

    /// In every step, whatever the stride.
    pub(crate) fn move_kinematic(&mut self) {
        let is_moved = |body: &&mut RigidBody| body.traits.control == Control::Kinematic && !body.is_paused;
        for body in self.slots.iter_mut().flatten().filter(is_moved) {
            let share = 1.0 - body.stall;
            let position = (Vec2::from(body.pose.position) + Vec2::from(body.pose.velocity) * share)
                .clamp(Vec2::splat(-1e6), Vec2::splat(1e6));
            body.pose = wrapped(Pose {
                position: position.into(),
                angle: body.pose.angle + body.pose.spin * share,
                ..body.pose
            });
        }
    }
}
