//! The table of a scene that joins bodies.

use crate::base::error::Result;
use crate::base::ids::BodyId;
use crate::io::reader::Entry;
use crate::systems::bodies::{FORCES, Joint, JointKind};
use crate::world::World;

fn body_numbered(world: &World, entry: &Entry) -> Result<BodyId> {
    let number = entry.whole()?;
    match world.body(BodyId::from_bits(number)) {
        Some(body) => Ok(body.id()),
        None => {
            entry.refuse(format!("there is no body {number}; the scene has {}, counted from 0", world.bodies().count()))
        }
    }
}

pub(super) fn joint(world: &mut World, table: &Entry) -> Result<()> {
    let kind = table.require("kind")?.choice(&JointKind::ALL.map(|kind| (kind.name(), kind)))?;
    table.allow(&[
        "kind",
        "bodies",
        "at",
        "to",
        "axis",
        "limits",
        "motor",
        "motor_force",
        "strength",
        "length",
        "stiffness",
        "damping",
        "friction",
    ])?;
    for (key, fits) in [("to", kind.has_length()), ("axis", kind == JointKind::Slider)] {
        if let Some(entry) = table.get(key).filter(|_| !fits) {
            return entry.refuse(format!("a {} has no `{key}`", kind.name()));
        }
    }
    let list = table.require("bodies")?;
    let (first, second) =
        match list.items()?.iter().map(|item| body_numbered(world, item)).collect::<Result<Vec<BodyId>>>()?[..] {
            [only] => (None, only),
            [first, second] => (Some(first), second),
            _ => return list.refuse("`bodies` must list two bodies, or one that is joined to the world"),
        };
    let at = table.require("at")?.vector()?;
    let centre = world.body(second).filter(|_| kind.has_length()).map(|body| body.pose().position);
    let mut joint = Joint::new(kind, [at, table.optional("to", Entry::vector)?.or(centre).unwrap_or(at)]);
    let number = |key: &'static str| table.optional(key, Entry::number);
    joint.axis = table.optional("axis", Entry::vector)?.unwrap_or(joint.axis);
    joint.limits = table.optional("limits", |entry| entry.numbers("[least, most]"))?;
    let speed = number("motor")?;
    let most = number("motor_force")?;
    joint.motor = speed.or(most).map(|_| [speed.unwrap_or_default(), most.unwrap_or(FORCES[1])]);
    joint.strength = number("strength")?;
    joint.length = number("length")?;
    joint.friction = number("friction")?;
    joint.stiffness = number("stiffness")?;
    joint.damping = number("damping")?;
    world.add_joint(first, second, joint).map(drop)
}
