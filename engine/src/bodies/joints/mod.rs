//! Joints between two bodies, or a body and the world.

mod describe;

use glam::Vec2;
use siltwater_jobs::StandardFloats;

use super::{Bodies, BodyId, Control, Placed, Pose};
use crate::error::{COORDINATES, Error, Result, check_range};
use crate::ray::Ray;
use crate::render::Canvas;
use crate::shape::centre_of;
use crate::{Rect, World};
pub use describe::{Joint, JointKind};

pub(crate) const MOST_JOINTS: usize = 200_000;
/// The default spring: its radians a step, and its share of the critical damping.
const SPRING_RATE: f32 = std::f32::consts::TAU / 240.0;
const SPRING_DAMPING: f32 = 0.05;
const ROPE_COLOR: [u8; 3] = [196, 176, 132];
const SPRING_COLOR: [u8; 3] = [170, 178, 190];

/// A joint of one world. Once the joint is gone, the id never finds another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct JointId(u64);

impl JointId {
    /// The id as a number. A world counts its joints from 0.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The converse of [`JointId::to_bits`].
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

/// A joint in a world.
#[derive(Clone)]
pub(crate) struct Link {
    pub(crate) id: JointId,
    /// The first is none for the world.
    pub(crate) bodies: [Option<BodyId>; 2],
    /// Its ends are from each side's centre of mass, before turning.
    pub(crate) joint: Joint,
    /// Its axis as each side sees it.
    pub(crate) axes: [Vec2; 2],
    /// The solver's next first guess: the impulses of its locks, its limit and its motor.
    pub(crate) impulses: [f32; 5],
    /// What it bore in its last pass.
    pub(crate) force: f32,
}

#[derive(Clone, Default)]
pub(crate) struct Joints {
    /// By rising id.
    pub(crate) links: Vec<Link>,
    pub(crate) issued: u64,
}

impl Joints {
    fn find(&self, id: JointId) -> Result<usize> {
        let found = self.links.binary_search_by_key(&id, |link| link.id);
        found.map_err(|_| Error::new(format!("joint {} is gone, or is of another world", id.0)))
    }
}

impl Bodies {
    fn pose_of(&self, side: Option<BodyId>) -> Pose {
        side.and_then(|id| self.find(id).ok()).map(|body| body.pose).unwrap_or_default()
    }

    fn ends_of(&self, link: &Link) -> [Vec2; 2] {
        [0, 1].map(|side| self.pose_of(link.bodies[side]).point_at(link.joint.ends[side].into()))
    }

    fn wake_both(&mut self, bodies: [Option<BodyId>; 2]) {
        bodies.into_iter().flatten().for_each(|id| _ = self.wake(id));
    }

    /// Hands each joint of a body that is gone to the nearest of its `parts`. With none, the joint goes too.
    pub(super) fn pass_joints_on(&mut self, whole: &Placed, parts: &[BodyId]) {
        let mut links = std::mem::take(&mut self.joints.links);
        links.retain_mut(|link| {
            let Some(side) = link.bodies.iter().position(|&body| body == Some(whole.id)) else { return true };
            self.wake_both(link.bodies);
            let end = whole.pose.point_at(link.joint.ends[side].into());
            let distance = |part: &&Placed| {
                let anchor = part.pose.anchor_at(end);
                part.form.fine.edges.iter().map(|edge| edge.middle.distance(anchor)).fold(f32::MAX, f32::min)
            };
            let parts = parts.iter().filter_map(|&id| self.find(id).ok());
            let Some(heir) = parts.min_by(|a, b| distance(a).total_cmp(&distance(b))) else { return false };
            (link.bodies[side], link.joint.ends[side], link.impulses) =
                (Some(heir.id), heir.pose.anchor_at(end).into(), [0.0; 5]);
            true
        });
        self.joints.links = links;
    }

    pub(super) fn draw_joints(&self, canvas: &mut Canvas, within: Rect) {
        let [first, last] = [[within.x, within.y], [within.columns().end - 1, within.rows().end - 1]].map(centre_of);
        for link in self.joints.links.iter().filter(|link| link.joint.kind.has_length()) {
            let [from, to] = self.ends_of(link).map(|end| end.clamp(first, last));
            let color = if link.joint.kind == JointKind::Rope { ROPE_COLOR } else { SPRING_COLOR };
            Ray::new(from, to).for_each(|entered| canvas.tint(entered.place, color, 0.7));
        }
    }
}

/// A joint, borrowed from its world.
#[derive(Clone, Copy)]
pub struct JointView<'a> {
    bodies: &'a Bodies,
    link: &'a Link,
}

impl JointView<'_> {
    /// Its id.
    pub fn id(&self) -> JointId {
        self.link.id
    }

    /// Its kind.
    pub fn kind(&self) -> JointKind {
        self.link.joint.kind
    }

    /// Its sides. The first is none for the world.
    pub fn bodies(&self) -> [Option<BodyId>; 2] {
        self.link.bodies
    }

    /// Its point on each side, in the world.
    pub fn ends(&self) -> [[f32; 2]; 2] {
        let _floats = StandardFloats::enter();
        self.bodies.ends_of(self.link).map(Into::into)
    }

    /// A hinge's angle from where it started, from -π to π; a slider's way; the distance between the ends of any other.
    pub fn position(&self) -> f32 {
        let _floats = StandardFloats::enter();
        let [from, to] = self.bodies.ends_of(self.link);
        let axis = |side: usize| {
            Vec2::from_angle(self.bodies.pose_of(self.link.bodies[side]).angle).rotate(self.link.axes[side])
        };
        match self.kind() {
            JointKind::Hinge => libm::atan2f(axis(0).perp_dot(axis(1)), axis(0).dot(axis(1))),
            JointKind::Slider => (to - from).dot(axis(0)),
            _ => from.distance(to),
        }
    }

    /// The force that it bears.
    pub fn force(&self) -> f32 {
        self.link.force
    }
}

impl World {
    /// Joins two bodies, or the world and a body. One must be dynamic. The joint goes when either of them does.
    pub fn add_joint(&mut self, first: impl Into<Option<BodyId>>, second: BodyId, mut joint: Joint) -> Result<JointId> {
        let _floats = StandardFloats::enter();
        check_range("at", joint.ends.as_flattened(), COORDINATES)?;
        joint.check()?;
        let (bodies, sides) = (&mut self.state.bodies, [first.into(), Some(second)]);
        let found = sides.into_iter().flatten().map(|id| bodies.find(id)).collect::<Result<Vec<&Placed>>>()?;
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
        crate::memory::check("this joint", 2 * size_of::<Link>() + list)?;
        if joint.kind.has_length() {
            joint.length.get_or_insert(Vec2::from(joint.ends[0]).distance(joint.ends[1].into()));
        }
        if joint.kind == JointKind::Spring {
            let stiffness = *joint.stiffness.get_or_insert(SPRING_RATE * SPRING_RATE / give);
            joint.damping.get_or_insert(2.0 * SPRING_DAMPING * (stiffness / give).sqrt());
        }
        let poses = sides.map(|side| bodies.pose_of(side));
        joint.ends = [0, 1].map(|side| poses[side].anchor_at(joint.ends[side].into()).into());
        let axes = poses.map(|pose| Vec2::from_angle(-pose.angle).rotate(Vec2::from(joint.axis).normalize()));
        let id = JointId(bodies.joints.issued);
        bodies.joints.links.push(Link { id, bodies: sides, joint, axes, impulses: [0.0; 5], force: 0.0 });
        bodies.joints.issued += 1;
        bodies.wake_both(sides);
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
