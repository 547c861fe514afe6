//! The pairs that touch. Events come from changes of this one list, so for each pair they take turns.

use glam::Vec2;

use super::broad_phase::Found;
use super::contact::{Contact, TOUCHING_GAPS};
use super::solver_body::SolverBody;
use crate::base::event::{Event, EventKind};
use crate::base::ids::BodyId;
use crate::base::order::sort_by_rank;
use crate::systems::bodies::rigid_body::RigidBody;

/// A point is the same as in the last pass if it has slid less than this, in cells, and its normal has hardly turned.
const SAME_PLACE: f32 = 0.5;
const SAME_WAY: f32 = 0.95;

/// A point that bore a load in the last pass, in the frame of the first body. It is the solver's next first guess.
#[derive(Clone, Copy)]
pub(super) struct Load {
    pub(super) anchor: Vec2,
    pub(super) normal: Vec2,
    pub(super) impulse: [f32; 2],
}

#[derive(Clone)]
pub(super) struct Pair {
    /// In rising order. Terrain is none.
    pub(super) bodies: (BodyId, Option<BodyId>),
    pub(super) loads: Vec<Load>,
}

/// In the order of their bodies.
#[derive(Clone, Default)]
pub(super) struct Pairs(pub(super) Vec<Pair>);

fn ids_of(slots: &[Option<RigidBody>], (first, second): (usize, Option<usize>)) -> (BodyId, Option<BodyId>) {
    let id = |slot: usize| slots[slot].as_ref().expect("a body that is met is there").id;
    (id(first), second.map(id))
}

impl Pair {
    pub(super) fn ids(&self) -> impl Iterator<Item = BodyId> + use<> {
        self.bodies.1.into_iter().chain([self.bodies.0])
    }

    fn event(&self, kind: EventKind) -> Event {
        Event { body: Some(self.bodies.0), other: self.bodies.1, ..Event::after(0, kind) }
    }
}

impl Pairs {
    pub(super) fn sort(&mut self) {
        sort_by_rank(&mut self.0, |Pair { bodies, .. }| [bodies.0.rank(), bodies.1.map_or(-1, BodyId::rank)]);
    }

    fn get(&self, bodies: (BodyId, Option<BodyId>)) -> Option<&Pair> {
        self.0.binary_search_by_key(&bodies, |pair| pair.bodies).ok().map(|nth| &self.0[nth])
    }

    /// Gives each load of the last pass to the nearest point of this one. `backs` undo each body's turn.
    pub(super) fn recall(&self, slots: &[Option<RigidBody>], backs: &[Vec2], contacts: &mut [Contact]) {
        for contacts in contacts.chunk_by_mut(|a, b| a.slots() == b.slots()) {
            let Some(pair) = self.get(ids_of(slots, contacts[0].slots())) else { continue };
            let back = backs[contacts[0].first];
            let count = 2 * contacts.len();
            let mut last = 0;
            for load in &pair.loads {
                let distance = |nth: usize| {
                    let Contact { normal, points, .. } = &contacts[nth / 2];
                    let is_alike = back.rotate(*normal).dot(load.normal) > SAME_WAY;
                    if is_alike { back.rotate(points[nth % 2].arms[0]).distance(load.anchor) } else { f32::MAX }
                };
                // Both lists are mostly in one order, so the search is short.
                let Some(near) = (last..count).chain(0..last).find(|&nth| distance(nth) < SAME_PLACE) else { continue };
                last = if distance(near ^ 1) < distance(near) { near ^ 1 } else { near };
                let impulse = &mut contacts[last / 2].points[last % 2].impulse;
                *impulse = [impulse[0] + load.impulse[0], impulse[1] + load.impulse[1]];
            }
        }
    }

    /// Brings the list up to date after a pass, reports what has changed, and returns the pairs that have parted.
    pub(super) fn update(
        &mut self,
        (slots, solver_bodies): (&[Option<RigidBody>], &[Option<SolverBody>]),
        backs: &[Vec2],
        found: &Found,
        report: &mut impl FnMut(Event),
    ) -> Vec<Pair> {
        let mut now = Self::default();
        let mut contacts = &found.contacts[..];
        let mut touched = Vec::new();
        for encounter in &found.encounters {
            let own = contacts.split_off(..contacts.partition_point(|contact| contact.slots() <= encounter.slots));
            let bodies = ids_of(slots, encounter.slots);
            let back = backs[encounter.slots.0];
            let points =
                own.unwrap_or_default().iter().flat_map(|contact| contact.points.map(|point| (contact.normal, point)));
            let was_touching = self.get(bodies).is_some();
            if encounter.gap < TOUCHING_GAPS[usize::from(was_touching)]
                || encounter.crosses
                || points.clone().any(|(_, point)| point.has_pushed())
            {
                let loads = points.filter(|(_, point)| point.impulse[0] > 0.0).map(|(normal, point)| Load {
                    anchor: back.rotate(point.arms[0]),
                    normal: back.rotate(normal),
                    impulse: point.impulse,
                });
                let pair = Pair { bodies, loads: loads.filter(Load::is_sound).collect() };
                let listens = |id: BodyId| slots[id.index as usize].iter().any(|body| body.properties().reports_blows);
                let is_struck = encounter.blow.is_some_and(|blow| blow.is_hard) && pair.ids().any(listens);
                let kind = if was_touching { is_struck.then_some(EventKind::Struck) } else { Some(EventKind::Touched) };
                touched.extend(
                    kind.map(|kind| Event { contact: encounter.blow.map(|blow| blow.contact), ..pair.event(kind) }),
                );
                now.0.push(pair);
            }
        }
        let lies_still = |id: BodyId| {
            let slot = id.index as usize;
            slots[slot].as_ref().is_some_and(|body| body.id == id)
                && !solver_bodies[slot].as_ref().is_some_and(|solver_body| solver_body.is_awake)
        };
        let may_move = self.0.extract_if(.., |pair| !pair.ids().all(lies_still));
        let parted = Vec::from_iter(may_move.filter(|pair| now.get(pair.bodies).is_none()));
        if !now.0.is_empty() {
            self.0.append(&mut now.0);
            self.sort();
        }
        // A slot may have a new body, and reports name only the slot.
        parted.iter().map(|pair| pair.event(EventKind::Parted)).chain(touched).for_each(report);
        parted
    }
}

impl Load {
    pub(super) fn is_sound(&self) -> bool {
        self.anchor.is_finite() && self.normal.is_finite() && self.impulse.iter().all(|part| part.abs() < 1e15)
    }
}
