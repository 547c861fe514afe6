//! The broad phase: finds the pairs that may meet in a pass, and wakes what an awake body touches.

use std::collections::HashMap;

use glam::IVec2;
use rapier2d::parry::bounding_volume::Aabb;
use rapier2d::parry::partitioning::{Bvh, BvhBuildStrategy};
use siltwater_kernels::base::settings::pass_length;

use super::bed::{self, Grip};
use super::blow::{Blow, blow};
use super::contact::{Contact, Meeting, TOUCHING_GAPS};
use super::graph::ConstraintGraph;
use super::solver_body::SolverBody;
use super::terrain::Ground;
use crate::grid::Grid;
use crate::systems::bodies::joints::Link;
use crate::systems::bodies::rules::Rules;

/// The dynamic bodies on one spot that collide with other bodies. The rest wait until these have made room, so that a
/// crowd on one point spreads out at a cost that follows its number.
const MOST_ON_A_SPOT: u8 = 2;

/// Two bodies, or a body and terrain, that are near each other.
pub(super) struct Encounter {
    pub(super) slots: (usize, Option<usize>),
    pub(super) gap: f32,
    /// They pass through each other, and will have met by the end of the pass.
    pub(super) crosses: bool,
    pub(super) blow: Option<Blow>,
}

#[derive(Default)]
pub(super) struct Found {
    /// Both in the order of their slots.
    pub(super) encounters: Vec<Encounter>,
    pub(super) contacts: Vec<Contact>,
    pub(super) grips: Vec<Grip>,
    /// It has woken a sleeper.
    pub(super) has_woken: bool,
}

impl Found {
    /// Takes note of a pair, whose contacts are those from `known` on.
    fn note(
        &mut self,
        slots: (usize, Option<usize>),
        pair: (&SolverBody, Option<&SolverBody>),
        (known, gap): (usize, f32),
        (grid, rules): (&Grid, Rules),
    ) {
        if gap == f32::MAX {
            return;
        }
        let contacts = &mut self.contacts[known..];
        rules.dress(contacts, pair, grid);
        let other = pair.1.filter(|other| pair.0.body.is_sensor() || other.body.is_sensor());
        let crosses = other.is_some_and(|other| {
            contacts
                .iter()
                .any(|contact| contact.closes(|slot| if slot == slots.0 { pair.0.twist } else { other.twist }))
        });
        self.encounters.push(Encounter {
            slots,
            gap,
            crosses,
            blow: blow(contacts, pair, pass_length(rules.settings)),
        });
        if other.is_some() {
            self.contacts.truncate(known);
        }
    }
}

fn may_meet(solver_bodies: [&SolverBody; 2]) -> bool {
    let [own, other] = solver_bodies.map(|solver_body| solver_body.body.properties());
    own.groups & other.collides_with != 0 && other.groups & own.collides_with != 0
}

/// Whether each body has room to meet others. A spot is so small that bodies can only share it by overlapping.
fn admitted(solver_bodies: &[Option<SolverBody>]) -> Vec<bool> {
    let mut spots: HashMap<(IVec2, u32), u8> = HashMap::with_capacity(solver_bodies.iter().flatten().count());
    let mut admit = |solver_body: &SolverBody| {
        let side = (2.0 * solver_body.form.area / solver_body.form.fine.edges.len() as f32).max(0.5);
        // The power of two at or below it.
        let side = f32::from_bits(side.to_bits() & 0x7F80_0000);
        let count = spots.entry(((solver_body.heart() / side).floor().as_ivec2(), side.to_bits())).or_default();
        *count = count.saturating_add(1);
        *count <= MOST_ON_A_SPOT
    };
    solver_bodies
        .iter()
        .map(|solver_body| {
            solver_body.as_ref().is_some_and(|solver_body| solver_body.body.is_sensor() || admit(solver_body))
        })
        .collect()
}

