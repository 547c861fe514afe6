//! Joints between two bodies, or a body and the world.

mod describe;

use std::f32::consts::{PI, TAU};

use glam::Vec2;
use siltwater_jobs::StandardFloats;

use super::Bodies;
use super::describe::{Control, Pose, wrapped};
use super::rigid_body::RigidBody;
use crate::base::angle::rotation_of;
use crate::base::canvas::Canvas;
use crate::base::disjoint_sets::DisjointSets;
use crate::base::error::{Error, Result};
use crate::base::ids::{BodyId, JointId};
use crate::base::ray::Ray;
use crate::base::shape::{Rect, centre_of};
pub use describe::{Joint, JointKind};

pub(crate) const MOST_JOINTS: usize = 200_000;
/// The default spring: its radians a step, and its share of the critical damping.
pub(crate) const SPRING_RATE: f32 = TAU / 240.0;
pub(crate) const SPRING_DAMPING: f32 = 0.05;
/// A move of fewer cells is no jump.
const NUDGE: f32 = 1.0;
const ROPE_COLOR: [u8; 3] = [196, 176, 132];
const SPRING_COLOR: [u8; 3] = [170, 178, 190];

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
    /// The solver's next first guess: the impulses on its second side along its axis, across it and round it, and those of
    /// its limit and its motor.
    pub(crate) impulses: [f32; 5],
    /// What it bore in its last pass.
    pub(crate) force: f32,
    /// A limited hinge's angle after its last pass. It tells half a turn one way from half a turn the other.
    pub(crate) angle: f32,
    /// Its first side is the world, at a cell of terrain.
    pub(crate) is_in_terrain: bool,
}

impl Link {
    /// A hinge's angle from where it started, given the rotation of each side.
    pub(crate) fn angle_at(&self, rotations: [Vec2; 2]) -> f32 {
        let [first, second] = [0, 1].map(|side| rotations[side].rotate(self.axes[side]));
        let within_half_a_turn = libm::atan2f(first.perp_dot(second), first.dot(second));
        within_half_a_turn + TAU * ((self.angle - within_half_a_turn) / TAU).round()
    }
}

#[derive(Clone, Default)]
pub(crate) struct Joints {
    /// By rising id.
    pub(crate) links: Vec<Link>,
    pub(crate) issued: u64,
}

impl Joints {
    pub(crate) fn find(&self, id: JointId) -> Result<usize> {
        let found = self.links.binary_search_by_key(&id, |link| link.id);
        found.map_err(|_| Error::new(format!("joint {} is gone, or is of another world", id.0)))
    }
}

impl Bodies {
    pub(crate) fn pose_of(&self, side: Option<BodyId>) -> Pose {
        side.and_then(|id| self.find(id).ok()).map(|body| body.pose).unwrap_or_default()
    }

    fn ends_of(&self, link: &Link) -> [Vec2; 2] {
        [0, 1].map(|side| self.pose_of(link.bodies[side]).point_at(link.joint.ends[side].into()))
    }

    pub(crate) fn wake_both(&mut self, bodies: [Option<BodyId>; 2]) {
        bodies.into_iter().flatten().for_each(|id| _ = self.wake(id));
    }

    /// Gives the dynamic bodies that are welded to one the move that the host has just given that.
    pub(crate) fn bring_welded_along(&mut self, id: BodyId, before: Pose) {
        let Ok(moved) = self.find(id) else { return };
        let (after, turn) = (moved.pose, moved.pose.angle - before.angle);
        let swing = rotation_of(turn).distance(Vec2::X) * moved.form.radius;
        // The solver follows a driven body that is nudged in every step, and a search each time would cost too much.
        let is_nudge = moved.traits.control != Control::Dynamic
            && Vec2::from(after.position).distance(before.position.into()) + swing < NUDGE;
        let is_weld = |link: &&Link| link.joint.kind == JointKind::Weld;
        if is_nudge || !self.joints.links.iter().filter(is_weld).any(|link| link.bodies.contains(&Some(id))) {
            return;
        }
        let follows = |other: &BodyId| *other == id || self.find_dynamic(*other).is_ok();
        let mut groups = DisjointSets::default();
        groups.reset(self.slots.len());
        for link in self.joints.links.iter().filter(is_weld) {
            if let [Some(first), Some(second)] = link.bodies.map(|side| side.filter(follows)) {
                groups.join(first.index as usize, second.index as usize);
            }
        }
        let group = groups.first(id.index as usize);
        for body in self.slots.iter_mut().flatten() {
            if body.id != id && groups.first(body.id.index as usize) == group {
                let position = after.point_at(before.anchor_at(body.pose.position.into()));
                let velocity = after.velocity_at(position - Vec2::from(after.position)).into();
                let pose =
                    Pose { position: position.into(), angle: body.pose.angle + turn, velocity, spin: after.spin };
                body.pose = if pose.check().is_ok() { wrapped(pose) } else { body.pose };
                body.obey_lock();
                body.wake();
            }
        }
    }

    /// Hands each joint of a body that is gone to the nearest of its `parts`. With none, the joint goes too.
    pub(crate) fn pass_joints_on(&mut self, whole: &RigidBody, parts: &[BodyId]) {
        let mut links = std::mem::take(&mut self.joints.links);
        links.retain_mut(|link| {
            let Some(side) = link.bodies.iter().position(|&body| body == Some(whole.id)) else { return true };
            self.wake_both(link.bodies);
            let end = whole.pose.point_at(link.joint.ends[side].into());
            let distance = |part: &&RigidBody| {
                let anchor = part.pose.anchor_at(end);
                part.form.fine.edges.iter().map(|edge| edge.middle.distance(anchor)).fold(f32::MAX, f32::min)
            };
            let parts = parts.iter().filter_map(|&id| self.find(id).ok());
            let Some(heir) = parts.min_by(|a, b| distance(a).total_cmp(&distance(b))) else { return false };
            link.bodies[side] = Some(heir.id);
            link.joint.ends[side] = heir.pose.anchor_at(end).into();
            link.impulses = [0.0; 5];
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
    pub(crate) bodies: &'a Bodies,
    pub(crate) link: &'a Link,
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
        let rotations = self.link.bodies.map(|side| rotation_of(self.bodies.pose_of(side).angle));
        match self.kind() {
            JointKind::Hinge => self.link.angle_at(rotations).clamp(-PI, PI),
            JointKind::Slider => (to - from).dot(rotations[0].rotate(self.link.axes[0])),
            _ => from.distance(to),
        }
    }

    /// The force that it bears.
    pub fn force(&self) -> f32 {
        self.link.force
    }
}
