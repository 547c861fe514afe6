//! The solver: sequential impulses with soft contacts, in substeps that each end with a round of relaxation
//! (Catto, 2024, "Solver2D"). Both points of a contact are solved together, and so are all rows of a joint.

use std::f32::consts::TAU;

use super::contact::Contact;
use super::joint_constraint::JointConstraint;
use super::row::{Mover, Row, SUBSTEP, SUBSTEPS, clamped};
use super::solver_body::{EXTRACTION, SolverBody};
use crate::systems::bodies::joints::Link;

/// With joints, the rounds of a substep before and after integration. Each passes a load on by one link of a chain.
const JOINT_ROUNDS: [usize; 2] = [8, 6];
/// The natural frequency of a soft contact, in cycles a pass: between bodies, and with terrain. Stiffer ones need more substeps.
const STIFFNESS: [f32; 2] = [0.6, 0.7];
const DAMPING_RATIO: f32 = 5.0;
/// Two points that are nearer to acting as one are solved in turn.
const LEAST_DETERMINANT: f32 = 1e-3;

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
        let couplings = [[0, 0], [1, 1], [0, 1]].map(|[a, b]| normals[a].coupling_at(1.0, &normals[b], movers));
        let frequency = TAU * STIFFNESS[usize::from(movers.iter().any(|mover| mover.give[0] == 0.0))];
        let resistance = SUBSTEP * frequency + 2.0 * DAMPING_RATIO;
        let firmness = SUBSTEP * frequency * resistance;
        Self {
            movers: indices,
            normals,
            tangents,
            couplings: (couplings, tangents.map(|row| row.coupling_at(1.0, &row, movers))),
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
            row.set(clamped(row.impulse - slip / coupling, -most, most), movers);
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

/// Does some work on each joint, with its two sides.
fn sweep_joints(
    joints: &mut [JointConstraint],
    movers: &mut [Mover],
    work: impl Fn(&mut JointConstraint, &mut [Mover; 2]),
) {
    for joint in joints {
        let mut sides = joint.movers.map(|nth| movers[nth]);
        work(joint, &mut sides);
        joint.movers.into_iter().zip(sides).for_each(|(nth, side)| movers[nth].twist = side.twist);
    }
}

/// Takes the bodies of some whole islands through a pass, none faster than `fastest`, and notes the impulses. Returns
/// each body's slot with its motion.
pub(super) fn solve(
    bodies: &[Option<SolverBody>],
    contacts: &mut [&mut Contact],
    links: &mut [&mut Link],
    [pass, fastest]: [f32; 2],
) -> impl Iterator<Item = (usize, Mover)> + use<> {
    let joined = links.iter().flat_map(|link| link.slots()).flatten();
    let mut slots = Vec::from_iter(contacts.iter().flat_map(|contact| contact.bodies()).chain(joined));
    slots.sort_unstable();
    slots.dedup();
    // Terrain, which is also the world that joints are tied to, is the last.
    let index_of = |own: Option<usize>| slots.partition_point(|&slot| slot < own.unwrap_or(usize::MAX));
    let mut movers = Vec::from_iter(
        slots
            .iter()
            .map(|&slot| bodies[slot].as_ref())
            .chain([None])
            .map(|body| body.map_or_else(Mover::default, Mover::of)),
    );
    let mut constraints = Vec::from_iter(contacts.iter().map(|contact| {
        let sides = [Some(contact.first), contact.second].map(index_of);
        Constraint::new(contact, sides, &sides.map(|nth| movers[nth]))
    }));
    let mut is_pressed = vec![false; movers.len()];
    if !links.is_empty() {
        let closing = contacts.iter().filter(|contact| contact.closes(|slot| movers[index_of(Some(slot))].twist));
        closing.flat_map(|contact| contact.bodies()).for_each(|slot| is_pressed[index_of(Some(slot))] = true);
    }
    let mut joints = Vec::from_iter(links.iter().map(|link| {
        let sides = link.slots().map(index_of);
        JointConstraint::new(link, bodies, sides, sides.iter().any(|&nth| is_pressed[nth]), pass)
    }));
    let has_joints = !joints.is_empty();
    let [rounds, relaxations] = if has_joints { JOINT_ROUNDS } else { [1, 1] };
    sweep_joints(&mut joints, &mut movers, |joint, sides| joint.linearise(sides));
    for _ in 0..SUBSTEPS {
        movers.iter_mut().for_each(|mover| mover.twist = mover.twist.plus(mover.kick, SUBSTEP));
        sweep_joints(&mut joints, &mut movers, |joint, sides| joint.warm_start(sides));
        sweep((&mut constraints, contacts), &mut movers, |constraint, _, sides| {
            constraint.normals.iter().chain(&constraint.tangents).for_each(|row| row.push(row.impulse, sides));
        });
        for _ in 0..rounds {
            sweep_joints(&mut joints, &mut movers, |joint, sides| joint.solve(sides, Some(fastest)));
            sweep((&mut constraints, contacts), &mut movers, |constraint, contact, sides| {
                constraint.press(contact, sides, Some(EXTRACTION * pass));
                // Or a load creeps along a bridge.
                if has_joints {
                    constraint.rub(contact, sides);
                }
            });
        }
        for mover in &mut movers {
            mover.twist.linear = mover.twist.linear.clamp_length_max(fastest);
            mover.way = mover.way.plus(mover.twist, SUBSTEP);
        }
        sweep_joints(&mut joints, &mut movers, |joint, sides| joint.linearise(sides));
        for _ in 0..relaxations {
            sweep_joints(&mut joints, &mut movers, |joint, sides| joint.solve(sides, None));
            sweep((&mut constraints, contacts), &mut movers, |constraint, contact, sides| {
                constraint.press(contact, sides, None);
                constraint.rub(contact, sides);
            });
        }
        for (constraint, contact) in constraints.iter().zip(&mut *contacts) {
            for (nth, point) in contact.points.iter_mut().enumerate() {
                point.impulse = [constraint.normals[nth].impulse, constraint.tangents[nth].impulse];
                point.total = [0, 1].map(|way| point.total[way] + point.impulse[way]);
            }
        }
    }
    links.iter_mut().zip(joints).for_each(|(link, joint)| link.learn(joint.impulses(), pass));
    slots.into_iter().zip(movers)
}

/// Gives the dynamic bodies the motion that [`solve`] has found.
pub(super) fn apply(bodies: &mut [Option<SolverBody>], moved: impl IntoIterator<Item = (usize, Mover)>) {
    for (slot, Mover { twist, way, .. }) in moved {
        if let Some(body) = bodies[slot].as_mut().filter(|body| body.is_dynamic()) {
            body.frame.translation += way.linear;
            body.angle += way.angular;
            body.twist = twist;
            body.is_solved = true;
        }
    }
}
