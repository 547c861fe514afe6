//! What a game fits bodies with, to its record and back.

use super::world::{named, tuned};
use super::{ensure, records};
use crate::bodies::thrust::{FORCES, Thrust};
use crate::bodies::{Bodies, Placed};
use crate::error::{Result, check_range};
use crate::{BodyId, BodyProperties};

pub(super) fn record(bodies: &Bodies) -> records::Rigging {
    let fittings = |body: &Placed| {
        let BodyProperties { friction, restitution, groups, collides_with, tag, .. } = *body.properties();
        let (id, numbers) = (body.id.to_bits(), named(body.properties()));
        records::Fittings { id, friction, restitution, groups, collides_with, tag, numbers, urging: body.urging }
    };
    let is_plain = |body: &Placed| *body.properties() == BodyProperties::default() && body.urging == [0.0; 3];
    let thrusts = bodies.thrusts.iter().filter(|thrust| bodies.find(thrust.body).is_ok());
    records::Rigging {
        fittings: bodies.iter().filter(|body| !is_plain(body)).map(fittings).collect(),
        thrusts: thrusts
            .map(|&Thrust { body, force, anchor, torque, steps }| {
                (body.to_bits(), force.into(), anchor.into(), torque, steps)
            })
            .collect(),
    }
}

/// The bodies must be there already.
pub(super) fn restore(record: &records::Rigging, bodies: &mut Bodies) -> Result<()> {
    for &records::Fittings { id, friction, restitution, groups, collides_with, tag, ref numbers, urging } in
        &record.fittings
    {
        let properties = BodyProperties { friction, restitution, groups, collides_with, tag, ..tuned(numbers)? };
        properties.check()?;
        check_range("a force", &urging, FORCES)?;
        let body = bodies.find_mut(BodyId::from_bits(id))?;
        ensure(!properties.sensor || body.stamped.is_none(), "a sensor lies over cells")?;
        (body.traits.properties, body.urging) = (properties, urging);
    }
    for &(id, force, anchor, torque, steps) in &record.thrusts {
        check_range("a force", [force, anchor, [torque; 2]].as_flattened(), FORCES)?;
        let body = bodies.find(BodyId::from_bits(id))?.id;
        bodies.thrusts.push(Thrust { body, force: force.into(), anchor: anchor.into(), torque, steps });
    }
    Ok(())
}
