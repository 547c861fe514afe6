//! The patches in which grains flow in bulk.

use siltwater_kernels::solvers::bulk::Stresses;

use super::values::records;
use crate::base::error::{Result, ensure};
use crate::grid::Grid;
use crate::systems::bulk::{Bulk, Flow, HOLD, PatchKey};

/// More than the densest grains bear under the strongest gravity.
const MOST_STRESS: f32 = 1e9;

records! {
    /// A patch is counted row by row within its chunk.
    FlowRecord { chunk: u32, patch: u8, steps: u32, stresses: Stresses }
}

pub(super) fn record(bulk: &Bulk) -> Vec<FlowRecord> {
    let one = |(&(chunk, patch), &Flow { steps, stresses }): (&PatchKey, &Flow)| FlowRecord {
        chunk: chunk as u32,
        patch,
        steps,
        stresses,
    };
    bulk.flows.iter().map(one).collect()
}

pub(super) fn restore(stored: &[FlowRecord], bulk: &mut Bulk, grid: &Grid) -> Result<()> {
    for &FlowRecord { chunk, patch, steps, stresses } in stored {
        let is_sound = steps <= HOLD && stresses.as_flattened().iter().all(|stress| stress.abs() <= MOST_STRESS);
        ensure(is_sound && Bulk::is_key(grid, (chunk as usize, patch)), "some grains that flow are out of range")?;
        bulk.flows.insert((chunk as usize, patch), Flow { steps, stresses });
    }
    Ok(())
}
