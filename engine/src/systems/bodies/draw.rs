//! Bodies in pictures, and between two steps.

use glam::Vec2;
use siltwater_kernels::cell::HEAT;
use siltwater_kernels::picture::{Style, heated};

use super::describe::{Control, Pose};
use super::placed::Placed;
use crate::base::canvas::Canvas;
use crate::base::shape::centre_of;
use crate::state::State;

impl State {
    /// See [`BodyView::pose_between`](crate::BodyView::pose_between). Without a fraction it is the body's own.
    pub(crate) fn shown_pose(&self, body: &Placed, fraction: Option<f32>) -> Pose {
        let (pose, stride) = (body.pose, u64::from(self.settings.stride));
        let Some(fraction) =
            fraction.filter(|_| body.traits.control != Control::Host && !body.is_paused && self.steps > 0)
        else {
            return pose;
        };
        // A pass takes a dynamic body through all of its steps at once.
        let ahead =
            if body.traits.control == Control::Dynamic { self.steps.next_multiple_of(stride) - self.steps } else { 0 };
        let lag = ahead as f32 + 1.0 - if fraction > 0.0 { fraction.min(1.0) } else { 0.0 };
        let position = Vec2::from(pose.position) - Vec2::from(pose.velocity) * lag;
        Pose { position: position.into(), angle: pose.angle - pose.spin * lag, ..pose }
    }

    pub(crate) fn draw_bodies(&self, style: &Style, fraction: Option<f32>, canvas: &mut Canvas) {
        self.bodies.draw_joints(canvas, self.grid.bounds());
        for body in self.bodies.iter() {
            let pose = self.shown_pose(body, fraction);
            let area = body.bounds(&pose, 1.0).clipped(canvas.viewport);
            if !body.is_matter() {
                let (cover, opacity) = (body.cover_in(&pose), if body.is_sensor() { 0.4 } else { 1.6 });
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
