//! The goals for large worlds.

#[path = "../../../engine/game/src/bin/cave/land.rs"]
mod land;

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use siltwater::{DiskStore, Edit, Emitter, Focus, Map, MaterialId as M, MemoryStore, Rect, Scene, Shape, Store, World};
use siltwater_benches::goals::Goal::AtMost;
use siltwater_benches::goals::Ratios;
use siltwater_benches::timing::{median, time_together};
use siltwater_benches::workloads::{LEVELS, Workload};
use siltwater_tests::Probe;

const MIB: f64 = (1 << 20) as f64;
const SCREEN: Rect = Rect::new(0, 0, 420, 300);
const STEPS_A_FRAME: u32 = 4;

/// In MiB: `VmRSS` now, or `VmHWM` at the most. Only Linux tells.
fn resident(key: &str) -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix(key)).context("the system does not tell")?;
    Ok(line.trim_matches(|letter: char| !letter.is_ascii_digit()).parse::<f64>()? / 1024.0)
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

/// Twelve caves in wall, each a screen large, with a pool and, in the first `springs`, a spring.
fn caves(springs: i32) -> Result<World> {
    let mut world = World::new([8400, 2400])?;
    world.paint(M::WALL, world.bounds().into())?;
    for nth in 0..12 {
        let [x, y] = [20 + 690 * nth, 20 + 170 * nth];
        world.edit(&[
            Edit::paint(M::AIR, Shape::rect(x, y, 380, 260)),
            Edit::paint(M::WATER, Shape::rect(x, y + 230, 380, 30)),
        ])?;
        if nth < springs {
            world.add_emitter(Emitter::source(M::WATER, Shape::rect(x + 190, y + 10, 3, 2), 0.5))?;
        }
    }
    Ok(world)
}

/// It must come first, since it reads the peak of the whole process.
fn memory(ratios: &mut Ratios) -> Result<()> {
    let snapshot = caves(1)?.run(1000).snapshot()?;
    World::from_snapshot(&snapshot[..], u64::MAX)?.run(100);
    ratios.add("8400 × 2400 of wall with twelve caves: the process's peak, in MiB", resident("VmHWM")?, AtMost(96.0));

    let mut lake = siltwater_tests::world([960, 400], &[(M::WATER, [1, 100, 958, 299]), (M::WATER, [400, 80, 40, 20])]);
    let awake = lake.run(100).memory();
    ensure!(lake.sleeps_within(100_000), "the lake does not sleep");
    ratios.add("a lake's memory: asleep over awake", lake.run(100).memory() as f64 / awake as f64, AtMost(0.25));

    let mut rock = Scene::parse(
        "preset = 'game'\nsize = [16384, 16384]\nfill = [{material = 'rock', rect = [0, 0, 16384, 16384]}]",
    )?
    .into_world();
    ratios.add("16384² of rock, in MiB", rock.run(200).memory() as f64 / MIB, AtMost(96.0));
    Ok(())
}

fn focus(ratios: &mut Ratios) -> Result<()> {
    let mut twelve = Workload::unstirred(caves(12)?);
    let mut one = Workload::unstirred(caves(1)?);
    twelve.world.run(600).set_focus(&[Focus::new(SCREEN)])?;
    one.world.run(600);
    let [twelve, one] = time_together([&mut twelve, &mut one], 100, 1600);
    ratios.add("twelve springs with one in focus, over that one alone", twelve.mean() / one.mean(), AtMost(1.3));
    Ok(())
}

/// A level in the corner of a world whose rest is rock with sleeping pools.
fn large_level(name: &str, size: [u32; 2]) -> Result<World> {
    let text = Scene::built_in_text(name)?;
    let own_size = text.lines().find(|line| line.starts_with("size")).context("a level has a size")?;
    let [width, height] = Scene::parse(text)?.into_world().size();
    let mut world = Scene::parse(&text.replace(own_size, &format!("size = {size:?}")))?.into_world();
    let rock = world.materials().id("rock")?;
    world.paint(rock, Shape::rect(width as i32 - 1, 0, size[0], size[1]))?;
    world.paint(rock, Shape::rect(0, height as i32 - 1, size[0], size[1]))?;
    for (x, y) in
        (1700..size[0] as i32).step_by(1000).flat_map(|x| (100..size[1] as i32).step_by(500).map(move |y| (x, y)))
    {
        world.edit(&[
            Edit::paint(M::AIR, Shape::rect(x, y, 100, 80)),
            Edit::paint(M::WATER, Shape::rect(x, y + 50, 100, 30)),
        ])?;
    }
    world.run(1200).hash();
    Ok(world)
}

