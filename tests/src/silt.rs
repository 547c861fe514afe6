//! Experiments on liquid in the ground, and on grains in liquid.

use siltwater::{Edit, Emitter, MaterialId, Phase, Shape, World};

use crate::{GRAVITY, Probe, world};

const SAND: MaterialId = MaterialId::SAND;
const WALL: MaterialId = MaterialId::WALL;
const WATER: MaterialId = MaterialId::WATER;

/// Sand's permeability and porosity.
fn pores_of_sand(world: &World) -> [f32; 2] {
    world.materials().get(SAND).map(|sand| [sand.permeability, sand.porosity]).expect("it is built in")
}

/// The steady flow through a dam of sand that is 40 cells thick, and Dupuit's. The water behind it is `high` cells deep, and that
/// before it 10. The sand is cemented, or its faces would not stand.
pub fn dam_flow(high: i32) -> [f32; 2] {
    let mut world = world([1042, 70], &[(WATER, [1, 69 - high, 500, high]), (WATER, [541, 59, 500, 10])]);
    let cemented = world.derive("sandstone", SAND, |sand| sand.phase = Phase::Terrain);
    world.fill(cemented, [501, 5, 40, 64]);
    let depths = |world: &World| {
        [world.amount(WATER, |[x, _]| x < 501.0), world.amount(WATER, |[x, _]| x > 541.0)].map(|amount| amount / 500.0)
    };
    let [before, after] = [16_000, 4000].map(|steps| depths(world.run(steps)));
    let [high, low] = [0, 1].map(|side| f32::midpoint(before[side], after[side]));
    [(after[1] - before[1]) * 500.0 / 4000.0, pores_of_sand(&world)[0] * (high * high - low * low) / 80.0]
}

/// How deep a pond of 20 cells has soaked dry sand after each of some steps, and the depth by Green and Ampt.
pub fn soaking<const N: usize>(steps: [u32; N]) -> [[f32; 2]; N] {
    let mut world = world([400, 130], &[(WALL, [1, 30, 398, 99]), (SAND, [190, 30, 8, 99]), (WATER, [1, 10, 398, 20])]);
    let [permeability, porosity] = pores_of_sand(&world);
    steps.map(|steps| {
        let soaked = world.run(steps - world.steps() as u32).amount(WATER, |[_, y]| y > 30.0);
        let head = 20.0 - 0.5 * soaked / 398.0;
        let time = |depth: f32| porosity / permeability * (depth - head * (depth / head).ln_1p());
        let front = (1..).map(|nth| 0.01 * nth as f32).find(|&depth| time(depth) >= steps as f32);
        [soaked / 8.0 / porosity, front.unwrap_or_default()]
    })
}

/// The mean current at which the bed of [`bed_load`] begins to move.
pub const CRITICAL_CURRENT: f32 = 0.07;

/// The grains that a river 30 cells deep carries past a point in a step, as a mean over a bed of 200 cells.
pub fn bed_load(grain: impl Fn(&mut World) -> MaterialId, current: f32) -> f32 {
    let mut world = world([300, 70], &[]);
    let grain = grain(&mut world);
    let river = Edit::paint(WATER, Shape::rect(1, 31, 298, 38)).with_velocity([current, 0.0]);
    world.edit(&[river]).expect("legal paint");
    [(WALL, [1, 61, 39, 8]), (WALL, [240, 61, 59, 8]), (grain, [40, 61, 200, 8])]
        .into_iter()
        .for_each(|(material, area)| world.fill(material, area));
    let source = Emitter::source(WATER, Shape::rect(1, 31, 3, 30), 30.0 * current).with_velocity([current, 0.0]);
    let drain = Emitter::drain(Shape::rect(296, 31, 3, 30)).with_material(WATER).with_rate(30.0 * current);
    world.add_emitter(source).and(world.add_emitter(drain)).expect("legal emitters");
    let [before, after] = [300, 600].map(|steps| world.run(steps).centre(grain)[0]);
    (after - before) * 8.0 / 600.0
}

/// The same for sand by Meyer-Peter and Müller (1948), with grains one cell across and a shear that goes as the current squared.
pub fn meyer_peter_and_muller(current: f32) -> f32 {
    let excess = 0.047 * ((current / CRITICAL_CURRENT).powi(2) - 1.0).max(0.0);
    8.0 * excess.powf(1.5) * (0.8 * GRAVITY).sqrt()
}

/// A pool on which a heap of light grains has come to rest, and their material. A wall keeps them from its right end.
pub fn raft(density: f32, width: i32) -> (World, MaterialId) {
    let mut world = world([200, 80], &[(WATER, [1, 40, 198, 39]), (WALL, [180, 10, 2, 55])]);
    let chip = world.derive("chip", SAND, |chip| chip.density = density);
    world.fill(chip, [20, 25, width, 12]);
    assert!(world.sleeps_within(21_600), "the raft of density {density} still moves");
    (world, chip)
}

/// The share of a [`raft`] that lies under the level of the open water.
pub fn raft_draft(density: f32, width: i32) -> f32 {
    let (world, chip) = raft(density, width);
    let level = 79.0 - world.heights(WATER)[190];
    let under = |([_, y], fill): ([f32; 2], f32)| fill * (y + 0.5 - level).clamp(0.0, 1.0);
    world.spots(chip).into_iter().map(under).sum::<f32>() / world.account(chip).now as f32
}
