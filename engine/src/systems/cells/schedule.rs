//! Builds the step's graph, and hands each job the cells that it may touch.
//!
//! Jobs only read front buffers, so those are shared. A back buffer is reached in four ways, which the edges
//! made here keep apart:
//!
//! 1. The chunk's *cells* job has it alone. Every other job that reaches it waits for that one.
//! 2. The *moves* jobs of the chunk and its neighbours reach single cells, up to two beyond their own chunk.
//!    Neighbours have different colours, and the later colour waits for the earlier. Chunks that are not
//!    neighbours lie 64 cells apart, so two such jobs may share a buffer, but never a cell.
//! 3. The chunk's *sleep* job has it alone again, after all of those.
//! 4. The *thermal* jobs of the chunk and its neighbours only read it, after the last job that writes it.
//!
//! [`Ready`] borrows the grid from the making of the graph to the end of its run, so the graph cannot go stale.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU8, AtomicU32, Ordering};
use std::time::Duration;

use siltwater_jobs::{Graph, JobId};
use siltwater_kernels::base::random::Dice;
use siltwater_kernels::cell::air::OPEN;
use siltwater_kernels::cell::marks::{ChunkBlocks, Marks};
use siltwater_kernels::cell::material::MaterialSet;
use siltwater_kernels::cell::summary::Summary;
use siltwater_kernels::cell::{
    AIR, AREA, CHANNELS, CLEAR, Cell, Cells, Cover, MIXING, Part, Particles, Phase, Place, SIDE, Vessels, WALL,
    phase_of,
};
use siltwater_kernels::simd::{BLOCK, Isa};
use siltwater_kernels::solvers::moves::{MoveWindow, Own, REACH};
use siltwater_kernels::solvers::thermal::{Outcome, Site, TickRate};
use siltwater_kernels::stencil::window::{Neighbourhood, Source, is_in_window};
use siltwater_profiling::Instant;

use crate::base::workers::Pool;
use crate::grid::{Buffer, CHUNK, Chunk, ChunkId, Grid, Tick, larger};

#[derive(Clone, Copy)]
pub(crate) enum Work {
    /// With no moves nearby, it is the last job that writes its chunk.
    Cells {
        liquids: MaterialSet,
        is_last: bool,
    },
    Moves,
    Sleep,
    /// With its place among the schedule's ticks.
    Thermal(usize),
}

pub(crate) struct Job {
    pub(crate) chunk: ChunkId,
    pub(crate) work: Work,
    /// How long it took.
    nanos: AtomicU32,
    /// The first half of its pass has run it.
    is_done: bool,
}

/// Whether any blocks of the neighbour on some side lie within a block of the middle chunk.
fn is_at_border(blocks: &ChunkBlocks, side: usize) -> bool {
    let rows = [SIDE - BLOCK..SIDE, 0..SIDE, 0..BLOCK][side / 3].clone();
    blocks.0[rows].iter().any(|row| row & [0x80, 0xFF, 0x01][side % 3] != 0)
}

impl Job {
    fn new(chunk: ChunkId, work: Work) -> Self {
        Self { chunk, work, nanos: AtomicU32::new(0), is_done: false }
    }

    pub(crate) fn time(&self) -> Duration {
        Duration::from_nanos(self.nanos.load(Ordering::Relaxed).into())
    }
}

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

/// The graph's memory, reused from step to step.
#[derive(Default)]
pub(crate) struct Schedule {
    pub(crate) graph: Graph<Job>,
    /// For each chunk of the grid, its cells job, its moves job and its sleep job.
    jobs: Vec<[Option<JobId>; 3]>,
    /// The chunks that take part in this thermal tick, by rising id.
    pub(crate) ticks: Vec<Tick>,
    /// The jobs that the first half of this pass has run: those of its first chunks' cells.
    pub(super) done: Vec<Job>,
}

/// A graph with the grid that it was made for.
pub(crate) struct Ready<'a> {
    graph: &'a mut Graph<Job>,
    ticks: &'a [Tick],
    grid: &'a mut Grid,
}

impl Schedule {
    /// Makes the cells jobs of the first chunks that have been chosen to run. None of them waits for another.
    pub(crate) fn build_first<'a>(&'a mut self, grid: &'a mut Grid, count: usize) -> Ready<'a> {
        self.add_cells_jobs(grid, count);
        Ready { graph: &mut self.graph, ticks: &[], grid }
    }

    /// Keeps those for the second half of the pass, once they have run.
    pub(super) fn keep_done(&mut self, grid: &mut Grid) {
        for job in self.graph.jobs() {
            grid.note_unfinished(job.chunk);
            self.done.push(Job { nanos: job.nanos.load(Ordering::Relaxed).into(), is_done: true, ..*job });
        }
    }

