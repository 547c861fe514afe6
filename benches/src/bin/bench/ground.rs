//! The speed goals of terrain and flight.

use std::time::Instant;

use anyhow::Result;
use siltwater::{Edit, MaterialId as M, Phase, Scene, Shape, World};
use siltwater_benches::timing::{median, time_steps, time_together};
use siltwater_benches::workloads::{self, Workload};
use siltwater_tests::{Chance, Probe};

use siltwater_benches::goals::Goal::AtMost;
use siltwater_benches::goals::Ratios;

const TRIALS: i32 = 15;
const SPECKS: usize = 100_000;

/// Solid from row 100 down.
fn ground(material: &str, side: u32) -> Result<World> {
    let fill = format!("fill = [{{material = '{material}', rect = [1, 100, {side}, {side}]}}]");
    let mut world = Scene::parse(&format!("preset = 'game'\nsize = [{side}, {side}]\n{fill}"))?.into_world();
    world.run(600);
    Ok(world)
}

/// The time of some edits and of the pass after them.
fn time_edits(world: &mut World, edits: &[Edit]) -> Result<f64> {
    let start = Instant::now();
    world.edit(edits)?;
    world.run(2);
    Ok(start.elapsed().as_secs_f64())
}

/// Four cuts that set a square loose.
fn square_cut(nth: i32) -> [Edit; 4] {
    let [x, y] = [60 + 100 * (nth % 4), 120 + 90 * (nth / 4)];
    [[x, y, 42, 2], [x, y + 40, 42, 2], [x, y, 2, 42], [x + 40, y, 2, 42]]
        .map(|[x, y, width, height]| Edit::paint(M::AIR, Shape::rect(x, y, width as u32, height as u32)))
}

fn cuts(ratios: &mut Ratios) -> Result<()> {
    let mut small = ground("rock", 512)?;
    let mut large = ground("rock", 2048)?;
    let trial = |nth: i32| Ok(time_edits(&mut large, &square_cut(nth))? / time_edits(&mut small, &square_cut(nth))?);
    ratios.add(
        "a cut in rock: in 2048² over in 512²",
        median((0..TRIALS).map(trial).collect::<Result<Vec<f64>>>()?),
        AtMost(2.0),
    );
    Ok(())
}

/// The same with the look at the stress that follows.
fn digs(ratios: &mut Ratios) -> Result<()> {
    let mut worlds = [ground("rock", 2048)?, ground("rock", 512)?];
    let trial = |nth: i32| {
        let [large, small] = worlds.each_mut().map(|world| {
            let start = Instant::now();
            world.fill(M::AIR, [100 + 20 * nth, 98, 8, 8]);
            world.run(120);
            start.elapsed().as_secs_f64()
        });
        large / small
    };
    ratios.add(
        "a small dig and the half second after: in 2048² over in 512²",
        median((0..TRIALS).map(trial)),
        AtMost(2.0),
    );
    Ok(())
}

fn collapse(ratios: &mut Ratios) -> Result<()> {
    let frames = |level: &str| {
        let steps = Vec::from_iter(time_steps(&mut workloads::level(level).0, 3600).skip(40));
        Vec::from_iter(steps.chunks(4).map(|frame| frame.iter().sum::<f64>()))
    };
    // The least of three runs leaves out the machine's own pauses.
    let runs = [(); 3].map(|()| frames("siege"));
    let worst =
        (0..runs[0].len()).map(|nth| runs.iter().map(|run| run[nth]).fold(f64::MAX, f64::min)).fold(0.0, f64::max);
    ratios.add("the siege's longest frame over the lake's median one", worst / median(frames("lake")), AtMost(3.0));
    Ok(())
}

