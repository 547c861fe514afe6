//! What the constraints of contacts and of joints are made of.

use glam::Vec2;

use super::solver_body::{SolverBody, Twist};

pub(super) const SUBSTEPS: usize = 4;
/// The solver's second is a pass, and its metre a cell.
pub(super) const SUBSTEP: f32 = 1.0 / SUBSTEPS as f32;

/// A body, or terrain, as the solver moves it.
#[derive(Clone, Copy, Default)]
pub(super) struct Mover {
    pub(super) twist: Twist,
    /// How far it has gone and turned.
    pub(super) way: Twist,
    pub(super) kick: Twist,
    /// One over its mass, and over its inertia.
    pub(super) give: [f32; 2],
}

impl Mover {
    pub(super) fn of(body: &SolverBody) -> Self {
        let Twist { linear, angular } = body.answer(Vec2::NEG_Y, Vec2::X);
        Self { twist: body.twist, way: Twist::default(), kick: body.kick, give: [linear.x, angular] }
    }
}

/// One row of a constraint's Jacobian: a way in which it pushes its two sides apart, with its impulse.
#[derive(Clone, Copy, Default)]
pub(super) struct Row {
    pub(super) way: Vec2,
    /// The arm of each side across that.
    pub(super) levers: [f32; 2],
    pub(super) impulse: f32,
}

impl Row {
    pub(super) fn new(way: Vec2, arms: [Vec2; 2], impulse: f32) -> Self {
        Self { way, levers: arms.map(|arm| arm.perp_dot(way)), impulse }
    }

    /// One that only turns the second side against the first.
    pub(super) fn turning(impulse: f32) -> Self {
        Self { way: Vec2::ZERO, levers: [1.0; 2], impulse }
    }

    /// How fast, or how far, the second side moves away from the first.
    #[inline(always)]
    pub(super) fn opening(&self, [first, second]: [Twist; 2]) -> f32 {
        (second.linear - first.linear).dot(self.way) + second.angular * self.levers[1] - first.angular * self.levers[0]
    }

    /// What an impulse of 1 in another row adds to that.
    pub(super) fn coupling(&self, other: &Self, movers: &[Mover; 2]) -> f32 {
        self.coupling_at(self.way.dot(other.way), other, movers)
    }

    /// As [`Row::coupling`], given the product of their ways. That of a contact's rows is 1.
    #[inline(always)]
    pub(super) fn coupling_at(&self, along: f32, other: &Self, movers: &[Mover; 2]) -> f32 {
        let give = |side: usize| movers[side].give;
        (0..2).map(|side| give(side)[0] * along + give(side)[1] * self.levers[side] * other.levers[side]).sum()
    }

    #[inline(always)]
    pub(super) fn push(&self, impulse: f32, movers: &mut [Mover; 2]) {
        for ((mover, lever), impulse) in movers.iter_mut().zip(self.levers).zip([-impulse, impulse]) {
            mover.twist.linear += self.way * (impulse * mover.give[0]);
            mover.twist.angular += lever * impulse * mover.give[1];
        }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, impulse: f32, movers: &mut [Mover; 2]) {
        self.push(impulse - self.impulse, movers);
        self.impulse = impulse;
    }
}

/// As `f32::clamp`, without its panic. With `max` and `min`, the sign of a zero would depend on the platform.
#[inline(always)]
pub(super) fn clamped(value: f32, least: f32, most: f32) -> f32 {
    if value < least {
        least
    } else if value > most {
        most
    } else {
        value
    }
}
