//! The wind presses on bodies, and fans stir it.

use std::cell::OnceCell;

use glam::Vec2;
use siltwater_kernels::base::settings::pass_length;
use siltwater_profiling::Stage;

use crate::base::angle::rotation_of;
use crate::base::ray::Ray;
use crate::base::shape::cell_at;
use crate::base::workers::Workers;
use crate::state::State;
use crate::systems::bodies::{Control, RigidBody};
use crate::systems::wind::{ROUSED, STIRRED};

/// The pressure of a wind of 1 on a face. It is forty times that of real air, or no sail would move its boat.
const WIND_PRESSURE: f32 = 0.04;
/// The wind is read so many cells before a face, and further by this share of the body's radius, up to the third figure.
/// Nearer in it has already turned aside.
const UPWIND: [f32; 3] = [4.0, 0.75, 24.0];
/// A slower wind presses on nothing, in cells a step.
const FAINT: f32 = 0.02;
/// Stirred air wakes a body that it presses with this share of its weight.
const ROUSING: f32 = 0.1;
/// A body that the host or a joint turns is a fan if its rim is faster than this.
const FAN_SPEED: f32 = 0.15;
/// A body of a smaller radius slips between the squares of the wind.
const SMALLEST_STIRRER: f32 = 6.0;

impl State {
    /// A fan stirs the air anywhere. Any other body that moves does so only where there is gas to show it.
    pub(super) fn stir_by_bodies(&mut self) {
        let driven = self.bodies.iter().filter(|body| body.traits.control != Control::Dynamic);
        let links = self.bodies.joints.links.iter().filter(|link| link.joint.motor.is_some());
        let motored = links.flat_map(|link| link.bodies).flatten().filter_map(|id| self.bodies.find(id).ok());
        let is_fan = |body: &&RigidBody| {
            body.pose.spin.abs() * body.form.radius > FAN_SPEED
                && body.state.wet_outline < 0.5
                && !body.is_paused
                && !body.is_sensor()
        };
        for body in driven.chain(motored).filter(is_fan) {
            self.grid.chunks_in(body.bounds(&body.pose, 4.0)).for_each(|id| self.wind.rouse(id, STIRRED));
        }
        let moves = |body: &&RigidBody| {
            Vec2::from(body.pose.velocity).length() > FAINT
                && body.form.radius > SMALLEST_STIRRER
                && !body.is_paused
                && !body.is_sensor()
        };
        for body in self.bodies.iter().filter(moves) {
            let chunks = || self.grid.chunks_in(body.bounds(&body.pose, 0.0));
            if chunks().any(|id| self.grid.has_lively_gas(id)) {
                chunks().for_each(|id| self.wind.rouse(id, ROUSED));
            }
        }
    }

    /// The force of the wind on the faces that it blows against, and its torque.
    fn wind_on(&self, body: &RigidBody) -> (Vec2, f32) {
        let rotation = rotation_of(body.pose.angle);
        let reach = (UPWIND[0] + UPWIND[1] * body.form.radius).min(UPWIND[2]);
        let (mut force, mut torque) = (Vec2::ZERO, 0.0);
        for edge in &body.form.coarse.edges {
            let (arm, normal) = (rotation.rotate(edge.middle), rotation.rotate(edge.normal));
            let start = Vec2::from(body.pose.position) + arm + normal;
            let Some(wind) = self.wind.at(&self.grid, cell_at(self.grid.inside(start + normal * reach))) else {
                continue;
            };
            // Still air does not slow a body.
            let closing = -wind.dot(normal) + body.pose.velocity_at(arm).dot(normal).min(0.0);
            let is_open = |place: [i32; 2]| !self.grid.interior().contains(place) || self.grid.matter_at(place).1 < 0.5;
            if closing > FAINT
                && is_open(cell_at(start))
                && Ray::ahead(start, normal, reach).all(|entered| is_open(entered.place))
            {
                let push = normal * (-WIND_PRESSURE * self.settings.air_resistance * closing * closing * edge.length);
                (force, torque) = (force + push, torque + arm.perp_dot(push));
            }
        }
        (force, torque)
    }

    /// For one pass of the bodies. A steady wind wakes none, so one that it has blown against a wall can sleep.
    pub(crate) fn blow_bodies(&mut self, workers: &Workers) {
        if self.wind.gusts.is_empty() {
            return;
        }
        let _zone = workers.timers.zone(Stage::Wind);
        let pass = pass_length(&self.body_settings());
        let gusts = Vec::from_iter(self.wind.gusts.iter().map(|(&id, gust)| (id, gust, OnceCell::new())));
        for slot in 0..self.bodies.slots.len() {
            let is_free = |body: &&RigidBody| {
                body.traits.control == Control::Dynamic && body.walker.is_none() && !body.is_sensor() && !body.is_paused
            };
            let Some(body) = self.bodies.slots[slot].as_ref().filter(is_free) else { continue };
            let id = self.grid.locate(cell_at(self.grid.inside(body.pose.position.into()))).0;
            let Ok((_, gust, peak)) = gusts.binary_search_by_key(&id, |own| own.0).map(|nth| &gusts[nth]) else {
                continue;
            };
            if !body.is_awake() && gust.stirred == 0 {
                continue;
            }
            let peak: f32 = *peak.get_or_init(|| gust.peak());
            let weight = body.mass() * self.gravity.at(body.pose.position.into()).length();
            let most = WIND_PRESSURE * self.settings.air_resistance * peak * peak * 2.0 * body.form.radius;
            let least = if body.is_awake() { 0.01 * ROUSING } else { ROUSING } * weight;
            if most <= least {
                continue;
            }
            let (force, torque) = self.wind_on(body);
            let Some(body) =
                self.bodies.slots[slot].as_mut().filter(|_| force.length() > least || torque.abs() > least)
            else {
                continue;
            };
            if body.is_awake() {
                body.add_impulse(force * pass, torque * pass);
            } else {
                body.wake();
            }
        }
    }
}