fn blasts(ratios: &mut Ratios) -> Result<()> {
    let mut rock = ground("rock", 2048)?;
    let mut lake = workloads::level("lake").0;
    let calm = rock.checkpoint();
    lake.world.run(1200);
    let trial = |nth: i32| {
        rock.rewind(&calm);
        let blast = time_edits(&mut rock, &[Edit::blast([100.0 + 120.0 * nth as f32, 105.0], 30.0, 40.0)])?;
        Ok(blast / (time_steps(&mut lake, 40).sum::<f64>() / 40.0))
    };
    ratios.add(
        "a blast of radius 30 in rock and its pass, in steps of the lake",
        median((0..TRIALS).map(trial).collect::<Result<Vec<f64>>>()?),
        AtMost(4.0),
    );
    Ok(())
}

/// A blast a second in hills of rock and soil, for ten minutes. Each minute ends with ten seconds of peace.
fn bombardment(ratios: &mut Ratios) -> Result<()> {
    let hills = (0..12).map(|nth| format!("{{material = 'soil', circle = [{}, 330, 70]}},", 80 + 160 * nth));
    let fill = format!("fill = [{}{{material = 'rock', rect = [1, 330, 1918, 309]}}]", String::from_iter(hills));
    let mut shelled =
        Workload::unstirred(Scene::parse(&format!("preset = 'game'\nsize = [1920, 640]\n{fill}"))?.into_world());
    let is_terrain = |world: &World, place: [i32; 2]| {
        world.materials().get(world.cell(place).material).is_some_and(|material| material.phase == Phase::Terrain)
    };
    let mut chance = Chance(7);
    let mut minute = || -> Result<[f64; 2]> {
        let mut time = 0.0;
        for _ in 0..50 {
            let x = chance.between(40.0, 1880.0);
            let ground = (1..639).find(|&y| is_terrain(&shelled.world, [x as i32, y])).unwrap_or(638);
            shelled.world.edit(&[Edit::blast([x, ground as f32 + 14.0], 16.0, 9.0)])?;
            time += time_steps(&mut shelled, 240).sum::<f64>();
        }
        Ok([time, shelled.world.run(2400).bodies().count() as f64])
    };
    let minutes = (0..10).map(|_| minute()).collect::<Result<Vec<[f64; 2]>>>()?;
    let mean = |some: &[[f64; 2]], nth: usize| some.iter().map(|minute| minute[nth]).sum::<f64>() / some.len() as f64;
    let (early, late) = (&minutes[4..7], &minutes[7..]);
    ratios.add(
        "ten minutes of blasts: a frame in the last three over those before",
        mean(late, 0) / mean(early, 0),
        AtMost(1.25),
    );
    ratios.add("the bodies that are gained in that time", mean(late, 1) - mean(early, 1), AtMost(10.0));
    Ok(())
}

/// Puffs of sand that fly every way, in no order, for as long as they are timed.
fn cloud() -> Result<Workload> {
    let mut world = Scene::parse("size = [4096, 4096]")?.into_world();
    let mut chance = Chance(1);
    for _ in 0..SPECKS / 4 {
        let [x, y] = [0, 1].map(|_| chance.between(1000.0, 3000.0) as i32);
        let (sine, cosine) = chance.between(0.0, std::f32::consts::TAU).sin_cos();
        world.edit(&[Edit::paint(M::SAND, Shape::rect(x, y, 2, 2)).with_velocity([sine, cosine])])?;
    }
    world.run(300);
    Ok(Workload::unstirred(world))
}

fn flight(ratios: &mut Ratios) -> Result<()> {
    let mut cloud = cloud()?;
    let [flying, water] = time_together([&mut cloud, &mut workloads::water(1024)], 20, 160);
    let each = flying.mean() / cloud.world.account(M::SAND).now;
    ratios.add("each of 100,000 flying specks over an awake cell of water", each / water.per_cell(), AtMost(0.5));
    Ok(())
}

pub fn goals(ratios: &mut Ratios) -> Result<()> {
    [cuts, digs, collapse, blasts, bombardment, flight].into_iter().try_for_each(|goal| goal(ratios))
}
