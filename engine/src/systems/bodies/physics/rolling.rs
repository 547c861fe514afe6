//! Rolling resistance. Without it a ball would never come to rest.

use super::contact::Contact;
use super::row::{SUBSTEPS, clamped};
use super::solver_body::SolverBody;

/// The force that resists a disc, over its load.
const RESISTANCE: f32 = 0.002;
/// So much more of it sets in below this speed, in cells a step. It ends a ball's last swings in a hollow.
const SETTLING: f32 = 0.012;
const SETTLING_SPEED: f32 = 0.02;

/// Brakes the spin of each disc by the loads that its contacts bore in the last pass.
pub(super) fn resist(solver_bodies: &mut [Option<SolverBody>], contacts: &[Contact], pass: f32) {
    for contact in contacts {
        let load = (contact.points[0].impulse[0] + contact.points[1].impulse[0]) * SUBSTEPS as f32;
        for (own, other) in [(Some(contact.first), contact.second), (contact.second, Some(contact.first))] {
            let Some((slot, radius)) = own.and_then(|slot| Some((slot, solver_bodies[slot].as_ref()?.form.disc?)))
            else {
                continue;
            };
            let beneath = other.and_then(|slot| solver_bodies[slot].as_ref()).map_or(0.0, |other| other.twist.angular);
            let Some(disc) = solver_bodies[slot].as_mut().filter(|disc| !disc.is_locked) else {
                continue;
            };
            let spin = disc.twist.angular + disc.kick.angular - beneath;
            let slowness = (1.0 - spin.abs() * radius / (SETTLING_SPEED * pass)).max(0.0);
            let most = (RESISTANCE + SETTLING * slowness) * load.max(0.0) * radius / disc.inertia();
            disc.kick.angular -= clamped(spin, -most, most);
        }
    }
}
