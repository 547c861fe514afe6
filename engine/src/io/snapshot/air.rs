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
    PocketRecord { air: f32, spent: f32, vapour: f32, pressure: f32, lasting: f32, announced: f32, borne: f32, lineage: u64, parts: Vec<(u32, Vec<u64>)> }
}

pub(super) fn record(air: &Air) -> Vec<PocketRecord> {
    let one = |&Pocket { air, spent, vapour, pressure, lasting, announced, borne, lineage, ref parts }: &Pocket| {
        PocketRecord {
            air,
            spent,
            vapour,
            borne,
            lineage,
            pressure,
            lasting,
            announced,
            parts: parts.iter().map(|(id, cells)| (*id as u32, cells.to_vec())).collect(),
        }
    };
    air.pockets.all().iter().map(|pocket| one(pocket)).collect()
}

pub(super) fn restore(stored: &[PocketRecord], air: &mut Air, grid: &Grid) -> Result<()> {
    let part = |(id, cells): &(u32, Vec<u64>)| {
        Some((Some(*id as usize).filter(|&id| id < grid.chunk_count())?, cells[..].try_into().ok()?))
    };
    let one = |&PocketRecord { air, spent, vapour, pressure, lasting, announced, borne, lineage, ref parts }: &PocketRecord| {
        let is_sound = [air, spent, vapour].iter().all(|volume| (0.0..=MOST_GAS).contains(volume))
            && [pressure, lasting, announced, borne].iter().all(|pressure| pressure.abs() <= Pocket::MOST_PRESSURE)
            && parts.is_sorted_by(|a, b| a.0 < b.0);
        let parts = parts.iter().map(part).collect::<Option<_>>().filter(|_| is_sound)?;
        Some(Arc::new(Pocket { air, spent, vapour, pressure, lasting, announced, borne, lineage, parts }))
    };
    *air.pockets.all_mut() =
        stored.iter().map(one).collect::<Option<_>>().ok_or_else(|| damaged("some air is out of range"))?;
    Ok(())
}
