//! Splits the bodies into islands for the solver, and keeps those with joints apart from the rest.

use super::contact::Contact;
use super::graph::ConstraintGraph;
use super::solver;
use super::solver_body::SolverBody;
use crate::systems::bodies::joints::Link;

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

/// Joints need more rounds of the solver, which a heap of crates elsewhere is spared.
pub(super) fn solve(
    solver_bodies: &mut [Option<SolverBody>],
    contacts: &mut Vec<Contact>,
    links: &mut [&mut Link],
    pass: f32,
) {
    if links.is_empty() {
        return solver::solve(solver_bodies, contacts, links, pass);
    }
    let jointed = reach(links.iter().flat_map(|link| link.slots()).flatten().collect(), solver_bodies, contacts, links);
    let mut apart = Vec::from_iter(contacts.extract_if(.., |contact| contact.bodies().any(|slot| jointed[slot])));
    solver::solve(solver_bodies, &mut apart, links, pass);
    solver::solve(solver_bodies, contacts, &mut [], pass);
    contacts.append(&mut apart);
    contacts.sort_by_key(Contact::slots);
}
