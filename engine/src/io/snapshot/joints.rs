//! Joints.

use std::f32::consts::TAU;

use glam::Vec2;

use super::values::{MOST_COUNTED, choice, code, records};
use crate::base::error::{Result, check_range, ensure};
use crate::base::ids::{BodyId, JointId};
use crate::systems::bodies::{Bodies, FORCES, Joint, JointKind, Joints, Link, MOST_JOINTS};

records! {
    Record { joints: Vec<JointRecord>, issued: u64 }

    JointRecord {
        id: u64,
        kind: u8,
        bodies: (Option<u64>, u64),
        ends: [[f32; 2]; 2],
        axes: [[f32; 2]; 2],
        limits: Option<[f32; 2]>,
        motor: Option<[f32; 2]>,
        /// Strength, length, stiffness, damping and friction.
        numbers: [Option<f32>; 5],
        impulses: [f32; 5],
        force: f32,
        angle: f32,
        is_in_terrain: bool,
    }
}

pub(super) fn record_joint(
    &Link { id, bodies, joint, axes, impulses, force, angle, is_in_terrain }: &Link,
) -> JointRecord {
    let [first, second] = bodies.map(|side| side.map(BodyId::to_bits));
    JointRecord {
        id: id.to_bits(),
        kind: code(&JointKind::ALL, joint.kind),
        bodies: (first, second.unwrap_or_default()),
        ends: joint.ends,
        axes: axes.map(Into::into),
        limits: joint.limits,
        motor: joint.motor,
        numbers: [joint.strength, joint.length, joint.stiffness, joint.damping, joint.friction],
        impulses,
        force,
        angle,
        is_in_terrain,
    }
}

pub(super) fn restore_joint(stored: &JointRecord, is_there: impl Fn(BodyId) -> bool) -> Result<Link> {
    let &JointRecord {
        limits,
        motor,
        numbers: [strength, length, stiffness, damping, friction],
        impulses,
        force,
        angle,
        ..
    } = stored;
    let plain = Joint::new(choice(&JointKind::ALL, stored.kind)?, stored.ends);
    let joint = Joint { limits, motor, strength, length, stiffness, damping, friction, ..plain };
    let sides = [stored.bodies.0, Some(stored.bodies.1)].map(|side| side.map(BodyId::from_bits));
    let axes = stored.axes.map(Vec2::from);
    joint.check()?;
    ensure(sides.into_iter().flatten().all(is_there), "a joint has no body")?;
    check_range("a joint's load", &impulses, FORCES)?;
    check_range("a joint's force", &[force], [0.0, 1e20])?;
    check_range("a hinge's angle", &[angle], [-TAU, TAU])?;
    ensure(sides[0] != sides[1] && axes.iter().all(|axis| axis.is_normalized()), "a joint is out of range")?;
    let is_in_terrain = stored.is_in_terrain && sides[0].is_none();
    Ok(Link { id: JointId::from_bits(stored.id), bodies: sides, joint, axes, impulses, force, angle, is_in_terrain })
}

pub(super) fn record(Joints { links, issued }: &Joints) -> Record {
    Record { joints: links.iter().map(record_joint).collect(), issued: *issued }
}

/// The bodies must be there already.
pub(super) fn restore(record: &Record, bodies: &mut Bodies) -> Result<()> {
    let ids = record.joints.iter().map(|joint| joint.id).chain([record.issued, MOST_COUNTED]);
    ensure(record.joints.len() <= MOST_JOINTS && ids.is_sorted_by(|a, b| a < b), "its joints' ids do not add up")?;
    let links = record.joints.iter().map(|stored| restore_joint(stored, |id| bodies.find(id).is_ok()));
    bodies.joints = Joints { links: links.collect::<Result<_>>()?, issued: record.issued };
    Ok(())
}
