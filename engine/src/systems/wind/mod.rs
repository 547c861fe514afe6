//! Moving air. A chunk has a tile of it only while something stirs it, or rides on the sky's wind there.

mod draw;
mod passages;

use std::collections::BTreeMap;

use glam::Vec2;
use siltwater_kernels::cell::marks::set_bits;
use siltwater_kernels::cell::{Nature, Place, SIDE};
use siltwater_kernels::solvers::wind::{self, Breeze, FASTEST, MIDDLE, Passages, SQUARE, SQUARES, Tile};
use siltwater_profiling::Stage;

use crate::base::fingerprint::Fingerprint;
use crate::base::shape::Rect;
use crate::base::workers::Workers;
use crate::grid::{ChunkId, Grid};
use passages::Survey;

/// The range of the sky's wind along each axis.
#[cfg(feature = "scene")]
pub(crate) const WINDS: [f32; 2] = [-2.0, 2.0];
/// For a tile, old and new.
pub(crate) const TILE_BYTES: u64 = 2 * size_of::<Gust>() as u64;
/// The ticks for which a tile lasts after it has been stirred, by which the drag has left 2% of that, and after a rider.
pub(crate) const STIRRED: u8 = 100;
/// Those after hot gas or a passing body has stirred it. Such air spills only into chunks with gas, which spares a fire the
/// cost of the whole sky.
pub(crate) const ROUSED: u8 = 40;
const RIDDEN: u8 = 8;
/// Slower air is at rest, in cells a step: with gas to show it, and without. A leaf lies still in twice as much.
const CALM: [f32; 2] = [0.015, 0.04];
/// Air that leaves a tile faster gets another.
const SPILL: f32 = 0.06;
/// The most tiles in a job.
const BATCH: usize = 16;

/// A tile, and how long it lasts.
#[derive(Clone)]
pub(crate) struct Gust {
    pub(crate) tile: Tile,
    /// As the last tick has left it.
    pub(crate) breeze: Breeze,
    pub(crate) stirred: u8,
    pub(crate) ridden: u8,
    /// The sky's wind is yet to be added.
    pub(crate) is_new: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Wind {
    pub(crate) gusts: BTreeMap<ChunkId, Box<Gust>>,
}

/// The middle cell of a square.
fn middle_of(area: Rect, [x, y]: [usize; 2]) -> Place {
    [area.x + (x * SQUARE + MIDDLE) as i32, area.y + (y * SQUARE + MIDDLE) as i32]
}

impl Gust {
    fn calm() -> Box<Self> {
        Box::new(Self { tile: Tile::CALM, breeze: Breeze::CALM, stirred: 0, ridden: 0, is_new: true })
    }

    /// The greatest speed along an axis.
    pub(crate) fn peak(&self) -> f32 {
        // The bits of positive numbers have their order, and compare in lanes.
        f32::from_bits(self.tile.velocity.as_flattened().iter().map(|speed| speed.abs().to_bits()).max().unwrap_or(0))
    }

    /// Gives each closed face the velocity of the body that closes it, or none.
    fn meet_obstacles(&mut self, grid: &Grid, id: ChunkId, passages: &Passages, sky: [f32; 2]) {
        let area = grid.area_of(id);
        let has_bodies = grid.has_bodies(id);
        let is_new = std::mem::take(&mut self.is_new);
        for (axis, plane) in self.tile.velocity.iter_mut().enumerate() {
            for (y, row) in plane.as_chunks_mut::<SQUARES>().0.iter_mut().enumerate() {
                set_bits(u64::from(passages.under_sky[y]) * u64::from(is_new)).for_each(|x| row[x] += sky[axis]);
                let closed = !passages.open[axis][y];
                set_bits(closed.into()).for_each(|x| row[x] = 0.0);
                let [open_across, open_down] =
                    passages.open.each_ref().map(|rows| rows[y] | rows[y.max(1) - 1] | rows[(y + 1).min(SQUARES - 1)]);
                let near_air = open_across | open_across << 1 | open_across >> 1 | open_down;
                for x in set_bits(u64::from(closed & near_air) * u64::from(has_bodies)) {
                    let on_line = |nth: i32| {
                        let mut place = middle_of(area, [x, y]);
                        place[axis] += nth;
                        grid.body_velocity(place)
                    };
                    row[x] = [2, 0, 4].into_iter().find_map(on_line).map_or(0.0, |velocity| velocity[axis]);
                }
            }
        }
    }

