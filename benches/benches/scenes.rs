//! Whole steps of the workloads and of the built-in scenes.

use criterion::{Criterion, Throughput};
use siltwater::Scene;
use siltwater_benches::workloads::{RECIPES, Workload};

const WARM_UP: usize = 200;
const STEPS: u64 = 16;

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    let mut group = criterion.benchmark_group("steps");
    group.throughput(Throughput::Elements(STEPS));
    let recipes = RECIPES.into_iter().map(|(name, recipe)| (name, recipe(512)));
    let scenes =
        Scene::catalogue().map(|(name, _)| (name, Workload::unstirred(Scene::built_in(name).unwrap().into_world())));
    for (name, mut workload) in recipes.chain(scenes) {
        (0..WARM_UP).for_each(|_| workload.step());
        // Each sample replays the same steps, so that no scene calms down while it is measured.
        let start = workload.world.checkpoint();
        group.bench_function(name, |bencher| {
            bencher.iter_custom(|samples| {
                let sample = |_| {
                    workload.world.rewind(&start);
                    (0..STEPS).map(|_| (workload.step(), workload.world.stats().elapsed).1).sum::<std::time::Duration>()
                };
                (0..samples).map(sample).sum()
            });
        });
    }
    group.finish();
    criterion.final_summary();
}
