//! The broad phase: finds the pairs that may meet in a pass, and wakes what an awake body touches.

use std::collections::HashMap;

use glam::IVec2;
use parry2d::bounding_volume::Aabb;
use parry2d::partitioning::{Bvh, BvhBuildStrategy};
use siltwater_kernels::base::settings::pass_length;
use siltwater_profiling::Stage;

use super::bed::{self, Grip};
use super::blow::{Blow, blow};
use super::contact::{Contact, TOUCHING_GAPS, rank_of};
use super::graph::ConstraintGraph;
use super::narrow_phase::Meeting;
use super::solver_body::SolverBody;
use super::surface::passes_one_way;
use super::terrain::Ground;
use crate::base::order::{sort_by_number, sort_by_rank};
use crate::base::workers::Workers;
use crate::grid::Grid;
use crate::systems::bodies::joints::Link;
use crate::systems::bodies::rules::Rules;

/// The dynamic bodies on one spot that collide with other bodies. The rest wait until these have made room, so that a
/// crowd on one point spreads out at a cost that follows its number.
const MOST_ON_A_SPOT: u8 = 2;
/// Fewer are not worth a job.
const FEWEST_BODIES: usize = 4;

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
    /// Those that the present wave wakes.
    woken: Vec<usize>,
}

impl Found {
    fn append(&mut self, mut other: Self) {
        self.encounters.append(&mut other.encounters);
        self.contacts.append(&mut other.contacts);
        self.grips.append(&mut other.grips);
        self.woken.append(&mut other.woken);
    }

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

/// What the jobs of one wave read. The first wave has the bodies that are awake, and each later one those that the last has woken.
struct Wave<'a> {
    solver_bodies: &'a [Option<SolverBody<'a>>],
    /// For each body, the number of its wave, if it has had one.
    turns: &'a [Option<u32>],
    admitted: &'a [bool],
    /// Over the bodies that are admitted, with the slot of each leaf.
    tree: (&'a Bvh, &'a [usize]),
    fused: &'a ConstraintGraph,
    world: (&'a Ground, &'a Grid, Rules<'a>),
}

fn swept(solver_body: &SolverBody) -> Aabb {
    solver_body.bounds(solver_body.reach() + TOUCHING_GAPS[1])
}

impl Wave<'_> {
    /// Finds what one body meets, and the sleepers that it wakes. Those find their contacts with it in their own wave.
    fn meet(&self, slot: usize, found: &mut Found) {
        let (Some(own), (ground, grid, rules)) = (&self.solver_bodies[slot], self.world) else { return };
        let known = found.contacts.len();
        let gap = Meeting::with_terrain(slot, own, (ground, grid), &mut found.contacts);
        let gap = gap.min(bed::meet((slot, own), (&ground.bed, grid, rules), &mut found.grips, &mut found.contacts));
        found.note((slot, None), (own, None), (known, gap), (grid, rules));
        let bounds = swept(own);
        let near = self.tree.0.intersect_aabb(&bounds).map(|leaf| self.tree.1[leaf as usize]);
        for near in near.filter(|&near| self.admitted[slot] && (self.turns[near] != self.turns[slot] || slot < near)) {
            let is_met = |other: &&SolverBody| may_meet([own, other]) && !self.fused.ties(slot, near);
            let Some(other) = self.solver_bodies[near].as_ref().filter(is_met) else { continue };
            let (slots, pair) = if slot < near { ([slot, near], [own, other]) } else { ([near, slot], [other, own]) };
            let known = found.contacts.len();
            let mut gap = Meeting::of_bodies(slots, pair, &mut found.contacts);
            if pair.iter().any(|side| side.body.properties().one_way) {
                found.contacts.extract_if(known.., |contact| passes_one_way(contact, pair)).for_each(drop);
                gap = found.contacts[known..]
                    .iter()
                    .flat_map(|contact| contact.points)
                    .fold(f32::MAX, |gap, point| gap.min(point.gap));
            }
            found.note((slots[0], Some(slots[1])), (pair[0], Some(pair[1])), (known, gap), (grid, rules));
            if other.is_dynamic() && !other.is_awake {
                let twist_of = |of: usize| if of == slot { own.twist.plus(own.kick, 1.0) } else { other.twist };
                let wakes = found.contacts.drain(known..).any(|contact| contact.closes(twist_of));
                found.woken.extend(wakes.then_some(near));
            }
        }
    }
}

pub(super) fn search(
    solver_bodies: &mut [Option<SolverBody>],
    links: &[Link],
    world: (&Ground, &Grid, Rules),
    Workers { pool, timers, .. }: &mut Workers,
) -> Found {
    let mut zone = timers.zone(Stage::Bodies);
    let joined = ConstraintGraph::new(links.iter().filter_map(Link::pair));
    let fused = &ConstraintGraph::new(links.iter().filter(|link| !link.joint.kind.has_length()).filter_map(Link::pair));
    let admitted = &admitted(solver_bodies);
    let present =
        || solver_bodies.iter().enumerate().filter_map(|(slot, solver_body)| Some((slot, solver_body.as_ref()?)));
    let (listed, leaves): (Vec<usize>, Vec<Aabb>) =
        present().filter(|&(slot, _)| admitted[slot]).map(|(slot, solver_body)| (slot, swept(solver_body))).unzip();
    let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves);
    let mut waiting = Vec::from_iter(present().filter(|(_, solver_body)| solver_body.is_awake).map(|(slot, _)| slot));
    let mut turns = vec![None; solver_bodies.len()];
    let mut found = Found::default();
    for turn in 0.. {
        joined.spread(waiting.clone(), |slot| {
            let is_woken = wake(&mut solver_bodies[slot]);
            waiting.extend(is_woken.then_some(slot));
            found.has_woken |= is_woken;
            is_woken
        });
        if waiting.is_empty() {
            break;
        }
        waiting.iter().for_each(|&slot| turns[slot] = Some(turn));
        let wave = Wave { solver_bodies, turns: &turns, admitted, tree: (&tree, &listed), fused, world };
        let size = pool.batch_size(waiting.len(), waiting.len()).max(FEWEST_BODIES);
        let mut jobs = Vec::from_iter(waiting.chunks(size).map(|slots| (slots, Found::default())));
        drop(zone);
        pool.for_each(jobs.iter_mut(), |(slots, found)| {
            let _zone = timers.zone(Stage::Bodies);
            slots.iter().for_each(|&slot| wave.meet(slot, found));
        });
        zone = timers.zone(Stage::Bodies);
        jobs.into_iter().for_each(|(_, own)| found.append(own));
        waiting = found.woken.drain(..).filter(|&slot| wake(&mut solver_bodies[slot])).collect();
        found.has_woken |= !waiting.is_empty();
    }
    keep_what_can_act(solver_bodies, links, &mut found.contacts);
    sort_by_number(&mut found.grips, |grip| grip.slot as i64);
    sort_by_rank(&mut found.contacts, |contact| rank_of(contact.slots()));
    sort_by_rank(&mut found.encounters, |encounter| rank_of(encounter.slots));
    found.encounters.dedup_by_key(|encounter| encounter.slots);
    found
}

/// Says whether it was a dynamic one that slept.
fn wake(solver_body: &mut Option<SolverBody>) -> bool {
    solver_body
        .as_mut()
        .is_some_and(|solver_body| solver_body.is_dynamic() && !std::mem::replace(&mut solver_body.is_awake, true))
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
