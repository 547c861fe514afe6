//! Runs the [graph](super::schedule), and hands each job the cells that it may touch.

use std::sync::LazyLock;
use std::sync::atomic::Ordering;
use std::time::Duration;

use siltwater_kernels::cell::air::OPEN;
use siltwater_kernels::cell::marks::Marks;
use siltwater_kernels::cell::material::MaterialSet;
use siltwater_kernels::cell::summary::Summary;
use siltwater_kernels::cell::{AIR, AREA, CLEAR, Place, WALL};
use siltwater_kernels::simd::Isa;
use siltwater_kernels::solvers::thermal::{Outcome, Site, TickRate};
use siltwater_kernels::stencil::window::{Neighbourhood, Source};
use siltwater_profiling::Instant;

use super::bordered::Bordered;
use super::schedule::{Job, Ready, Work};
use crate::base::workers::Pool;
use crate::grid::{Buffer, CHUNK, ChunkId, Grid, Tick};

/// What one job may touch.
pub(crate) enum Grant<'a> {
    /// With the squares that are near what has stirred.
    Cells {
        hood: &'a Neighbourhood<'a>,
        liquids: MaterialSet,
        back: &'a mut Buffer,
        is_last: bool,
        stirred: Option<u64>,
    },
    Moves(&'a mut Bordered<'a>),
    Sleep {
        front: &'a Buffer,
        back: &'a mut Buffer,
    },
    /// The sites have no wind yet.
    Thermal {
        sites: &'a [Site<'a>; 9],
        chunks: [Option<ChunkId>; 9],
        origin: Place,
        is_fresh: bool,
        outcome: &'a mut Outcome,
    },
}

impl Ready<'_> {
    /// Calls `work(worker, id, chunk, grant)` for each job. `chunk` is its chunk's column and row.
    pub(crate) fn run(self, pool: &mut Pool, work: impl Fn(usize, ChunkId, [i32; 2], Grant) + Sync) {
        let grid = &*self.grid;
        let run = |worker: usize, job: &Job| {
            if job.is_done {
                return;
            }
            let area = grid.area_of(job.chunk);
            let chunks = || grid.around(job.chunk).map(|id| grid.live(id?));
            let origin = [area.x, area.y];
            let place = [area.x / CHUNK, area.y / CHUNK];
            let chunk = grid.live(job.chunk).expect("a running chunk is allocated");
            let back = || chunk.back.pointer();
            let start = Instant::now();
            match job.work {
                Work::Cells { liquids, is_last } => {
                    let hood = &mut Neighbourhood { sources: [Source::EMPTY; 9], origin };
                    for (own, id) in hood.sources.iter_mut().zip(grid.around(job.chunk)) {
                        id.into_iter().for_each(|id| *own = source(grid, id));
                    }
                    // Only particles wait for their turn.
                    let stirred = chunk.front.summary.particles.any().then(|| grid.near_stirred(job.chunk)).flatten();
                    // SAFETY: case 1 of the schedule.
                    let back = unsafe { &mut *back() };
                    work(worker, job.chunk, place, Grant::Cells { hood, liquids, back, is_last, stirred });
                }
                Work::Moves => work(worker, job.chunk, place, Grant::Moves(&mut Bordered::new(chunks(), origin))),
                Work::Sleep => {
                    // SAFETY: case 3 of the schedule.
                    let back = unsafe { &mut *back() };
                    work(worker, job.chunk, place, Grant::Sleep { front: &chunk.front, back });
                }
                Work::Thermal(nth) => {
                    let sites = &grid.around(job.chunk).map(|id| site(grid, self.ticks, id));
                    let tick = &self.ticks[nth];
                    work(
                        worker,
                        job.chunk,
                        place,
                        Grant::Thermal {
                            sites,
                            chunks: grid.around(job.chunk),
                            origin,
                            is_fresh: tick.is_fresh,
                            outcome: &mut tick.outcome.lock(),
                        },
                    );
                }
            }
            job.nanos.store(start.elapsed().as_nanos() as u32, Ordering::Relaxed);
        };
        pool.run(self.graph, run, |job| if job.is_done { Duration::ZERO } else { job.time() });
    }
}

#[inline(always)]
fn source(grid: &Grid, id: ChunkId) -> Source<'_> {
    let (Buffer { cells, parts, summary, marks, .. }, cover, asleep) = match grid.live(id) {
        _ if grid.is_paused(id) => return paused(),
        Some(chunk) => (&chunk.front, chunk.cover(), !chunk.activity.running),
        None => return Source::EMPTY,
    };
    // A chunk of fixed matter never runs, so its marks would stay for ever.
    let is_bedrock = asleep
        && grid.chunk(id).is_some_and(|chunk| chunk.walls() as usize == AREA && chunk.activity().sleep_timer == 0);
    let marks = if is_bedrock { &Marks::NONE } else { marks };
    Source { cells, parts, cover, summary, marks, air: if asleep { &OPEN } else { grid.air_exposure(id) }, asleep }
}

