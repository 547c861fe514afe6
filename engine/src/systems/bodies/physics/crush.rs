//! Bodies that are squeezed: the force that the host is told of, and the kinematic bodies that a character stalls.

use glam::Vec2;

use super::contact::Contact;
use super::islands;
use super::solver_body::{SolverBody, Twist};
use crate::base::event::{Event, EventKind};
use crate::base::gravity::DEFAULT_GRAVITY;
use crate::base::order::{sort_by_number, sort_by_rank};
use crate::systems::bodies::describe::Control;
use crate::systems::bodies::rigid_body::RigidBody;
use crate::systems::bodies::thrust::FORCES;

/// A crush begins at so many times a body's weight under the default gravity, and is over at half of that.
const CRUSHING: f32 = 5.0;
/// A press stalls once it would drive a contact deeper than this, in cells.
const DEEPEST: f32 = 0.2;

/// What squeezes one body in a pass.
#[derive(Clone, Copy)]
pub(super) struct Squeeze {
    slot: usize,
    force: f32,
    /// The contact that presses hardest. One with a body goes before one with terrain.
    hardest: Contact,
}

/// For each body that reports harm and touches anything, by rising slot.
pub(super) fn squeezes(solver_bodies: &[Option<SolverBody>], contacts: &[Contact], pass: f32) -> Vec<Squeeze> {
    let listens =
        |slot: &usize| solver_bodies[*slot].as_ref().is_some_and(|own| own.is_dynamic() && own.body.reports_harm());
    let mut all = Vec::from_iter(
        contacts.iter().flat_map(|contact| contact.bodies().filter(listens).map(move |slot| (slot, contact))),
    );
    sort_by_number(&mut all, |own| own.0 as i64);
    let load = |contact: &Contact| contact.impulse().dot(contact.normal);
    let squeeze = |own: &[(usize, &Contact)]| {
        let slot = own[0].0;
        let pushes = own
            .iter()
            .map(|(_, contact)| contact.normal * if contact.first == slot { -load(contact) } else { load(contact) });
        // What only moves the body does not squeeze it.
        let opposed = 0.5 * (pushes.clone().map(Vec2::length).sum::<f32>() - pushes.sum::<Vec2>().length());
        let rank = |contact: &Contact| load(contact) * if contact.second.is_some() { 4.0 } else { 1.0 };
        let hardest = own.iter().map(|own| own.1).max_by(|a, b| rank(a).total_cmp(&rank(b))).unwrap_or(own[0].1);
        let force = if opposed > 0.0 { (opposed / (pass * pass)).min(FORCES[1]) } else { 0.0 };
        Squeeze { slot, force, hardest: *hardest }
    };
    all.chunk_by(|a, b| a.0 == b.0).map(squeeze).collect()
}

/// Reports the crushes that have begun or doubled, and forgets those that are over.
pub(super) fn report(slots: &mut [Option<RigidBody>], squeezes: &[Squeeze], pass: f32, report: &mut impl FnMut(Event)) {
    for slot in 0..slots.len() {
        let Some(body) = slots[slot].as_ref().filter(|body| body.is_awake() && body.reports_harm()) else { continue };
        let squeeze = squeezes.binary_search_by_key(&slot, |own| own.slot).ok().map(|nth| squeezes[nth]);
        let least = CRUSHING * body.mass() * DEFAULT_GRAVITY[1];
        let mut crush = body.harm.crush;
        match squeeze.filter(|squeeze| squeeze.force > 0.5 * least) {
            Some(Squeeze { force, hardest, .. }) if force > least.max(2.0 * crush) => {
                let side = usize::from(hardest.first != slot);
                let other = if side == 0 { hardest.second } else { Some(hardest.first) };
                let point = Vec2::from(body.pose.position)
                    + hardest.points[0].arms[side].midpoint(hardest.points[1].arms[side]);
                let normal = if side == 0 { hardest.normal } else { -hardest.normal };
                report(Event {
                    body: Some(body.id),
                    other: other.and_then(|other| Some(slots[other].as_ref()?.id)),
                    contact: Some(crate::Contact {
                        point: point.into(),
                        normal: normal.into(),
                        impulse: force * pass,
                        force,
                    }),
                    ..Event::after(0, EventKind::Crushed)
                });
                crush = force;
            }
            Some(_) => {}
            None => crush = 0.0,
        }
        slots[slot].iter_mut().for_each(|body| body.harm.crush = crush);
    }
}

fn is_press(solver_body: &SolverBody) -> bool {
    solver_body.body.traits.control == Control::Kinematic && solver_body.twist != Twist::default()
}

/// Whether there are both a character and a moving kinematic body among the sides of some contacts.
pub(super) fn may_stall(solver_bodies: &[Option<SolverBody>], contacts: &[Contact]) -> bool {
    let sides = || contacts.iter().flat_map(Contact::bodies).filter_map(|slot| solver_bodies[slot].as_ref());
    sides().any(is_press) && sides().any(|side| side.body.walker.is_some())
}

/// The kinematic bodies that the solver could not get a character out of the way of, each with the share of its way that is
/// left when it first touches. `before` and `after` have the bodies at the start of the pass and at its end.
pub(super) fn stalls([before, after]: [&[Option<SolverBody>]; 2], contacts: &[Contact]) -> Vec<(usize, f32)> {
    let way_of = |slot: usize| match (&before[slot], &after[slot]) {
        (Some(start), Some(end)) if end.is_solved => {
            Twist { linear: end.frame.translation - start.frame.translation, angular: end.angle - start.angle }
        }
        (start, _) => start.as_ref().map(|start| start.twist).unwrap_or_default(),
    };
    let is_driven_in = |contact: &&Contact| {
        contact.points.iter().any(|point| {
            let opening = contact.opening(point.arms, way_of);
            point.has_pushed() && opening < 0.0 && point.gap + opening < -DEEPEST
        })
    };
    let characters = (0..before.len()).filter(|&slot| before[slot].is_some_and(|own| own.body.walker.is_some()));
    let bearing = Vec::from_iter(
        contacts.iter().filter(|contact| contact.points.iter().any(|point| point.has_pushed())).copied(),
    );
    let is_near_character = islands::reach(characters.collect(), before, &bearing, &[]);
    let jammed = bearing.iter().filter(is_driven_in).flat_map(Contact::bodies).filter(|&slot| is_near_character[slot]);
    let is_jammed = islands::reach(jammed.collect(), before, &bearing, &[]);
    let mut stalls: Vec<(usize, f32)> = Vec::new();
    for contact in bearing.iter().filter(|contact| contact.bodies().any(|slot| is_jammed[slot])) {
        let Some(press) = contact.bodies().find(|&slot| before[slot].as_ref().is_some_and(is_press)) else { continue };
        for point in contact.points {
            let closing =
                -contact.opening(point.arms, |slot| if slot == press { way_of(slot) } else { Twist::default() });
            stalls.extend((closing > point.gap.max(0.0)).then(|| (press, 1.0 - point.gap.max(0.0) / closing)));
        }
    }
    // Shares are positive, so their bits are in their order.
    sort_by_rank(&mut stalls, |&(slot, share): &(usize, f32)| [slot as i64, -i64::from(share.to_bits())]);
    stalls.dedup_by_key(|stall| stall.0);
    stalls
}
