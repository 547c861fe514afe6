//! Prints the benchmark's tables, and writes them as JSON and plots.

mod builds;
mod ground;
mod growth;
mod levels;
mod ratios;
mod silt;
mod table;
mod thermal;

use std::alloc::System;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use serde_json::{Value, json};
use siltwater::Scene;
use siltwater_benches::goals::Ratios;
use siltwater_benches::workloads::{self, Workload};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

use table::Table;

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// Measures Siltwater's speed on this machine.
#[derive(Parser)]
struct Options {
    /// The sides of the square worlds.
    #[arg(long, value_delimiter = ',', default_value = "256,1024,4096", value_parser = clap::value_parser!(u32).range(256..=8192))]
    sizes: Vec<u32>,
    /// The numbers of threads [default: powers of two, up to the number of cores].
    #[arg(long, value_delimiter = ',', value_parser = clap::value_parser!(u8).range(1..))]
    threads: Vec<u8>,
    /// Only these workloads, or groups of ratios.
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = names())]
    only: Vec<String>,
    /// Measures this scene file alone.
    #[arg(long, value_name = "FILE")]
    scene: Option<PathBuf>,
    /// Shows each median step over that in the results.json of an earlier run.
    #[arg(long, value_name = "FILE")]
    compare: Option<PathBuf>,
    /// Only times water in turns with another build of this program, such as one with other compiler flags.
    #[arg(long, value_name = "PROGRAM", conflicts_with_all = ["only", "scene"])]
    against: Option<PathBuf>,
    /// Is that other build.
    #[arg(long, hide = true)]
    serve: bool,
    /// The folder for results.json and the plots.
    #[arg(long, value_name = "FOLDER", default_value = "target/bench")]
    out: PathBuf,
}

fn names() -> Vec<&'static str> {
    workloads::RECIPES
        .iter()
        .map(|recipe| recipe.0)
        .chain(["levels"])
        .chain(ratios::GROUPS.map(|group| group.0))
        .collect()
}

fn main() -> Result<()> {
    let options = Options::parse();
    let cores = std::thread::available_parallelism()?.get();
    if options.serve {
        return builds::serve();
    }
    if let Some(program) = &options.against {
        let mut other = builds::Other::start(program).with_context(|| program.display().to_string())?;
        return builds::compare_flags(&mut Ratios::new(cores), &mut other);
    }
    let mut threads: Vec<usize> = options.threads.iter().map(|&count| count.into()).collect();
    if threads.is_empty() {
        threads.extend((0..8).map(|power| 1 << power).filter(|&count| count < cores).chain([cores.min(256)]));
    }
    let read = |path: &PathBuf| -> Result<Value> { Ok(serde_json::from_slice(&std::fs::read(path)?)?) };
    let earlier =
        options.compare.as_ref().map(|path| read(path).with_context(|| path.display().to_string())).transpose()?;
    let scene =
        options.scene.as_ref().map(|path| Scene::load(path).with_context(|| path.display().to_string())).transpose()?;
    std::fs::create_dir_all(&options.out).with_context(|| options.out.display().to_string())?;
    let is_wanted = |name: &str| {
        options.scene.is_none()
            && (options.only.is_empty() || options.only.iter().any(|only| only.eq_ignore_ascii_case(name)))
    };

    let mut ratios = Ratios::new(cores);
    let levels = if is_wanted("levels") { levels::run(&mut ratios)? } else { Vec::new() };
    println!();
    let mut table = Table::start(threads, earlier);
    if let Some(scene) = scene {
        let steps = scene.steps().unwrap_or(1000).max(1) as usize;
        table.measure("scene", Workload::unstirred(scene.into_world()), 0, steps)?;
    }
    for (name, recipe) in workloads::RECIPES.into_iter().filter(|recipe| is_wanted(recipe.0)) {
        for &side in &options.sizes {
            let [warm_up, steps] = match name {
                // Its grains need this long to get under way.
                "sand" if side > 2048 => [100, 8],
                _ if side > 2048 && name != "quiet" => [8, 8],
                _ => [100, 160],
            };
            table.measure(name, recipe(side), warm_up, steps)?;
        }
    }
    ratios::GROUPS.into_iter().filter(|group| is_wanted(group.0)).try_for_each(|group| group.1(&mut ratios))?;

    table.plot(&options.out)?;
    let results = json!({"cores": cores, "levels": levels, "rows": table.rows, "ratios": ratios.rows});
    Ok(std::fs::write(options.out.join("results.json"), format!("{results:#}\n"))?)
}
