//! A pair's contacts as the one blow that the host is told of.

use glam::Vec2;

use super::contact::{Contact, Point, TOUCHING_GAPS};
use super::solver_body::{SolverBody, Twist};

/// What closes more slowly only leans on the other. In cells a step.
const LEAST_SPEED: f32 = 0.03;

#[derive(Clone, Copy)]
pub(super) struct Blow {
    pub(super) contact: crate::Contact,
    pub(super) is_hard: bool,
    /// The speed that an impulse of 1 gives each side there.
    gives: [f32; 2],
}

impl Blow {
    /// Counts the mass that stands behind each side. Where neither can give way at all, the blow stays that of the two alone.
    pub(super) fn back(&mut self, backing: [f32; 2]) {
        let give: f32 = self.gives.iter().zip(backing).map(|(own, mass)| own.min(1.0 / mass)).sum();
        if give > 0.0 {
            self.contact.impulse = (self.contact.impulse * (self.gives[0] + self.gives[1]) / give).min(f32::MAX);
        }
    }
}

/// From the points that close fastest, or else from all that touch.
pub(super) fn blow(contacts: &[Contact], (own, other): (&SolverBody, Option<&SolverBody>), pass: f32) -> Option<Blow> {
    let twist_of = |slot: usize| -> Twist {
        if slot == contacts[0].first { own.twist } else { other.map(|other| other.twist).unwrap_or_default() }
    };
    let points = contacts.iter().flat_map(|contact| {
        contact.points.iter().map(move |point| (contact, point, (-contact.opening(point.arms, twist_of)).max(0.0)))
    });
    let arrival = |&(_, point, closing): &(&Contact, &Point, f32)| point.gap - closing;
    let nearest = points.clone().map(|point| arrival(&point)).reduce(f32::min)?;
    let near = points.filter(|point| arrival(point) < nearest.max(0.0) + TOUCHING_GAPS[1]);
    let fastest = near.clone().fold(0.0, |fastest, (.., closing)| closing.max(fastest));
    let is_hard = fastest > LEAST_SPEED * pass;
    let mut arms = [Vec2::ZERO; 2];
    let mut normal = Vec2::ZERO;
    let mut count = 0.0;
    for (contact, point, _) in near.filter(|&(.., closing)| !is_hard || closing > 0.5 * fastest) {
        arms = [0, 1].map(|side| arms[side] + point.arms[side]);
        normal += contact.normal;
        count += 1.0;
    }
    let arms = arms.map(|sum| sum / count);
    let mean = Contact { normal: normal.normalize_or(contacts[0].normal), ..contacts[0] };
    let give = |solver_body: &SolverBody, arm: Vec2| solver_body.answer(arm, mean.normal).at(arm).dot(mean.normal);
    let gives = [give(own, arms[0]), other.map_or(0.0, |other| give(other, arms[1]))];
    let give = gives[0] + gives[1];
    let passes = other.is_some_and(|other| own.body.is_sensor() || other.body.is_sensor());
    let closing = (-mean.opening(arms, twist_of)).max(0.0) / pass;
    let impulse = if give > 0.0 && !passes { (1.0 + mean.restitution) * closing / give } else { 0.0 };
    let point = own.frame.translation + arms[0];
    let contact = crate::Contact { point: point.into(), normal: mean.normal.into(), impulse, force: 0.0 };
    (point.is_finite() && impulse.is_finite()).then_some(Blow { contact, is_hard, gives })
}
