//! A body in a world, with all that it remembers.

use std::sync::Arc;

use glam::Vec2;
use siltwater_kernels::cell::Carried;

use super::character::Walker;
use super::describe::{Buoyancy, BuoyancySettings, BuoyancyState, Control, Pose, Traits};
use super::form::Form;
use super::properties::BodyProperties;
use super::senses::Senses;
use crate::base::angle::rotation_of;
use crate::base::ids::BodyId;
use crate::base::shape::Rect;

/// A free body moves by this share of the pass's change of velocity. The lift of pressure is foreseen to match.
pub(super) const EARLINESS: f32 = 0.75;

/// What the host has last been told of a body.
#[derive(Clone, Copy, Default)]
pub(crate) struct Harm {
    /// The force that crushes it, or 0.
    pub(crate) crush: f32,
    pub(crate) is_buried: bool,
}

/// How long a body has moved without getting anywhere.
#[derive(Clone, Copy, Default)]
pub(crate) struct Dither {
    pub(crate) steps: u16,
    /// Its way in that time, and that of its rim as it has turned.
    pub(crate) way: [f32; 3],
}

#[derive(Clone)]
pub(crate) struct RigidBody {
    pub(crate) id: BodyId,
    pub(crate) form: Arc<Form>,
    /// What each of its form's pixels carries, unless that is all zeros.
    pub(crate) carried: Option<Arc<Vec<Carried>>>,
    pub(crate) traits: Traits,
    pub(crate) pose: Pose,
    pub(crate) state: BuoyancyState,
    /// The pose in which it lies over the cells.
    pub(crate) stamped: Option<Pose>,
    /// While it sleeps, the change of velocity and spin that it was feeling.
    pub(crate) resting_under: Option<[f32; 3]>,
    /// For how long it has been slower than the speed of sleep. For a body that is not dynamic, 1 while it stands.
    pub(crate) still_steps: u32,
    /// The looks in a row that have found a piece lying still.
    pub(crate) still_looks: u8,
    pub(crate) dither: Dither,
    /// Its velocity and spin, smoothed over the last few steps.
    pub(crate) recent_motion: [f32; 3],
    /// The impulse and the turn of the forces since the last pass.
    pub(crate) pending_impulse: [f32; 3],
    /// The mass and the inertia of the matter that moves with it in this pass.
    pub(crate) added_mass: [f32; 2],
    pub(crate) walker: Option<Walker>,
    pub(crate) harm: Harm,
    /// The share of its way in this pass that a kinematic body is held back from, by a character that it crushes.
    pub(crate) stall: f32,
    /// Some of it is out of focus. It is worked out at the start of each step.
    pub(crate) is_paused: bool,
    /// This pass looks at it.
    pub(crate) is_active: bool,
    pub(super) senses: Senses,
}

impl RigidBody {
    pub(crate) fn new(id: BodyId, form: Arc<Form>, mut traits: Traits, pose: Pose) -> Self {
        if !form.pixels.is_empty() {
            traits.density = form.density.clamp(Traits::DENSITIES[0], Traits::DENSITIES[1]);
        }
        Self {
            id,
            form,
            carried: None,
            traits,
            pose,
            state: BuoyancyState::default(),
            stamped: None,
            resting_under: None,
            still_steps: 0,
            dither: Dither::default(),
            still_looks: 0,
            recent_motion: [pose.velocity[0], pose.velocity[1], pose.spin],
            pending_impulse: [0.0; 3],
            added_mass: [0.0; 2],
            walker: None,
            harm: Harm::default(),
            stall: 0.0,
            is_paused: false,
            is_active: true,
            senses: Senses::default(),
        }
    }

    /// Ends any spin that a lock forbids, before matter can feel it.
    pub(crate) fn obey_lock(&mut self) {
        if self.traits.control == Control::Dynamic && self.properties().locked_rotation {
            self.pose.spin = 0.0;
        }
    }

    pub(crate) fn wake(&mut self) {
        self.resting_under = None;
        self.still_steps = 0;
    }

    pub(crate) fn mode(&self, settings: &BuoyancySettings) -> Buoyancy {
        if self.is_sensor() { Buoyancy::None } else { self.traits.buoyancy.unwrap_or(settings.mode) }
    }

    pub(crate) fn mass(&self) -> f32 {
        self.form.area * self.traits.density
    }

    /// Whether a liquid bears nearly all of its weight.
    pub(crate) fn is_afloat(&self) -> bool {
        self.state.submerged_fraction * self.state.liquid_density > 0.9 * self.traits.density
    }

    pub(crate) fn inertia(&self) -> f32 {
        self.form.inertia * self.traits.density
    }

    /// The cells within `margin` of its box in a pose.
    pub(crate) fn bounds(&self, pose: &Pose, margin: f32) -> Rect {
        let (middle, half) = self.form.turned_box(rotation_of(pose.angle));
        Rect::around(Vec2::from(pose.position) + middle, half + margin)
    }

    /// The share of the cell at a point that it covers in a pose.
    pub(crate) fn cover_in(&self, pose: &Pose) -> impl Fn(Vec2) -> f32 {
        let centre = Vec2::from(pose.position);
        let back = rotation_of(-pose.angle);
        move |point| self.form.footprint.cover(back.rotate(point - centre))
    }

    pub(crate) fn properties(&self) -> &BodyProperties {
        &self.traits.properties
    }

    /// Whether the host is told when it is crushed, pelted or buried.
    pub(crate) fn reports_harm(&self) -> bool {
        (self.walker.is_some() || self.properties().reports_blows) && !self.is_sensor()
    }

    pub(crate) fn is_sensor(&self) -> bool {
        self.properties().sensor
    }
}