    /// Whether it blows across one of its sides otherwise than the sky's wind does.
    fn spills(&self, side: usize, passages: &Passages, sky: [f32; 2]) -> bool {
        let (axis, edge) = (side / 2, side % 2 * (SQUARES - 1));
        (0..SQUARES).map(|nth| if axis == 0 { [edge, nth] } else { [nth, edge] }).any(|[x, y]| {
            let usual = sky[axis] * f32::from(passages.under_sky[y] >> x & 1);
            passages.open[axis][y] >> x & 1 != 0 && (self.tile.velocity[axis][y * SQUARES + x] - usual).abs() > SPILL
        })
    }
}

impl Wind {
    fn gust_in(&mut self, id: ChunkId) -> &mut Gust {
        self.gusts.entry(id).or_insert_with(Gust::calm)
    }

    /// Gives a chunk and those beside it the sky's wind, for something there to feel.
    pub(crate) fn ride(&mut self, grid: &Grid, id: ChunkId) {
        if self.gusts.get(&id).is_none_or(|gust| gust.ridden < RIDDEN) {
            grid.with_sides(id).for_each(|id| self.gust_in(id).ridden = self.gust_in(id).ridden.max(RIDDEN - 1));
            self.gust_in(id).ridden = RIDDEN;
        }
    }

    /// Keeps the air of a chunk moving for some ticks.
    pub(crate) fn rouse(&mut self, id: ChunkId, ticks: u8) {
        let gust = self.gust_in(id);
        gust.stirred = gust.stirred.max(ticks);
    }

    /// For a `volume` of gas that has come to be in the air of a cell.
    pub(crate) fn inflate(&mut self, grid: &Grid, place: Place, volume: f32) {
        let (id, index) = grid.locate(place);
        self.rouse(id, ROUSED);
        self.gust_in(id).tile.inflate([index % SIDE / SQUARE, index / SIDE / SQUARE], volume);
    }

    pub(crate) fn breeze_in(&self, id: ChunkId) -> Option<&Breeze> {
        self.gusts.get(&id).map(|gust| &gust.breeze)
    }

    /// Changes the velocity of the air in an area, given each point and its velocity, wherever that gives any. It then moves for some `ticks`.
    pub(crate) fn stir(&mut self, grid: &Grid, area: Rect, ticks: u8, change: impl Fn(Place, Vec2) -> Option<Vec2>) {
        for id in grid.chunks_in(area).filter(|&id| !grid.is_paused(id)) {
            let (whole, part) = (grid.area_of(id), area.clipped(grid.area_of(id)));
            let squares = |cells: std::ops::Range<i32>, first: i32| {
                (cells.start - first + 1) as usize / SQUARE..(cells.end - first + 1) as usize / SQUARE
            };
            let mut gust = self.gusts.remove(&id);
            for y in squares(part.rows(), whole.y) {
                for x in squares(part.columns(), whole.x) {
                    let (place, own) = (middle_of(whole, [x, y]), y * SQUARES + x);
                    let before =
                        gust.as_ref().map_or([0.0; 2], |gust| gust.tile.velocity.each_ref().map(|plane| plane[own]));
                    let Some(after) = change(place, before.into()).filter(|_| grid.matter_at(place).1 < 0.5) else {
                        continue;
                    };
                    let gust = gust.get_or_insert_with(Gust::calm);
                    gust.stirred = gust.stirred.max(ticks);
                    let after = after.clamp(Vec2::splat(-FASTEST), Vec2::splat(FASTEST));
                    [gust.tile.velocity[0][own], gust.tile.velocity[1][own]] = after.into();
                }
            }
            self.gusts.extend(gust.map(|gust| (id, gust)));
        }
    }

    /// The velocity of the air at a cell, if it has a tile.
    #[inline]
    pub(crate) fn at(&self, grid: &Grid, place: Place) -> Option<Vec2> {
        let (id, index) = grid.bounds().contains(place).then(|| grid.locate(place))?;
        let gust = self.gusts.get(&id).filter(|gust| !gust.is_new)?;
        Some(gust.tile.at([index % SIDE / SQUARE, index / SIDE / SQUARE]).into())
    }

    /// The same for any cell. Without a tile it is the `sky`'s wind if only air is over the cell, and else none.
    pub(crate) fn anywhere(&self, grid: &Grid, sky: [f32; 2], place @ [x, y]: Place) -> Vec2 {
        let is_under_sky = || sky != [0.0; 2] && y < first_cover(grid, x);
        let is_air = grid.interior().contains(place) && grid.matter_at(place).1 < 0.5;
        let wind = self.at(grid, place).or_else(|| (is_air && is_under_sky()).then_some(sky.into()));
        wind.filter(|_| is_air).unwrap_or_default()
    }