pub(super) fn search(
    solver_bodies: &mut [Option<SolverBody>],
    links: &[Link],
    ground: &Ground,
    grid: &Grid,
    rules: Rules,
) -> Found {
    let joined = ConstraintGraph::new(links.iter().filter_map(Link::pair));
    let fused = ConstraintGraph::new(links.iter().filter(|link| !link.joint.kind.has_length()).filter_map(Link::pair));
    let admitted = admitted(solver_bodies);
    let mut found = Found::default();
    let swept = |solver_body: &SolverBody| solver_body.bounds(solver_body.reach() + TOUCHING_GAPS[1]);
    let present =
        || solver_bodies.iter().enumerate().filter_map(|(slot, solver_body)| Some((slot, solver_body.as_ref()?)));
    let (listed, leaves): (Vec<usize>, Vec<Aabb>) =
        present().filter(|&(slot, _)| admitted[slot]).map(|(slot, solver_body)| (slot, swept(solver_body))).unzip();
    let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves);
    let mut waiting: Vec<usize> =
        present().filter(|(_, solver_body)| solver_body.is_awake).map(|(slot, _)| slot).collect();
    let awake_count = waiting.len();
    // Each body's turn, and the turn in which it was woken.
    let mut turns = vec![usize::MAX; solver_bodies.len()];
    let mut nth = 0;
    let mut woken_in = vec![0; solver_bodies.len()];
    while let Some(&slot) = waiting.get(nth) {
        let Some(own) = solver_bodies[slot] else { break };
        turns[slot] = nth;
        for tied in joined.around(slot) {
            if let Some(other) = solver_bodies[tied].as_mut().filter(|other| other.is_dynamic() && !other.is_awake) {
                (other.is_awake, woken_in[tied]) = (true, nth);
                waiting.push(tied);
            }
        }
        let known = found.contacts.len();
        let gap = Meeting::with_terrain(slot, &own, (&ground.hard, grid), &mut found.contacts);
        let gap = gap.min(bed::meet((slot, &own), (&ground.bed, grid, rules), &mut found.grips, &mut found.contacts));
        found.note((slot, None), (&own, None), (known, gap), (grid, rules));
        for near in tree.intersect_aabb(&swept(&own)).map(|leaf| listed[leaf as usize]).filter(|_| admitted[slot]) {
            // One that had its turn before this body woke left their contacts out.
            let is_done = turns[near] <= nth && turns[near] >= woken_in[slot];
            let Some(other) =
                solver_bodies[near].filter(|other| !is_done && may_meet([&own, other]) && !fused.ties(slot, near))
            else {
                continue;
            };
            let (slots, pair) =
                if slot < near { ([slot, near], [&own, &other]) } else { ([near, slot], [&other, &own]) };
            let known = found.contacts.len();
            let gap = Meeting::of_bodies(slots, pair, &mut found.contacts);
            found.note((slots[0], Some(slots[1])), (pair[0], Some(pair[1])), (known, gap), (grid, rules));
            let twist_of = |of: usize| if of == slot { own.twist.plus(own.kick, 1.0) } else { other.twist };
            let is_asleep = other.is_dynamic() && !other.is_awake;
            if is_asleep && found.contacts[known..].iter().any(|contact| contact.closes(twist_of)) {
                solver_bodies[near] = Some(SolverBody { is_awake: true, ..other });
                woken_in[near] = nth;
                waiting.push(near);
            } else if is_asleep {
                found.contacts.truncate(known);
            }
        }
        nth += 1;
    }
    found.has_woken = waiting.len() > awake_count;
    keep_what_can_act(solver_bodies, links, &mut found.contacts);
    found.grips.sort_by_key(|grip| grip.slot);
    found.contacts.sort_by_key(Contact::slots);
    found.encounters.sort_by_key(|encounter| encounter.slots);
    found.encounters.dedup_by_key(|encounter| encounter.slots);
    found
}

/// Keeps the contacts of the dynamic bodies that have a joint, or will touch something. The others need no solver.
fn keep_what_can_act(solver_bodies: &[Option<SolverBody>], links: &[Link], contacts: &mut Vec<Contact>) {
    let twist_of = |slot: usize| {
        solver_bodies[slot].map(|solver_body| solver_body.twist.plus(solver_body.kick, 1.0)).unwrap_or_default()
    };
    let mut is_engaged = vec![false; solver_bodies.len()];
    let touching = contacts.iter().filter(|contact| contact.closes(twist_of)).flat_map(Contact::bodies);
    for slot in touching.chain(links.iter().flat_map(Link::slots).flatten()) {
        is_engaged[slot] = solver_bodies[slot].is_some_and(|solver_body| solver_body.is_dynamic());
    }
    contacts.retain(|contact| contact.bodies().any(|slot| is_engaged[slot]));
}
