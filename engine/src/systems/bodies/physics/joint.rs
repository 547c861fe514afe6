//! What a joint may do in a pass, and what it has borne.

use std::f32::consts::TAU;

use glam::Vec2;
use siltwater_kernels::base::settings::FASTEST_BODY;

use super::row::SUBSTEPS;
use super::solver_body::SolverBody;
use crate::base::angle::rotation_of;
use crate::systems::bodies::joints::{JointKind, Link};
use crate::systems::bodies::thrust::FORCES;

/// The friction of a hinge, and at the ends of a rope or a spring. It stills a bridge, and leaves a pendulum many swings.
const PIN_FRICTION: f32 = 0.05;
/// The most that a motor can press with before contacts give way, as the acceleration of its lighter side in cells a pass².
const STALL: f32 = 2.0;
/// The share of a rope's swing that friction may stop in a pass. Its bodies may have other ropes.
const MOST_STOPPED: f32 = 0.2;
/// A jerk counts as a force that lasts so many steps, whatever the stride.
const JERK_STEPS: f32 = 2.0;

impl Link {
    pub(super) fn slots(&self) -> [Option<usize>; 2] {
        self.bodies.map(|side| side.map(|id| id.index as usize))
    }

    pub(super) fn pair(&self) -> Option<[usize; 2]> {
        Some([self.slots()[0]?, self.slots()[1]?])
    }

    /// The most that its friction resists with.
    fn drag(&self) -> f32 {
        self.force
            * self.joint.friction.unwrap_or(if self.joint.kind == JointKind::Slider { 0.0 } else { PIN_FRICTION })
    }

    /// The most force or torque that its motor has. Any more would drive a body into what it is `pressed` against, so that
    /// is all that a motor of no stated force ever has.
    fn motor_force(&self, stated: f32, ends: &Ends, is_pressed: bool, pass: f32) -> f32 {
        let sides = ends.0.iter().filter_map(|(solver_body, _)| solver_body.as_ref());
        let stall = |side: &SolverBody| match self.joint.kind {
            JointKind::Hinge => side.inertia() / side.radius,
            _ => side.mass,
        };
        let most = sides.map(stall).fold(f32::INFINITY, f32::min) * STALL / (pass * pass);
        if is_pressed || stated >= FORCES[1] { stated.min(most) } else { stated }
    }

    /// The speed at which its motor would take the furthest point of a side to the greatest speed of a body.
    fn fastest_motor(&self, ends: &Ends) -> f32 {
        let sides = ends.0.iter().filter_map(|(solver_body, _)| solver_body.as_ref());
        let own =
            |side: &SolverBody| FASTEST_BODY / if self.joint.kind == JointKind::Hinge { side.radius } else { 1.0 };
        sides.map(own).sum()
    }

    /// The speed that its motor or its friction aims at, and the most force or torque for that, in cells and passes.
    pub(super) fn drive(&self, ends: &Ends, is_pressed: bool, pass: f32) -> [f32; 2] {
        let [speed, most] = self.joint.motor.filter(|motor| motor[1] > 0.0).unwrap_or([0.0, self.drag()]);
        let speed = speed.abs().min(self.fastest_motor(ends)).copysign(speed);
        [speed * pass, self.motor_force(most, ends, is_pressed, pass) * pass * pass]
    }

    /// Takes the impulses of the last substep of a pass.
    pub(super) fn learn(&mut self, impulses: [f32; 5], pass: f32) {
        self.impulses = if impulses.iter().all(|part| part.abs() < 1e15) { impulses } else { [0.0; 5] };
        self.force = self.load().length() * SUBSTEPS as f32 / (pass * pass);
    }

    /// The impulse on its second side in the last substep, along its axis and across it. A hinge's are the world's axes.
    fn load(&self) -> Vec2 {
        let [x, y, _, limit, motor] = self.impulses;
        Vec2::new(if self.joint.kind == JointKind::Hinge { x } else { limit + motor }, y)
    }

    /// Whether its motor has moved its sides in a pass at half its speed or more.
    pub(super) fn is_driving(&self, after: &[Option<SolverBody>], pass: f32) -> bool {
        let Some([speed, _]) = self.joint.motor.filter(|&[speed, most]| speed != 0.0 && most > 0.0) else {
            return false;
        };
        let ends = Ends::of(self, after);
        let [first, second] = ends.0.map(|(side, _)| side.map_or(0.0, |side| side.twist.angular));
        let axis = ends.rotations()[0].rotate(self.axes[0]);
        let reached = if self.joint.kind == JointKind::Hinge { second - first } else { ends.parting().dot(axis) };
        reached / (speed * pass) >= 0.5
    }