    /// One tick.
    pub(crate) fn step(&mut self, grid: &mut Grid, sky: [f32; 2], workers: &mut Workers) {
        let Workers { pool, isa, timers } = workers;
        let zone = timers.zone(Stage::Wind);
        let has_wind = sky != [0.0; 2];
        self.gusts.retain(|&id, gust| !grid.is_paused(id) && (gust.stirred > 0 || (has_wind && gust.ridden > 0)));
        let mut cache = grid.take_air_cache();
        let mut survey = Survey::new(grid, &mut cache, *isa, has_wind);
        let passages = Vec::from_iter(self.gusts.keys().map(|&id| survey.passages(id)));
        grid.put_air_cache(cache);
        let grid = &*grid;
        let mut before = Vec::from_iter(std::mem::take(&mut self.gusts).into_iter().zip(passages));
        let size = pool.batch_size(before.len(), BATCH);
        drop(zone);
        pool.for_each(before.chunks_mut(size), |batch| {
            let _zone = timers.zone(Stage::Wind);
            batch.iter_mut().for_each(|((id, gust), passages)| gust.meet_obstacles(grid, *id, passages, sky));
        });
        let mut after = Vec::from_iter(before.iter().map(|_| None));
        pool.for_each(after.chunks_mut(size).zip(before.chunks(size)), |(batch, own)| {
            let _zone = timers.zone(Stage::Wind);
            let find = |id: ChunkId| before.binary_search_by_key(&id, |entry| entry.0.0).ok().map(|nth| &before[nth]);
            for (result, ((id, gust), passages)) in batch.iter_mut().zip(own) {
                let around = grid.around(*id).map(|id| find(id?).map(|((_, gust), passages)| (&gust.tile, passages)));
                let mut gust = gust.clone();
                isa.run(wind::Step { around, sky, tile: &mut gust.tile });
                let calm = CALM[usize::from(!grid.has_lively_gas(*id))];
                if has_wind || [STIRRED, ROUSED].contains(&gust.stirred) || gust.peak() >= calm {
                    gust.breeze = Breeze::of(&gust.tile, passages);
                    let is_still = |side: usize| {
                        grid.beside(*id, side).is_some_and(|other| find(other).is_none() && grid.has_lively_gas(other))
                    };
                    (0..4).filter(|&side| !has_wind && is_still(side)).for_each(|side| gust.breeze.fade_towards(side));
                    *result = Some(gust);
                }
            }
        });
        let _zone = timers.zone(Stage::Wind);
        let mut spills = Vec::new();
        for (gust, &((id, _), ref passages)) in after.into_iter().zip(&before) {
            let Some(mut gust) = gust else { continue };
            (gust.stirred, gust.ridden) = (gust.stirred.saturating_sub(1), gust.ridden.saturating_sub(1));
            let is_wanted = |other: ChunkId| gust.stirred > ROUSED || (gust.stirred > 0 && grid.has_lively_gas(other));
            let spill = |side: usize| {
                grid.beside(id, side).filter(|&other| is_wanted(other) && gust.spills(side, passages, sky))
            };
            spills.extend((0..4).filter_map(spill).map(|other| (other, gust.stirred)));
            self.gusts.insert(id, gust);
        }
        spills.into_iter().for_each(|(id, ticks)| self.rouse(id, ticks));
    }

    #[cfg(feature = "snapshot")]
    pub(crate) fn translate(&mut self, slide: crate::grid::Slide) {
        self.gusts = std::mem::take(&mut self.gusts)
            .into_iter()
            .filter_map(|(id, gust)| Some((slide.moved(id)?, gust)))
            .collect();
    }

    pub(crate) fn hash(&self, print: &mut Fingerprint) {
        for (&id, gust) in &self.gusts {
            print.add_whole(id as u64);
            gust.tile.velocity.into_iter().for_each(|plane| print.add(plane));
        }
    }
}

/// The row of the highest matter in a column that stops the sky's wind.
fn first_cover(grid: &Grid, x: i32) -> i32 {
    let is_cover = |&y: &i32| {
        let (phase, fill) = grid.matter_at([x, y]);
        phase.is_fixed() || (fill >= 0.5 && grid.matter_at([x, y + 1]).1 >= 0.5)
    };
    grid.interior().rows().find(is_cover).unwrap_or(i32::MAX)
}
