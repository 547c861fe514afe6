//! The speed goals of pores.

use anyhow::Result;
use siltwater::{MaterialId as M, World};
use siltwater_benches::goals::Goal::AtMost;
use siltwater_benches::goals::Ratios;
use siltwater_benches::timing::time_together;
use siltwater_benches::workloads::{self, Workload};
use siltwater_tests::{Probe, world};

/// A square of dry sand that a sea soaks into, from the side and from under a sill.
fn beach() -> World {
    world(
        [1024, 512],
        &[
            (M::WATER, [1, 40, 500, 471]),
            (M::WALL, [501, 1, 11, 300]),
            (M::SAND, [512, 12, 511, 499]),
            (M::SAND, [1, 301, 511, 210]),
        ],
    )
}

pub fn goals(ratios: &mut Ratios) -> Result<()> {
    let [mut porous, mut solid] = [workloads::sand(512), workloads::sand(512)];
    solid.world.derive("sand", M::SAND, |sand| sand.porosity = 0.0);
    let [with, without] = time_together([&mut porous, &mut solid], 100, 320);
    ratios.add("dry sand with pores over sand without", with.mean() / without.mean(), AtMost(1.02));
    ratios.add("the same for its memory", porous.world.memory() as f64 / solid.world.memory() as f64, AtMost(1.0));

    let mut beach = Workload::unstirred(beach());
    beach.world.run(6000);
    let [seeping, water] = time_together([&mut beach, &mut workloads::water(512)], 0, 3200);
    let per_cell = |cells: f64| seeping.mean() / cells / water.per_cell();
    ratios.add(
        "a beach that fills, with its sea, over as much awake water as it has sand",
        per_cell(beach.world.account(M::SAND).now),
        AtMost(0.1),
    );
    let seeping_cells = beach.world.stats().seeping_chunks as f64 * 64.0 * 64.0;
    ratios.add("the same over only the chunks in which it seeps", per_cell(seeping_cells), AtMost(0.1));
    Ok(())
}
