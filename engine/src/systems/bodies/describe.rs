//! How a host describes a body, and what it reads back.

use std::f32::consts::{PI, TAU};

use glam::Vec2;

use super::mask::Mask;
use super::properties::BodyProperties;
use crate::base::angle::rotation_of;
use crate::base::error::{COORDINATES, Result, VELOCITIES, check_range};
use crate::base::materials::MaterialId;

/// Where a body is and how it moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Pose {
    /// Its centre of mass.
    pub position: [f32; 2],
    /// In radians, from +x towards +y.
    pub angle: f32,
    /// In cells a step.
    pub velocity: [f32; 2],
    /// In radians a step.
    pub spin: f32,
}

impl Pose {
    /// Upright and at rest.
    pub fn at(position: impl Into<[f32; 2]>) -> Self {
        Self { position: position.into(), ..Self::default() }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_range("position", &self.position, COORDINATES)?;
        check_range("angle", &[self.angle], COORDINATES)?;
        check_range("velocity", &self.velocity, VELOCITIES)?;
        check_range("spin", &[self.spin], VELOCITIES)
    }

    /// A point of the world from the centre, before turning.
    pub(crate) fn anchor_at(&self, point: Vec2) -> Vec2 {
        rotation_of(-self.angle).rotate(point - Vec2::from(self.position))
    }

    /// The place in the world of a point that is given in the frame of the body.
    pub(crate) fn point_at(&self, anchor: Vec2) -> Vec2 {
        Vec2::from(self.position) + rotation_of(self.angle).rotate(anchor)
    }

    /// The velocity of the point at `arm` from the centre.
    pub(crate) fn velocity_at(&self, arm: Vec2) -> Vec2 {
        Vec2::from(self.velocity) + arm.perp() * self.spin
    }
}

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Control {
    /// Gravity, matter and collisions. It needs the `rapier` feature.
    #[default]
    Dynamic,
    /// Nothing: it keeps its velocity and spin, whatever it meets.
    Kinematic,
    /// The host, which reads [`BuoyancyState`] and sets the pose between steps.
    Host,
}

/// How liquid lifts a body. In every mode the body displaces it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Buoyancy {
    /// By its pressure on the outline. Only in this mode does a hull float on the air in it. In a particle liquid, whose
    /// pressure does not reach under a body, it lifts as the next mode does.
    #[default]
    Pressure,
    /// By the weight of liquid at each point of a grid over the body.
    Sampled,
    /// By the submerged share of the area, at the centre of mass, with no torque. It reads fewer cells.
    Simple,
    /// Not at all, and it feels no drag.
    None,
}

/// A body to be added to a world.
#[derive(Clone, Debug)]
pub struct Body {
    pub(crate) mask: Mask,
    pub(crate) pose: Pose,
    pub(crate) traits: Traits,
    pub(crate) material: Option<MaterialId>,
}

/// What the parts of a carved body inherit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Traits {
    pub(crate) density: f32,
    pub(crate) control: Control,
    /// Or else the world's.
    pub(crate) buoyancy: Option<Buoyancy>,
    pub(crate) color: [u8; 3],
    pub(crate) properties: BodyProperties,
}

impl Traits {
    pub(crate) const DENSITIES: [f32; 2] = [0.001, 1000.0];
}

impl Body {
    /// A dynamic body of density 0.5, in the world's [mode](BuoyancySettings::mode).
    pub fn new(mask: Mask, pose: Pose) -> Self {
        let control = Control::Dynamic;
        let properties = BodyProperties::default();
        let traits = Traits { density: 0.5, control, buoyancy: None, color: [206, 132, 76], properties };
        Self { mask, pose, traits, material: None }
    }

    /// Makes it of a rigid material or a terrain, which gives it its density and its colour. It then burns, melts and
    /// breaks, and counts in the ledger.
    #[must_use]
    pub fn with_material(self, material: MaterialId) -> Self {
        Self { material: Some(material), ..self }
    }

    /// Its density relative to water, from 0.001 to 1000.
    #[must_use]
    pub fn with_density(self, density: f32) -> Self {
        Self { traits: Traits { density, ..self.traits }, ..self }
    }

