//! Worlds that stay busy while they are measured.

use siltwater::{Body, Edit, Emitter, Mask, MaterialId as M, Pose, School, Shape, World};
use siltwater_tests::{Chance, GRAVITY, Probe, churn, world};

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
    let (side, mut chance) = (world.size()[0], Chance(world.steps()));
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
    let (mut pool, columns) = (water(side), (side - 8) / 10);
    pool.world.fill(M::AIR, [1, 1, side as i32, side as i32 / 16]);
    for nth in 0..count {
        add_crate(
            &mut pool.world,
            [9.0 + 10.0 * (nth % columns) as f32, (side / 16) as f32 + 10.0 * (nth / columns) as f32],
        );
    }
    pool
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

/// A game's screen: a waterfall, a lake, dunes, boats and fish.
pub fn screen([width, height]: [u32; 2]) -> Workload {
    let (w, h) = (width as i32, height as i32);
    let mut world = world([width, height], &[(M::WATER, [1, h * 6 / 10, w, h]), (M::WALL, [1, h * 3 / 10, w / 10, h])]);
    for [x, top] in [[0.35, 0.85], [0.65, 0.8], [1.0, 0.55]] {
        let (radius, centre) = (width as f32 * 0.45, x * width as f32);
        world.paint(M::SAND, Shape::circle([centre, top * height as f32 + radius], radius)).expect("a legal dune");
    }
    let rate = width as f32 / 480.0;
    let fall = Emitter::source(M::WATER, Shape::rect(w / 10, h * 3 / 10 - h / 45, 2, height / 45), rate)
        .with_velocity([0.2, 0.0]);
    let outlet = Emitter::drain(Shape::rect(w / 10 + 1, h * 9 / 10, 6, 12)).with_material(M::WATER).with_rate(rate);
    [fall, outlet].into_iter().for_each(|emitter| _ = world.add_emitter(emitter).expect("a legal emitter"));
    for nth in 0..6 {
        let hull = Mask::from_fn([48, 14], |[x, y]| y >= 11 || !(3..45).contains(&x)).expect("a legal hull");
        let pose = Pose::at([width as f32 * (0.22 + 0.08 * nth as f32), height as f32 * 0.6 - 6.0]);
        world.add_body(Body::new(hull, pose).with_density(0.9)).expect("a legal boat");
    }
    add_fish(&mut world, 500);
    Workload::unstirred(world)
}