    fn add_cells_jobs(&mut self, grid: &mut Grid, count: usize) {
        assert!(grid.running().is_sorted_by(|a, b| a < b));
        let Self { graph, jobs, done, .. } = self;
        graph.jobs().for_each(|job| jobs[job.chunk] = [None; 3]);
        graph.clear();
        jobs.resize(grid.chunk_count(), [None; 3]);
        let first = done.len();
        for (job, &id) in done.drain(..).zip(grid.running()) {
            assert_eq!(job.chunk, id, "a pass goes on with the chunks that it began with");
            jobs[id][0] = Some(graph.add(job, []));
        }
        for nth in first..count {
            let id = grid.running()[nth];
            let mut liquids = MaterialSet::default();
            let mut is_last = true;
            let mut carried = [false; CHANNELS.len()];
            for (side, other) in grid.around(id).into_iter().enumerate() {
                let Some(chunk) = other.and_then(|id| grid.live(id)).filter(|chunk| chunk.activity.running) else {
                    continue;
                };
                let summary = &chunk.front.summary;
                if liquids.union(summary.liquids) != liquids && (side == 4 || is_in_window(&summary.wet, side)) {
                    liquids = liquids.union(summary.liquids);
                }
                is_last &= !summary.particles.any();
                let own = chunk.front.cells.fields.carries();
                let may_bring =
                    |nth: usize| side == 4 || MIXING.contains(&nth) || is_at_border(&summary.particles, side);
                carried = std::array::from_fn(|nth| carried[nth] | (own[nth] && may_bring(nth)));
            }
            let chunk = grid.allocate(id);
            debug_assert!(chunk.front.summary.wet == chunk.cells().wet());
            let back = chunk.back.get_mut();
            back.keep_apart(liquids);
            back.cells.expect_particles(!is_last);
            back.cells.fields.expect(carried);
            jobs[id][0] = Some(graph.add(Job::new(id, Work::Cells { liquids, is_last }), []));
        }
    }

    /// Makes the jobs of all chunks that have been chosen to run.
    pub(crate) fn build<'a>(&'a mut self, grid: &'a mut Grid, dice: Dice) -> Ready<'a> {
        self.add_cells_jobs(grid, grid.running().len());
        let Self { graph, jobs, ticks, .. } = self;
        let running = grid.running();
        let mut colours = [0, 1, 2, 3];
        dice.shuffle(&mut colours);
        for colour in colours {
            for &id in
                running.iter().filter(|&&id| grid.live(id).is_some_and(|chunk| chunk.front.summary.particles.any()))
            {
                let area = grid.area_of(id);
                if area.x / CHUNK % 2 + area.y / CHUNK % 2 * 2 == colour {
                    let after = grid.around(id).into_iter().flatten().flat_map(|id| jobs[id]).flatten();
                    jobs[id][1] = Some(graph.add(Job::new(id, Work::Moves), after));
                }
            }
        }
        for (cells_job, &id) in running.iter().enumerate() {
            if let Work::Cells { is_last: false, .. } = graph.job(cells_job as JobId).work {
                let after = grid.around(id).into_iter().flatten().filter_map(|id| jobs[id][1]);
                jobs[id][2] = Some(graph.add(Job::new(id, Work::Sleep), after.chain(jobs[id][0])));
            }
        }
        for (nth, &Tick { chunk: id, .. }) in ticks.iter().enumerate() {
            let after = grid.around(id).into_iter().flatten().filter_map(|id| jobs[id][2].or(jobs[id][0]));
            graph.add(Job::new(id, Work::Thermal(nth)), after);
        }
        Ready { graph, ticks, grid }
    }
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
                    let sources = grid.around(job.chunk).map(|id| id.map_or(Source::EMPTY, |id| source(grid, id)));
                    let stirred = grid.near_stirred(job.chunk);
                    let hood = &Neighbourhood { sources, origin };
                    // SAFETY: case 1 above.
                    let back = unsafe { &mut *back() };
                    work(worker, job.chunk, place, Grant::Cells { hood, liquids, back, is_last, stirred });
                }
                Work::Moves => work(worker, job.chunk, place, Grant::Moves(&mut Bordered::new(chunks(), origin))),
                Work::Sleep => {
                    // SAFETY: case 3 above.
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
    // SAFETY: case 4 above.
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

/// A chunk's back buffer with two cells of its running neighbours'.
pub(crate) struct Bordered<'a> {
    buffers: [Option<Reach<'a>>; 9],
    /// The middle one again, which nearly every access is to.
    own: Reach<'a>,
    particles: *mut Particles,
    origin: [i32; 2],
}

#[derive(Clone, Copy)]
struct Reach<'a> {
    buffer: *mut Buffer,
    cells: *mut Cells,
    cover: Option<&'a Cover>,
}

