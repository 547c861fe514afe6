//! Bodies in pictures, interpolated between two steps.

use glam::Vec2;
use siltwater_kernels::cell::HEAT;
use siltwater_kernels::picture::{Style, heated};

use super::Bodies;
use super::describe::{Control, Pose};
use super::rigid_body::RigidBody;
use crate::base::canvas::Canvas;
use crate::base::shape::centre_of;
use crate::grid::Grid;

/// A time between two steps, at which bodies are shown.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    pub(crate) steps: u64,
    pub(crate) stride: u64,
    /// From the step before the last, at 0, to the last, at 1.
    pub(crate) fraction: f32,
}

impl RigidBody {
    /// Its pose, interpolated.
    pub(crate) fn pose_at(&self, Moment { steps, stride, fraction }: Moment) -> Pose {
        let pose = self.pose;
        if self.traits.control == Control::Host || self.is_paused || steps == 0 {
            return pose;
        }
        // A pass takes a dynamic body through all of its steps at once.
        let ahead = if self.traits.control == Control::Dynamic { steps.next_multiple_of(stride) - steps } else { 0 };
        let lag = ahead as f32 + 1.0 - if fraction > 0.0 { fraction.min(1.0) } else { 0.0 };
        let lag = lag * (1.0 - self.stall);
        let position = Vec2::from(pose.position) - Vec2::from(pose.velocity) * lag;
        Pose { position: position.into(), angle: pose.angle - pose.spin * lag, ..pose }
    }
}

impl Bodies {
    /// Without a `moment`, each is drawn in its own pose.
    pub(crate) fn draw(&self, grid: &Grid, style: &Style, moment: Option<Moment>, canvas: &mut Canvas) {
        self.draw_joints(canvas, grid.bounds());
        for body in self.iter() {
            let pose = moment.map_or(body.pose, |moment| body.pose_at(moment));
            let area = body.bounds(&pose, 1.0).clipped(canvas.viewport);
            if !body.is_matter() {
                let cover = body.cover_in(&pose);
                let opacity = if body.is_sensor() { 0.4 } else { 1.6 };
                canvas.blend(area, body.traits.color, |point| opacity * cover(point));
                continue;
            }
            let find = body.pixel_finder_in(pose);
            for (place, at) in area.cells().map(|place| (place, find(centre_of(place)))) {
                if let Some(pixel) = body.form.pixel(at) {
                    canvas.tint(
                        place,
                        heated(style.view, pixel.color(style.materials), body.carried_at(at)[HEAT], style.ambient),
                        1.0,
                    );
                }
            }
        }
    }
}
