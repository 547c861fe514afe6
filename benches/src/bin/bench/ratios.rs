//! The speed goals, each as a ratio of two things timed in this run.

use anyhow::Result;
use siltwater::{Lanes, Stage, World};
use siltwater_benches::goals::Goal::{AtLeast, AtMost};
use siltwater_benches::goals::Ratios;
use siltwater_benches::peers;
use siltwater_benches::timing::{Timing, median, take_turn, time_together};
use siltwater_benches::workloads::{self, Workload};

type Group = (&'static str, fn(&mut Ratios) -> Result<()>);

pub const GROUPS: [Group; 9] = [
    ("cell-goals", cells),
    ("peer-goals", peer),
    ("scale-goals", scale),
    ("body-goals", bodies),
    ("fish-goals", fish),
    ("ground-goals", crate::ground::goals),
    ("heat-goals", crate::thermal::goals),
    ("silt-goals", crate::silt::goals),
    ("growth-goals", crate::growth::goals),
];

fn on_threads(mut workload: Workload, threads: usize) -> Result<Workload> {
    workload.world.set_threads(threads)?;
    Ok(workload)
}

fn cells(ratios: &mut Ratios) -> Result<()> {
    let (mut water, mut two, mut scalar) =
        (workloads::water(1024), on_threads(workloads::water(1024), 2)?, workloads::water(1024));
    let mut sand = workloads::sand(1024);
    let mut bed = workloads::resting_sand(1024);
    let [one, pair, falling, resting] = time_together([&mut water, &mut two, &mut sand, &mut bed], 20, 160);
    scalar.world.rewind(&water.world.checkpoint());
    scalar.world.set_lanes(Lanes::Scalar);
    let gain = median((0..11).map(|_| take_turn(&mut scalar) / take_turn(&mut water)));
    ratios.add("1024² water: scalar, as the compiler vectorises it, over SIMD", gain, AtLeast(5.0));
    let mut copy = peers::PlainCopy::new(1024 * 1024);
    let over_copy = median((0..21).map(|_| take_turn(&mut water) / copy.time()));
    ratios.add("1024² water over a copy of 32 bytes a cell, plane by plane", over_copy, AtMost(4.0));
    let mut copy = peers::whole_copy(1024 * 1024);
    let over_copy = median((0..21).map(|_| take_turn(&mut water) / copy()));
    ratios.add("1024² water over the same copy in one memcpy", over_copy, AtMost(4.0));
    ratios.add("1024² sand at rest but awake, over water", resting.per_cell() / one.per_cell(), AtMost(1.0));
    ratios.add("1024² sand, all of it falling, over water", falling.per_cell() / one.per_cell(), AtMost(1.0));
    ratios.add("1024² water: one thread over two", one.median() / pair.median(), AtLeast(1.85));
    ratios.add("1024² water: p99 over median", one.quantile(0.99) / one.median(), AtMost(1.5));
    let in_jobs: f64 = Stage::ALL.iter().filter(|&&stage| stage != Stage::Plan).map(|&stage| one.stage(stage)).sum();
    ratios.add(
        "1024² water: planning and scheduling, in % of the step",
        100.0 * (1.0 - in_jobs / one.mean()),
        AtMost(3.0),
    );
    let steady = stats_alloc::Region::new(crate::ALLOCATOR);
    (0..50).for_each(|_| two.world.step());
    let allocations = steady.change().allocations + steady.change().reallocations;
    ratios.add("1024² water: allocations in 50 steps on two threads", allocations as f64, AtMost(0.0));
    ratios.add("1024² water: bytes for each cell", water.world.memory() as f64 / (1024.0 * 1024.0), AtMost(96.0));
    Ok(())
}

fn peer(ratios: &mut Ratios) -> Result<()> {
    // Our whole run is as short as one step of theirs, so it is repeated between their steps.
    const STEPS: usize = 120;
    let mut salva = peers::SalvaDam::new(64);
    let mut theirs = 0.0;
    let mut ours = 0.0;
    for _ in 0..STEPS {
        theirs += salva.time_step();
        ours += time_together([&mut workloads::dam()], 0, STEPS)[0].mean();
    }
    ratios.add("64 × 128 dam break: salva2d over Siltwater", theirs / ours, AtLeast(200.0));
    let [theirs, ours] = [theirs, ours].map(|time| time * 1e9 / (STEPS * 64 * 128) as f64);
    println!("  which is {theirs:.0} ns a particle over {ours:.0} ns a cell of water");
    Ok(())
}

fn scale(ratios: &mut Ratios) -> Result<()> {
    let mut vast = workloads::water(4096);
    let [large, small] = time_together([&mut vast, &mut workloads::water(1024)], 10, 24);
    ratios.add("water, for each cell: 4096² over 1024²", large.median() / small.median() / 16.0, AtMost(1.3));
    if ratios.cores >= 16 {
        let [many] = time_together([&mut on_threads(vast, 16)?], 4, 24);
        ratios.add("4096² water: one thread over 16", large.median() / many.median(), AtLeast(11.0));
    } else {
        let graph = vast.world.job_graph();
        ratios.add(
            "4096² water: the graph's work over its critical path",
            graph.work().div_duration_f64(graph.critical_path()),
            AtLeast(11.0),
        );
        drop(vast);
    }
    let mut lake = workloads::settled(4096);
    let [asleep] = time_together([&mut lake], 2, 100);
    ratios.add("4096² water: settled, in % of awake", 100.0 * asleep.median() / large.median(), AtMost(0.5));
    let [in_vast, in_small] = time_together([&mut lake.dripped_into(), &mut workloads::quiet(512)], 0, 640);
    ratios.add("a splash: in 4096² over in 512²", in_vast.mean() / in_small.mean(), AtMost(2.0));
    let building = stats_alloc::Region::new(crate::ALLOCATOR);
    let mut empty = World::new([16384, 16384])?;
    empty.step();
    ratios.add(
        "an empty 16384² world, in MiB",
        building.change().bytes_allocated as f64 / f64::from(1 << 20),
        AtMost(64.0),
    );
    Ok(())
}

fn bodies(ratios: &mut Ratios) -> Result<()> {
    let mut worlds = [0, 100, 1000].map(|count| workloads::floaters(1024, count));
    let [pool, few, many] = time_together(worlds.each_mut(), 300, 160);
    ratios.add("what 1,000 floating bodies add, over their 1024² pool", many.mean() / pool.mean() - 1.0, AtMost(0.5));
    let own = |timing: &Timing| -> f64 {
        [Stage::Buoyancy, Stage::Bodies, Stage::Cover].map(|stage| timing.stage(stage)).iter().sum()
    };
    ratios.add("the bodies' stages: 1,000 over 100", own(&many) / own(&few), AtMost(12.0));
    let [mut awake, mut asleep] = [workloads::crates(), workloads::crates()];
    awake.world.set("sleep", 0.0)?;
    let [awake, asleep] = time_together([&mut awake, &mut asleep], 600, 160);
    ratios.add("1,000 stacked crates: asleep, in % of awake", 100.0 * asleep.median() / awake.median(), AtMost(0.5));
    Ok(())
}

fn fish(ratios: &mut Ratios) -> Result<()> {
    let mut few = workloads::fish(10_000);
    let mut many = workloads::fish(100_000);
    let mut two = workloads::fish(10_000);
    two.world.rewind(&many.world.checkpoint());
    let [ten, hundred, pair, pool] =
        time_together([&mut few, &mut many, &mut on_threads(two, 2)?, &mut workloads::water(1024)], 40, 160);
    ratios.add("for each fish: 100,000 over 10,000", hundred.median() / ten.median() / 10.0, AtMost(1.5));
    ratios.add(
        "10,000 fish: a plain all-pairs loop over the step",
        peers::all_pairs(&few.world) / ten.median(),
        AtLeast(50.0),
    );
    ratios.add("100,000 fish over an awake 1024² pool", hundred.median() / pool.median(), AtMost(1.0));
    ratios.add("100,000 fish: one thread over two", hundred.median() / pair.median(), AtLeast(1.6));
    Ok(())
}
