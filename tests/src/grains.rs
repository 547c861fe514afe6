//! Experiments on sand.

use siltwater::{Body, Mask, Pose};
use siltwater::{Emitter, MaterialId, Shape, World};

use crate::{GRAVITY, Probe, world};

const SAND: MaterialId = MaterialId::SAND;

/// The middle of a [`pile`].
pub const PILE_CENTRE: f32 = 70.5;

/// Pours 900 grains from one point. With `friction`, that is the static friction, and the kinetic two thirds of it.
pub fn pile(material: MaterialId, friction: Option<f32>, seed: u64) -> World {
    let mut world = yard(seed);
    if let Some(friction) = friction {
        world.derive("sand", SAND, |sand| {
            (sand.static_friction, sand.kinetic_friction) = (friction, friction * 2.0 / 3.0)
        });
    }
    pour(world, material)
}

/// The empty world of a [`pile`].
pub fn yard(seed: u64) -> World {
    let mut world = world([141, 60], &[]);
    world.set_seed(seed);
    world
}

/// Pours a [`pile`] into a [`yard`].
pub fn pour(mut world: World, material: MaterialId) -> World {
    world.add_emitter(Emitter::source(material, Shape::rect(70, 4, 1, 1), 0.125).until(7200)).expect("a legal source");
    assert!(world.run(7200).sleeps_within(8000), "the pile of {material:?} still moves");
    world
}

/// The slope of a pile between a fifth and four fifths of its height, in degrees.
pub fn angle_of_repose(world: &World, material: MaterialId) -> f32 {
    let heights = world.heights(material);
    let top = heights.iter().copied().fold(0.0, f32::max);
    let width_at = |share: f32| heights.iter().filter(|&&height| height >= share * top).count() as f32;
    (1.2 * top / (width_at(0.2) - width_at(0.8))).atan().to_degrees()
}

/// A column of sand against the left wall, `aspect` times as high as wide.
pub fn column(width: i32, aspect: f32) -> World {
    let height = (width as f32 * aspect) as i32;
    world([12 * width as u32, height as u32 + 10], &[(SAND, [1, 9, width, height])])
}

/// How far [`column()`] runs out, in its own widths. Its last grain is a matter of luck, so this is a mean over seeds.
pub fn run_out(width: i32, aspect: f32) -> f32 {
    let reach = |seed: u64| {
        let mut world = column(width, aspect);
        world.set_seed(seed);
        assert!(world.sleeps_within(8000), "the column still moves");
        world.heights(SAND).iter().filter(|&&height| height >= 1.0).count() as f32 / width as f32 - 1.0
    };
    (1..=4).map(reach).sum::<f32>() / 4.0
}

/// What a square cliff of sand has done after some time.
#[derive(Clone, Copy, Debug)]
pub struct Slump {
    /// In its own widths.
    pub run_out: f32,
    /// The share of its grains that are faster than a hundredth of a cell a step.
    pub moving: f32,
}

/// A square cliff against the left wall, at some times in units of √(side / g). Each figure is a mean over seeds.
pub fn slump<const N: usize>(side: i32, times: [f32; N]) -> [Slump; N] {
    const SEEDS: u64 = 4;
    let mut means = [Slump { run_out: 0.0, moving: 0.0 }; N];
    for seed in 1..=SEEDS {
        // The floor meets the engine's patches in another place each time.
        let top = 5 + 2 * seed as i32;
        let mut world = world([4 * side as u32, (top + side + 1) as u32], &[(SAND, [1, top, side, side])]);
        world.set_seed(seed);
        for (mean, time) in means.iter_mut().zip(times) {
            world.run((time * (side as f32 / GRAVITY).sqrt()) as u32 - world.steps() as u32);
            let reach = world.heights(SAND).iter().filter(|&&height| height >= 1.0).count();
            let moving = world.cells().filter(|(_, cell)| cell.velocity[0].hypot(cell.velocity[1]) > 0.01).count();
            mean.run_out += (reach as f32 / side as f32 - 1.0) / SEEDS as f32;
            mean.moving += (moving + world.stats().flying) as f32 / (side * side) as f32 / SEEDS as f32;
        }
    }
    means
}

/// The run-out measured by Lube et al. 2005, for aspect ratios below 1.8 and above 2.8.
pub fn lube(aspect: f32) -> f32 {
    if aspect < 1.8 { 1.2 * aspect } else { 1.9 * aspect.powf(2.0 / 3.0) }
}

/// The cells a step that leave a bin `depth` deep through a hole of eight cells, as a mean over seeds.
pub fn outflow(material: MaterialId, depth: i32) -> f32 {
    (1..=4).map(|seed| outflow_with(material, depth, seed)).sum::<f32>() / 4.0
}

fn outflow_with(material: MaterialId, depth: i32, seed: u64) -> f32 {
    let floor = [(MaterialId::WALL, [1, 170, 78, 1]), (MaterialId::AIR, [36, 170, 8, 1])];
    let mut world = world([80, 250], &floor);
    world.set_seed(seed);
    world.fill(material, [1, 170 - depth, 78, depth]);
    // The drain is a vent too. Else the air that is shut in below would hold a liquid back.
    world.add_emitter(Emitter::drain(Shape::rect(1, 240, 78, 9))).expect("a legal drain");
    let [before, after] = [300, 700].map(|steps| world.run(steps).amount(material, |[_, y]| y < 171.0));
    (before - after) / 700.0
}

/// The radius of the ball in [`dent`].
pub const BALL: f32 = 12.0;

/// How deep a ball sinks into sand after a drop, and the depth by the scaling of Uehara and others (2003).
pub fn dent(density: f32, drop: f32) -> [f32; 2] {
    let floor = drop as i32 + 40;
    let mut world = world([160, floor as u32 + 70], &[(MaterialId::SAND, [1, floor, 158, 69])]);
    let ball = Body::new(Mask::circle(BALL).expect("a legal radius"), Pose::at([80.0, floor as f32 - BALL - drop]));
    let ball = world.add_body(ball.with_density(density)).expect("a legal ball");
    let depth = world.run(900).body(ball).expect("it stays").pose().position[1] + BALL - floor as f32;
    let sand = world.materials().get(MaterialId::SAND).expect("it is built in");
    let scale = 0.14 / sand.static_friction * (density / sand.density).sqrt() * (2.0 * BALL).powf(2.0 / 3.0);
    // The fall ends at the bottom of the dent.
    [depth, (0..20).fold(0.0, |dent: f32, _| scale * (drop + dent).cbrt())]
}