    /// Follows a limited hinge through a pass that its sides have taken.
    pub(super) fn note_angle(&mut self, solver_bodies: &[Option<SolverBody>]) {
        if self.joint.kind == JointKind::Hinge && self.joint.limits.is_some() {
            let angles = self
                .slots()
                .map(|slot| slot.and_then(|slot| solver_bodies[slot].as_ref()).map_or(0.0, |side| side.angle));
            self.angle = self.angle_at(angles.map(rotation_of)).clamp(-TAU, TAU);
        }
    }

    /// The impulse on its second side in the last substep, in the world.
    pub(super) fn last_impulse(&self, before: &[Option<SolverBody>]) -> Vec2 {
        let ends = Ends::of(self, before);
        let axis = match self.joint.kind {
            JointKind::Hinge | JointKind::Weld => Vec2::X,
            JointKind::Slider => ends.rotations()[0].rotate(self.axes[0]),
            JointKind::Rope | JointKind::Spring => ends.span().normalize_or_zero(),
        };
        axis.rotate(self.load())
    }

    /// The force of the jerk that it had to stop in a pass. The solver tells only of its last substep, when that is over.
    pub(super) fn jerk(&self, before: &[Option<SolverBody>], pass: f32) -> f32 {
        let ends = Ends::of(self, before);
        let (along, distance) = ends.span().normalize_and_length();
        let parting = ends.parting();
        let stopped = match self.joint.kind {
            JointKind::Hinge | JointKind::Weld => parting,
            JointKind::Slider => {
                let axis = ends.0[1].0.map_or(Vec2::X, |solver_body| solver_body.frame.rotation * self.axes[1]);
                // The first side's own point under the second.
                let swept =
                    ends.0[0].0.map_or(Vec2::ZERO, |solver_body| ends.span().perp() * solver_body.twist.angular);
                (parting - swept).reject_from_normalized(axis)
            }
            JointKind::Rope if self.joint.length.is_some_and(|length| distance + parting.dot(along) >= length) => {
                along * parting.dot(along).max(0.0)
            }
            _ => Vec2::ZERO,
        };
        let (way, speed) = stopped.normalize_and_length();
        (speed / (ends.give(way) * pass * JERK_STEPS)).min(1e15)
    }

    /// The friction at the ends of a rope or a spring, as a force across it.
    pub(super) fn resist_swing(&self, solver_bodies: &mut [Option<SolverBody>], pass: f32) {
        let ends = Ends::of(self, solver_bodies);
        let (across, length) = ends.span().perp().normalize_and_length();
        let most = 2.0 * self.drag() * pass * pass / length.max(1.0);
        let impulse = (MOST_STOPPED * ends.parting().dot(across) / ends.give(across)).clamp(-most, most);
        for ((slot, (_, arm)), sign) in self.slots().into_iter().zip(ends.0).zip([1.0, -1.0]) {
            if let Some(solver_body) = slot.and_then(|slot| solver_bodies[slot].as_mut()) {
                solver_body.kick = solver_body.kick.plus(solver_body.answer(arm, across), impulse * sign);
            }
        }
    }
}

/// Each side's body, with the arm to its end. The world's is from the origin.
pub(super) struct Ends<'a>(pub(super) [(Option<SolverBody<'a>>, Vec2); 2]);

impl<'a> Ends<'a> {
    pub(super) fn of(link: &Link, solver_bodies: &[Option<SolverBody<'a>>]) -> Self {
        Self([0, 1].map(|side| {
            let end = Vec2::from(link.joint.ends[side]);
            let solver_body = link.slots()[side].and_then(|slot| solver_bodies[slot]);
            (solver_body, solver_body.map_or(end, |solver_body| solver_body.frame.rotation * end))
        }))
    }

    pub(super) fn rotations(&self) -> [Vec2; 2] {
        self.0.map(|(solver_body, _)| solver_body.map_or(Vec2::X, |solver_body| solver_body.frame.rotation * Vec2::X))
    }

    pub(super) fn span(&self) -> Vec2 {
        let [from, to] =
            self.0.map(|(solver_body, arm)| solver_body.map_or(arm, |solver_body| solver_body.frame.translation + arm));
        to - from
    }

    /// The velocity of the second from the first.
    fn parting(&self) -> Vec2 {
        let [from, to] =
            self.0.map(|(solver_body, arm)| solver_body.map_or(Vec2::ZERO, |solver_body| solver_body.twist.at(arm)));
        to - from
    }

    /// What an impulse of 1 along a way does to that.
    fn give(&self, way: Vec2) -> f32 {
        self.0
            .iter()
            .filter_map(|&(solver_body, arm)| Some(solver_body?.answer(arm, way).at(arm).dot(way)))
            .sum::<f32>()
            .max(1e-12)
    }
}
