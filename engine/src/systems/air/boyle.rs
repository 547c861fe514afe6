//! Enclosed air, which has one pressure by Boyle's law.

use std::array::from_fn;
use std::sync::Arc;

use siltwater_kernels::cell::air::{room, with_rim};
use siltwater_kernels::cell::marks::{Bitmap, set_bits};
use siltwater_kernels::cell::{Nature, SIDE, stress};

use super::AirConditions;
use crate::grid::{AirCache, ChunkId, ChunkRef, Grid, NOTHING, Pocket, Space, part_in, part_of};

/// Less air dissolves. It is in cells.
const LEAST_ROOM: f32 = 2.0;
/// The pressure that stops liquid at a speed of 1, within a pass. A film of air could be stiffer than that, and would ring.
const IMPEDANCE: f32 = 2.0;
/// Air answers a quick squeeze so much harder than Boyle's law, and yields in so many steps, as its heat leaves it. That
/// ends the bouncing of a bell's water.
const QUICK_SHARE: f32 = 1.5;
const YIELDING: f32 = 30.0;

fn indices(cells: &Bitmap) -> impl Iterator<Item = usize> {
    cells.iter().enumerate().flat_map(|(y, &row)| set_bits(row).map(move |x| y * SIDE + x))
}

/// The air in those cells of a chunk that are in both sets. The chunk has been read.
fn room_in(grid: &Grid, cache: &AirCache, id: ChunkId, [a, b]: [&Bitmap; 2]) -> f32 {
    let cached = cache.get(id);
    let chunk = grid.chunk(id);
    let corner = grid.area_of(id);
    let room_at = |x: usize, y: usize| match chunk {
        Some(ChunkRef::Live(chunk)) => room(chunk.cells().fill[y * SIDE + x], chunk.covered(y * SIDE + x)),
        _ => {
            let place = [corner.x + x as i32, corner.y + y as i32];
            room(grid.matter_at(place).1, grid.covered(place))
        }
    };
    let mut sum = 0.0;
    for (y, cells) in (0..SIDE).map(|y| (y, a[y] & b[y] & cached.airy[y])).filter(|row| row.1 != 0) {
        sum += (cells & cached.empty[y]).count_ones() as f32;
        set_bits(cells & !cached.empty[y]).for_each(|x| sum += room_at(x, y));
    }
    sum
}

fn shared_room(grid: &Grid, cache: &AirCache, a: &Space, b: &Space) -> f32 {
    let both = a.iter().map(|(id, cells)| (*id, [cells, part_of(b, *id)]));
    both.filter(|(_, [_, other])| !std::ptr::eq(*other, NOTHING)).map(|(id, sets)| room_in(grid, cache, id, sets)).sum()
}

fn rimmed(grid: &Grid, cache: &mut AirCache, conditions: &AirConditions, space: &Space) -> Space {
    let mut parts = Space::new();
    for (id, cells) in space {
        let columns = cells.iter().fold(0, |any, row| any | row);
        let reaches = [[columns & 1, 1, columns >> (SIDE - 1)], [cells[0], 1, cells[SIDE - 1]]];
        let around = grid.around(*id).into_iter().enumerate();
        let near = around.filter(|(nth, _)| reaches[0][nth % 3] != 0 && reaches[1][nth / 3] != 0);
        near.filter_map(|(_, id)| id).for_each(|id| _ = part_in(&mut parts, id));
    }
    for (id, cells) in &mut parts {
        cache.read(grid, conditions.isa, *id);
        let around = grid.around(*id).map(|id| id.map_or(NOTHING, |id| part_of(space, id)));
        let airy = &cache.get(*id).airy;
        let rim = with_rim(around);
        *cells = from_fn(|y| rim[y] & !airy[y] | around[4][y]);
    }
    parts
}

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
        for preload in indices(&cells)
            .filter(|&index| chunk.phase_at(index).flows())
            .map(|index| chunk.get(index).stress[stress::PRELOAD])
        {
            least = Some(least.map_or(preload, |least| least.min(preload)));
        }
    }
    least.unwrap_or(0.0)
}

/// What becomes of the `earlier` pockets, now that air is enclosed in `spaces`. Each hands its gas on to the air
/// that is where it was. Air that none of them had starts at the pressure around it.
pub(super) fn update_pockets(
    grid: &Grid,
    cache: &mut AirCache,
    conditions: &AirConditions,
    earlier: &[Arc<Pocket>],
    spaces: &[Space],
) -> Vec<Pocket> {
    earlier.iter().flat_map(|pocket| &pocket.parts).for_each(|part| cache.read(grid, conditions.isa, part.0));
    let rooms_now = Vec::from_iter(earlier.iter().map(|pocket| shared_room(grid, cache, &pocket.parts, &pocket.parts)));
    let atmosphere = conditions.atmosphere;
    let mut pockets = Vec::new();
    for space in spaces {
        let room = shared_room(grid, cache, space, space);
        if room < LEAST_ROOM {
            continue;
        }
        let mut gas = 0.0;
        let mut known = 0.0;
        let mut main = None::<(f32, &Pocket)>;
        for (pocket, room_now) in earlier.iter().zip(&rooms_now) {
            let shared = shared_room(grid, cache, space, &pocket.parts);
            if shared > 0.0 {
                gas += pocket.gas * (shared / room_now);
                known += shared;
                main = main.filter(|main| main.0 >= shared).or(Some((shared, pocket)));
            }
        }
        let parts = rimmed(grid, cache, conditions, space);
        let before = main.map_or_else(|| pressure_around(grid, &parts), |main| main.1.pressure).max(-atmosphere);
        let lasting = main.map_or(before, |main| main.1.lasting).max(-atmosphere);
        gas += (room - known).max(0.0) * (1.0 + lasting / atmosphere);
        let absolute = atmosphere * gas / room;
        let shore = parts.iter().map(|(id, cells)| (cells, &cache.get(*id).empty));
        let rim: u32 = shore.flat_map(|(cells, empty)| (0..SIDE).map(|y| (cells[y] & !empty[y]).count_ones())).sum();
        let stiffness = absolute * rim as f32 * conditions.pass / (2.0 * room * IMPEDANCE);
        let boyle = (absolute - atmosphere).min(Pocket::MOST_PRESSURE);
        let felt = boyle + (boyle - lasting) * (0.3 / stiffness.max(1e-6) - 1.0).clamp(0.0, QUICK_SHARE);
        let pressure = (before + (felt - before) / stiffness.max(1.0)).clamp(-atmosphere, Pocket::MOST_PRESSURE);
        let lasting = lasting + (boyle - lasting) * (conditions.pass / YIELDING);
        let announced = main.map_or(pressure, |main| main.1.announced);
        pockets.push(Pocket { gas, pressure, lasting, announced, parts });
    }
    pockets
}

/// Wakes the liquid and the bodies around a pocket.
pub(super) fn wake_surroundings(grid: &mut Grid, pocket: &mut Pocket) {
    pocket.announced = pocket.pressure;
    for &(id, ref cells) in &pocket.parts {
        let feels = |chunk: ChunkRef| {
            grid.has_bodies(id)
                || indices(&from_fn(|y| cells[y] & chunk.summary().wet[y])).any(|index| chunk.phase_at(index).flows())
        };
        if grid.chunk(id).is_some_and(feels) {
            grid.wake(id);
        }
    }
}
