//! The headline: what a simulated second of each level costs.

use anyhow::Result;
use serde_json::{Value, json};
use siltwater_benches::timing::time_steps;
use siltwater_benches::workloads::{LEVELS, level};

use crate::builds::Other;
use siltwater_benches::goals::{Goal, Ratios};

const STEPS_A_SECOND: f64 = 240.0;
/// The steps of one run in a row. Each turn starts with cold caches, so they are long.
const TURN: usize = 120;
/// Whether each run has the preset, and its threads.
const RUNS: [(bool, usize); 4] = [(false, 1), (true, 1), (false, 2), (true, 2)];

struct Costs {
    /// The seconds for a simulated one, in each of the [`RUNS`], and in the release.
    runs: [f64; 4],
    release: f64,
    /// The p99 over the median, of the passes on one thread without the preset and with it.
    spreads: [f64; 2],
}

fn measure(name: &str, text: &str, mut release: Option<&mut Other>) -> Result<Costs> {
    let (mut worlds, steps) = (RUNS.map(|(preset, _)| level(text, preset).0), level(text, false).1);
    worlds.iter_mut().zip(RUNS).try_for_each(|(workload, (_, threads))| workload.world.set_threads(threads))?;
    let (mut times, mut theirs): ([Vec<f64>; 4], f64) = Default::default();
    for _ in 0..steps / TURN {
        worlds.iter_mut().zip(&mut times).for_each(|(workload, times)| times.extend(time_steps(workload, TURN)));
        theirs += release.as_mut().map_or(Ok(f64::NAN), |release| release.time(name, TURN))?;
    }
    let spread = |times: &[f64], stride: usize| {
        let mut passes: Vec<f64> = times.chunks(stride).map(|pass| pass.iter().sum()).collect();
        passes.sort_by(f64::total_cmp);
        passes[passes.len() * 99 / 100] / passes[passes.len() / 2]
    };
    let seconds = times[0].len() as f64 / STEPS_A_SECOND;
    Ok(Costs {
        runs: times.each_ref().map(|times| times.iter().sum::<f64>() / seconds),
        release: theirs / seconds,
        spreads: [spread(&times[0], 1), spread(&times[1], 2)],
    })
}

/// Prints the table, adds its ratios, and returns its rows.
pub fn run(ratios: &mut Ratios, mut release: Option<&mut Other>) -> Result<Vec<Value>> {
    println!(
        "seconds for a simulated one\n{:<9}{:>9}{:>9}{:>9}{:>14}{:>14}",
        "level", "0.1.0", "default", "preset", "default on 2", "preset on 2"
    );
    let (mut all, mut rows) = (Vec::new(), Vec::new());
    for (name, text) in LEVELS {
        let costs = measure(name, text, release.as_deref_mut())?;
        let (earlier, [default, preset, default_on_two, preset_on_two]) = (costs.release, costs.runs);
        println!("{name:<9}{earlier:9.3}{default:9.3}{preset:9.3}{default_on_two:14.3}{preset_on_two:14.3}");
        rows.push(json!({"level": name, "release": earlier, "default": default, "preset": preset,
            "default_on_two": default_on_two, "preset_on_two": preset_on_two}));
        all.push(costs);
    }
    let mean = |ratio: &dyn Fn(&Costs) -> f64| all.iter().map(ratio).product::<f64>().powf(1.0 / all.len() as f64);
    for (run, (name, goal)) in [("default", 2.0), ("preset", 4.0)].into_iter().enumerate() {
        if release.is_some() {
            ratios.add(
                &format!("levels, {name}: 0.1.0 over this"),
                mean(&|costs| costs.release / costs.runs[run]),
                Goal::AtLeast(goal),
            );
        }
        ratios.add(
            &format!("levels, {name}: one thread over two"),
            mean(&|costs| costs.runs[run] / costs.runs[run + 2]),
            Goal::AtLeast(1.7),
        );
        let worst = all.iter().map(|costs| costs.spreads[run]).fold(0.0, f64::max);
        ratios.add(&format!("levels, {name}: p99 over median, at worst"), worst, Goal::AtMost(2.0));
    }
    Ok(rows)
}
