//! Which bodies a pass looks at. A sleeper with nothing astir near it is left out.

use glam::Vec2;
use siltwater_kernels::base::settings::{Settings, pass_length, top_body_speed};

use super::Bodies;
use super::describe::Control;
use super::placed::Placed;
use crate::base::shape::{Rect, cell_at};
use crate::grid::{ChunkId, Grid};

/// How far around itself a body takes notice of cells and bodies.
const NOTICE: f32 = 4.0;

/// Working memory.
#[derive(Default)]
pub(crate) struct Roster {
    /// All false between passes.
    is_stirred: Vec<bool>,
    stirred: Vec<ChunkId>,
}

impl Placed {
    /// Whether it takes part in the next pass by itself.
    pub(crate) fn is_astir(&self) -> bool {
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
        for body in self.slots.iter_mut().flatten().take_while(|_| grid.active().is_some()) {
            // The first two tests need no sine.
            let middle = cell_at(grid.inside(body.pose.position.into()));
            body.is_paused = grid.is_paused_at(middle)
                || (grid.meets_paused(body.vicinity(0.0)) && grid.meets_paused(body.bounds(&body.pose, 0.0)));
        }
    }
}

impl Roster {
    /// Marks the bodies that are alert, and says whether any is.
    pub(crate) fn update(&mut self, bodies: &mut Bodies, grid: &Grid, settings: &Settings) -> bool {
        let mut any = false;
        self.stirred.extend(grid.stirred());
        for body in bodies.slots.iter_mut().flatten() {
            // What clings is read anew, or else a snapshot would need it.
            (body.is_alert, body.clinging) = (body.is_astir() || !(settings.sleep || body.is_paused), [0.0; 2]);
            if body.is_alert {
                let speed =
                    Vec2::from(body.pose.velocity).length() + Vec2::from_slice(&body.urging).length() / body.mass();
                self.stirred
                    .extend(grid.chunks_in(body.vicinity(speed.min(top_body_speed(settings)) * pass_length(settings))));
                any = true;
            }
        }
        if self.stirred.is_empty() {
            return any;
        }
        self.is_stirred.resize(grid.chunk_count(), false);
        self.stirred.iter().for_each(|&id| self.is_stirred[id] = true);
        let all = self.stirred.iter().map(|&id| grid.area_of(id)).reduce(Rect::joined).unwrap_or_default();
        for body in bodies.slots.iter_mut().flatten().filter(|body| !body.is_alert) {
            let area = body.vicinity(0.0);
            body.is_alert = area.meets(all) && grid.chunks_in(area).any(|id| self.is_stirred[id]);
            any |= body.is_alert;
        }
        self.stirred.drain(..).for_each(|id| self.is_stirred[id] = false);
        any
    }
}
