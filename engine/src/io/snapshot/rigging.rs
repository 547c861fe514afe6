//! What a game fits bodies with, to its record and back.

use glam::Vec2;

use super::dwellers::{choice, code};
use super::records;
use super::world::{MOST_COUNTED, named, tuned};
use crate::base::error::{Result, check_range, ensure};
use crate::base::ids::{BodyId, JointId};
use crate::systems::bodies::{
    Bodies, BodyProperties, FORCES, Joint, JointKind, Link, MOST_JOINTS, Placed, Stance, Thrust, Walker,
};

const STANCES: [Stance; 4] = [Stance::Airborne, Stance::Standing, Stance::Wading, Stance::Swimming];

pub(super) fn record_fittings(body: &Placed) -> records::Fittings {
    let BodyProperties { friction, restitution, groups, collides_with, tag, .. } = *body.properties();
    let (id, numbers) = (body.id.to_bits(), named(body.properties()));
    records::Fittings {
        id,
        friction,
        restitution,
        groups,
        collides_with,
        tag,
        numbers,
        urging: body.urging,
        walker: body.walker.map(record_walker),
    }
}

pub(super) fn record_thrust(&Thrust { body, force, anchor, torque, steps }: &Thrust) -> records::Thrust {
    (body.to_bits(), force.into(), anchor.into(), torque, steps)
}

pub(super) fn record(bodies: &Bodies) -> records::Rigging {
    let is_plain = |body: &Placed| {
        *body.properties() == BodyProperties::default() && body.urging == [0.0; 3] && body.walker.is_none()
    };
    let thrusts = bodies.thrusts.iter().filter(|thrust| bodies.find(thrust.body).is_ok());
    records::Rigging {
        fittings: bodies.iter().filter(|body| !is_plain(body)).map(record_fittings).collect(),
        thrusts: thrusts.map(record_thrust).collect(),
        joints: bodies.joints.links.iter().map(record_joint).collect(),
        joints_issued: bodies.joints.issued,
    }
}

fn record_walker(Walker { character, steering, jumps, stance, footing }: Walker) -> records::Walker {
    records::Walker {
        numbers: named(&character),
        steering,
        jumps,
        stance: code(&STANCES, stance),
        footing: footing.map(BodyId::to_bits),
    }
}

fn restore_walker(
    &records::Walker { ref numbers, steering, jumps, stance, footing }: &records::Walker,
) -> Result<Walker> {
    let walker = Walker {
        character: tuned(numbers)?,
        steering,
        jumps,
        stance: choice(&STANCES, stance)?,
        footing: footing.map(BodyId::from_bits),
    };
    walker.check().and(Ok(walker))
}

pub(super) fn record_joint(&Link { id, bodies, joint, axes, impulses, force }: &Link) -> records::Joint {
    let [first, second] = bodies.map(|side| side.map(BodyId::to_bits));
    records::Joint {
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
    }
}

pub(super) fn restore_joint(stored: &records::Joint, is_there: impl Fn(BodyId) -> bool) -> Result<Link> {
    let &records::Joint {
        limits,
        motor,
        numbers: [strength, length, stiffness, damping, friction],
        impulses,
        force,
        ..
    } = stored;
    let plain = Joint::new(choice(&JointKind::ALL, stored.kind)?, stored.ends);
    let joint = Joint { limits, motor, strength, length, stiffness, damping, friction, ..plain };
    let (sides, axes) =
        ([stored.bodies.0, Some(stored.bodies.1)].map(|side| side.map(BodyId::from_bits)), stored.axes.map(Vec2::from));
    joint.check()?;
    ensure(sides.into_iter().flatten().all(is_there), "a joint has no body")?;
    check_range("a joint's load", &impulses, FORCES)?;
    check_range("a joint's force", &[force], [0.0, 1e20])?;
    ensure(sides[0] != sides[1] && axes.iter().all(|axis| axis.is_normalized()), "a joint is out of range")?;
    Ok(Link { id: JointId::from_bits(stored.id), bodies: sides, joint, axes, impulses, force })
}

pub(super) fn restore_fittings(stored: &records::Fittings, body: &mut Placed) -> Result<()> {
    let &records::Fittings {
        friction, restitution, groups, collides_with, tag, ref numbers, urging, ref walker, ..
    } = stored;
    let properties = BodyProperties { friction, restitution, groups, collides_with, tag, ..tuned(numbers)? };
    properties.check()?;
    check_range("a force", &urging, FORCES)?;
    ensure(!properties.sensor || body.stamped.is_none(), "a sensor lies over cells")?;
    (body.traits.properties, body.urging) = (properties, urging);
    body.walker = walker.as_ref().map(restore_walker).transpose()?;
    Ok(())
}

pub(super) fn restore_thrust(&(id, force, anchor, torque, steps): &records::Thrust) -> Result<Thrust> {
    check_range("a force", [force, anchor, [torque; 2]].as_flattened(), FORCES)?;
    Ok(Thrust { body: BodyId::from_bits(id), force: force.into(), anchor: anchor.into(), torque, steps })
}

/// The bodies must be there already.
pub(super) fn restore(record: &records::Rigging, bodies: &mut Bodies) -> Result<()> {
    for stored in &record.fittings {
        restore_fittings(stored, bodies.find_mut(BodyId::from_bits(stored.id))?)?;
    }
    for stored in &record.thrusts {
        bodies.find(BodyId::from_bits(stored.0))?;
        bodies.thrusts.push(restore_thrust(stored)?);
    }
    let ids = record.joints.iter().map(|joint| joint.id).chain([record.joints_issued, MOST_COUNTED]);
    ensure(record.joints.len() <= MOST_JOINTS && ids.is_sorted_by(|a, b| a < b), "its joints' ids do not add up")?;
    bodies.joints.links = record
        .joints
        .iter()
        .map(|stored| restore_joint(stored, |id| bodies.find(id).is_ok()))
        .collect::<Result<_>>()?;
    bodies.joints.issued = record.joints_issued;
    Ok(())
}
