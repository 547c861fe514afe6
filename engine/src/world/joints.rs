//! Adding, changing and reading joints.

use glam::Vec2;
use siltwater_jobs::StandardFloats;

use super::World;
use crate::base::angle::rotation_of;
use crate::base::error::{COORDINATES, Error, Result, check_range};
use crate::base::ids::{BodyId, JointId};
use crate::base::memory;
use crate::systems::bodies::{
    Control, Joint, JointKind, JointView, Link, MOST_JOINTS, RigidBody, SPRING_DAMPING, SPRING_RATE,
};

/// # Joints
impl World {
    /// Joins two bodies, or the world and a body. One must be dynamic. The joint goes when either of them does.
    /// One that is set in terrain goes with that.
    pub fn add_joint(&mut self, first: impl Into<Option<BodyId>>, second: BodyId, mut joint: Joint) -> Result<JointId> {
        let _floats = StandardFloats::enter();
        check_range("at", joint.ends.as_flattened(), COORDINATES)?;
        joint.check()?;
        let sides = [first.into(), Some(second)];
        let is_in_terrain = sides[0].is_none() && self.state.is_terrain_at(joint.ends[0]);
        let bodies = &mut self.state.bodies;
        let found = sides.into_iter().flatten().map(|id| bodies.find(id)).collect::<Result<Vec<&RigidBody>>>()?;
        let give: f32 =
            found.iter().filter(|body| body.traits.control == Control::Dynamic).map(|body| 1.0 / body.mass()).sum();
        if sides[0] == sides[1] || give == 0.0 {
            return Err(Error::new("a joint needs a dynamic body, and another body or the world"));
        }
        if bodies.joints.links.len() >= MOST_JOINTS {
            return Err(Error::new(format!("a world has at most {MOST_JOINTS} joints")));
        }
        // The list of joints may double.
        let links = &bodies.joints.links;
        let list = if links.len() == links.capacity() { size_of_val(&links[..]) } else { 0 };
        memory::check("this joint", 2 * size_of::<Link>() + list)?;
        if joint.kind.has_length() {
            joint.length.get_or_insert(Vec2::from(joint.ends[0]).distance(joint.ends[1].into()));
        }
        if joint.kind == JointKind::Spring {
            let stiffness = *joint.stiffness.get_or_insert(SPRING_RATE * SPRING_RATE / give);
            joint.damping.get_or_insert(2.0 * SPRING_DAMPING * (stiffness / give).sqrt());
        }
        let poses = sides.map(|side| bodies.pose_of(side));
        joint.ends = [0, 1].map(|side| poses[side].anchor_at(joint.ends[side].into()).into());
        let axes = poses.map(|pose| rotation_of(-pose.angle).rotate(Vec2::from(joint.axis).normalize()));
        let id = JointId(bodies.joints.issued);
        bodies.joints.links.push(Link {
            id,
            bodies: sides,
            joint,
            axes,
            impulses: [0.0; 5],
            force: 0.0,
            angle: 0.0,
            is_in_terrain,
        });
        bodies.joints.issued += 1;
        bodies.wake_both(sides);
        if is_in_terrain {
            self.state.doubt_point_load(joint.ends[0].into());
        }
        Ok(id)
    }

    /// Removes a joint, and says whether it was still there.
    pub fn remove_joint(&mut self, id: JointId) -> bool {
        let bodies = &mut self.state.bodies;
        let link = bodies.joints.find(id).map(|nth| bodies.joints.links.remove(nth));
        link.map(|link| bodies.wake_both(link.bodies)).is_ok()
    }

    /// Changes the [motor](Joint::with_motor) of a hinge or a slider. With a force of 0 it runs free.
    pub fn set_motor(&mut self, id: JointId, speed: f32, most: f32) -> Result<()> {
        let _floats = StandardFloats::enter();
        self.change_joint(id, |joint| joint.with_motor(speed, most))
    }

    /// Changes the length of a rope or a spring, as a winch does.
    pub fn set_joint_length(&mut self, id: JointId, length: f32) -> Result<()> {
        let _floats = StandardFloats::enter();
        self.change_joint(id, |joint| joint.with_length(length))
    }

    fn change_joint(&mut self, id: JointId, change: impl FnOnce(Joint) -> Joint) -> Result<()> {
        let bodies = &mut self.state.bodies;
        let nth = bodies.joints.find(id)?;
        let joint = change(bodies.joints.links[nth].joint);
        joint.check()?;
        if std::mem::replace(&mut bodies.joints.links[nth].joint, joint) != joint {
            bodies.wake_both(bodies.joints.links[nth].bodies);
        }
        Ok(())
    }

    /// One joint, unless it is gone.
    pub fn joint(&self, id: JointId) -> Option<JointView<'_>> {
        let bodies = &self.state.bodies;
        bodies.joints.find(id).ok().map(|nth| JointView { bodies, link: &bodies.joints.links[nth] })
    }

    /// Every joint, by rising id.
    pub fn joints(&self) -> impl Iterator<Item = JointView<'_>> {
        self.state.bodies.joints.links.iter().map(|link| JointView { bodies: &self.state.bodies, link })
    }
}
