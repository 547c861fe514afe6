//! Hands the solver the bodies that act on each other together, and those with joints apart from the rest.

use super::contact::Contact;
use super::mover::Mover;
use super::solver;
use super::web::Web;
use crate::systems::bodies::joints::Link;

/// The dynamic bodies that `seeds` act on through contacts and joints, with those themselves.
pub(super) fn reach(
    seeds: Vec<usize>,
    movers: &[Option<Mover>],
    contacts: &[Contact],
    links: &[&mut Link],
) -> Vec<bool> {
    let touching = contacts.iter().filter_map(|contact| Some([contact.first, contact.second?]));
    let mut reached = vec![false; movers.len()];
    let mut claim = |slot: usize| {
        movers[slot].is_some_and(|mover| mover.is_dynamic()) && !std::mem::replace(&mut reached[slot], true)
    };
    let seeds = Vec::from_iter(seeds.into_iter().filter(|&slot| claim(slot)));
    Web::new(touching.chain(links.iter().filter_map(|link| link.pair()))).spread(seeds, claim);
    reached
}

/// Joints need more rounds of the solver, which a heap of crates elsewhere is spared.
pub(super) fn solve(movers: &mut [Option<Mover>], contacts: &mut Vec<Contact>, links: &mut [&mut Link], pass: f32) {
    if links.is_empty() {
        return solver::solve(movers, contacts, links, pass);
    }
    let jointed = reach(links.iter().flat_map(|link| link.slots()).flatten().collect(), movers, contacts, links);
    let mut apart = Vec::from_iter(contacts.extract_if(.., |contact| contact.bodies().any(|slot| jointed[slot])));
    solver::solve(movers, &mut apart, links, pass);
    solver::solve(movers, contacts, &mut [], pass);
    contacts.append(&mut apart);
    contacts.sort_by_key(Contact::slots);
}
