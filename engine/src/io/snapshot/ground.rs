//! What terrain adds to a world, to its record and back.

use std::sync::Arc;

use siltwater_kernels::cell::material::Material;
use siltwater_kernels::cell::{Look, Nature};

use super::dwellers::{choice, code};
use super::world::{flat, shape};
use super::{climate, records};
use crate::base::edit::Edit;
use crate::base::edit_kind::EditKind;
use crate::base::error::{Result, VELOCITIES, check_range, damaged, ensure};
use crate::base::event::{Event, EventKind};
use crate::base::ids::BodyId;
use crate::base::materials::MaterialId;
use crate::base::shape::{Rect, Shape};
use crate::grid::rounded;
use crate::state::{Painted, State};
use crate::systems::bodies::{BuoyancySettings, Form, Pixel, Placed, Traits};

/// The kinds of events that an edit can cause, and that so wait between two steps.
const WAITING: [EventKind; 3] = [EventKind::Broken, EventKind::Detached, EventKind::Burnt];

pub(super) fn record_event_details(state: &State) -> Vec<records::EventDetail> {
    let detail = |event: &Event| records::EventDetail {
        kind: code(&WAITING, event.kind),
        product: event.product.map(MaterialId::index),
    };
    state.events.iter().map(detail).collect()
}

/// The events must be there already.
pub(super) fn restore_event_details(details: &[records::EventDetail], state: &mut State) -> Result<()> {
    ensure(details.len() == state.events.len(), "its events do not add up")?;
    for (event, detail) in state.events.iter_mut().zip(details) {
        event.kind = choice(&WAITING, detail.kind)?;
        event.product = detail.product.map(MaterialId);
        event.product.map(|product| state.materials.require(product)).transpose()?;
    }
    Ok(())
}

pub(super) fn record_matter(body: &Placed) -> Vec<(u8, f32, f32)> {
    body.chips().map(|chip| (chip.pixel.material, chip.pixel.fill, chip.pixel.look.number())).collect()
}

pub(super) fn record(state: &State) -> records::Ground {
    let event = |event: &Event| records::Event {
        body: event.body.map(BodyId::to_bits),
        other: event.other.map(BodyId::to_bits),
        material: event.material.map(MaterialId::index),
        cells: event.cells,
        place: event.place,
    };
    records::Ground {
        debris: state.materials.table.iter().map(|material| material.debris).collect(),
        cuts: state.grid.cuts.iter().map(|&id| id as u32).collect(),
        painted: state
            .painted
            .iter()
            .map(|Painted { area, velocity }| ((area.x, area.y, area.width, area.height), *velocity))
            .collect(),
        matter: state.bodies.iter().map(record_matter).collect(),
        events: state.events.iter().map(event).collect(),
        timeline: state.timed_edits().map(|(step, edit)| (step, flat(edit.shape), record_action(edit))).collect(),
    }
}

fn record_action(&Edit { kind, material, amount, vector, .. }: &Edit) -> records::Action {
    match (kind, material) {
        (_, Some(material)) => records::Action::Paint { material: material.0, velocity: vector, fill: amount },
        (EditKind::Blast, _) => records::Action::Blast(amount),
        _ => records::Action::Dig(amount),
    }
}

fn restore_edit(shape: Shape, action: records::Action) -> Edit {
    match action {
        records::Action::Paint { material, velocity, fill } => {
            Edit::paint(MaterialId(material), shape).with_velocity(velocity).with_fill(fill)
        }
        records::Action::Blast(strength) => Edit::blast(shape.centre, shape.half[0], strength),
        records::Action::Dig(strength) => Edit::dig(shape, strength),
    }
}

/// The bodies must be there already.
pub(super) fn restore(record: &records::Ground, charges: &[records::Charge], state: &mut State) -> Result<()> {
    let materials = &mut state.materials;
    ensure(record.debris.len() == materials.table.len(), "its debris does not match its materials")?;
    materials.table.iter_mut().zip(&record.debris).for_each(|(material, &debris)| material.debris = debris);
    materials
        .iter()
        .zip(&materials.table)
        .try_for_each(|((id, name), material)| materials.check_debris(name, Some(id), material))?;

    ensure(record.cuts.iter().all(|&id| (id as usize) < state.grid.chunk_count()), "a cut is out of place")?;
    state.grid.cuts = record.cuts.iter().map(|&id| id as usize).collect();
    for &((x, y, width, height), velocity) in &record.painted {
        check_range("velocity", velocity.as_slice().as_flattened(), VELOCITIES)?;
        state.painted.push(Painted { area: Rect::new(x, y, width, height).clipped(state.grid.unwalled()), velocity });
    }
    ensure(record.matter.len() == state.bodies.iter().count(), "its matter does not match its bodies")?;
    for (body, stored) in
        state.bodies.slots.iter_mut().flatten().zip(&record.matter).filter(|(_, stored)| !stored.is_empty())
    {
        restore_matter(body, stored, &materials.table, &state.bodies.settings)?;
    }
    for &records::Event { body, other, material, cells, place } in &record.events {
        let material = material.map(|id| materials.require(MaterialId(id)).and(Ok(MaterialId(id)))).transpose()?;
        let event = Event::after(state.steps, if body.is_some() { EventKind::Detached } else { EventKind::Broken });
        let [body, other] = [body, other].map(|id| id.map(BodyId::from_bits));
        state.events.push(Event { body, other, material, cells, place, ..event });
    }
    record.timeline.iter().enumerate().try_for_each(|(nth, &(step, area, action))| {
        state.edit_at(step, Edit { charge: climate::charge(charges, nth)?, ..restore_edit(shape(area), action) })
    })
}

pub(super) fn restore_matter(
    body: &mut Placed,
    stored: &[(u8, f32, f32)],
    materials: &[Material],
    settings: &BuoyancySettings,
) -> Result<()> {
    let (mask, mut stored) = (body.form.mask.clone(), stored.iter());
    let mut next = || {
        let &(material, fill, look) = stored.next()?;
        let phase = materials.get(usize::from(material))?.phase;
        let fits = (phase.is_terrain() || phase.is_rigid()) && fill > 0.0 && fill <= 1.0 && rounded(fill) == fill;
        Some(Pixel { material, fill, look: Look::from_number(look).filter(|_| fits)? })
    };
    let all = mask.bounds().cells();
    let pixels: Option<Vec<Pixel>> = all.map(|at| if mask.get(at) { next() } else { Some(Pixel::default()) }).collect();
    let pixels =
        pixels.filter(|_| stored.next().is_none()).ok_or_else(|| damaged("a body's matter is out of range"))?;
    body.form = Arc::new(Form::of_matter(mask, pixels, materials, settings));
    body.traits.density = body.form.density.clamp(Traits::DENSITIES[0], Traits::DENSITIES[1]);
    Ok(())
}
