//! A binary of its own, since it counts every allocation of the process.

use std::alloc::System;

use siltwater::MaterialId;
use siltwater_tests::{Probe, world};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[test]
fn a_steady_step_allocates_nothing_and_a_cell_takes_at_most_96_bytes() {
    let mut world = world([256, 256], &[]);
    world.set_threads(2).unwrap();
    world.set("sleep", 0.0).unwrap();
    let building = Region::new(ALLOCATOR);
    world.fill(MaterialId::WATER, [1, 20, 254, 235]);
    // A bed, and grains that sink. A dry mass would shed bubbles, and enclosed air does allocate.
    world.fill(MaterialId::SAND, [1, 225, 254, 30]);
    (0..400).for_each(|nth| world.fill(MaterialId::SAND, [30 + nth % 40 * 5, 30 + nth / 40 * 9, 1, 1]));
    world.run(300);
    // Planes lie in slabs, which the allocator does not see.
    let (planes, others) = (world.memory(), building.change().bytes_allocated - building.change().bytes_deallocated);
    assert!(planes + others <= 96 * 256 * 256, "{planes} and {others} bytes");

    let stepping = Region::new(ALLOCATOR);
    world.run(200);
    assert_eq!((stepping.change().allocations, stepping.change().reallocations, world.memory()), (0, 0, planes));
}
