//! The contact solver: sequential impulses with soft contacts, in substeps that each end with a round of relaxation
//! (Catto, 2024, "Solver2D"). Both points of a contact are solved together. Its second is our pass, and its metre our cell.

use std::f32::consts::TAU;

use glam::Vec2;

use super::contact::Contact;
use super::solver_body::{EXTRACTION, SolverBody, Twist};

pub(super) const SUBSTEPS: usize = 4;
const SUBSTEP: f32 = 1.0 / SUBSTEPS as f32;
/// The natural frequency of a soft contact, in cycles a pass: between bodies, and with terrain. Stiffer ones need more substeps.
pub(super) const STIFFNESS: [f32; 2] = [0.6, 0.7];
pub(super) const DAMPING_RATIO: f32 = 5.0;
/// Two points that are nearer to acting as one are solved in turn.
const LEAST_DETERMINANT: f32 = 1e-3;

/// A body, or terrain, as the solver moves it.
#[derive(Clone, Copy, Default)]
pub(super) struct Mover {
    pub(super) twist: Twist,
    /// How far it has gone and turned.
    pub(super) way: Twist,
    kick: Twist,
    /// One over its mass, and over its inertia.
    give: [f32; 2],
}

impl Mover {
    fn of(body: &SolverBody) -> Self {
        let Twist { linear, angular } = body.answer(Vec2::NEG_Y, Vec2::X);
        Self { twist: body.twist, way: Twist::default(), kick: body.kick, give: [linear.x, angular] }
    }
}

/// One way in which one point pushes its two sides apart.
#[derive(Clone, Copy)]
struct Row {
    way: Vec2,
    /// The arm of each side across that.
    levers: [f32; 2],
    impulse: f32,
}

impl Row {
    fn new(way: Vec2, arms: [Vec2; 2], impulse: f32) -> Self {
        Self { way, levers: arms.map(|arm| arm.perp_dot(way)), impulse }
    }

    /// How fast, or how far, the second side moves away from the first.
    #[inline(always)]
    fn opening(&self, [first, second]: [Twist; 2]) -> f32 {
        (second.linear - first.linear).dot(self.way) + second.angular * self.levers[1] - first.angular * self.levers[0]
    }

    /// What an impulse of 1 in another row of this way adds to that.
    fn coupling(&self, other: &Self, movers: &[Mover; 2]) -> f32 {
        (0..2).map(|side| movers[side].give[0] + movers[side].give[1] * self.levers[side] * other.levers[side]).sum()
    }

    #[inline(always)]
    fn push(&self, impulse: f32, movers: &mut [Mover; 2]) {
        for ((mover, lever), impulse) in movers.iter_mut().zip(self.levers).zip([-impulse, impulse]) {
            mover.twist.linear += self.way * (impulse * mover.give[0]);
            mover.twist.angular += lever * impulse * mover.give[1];
        }
    }

    #[inline(always)]
    fn set(&mut self, impulse: f32, movers: &mut [Mover; 2]) {
        self.push(impulse - self.impulse, movers);
        self.impulse = impulse;
    }
}

/// A contact during a pass.
struct Constraint {
    movers: [usize; 2],
    /// For each point.
    normals: [Row; 2],
    tangents: [Row; 2],
    /// The couplings of the normals with themselves and with each other, and those of the tangents with themselves.
    couplings: ([f32; 3], [f32; 2]),
    /// The share of an overlap that is undone in a pass, and the share of an impulse that a soft contact keeps.
    softness: [f32; 2],
}

impl Constraint {
    fn new(contact: &Contact, indices: [usize; 2], movers: &[Mover; 2]) -> Self {
        let normals = contact.points.map(|point| Row::new(contact.normal, point.arms, point.impulse[0]));
        let tangents = contact.points.map(|point| Row::new(contact.normal.perp(), point.arms, point.impulse[1]));
        let couplings = [[0, 0], [1, 1], [0, 1]].map(|[a, b]| normals[a].coupling(&normals[b], movers));
        let frequency = TAU * STIFFNESS[usize::from(movers.iter().any(|mover| mover.give[0] == 0.0))];
        let resistance = SUBSTEP * frequency + 2.0 * DAMPING_RATIO;
        let firmness = SUBSTEP * frequency * resistance;
        Self {
            movers: indices,
            normals,
            tangents,
            couplings: (couplings, tangents.map(|row| row.coupling(&row, movers))),
            softness: [frequency / resistance, firmness / (1.0 + firmness)],
        }
    }

