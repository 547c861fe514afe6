//! Splits the bodies into islands for the solver, and keeps those with joints apart from the rest.

use parking_lot::Mutex;
use siltwater_profiling::Stage;

use super::contact::{Contact, rank_of};
use super::graph::ConstraintGraph;
use super::solver;
use super::solver_body::SolverBody;
use super::welds;
use crate::base::disjoint_sets::DisjointSets;
use crate::base::order::{sort_by_number, sort_by_rank};
use crate::base::workers::{Pool, Workers};
use crate::systems::bodies::joints::Link;

/// The most speed that warm starting may give the lighter side in a substep. The cached impulse of a heavy
/// body that has just left would otherwise shoot a light one away.
const MAX_WARM_START_SPEED: f32 = 0.2;
/// However it is squeezed, no body goes further in a pass than this many times a cell, or the way of the fastest.
const LONGEST_MOVE: f32 = 1.5;
/// Fewer are not worth a job.
const FEWEST_CONTACTS: usize = 16;

/// The dynamic bodies that `seeds` act on through contacts and joints, with those themselves.
pub(super) fn reach(
    seeds: Vec<usize>,
    solver_bodies: &[Option<SolverBody>],
    contacts: &[Contact],
    links: &[&mut Link],
) -> Vec<bool> {
    let touching = contacts.iter().filter_map(|contact| Some([contact.first, contact.second?]));
    let mut reached = vec![false; solver_bodies.len()];
    let mut claim = |slot: usize| {
        solver_bodies[slot].is_some_and(|solver_body| solver_body.is_dynamic())
            && !std::mem::replace(&mut reached[slot], true)
    };
    let seeds = Vec::from_iter(seeds.into_iter().filter(|&slot| claim(slot)));
    ConstraintGraph::new(touching.chain(links.iter().filter_map(|link| link.pair()))).spread(seeds, claim);
    reached
}

/// Moves the dynamic bodies of `contacts` and `links`, and notes the impulses. Islands without joints are jobs.
pub(super) fn solve(
    solver_bodies: &mut [Option<SolverBody>],
    contacts: &mut Vec<Contact>,
    links: &mut [&mut Link],
    (pass, workers): (f32, &mut Workers),
) {
    let zone = workers.timers.zone(Stage::Bodies);
    let slots = contacts.iter().flat_map(Contact::bodies).chain(links.iter().flat_map(|link| link.slots()).flatten());
    let ways = slots.filter_map(|slot| Some(solver_bodies[slot].as_ref()?.reach()));
    let limits = [pass, LONGEST_MOVE * ways.fold(1.0, f32::max)];
    contacts.iter_mut().for_each(|contact| limit_warm_start(contact, solver_bodies));
    let mut apart = Vec::new();
    if !links.is_empty() {
        let seeds = links.iter().flat_map(|link| link.slots()).flatten().collect();
        let is_jointed = reach(seeds, solver_bodies, contacts, links);
        apart.extend(contacts.extract_if(.., |contact| contact.bodies().any(|slot| is_jointed[slot])));
        welds::solve(solver_bodies, &mut apart, links, limits);
    }
    let mut sorted = Vec::from_iter(contacts.iter_mut());
    let jobs = batches(&mut sorted, solver_bodies, &workers.pool);
    drop(zone);
    let Workers { pool, timers, .. } = workers;
    let results = Mutex::new(Vec::new());
    pool.for_each(jobs.into_iter(), |contacts| {
        let _zone = timers.zone(Stage::Bodies);
        let moved = solver::solve(solver_bodies, contacts, &mut [], limits);
        results.lock().extend(moved);
    });
    solver::apply(solver_bodies, results.into_inner());
    if !apart.is_empty() {
        contacts.append(&mut apart);
        sort_by_rank(contacts, |contact| rank_of(contact.slots()));
    }
}

fn limit_warm_start(contact: &mut Contact, solver_bodies: &[Option<SolverBody>]) {
    let masses = contact.bodies().filter_map(|slot| Some(solver_bodies[slot].as_ref()?.mass));
    let most = masses.fold(f32::MAX, f32::min) * MAX_WARM_START_SPEED;
    contact.points.iter_mut().for_each(|point| point.impulse = point.impulse.map(|part| part.clamp(-most, most)));
}

/// Cuts the contacts into the work of some jobs. Each has whole islands, whose contacts keep their order.
fn batches<'a, 'b>(
    mut contacts: &'a mut [&'b mut Contact],
    solver_bodies: &[Option<SolverBody>],
    pool: &Pool,
) -> Vec<&'a mut [&'b mut Contact]> {
    let size = pool.batch_size(contacts.len(), contacts.len().max(1)).max(FEWEST_CONTACTS);
    if contacts.len() <= size {
        return Vec::from_iter((!contacts.is_empty()).then_some(contacts));
    }
    let is_dynamic = |slot: &usize| solver_bodies[*slot].as_ref().is_some_and(SolverBody::is_dynamic);
    let mut islands = DisjointSets::default();
    islands.reset(solver_bodies.len());
    for pair in contacts.iter().filter_map(|contact| Some([contact.first, contact.second?])) {
        if pair.iter().all(is_dynamic) {
            islands.join(pair[0], pair[1]);
        }
    }
    let mut island_of = |contact: &Contact| contact.bodies().find(is_dynamic).map(|slot| islands.first(slot));
    sort_by_number(contacts, |contact| island_of(contact).map_or(-1, |island| island as i64));
    let mut batches = Vec::new();
    while !contacts.is_empty() {
        let last = island_of(contacts[size.min(contacts.len()) - 1]);
        let end = contacts.partition_point(|contact| island_of(contact) <= last);
        batches.extend(contacts.split_off_mut(..end));
    }
    batches
}
