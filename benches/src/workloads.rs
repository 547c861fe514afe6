//! Worlds that stay busy while they are measured.

use siltwater::{Body, Edit, Mask, MaterialId as M, Phase, Pose, Scene, School, Shape, World};
use siltwater_tests::{Chance, GRAVITY, Probe, churn, liquid, world};

/// The steps between two stirs.
const PERIOD: u64 = 160;
/// The cells of water for each fish.
const ROOM_PER_FISH: u32 = 40;

/// A world, and what keeps it moving.
pub struct Workload {
    /// The world.
    pub world: World,
    stir: fn(&mut World),
}

/// A named way to make a workload of a given side.
pub type Recipe = (&'static str, fn(u32) -> Workload);

/// The workloads that are measured at each size.
pub const RECIPES: [Recipe; 6] = [
    ("water", water),
    ("sand", sand),
    ("mixed", mixed),
    ("bodies", |side| bodies(side, side * side / 1049)),
    ("fish", |side| fish(side * side / ROOM_PER_FISH)),
    ("quiet", quiet),
];

impl Workload {
    /// A world that is left to itself.
    pub fn unstirred(world: World) -> Self {
        Self { world, stir: |_| () }
    }

    /// The same world, with a drop falling into it now and then.
    pub fn dripped_into(self) -> Self {
        Self { stir: drip, ..self }
    }

    /// Takes a step. The stirring is not in the step's own time.
    pub fn step(&mut self) {
        if self.world.steps().is_multiple_of(PERIOD) {
            (self.stir)(&mut self.world);
        }
        self.world.step();
    }
}

fn sleepless(mut world: World) -> World {
    world.set("sleep", 0.0).expect("a known setting");
    world
}

/// A square filled to 31 parts in 32.
fn tank(side: u32, material: M) -> World {
    let side = side as i32;
    world([side as u32; 2], &[(material, [1, side / 32, side, side])])
}

fn swirl(world: &mut World) {
    let side = world.size()[0];
    let mut chance = Chance(world.steps());
    let gust = |_| {
        Edit::impulse(Shape::circle(chance.point(world), 20.0), [chance.between(-0.1, 0.1), chance.between(-0.1, 0.1)])
    };
    let gusts: Vec<Edit> = (0..side * side / 8192).map(gust).collect();
    world.edit(&gusts).expect("legal gusts");
}

fn overturn(world: &mut World) {
    world
        .set_gravity([0.0, if (world.steps() / PERIOD).is_multiple_of(2) { -GRAVITY } else { GRAVITY }])
        .expect("legal gravity");
}

/// A full tank with currents all through it.
pub fn water(side: u32) -> Workload {
    Workload { world: sleepless(tank(side, M::WATER)), stir: swirl }
}

/// A full bin that is turned over again and again, so that all its sand keeps falling.
pub fn sand(side: u32) -> Workload {
    Workload { world: sleepless(tank(side, M::SAND)), stir: overturn }
}

/// A full bin at rest, kept awake.
pub fn resting_sand(side: u32) -> Workload {
    Workload::unstirred(sleepless(tank(side, M::SAND)))
}

/// Water with blobs of oil, sand, dirt, wood and air all through it.
pub fn mixed(side: u32) -> Workload {
    let mut world = sleepless(tank(side, M::WATER));
    churn(&mut world, &[M::OIL, M::SAND, M::DIRT, M::WOOD, M::AIR], (side * side / 1500) as usize, &mut Chance(1));
    Workload { world, stir: swirl }
}

/// [`water`] with bodies of 8 × 8, which float up from all depths.
pub fn bodies(side: u32, count: u32) -> Workload {
    let mut pool = water(side);
    let columns = (count as f32).sqrt().ceil() as u32;
    for nth in 0..count {
        let [x, y] = [nth % columns, nth / columns].map(|along| (along as f32 + 0.5) / columns as f32 * side as f32);
        add_crate(&mut pool.world, [x, 0.05 * side as f32 + 0.95 * y]);
    }
    pool
}

/// [`water`] with bodies of 8 × 8 afloat on its surface, as many layers deep as they need.
pub fn floaters(side: u32, count: u32) -> Workload {
    let mut pool = water(side);
    let columns = (side - 8) / 10;
    pool.world.fill(M::AIR, [1, 1, side as i32, side as i32 / 16]);
    for nth in 0..count {
        add_crate(
            &mut pool.world,
            [9.0 + 10.0 * (nth % columns) as f32, (side / 16) as f32 + 10.0 * (nth / columns) as f32],
        );
    }
    pool
}

/// A thousand in dry stacks of five.
pub fn crates() -> Workload {
    let mut world = World::new([2048, 100]).expect("a legal size");
    (0..1000)
        .for_each(|nth| add_crate(&mut world, [10.0 + 10.0 * (nth % 200) as f32, 95.0 - 8.0 * (nth / 200) as f32]));
    Workload::unstirred(world)
}

fn add_crate(world: &mut World, position: [f32; 2]) {
    world
        .paint(M::AIR, Shape::rect(position[0].round() as i32 - 4, position[1].round() as i32 - 4, 8, 8))
        .expect("a legal hole");
    let body = Body::new(Mask::rect(8, 8).expect("a legal mask"), Pose::at(position.map(f32::round)));
    world.add_body(body.with_density(0.6)).expect("a legal body");
}

/// Fish in a still tank whose size keeps their crowding the same.
pub fn fish(count: u32) -> Workload {
    let mut world = tank(f64::from(count * ROOM_PER_FISH).sqrt().round() as u32, M::WATER);
    assert!(world.sleeps_within(2000));
    add_fish(&mut world, count);
    Workload::unstirred(world)
}

fn add_fish(world: &mut World, count: u32) {
    let school = world.add_school(School::default()).expect("a legal school");
    world.scatter_fish(school, count as usize, world.bounds().into(), [1.0, 2.0]).expect("legal fish");
}

/// A lake that has fallen asleep.
pub fn settled(side: u32) -> Workload {
    let mut world = tank(side, M::WATER);
    world.fill(M::AIR, [1, 1, side as i32, 40]);
    world.set_threads(0).expect("threads to wait with");
    assert!(world.sleeps_within(4000));
    world.set_threads(1).expect("no threads");
    Workload::unstirred(world)
}

/// [`settled`], with a drop falling into it now and then.
pub fn quiet(side: u32) -> Workload {
    settled(side).dripped_into()
}

fn drip(world: &mut World) {
    let surface = (world.size()[1] / 32).max(41) as f32;
    world.paint(M::WATER, Shape::circle([160.0, surface - 10.0], 3.0)).expect("a legal drop");
}

/// The built-in scenes that are like a game's, by which speed is judged.
pub const LEVELS: [&str; 7] = ["lake", "caves", "flood", "mine", "blaze", "siege", "slide"];

/// A level, and the steps that it lasts.
pub fn level(name: &str) -> (Workload, usize) {
    let scene = Scene::built_in(name).expect("a built-in level");
    let steps = scene.steps().expect("a level has a length") as usize;
    (Workload::unstirred(scene.into_world()), steps)
}

/// A column of water 64 cells wide and 128 high, about to collapse.
pub fn dam() -> Workload {
    Workload::unstirred(liquid::dam(64, Phase::Liquid))
}
