//! Rigid bodies: pixel masks with a pose, coupled both ways to the cells.

mod active_set;
mod character;
#[cfg(feature = "rapier")]
mod contour;
mod coupling;
mod cover;
mod describe;
mod disc;
mod draw;
mod form;
mod hash;
#[cfg(feature = "rapier")]
mod hull;
mod joints;
mod mask;
mod matter;
mod outline;
#[cfg_attr(not(feature = "rapier"), path = "no_rapier.rs")]
pub(crate) mod physics;
mod pixel;
mod properties;
mod rigid_body;
mod rules;
mod senses;
mod slots;
#[cfg(feature = "rapier")]
mod smoothing;
mod step;
mod thrust;
mod waterline;

use glam::Vec2;

use crate::base::error::{Error, Result};
use crate::base::ids::BodyId;
use crate::base::shape::Rect;
pub(crate) use active_set::ActiveSet;
#[cfg(feature = "snapshot")]
pub(crate) use character::Gait;
pub(crate) use character::Walker;
pub use character::{Character, Stance};
#[cfg(feature = "rapier")]
pub(crate) use contour::Segment;
pub(crate) use coupling::samples;
pub(crate) use cover::Stamps;
pub use describe::{Body, Buoyancy, BuoyancySample, BuoyancySettings, BuoyancyState, Control, Pose};
pub(crate) use describe::{Traits, wrapped};
pub(crate) use draw::Moment;
pub(crate) use form::{Edge, Form};
pub use joints::{Joint, JointKind, JointView};
pub(crate) use joints::{Joints, Link, MOST_JOINTS, SPRING_DAMPING, SPRING_RATE};
pub use mask::Mask;
pub(crate) use matter::{Chip, FEWEST_PIXELS};
pub(crate) use outline::Surroundings;
use physics::Physics;
pub(crate) use pixel::Pixel;
pub use properties::BodyProperties;
pub(crate) use rigid_body::RigidBody;
#[cfg(feature = "snapshot")]
pub(crate) use rigid_body::{Dither, Harm};
#[cfg(feature = "snapshot")]
pub(crate) use rules::Rules;
use slots::Slots;
pub(crate) use thrust::{FORCES, Thrust};

pub(crate) const MOST_BODIES: usize = 100_000;

/// What a step needs for a small body that touches others.
pub(crate) const BODY_BYTES: usize = 8192;
/// What a large one needs for each cell of its mask.
pub(crate) const CELL_BYTES: usize = 32;

/// A body, and another or else terrain.
#[cfg(feature = "snapshot")]
pub(crate) type Touching = (BodyId, Option<BodyId>);

#[derive(Clone, Default)]
pub(crate) struct Bodies {
    pub(crate) slots: Slots,
    /// The next id of each empty slot, but for those of bodies that are in the store of an endless map.
    pub(crate) vacant: Vec<BodyId>,
    pub(crate) settings: BuoyancySettings,
    pub(crate) physics: Physics,
    pub(crate) thrusts: Vec<Thrust>,
    pub(crate) joints: Joints,
    /// Some may have gone since the last pass.
    pub(crate) has_lost: bool,
    /// Where bodies that are gone still lie over the cells.
    pub(crate) vacated: Vec<Rect>,
    /// The chunks whose cover changed in the last step.
    pub(crate) growing: Vec<usize>,
}

impl Bodies {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &RigidBody> {
        self.slots.iter().flatten()
    }

    pub(crate) fn find(&self, id: BodyId) -> Result<&RigidBody> {
        let found = self.slots.get(id.index as usize).and_then(Option::as_ref).filter(|body| body.id == id);
        found.ok_or_else(|| Error::new(format!("body {} is gone, or is of another world", id.index)))
    }

    pub(crate) fn find_mut(&mut self, id: BodyId) -> Result<&mut RigidBody> {
        self.find(id)?;
        Ok(self.slots[id.index as usize].as_mut().expect("just found"))
    }

    /// A body that is about to be changed.
    pub(crate) fn wake(&mut self, id: BodyId) -> Result<&mut RigidBody> {
        let body = self.find_mut(id)?;
        body.wake();
        Ok(body)
    }

    /// The body that covers most of the cell at a point.
    pub(crate) fn at(&self, point: Vec2) -> Option<BodyId> {
        let is_near = |body: &RigidBody, pose: &Pose| {
            point.distance_squared(pose.position.into()) < (body.form.radius + 1.5).powi(2)
        };
        let cover =
            |body: &RigidBody| Some((body.id, body.cover_in(&body.stamped.filter(|pose| is_near(body, pose))?)(point)));
        let covers = self.slots.around(Rect::around(point, Vec2::ZERO)).filter_map(cover);
        covers.filter(|cover| cover.1 > 0.0).max_by(|a, b| a.1.total_cmp(&b.1)).map(|cover| cover.0)
    }

    /// Lets a mass hit the body at a point, and returns the velocity that the two then have there.
    pub(crate) fn strike(&mut self, point: Vec2, mass: f32, velocity: Vec2) -> Option<Vec2> {
        let body = self.at(point).and_then(|id| self.slots[id.index as usize].as_mut())?;
        if body.is_paused {
            return Some(Vec2::ZERO);
        }
        let arm = point - Vec2::from(body.pose.position);
        let (way, speed) = (velocity - body.pose.velocity_at(arm)).normalize_and_length();
        let impulse = way * (speed / (1.0 / mass + 1.0 / body.mass() + body.give_in_turning(arm, way)));
        body.push(impulse, arm.perp_dot(impulse));
        Some(body.pose.velocity_at(arm))
    }

    pub(crate) fn check_count(&self, more: usize) -> Result<()> {
        if self.slots.len() - self.vacant.len() + more > MOST_BODIES {
            return Err(Error::new(format!("a world has at most {MOST_BODIES} bodies")));
        }
        Ok(())
    }

    pub(crate) fn new_id(&mut self) -> BodyId {
        self.vacant.pop().unwrap_or_else(|| {
            self.slots.push(None);
            BodyId { index: self.slots.len() as u32 - 1, generation: 0 }
        })
    }

    pub(crate) fn put(&mut self, body: RigidBody) {
        let index = body.id.index as usize;
        self.slots[index] = Some(body);
    }

    pub(crate) fn take(&mut self, id: BodyId) -> Result<RigidBody> {
        self.find(id)?;
        let body = self.slots[id.index as usize].take().expect("just found");
        self.has_lost = true;
        self.vacated.extend(body.stamped.map(|pose| body.bounds(&pose, 1.0)));
        Ok(body)
    }

    /// Takes a body out for good, with its joints. Any matter of it is the caller's to account for.
    pub(crate) fn remove(&mut self, id: BodyId) -> Option<RigidBody> {
        let body = self.take(id).ok()?;
        self.pass_joints_on(&body, &[]);
        self.retire(id);
        Some(body)
    }

    pub(crate) fn retire(&mut self, id: BodyId) {
        self.vacant.push(BodyId { generation: id.generation.wrapping_add(1), ..id });
    }
}
