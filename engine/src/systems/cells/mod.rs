//! The step of the cells: liquid, forces on particles, moves, sleep and heat, as one graph of jobs.

mod drift;
#[allow(unsafe_code)]
mod schedule;

use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;
use siltwater_kernels::Laws;
use siltwater_kernels::cell::AREA;
use siltwater_kernels::cell::marks::Marks;
use siltwater_kernels::cell::summary::Summary;
use siltwater_kernels::solvers::{grains, liquid, moves, thermal};
use siltwater_profiling::Stage;

use crate::base::workers::Workers;
use crate::grid::{Buffer, Grid};
use drift::drifts;
use schedule::{Grant, Schedule};
pub(crate) use schedule::{Job, Work};

/// More than one thread's scratch takes.
pub(crate) const WORKER_BYTES: usize = 3 << 20;

/// One thread's scratch.
struct Worker {
    liquid: liquid::Scratch,
    grains: grains::Scratch,
    /// None until the world needs it.
    thermal: Option<thermal::Scratch>,
    queue: Vec<[u8; 2]>,
}

/// What one pass follows.
pub(crate) struct Pass<'a> {
    pub(crate) laws: Laws<'a>,
    pub(crate) steps: u64,
    /// If the schedule has chunks whose heat and gas are due.
    pub(crate) rules: Option<&'a thermal::Rules>,
    /// Whether to mark the matter that is fast enough to take off.
    pub(crate) finds_fast_matter: bool,
}

/// The graph and the scratch of the cells' step. The cells themselves are the grid's.
#[derive(Default)]
pub(crate) struct CellSolver {
    pub(crate) schedule: Schedule,
    scratch: Vec<Mutex<Worker>>,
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

    /// Takes the chunks that have been chosen to run through one pass. Returns the number of moves.
    pub(crate) fn step(&mut self, grid: &mut Grid, pass: Pass, workers: &mut Workers) -> usize {
        let Self { schedule, scratch } = self;
        let Pass { laws, steps, rules, finds_fast_matter } = pass;
        let Workers { pool, isa, timers } = workers;
        let isa = *isa;
        let ticks = steps / thermal::TICK;
        let moves = AtomicUsize::new(0);
        let sleep_speed = laws.settings.sleep.then_some(laws.settings.sleep_speed);
        let sum_up = |back: &mut Buffer, before: &Summary, marked: &Marks, chunk: [i32; 2]| {
            back.summarise(isa, before, marked, sleep_speed);
            if finds_fast_matter {
                back.find_fast_matter(isa, &laws, chunk);
            }
        };

        let zone = timers.zone(Stage::Plan);
        let ready = schedule.build(grid, laws.dice);
        drop(zone);

        ready.run(pool, |worker, chunk, grant| {
            let worker = &mut *scratch[worker].lock();
            match grant {
                Grant::Cells { hood, liquids, back, summarise } => {
                    let zone = timers.chunk_zone(Stage::Liquid, chunk);
                    let Buffer { cells, parts, marks, .. } = back;
                    liquid::Step { laws, hood, liquids, cells, parts, marks, scratch: &mut worker.liquid }.run_on(isa);
                    drop(zone);
                    if hood.middle().summary.particles.any() {
                        let _zone = timers.chunk_zone(Stage::Forces, chunk);
                        grains::Step { laws, hood, cells, marks, scratch: &mut worker.grains }.run_on(isa);
                    }
                    if summarise {
                        let _zone = timers.chunk_zone(Stage::Sleep, chunk);
                        sum_up(back, hood.middle().summary, hood.middle().marks, chunk);
                    }
                }
                Grant::Moves(region) => {
                    let _zone = timers.chunk_zone(Stage::Moves, chunk);
                    moves.fetch_add(moves::apply(isa, region, &laws, &mut worker.queue), Ordering::Relaxed);
                }
                Grant::Thermal { sites, origin, is_fresh, outcome } => {
                    let _zone = timers.chunk_zone(Stage::Climate, chunk);
                    let rules = rules.expect("a tick has rules");
                    let scratch = worker.thermal.get_or_insert_default();
                    *outcome =
                        thermal::Step { laws, rules, sites: *sites, origin, ticks, is_fresh, scratch }.run_on(isa);
                }
                Grant::Sleep { front, back } => {
                    let _zone = timers.chunk_zone(Stage::Sleep, chunk);
                    sum_up(back, &front.summary, &front.marks, chunk);
                }
            }
        });

        let zone = timers.zone(Stage::Sleep);
        grid.settle(|area, pressure, settled| drifts(&laws, steps, area, pressure, settled));
        drop(zone);
        moves.into_inner()
    }
}
