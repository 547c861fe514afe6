//! Experiments on water.

use std::f32::consts::PI;

use siltwater::{Body, Edit, Emitter, Mask, MaterialId, Phase, Pose, Shape, World};

use crate::{GRAVITY, Probe, world};

const WATER: MaterialId = MaterialId::WATER;

/// Time and front of a collapsing column twice as high as wide, without dimension (Martin and Moyce 1952).
pub const MARTIN_AND_MOYCE: [[f32; 2]; 5] = [[1.19, 1.44], [1.83, 2.11], [2.32, 2.78], [2.98, 3.67], [3.33, 4.11]];
/// The time that their gate took to open.
const GATE_DELAY: f32 = 0.175;
/// The discharge coefficient of a slot in an ideal liquid: π / (π + 2).
pub const IDEAL_DISCHARGE: f32 = 0.611;

/// A column of water `width` wide and twice as high, at the left of a long tank.
pub fn dam(width: i32, phase: Phase) -> World {
    let mut world = world([6 * width as u32 + 2, 3 * width as u32 + 2], &[]);
    world.derive("water", WATER, |water| water.phase = phase);
    world.fill(WATER, [1, width + 1, width, 2 * width]);
    world
}

/// The front of [`dam`] at each time of [`MARTIN_AND_MOYCE`], in column widths.
pub fn dam_fronts(width: i32, phase: Phase) -> [f32; 5] {
    let mut world = dam(width, phase);
    MARTIN_AND_MOYCE.map(|[time, _]| {
        let steps = ((time - GATE_DELAY) / (2.0 * GRAVITY / width as f32).sqrt()).round() as u32;
        world.run(steps - world.steps() as u32);
        (1..=6 * width).rfind(|&x| world.cell([x, 3 * width]).fill > 0.5).unwrap_or(0) as f32 / width as f32
    })
}

/// A tube with 60 cells more water in its left arm.
pub fn u_tube() -> World {
    world([66, 98], &[(WATER, [1, 77, 64, 20]), (WATER, [1, 17, 12, 60]), (MaterialId::WALL, [13, 1, 40, 84])])
}

/// How much higher the left arm of [`u_tube`] stands.
pub fn arm_difference(world: &World) -> f32 {
    (world.amount(WATER, |[x, _]| x < 13.0) - world.amount(WATER, |[x, _]| x > 53.0)) / 12.0
}

/// The period of the slowest wave in a tank of `width`, 32 deep: measured, and from ω² = gk tanh kh.
pub fn wave_period(width: i32) -> [f32; 2] {
    let (mut world, k) = (world([width as u32 + 2, 42], &[]), PI / width as f32);
    let shape = |x: f32| (k * (x - 1.0)).cos();
    for (x, y) in (1..=width).flat_map(|x| (1..=40).map(move |y| (x, y))) {
        let fill = (y as f32 - 8.0 + 2.0 * shape(x as f32 + 0.5)).clamp(0.0, 1.0);
        world.edit(&[Edit::paint(WATER, Shape::rect(x, y, 1, 1)).with_fill(fill)]).expect("a legal fill");
    }
    let theory = 2.0 * PI / (GRAVITY * k * (32.0 * k).tanh()).sqrt();
    let mut tilt = || world.run(2).spots(WATER).iter().map(|&([x, _], fill)| fill * shape(x)).sum::<f32>();
    let tilts: Vec<f32> = (0..(1.25 * theory) as u32).map(|_| tilt()).collect();
    let crossings: Vec<usize> = (1..tilts.len()).filter(|&nth| tilts[nth] * tilts[nth - 1] < 0.0).collect();
    [4.0 * (crossings[crossings.len() - 1] - crossings[0]) as f32 / (crossings.len() - 1) as f32, theory]
}

/// The flow through a slot six cells high in a tank's side, so far under the surface, over that of an unpinched jet.
pub fn discharge_coefficient(head: i32) -> f32 {
    let floor = head + 15;
    let walls = [[201, 1, 2, head + 1], [201, head + 8, 2, 7], [1, floor, 202, 1]].map(|area| (MaterialId::WALL, area));
    let mut world = world([250, floor as u32 + 30], &walls);
    world.fill(WATER, [1, 5, 200, head + 10]);
    world.add_emitter(Emitter::drain(Shape::rect(220, 1, 29, floor as u32 + 28))).expect("a legal drain");
    let in_tank = |[x, y]: [f32; 2]| x < 201.0 && y < floor as f32;
    let [before, after] = [300, 300].map(|steps| world.run(steps).amount(WATER, in_tank));
    let head = (before + after) / 400.0 - 10.0;
    (before - after) / (300.0 * 6.0) / (2.0 * GRAVITY * head).sqrt()
}

/// The pressure down the middle of a pool 40 deep that has had time to settle, over the ideal at its floor.
pub fn pressure_profile(phase: Phase) -> Vec<[f32; 2]> {
    let mut world = world([18, 52], &[]);
    world.derive("water", WATER, |water| water.phase = phase);
    world.fill(WATER, [1, 11, 16, 40]);
    world.set("sleep", 0.0).expect("a known setting");
    world.run(1500);
    (0..40).map(|depth| [depth as f32 + 0.5, world.cell([8, 11 + depth]).pressure / (40.0 * GRAVITY)]).collect()
}

/// A pool 126 wide, with its surface at y = 40.
pub fn pool() -> World {
    world([128, 80], &[(WATER, [1, 40, 126, 39])])
}

/// The share of its height by which a plank of 40 × 10 lies under the surface of a [`pool`], after 5,000 steps.
pub fn draft(density: f32) -> f32 {
    let mut pool = pool();
    let plank = Body::new(Mask::rect(40, 10).expect("a legal mask"), Pose::at([64.0, 35.0]));
    let id = pool.add_body(plank.with_density(density)).expect("a legal body");
    let [x, y] = pool.run(5000).body(id).expect("it is still there").pose().position;
    (y + 5.0 - (79.0 - pool.heights(WATER)[if x > 64.0 { 10 } else { 117 }])) / 10.0
}
