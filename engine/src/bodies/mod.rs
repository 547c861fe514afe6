//! Rigid bodies: pixel masks with a pose, coupled both ways to the cells.

mod cargo;
pub(crate) mod character;
mod coupling;
mod cover;
mod cut;
mod describe;
mod draw;
pub(crate) mod form;
pub(crate) mod joints;
mod mask;
mod matter;
mod outline;
mod placed;
mod properties;
mod roster;
mod splash;

#[cfg_attr(not(feature = "rapier"), path = "no_rapier.rs")]
pub(crate) mod physics;
pub(crate) mod step;
pub(crate) mod thrust;
mod view;
mod waterline;

use std::sync::Arc;

use glam::Vec2;
use siltwater_jobs::StandardFloats;

use crate::error::{Error, Result, check_range};
use crate::{Rect, World, tuning};
pub use character::{Character, Stance};
pub(crate) use cover::Stamps;
pub(crate) use describe::Traits;
pub use describe::{Body, Buoyancy, BuoyancySample, BuoyancySettings, BuoyancyState, Control, Pose};
use form::Form;
use joints::Joints;
pub use joints::{Joint, JointId, JointKind, JointView};
pub use mask::Mask;
pub(crate) use matter::{Chip, FEWEST_PIXELS, Pixel};
use physics::Physics;
pub(crate) use placed::Placed;
pub use properties::BodyProperties;
pub(crate) use roster::Roster;
use thrust::Thrust;
pub use view::BodyView;

pub(crate) const MOST_BODIES: usize = 100_000;

/// What a step needs for a small body that touches others.
pub(crate) const BODY_BYTES: usize = 8192;
/// What a large one needs for each cell of its mask.
pub(crate) const CELL_BYTES: usize = 32;

/// A body of one world. Once the body is gone, the id never finds another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId {
    pub(crate) index: u32,
    pub(crate) generation: u32,
}

impl BodyId {
    /// Its slot, counted from 0. A later body may take over the slot of one that is gone.
    pub fn index(self) -> u32 {
        self.index
    }

    /// The id as one number, to keep in a file or to pass to C.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.index)
    }

    /// The converse of [`BodyId::to_bits`].
    pub fn from_bits(bits: u64) -> Self {
        Self { index: bits as u32, generation: (bits >> 32) as u32 }
    }
}

/// A body, and another or else terrain.
#[cfg(feature = "snapshot")]
pub(crate) type Touching = (BodyId, Option<BodyId>);

#[derive(Clone, Default)]
pub(crate) struct Bodies {
    pub(crate) slots: Vec<Option<Placed>>,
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
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Placed> {
        self.slots.iter().flatten()
    }

    pub(crate) fn find(&self, id: BodyId) -> Result<&Placed> {
        let found = self.slots.get(id.index as usize).and_then(Option::as_ref).filter(|body| body.id == id);
        found.ok_or_else(|| Error::new(format!("body {} is gone, or is of another world", id.index)))
    }

    pub(crate) fn find_mut(&mut self, id: BodyId) -> Result<&mut Placed> {
        self.find(id)?;
        Ok(self.slots[id.index as usize].as_mut().expect("just found"))
    }

    /// A body that is about to be changed.
    fn wake(&mut self, id: BodyId) -> Result<&mut Placed> {
        let body = self.find_mut(id)?;
        body.wake();
        Ok(body)
    }

