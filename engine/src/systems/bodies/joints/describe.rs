//! How a host describes a joint.

use std::f32::consts::PI;

use crate::base::error::{COORDINATES, Error, Result, VELOCITIES, check_range};
use crate::systems::bodies::thrust::FORCES;

const AMOUNTS: [f32; 2] = [0.0, FORCES[1]];

/// A name, any values that are given for it, their range, and the kinds that have it.
pub(crate) type Field<'a> = (&'a str, &'a [f32], [f32; 2], &'a [JointKind]);

/// The kinds of [`Joint`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum JointKind {
    /// The two turn about a point.
    Hinge,
    /// Two points get no further apart than its length.
    Rope,
    /// Two points are drawn to its length.
    Spring,
    /// The second slides along a line of the first, and does not turn.
    Slider,
    /// The two move as one.
    Weld,
}

impl JointKind {
    pub(crate) const ALL: [Self; 5] = [Self::Hinge, Self::Rope, Self::Spring, Self::Slider, Self::Weld];

    /// The name in scenes and reports.
    pub fn name(self) -> &'static str {
        ["hinge", "rope", "spring", "slider", "weld"][self as usize]
    }

    /// Whether it runs from one point to another. The bodies of any other kind do not collide.
    pub(crate) fn has_length(self) -> bool {
        matches!(self, Self::Rope | Self::Spring)
    }
}

/// A joint to be added to a world. Its points are in the world, as the bodies lie then.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joint {
    pub(crate) kind: JointKind,
    /// On the first side, and on the second.
    pub(crate) ends: [[f32; 2]; 2],
    pub(crate) axis: [f32; 2],
    pub(crate) limits: Option<[f32; 2]>,
    /// The speed, and the most force.
    pub(crate) motor: Option<[f32; 2]>,
    pub(crate) strength: Option<f32>,
    pub(crate) length: Option<f32>,
    pub(crate) stiffness: Option<f32>,
    pub(crate) damping: Option<f32>,
    pub(crate) friction: Option<f32>,
}

impl Joint {
    pub(crate) fn new(kind: JointKind, ends: [[f32; 2]; 2]) -> Self {
        let limits = None;
        let motor = None;
        let axis = [1.0, 0.0];
        Self {
            kind,
            ends,
            axis,
            limits,
            motor,
            strength: None,
            length: None,
            stiffness: None,
            damping: None,
            friction: None,
        }
    }

    /// The two turn about a point.
    pub fn hinge(at: impl Into<[f32; 2]>) -> Self {
        Self::new(JointKind::Hinge, [at.into(); 2])
    }

    /// A rope from a point of the first side to one of the second. It weighs nothing, and passes through all.
    pub fn rope(from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>) -> Self {
        Self::new(JointKind::Rope, [from.into(), to.into()])
    }

    /// A spring between a point on each side. Unless it is given a stiffness, its bodies swing once in 240 steps.
    pub fn spring(from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>) -> Self {
        Self::new(JointKind::Spring, [from.into(), to.into()])
    }

    /// The second side slides along a line through a point.
    pub fn slider(at: impl Into<[f32; 2]>, axis: impl Into<[f32; 2]>) -> Self {
        Self { axis: axis.into(), ..Self::new(JointKind::Slider, [at.into(); 2]) }
    }

    /// The two move as one.
    pub fn weld(at: impl Into<[f32; 2]>) -> Self {
        Self::new(JointKind::Weld, [at.into(); 2])
    }

    /// How far a hinge may turn from where it starts, within ±π, or a slider may go.
    #[must_use]
    pub fn with_limits(self, least: f32, most: f32) -> Self {
        Self { limits: Some([least, most]), ..self }
    }

    /// Drives a hinge or a slider at a speed, with a torque or a force up to `most`. At a speed of 0 it is a brake.
    #[must_use]
    pub fn with_motor(self, speed: f32, most: f32) -> Self {
        Self { motor: Some([speed, most.clamp(f32::NEG_INFINITY, FORCES[1])]), ..self }
    }

    /// The force that breaks it.
    #[must_use]
    pub fn with_strength(self, force: f32) -> Self {
        Self { strength: Some(force), ..self }
    }

    /// The length of a rope or a spring, in the place of the distance between its ends.
    #[must_use]
    pub fn with_length(self, length: f32) -> Self {
        Self { length: Some(length), ..self }
    }

    /// A spring's force for each cell that it is stretched.
    #[must_use]
    pub fn with_stiffness(self, stiffness: f32) -> Self {
        Self { stiffness: Some(stiffness), ..self }
    }

    /// A spring's force for each cell a step at which it is stretched. The default is a twentieth of the critical one.
    #[must_use]
    pub fn with_damping(self, damping: f32) -> Self {
        Self { damping: Some(damping), ..self }
    }

    /// What resists its motion, over its load: a torque for a hinge or a rope (0.05), and a force for a slider (0).
    #[must_use]
    pub fn with_friction(self, friction: f32) -> Self {
        Self { friction: Some(friction), ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        use JointKind::{Hinge, Rope, Slider, Spring};
        check_range("at", self.ends.as_flattened(), COORDINATES.map(|bound| 3.0 * bound))?;
        check_range("axis", &self.axis, COORDINATES)?;
        let motor = self.motor.as_slice().as_flattened().split_at(usize::from(self.motor.is_some()));
        let travel = if self.kind == Hinge { [-PI, PI] } else { COORDINATES };
        let fields: [Field; 8] = [
            ("limits", self.limits.as_slice().as_flattened(), travel, &[Hinge, Slider]),
            ("motor", motor.0, VELOCITIES, &[Hinge, Slider]),
            ("motor_force", motor.1, AMOUNTS, &[Hinge, Slider]),
            ("strength", self.strength.as_slice(), AMOUNTS, &JointKind::ALL),
            ("length", self.length.as_slice(), [0.0, 1e7], &[Rope, Spring]),
            ("stiffness", self.stiffness.as_slice(), AMOUNTS, &[Spring]),
            ("damping", self.damping.as_slice(), AMOUNTS, &[Spring]),
            ("friction", self.friction.as_slice(), [0.0, 1000.0], &[Hinge, Rope, Slider, Spring]),
        ];
        for (name, values, range, kinds) in fields {
            if !values.is_empty() && !kinds.contains(&self.kind) {
                return Err(Error::new(format!("a {} has no `{name}`", self.kind.name())));
            }
            check_range(name, values, range)?;
        }
        if glam::Vec2::from(self.axis).try_normalize().is_none() {
            return Err(Error::new("`axis` must have a direction"));
        }
        match self.limits {
            Some([least, most]) if least > most => {
                Err(Error::new(format!("`limits` must rise, and go from {least} to {most}")))
            }
            _ => Ok(()),
        }
    }
}
