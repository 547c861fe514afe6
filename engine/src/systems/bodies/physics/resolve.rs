//! Takes the bodies that touch or are joined through a pass, stage by stage.

use siltwater_profiling::Stage;

use super::broad_phase::Found;
use super::crush::{self, Squeeze};
use super::solver_body::{SolverBody, Twist};
use super::{plough, restitution, rolling, squeeze};
use crate::base::workers::Workers;
use crate::systems::bodies::joints::Link;

/// A body that overlaps something by more than this is wedged, in cells.
const WEDGED: f32 = 0.25;

/// What a pass has found out beyond the bodies' motion.
#[derive(Default)]
pub(super) struct Resolved {
    pub(super) squeezes: Vec<Squeeze>,
    /// See [`crush::stalls`].
    pub(super) stalls: Vec<(usize, f32)>,
}

/// The contacts must have their warm-start impulses.
pub(super) fn resolve<'a>(
    solver_bodies: &mut [Option<SolverBody<'a>>],
    found: &mut Found,
    links: &mut [&mut Link],
    (pass, workers): (f32, &mut Workers),
) -> Resolved {
    let zone = workers.timers.zone(Stage::Bodies);
    rolling::resist(solver_bodies, &found.contacts, pass);
    squeeze::brace(solver_bodies, found);
    links.iter().filter(|link| link.joint.kind.has_length()).for_each(|link| link.resist_swing(solver_bodies, pass));
    let mut before = solver_bodies.to_vec();
    let guesses = crush::may_stall(solver_bodies, &found.contacts)
        .then(|| (found.contacts.clone(), Vec::from_iter(links.iter().map(|link| link.impulses))));
    drop(zone);
    plough::solve(solver_bodies, &before, found, links, (pass, workers));

    let squeezes = workers.timed(Stage::Bodies, || crush::squeezes(solver_bodies, &found.contacts, pass));
    let stalls =
        guesses.iter().flat_map(|_| crush::stalls([&before, solver_bodies], &found.contacts)).collect::<Vec<_>>();
    if let Some((contacts, impulses)) = guesses.filter(|_| !stalls.is_empty()) {
        for &(slot, stall) in &stalls {
            before[slot].iter_mut().for_each(|press| press.twist = Twist::default().plus(press.twist, 1.0 - stall));
        }
        solver_bodies.copy_from_slice(&before);
        found.contacts = contacts;
        links.iter_mut().zip(impulses).for_each(|(link, guess)| link.impulses = guess);
        plough::solve(solver_bodies, &before, found, links, (pass, workers));
    }

    let _zone = workers.timers.zone(Stage::Bodies);
    for link in links {
        link.force = link.force.max(link.jerk(&before, pass));
        link.note_angle(solver_bodies);
    }
    restitution::bounce(solver_bodies, &before, &found.contacts, pass);
    let overlaps = found.contacts.iter().filter(|contact| contact.points.iter().any(|point| point.gap < -WEDGED));
    for slot in overlaps.flat_map(|contact| contact.bodies()) {
        solver_bodies[slot].iter_mut().zip(&before[slot]).for_each(|(own, before)| keep_true_motion(own, before));
    }
    Resolved { squeezes, stalls }
}

/// A wedged body is pushed out of one overlap as fast as it falls into another, and would gather speed where it is.
fn keep_true_motion(own: &mut SolverBody, before: &SolverBody) {
    let way = own.frame.translation - before.frame.translation;
    let turn = own.angle - before.angle;
    if own.is_solved && way.length() < 0.5 * own.twist.linear.length() {
        own.twist.linear = way;
    }
    if own.is_solved && turn.abs() < 0.5 * own.twist.angular.abs() {
        own.twist.angular = turn;
    }
}
