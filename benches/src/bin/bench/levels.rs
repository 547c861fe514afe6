//! The headline: what a simulated second of each level costs, and what more threads could gain.

use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};
use siltwater::{Executor, StepStats, Task};
use siltwater_benches::goals::{Goal, Ratios};
use siltwater_benches::workloads::{LEVELS, level};

const STEPS_A_SECOND: f64 = 240.0;
/// The steps of one run in a row. Each turn starts with cold caches, so they are long.
const TURN: usize = 120;
/// The steps in a frame at 60 Hz.
const FRAME: usize = 4;
/// The threads whose gain is foretold.
const MANY: [usize; 3] = [4, 8, 16];

/// Has a step cut into jobs for many threads, and leaves them all to the calling one, which times them undisturbed.
struct IdleHelpers;

impl Executor for IdleHelpers {
    fn helpers(&self) -> usize {
        MANY[2] - 1
    }

    fn submit(&self, _: Task) {}
}

/// Times are in seconds for a simulated one.
struct Costs {
    /// On one thread and on two.
    seconds: [f64; 2],
    /// The frame at the 99th percentile, on one thread.
    p99: f64,
    /// The share of one thread's time that is outside all jobs.
    serial: f64,
    work: f64,
    critical_path: f64,
}

impl Costs {
    /// By Graham's bound, which any scheduler meets that leaves no thread idle beside a ready job. It knows nothing of caches.
    fn gain(&self, threads: usize) -> f64 {
        self.seconds[0] / (self.critical_path + (self.work - self.critical_path) / threads as f64)
    }
}

fn measure(name: &str) -> Result<Costs> {
    let mut runs = [(); 3].map(|()| level(name));
    let steps = runs[0].1;
    runs[1].0.world.set_threads(2)?;
    runs[2].0.world.set_executor(Arc::new(IdleHelpers));
    let mut stats: [Vec<StepStats>; 3] = Default::default();
    for _ in 0..steps / TURN {
        for ((workload, _), stats) in runs.iter_mut().zip(&mut stats) {
            for _ in 0..TURN {
                workload.step();
                stats.push(workload.world.stats());
            }
        }
    }
    let mean = |steps: &[StepStats], time: fn(&StepStats) -> std::time::Duration| {
        steps.iter().map(|step| time(step).as_secs_f64()).sum::<f64>() * STEPS_A_SECOND / steps.len() as f64
    };
    let [one, two, many] = &stats;
    let mut frames = Vec::from_iter(one.chunks(FRAME).map(|frame| mean(frame, |step| step.elapsed)));
    frames.sort_by(f64::total_cmp);
    let seconds = [one, two].map(|steps| mean(steps, |step| step.elapsed));
    Ok(Costs {
        seconds,
        p99: frames[frames.len() * 99 / 100],
        serial: mean(one, |step| step.serial) / seconds[0],
        work: mean(many, |step| step.work),
        critical_path: mean(many, |step| step.critical_path),
    })
}

/// Prints the table, adds its ratios, and returns its rows.
pub fn run(ratios: &mut Ratios) -> Result<Vec<Value>> {
    println!("seconds for a simulated one, and the gain that the last two foretell");
    println!("level      one thread  two threads  p99 frame  serial %   work  critical path   on 4   on 8  on 16");
    let mut rows = Vec::new();
    let mut all = Vec::new();
    for name in LEVELS {
        let costs @ Costs { seconds: [one, two], p99, serial, work, critical_path } = measure(name)?;
        let gains = MANY.map(|threads| costs.gain(threads));
        print!("{name:<9}{one:12.3}{two:13.3}{p99:11.3}{:10.1}{work:7.3}{critical_path:15.3}", 100.0 * serial);
        println!("{}", gains.map(|gain| format!("{gain:7.2}")).concat());
        rows.push(json!({
            "level": name, "one_thread": one, "two_threads": two, "p99_frame": p99, "serial_share": serial,
            "work": work, "critical_path": critical_path, "gain_on_4_8_16": gains,
        }));
        all.push((name, costs));
    }
    let worst = |figure: fn(&Costs) -> f64| all.iter().map(|(_, costs)| figure(costs)).fold(0.0, f64::max);
    let lake = all.iter().find(|level| level.0 == "lake").expect("the lake is a level").1.seconds[0];
    let least_gain = 1.0 / worst(|costs| costs.seconds[1] / costs.seconds[0]);
    ratios.add("levels: one thread over two, at worst", least_gain, Goal::AtLeast(1.8));
    ratios.add("levels: serial work in %, at worst", 100.0 * worst(|costs| costs.serial), Goal::AtMost(5.0));
    ratios.add("levels: p99 frame over the lake's mean, at worst", worst(|costs| costs.p99) / lake, Goal::AtMost(1.5));
    Ok(rows)
}