/// Reads or writes one cell of a buffer that `Bordered::find` returned.
macro_rules! owned {
    ($access:expr) => {
        // SAFETY: case 2 above. `find` has checked that the cell is this job's. The access goes through the raw
        // pointer to that one element, and no job changes the buffer's list of parts.
        unsafe { $access }
    };
}

impl<'a> Bordered<'a> {
    fn new(chunks: [Option<&'a Chunk>; 9], origin: [i32; 2]) -> Self {
        let buffers = chunks.map(|chunk| {
            let chunk = chunk.filter(|chunk| chunk.activity.running)?;
            let buffer = chunk.back.pointer();
            Some(Reach { buffer, cells: owned!((*buffer).cells.as_ptr()), cover: chunk.cover.as_deref() })
        });
        let own = buffers[4].expect("moves are made in a running chunk");
        let particles = owned!(Cells::raw_particles(own.cells));
        assert!(!particles.is_null());
        Self { buffers, own, particles, origin }
    }

    #[inline(always)]
    fn find(&self, place: Place) -> Option<(Reach<'a>, usize)> {
        let [x, y] = place.map(|along| along as usize);
        let index = y % SIDE * SIDE + x % SIDE;
        if x | y < SIDE {
            return Some((self.own, index));
        }
        assert!(place.iter().all(|along| (-REACH..CHUNK + REACH).contains(along)));
        let [x, y] = place.map(|along| (along + CHUNK) as usize);
        Some((self.buffers[y / SIDE * 3 + x / SIDE]?, index))
    }

    #[inline(always)]
    fn reach(&self, place: Place) -> (Reach<'a>, usize) {
        self.find(place).expect("moves touch only running chunks")
    }

    #[inline(always)]
    fn cell(&self, place: Place) -> (*mut Cells, usize) {
        let (reach, index) = self.reach(place);
        (reach.cells, index)
    }

    /// The contact byte of a cell of the middle chunk.
    #[inline(always)]
    fn contact_at(&self, [x, y]: Place) -> *mut u8 {
        owned!(&raw mut (*self.particles).contact[y as usize % SIDE * SIDE + x as usize % SIDE])
    }

    /// Each liquid that the cell's chunk keeps apart, with a pointer to its fill in the cell.
    fn parts(&self, place: Place) -> impl Iterator<Item = (u8, *mut f32)> + use<> {
        let (Reach { buffer, .. }, index) = self.reach(place);
        let (first, count): (*mut Part, usize) = owned!(((*buffer).parts.as_ptr().cast_mut(), (*buffer).parts.len()));
        (0..count)
            .map(move |nth| owned!(((*first.add(nth)).material, &raw mut (*(*first.add(nth)).fill.as_ptr())[index])))
    }
}

impl MoveWindow for Bordered<'_> {
    fn origin(&self) -> [i32; 2] {
        self.origin
    }

    fn own(&mut self) -> Own<'_> {
        let Reach { buffer, cells, cover } = self.own;
        // SAFETY: case 2 above. Only the neighbours' jobs reach into this chunk, and none of them runs now.
        unsafe { Own { cells: &mut *cells, cover, dirty: &mut (*buffer).marks.dirty } }
    }

    #[inline(always)]
    fn contact(&self, place: Place) -> u8 {
        owned!(*self.contact_at(place))
    }

    #[inline(always)]
    fn set_contact(&mut self, place: Place, contact: u8) {
        owned!(*self.contact_at(place) = contact);
    }

    #[inline(always)]
    fn phase(&self, place: Place) -> Option<Phase> {
        let (Reach { cells, cover, .. }, index) = self.find(place)?;
        cover.is_none_or(|cover| cover.share[index] < Cover::BEARING).then(|| phase_of(owned!((*cells).phase[index])))
    }
}

impl Vessels for Bordered<'_> {
    fn change_part(&mut self, place: Place, material: u8, change: f32) {
        if let Some((_, fill)) = self.parts(place).find(|&(id, _)| id == material) {
            owned!(*fill += change);
        }
    }

    fn largest_part(&self, place: Place) -> Option<(u8, f32)> {
        self.parts(place).map(|(id, fill)| (id, owned!(*fill))).reduce(larger)
    }

    #[inline(always)]
    fn get(&self, place: Place) -> Cell {
        let (cells, index) = self.cell(place);
        owned!(Cells::read(cells, index))
    }

    #[inline(always)]
    fn set(&mut self, place: Place, cell: &Cell) {
        let (Reach { buffer, cells, .. }, index) = self.reach(place);
        owned!(Cells::write(cells, index, cell));
        let row = owned!(&raw mut (*buffer).marks.dirty.0[index / SIDE]);
        let block = 1 << (index % SIDE / BLOCK);
        if cells == self.own.cells {
            owned!(*row |= block);
        } else {
            // SAFETY: the job on the far side of that chunk may mark the same row, and does so in the same way.
            unsafe { AtomicU8::from_ptr(row) }.fetch_or(block, Ordering::Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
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
