//! Costs that must not grow faster than what they work on.

use anyhow::Result;
use siltwater::{Body, Edit, Filter, Mask, MaterialId as M, Pose, Scene, Shape, World};
use siltwater_benches::goals::Goal::AtMost;
use siltwater_benches::goals::Ratios;
use siltwater_benches::timing::{median, median_of, time_steps, time_together};
use siltwater_benches::workloads::{self, Workload};
use siltwater_tests::Probe;

/// Some bodies that hang in a square, twelve cells apart.
fn hanging(count: u32) -> Result<World> {
    let mut world = Scene::parse("size = [1280, 1280]\ngravity = [0, 0]")?.into_world();
    for nth in 0..count {
        let place = [nth % 100, nth / 100].map(|along| 20.0 + 12.0 * along as f32);
        world.add_body(Body::new(Mask::rect(6, 6)?, Pose::at(place)))?;
    }
    world.run(4);
    Ok(world)
}

fn rays(ratios: &mut Ratios) -> Result<()> {
    let worlds = [hanging(10)?, hanging(10_000)?];
    let time = |world: &World| {
        let cast =
            |nth: u8| world.cast_line([20.0 + f32::from(nth), 5.0], [24.0 + f32::from(nth), 25.0], Filter::default());
        median_of(9, || (0..100).for_each(|nth| _ = std::hint::black_box(cast(nth))))
    };
    let ratio = median((0..15).map(|_| time(&worlds[1]) / time(&worlds[0])));
    ratios.add("a short ray: among 10,000 bodies over among 10", ratio, AtMost(2.0));
    Ok(())
}

/// Rows of 90 closed rooms, each with air over some water.
fn rooms(rows: i32) -> Result<Workload> {
    let mut world = World::new([922, 40 + 10 * rows as u32])?;
    world.set("sleep", 0.0)?;
    world.fill(M::WALL, [1, 20, 920, 20 + 10 * rows]);
    for [x, y] in (0..90 * rows).map(|nth| [12 + nth % 90 * 10, 30 + nth / 90 * 10]) {
        world.fill(M::AIR, [x, y, 7, 7]);
        world.fill(M::WATER, [x, y + 2, 3, 5]);
    }
    Ok(Workload::unstirred(world))
}

fn pockets(ratios: &mut Ratios) -> Result<()> {
    let [few, many] = time_together([&mut rooms(8)?, &mut rooms(80)?], 16, 64);
    let [few_air, many_air] = [&few, &many].map(|timing| timing.stage(siltwater::Stage::Air));
    ratios.add("the air, for each pocket: 7,200 over 720", many_air / few_air / 10.0, AtMost(1.5));
    ratios.add("the air of those 7,200, over the rest of their step", many_air / (many.mean() - many_air), AtMost(1.0));
    Ok(())
}

fn digs(ratios: &mut Ratios) -> Result<()> {
    let fill = "fill = [{material = 'rock', rect = [80, 150, 340, 340]}]";
    let mut world = Scene::parse(&format!("preset = 'game'\nsize = [500, 500]\n{fill}"))?.into_world();
    let mut lake = workloads::level("lake").0;
    lake.world.run(1200);
    world.run(600);
    let trial = |nth: u8| {
        let dig = Edit::dig(Shape::circle([100.0 + 20.0 * f32::from(nth), 160.0], 8.0), 5.0);
        let time = median_of(1, || world.edit(std::slice::from_ref(&dig)).expect("a legal dig"));
        time / (time_steps(&mut lake, 40).sum::<f64>() / 40.0)
    };
    ratios.add("a dig in a loose piece of 340², in steps of the lake", median((0..15).map(trial)), AtMost(4.0));
    Ok(())
}

pub fn goals(ratios: &mut Ratios) -> Result<()> {
    [rays, pockets, digs].into_iter().try_for_each(|goal| goal(ratios))
}