    /// The body that covers most of the cell at a point.
    pub(crate) fn at(&self, point: Vec2) -> Option<BodyId> {
        let is_near = |body: &Placed, pose: &Pose| {
            point.distance_squared(pose.position.into()) < (body.form.radius + 1.5).powi(2)
        };
        let cover =
            |body: &Placed| Some((body.id, body.cover_in(&body.stamped.filter(|pose| is_near(body, pose))?)(point)));
        let covers = self.iter().filter_map(cover);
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

    pub(crate) fn put(&mut self, body: Placed) {
        let index = body.id.index as usize;
        self.slots[index] = Some(body);
    }

    fn take(&mut self, id: BodyId) -> Result<Placed> {
        self.find(id)?;
        let body = self.slots[id.index as usize].take().expect("just found");
        self.has_lost = true;
        self.vacated.extend(body.stamped.map(|pose| body.bounds(&pose, 1.0)));
        Ok(body)
    }

    pub(crate) fn retire(&mut self, id: BodyId) {
        self.vacant.push(BodyId { generation: id.generation.wrapping_add(1), ..id });
    }
}

impl World {
    /// Adds a body. In the next step it pushes aside the liquid and grains in its way.
    pub fn add_body(&mut self, body: Body) -> Result<BodyId> {
        let _floats = StandardFloats::enter();
        let Body { mask, pose, traits } = body;
        pose.check()?;
        check_range("density", &[traits.density], Traits::DENSITIES)?;
        traits.properties.check()?;
        physics::check_control(traits.control)?;
        let bodies = &mut self.state.bodies;
        bodies.check_count(1)?;
        // The list of bodies may double.
        let list = if bodies.slots.len() == bodies.slots.capacity() { size_of_val(&bodies.slots[..]) } else { 0 };
        crate::memory::check("this body", BODY_BYTES + mask.cell_count() * CELL_BYTES + list)?;
        let (id, form) = (bodies.new_id(), Arc::new(Form::new(mask, &bodies.settings)));
        let mut body = Placed::new(id, form, traits, step::wrapped(pose));
        body.obey_lock();
        bodies.put(body);
        Ok(id)
    }

    /// Removes a body with its joints, and says whether it was still there. Any matter that it is made of leaves the world.
    pub fn remove_body(&mut self, id: BodyId) -> bool {
        let _floats = StandardFloats::enter();
        let Ok(body) = self.state.bodies.take(id) else { return false };
        body.form.pixels.iter().for_each(|pixel| self.state.grid.ledger.remove(pixel.material, pixel.fill));
        self.state.bodies.pass_joints_on(&body, &[]);
        self.state.bodies.retire(id);
        true
    }

    /// One body, unless it is gone.
    pub fn body(&self, id: BodyId) -> Option<BodyView<'_>> {
        self.state.bodies.find(id).ok().map(|body| BodyView { world: self, body })
    }

    /// Every body, by rising index.
    pub fn bodies(&self) -> impl Iterator<Item = BodyView<'_>> {
        self.state.bodies.iter().map(|body| BodyView { world: self, body })
    }

    /// Moves a body, or changes its motion.
    pub fn set_pose(&mut self, id: BodyId, pose: Pose) -> Result<()> {
        let _floats = StandardFloats::enter();
        pose.check()?;
        let body = self.state.bodies.wake(id)?;
        body.pose = step::wrapped(pose);
        body.obey_lock();
        Ok(())
    }

    /// Changes how liquid lifts a body. With `None` it follows the world's [mode](BuoyancySettings::mode).
    pub fn set_buoyancy(&mut self, id: BodyId, mode: impl Into<Option<Buoyancy>>) -> Result<()> {
        self.state.bodies.wake(id)?.traits.buoyancy = mode.into();
        Ok(())
    }

    /// How bodies meet liquid and each other.
    pub fn buoyancy_settings(&self) -> BuoyancySettings {
        self.state.bodies.settings
    }

    /// Replaces those settings, and lays out every sample grid anew. A value out of its range is refused by name.
    pub fn set_buoyancy_settings(&mut self, settings: BuoyancySettings) -> Result<()> {
        let _floats = StandardFloats::enter();
        tuning::check(&settings)?;
        let bodies = &mut self.state.bodies;
        if std::mem::replace(&mut bodies.settings, settings) != settings {
            for body in bodies.slots.iter_mut().flatten() {
                body.form = Arc::new(Form::of_matter(
                    body.form.mask.clone(),
                    body.form.pixels.clone(),
                    &self.state.materials.table,
                    &settings,
                ));
                body.wake();
            }
        }
        Ok(())
    }
}
