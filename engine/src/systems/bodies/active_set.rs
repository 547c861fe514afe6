//! Which bodies a pass looks at. One that sleeps with nothing awake near it is left out.

use glam::Vec2;
use siltwater_kernels::base::settings::{FASTEST_BODY, Settings, pass_length};

use super::Bodies;
use super::describe::Control;
use super::rigid_body::RigidBody;
use crate::base::shape::{Rect, cell_at};
use crate::grid::{ChunkId, Grid};

/// How far around itself a body takes notice of cells and bodies.
const NOTICE: f32 = 4.0;

/// Working memory.
#[derive(Default)]
pub(crate) struct ActiveSet {
    /// All false between passes.
    has_motion: Vec<bool>,
    with_motion: Vec<ChunkId>,
}

impl RigidBody {
    /// Whether it takes part in the next pass by itself.
    pub(crate) fn is_awake(&self) -> bool {
        match self.traits.control {
            _ if self.is_paused => false,
            Control::Dynamic => self.resting_under.is_none(),
            _ => self.still_steps == 0,
        }
    }

    fn vicinity(&self, way: f32) -> Rect {
        Rect::around(self.pose.position.into(), Vec2::splat(self.form.radius + NOTICE + way))
    }
}

impl Bodies {
    /// Marks those that are paused.
    pub(crate) fn note_paused(&mut self, grid: &Grid) {
        if grid.focused().is_none() {
            return;
        }
        for body in self.slots.iter_mut().flatten() {
            // The first two tests need no sine.
            let middle = cell_at(grid.inside(body.pose.position.into()));
            body.is_paused = grid.is_paused_at(middle)
                || (grid.meets_paused(body.vicinity(0.0)) && grid.meets_paused(body.bounds(&body.pose, 0.0)));
        }
    }
}

impl ActiveSet {
    /// Marks the bodies that are active, and says whether any is.
    pub(crate) fn update(&mut self, bodies: &mut Bodies, grid: &Grid, settings: &Settings) -> bool {
        let mut any = false;
        self.with_motion.extend(grid.may_move());
        for body in bodies.slots.iter_mut().flatten() {
            // What clings is read anew, or else a snapshot would need it.
            body.is_active = body.is_awake() || !(settings.sleep || body.is_paused);
            body.added_mass = [0.0; 2];
            if body.is_active {
                let speed = Vec2::from(body.pose.velocity).length()
                    + Vec2::from_slice(&body.pending_impulse).length() / body.mass();
                self.with_motion.extend(grid.chunks_in(body.vicinity(speed.min(FASTEST_BODY) * pass_length(settings))));
                any = true;
            }
        }
        if self.with_motion.is_empty() {
            return any;
        }
        self.has_motion.resize(grid.chunk_count(), false);
        self.with_motion.iter().for_each(|&id| self.has_motion[id] = true);
        let all = self.with_motion.iter().map(|&id| grid.area_of(id)).reduce(Rect::joined).unwrap_or_default();
        for body in bodies.slots.iter_mut().flatten().filter(|body| !body.is_active) {
            let area = body.vicinity(0.0);
            body.is_active = area.meets(all) && grid.chunks_in(area).any(|id| self.has_motion[id]);
            any |= body.is_active;
        }
        self.with_motion.drain(..).for_each(|id| self.has_motion[id] = false);
        any
    }
}
