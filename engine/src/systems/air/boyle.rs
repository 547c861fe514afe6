//! Enclosed air, which has one pressure with the gases in it, by the ideal gas law.

use std::array::from_fn;
use std::sync::Arc;

use siltwater_kernels::cell::marks::{Bitmap, cells_of};
use siltwater_kernels::cell::{Nature, SIDE, stress};

use super::AirConditions;
use super::shape::{PocketShape, room_in};
use crate::base::order::sort_by_number;
use crate::grid::{AirCache, ChunkId, ChunkRef, Grid, NOTHING, Pocket, Space, part_in, part_of};

/// Less air dissolves. It is in cells.
const LEAST_ROOM: f32 = 2.0;
/// The pressure that stops liquid at a speed of 1, within a pass. A film of air could be stiffer than that, and would ring.
const IMPEDANCE: f32 = 2.0;
/// Air answers a quick squeeze so much harder than Boyle's law, and yields in so many steps, as its heat leaves it. That
/// ends the bouncing of a bell's water.
const QUICK_SHARE: f32 = 1.5;
const YIELDING: f32 = 30.0;

/// The cells of liquid that a pocket touches, by chunk.
fn shores<'a>(grid: &'a Grid, parts: &'a Space) -> impl Iterator<Item = (ChunkId, Bitmap)> {
    let shore = |(id, cells): &(ChunkId, Bitmap)| {
        let wet = &grid.chunk(*id)?.summary().wet;
        Some((*id, from_fn(|y| cells[y] & wet[y])))
    };
    parts.iter().filter_map(shore)
}

/// The pressure that the liquid around some air has long had. That of the moment would be full of its sound.
fn pressure_around(grid: &Grid, parts: &Space) -> f32 {
    let mut least: Option<f32> = None;
    for (chunk, cells) in shores(grid, parts).filter_map(|(id, cells)| Some((grid.chunk(id)?, cells))) {
        for preload in cells_of(&cells)
            .filter(|&index| chunk.phase_at(index).flows())
            .map(|index| chunk.get(index).stress[stress::PRELOAD])
        {
            least = Some(least.map_or(preload, |least| least.min(preload)));
        }
    }
    least.unwrap_or(0.0)
}

/// What is handed on to some air by the pockets that were there.
struct Heritage<'a> {
    air: f32,
    spent: f32,
    /// The room whose air no pocket has had.
    new_room: f32,
    lineage: u64,
    /// The one that has given most.
    main: Option<&'a Pocket>,
}

/// One part of a pocket, with a bit for each of its columns and rows.
struct Part<'a> {
    chunk: ChunkId,
    pocket: usize,
    cells: &'a Bitmap,
    extent: [u64; 2],
}

fn extent(cells: &Bitmap) -> [u64; 2] {
    cells.iter().enumerate().fold([0; 2], |[columns, rows], (y, &row)| [columns | row, rows | u64::from(row != 0) << y])
}

/// What becomes of the `earlier` pockets, now that air is enclosed in `spaces`. Each hands its air on to the spaces
/// that are where it was. Its `foam` takes none away, and foam that joins it brings none. Those that
/// are nothing but foam are added to the `dissolved`.
pub(super) fn inherit(
    grid: &Grid,
    cache: &mut AirCache,
    conditions: &AirConditions,
    (earlier, dissolved): (&[Arc<Pocket>], &mut Vec<Arc<Pocket>>),
    (mut spaces, mut foam): (Vec<Space>, Space),
) -> Vec<Pocket> {
    let is_foam =
        |space: &mut Space| space.iter().map(|(id, cells)| room_in(grid, cache, *id, cells)).sum::<f32>() < LEAST_ROOM;
    for (id, cells) in spaces.extract_if(.., is_foam).flatten() {
        part_in(&mut foam, id).iter_mut().zip(cells).for_each(|(all, row)| *all |= row);
    }
    let mut parts = Vec::new();
    let mut rooms_now = vec![0.0; earlier.len()];
    for (pocket, room_now) in rooms_now.iter_mut().enumerate() {
        for &(chunk, ref cells) in &earlier[pocket].parts {
            cache.read(grid, conditions.isa, chunk);
            let foam = part_of(&foam, chunk);
            *room_now += room_in(grid, cache, chunk, &from_fn(|y| cells[y] & !foam[y]));
            parts.push(Part { chunk, pocket, cells, extent: extent(cells) });
        }
    }
    dissolved
        .extend(earlier.iter().zip(&rooms_now).filter(|(_, room)| **room == 0.0).map(|(pocket, _)| Arc::clone(pocket)));
    sort_by_number(&mut parts, |part| part.chunk as i64);
    let mut shares: Vec<(usize, f32)> = Vec::new();
    let heir = |(nth, space): (usize, Space)| {
        shares.clear();
        let mut new_room = 0;
        for (id, cells) in &space {
            let [columns, rows] = extent(cells);
            let here =
                parts[parts.partition_point(|part| part.chunk < *id)..].iter().take_while(|part| part.chunk == *id);
            let near = here.filter(|part| part.extent[0] & columns != 0 && part.extent[1] & rows != 0);
            // A fast piston leaves more room than a pocket's rim has, and no air is in that.
            let mut known = grid.live(*id).and_then(|chunk| chunk.cover()).map_or(*NOTHING, |cover| cover.reached);
            for part in near {
                shares.push((part.pocket, room_in(grid, cache, *id, &from_fn(|y| cells[y] & part.cells[y]))));
                known.iter_mut().zip(part.cells).for_each(|(all, row)| *all |= row);
            }
            let empty = &cache.get(*id).empty;
            new_room += (0..SIDE).map(|y| (cells[y] & empty[y] & !known[y]).count_ones()).sum::<u32>();
        }
        sort_by_number(&mut shares, |share| share.0 as i64);
        let lineage = conditions.passes << u16::BITS | nth as u64;
        let mut heritage = Heritage { air: 0.0, spent: 0.0, new_room: new_room as f32, lineage, main: None };
        let (mut most, mut most_air) = (0.0, 0.0);
        for own in shares.chunk_by(|a, b| a.0 == b.0) {
            let (nth, shared) = (own[0].0, own.iter().map(|share| share.1).sum::<f32>());
            if shared > 0.0 {
                let share = (shared / rooms_now[nth]).min(1.0);
                heritage.air += earlier[nth].air * share;
                heritage.spent += earlier[nth].spent * share;
                if earlier[nth].air * share > most_air {
                    (heritage.lineage, most_air) = (earlier[nth].lineage, earlier[nth].air * share);
                }
            }
            if shared > most {
                (heritage.main, most) = (Some(&*earlier[nth]), shared);
            }
        }
        let shape = PocketShape::of(grid, cache, conditions, &space);
        let around = if heritage.main.is_none() { pressure_around(grid, &shape.parts) } else { 0.0 };
        press(conditions, heritage, around, shape)
    };
    spaces.into_iter().enumerate().filter_map(heir).collect()
}

