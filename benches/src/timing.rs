//! Times workloads.

use siltwater::Stage;

use crate::workloads::Workload;

/// The steps of one workload in a row, before the next has its turn.
const TURN: usize = 8;

/// The steps of one workload. Times are in seconds.
#[derive(Clone, Default)]
pub struct Timing {
    /// Each step's time, in rising order.
    steps: Vec<f64>,
    awake_cells: f64,
    stages: Vec<f64>,
}

impl Timing {
    /// The time that this share of steps stays within.
    pub fn quantile(&self, share: f64) -> f64 {
        self.steps[((share * self.steps.len() as f64) as usize).min(self.steps.len() - 1)]
    }

    /// The median step.
    pub fn median(&self) -> f64 {
        self.quantile(0.5)
    }

    /// The mean step.
    pub fn mean(&self) -> f64 {
        self.steps.iter().sum::<f64>() / self.steps.len() as f64
    }

    /// The awake cells of a mean step.
    pub fn awake_cells(&self) -> f64 {
        self.awake_cells / self.steps.len() as f64
    }

    /// The mean step, over its awake cells.
    pub fn per_cell(&self) -> f64 {
        self.mean() / self.awake_cells()
    }

    /// A stage's time in a mean step, over all threads.
    pub fn stage(&self, stage: Stage) -> f64 {
        Stage::ALL
            .iter()
            .zip(&self.stages)
            .find(|entry| *entry.0 == stage)
            .map_or(0.0, |entry| entry.1 / self.steps.len() as f64)
    }
}

/// Steps the workloads in turns, so that the machine's moods touch them alike.
pub fn time_together<const N: usize>(mut workloads: [&mut Workload; N], warm_up: usize, steps: usize) -> [Timing; N] {
    let mut timings: [Timing; N] =
        std::array::from_fn(|_| Timing { stages: vec![0.0; Stage::ALL.len()], ..Timing::default() });
    workloads.iter_mut().for_each(|workload| (0..warm_up).for_each(|_| workload.step()));
    for _ in 0..steps.div_ceil(TURN) {
        for (workload, timing) in workloads.iter_mut().zip(&mut timings) {
            // The first step of a turn fetches the world back into the caches.
            (0..usize::from(N > 1)).for_each(|_| workload.step());
            for _ in 0..TURN {
                workload.step();
                let stats = workload.world.stats();
                timing.steps.push(stats.elapsed.as_secs_f64());
                timing.awake_cells += stats.awake_cells as f64;
                timing
                    .stages
                    .iter_mut()
                    .zip(Stage::ALL)
                    .for_each(|(sum, &stage)| *sum += stats.stages.of(stage).as_secs_f64());
            }
        }
    }
    timings.iter_mut().for_each(|timing| timing.steps.sort_by(f64::total_cmp));
    timings
}

/// The median step of one turn.
pub fn take_turn(workload: &mut Workload) -> f64 {
    time_together([workload], 1, TURN)[0].median()
}

/// The time of each of the next steps.
pub fn time_steps(workload: &mut Workload, steps: usize) -> impl Iterator<Item = f64> {
    (0..steps).map(|_| {
        workload.step();
        workload.world.stats().elapsed.as_secs_f64()
    })
}

/// The median time of some calls, in seconds.
pub fn median_of(calls: usize, mut work: impl FnMut()) -> f64 {
    let time = |_| {
        let start = std::time::Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    median((0..calls).map(time))
}

/// The middle one of some values.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
