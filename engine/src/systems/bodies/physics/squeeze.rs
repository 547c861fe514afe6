//! Lends inertia to a light body that is squeezed between heavy things.
//!
//! A solver passes a load on by the mass of the lighter side, so a heavy block would sink into the cork under it. Only
//! the body's answer to force changes, and not its weight, so that it rests with the same loads.

use glam::Vec2;

use super::broad_phase::Found;
use super::solver_body::{SolverBody, Twist};
use crate::base::order::sort_by_number;

/// A squeezed body is lighter than what squeezes it by this factor at most.
const GREATEST_RATIO: f32 = 4.0;
/// Faces whose normals' product is below this are on opposite sides of a body.
const OPPOSITE: f32 = -0.3;
/// The longest row of bodies through which a load is followed, and the most faces of one body that are looked at.
const LONGEST_ROW: usize = 32;
const MOST_FACES: usize = 32;

/// One body's side of a contact.
struct Face {
    slot: usize,
    outward: Vec2,
    /// Its place among the sides of all contacts. The other side's differs in the last bit.
    side: usize,
}

/// It also tells each blow what stands behind its two sides.
pub(super) fn brace(solver_bodies: &mut [Option<SolverBody>], Found { contacts, encounters, .. }: &mut Found) {
    let mass_of = |slot: Option<usize>| {
        slot.and_then(|slot| solver_bodies[slot]).map_or(f32::INFINITY, |solver_body| solver_body.mass)
    };
    let twist_of = |slot: usize| solver_bodies[slot].map_or(Twist::default(), |solver_body| solver_body.twist);
    // For each side, the greatest mass that stands behind it.
    let mut backing = Vec::new();
    let mut faces = Vec::new();
    let mut pairs = Vec::new();
    for contact in contacts
        .iter()
        .filter(|contact| contact.closes(twist_of) || contact.points.iter().any(|point| point.impulse[0] > 0.0))
    {
        pairs.push(contact.slots());
        for (slot, outward) in [(Some(contact.first), contact.normal), (contact.second, -contact.normal)] {
            let face = slot.map(|slot| Face { slot, outward, side: backing.len() });
            faces.extend(face.filter(|_| mass_of(slot).is_finite()));
            backing.push(mass_of(slot));
        }
    }
    sort_by_number(&mut faces, |face| face.slot as i64);
    let opposites = faces.chunk_by(|a, b| a.slot == b.slot).flat_map(|own| {
        let own = own.iter().step_by(own.len().div_ceil(MOST_FACES));
        own.clone().flat_map(move |a| own.clone().filter(|b| a.outward.dot(b.outward) < OPPOSITE).map(move |b| [a, b]))
    });
    let opposites: Vec<[&Face; 2]> = opposites.collect();
    for _ in 0..LONGEST_ROW {
        let mut grows = false;
        for [face, opposite] in &opposites {
            grows |= backing[opposite.side ^ 1] > backing[face.side];
            backing[face.side] = backing[face.side].max(backing[opposite.side ^ 1]);
        }
        if !grows {
            break;
        }
    }
    for encounter in encounters {
        if let Some(blow) = encounter.blow.as_mut().filter(|blow| blow.is_hard) {
            let own = pairs.partition_point(|&slots| slots < encounter.slots)
                ..pairs.partition_point(|&slots| slots <= encounter.slots);
            blow.back([0, 1].map(|side| own.clone().map(|nth| backing[2 * nth + side]).fold(0.0, f32::max)));
        }
    }
    for [face, opposite] in opposites {
        let least = backing[face.side ^ 1].min(backing[opposite.side ^ 1]) / GREATEST_RATIO;
        if let Some(solver_body) =
            solver_bodies[face.slot].as_mut().filter(|solver_body| least.is_finite() && least > solver_body.mass)
        {
            solver_body.kick = Twist::default().plus(solver_body.kick, solver_body.mass / least);
            solver_body.mass = least;
        }
    }
}
