//! Moving air.

use siltwater_kernels::solvers::wind::{Breeze, FASTEST, Squares, Tile};

use super::values::records;
use crate::base::error::{Result, damaged, ensure};
use crate::grid::{ChunkId, Grid};
use crate::systems::wind::{Gust, STIRRED};

records! {
    /// Its planes are the velocity along each axis, the pressure, and the velocity that gas feels.
    GustRecord { chunk: u32, planes: [Vec<f32>; 5], stirred: u8, ridden: u8, is_new: bool }
}

pub(super) fn record(id: ChunkId, gust: &Gust) -> GustRecord {
    let Gust { tile: Tile { velocity: [across, down], pressure }, breeze: Breeze(felt), stirred, ridden, is_new } =
        *gust;
    GustRecord {
        chunk: id as u32,
        planes: [across, down, pressure, felt[0], felt[1]].map(Vec::from),
        stirred,
        ridden,
        is_new,
    }
}

pub(super) fn restore(record: &GustRecord, grid: &Grid) -> Result<(ChunkId, Box<Gust>)> {
    let &GustRecord { chunk, ref planes, stirred, ridden, is_new } = record;
    let is_sound = planes.iter().flatten().all(|number| number.abs() <= FASTEST);
    ensure(is_sound && (chunk as usize) < grid.chunk_count() && stirred <= STIRRED, "some wind is out of range")?;
    let plane = |nth: usize| Squares::try_from(&planes[nth][..]).map_err(|_| damaged("some wind has the wrong size"));
    let tile = Tile { velocity: [plane(0)?, plane(1)?], pressure: plane(2)? };
    Ok((chunk as usize, Box::new(Gust { tile, breeze: Breeze([plane(3)?, plane(4)?]), stirred, ridden, is_new })))
}
