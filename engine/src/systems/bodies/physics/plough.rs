//! Lets beds give way. A pass is first solved as if they were hard, and again for the bodies that they cannot bear.

use glam::Vec2;
use siltwater_profiling::Stage;

use super::bed::Grip;
use super::broad_phase::Found;
use super::contact::{Contact, rank_of};
use super::islands;
use super::solver_body::{SolverBody, Twist};
use crate::base::order::sort_by_rank;
use crate::base::workers::Workers;
use crate::systems::bodies::joints::Link;

const ROUNDS: usize = 24;
/// A bed holds if it leaves no more than this share of the speed at which a body closes on it.
const HELD: f32 = 0.03;
/// The solver brakes for a gap within so many passes' way, and so much more.
const FORESIGHT: f32 = 1.3;
const CLOSED: f32 = 0.05;
/// A body on a bed that ends a pass slower than the first figure, and within the second of where it was, has not moved.
const CREEP: [f32; 2] = [2e-4, 4e-3];

/// Takes the bodies through the pass. `before` has them as they are now.
pub(super) fn solve<'a>(
    solver_bodies: &mut [Option<SolverBody<'a>>],
    before: &[Option<SolverBody<'a>>],
    found: &mut Found,
    links: &mut [&mut Link],
    (pass, workers): (f32, &mut Workers),
) {
    let Found { contacts, grips, .. } = found;
    let guesses = if grips.is_empty() { Vec::new() } else { contacts.clone() };
    let joints = Vec::from_iter(links.iter().map(|link| link.impulses));
    islands::solve(solver_bodies, contacts, links, (pass, workers));
    let zone = workers.timers.zone(Stage::Bodies);
    let ploughing = Vec::from_iter(grips.chunk_by(|a, b| a.slot == b.slot).filter_map(|grips| {
        let slot = grips[0].slot;
        let solver_body = solver_bodies[grips[0].slot].filter(|solver_body| solver_body.is_solved)?;
        let own = contacts[contacts.partition_point(|contact| contact.first < slot)..].iter();
        Some((slot, resistance(&solver_body, own.take_while(|contact| contact.slots() == (slot, None)), grips)?))
    }));
    grips
        .chunk_by(|a, b| a.slot == b.slot)
        .for_each(|grips| undo_creep(&mut solver_bodies[grips[0].slot], before[grips[0].slot]));
    if ploughing.is_empty() {
        return;
    }
    let again = islands::reach(ploughing.iter().map(|&(slot, _)| slot).collect(), solver_bodies, contacts, links);
    (0..solver_bodies.len()).filter(|&slot| again[slot]).for_each(|slot| solver_bodies[slot] = before[slot]);
    for &(slot, resistance) in &ploughing {
        solver_bodies[slot]
            .iter_mut()
            .for_each(|solver_body| solver_body.kick = solver_body.kick.plus(resistance, 1.0));
    }
    let is_redone = |contact: &Contact| contact.bodies().any(|slot| again[slot]);
    let gives_way = |contact: &Contact| {
        contact.yields_at.is_some() && ploughing.binary_search_by_key(&contact.first, |&(slot, _)| slot).is_ok()
    };
    let mut redone = Vec::from_iter(guesses.into_iter().filter(|contact| is_redone(contact) && !gives_way(contact)));
    let mut taut = Vec::new();
    for (link, guess) in links.iter_mut().zip(joints) {
        if link.slots().into_iter().flatten().any(|slot| again[slot]) {
            link.impulses = guess;
            taut.push(&mut **link);
        }
    }
    drop(zone);
    islands::solve(solver_bodies, &mut redone, &mut taut, (pass, workers));
    contacts.retain(|contact| !is_redone(contact));
    contacts.append(&mut redone);
    sort_by_rank(contacts, |contact| rank_of(contact.slots()));
}

/// The solver's contacts are springs, and those of a bed forget how far they were pressed. A body would sink for ever.
fn undo_creep(solver_body: &mut Option<SolverBody>, before: Option<SolverBody>) {
    let Some((solver_body, before)) = solver_body.as_mut().filter(|solver_body| solver_body.is_solved).zip(before)
    else {
        return;
    };
    let speed = solver_body.twist.linear.length() + solver_body.twist.angular.abs() * solver_body.form.radius;
    let way = solver_body.frame.translation.distance(before.frame.translation)
        + (solver_body.angle - before.angle).abs() * solver_body.form.radius;
    if speed < CREEP[0] && way < CREEP[1] {
        solver_body.frame = before.frame;
        solver_body.angle = before.angle;
    }
}

/// What a bed does to a body's motion, unless it can do all that the solver has asked of it.
fn resistance<'a>(
    solver_body: &SolverBody,
    contacts: impl Iterator<Item = &'a Contact>,
    grips: &[Grip],
) -> Option<Twist> {
    let mut free = solver_body.twist;
    let mut friction = 0.0;
    let mut is_overloaded = false;
    for (contact, most) in contacts.filter_map(|contact| Some((contact, contact.yields_at?))) {
        for point in contact.points {
            let impulse = contact.normal * point.total[0] + contact.normal.perp() * point.total[1];
            free = free.plus(solver_body.answer(point.arms[0], impulse), 1.0);
        }
        friction = contact.friction;
        is_overloaded = is_overloaded || contact.points[0].total[0] + contact.points[1].total[0] > most;
    }
    if !is_overloaded {
        return None;
    }
    let closing = |twist: Twist, grip: &Grip| twist.at(grip.arm).dot(grip.normal);
    let met = grips.iter().filter(|grip| grip.gap < closing(free, grip).max(0.0) * FORESIGHT + CLOSED);
    let mut met = Vec::from_iter(met.map(|grip| (grip, [0.0; 2])));
    let worst = |twist: Twist, met: &[(&Grip, [f32; 2])]| {
        met.iter().fold(0.0, |worst, (grip, _)| closing(twist, grip).max(worst))
    };
    let mut twist = free;
    let bearable = HELD * worst(free, &met);
    for _ in 0..ROUNDS {
        for (grip, [pressed, rubbed]) in &mut met {
            stop(solver_body, &mut twist, (grip.arm, grip.normal), pressed, [0.0, grip.most]);
            stop(
                solver_body,
                &mut twist,
                (grip.arm, grip.normal.perp()),
                rubbed,
                [-friction * *pressed, friction * *pressed],
            );
        }
        if worst(twist, &met) <= bearable && bearable > 0.0 {
            return None;
        }
        // So that neither end of the outline is favoured.
        met.reverse();
    }
    Some(twist.plus(free, -1.0))
}

/// Stops a point's motion along a way, as far as the range of its impulse allows.
fn stop(
    solver_body: &SolverBody,
    twist: &mut Twist,
    (arm, way): (Vec2, Vec2),
    impulse: &mut f32,
    [least, most]: [f32; 2],
) {
    let answer = solver_body.answer(arm, way);
    let total = (*impulse + twist.at(arm).dot(way) / answer.at(arm).dot(way)).max(least).min(most);
    *twist = twist.plus(answer, *impulse - total);
    *impulse = total;
}