/// The times of a step, and of the hash, a checkpoint and a rewind of a frame. The pause for a save is a checkpoint.
fn frame_costs(world: &mut World) -> [f64; 4] {
    // The first frame fetches the world back into the caches.
    world.run(STEPS_A_FRAME).checkpoint();
    world.hash();
    let (_, stepping) = timed(|| _ = world.run(STEPS_A_FRAME));
    let (_, hashing) = timed(|| world.hash());
    let (checkpoint, taking) = timed(|| world.checkpoint());
    world.run(STEPS_A_FRAME);
    [stepping / f64::from(STEPS_A_FRAME), hashing, taking, timed(|| world.rewind(&checkpoint)).1]
}

fn rollback(ratios: &mut Ratios) -> Result<()> {
    let mut in_steps = [0.0_f64; 4];
    let mut growth = [1.0_f64; 4];
    for level in LEVELS {
        let mut worlds = [large_level(level, [4096, 1024])?, large_level(level, [16384, 4096])?];
        let rounds = Vec::from_iter((0..101).map(|_| worlds.each_mut().map(frame_costs)));
        let [step, hash, checkpoint, rewind] =
            [0, 1, 2, 3].map(|nth| 1e3 * median(rounds.iter().map(|[_, large]| large[nth])));
        println!(
            "{level}, in ms: a step {step:.2}, the hash {hash:.2}, a checkpoint {checkpoint:.2}, a rewind {rewind:.2}"
        );
        for nth in 0..4 {
            in_steps[nth] = in_steps[nth].max(median(rounds.iter().map(|[_, large]| large[nth] / large[0])));
            growth[nth] *=
                median(rounds.iter().map(|[small, large]| large[nth] / small[nth])).powf(1.0 / LEVELS.len() as f64);
        }
    }
    println!("a step in 16 times the area takes {:.3} times as long", growth[0]);
    for (nth, name) in [(1, "the hash"), (2, "a checkpoint, or the pause for a save"), (3, "a rewind")] {
        ratios.add(&format!("{name}, in steps, at worst"), in_steps[nth], AtMost(1.0));
        ratios.add("  the same in 16 times the area, over that", growth[nth], AtMost(1.1));
    }
    Ok(())
}

/// Flies 1,000 screens away and back, at 21 cells a frame.
fn flight(ratios: &mut Ratios, name: &str, store: impl Store + 'static) -> Result<()> {
    const FRAMES: usize = 20_000;
    let mut map = Map::new(land::Land::new(1), store);
    let mut world = land::window()?;
    map.start(&mut world, [0, -2])?.generated.into_iter().try_for_each(|area| land::populate(&mut world, area))?;
    let mut camera = 480.0;
    let mut frames = Vec::new();
    let mut memory = Vec::new();
    for frame in 0..2 * FRAMES {
        camera += if frame < FRAMES { 21.0 } else { -21.0 };
        let start = Instant::now();
        let scrolled = map.follow(&mut world, [camera, 320.0])?;
        camera += scrolled.shift[0] as f32;
        scrolled.generated.into_iter().try_for_each(|area| land::populate(&mut world, area))?;
        world.set_focus(&[Focus::new(Rect { x: camera as i32 - 210, y: 170, ..SCREEN })])?;
        world.run(STEPS_A_FRAME);
        frames.push(start.elapsed().as_secs_f64());
        if frame % 100 == 0 {
            memory.push([world.memory() as f64, resident("VmRSS")?]);
        }
    }
    world.assert_accounts();
    frames.sort_by(f64::total_cmp);
    let spread = frames[frames.len() * 99 / 100] / frames[frames.len() / 2];
    ratios.add(&format!("1,000 screens and back, {name}: p99 frame over median"), spread, AtMost(3.0));
    let peak = |part: &[[f64; 2]], nth: usize| part.iter().map(|both| both[nth]).fold(0.0, f64::max);
    let early = &memory[..memory.len() / 10];
    let all = &memory[..];
    ratios.add("  the world's peak memory, over that of the first tenth", peak(all, 0) / peak(early, 0), AtMost(1.25));
    println!(
        "  the process grows by {:.1} MiB after that tenth, and the median frame takes {:.2} ms",
        peak(all, 1) - peak(early, 1),
        1e3 * frames[FRAMES]
    );
    Ok(())
}

fn main() -> Result<()> {
    let ratios = &mut Ratios::new(1);
    let folder = tempfile::tempdir()?;
    let only = std::env::args().nth(1);
    let is_wanted = |name: &str| only.as_ref().is_none_or(|only| only == name);
    for (name, group) in ["memory", "focus", "rollback"].into_iter().zip([memory, focus, rollback]) {
        is_wanted(name).then(|| group(ratios)).transpose()?;
    }
    if is_wanted("scroll") {
        flight(ratios, "on disk", DiskStore::open(folder.path().join("map"))?)?;
        flight(ratios, "in memory", MemoryStore::default())?;
    }
    ensure!(!ratios.rows.is_empty(), "the groups are memory, focus, rollback and scroll");
    Ok(())
}
