//! The headline: what a simulated second of each level costs.

use anyhow::Result;
use serde_json::{Value, json};
use siltwater_benches::goals::{Goal, Ratios};
use siltwater_benches::timing::time_steps;
use siltwater_benches::workloads::{LEVELS, level};

const STEPS_A_SECOND: f64 = 240.0;
/// The steps of one run in a row. Each turn starts with cold caches, so they are long.
const TURN: usize = 120;

struct Costs {
    /// The seconds for a simulated one, on one thread and on two.
    seconds: [f64; 2],
    /// The p99 over the median, of the frames on one thread.
    spread: f64,
}

/// The steps in a frame at 60 Hz.
const FRAME: usize = 4;

fn measure(name: &str) -> Result<Costs> {
    let (mut on_one, steps) = level(name);
    let mut on_two = level(name).0;
    on_two.world.set_threads(2)?;
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..steps / TURN {
        times[0].extend(time_steps(&mut on_one, TURN));
        times[1].extend(time_steps(&mut on_two, TURN));
    }
    let mut frames: Vec<f64> = times[0].chunks(FRAME).map(|frame| frame.iter().sum()).collect();
    frames.sort_by(f64::total_cmp);
    Ok(Costs {
        seconds: times.map(|times| times.iter().sum::<f64>() * STEPS_A_SECOND / times.len() as f64),
        spread: frames[frames.len() * 99 / 100] / frames[frames.len() / 2],
    })
}

/// Prints the table, adds its ratios, and returns its rows.
pub fn run(ratios: &mut Ratios) -> Result<Vec<Value>> {
    println!(
        "seconds for a simulated one\n{:<9}{:>12}{:>13}{:>17}",
        "level", "one thread", "two threads", "p99 over median"
    );
    let mut rows = Vec::new();
    let mut speed_up = 1.0;
    let mut worst_spread = 0.0_f64;
    for name in LEVELS {
        let Costs { seconds: [one, two], spread } = measure(name)?;
        println!("{name:<9}{one:12.3}{two:13.3}{spread:17.2}");
        rows.push(json!({"level": name, "one_thread": one, "two_threads": two, "p99_over_median": spread}));
        speed_up *= (one / two).powf(1.0 / LEVELS.len() as f64);
        worst_spread = worst_spread.max(spread);
    }
    ratios.add("levels: one thread over two", speed_up, Goal::AtLeast(1.7));
    ratios.add("levels: p99 over median, at worst", worst_spread, Goal::AtMost(2.0));
    Ok(rows)
}
