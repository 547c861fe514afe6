//! Air with pressure. The work follows the chunks that run, and the enclosed air that they touch.

mod boyle;
mod search;
mod shape;

use std::sync::Arc;

use siltwater_kernels::cell::marks::{Bitmap, has_cell};
use siltwater_kernels::cell::material::Material;
use siltwater_kernels::cell::{Place, SIDE};
use siltwater_kernels::simd::Isa;
use siltwater_kernels::solvers::thermal::TickRate;
use siltwater_profiling::Stage;

use crate::base::fingerprint::Fingerprint;
use crate::base::order::sort_by_number;
use crate::base::shape::Shape;
use crate::base::workers::Workers;
#[cfg(feature = "snapshot")]
use crate::grid::Slide;
use crate::grid::{AirCache, ChunkId, Grid, Pocket, Pockets};
use search::{Search, Survey};

/// The passes between two searches for air that the matter's own motion has enclosed. Until then it counts as sky, and a
/// pocket that is cut in two has one pressure.
const INTERVAL: u64 = 8;
/// A pocket that presses less than half a cell of water does may wait longer for that.
const SLIGHT: f32 = 0.0015;
const SLIGHT_INTERVAL: u64 = 32;
/// The fewest and the most pockets in a job.
const BATCH: [usize; 2] = [4, 64];
/// A change of a pocket's pressure by the weight of a tenth of a cell of water wakes what is around it.
const NOTICED: f32 = 3e-4;

/// What the air of one pass follows.
pub(crate) struct AirConditions<'a> {
    pub(crate) isa: Isa,
    pub(crate) atmosphere: f32,
    /// The air's temperature, from absolute zero.
    pub(crate) ambient: f32,
    pub(crate) materials: &'a [Material],
    /// The steps in a pass, and the passes so far.
    pub(crate) pass: f32,
    pub(crate) passes: u64,
    /// The step away from the sky. With none, the sky is all round.
    pub(crate) down: [i32; 2],
    /// Air that reaches one of these is open.
    pub(crate) vents: &'a [Shape],
}

/// All enclosed air.
#[derive(Clone, Default)]
pub(crate) struct Air {
    pub(crate) pockets: Pockets,
}

impl Air {
    /// Brings the pockets up to date, and tells the chunks that are about to run what air touches them.
    pub(crate) fn step(&mut self, grid: &mut Grid, conditions: &AirConditions, workers: &mut Workers) {
        let mut cache = grid.take_air_cache();
        let [mut exposed, mut due] = std::mem::take(&mut cache.chunk_lists);
        expose(grid, &mut cache, &mut exposed, workers);
        let Workers { pool, timers, .. } = workers;
        let zone = timers.zone(Stage::Air);
        let may_change = |pocket: &Arc<Pocket>| {
            let has_gas = |id: ChunkId| if pocket.vapour > 0.0 { grid.is_quick(id) } else { grid.has_lively_gas(id) };
            let is_yielding = (pocket.pressure - pocket.lasting).abs() > NOTICED;
            pocket
                .parts
                .iter()
                .any(|&(id, _)| moves_air(grid, id) || has_gas(id) || (is_yielding && !grid.is_paused(id)))
        };
        // A small one of fresh air at the sky's pressure is found again as it was. A room that was found only once it
        // had been holed under water would start at that pressure.
        let is_needed = |pocket: &Arc<Pocket>| {
            pocket.pressure.abs() > 0.1 * NOTICED || pocket.vapour + pocket.spent > 0.0 || pocket.is_room()
        };
        let mut changing = Vec::new();
        if self.pockets.all().iter().any(|pocket| may_change(pocket) || !is_needed(pocket)) {
            changing.extend(self.pockets.all_mut().extract_if(.., |pocket| may_change(pocket)));
            self.pockets.all_mut().retain(is_needed);
        }

        let is_time = conditions.passes.is_multiple_of(INTERVAL);
        let is_repainted = |id: ChunkId| grid.chunk(id).is_some_and(|chunk| chunk.activity().repainted);
        let may_press =
            |id: ChunkId| exposed.binary_search(&id).is_ok() || (grid.has_bodies(id) && moves_air(grid, id));
        due.extend(grid.may_move().filter(|&id| (is_time || is_repainted(id)) && may_press(id)));
        due.extend(changing.iter().flat_map(|pocket| &pocket.parts).map(|part| part.0).filter(|&id| is_repainted(id)));
        let is_time_for_gas = conditions.passes.is_multiple_of(SLIGHT_INTERVAL);
        let warm = grid.warm_chunks(TickRate::Quick);
        due.extend(warm.filter(|&id| (is_time_for_gas || is_repainted(id)) && grid.has_lively_gas(id)));
        due.sort_unstable();
        due.dedup();

        let is_doubtful = |pocket: &Pocket| {
            let interval = if pocket.pressure.abs() < SLIGHT { SLIGHT_INTERVAL } else { INTERVAL };
            conditions.passes.is_multiple_of(interval) || pocket.parts.iter().any(|part| is_repainted(part.0))
        };
        changing.iter().flat_map(|pocket| &pocket.parts).for_each(|part| cache.read(grid, conditions.isa, part.0));
        let mut shapes = Vec::from_iter(changing.into_iter().map(|pocket| (pocket, None)));
        drop(zone);
        let size = pool.batch_size(shapes.len(), BATCH[1]).max(BATCH[0]);
        pool.for_each(shapes.chunks_mut(size), |batch| {
            let _zone = timers.zone(Stage::Air);
            for (pocket, shape) in batch.iter_mut().filter(|(pocket, _)| !is_doubtful(pocket)) {
                *shape = shape::follow(grid, &cache, conditions, pocket);
            }
        });
        let _zone = timers.zone(Stage::Air);
        let mut survey = Survey::default();
        for (pocket, shape) in shapes {
            match shape {
                Some(shape) => survey.followed.push((pocket, shape)),
                None => survey.lost.push(pocket),
            }
        }
        let spaces = survey.search(Search::new(grid, &mut cache, conditions), &due);
        let mut dissolved = Vec::new();
        let found = boyle::inherit(grid, &mut cache, conditions, (&survey.lost, &mut dissolved), spaces);
        let followed = survey.followed.into_iter().filter_map(|(pocket, shape)| {
            let next = boyle::go_on(conditions, &pocket, shape);
            dissolved.extend(next.is_none().then_some(pocket));
            next
        });
        for mut pocket in followed.chain(found) {
            enclose(&mut cache, &pocket, &exposed);
            if (pocket.pressure - pocket.announced).abs() > NOTICED {
                boyle::wake_surroundings(grid, &mut pocket);
            }
            self.pockets.all_mut().push(Arc::new(pocket));
        }
        dissolved.iter().for_each(|pocket| boyle::bequeath(pocket, self.pockets.all_mut()));
        due.drain(..).for_each(|id| grid.clear_repainted(id));
        cache.chunk_lists = [exposed, due];
        grid.put_air_cache(cache);
    }

