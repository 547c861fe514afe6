//! Builds the step's graph.
//!
//! Jobs only read front buffers, so those are shared. A back buffer is reached in four ways, which the edges
//! made here keep apart. The unsafe code of [`super::grant`] and [`super::bordered`] relies on that.
//!
//! 1. The chunk's *cells* job has it alone. Every other job that reaches it waits for that one.
//! 2. The *moves* jobs of the chunk and its neighbours reach single cells, up to two beyond their own chunk.
//!    Neighbours have different colours, and the later colour waits for the earlier. Chunks that are not
//!    neighbours lie 64 cells apart, so two such jobs may share a buffer, but never a cell.
//! 3. The chunk's *sleep* job has it alone again, after all of those.
//! 4. The *thermal* jobs of the chunk and its neighbours only read it, after the last job that writes it.
//!
//! [`Ready`] borrows the grid from the making of the graph to the end of its run, so the graph cannot go stale.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use siltwater_jobs::{Graph, JobId};
use siltwater_kernels::base::random::Dice;
use siltwater_kernels::cell::marks::ChunkBlocks;
use siltwater_kernels::cell::material::MaterialSet;
use siltwater_kernels::cell::{AREA, CHANNELS, Cells, MIXING, SIDE};
use siltwater_kernels::simd::BLOCK;
use siltwater_kernels::stencil::window::is_in_window;

use crate::grid::{CHUNK, ChunkId, Grid, Tick};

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
    pub(super) nanos: AtomicU32,
    /// The first half of its pass has run it.
    pub(super) is_done: bool,
}

/// Whether any blocks of the neighbour on some side lie within a block of the middle chunk.
fn is_at_border(blocks: &ChunkBlocks, side: usize) -> bool {
    let rows = [SIDE - BLOCK..SIDE, 0..SIDE, 0..BLOCK][side / 3].clone();
    blocks.0[rows].iter().any(|row| row & [0x80, 0xFF, 0x01][side % 3] != 0)
}

/// Whether the neighbour on some side has a particle against the middle chunk. A line of them that moves hands liquid back
/// along its whole length in one pass. This decides results, so it reads the cells: a summary may name particles that are gone.
fn may_pass_liquid(cells: &Cells, side: usize) -> bool {
    let [first, step] = match side {
        1 => [AREA - SIDE, 1],
        3 => [SIDE - 1, SIDE],
        5 => [0, SIDE],
        7 => [0, 1],
        _ => return false,
    };
    (0..SIDE).any(|nth| cells.phase_at(first + nth * step).is_particle())
}

impl Job {
    fn new(chunk: ChunkId, work: Work) -> Self {
        Self { chunk, work, nanos: AtomicU32::new(0), is_done: false }
    }

    pub(crate) fn time(&self) -> Duration {
        Duration::from_nanos(self.nanos.load(Ordering::Relaxed).into())
    }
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
    pub(super) graph: &'a mut Graph<Job>,
    pub(super) ticks: &'a [Tick],
    pub(super) grid: &'a mut Grid,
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
                let may_come = || side == 4 || is_in_window(&summary.wet, side) || may_pass_liquid(chunk.cells(), side);
                if liquids.union(summary.liquids) != liquids && may_come() {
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
            back.expected = liquids;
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
