//! The events that edits have caused, and that the next step is to report.

use super::values::{choice, code, records};
use crate::base::error::Result;
use crate::base::event::{Event, EventKind};
use crate::base::ids::BodyId;
use crate::base::materials::MaterialId;
use crate::state::State;

/// The kinds that an edit can cause.
pub(super) const KINDS: [EventKind; 3] = [EventKind::Broken, EventKind::Detached, EventKind::Burnt];

records! {
    EventRecord {
        kind: u8,
        body: Option<u64>,
        other: Option<u64>,
        material: Option<u8>,
        materials: Vec<u8>,
        product: Option<u8>,
        cells: u32,
        place: Option<[i32; 2]>,
    }
}

pub(super) fn record(events: &[Event]) -> Vec<EventRecord> {
    let one = |event: &Event| EventRecord {
        kind: code(&KINDS, event.kind),
        body: event.body.map(BodyId::to_bits),
        other: event.other.map(BodyId::to_bits),
        material: event.material.map(MaterialId::index),
        materials: event.materials.iter().collect(),
        product: event.product.map(MaterialId::index),
        cells: event.cells,
        place: event.place,
    };
    events.iter().map(one).collect()
}

pub(super) fn restore(stored: &[EventRecord], state: &mut State) -> Result<()> {
    for &EventRecord { kind, body, other, material, ref materials, product, cells, place } in stored {
        let [body, other] = [body, other].map(|id| id.map(BodyId::from_bits));
        let [material, product] = [material, product].map(|id| id.map(MaterialId));
        for id in material.into_iter().chain(product).chain(materials.iter().copied().map(MaterialId)) {
            state.materials.require(id)?;
        }
        let mut event = Event::after(state.steps, choice(&KINDS, kind)?);
        materials.iter().for_each(|&id| event.materials.insert(id));
        state.events.push(Event { body, other, material, product, cells, place, ..event });
    }
    Ok(())
}