    /// Tells the chunks again, for a pass that was planned before a snapshot or a checkpoint.
    pub(crate) fn expose_again(&self, grid: &mut Grid, workers: &mut Workers) {
        let mut cache = grid.take_air_cache();
        let mut exposed = Vec::new();
        expose(grid, &mut cache, &mut exposed, workers);
        self.pockets.all().iter().for_each(|pocket| enclose(&mut cache, pocket, &exposed));
        grid.put_air_cache(cache);
    }

    /// The pressure of the air at a cell, above that of the sky.
    pub(crate) fn pressure_at(&self, grid: &Grid, place: Place) -> f32 {
        let cell = grid.interior().contains(place).then(|| grid.locate(place));
        cell.and_then(|cell| self.pockets.at(cell)).map_or(0.0, |pocket| pocket.pressure)
    }

    /// Follows a scroll. A pocket that leaves in part is dropped, and found again by the pressure in its liquid.
    #[cfg(feature = "snapshot")]
    pub(crate) fn translate(&mut self, slide: Slide) {
        let moved = |pocket: &Arc<Pocket>| {
            let parts =
                pocket.parts.iter().map(|&(id, cells)| Some((slide.moved(id)?, cells))).collect::<Option<_>>()?;
            Some(Arc::new(Pocket { parts, ..**pocket }))
        };
        *self.pockets.all_mut() = self.pockets.all().iter().filter_map(moved).collect();
    }

    pub(crate) fn hash(&self, print: &mut Fingerprint) {
        print.add_list(self.pockets.all(), |print, pocket| print.add([pocket.air, pocket.spent, pocket.pressure]));
    }
}

/// Lays the running chunks that are near liquid open to the sky, and lists them.
fn expose(grid: &Grid, cache: &mut AirCache, exposed: &mut Vec<ChunkId>, workers: &mut Workers) {
    let is_wet = |id: ChunkId| grid.chunk(id).is_some_and(|chunk| chunk.summary().liquids.count() > 0);
    let is_near_liquid = |&id: &ChunkId| is_wet(id) || grid.around(id).into_iter().flatten().any(is_wet);
    exposed.clear();
    workers.timed(Stage::Air, || exposed.extend(grid.running().iter().copied().filter(is_near_liquid)));
    cache.expose(grid, exposed, workers);
}

fn enclose(cache: &mut AirCache, pocket: &Pocket, exposed: &[ChunkId]) {
    for &(id, ref cells) in pocket.parts.iter().filter(|part| exposed.binary_search(&part.0).is_ok()) {
        cache.enclose(id, cells, pocket.pressure);
    }
}

/// Whether matter or a body may move in a chunk during this pass.
fn moves_air(grid: &Grid, id: ChunkId) -> bool {
    grid.chunk(id).is_some_and(|chunk| {
        chunk.activity().running || (chunk.activity().sleep_timer > 0 && !grid.is_paused(id) && grid.has_bodies(id))
    })
}

/// The parts of some enclosed spaces by rising chunk, each with the number of its space.
#[derive(Default)]
pub(crate) struct Enclosures(Vec<(usize, (ChunkId, Bitmap))>);

impl Enclosures {
    /// Finds the enclosed spaces that reach into some chunks or their neighbours.
    pub(crate) fn find(grid: &mut Grid, chunks: &[ChunkId], conditions: &AirConditions) -> Self {
        let mut cache = grid.take_air_cache();
        let mut search = Search::new(grid, &mut cache, conditions);
        chunks.iter().flat_map(|&id| grid.around(id)).flatten().for_each(|id| search.start_in(id, &[u64::MAX; SIDE]));
        let (spaces, _) = search.finish();
        grid.put_air_cache(cache);
        let parts =
            spaces.into_iter().enumerate().flat_map(|(nth, space)| space.into_iter().map(move |part| (nth, part)));
        let mut parts = Vec::from_iter(parts);
        sort_by_number(&mut parts, |(_, part)| part.0 as i64);
        Self(parts)
    }

    /// The number of the space that a cell belongs to.
    pub(crate) fn at(&self, grid: &Grid, place: Place) -> Option<usize> {
        let (id, index) = grid.interior().contains(place).then(|| grid.locate(place))?;
        let mut parts =
            self.0[self.0.partition_point(|(_, part)| part.0 < id)..].iter().take_while(|(_, part)| part.0 == id);
        parts.find(|(_, part)| has_cell(&part.1, index)).map(|&(nth, _)| nth)
    }
}
