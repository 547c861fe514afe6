//! The step of the cells: liquid, forces on particles, moves, sleep and heat, as one graph of jobs.

#[allow(unsafe_code)]
mod bordered;
mod drift;
#[allow(unsafe_code)]
mod grant;
mod schedule;

use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;
use siltwater_kernels::Laws;
use siltwater_kernels::base::settings::Settings;
use siltwater_kernels::cell::AREA;
use siltwater_kernels::cell::marks::{ChunkBlocks, Marks};
use siltwater_kernels::cell::summary::Summary;
use siltwater_kernels::simd::Isa;
use siltwater_kernels::solvers::liquid::is_in_solution;
use siltwater_kernels::solvers::moves::MoveWindow;
use siltwater_kernels::solvers::wind::Breeze;
use siltwater_kernels::solvers::{grains, liquid, moves, thermal};
use siltwater_profiling::Stage;

use crate::base::gravity::down_at;
use crate::base::passes::Passes;
use crate::base::workers::Workers;
use crate::grid::{Buffer, Calm, ChunkId, FASTEST, Grid, Pockets, Pools, REST_INTERVAL, UNREST};
use drift::{drifts, is_check_due};
use grant::Grant;
pub(crate) use schedule::{Job, Work};
use schedule::{Ready, Schedule};

/// More than one thread's scratch takes.
pub(crate) const WORKER_BYTES: usize = 3 << 20;

/// The share of the chunks, in per cent, whose liquid and forces are due in the first step of a long pass. The second has
/// the moves, heat and flight.
const FIRST_SHARE: usize = 55;

/// The passes between two looks for chunks that can sleep early.
const SURVEY_INTERVAL: u64 = 8;

/// One thread's scratch.
struct Worker {
    liquid: liquid::Scratch,
    grains: grains::Scratch,
    /// None until the world needs it.
    thermal: Option<thermal::Scratch>,
    queue: Vec<[u8; 2]>,
}

/// What one pass follows.
#[derive(Clone, Copy)]
pub(crate) struct Pass<'a> {
    pub(crate) laws: Laws<'a>,
    pub(crate) passes: Passes,
    /// If the schedule has chunks whose heat and gas are due.
    pub(crate) rules: Option<&'a thermal::Rules>,
    pub(crate) pockets: &'a Pockets,
    pub(crate) breeze_in: &'a (dyn Fn(ChunkId) -> Option<&'a Breeze> + Sync),
    /// For each chunk, a bit for each square of 8 × 8 cells whose grains flow in bulk.
    pub(crate) in_bulk: &'a (dyn Fn(ChunkId) -> u64 + Sync),
    /// Whether to mark the matter that is fast enough to take off.
    pub(crate) finds_fast_matter: bool,
}

/// The graph and the scratch of the cells' step. The cells themselves are the grid's.
#[derive(Default)]
pub(crate) struct CellSolver {
    pub(crate) schedule: Schedule,
    /// It has run the first half of the world's present pass. After a rewind or a load it has not.
    pub(crate) has_first_half: bool,
    scratch: Vec<Mutex<Worker>>,
    pools: Pools,
}

impl CellSolver {
    pub(crate) fn set_threads(&mut self, count: usize) {
        let worker = || Worker {
            liquid: Default::default(),
            grains: Default::default(),
            thermal: None,
            queue: Vec::with_capacity(AREA),
        };
        self.scratch.resize_with(count, || Mutex::new(worker()));
    }

    /// Does the first half of a long pass. It changes nothing that shows.
    pub(crate) fn begin(&mut self, grid: &mut Grid, pass: Pass, workers: &mut Workers) {
        let count = grid.running().len() * FIRST_SHARE / 100;
        let ready = workers.timed(Stage::Plan, || self.schedule.build_first(grid, count));
        run(ready, &self.scratch, pass, workers);
        self.schedule.keep_done(grid);
        self.has_first_half = true;
    }

    pub(crate) fn forget_first_half(&mut self) {
        self.schedule.done.clear();
        self.has_first_half = false;
    }

    /// Takes the chunks that have been chosen to run through the rest of a pass. Returns the number of moves.
    pub(crate) fn finish(&mut self, grid: &mut Grid, pass: Pass, workers: &mut Workers) -> usize {
        let Pass { laws, passes, .. } = pass;
        let ready = workers.timed(Stage::Plan, || self.schedule.build(grid, laws.dice));
        let moves = run(ready, &self.scratch, pass, workers);
        self.has_first_half = false;
        let _zone = workers.timers.zone(Stage::Sleep);
        let is_strict = is_check_due(passes.time);
        grid.settle(laws.settings, |area, pressure, settled| drifts(&laws, is_strict, area, pressure, settled));
        if passes.count.is_multiple_of(SURVEY_INTERVAL) {
            self.sleep_early(grid, &laws, workers.isa);
            grid.keep_mixing(|liquid| is_in_solution(laws, liquid));
        }
        moves
    }

