//! What the engine is timed against. Each gives seconds.

use std::hint::black_box;

use salva2d::LiquidWorld;
use salva2d::math::Vector;
use salva2d::object::interaction_groups::InteractionGroups;
use salva2d::object::{Boundary, Fluid};
use salva2d::solver::DFSPHSolver;
use siltwater::World;
use siltwater_tests::GRAVITY;

use crate::timing::median_of;

/// A plain copy of 32 bytes for each cell, which no step that reads and writes them can beat.
pub fn copy(cells: usize) -> f64 {
    let (mut front, mut back) = (vec![1_u8; 32 * cells], vec![2_u8; 32 * cells]);
    median_of(31, || {
        // In pieces the size of a chunk's planes: one vast copy would bypass the caches, which a step cannot.
        back.chunks_mut(16384).zip(black_box(&front).chunks(16384)).for_each(|(to, from)| to.copy_from_slice(from));
        std::mem::swap(black_box(&mut front), &mut back);
    })
}

/// The mean step of salva2d on a dam break `width` wide and twice as high, with one particle for each cell.
pub fn salva_dam(width: i32, steps: usize) -> f64 {
    // A cell is 5 cm, and a step the time in which gravity does what the engine's does in one.
    const CELL: f32 = 0.05;
    let step = (GRAVITY * CELL / 9.81).sqrt();
    let point = |(x, y): (i32, i32)| Vector::new(x as f32 * CELL, y as f32 * CELL);
    let water = (1..=width).flat_map(|x| (1..=2 * width).map(move |y| (x, y)));
    let walls = (0..=6 * width + 1).map(|x| (x, 0)).chain((1..=3 * width).flat_map(|y| [(0, y), (6 * width + 1, y)]));
    let mut world = LiquidWorld::new(<DFSPHSolver>::new(), CELL / 2.0, 2.0, 1.0);
    world.add_fluid(Fluid::new(water.map(point).collect(), CELL / 2.0, 1000.0, InteractionGroups::default()));
    world.add_boundary(Boundary::new(walls.map(point).collect(), InteractionGroups::default()));
    median_of(1, || (0..steps).for_each(|_| world.step(step, &Vector::new(0.0, -9.81)))) / steps as f64
}

/// A plain loop that only finds the overlapping pairs among a world's fish, by testing them all.
pub fn all_pairs(world: &World) -> f64 {
    let fish: Vec<[f32; 3]> =
        world.fish().iter().map(|fish| [fish.position[0], fish.position[1], fish.radius]).collect();
    let mut pairs = Vec::new();
    median_of(5, || {
        pairs.clear();
        for (nth, a) in fish.iter().enumerate() {
            for (other, b) in fish[..nth].iter().enumerate() {
                if (a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2) < (a[2] + b[2]).powi(2) {
                    pairs.push((nth, other));
                }
            }
        }
        black_box(&pairs);
    })
}