    /// What moves it.
    #[must_use]
    pub fn with_control(self, control: Control) -> Self {
        Self { traits: Traits { control, ..self.traits }, ..self }
    }

    /// How liquid lifts it.
    #[must_use]
    pub fn with_buoyancy(self, buoyancy: Buoyancy) -> Self {
        Self { traits: Traits { buoyancy: Some(buoyancy), ..self.traits }, ..self }
    }

    /// Its red, green and blue in pictures.
    #[must_use]
    pub fn with_color(self, color: [u8; 3]) -> Self {
        Self { traits: Traits { color, ..self.traits }, ..self }
    }

    /// How it moves, and what it collides with.
    #[must_use]
    pub fn with_properties(self, properties: BodyProperties) -> Self {
        Self { traits: Traits { properties, ..self.traits }, ..self }
    }
}

siltwater_kernels::tunable! {
    /// How all bodies of a world meet liquid and each other.
    pub struct BuoyancySettings {
        /// How liquid lifts the bodies that have no mode of their own.
        pub mode: Buoyancy = Buoyancy::Pressure;
    } {
        /// The wet share of its outline from which a body counts as submerged.
        submersion_threshold: f32 = 0.25, [0, 1];
        /// The share of that threshold by which it must fall again before the body has surfaced.
        submersion_hysteresis: f32 = 0.5, [0, 1];
        /// The cells between two samples of the grid.
        sample_resolution: u32 = 4, [1, 255];
        /// The fewest samples along each side of the grid.
        min_samples: u32 = 4, [1, 255];
        /// The most samples along each side. It outranks the fewest.
        max_samples: u32 = 64, [1, 255];
        /// How far from a sample the surface is looked for, in cells. No sample counts as deeper.
        surface_search_radius: u32 = 128, [0, 16384];
        /// The depth up to which a sample's force grows, in heights of a sample. At 1 lift is the weight displaced.
        max_depth: f32 = 1.0, [0.01, 1000];
        /// Scales the liquid's force and torque.
        force_scale: f32 = 1.0, [0, 100];
        /// Whether liquid turns bodies.
        torque_enabled: bool = true, [0, 1];
        /// Scales the drag against the liquid's own velocity.
        damping_factor: f32 = 0.1, [0, 10];
        /// The friction of the bodies that have none of their own.
        friction: f32 = 0.5, [0, 10];
        /// The share of their closing speed that colliding bodies keep, unless they have their own.
        restitution: f32 = 0.1, [0, 1];
    }
}

/// What the matter around a body did to it in the last step.
///
/// To move a body yourself, add `(force + drag) / mass` and gravity to its velocity, and
/// `(torque + drag_torque) / inertia` to its spin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BuoyancyState {
    /// The share of its area that lies below the liquid beside it.
    pub submerged_fraction: f32,
    /// The share of its outline that is wet.
    pub wet_outline: f32,
    /// Whether its last event was [`Submerged`](crate::EventKind::Submerged).
    pub is_submerged: bool,
    /// The centre of the submerged area.
    pub submerged_centre: [f32; 2],
    /// The mean density of the liquid over that area.
    pub liquid_density: f32,
    /// The liquid's force alone.
    pub lift: [f32; 2],
    /// The force of liquid and grains, less what it takes to move the liquid that clings to the body.
    pub force: [f32; 2],
    /// The torque of those forces about the centre of mass.
    pub torque: f32,
    /// The force of drag.
    pub drag: [f32; 2],
    /// The torque of drag.
    pub drag_torque: f32,
}

/// One point of a body's sample grid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BuoyancySample {
    /// From the centre of mass, before turning.
    pub local_offset: [f32; 2],
    /// In the world.
    pub position: [f32; 2],
    /// Its depth below the surface; negative above it, and zero with no liquid in reach.
    pub surface_distance: f32,
    /// The mean density of the liquid above it.
    pub liquid_density: f32,
    /// Whether it lies below the surface.
    pub is_submerged: bool,
}

/// With its angle from -π to π.
pub(crate) fn wrapped(pose: Pose) -> Pose {
    if pose.angle.abs() <= PI { pose } else { Pose { angle: (pose.angle + PI).rem_euclid(TAU) - PI, ..pose } }
}
