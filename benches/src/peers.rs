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
pub struct PlainCopy([Vec<Piece>; 2]);

/// The size of a chunk's plane: one vast copy would bypass the caches, which a step cannot. Between buffers that lie
/// differently in their pages, a copy can be four times slower.
#[derive(Clone, Copy)]
#[repr(align(4096))]
struct Piece([u8; 16384]);

impl PlainCopy {
    /// Two buffers for so many cells.
    pub fn new(cells: usize) -> Self {
        Self([1, 2].map(|byte| vec![Piece([byte; _]); 32 * cells / size_of::<Piece>()]))
    }

    /// The median of some copies back and forth.
    pub fn time(&mut self) -> f64 {
        let [front, back] = &mut self.0;
        median_of(15, || {
            back.iter_mut().zip(black_box(&*front)).for_each(|(to, from)| to.0.copy_from_slice(&from.0));
            std::mem::swap(black_box(&mut *front), back);
        })
    }
}

/// The same bytes in one `memcpy`, which may bypass the caches.
pub fn whole_copy(cells: usize) -> impl FnMut() -> f64 {
    let [mut front, mut back] = [1_u8, 2].map(|byte| vec![byte; 32 * cells]);
    move || {
        median_of(15, || {
            back.copy_from_slice(black_box(&front));
            std::mem::swap(black_box(&mut front), &mut back);
        })
    }
}

/// A dam break in salva2d, with one particle for each cell.
pub struct SalvaDam(LiquidWorld);

impl SalvaDam {
    /// A cell's side, in metres.
    const CELL: f32 = 0.05;

    /// A column `width` wide and twice as high.
    pub fn new(width: i32) -> Self {
        let radius = Self::CELL / 2.0;
        let groups = InteractionGroups::default();
        let point = |(x, y): (i32, i32)| Vector::new(x as f32 * Self::CELL, y as f32 * Self::CELL);
        let water = (1..=width).flat_map(|x| (1..=2 * width).map(move |y| (x, y)));
        let walls =
            (0..=6 * width + 1).map(|x| (x, 0)).chain((1..=3 * width).flat_map(|y| [(0, y), (6 * width + 1, y)]));
        let mut world = LiquidWorld::new(<DFSPHSolver>::new(), radius, 2.0, 1.0);
        world.add_fluid(Fluid::new(water.map(point).collect(), radius, 1000.0, groups));
        world.add_boundary(Boundary::new(walls.map(point).collect(), groups));
        Self(world)
    }

    /// Takes a step as long as the time in which gravity does what the engine's does in one.
    pub fn time_step(&mut self) -> f64 {
        median_of(1, || self.0.step((GRAVITY * Self::CELL / 9.81).sqrt(), &Vector::new(0.0, -9.81)))
    }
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
