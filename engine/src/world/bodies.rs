//! Adding, changing and pushing rigid bodies.

use std::sync::Arc;

use glam::Vec2;
use siltwater_jobs::StandardFloats;

use super::World;
use super::body_view::BodyView;
use crate::base::error::{COORDINATES, Result, check_range};
use crate::base::ids::BodyId;
use crate::base::shape::Shape;
use crate::base::tuning;
use crate::systems::bodies::{Body, BodyProperties, Buoyancy, BuoyancySettings, FORCES, Form, Pose, Thrust, wrapped};

/// # Bodies
impl World {
    /// Adds a body. In the next step it pushes aside the liquid and grains in its way.
    pub fn add_body(&mut self, body: Body) -> Result<BodyId> {
        self.with_receipt(|state| state.add_body(body))
    }

    /// Removes a body with its joints, and says whether it was still there. Any matter that it is made of leaves the world.
    pub fn remove_body(&mut self, id: BodyId) -> bool {
        self.with_receipt(|state| state.remove_body(id))
    }

    /// One body, unless it is gone.
    pub fn body(&self, id: BodyId) -> Option<BodyView<'_>> {
        self.state.bodies.find(id).ok().map(|body| BodyView { world: self, body })
    }

    /// Every body, by rising index.
    pub fn bodies(&self) -> impl Iterator<Item = BodyView<'_>> {
        self.state.bodies.iter().map(|body| BodyView { world: self, body })
    }

    /// Moves a body, or changes its motion. The dynamic bodies that are welded to it go along.
    pub fn set_pose(&mut self, id: BodyId, pose: Pose) -> Result<()> {
        let _floats = StandardFloats::enter();
        pose.check()?;
        let body = self.state.bodies.wake(id)?;
        let before = std::mem::replace(&mut body.pose, wrapped(pose));
        body.obey_lock();
        self.state.bodies.bring_welded_along(id, before);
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

    /// Changes how a body moves, and what it collides with. A value out of its range is refused by name.
    pub fn set_properties(&mut self, id: BodyId, properties: BodyProperties) -> Result<()> {
        let _floats = StandardFloats::enter();
        properties.check()?;
        let body = self.state.bodies.wake(id)?;
        body.traits.properties =
            BodyProperties { locked_rotation: properties.locked_rotation || body.walker.is_some(), ..properties };
        body.obey_lock();
        let vacated = body.stamped.take_if(|_| properties.sensor).map(|pose| body.bounds(&pose, 1.0));
        self.state.bodies.vacated.extend(vacated);
        Ok(())
    }

    /// Changes a body's colour in pictures. One that is made of matter keeps the colours of its pixels.
    pub fn set_body_color(&mut self, id: BodyId, color: [u8; 3]) -> Result<()> {
        self.state.bodies.find_mut(id).map(|body| body.traits.color = color)
    }

    /// Changes a dynamic body's momentum at once, by a blow at a point of the world.
    pub fn apply_impulse(&mut self, id: BodyId, impulse: impl Into<[f32; 2]>, at: impl Into<[f32; 2]>) -> Result<()> {
        let _floats = StandardFloats::enter();
        let (impulse, at) = (impulse.into(), at.into());
        check_range("impulse", &impulse, FORCES)?;
        check_range("at", &at, COORDINATES)?;
        let arm = Vec2::from(at) - Vec2::from(self.state.bodies.find_dynamic(id)?.pose.position);
        self.state.bodies.wake(id)?.push(impulse.into(), arm.perp_dot(impulse.into()));
        Ok(())
    }

    /// Pushes a dynamic body in each of the next `steps` steps. The point moves with it, and the force keeps its direction.
    pub fn apply_force(
        &mut self,
        id: BodyId,
        force: impl Into<[f32; 2]>,
        at: impl Into<[f32; 2]>,
        steps: u32,
    ) -> Result<()> {
        let _floats = StandardFloats::enter();
        let (force, at) = (force.into(), at.into());
        check_range("force", &force, FORCES)?;
        check_range("at", &at, COORDINATES)?;
        let anchor = self.state.bodies.find_dynamic(id)?.pose.anchor_at(at.into());
        self.state.bodies.thrusts.push(Thrust { body: id, force: force.into(), anchor, torque: 0.0, steps });
        Ok(())
    }

    /// Turns a dynamic body, from +x towards +y, in each of the next `steps` steps.
    pub fn apply_torque(&mut self, id: BodyId, torque: f32, steps: u32) -> Result<()> {
        let _floats = StandardFloats::enter();
        check_range("torque", &[torque], FORCES)?;
        self.state.bodies.find_dynamic(id)?;
        self.state.bodies.thrusts.push(Thrust { body: id, force: Vec2::ZERO, anchor: Vec2::ZERO, torque, steps });
        Ok(())
    }

    /// Cuts an area of the world out of a body, and returns the connected parts that are left, the largest first.
    ///
    /// The largest keeps the id. Each part moves on as it did within the whole. If the body is made of matter, what is
    /// cut out leaves the world, and parts of a few pixels crumble.
    pub fn carve_body(&mut self, id: BodyId, shape: Shape) -> Result<Vec<BodyId>> {
        self.with_receipt(|state| state.carve_body(id, shape))
    }
}