    /// That needs one way down, and a gravity under which liquid that is free to fall would have been seen to.
    fn sleep_early(&mut self, grid: &mut Grid, laws: &Laws, isa: Isa) {
        let Settings { sleep, sleep_speed, stride, .. } = *laws.settings;
        let down = down_at(laws.gravity, [0; 2]);
        let fall = down.1 * f32::from(UNREST) * stride as f32;
        if sleep && laws.gravity.attractors.is_empty() && fall > FASTEST * sleep_speed {
            let drifts = &|area, pressure, settled| drifts(laws, true, area, pressure, settled);
            grid.sleep_early(&Calm { isa, sleep_speed, down, drifts }, &mut self.pools);
        }
    }
}

/// Runs the jobs of a graph, and returns the number of moves.
fn run(ready: Ready, scratch: &[Mutex<Worker>], pass: Pass, workers: &mut Workers) -> usize {
    let Pass { laws, passes, rules, pockets, breeze_in, in_bulk, finds_fast_matter } = pass;
    let Workers { pool, isa, timers } = workers;
    let isa = *isa;
    let ticks = passes.time / thermal::TICK;
    let moves = AtomicUsize::new(0);
    let sleep_speed = laws.settings.sleep.then_some(laws.settings.sleep_speed);
    let is_turn_of_all = passes.count.is_multiple_of(REST_INTERVAL) || !laws.settings.sleep;
    let sum_up = |back: &mut Buffer, before: &Summary, marked: &Marks, chunk: [i32; 2], in_bulk: ChunkBlocks| {
        back.summarise(isa, before, marked, sleep_speed);
        if finds_fast_matter {
            back.find_fast_matter(isa, &laws, chunk, in_bulk);
        }
        if passes.looks_for_flood() {
            back.find_rapids(isa);
        }
    };

    ready.run(pool, |worker, id, chunk, grant| {
        let in_bulk = ChunkBlocks::of_squares(in_bulk(id));
        let worker = &mut *scratch[worker].lock();
        match grant {
            Grant::Cells { hood, liquids, back, is_last, stirred } => {
                let zone = timers.chunk_zone(Stage::Liquid, chunk);
                let Buffer { cells, parts, marks, .. } = back;
                liquid::Step { laws, hood, liquids, cells, parts, marks, scratch: &mut worker.liquid }.run_on(isa);
                drop(zone);
                if hood.middle().summary.particles.any() {
                    let _zone = timers.chunk_zone(Stage::Forces, chunk);
                    let due = stirred.map(|near| ChunkBlocks::of_squares(if is_turn_of_all { u64::MAX } else { near }));
                    grains::Step { laws, hood, in_bulk, due, cells, marks, scratch: &mut worker.grains }.run_on(isa);
                }
                // While the cells are in the cache. If a neighbour's moves reach them, it is done again.
                if !back.marks.dirty.any() || is_last {
                    let _zone = timers.chunk_zone(Stage::Sleep, chunk);
                    sum_up(back, hood.middle().summary, hood.middle().marks, chunk, in_bulk);
                }
                if is_last {
                    back.cells.fields.shed();
                }
            }
            Grant::Moves(region) => {
                if region.own().dirty.any() {
                    let _zone = timers.chunk_zone(Stage::Moves, chunk);
                    moves.fetch_add(moves::apply(isa, region, &laws, &mut worker.queue), Ordering::Relaxed);
                }
            }
            Grant::Thermal { sites, chunks, origin, is_fresh, outcome } => {
                let _zone = timers.chunk_zone(Stage::Climate, chunk);
                let rules = rules.expect("a tick has rules");
                let scratch = worker.thermal.get_or_insert_default();
                let sites =
                    std::array::from_fn(|nth| thermal::Site { breeze: chunks[nth].and_then(breeze_in), ..sites[nth] });
                let stale = &pockets.stale_in(id);
                *outcome = thermal::Step { laws, rules, sites, stale, origin, ticks, is_fresh, scratch }.run_on(isa);
            }
            Grant::Sleep { front, back } => {
                if back.marks.dirty.any() {
                    let _zone = timers.chunk_zone(Stage::Sleep, chunk);
                    sum_up(back, &front.summary, &front.marks, chunk, in_bulk);
                }
                back.cells.fields.shed();
            }
        }
    });

    moves.into_inner()
}
