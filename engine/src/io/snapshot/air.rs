//! Enclosed air.

use std::sync::Arc;

use super::values::records;
use crate::base::error::{Result, damaged};
use crate::grid::{Grid, Pocket};
use crate::systems::air::Air;

/// More than the largest pocket holds at the greatest pressure under the thinnest sky.
const MOST_GAS: f32 = 1e12;

records! {
    /// Each part is a chunk's id, and a bit for each of its cells.
    PocketRecord { gas: f32, pressure: f32, lasting: f32, announced: f32, parts: Vec<(u32, Vec<u64>)> }
}

pub(super) fn record(air: &Air) -> Vec<PocketRecord> {
    let one = |&Pocket { gas, pressure, lasting, announced, ref parts }: &Pocket| PocketRecord {
        gas,
        pressure,
        lasting,
        announced,
        parts: parts.iter().map(|(id, cells)| (*id as u32, cells.to_vec())).collect(),
    };
    air.pockets.all().iter().map(|pocket| one(pocket)).collect()
}

pub(super) fn restore(stored: &[PocketRecord], air: &mut Air, grid: &Grid) -> Result<()> {
    let part = |(id, cells): &(u32, Vec<u64>)| {
        Some((Some(*id as usize).filter(|&id| id < grid.chunk_count())?, cells[..].try_into().ok()?))
    };
    let one = |&PocketRecord { gas, pressure, lasting, announced, ref parts }: &PocketRecord| {
        let is_sound = (0.0..=MOST_GAS).contains(&gas)
            && [pressure, lasting, announced].iter().all(|pressure| pressure.abs() <= Pocket::MOST_PRESSURE)
            && parts.is_sorted_by(|a, b| a.0 < b.0);
        let parts = parts.iter().map(part).collect::<Option<_>>().filter(|_| is_sound)?;
        Some(Arc::new(Pocket { gas, pressure, lasting, announced, parts }))
    };
    *air.pockets.all_mut() =
        stored.iter().map(one).collect::<Option<_>>().ok_or_else(|| damaged("some air is out of range"))?;
    Ok(())
}
