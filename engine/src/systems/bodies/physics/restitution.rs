//! Restitution, for all points of a blow together. One turn for each point would spin what meets squarely.

use glam::Vec2;

use super::contact::Contact;
use super::solver_body::SolverBody;

/// A slower meeting does not bounce, so that rattling ends. In cells a step.
const LEAST_SPEED: f32 = 0.02;
const ROUNDS: usize = 8;

struct Spring<'a> {
    contact: &'a Contact,
    arms: [Vec2; 2],
    /// The least speed at which its gap is to open, and the impulse so far.
    rebound: f32,
    impulse: f32,
}

/// `before` has the bodies as they were at the start of the pass.
pub(super) fn bounce(
    solver_bodies: &mut [Option<SolverBody>],
    before: &[Option<SolverBody>],
    contacts: &[Contact],
    pass: f32,
) {
    let mut springs = Vec::new();
    let mut is_struck = vec![false; solver_bodies.len()];
    for contact in contacts {
        let [start, end] = contact.points;
        // The middle goes first, and takes all of a square blow.
        let middle = [0, 1].map(|side| start.arms[side].midpoint(end.arms[side]));
        let points = [
            (middle, start.has_pushed() && end.has_pushed()),
            (start.arms, start.has_pushed()),
            (end.arms, end.has_pushed()),
        ];
        for (arms, _) in points.into_iter().filter(|&(_, has_pushed)| has_pushed) {
            let closing =
                -contact.opening(arms, |slot| before[slot].map(|solver_body| solver_body.twist).unwrap_or_default());
            let rebound = if closing > LEAST_SPEED * pass { closing * contact.restitution } else { 0.0 };
            contact.bodies().for_each(|slot| is_struck[slot] |= rebound > 0.0);
            springs.push(Spring { contact, arms, rebound, impulse: 0.0 });
        }
    }
    springs.retain(|Spring { contact, .. }| contact.bodies().any(|slot| is_struck[slot]));
    for _ in 0..ROUNDS {
        springs.iter_mut().for_each(|spring| spring.push(solver_bodies));
    }
}

impl Spring<'_> {
    fn push(&mut self, solver_bodies: &mut [Option<SolverBody>]) {
        let Contact { first, second, normal, .. } = *self.contact;
        let sides = [(Some(first), self.arms[0], -normal), (second, self.arms[1], normal)];
        // What an impulse of 1 does to each side.
        let answers = sides.map(|(slot, arm, way)| {
            slot.and_then(|slot| solver_bodies[slot])
                .map(|solver_body| solver_body.answer(arm, way))
                .unwrap_or_default()
        });
        let give = (answers[1].at(self.arms[1]) - answers[0].at(self.arms[0])).dot(normal);
        let opening = self
            .contact
            .opening(self.arms, |slot| solver_bodies[slot].map(|solver_body| solver_body.twist).unwrap_or_default());
        let change = ((self.rebound - opening) / give).max(-self.impulse);
        self.impulse += change;
        for ((slot, ..), answer) in sides.into_iter().zip(answers) {
            if let Some(solver_body) = slot.and_then(|slot| solver_bodies[slot].as_mut()) {
                solver_body.twist = solver_body.twist.plus(answer, change);
            }
        }
    }
}
