//! Terrain and paint that may become bodies in the next pass.

use super::values::{choice, code, records};
use crate::base::error::{Result, VELOCITIES, check_range, damaged, ensure};
use crate::base::shape::Rect;
use crate::grid::Grid;
use crate::state::{Painted, State};
use crate::systems::stress::{Cause, Doubt, Doubts, Footings};

const CAUSES: [Cause; 5] = [Cause::Load, Cause::Cut, Cause::Creak, Cause::Crust, Cause::Pressure];

records! {
    Record {
        /// The chunks in which terrain may have come loose.
        cuts: Vec<u32>,
        /// Where rigid matter has been painted, with any velocity of its own.
        painted: Vec<((i32, i32, u32, u32), Option<[f32; 2]>)>,
        /// The chunks whose terrain may be overloaded, each with the step at which that is looked into, and why.
        doubts: Vec<(u32, u64, u8)>,
        /// By chunk, the grains that bear terrain.
        footings: Vec<(u32, Vec<u64>)>,
    }
}

pub(super) fn record(grid: &Grid, painted: &[Painted], doubts: &Doubts, footings: &Footings) -> Record {
    let paint = |Painted { area, velocity }: &Painted| ((area.x, area.y, area.width, area.height), *velocity);
    let doubts = doubts.0.iter().map(|(&id, doubt)| (id as u32, doubt.due, code(&CAUSES, doubt.cause))).collect();
    Record {
        cuts: grid.cuts.iter().map(|&id| id as u32).collect(),
        painted: painted.iter().map(paint).collect(),
        doubts,
        footings: footings.0.iter().map(|(&id, cells)| (id as u32, cells.to_vec())).collect(),
    }
}

pub(super) fn restore(record: &Record, state: &mut State) -> Result<()> {
    ensure(record.cuts.iter().all(|&id| (id as usize) < state.grid.chunk_count()), "a cut is out of place")?;
    state.grid.cuts = record.cuts.iter().map(|&id| id as usize).collect();
    for &((x, y, width, height), velocity) in &record.painted {
        check_range("velocity", velocity.as_slice().as_flattened(), VELOCITIES)?;
        state.painted.push(Painted { area: Rect::new(x, y, width, height).clipped(state.grid.unwalled()), velocity });
    }
    for &(id, due, cause) in &record.doubts {
        ensure((id as usize) < state.grid.chunk_count(), "a doubt is out of place")?;
        state.doubts.0.insert(id as usize, Doubt { due, cause: choice(&CAUSES, cause)? });
    }
    for (id, cells) in &record.footings {
        let cells = cells[..].try_into().ok().filter(|_| (*id as usize) < state.grid.chunk_count());
        state.footings.0.insert(*id as usize, cells.ok_or_else(|| damaged("a footing is out of place"))?);
    }
    Ok(())
}