/// What becomes of a pocket that keeps all its air.
pub(super) fn go_on(conditions: &AirConditions, pocket: &Pocket, shape: PocketShape) -> Option<Pocket> {
    press(
        conditions,
        Heritage { air: pocket.air, spent: pocket.spent, new_room: 0.0, lineage: pocket.lineage, main: Some(pocket) },
        0.0,
        shape,
    )
}

/// Gives some air its pressure. Air that no pocket had starts at that `around` it, and gives way to a gas that lasts.
fn press(conditions: &AirConditions, heritage: Heritage, around: f32, shape: PocketShape) -> Option<Pocket> {
    let PocketShape { parts, room, shore, vapour, .. } = Some(shape).filter(|shape| shape.room >= LEAST_ROOM)?;
    let (atmosphere, main) = (conditions.atmosphere, heritage.main);
    let before = main.map_or(around, |main| main.pressure).max(-atmosphere);
    let lasting = main.map_or(before, |main| main.lasting).max(-atmosphere);
    let density = 1.0 + lasting / atmosphere;
    let air = match main {
        Some(_) => heritage.air + heritage.new_room * density,
        None => (room * density - vapour.lasting_volume).max(0.0),
    };
    let absolute =
        (atmosphere * vapour.volume_with(air, room, conditions.ambient) / room).min(Pocket::MOST_PRESSURE + atmosphere);
    let stiffness = absolute * shore as f32 * conditions.pass / (2.0 * room * IMPEDANCE);
    let boyle = (absolute - atmosphere).min(Pocket::MOST_PRESSURE);
    let felt = boyle + (boyle - lasting) * (0.3 / stiffness.max(1e-6) - 1.0).clamp(0.0, QUICK_SHARE);
    let pressure = (before + (felt - before) / stiffness.max(1.0)).clamp(-atmosphere, Pocket::MOST_PRESSURE);
    let lasting = lasting + (boyle - lasting) * (conditions.pass / YIELDING);
    let announced = main.map_or(pressure, |main| main.announced);
    let borne = main.map_or(before, |main| main.borne);
    Some(Pocket {
        air,
        spent: heritage.spent.min(air.max(1.0)),
        vapour: vapour.volume,
        pressure,
        lasting,
        announced,
        borne,
        lineage: heritage.lineage,
        parts,
    })
}

/// Hands the air of a pocket that has dissolved back to its kin. Water that churns would else destroy all air over it.
pub(super) fn bequeath(dissolved: &Pocket, pockets: &mut [Arc<Pocket>]) {
    let kin = pockets.iter_mut().filter(|pocket| pocket.lineage == dissolved.lineage);
    if let Some(heir) = kin.max_by(|a, b| a.air.total_cmp(&b.air)).map(Arc::make_mut) {
        heir.air += dissolved.air;
        heir.spent += dissolved.spent;
    }
}

/// Wakes the liquid and the bodies around a pocket.
pub(super) fn wake_surroundings(grid: &mut Grid, pocket: &mut Pocket) {
    pocket.announced = pocket.pressure;
    for &(id, ref cells) in &pocket.parts {
        let feels = |chunk: ChunkRef| {
            grid.has_bodies(id) || cells.iter().zip(&chunk.summary().wet).any(|(own, wet)| own & wet != 0)
        };
        if grid.chunk(id).is_some_and(feels) {
            grid.wake(id);
        }
    }
}
