//! A joint in the solver: up to two rows that are locked, and one along which it moves.
//!
//! The rows are made orthogonal by Gram and Schmidt's method, in the metric of the masses. One sweep then solves all three, so
//! a motor turns a ball on a long arm as readily as a wheel.

use glam::Vec2;

use super::joint::Ends;
use super::row::{Mover, Row, SUBSTEP, clamped};
use super::solver_body::SolverBody;
use crate::base::angle::rotation_of;
use crate::systems::bodies::joints::{JointKind, Link};

/// The index of the row that is not locked: a hinge's angle, a slider's way, or the length of a rope or a spring.
const FREE: usize = 2;
/// A row that keeps less than this share of its give once the earlier ones hold cannot move the sides.
const LEAST_GIVE: f32 = 1e-9;
/// The share of its impulses that a substep starts from. Under a heavy load the rounds do not converge, and the impulses keep
/// some of each correction. From 0.8 on that builds up, and shakes a chain apart.
const WARM_START: f32 = 0.5;
/// A rope that is too short by so many cells while a side touches something is stuck, and pulls at no more than this speed, in
/// cells a step. Contacts are soft, and it would pull the side in. A load alone stretches it by less.
const STUCK: f32 = 0.25;
const STUCK_CORRECTION: f32 = 0.05;
/// A shorter rope would turn about within a substep, and never come to rest.
const SHORTEST_ROPE: f32 = 0.5;

#[derive(Clone, Copy, Default)]
struct Equation {
    row: Row,
    /// How far the row is from its zero.
    position: f32,
    /// The row, less so much of each earlier one that it leaves their speeds alone.
    orthogonal: Row,
    /// The impulses that an impulse of 1 in `orthogonal` amounts to, for each row.
    shares: [f32; 3],
    /// The effective mass of `orthogonal`, or 0 if it cannot move the sides.
    mass: f32,
}

pub(super) struct JointConstraint {
    pub(super) movers: [usize; 2],
    kind: JointKind,
    /// At the start of the pass: the arm to each end, the way from end to end, the first side's axis and the angle.
    arms: [Vec2; 2],
    span: Vec2,
    axis: Vec2,
    angle: f32,
    limits: [f32; 2],
    /// The speed that its motor or its friction aims at, and the most impulse for that in a substep.
    drive: [f32; 2],
    /// The length at rest, the stiffness and the damping.
    spring: [f32; 3],
    fastest_correction: f32,
    equations: [Equation; 3],
    /// The part of the free row's impulse that the motor or the spring gives. The rest is the limit's.
    motor: f32,
}

impl JointConstraint {
    pub(super) fn new(
        link: &Link,
        bodies: &[Option<SolverBody>],
        movers: [usize; 2],
        is_pressed: bool,
        pass: f32,
    ) -> Self {
        let ends = Ends::of(link, bodies);
        let joint = &link.joint;
        let [length, stiffness, damping] =
            [joint.length, joint.stiffness, joint.damping].map(Option::unwrap_or_default);
        let [speed, most] = link.drive(&ends, is_pressed, pass);
        let [x, y, turn, limit, motor] = link.impulses;
        let is_stuck =
            joint.kind == JointKind::Rope && is_pressed && ends.span().length() > length.max(SHORTEST_ROPE) + STUCK;
        let locks = if joint.kind == JointKind::Hinge { [x, y] } else { [turn, y] };
        let limits = if joint.kind == JointKind::Rope {
            Some([f32::NEG_INFINITY, length.max(SHORTEST_ROPE)])
        } else {
            joint.limits
        };
        Self {
            movers,
            kind: joint.kind,
            arms: ends.0.map(|(_, arm)| arm),
            span: ends.span(),
            axis: ends.rotations()[0].rotate(link.axes[0]),
            angle: link.angle_at(ends.rotations()),
            limits: limits.unwrap_or([f32::NEG_INFINITY, f32::INFINITY]),
            drive: [speed, most * SUBSTEP],
            spring: [length, stiffness * pass * pass, damping * pass],
            fastest_correction: if is_stuck { STUCK_CORRECTION * pass } else { f32::MAX },
            equations: [locks[0], locks[1], limit + motor]
                .map(|impulse| Equation { row: Row { impulse, ..Row::default() }, ..Equation::default() }),
            motor,
        }
    }

    /// In the order of [`Link::impulses`].
    pub(super) fn impulses(&self) -> [f32; 5] {
        let [first, y, free] = self.equations.map(|equation| equation.row.impulse);
        let [x, turn] = if self.kind == JointKind::Hinge { [first, 0.0] } else { [0.0, first] };
        [x, y, turn, free - self.motor, self.motor]
    }

    /// Each row with its position, once the sides have gone their way so far.
    fn rows(&self, movers: &[Mover; 2]) -> [(Row, f32); 3] {
        let turns = movers.map(|mover| rotation_of(mover.way.angular));
        let arms = [0, 1].map(|side| turns[side].rotate(self.arms[side]));
        let shifts = [0, 1].map(|side| movers[side].way.linear + (arms[side] - self.arms[side]));
        let span = self.span + (shifts[1] - shifts[0]);
        let along = |way: Vec2, arms: [Vec2; 2]| (Row::new(way, arms, 0.0), span.dot(way));
        let turning = (Row::turning(0.0), self.angle + (movers[1].way.angular - movers[0].way.angular));
        let unused = (Row::default(), 0.0);
        match self.kind {
            JointKind::Hinge => [along(Vec2::X, arms), along(Vec2::Y, arms), turning],
            JointKind::Slider => {
                let axis = turns[0].rotate(self.axis);
                // It bears on the first side at the point under the second's end.
                let arms = [arms[0] + span, arms[1]];
                [turning, along(axis.perp(), arms), along(axis, arms)]
            }
            JointKind::Rope | JointKind::Spring => [unused, unused, along(span.normalize_or_zero(), arms)],
            // Welded bodies come to the solver as one.
            JointKind::Weld => [unused; 3],
        }
    }

