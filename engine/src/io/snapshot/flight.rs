//! Flying matter, speck by speck.

use std::sync::Arc;

use glam::Vec2;
use siltwater_kernels::base::settings::FASTEST_FLIGHT;
use siltwater_kernels::cell::material::Material;
use siltwater_kernels::cell::{MOISTURE, Nature};
use siltwater_kernels::solvers::flight::{Speck, Swarm};

use super::values::{CarriedRecord, restore_carried, trimmed};
use crate::base::error::{Result, ensure};
use crate::base::memory;
use crate::base::shape::{Rect, cell_at};
use crate::grid::rounded;
use crate::state::State;

/// Position, velocity, fill, material, shade, and what it carries.
pub(super) type SpeckRecord = ([f32; 2], [f32; 2], f32, u8, u8, CarriedRecord);

pub(super) fn record_speck(Speck { position, velocity, fill, material, shade, carried }: Speck) -> SpeckRecord {
    (position.into(), velocity.into(), fill, material, shade, trimmed(&carried))
}

pub(super) fn restore_speck(stored: &SpeckRecord, within: Rect, materials: &[Material]) -> Result<Speck> {
    let &(position, velocity, fill, material, shade, ref carried) = stored;
    let carried = restore_carried(carried, materials)?;
    let position = Vec2::from(position);
    let velocity = Vec2::from(velocity);
    let moves = materials.get(usize::from(material)).is_some_and(|material| {
        material.phase.is_loose_solid() || (material.phase.is_movable() && carried[MOISTURE..] == [0.0; 2])
    });
    let is_placed = position.cmpge(Vec2::ZERO).all()
        && within.contains(cell_at(position))
        && velocity.length() <= 2.0 * FASTEST_FLIGHT;
    ensure(
        moves && is_placed && fill > 0.0 && fill <= 1.0 && rounded(fill) == fill,
        "some flying matter is out of range",
    )?;
    Ok(Speck { position, velocity, fill, material, shade, carried })
}

/// So many of the last are `parked`.
pub(super) fn restore(
    all: impl ExactSizeIterator<Item = Result<SpeckRecord>>,
    parked: u64,
    state: &mut State,
) -> Result<()> {
    let flying = (all.len() as u64).saturating_sub(parked);
    for (nth, speck) in all.enumerate() {
        // The swarm doubles.
        if nth.is_power_of_two() {
            memory::check("this snapshot", nth * Swarm::SPECK_BYTES)?;
        }
        let speck = restore_speck(&speck?, state.grid.unwalled(), &state.materials.table)?;
        if (nth as u64) < flying { &mut state.specks.flying } else { Arc::make_mut(&mut state.specks.parked) }
            .push(speck);
    }
    Ok(())
}