/// What a paused chunk is to those that run.
fn paused() -> Source<'static> {
    static SUMMARY: LazyLock<Summary> = LazyLock::new(|| Summary::of(Isa::Scalar, &WALL, &[]));
    Source { cells: &WALL, parts: &[], cover: None, summary: &SUMMARY, marks: &Marks::NONE, air: &OPEN, asleep: true }
}

/// A chunk as this pass leaves it.
fn site<'a>(grid: &'a Grid, ticks: &[Tick], id: Option<ChunkId>) -> Site<'a> {
    let closed = Site {
        cells: &AIR,
        parts: &[],
        gas_planes: &CLEAR,
        cover: None,
        breeze: None,
        tick_rate: TickRate::Still,
        within: [[0; 2], [-1; 2]],
    };
    let Some(id) = id.filter(|&id| !grid.is_paused(id)) else { return closed };
    let area = grid.area_of(id);
    let inside = grid.area_of(id).clipped(grid.interior());
    if inside.width == 0 || inside.height == 0 {
        return closed;
    }
    let within = [[inside.x, inside.y], [inside.columns().end - 1, inside.rows().end - 1]]
        .map(|[x, y]| [x - area.x, y - area.y]);
    let Some(chunk) = grid.live(id) else { return Site { within, ..closed } };
    // SAFETY: case 4 of the schedule.
    let back = || unsafe { &*chunk.back.pointer() };
    let Buffer { cells, parts, .. } = if chunk.activity.running { back() } else { &chunk.front };
    let tick_rate =
        ticks.binary_search_by_key(&id, |tick| tick.chunk).map_or(TickRate::Still, |nth| ticks[nth].tick_rate);
    Site {
        cells,
        parts,
        gas_planes: chunk.front.cells.fields.gas_planes(),
        cover: chunk.cover(),
        breeze: None,
        tick_rate,
        within,
    }
}

#[cfg(test)]
mod tests {
    use siltwater_kernels::base::random::Dice;
    use siltwater_kernels::cell::{Cell, SIDE, Vessels};
    use siltwater_kernels::solvers::moves::{MoveWindow, REACH};

    use super::super::schedule::Schedule;
    use super::*;
    use crate::{MaterialId, Shape, World};

    /// Small enough for Miri: the real graph on real threads, with jobs that only touch what they are granted.
    #[test]
    fn jobs_that_share_a_buffer_share_no_cell() {
        let mut world = World::new([3 * SIDE as u32, 3]).unwrap();
        for x in [10, 74, 138] {
            world.paint(MaterialId::SAND, Shape::rect(x, 1, 1, 1)).unwrap();
        }
        world.edit(&[crate::Edit::paint(MaterialId::WATER, Shape::rect(63, 1, 66, 1)).with_value(1.0)]).unwrap();
        world.paint(MaterialId::OIL, Shape::rect(64, 1, 1, 1)).unwrap();
        world.paint(MaterialId::SAND, Shape::rect(74, 1, 1, 1)).unwrap();
        struct Threads;
        impl crate::Executor for Threads {
            fn helpers(&self) -> usize {
                2
            }
            fn submit(&self, task: crate::Task) {
                std::thread::spawn(|| task.run());
            }
        }
        let (state, mut schedule) = (&mut world.state, Schedule::default());
        state.grid.choose_running();
        let mut agents = MaterialSet::EMPTY;
        agents.insert(MaterialId::SAND.0);
        state.grid.choose_warm(
            crate::grid::Outlook {
                agents: crate::grid::Agents { all: agents, solids: agents },
                ticks: 0,
                lasts: &|_, _| true,
            },
            &mut schedule.ticks,
        );
        schedule.build(&mut state.grid, Dice::new(1, 1)).run(
            &mut Pool::new(siltwater_jobs::WorkerPool::new(std::sync::Arc::new(Threads), 3)),
            |_, _, _, grant| match grant {
                Grant::Cells { back, .. } => back.cells.pressure[SIDE..2 * SIDE].fill(1.0),
                Grant::Moves(region) => {
                    for place in [-REACH, 0, CHUNK + REACH - 1].map(|x| [x, 1]) {
                        if region.phase(place).is_some() {
                            let cell = region.get(place);
                            region.set(
                                place,
                                &Cell {
                                    pressure: cell.pressure + 1.0,
                                    carried: std::array::from_fn(|nth| 2.0 * (nth % 2) as f32),
                                    ..cell
                                },
                            );
                            region.change_part(place, MaterialId::OIL.0, 1.0);
                        }
                    }
                }
                Grant::Thermal { sites, outcome, .. } => {
                    outcome.made.push((0, sites.iter().map(|site| site.cells.get(SIDE).carried[1] as u64).sum()))
                }
                Grant::Sleep { back, .. } => back.summary.resting_pressure = Some(back.cells.pressure.iter().sum()),
            },
        );
        let sums: Vec<f32> =
            (0..3).map(|id| state.grid.allocate(id).back.get_mut().summary.resting_pressure.unwrap()).collect();
        assert_eq!(sums, [66.0, 67.0, 66.0]);
    }
}