    /// Sets the equations up for where the sides are. Their impulses stay.
    pub(super) fn linearise(&mut self, movers: &[Mover; 2]) {
        for (nth, (row, position)) in self.rows(movers).into_iter().enumerate() {
            let mut orthogonal = row;
            let mut shares = [0.0; 3];
            shares[nth] = 1.0;
            for earlier in &self.equations[..nth] {
                let share = orthogonal.coupling(&earlier.orthogonal, movers) * earlier.mass;
                orthogonal.way -= earlier.orthogonal.way * share;
                orthogonal.levers =
                    [0, 1].map(|side| orthogonal.levers[side] - earlier.orthogonal.levers[side] * share);
                shares = [0, 1, 2].map(|other| shares[other] - earlier.shares[other] * share);
            }
            let give = orthogonal.coupling(&orthogonal, movers);
            let mass = if give > LEAST_GIVE * row.coupling(&row, movers) { 1.0 / give } else { 0.0 };
            let row = Row { impulse: self.equations[nth].row.impulse, ..row };
            self.equations[nth] = Equation { row, position, orthogonal, shares, mass };
        }
    }

    pub(super) fn warm_start(&mut self, movers: &mut [Mover; 2]) {
        self.equations.iter_mut().for_each(|equation| equation.row.impulse *= WARM_START);
        self.motor *= WARM_START;
        self.equations.iter().for_each(|Equation { row, .. }| row.push(row.impulse, movers));
        if self.kind == JointKind::Rope {
            Row::turning(0.0).push(self.equations[0].row.impulse, movers);
        }
    }

    fn speed(&self, nth: usize, movers: &[Mover; 2]) -> f32 {
        self.equations[nth].row.opening(movers.map(|mover| mover.twist))
    }

    fn push(&mut self, nth: usize, impulse: f32, movers: &mut [Mover; 2]) {
        let Equation { orthogonal, shares, .. } = self.equations[nth];
        orthogonal.push(impulse, movers);
        self.equations.iter_mut().zip(shares).for_each(|(equation, share)| equation.row.impulse += impulse * share);
    }

    /// Stops the sides from straying further. With a speed of `correction` it also takes them back where they belong.
    pub(super) fn solve(&mut self, movers: &mut [Mover; 2], correction: Option<f32>) {
        let fastest = correction.map_or(0.0, |speed| speed.min(self.fastest_correction));
        if self.kind == JointKind::Rope {
            self.brake_spin(movers);
        } else if self.kind != JointKind::Spring {
            for nth in 0..FREE {
                let Equation { position, mass, .. } = self.equations[nth];
                let wanted = clamped(-position / SUBSTEP, -fastest, fastest);
                self.push(nth, (wanted - self.speed(nth, movers)) * mass, movers);
            }
        }
        let Equation { row, position, mass, .. } = self.equations[FREE];
        if mass == 0.0 {
            return;
        }
        let unforced = self.speed(FREE, movers) - row.impulse / mass;
        self.motor = match self.kind {
            JointKind::Rope => 0.0,
            JointKind::Spring if correction.is_none() => self.motor,
            JointKind::Spring => {
                // The implicit Euler step, which is stable however stiff the spring is.
                let [length, stiffness, damping] = self.spring;
                let resistance = (damping + stiffness * SUBSTEP) * SUBSTEP;
                -(stiffness * SUBSTEP * (position - length) + resistance * unforced) / (1.0 + resistance / mass)
            }
            _ => clamped((self.drive[0] - unforced) * mass, -self.drive[1], self.drive[1]),
        };
        // The limits are speculative: the sides may close the gap to one, and no more.
        let driven = unforced + self.motor / mass;
        let [least, most] = self.limits.map(|limit| (limit - position) / SUBSTEP);
        let allowed = clamped(driven, clamped(least, f32::MIN, fastest), clamped(most, -fastest, f32::MAX));
        let impulse = if allowed == driven { self.motor } else { (allowed - unforced) * mass };
        self.push(FREE, impulse - row.impulse, movers);
        self.equations[FREE].row.impulse = impulse;
        // At a limit the two cancel, and a strong motor's impulse would round the other away.
        if allowed != driven {
            self.motor = 0.0;
        }
    }

    /// A rope's friction against the spin of its sides. Its impulse takes the place of the first lock's.
    fn brake_spin(&mut self, movers: &mut [Mover; 2]) {
        let mut row = Row::turning(self.equations[0].row.impulse);
        let give = row.coupling(&row, movers);
        if give > 0.0 {
            let impulse = row.impulse - row.opening(movers.map(|mover| mover.twist)) / give;
            row.set(clamped(impulse, -self.drive[1], self.drive[1]), movers);
            self.equations[0].row.impulse = row.impulse;
        }
    }
}
