//! A body during one pass, in cells and passes.

use glam::Vec2;
use parry2d::bounding_volume::Aabb;
use parry2d::math::{Pose as Frame, Rotation};
use siltwater_kernels::base::settings::FASTEST_BODY;

use crate::base::angle::rotation_of;
use crate::systems::bodies::describe::{Control, Pose};
use crate::systems::bodies::form::Form;
use crate::systems::bodies::properties::BodyProperties;
use crate::systems::bodies::rigid_body::{EARLINESS, RigidBody};

/// The greatest speed at which an overlap is undone, in cells a step.
pub(super) const EXTRACTION: f32 = 0.25;

/// A velocity and a spin, or a change of both.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Twist {
    pub(super) linear: Vec2,
    pub(super) angular: f32,
}

impl Twist {
    pub(super) fn at(self, arm: Vec2) -> Vec2 {
        self.linear + arm.perp() * self.angular
    }

    pub(super) fn plus(self, other: Self, share: f32) -> Self {
        Self { linear: self.linear + other.linear * share, angular: self.angular + other.angular * share }
    }

    /// So that neither part takes a point within `radius` further than `most`.
    pub(super) fn capped(self, most: f32, radius: f32) -> Self {
        let turn = most / radius;
        Self { linear: self.linear.clamp_length_max(most), angular: self.angular.clamp(-turn, turn) }
    }
}

#[derive(Clone, Copy)]
pub(super) struct SolverBody<'a> {
    pub(super) body: &'a RigidBody,
    pub(super) form: &'a Form,
    pub(super) frame: Frame,
    pub(super) angle: f32,
    pub(super) twist: Twist,
    /// What gravity and matter add to it during the pass.
    pub(super) kick: Twist,
    /// Infinite unless the body is dynamic and in focus.
    pub(super) mass: f32,
    /// Its inertia over its mass. A disc has that of a true one, or a small one would roll too slowly.
    pub(super) gyration: f32,
    /// No point of it is further from its centre.
    pub(super) radius: f32,
    /// It keeps its angle.
    pub(super) is_locked: bool,
    /// It takes part in the pass.
    pub(super) is_awake: bool,
    /// The solver has taken it through the pass.
    pub(super) is_solved: bool,
}

impl<'a> SolverBody<'a> {
    /// `acceleration` is for a step. No body goes faster than [`FASTEST_BODY`], whatever it was given.
    pub(super) fn new(body: &'a RigidBody, [x, y, turn]: [f32; 3], pass: f32) -> Self {
        let Pose { position, angle, velocity, spin } = body.pose;
        let own = Twist { linear: Vec2::from(velocity) * pass, angular: spin * pass };
        let [cosine, sine] = rotation_of(angle).into();
        let frame = Frame::from_parts(position.into(), Rotation::from_cos_sin_unchecked(cosine, sine));
        let twist = own.capped(FASTEST_BODY * pass, body.form.radius);
        let driven = Self {
            body,
            form: &body.form,
            frame,
            angle,
            twist,
            kick: Twist::default(),
            mass: f32::INFINITY,
            gyration: body.form.disc.map_or(body.form.inertia / body.form.area, |radius| 0.5 * radius * radius),
            radius: body.form.radius,
            is_locked: body.properties().locked_rotation,
            is_awake: false,
            is_solved: false,
        };
        if body.is_paused {
            return Self { twist: Twist::default(), ..driven };
        }
        if body.traits.control != Control::Dynamic {
            return driven;
        }
        let BodyProperties { damping, spin_damping, locked_rotation, .. } = *body.properties();
        let capped = |twist: Twist| {
            Twist { angular: if locked_rotation { 0.0 } else { twist.angular }, ..twist }
                .capped(FASTEST_BODY * pass, body.form.radius)
        };
        let twist = capped(own);
        let mass = body.mass() + body.added_mass[0];
        let inertia = body.inertia() + body.added_mass[1];
        let [push_x, push_y, push_turn] = body.pending_impulse;
        let pushed = Twist { linear: Vec2::new(push_x, push_y) / mass, angular: push_turn / inertia };
        let kept = |lost: f32| if pass > 1.0 { (1.0 - lost) * (1.0 - lost) } else { 1.0 - lost };
        let damped = Twist { linear: twist.linear * kept(damping), angular: twist.angular * kept(spin_damping) };
        let wanted =
            capped(damped.plus(Twist { linear: Vec2::new(x, y), angular: turn }, pass * pass).plus(pushed, pass));
        let gyration = if body.added_mass == [0.0; 2] { driven.gyration } else { inertia / mass };
        Self { twist, kick: wanted.plus(twist, -1.0), mass, gyration, ..driven }
    }

    pub(super) fn is_dynamic(&self) -> bool {
        self.mass.is_finite()
    }

    pub(super) fn inertia(&self) -> f32 {
        self.mass * self.gyration
    }

    /// What an impulse at `arm` does to it.
    pub(super) fn answer(&self, arm: Vec2, impulse: Vec2) -> Twist {
        let turn = if self.is_locked { 0.0 } else { arm.perp_dot(impulse) };
        Twist { linear: impulse / self.mass, angular: turn / self.inertia() }
    }

    /// How far any point of it may get.
    pub(super) fn reach(&self) -> f32 {
        let Twist { linear, angular } = self.twist.plus(self.kick, 1.0);
        linear.length() + if self.is_disc() { 0.0 } else { angular.abs() * self.form.radius }
    }

    /// How far its centre goes if nothing holds it.
    pub(super) fn way(&self) -> Vec2 {
        self.twist.linear + self.kick.linear
    }

    pub(super) fn is_disc(&self) -> bool {
        self.form.disc.is_some()
    }

    /// The rotation into the frame in which its contacts last. Those of a disc stay where they are as it turns.
    pub(super) fn back(&self) -> Vec2 {
        if self.is_disc() { Vec2::X } else { self.frame.rotation.inverse() * Vec2::X }
    }

    pub(super) fn bounds(&self, margin: f32) -> Aabb {
        let own = match self.form.disc {
            Some(radius) => Aabb::from_half_extents(self.frame.translation, Vec2::splat(radius + 0.5)),
            None => self.form.hull.bounds.transform_by(&self.frame),
        };
        Aabb::new(own.mins - margin, own.maxs + margin)
    }

    pub(super) fn heart(&self) -> Vec2 {
        self.frame * self.form.hull.heart
    }

    /// The pass of a body with nothing in its way.
    pub(super) fn fly(&mut self) {
        let way = self.twist.plus(self.kick, EARLINESS);
        self.frame.translation += way.linear;
        self.angle += way.angular;
        self.twist = self.twist.plus(self.kick, 1.0);
    }
}