    /// Stops the sides from closing by more than their gap. With a speed of `extraction` it also pushes an overlap out.
    #[inline(always)]
    fn press(&mut self, contact: &Contact, movers: &mut [Mover; 2], extraction: Option<f32>) {
        let ([first, second, shared], _) = self.couplings;
        let before = self.normals.map(|row| row.impulse);
        let (mut free, mut hardness) = ([0.0; 2], [first, second]);
        for nth in 0..2 {
            let gap = contact.points[nth].gap + self.normals[nth].opening(movers.map(|mover| mover.way));
            let mut speed = self.normals[nth].opening(movers.map(|mover| mover.twist)) + gap.max(0.0) / SUBSTEP;
            speed -= hardness[nth] * before[nth] + shared * before[1 - nth];
            if let Some(most) = extraction.filter(|_| gap <= 0.0) {
                speed += (gap * self.softness[0]).max(-most);
                hardness[nth] /= self.softness[1];
            }
            free[nth] = speed;
        }
        let determinant = hardness[0] * hardness[1] - shared * shared;
        let both = [0, 1].map(|nth| (shared * free[1 - nth] - hardness[1 - nth] * free[nth]) / determinant);
        let beside = |nth: usize, other: f32| (-(free[nth] + shared * other) / hardness[nth]).max(0.0);
        let impulses = if first * second - shared * shared < LEAST_DETERMINANT * first * second {
            let first = beside(0, before[1]);
            [first, beside(1, first)]
        } else if both[0] >= 0.0 && both[1] >= 0.0 {
            both
        } else if beside(1, beside(0, 0.0)) == 0.0 {
            [beside(0, 0.0), 0.0]
        } else {
            [0.0, beside(1, 0.0)]
        };
        self.normals.iter_mut().zip(impulses).for_each(|(row, impulse)| row.set(impulse, movers));
    }

    #[inline(always)]
    fn rub(&mut self, contact: &Contact, movers: &mut [Mover; 2]) {
        for ((row, normal), coupling) in self.tangents.iter_mut().zip(&self.normals).zip(self.couplings.1) {
            let slip = row.opening(movers.map(|mover| mover.twist)) - contact.belt;
            let most = contact.friction * normal.impulse;
            row.set((row.impulse - slip / coupling).max(-most).min(most), movers);
        }
    }
}

/// Does some work on each constraint, with its contact and its two sides.
#[inline(always)]
fn sweep(
    (constraints, contacts): (&mut [Constraint], &mut [&mut Contact]),
    movers: &mut [Mover],
    work: impl Fn(&mut Constraint, &mut Contact, &mut [Mover; 2]),
) {
    for (constraint, contact) in constraints.iter_mut().zip(contacts) {
        let mut sides = constraint.movers.map(|nth| movers[nth]);
        work(constraint, contact, &mut sides);
        constraint.movers.into_iter().zip(sides).for_each(|(nth, side)| movers[nth].twist = side.twist);
    }
}

/// Takes the bodies of some whole islands through a pass, none faster than `fastest`, and notes the impulses. Returns
/// each body's slot with its motion.
pub(super) fn solve(
    bodies: &[Option<SolverBody>],
    contacts: &mut [&mut Contact],
    [pass, fastest]: [f32; 2],
) -> impl Iterator<Item = (usize, Mover)> + use<> {
    let mut slots = Vec::from_iter(contacts.iter().flat_map(|contact| contact.bodies()));
    slots.sort_unstable();
    slots.dedup();
    // Terrain is the last.
    let mut movers = Vec::from_iter(
        slots
            .iter()
            .map(|&slot| bodies[slot].as_ref())
            .chain([None])
            .map(|body| body.map_or_else(Mover::default, Mover::of)),
    );
    let mut constraints = Vec::from_iter(contacts.iter().map(|contact| {
        let sides =
            [contact.first, contact.second.unwrap_or(usize::MAX)].map(|own| slots.partition_point(|&slot| slot < own));
        Constraint::new(contact, sides, &sides.map(|nth| movers[nth]))
    }));
    for _ in 0..SUBSTEPS {
        movers.iter_mut().for_each(|mover| mover.twist = mover.twist.plus(mover.kick, SUBSTEP));
        sweep((&mut constraints, contacts), &mut movers, |constraint, _, sides| {
            constraint.normals.iter().chain(&constraint.tangents).for_each(|row| row.push(row.impulse, sides));
        });
        sweep((&mut constraints, contacts), &mut movers, |constraint, contact, sides| {
            constraint.press(contact, sides, Some(EXTRACTION * pass));
        });
        for mover in &mut movers {
            mover.twist.linear = mover.twist.linear.clamp_length_max(fastest);
            mover.way = mover.way.plus(mover.twist, SUBSTEP);
        }
        sweep((&mut constraints, contacts), &mut movers, |constraint, contact, sides| {
            constraint.press(contact, sides, None);
            constraint.rub(contact, sides);
            for (nth, point) in contact.points.iter_mut().enumerate() {
                point.impulse = [constraint.normals[nth].impulse, constraint.tangents[nth].impulse];
                point.total = [0, 1].map(|way| point.total[way] + point.impulse[way]);
            }
        });
    }
    slots.into_iter().zip(movers)
}
