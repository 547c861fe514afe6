//! Which chunks run, and when they sleep. The work here grows with what is awake, not with the world.

use std::sync::Weak;

use siltwater_kernels::Laws;

use crate::grid::{CHUNK, ChunkId, Grid};
use crate::shape::centre_of;

/// A chunk is astir once its mean pressure has drifted by the weight of this many cells of water.
/// It is how a lake learns of a leak too slow to show in any speed.
const PRESSURE_DRIFT: f32 = 0.1;

/// Or by this share of itself, so that the last of a lake drains too.
const SHALLOW_DRIFT: f32 = 0.03;

/// The first of those counts only once in so many steps, which is twice within a chunk's patience. Otherwise the
/// sound of one drop would wake a whole sea.
const LISTENING: u64 = 120;
/// This many times the drift counts at once.
const LOUD: f32 = 20.0;

/// Lists the restless chunks and their neighbours, as far as they hold movable matter or some is near.
pub(super) fn choose_running(grid: &mut Grid, running: &mut Vec<ChunkId>) {
    let before = grid.considered.len();
    for nth in 0..before {
        let chunk = grid.allocate(grid.considered[nth]);
        (chunk.status.considered, chunk.status.running) = (false, false);
    }
    running.clear();
    for nth in 0..grid.restless.len() {
        for id in grid.around(grid.restless[nth]).into_iter().flatten() {
            if let Some(chunk) = grid.chunk(id).filter(|chunk| !chunk.status.considered) {
                enlist(grid, id, chunk.front.summary.has_movable(), running);
            }
        }
    }
    // A neighbour that holds movable matter and is not listed stays asleep, and acts as a wall.
    for nth in 0..running.len() {
        let touches = grid.allocate(running[nth]).front.summary.touches;
        for (bit, id) in grid.around(running[nth]).into_iter().enumerate() {
            let is_idle = |&id: &ChunkId| {
                grid.chunk(id).is_none_or(|chunk| !chunk.status.running && !chunk.front.summary.has_movable())
            };
            if let Some(id) = id.filter(|_| touches >> bit & 1 != 0).filter(is_idle) {
                enlist(grid, id, true, running);
            }
        }
    }
    running.sort_unstable();
    for id in grid.considered.drain(..before) {
        let Some(chunk) = grid.chunks[id].as_mut().filter(|chunk| !chunk.status.considered) else { continue };
        if chunk.is_vacant() {
            grid.chunks[id] = None;
            grid.allocated -= 1;
        } else {
            chunk.front.cells.velocity.as_flattened_mut().fill(0.0);
            chunk.frozen = Weak::new();
        }
    }
}

fn enlist(grid: &mut Grid, id: ChunkId, runs: bool, running: &mut Vec<ChunkId>) {
    let chunk = grid.allocate(id);
    chunk.status.running = runs;
    if !std::mem::replace(&mut chunk.status.considered, true) {
        grid.considered.push(id);
    }
    if runs {
        running.push(id);
    }
}

/// Makes the step's results the present, and counts down the patience of quiet chunks.
pub(super) fn settle(grid: &mut Grid, running: &[ChunkId], laws: Laws, steps: u64) {
    let deafness = if steps.is_multiple_of(LISTENING) { 1.0 } else { LOUD };
    for &id in running {
        let area = grid.area_of(id);
        let gravity = laws.gravity.at(centre_of([area.x + CHUNK / 2, area.y + CHUNK / 2])).length();
        grid.changed[id] = true;
        let chunk = grid.allocate(id);
        chunk.status.terrain_changed |= chunk.front.summary.particles;
        chunk.frozen = Weak::new();
        std::mem::swap(&mut chunk.front, chunk.back.get_mut());
        let summary = chunk.front.summary;
        let moves = summary.top_speed_squared > laws.settings.sleep_speed * laws.settings.sleep_speed;
        let drifts = (summary.pressure - chunk.status.settled_pressure).abs()
            > (deafness * PRESSURE_DRIFT * gravity).min(SHALLOW_DRIFT * summary.pressure).max(1e-5);
        if summary.has_movable() && (moves || drifts || !laws.settings.sleep) {
            chunk.status.settled_pressure = summary.pressure;
            grid.wake(id);
        }
    }
    let Grid { restless, chunks, .. } = grid;
    restless.retain(|&id| {
        let Some(chunk) = &mut chunks[id] else { return false };
        chunk.status.patience -= 1;
        chunk.status.patience > 0
    });
}
