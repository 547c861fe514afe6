//! An endless cave: storeys of caverns with lakes on their floors, and springs, crates and fish here and there.

use fastnoise_lite::{FastNoiseLite, FractalType};
use siltwater::{Body, Emitter, Generator, Mask, MaterialId, Plot, Pose, Rect, Result, School, Shape, World};

/// The cells from one floor to the next.
const STOREY: i64 = 320;
/// Where in a storey the lakes lie.
const SURFACE: i64 = 250;
const FLOOR: f32 = 300.0;
/// Noise is taken every so many cells, and blended in between.
const MESH: usize = 8;
const KNOTS: usize = 64 / MESH + 1;

pub struct Land(FastNoiseLite);

impl Land {
    pub fn new(seed: i32) -> Self {
        let mut noise = FastNoiseLite::with_seed(seed);
        noise.set_fractal_type(Some(FractalType::FBm));
        noise.set_frequency(Some(0.004));
        Self(noise)
    }

    /// How far a place lies inside the rock. It is negative in a cavern.
    fn solidity(&self, [x, y]: [i64; 2]) -> f32 {
        let height = y.rem_euclid(STOREY) as f32;
        let tunnel = ((height - 190.0).abs() - 85.0) / 140.0;
        let floor = (height - FLOOR) / 12.0;
        (self.0.get_noise_2d(x as f64, 1.5 * y as f64) + tunnel).max(floor).max((12.0 - height) / 24.0)
    }
}

impl Generator for Land {
    fn generate(&mut self, plot: &mut Plot) {
        let [rock, soil] = ["rock", "soil"].map(|name| plot.materials().id(name).unwrap_or(MaterialId::WALL));
        let [left, top] = plot.corner();
        let knots: [[f32; KNOTS]; KNOTS] = std::array::from_fn(|row| {
            std::array::from_fn(|column| self.solidity([left + (column * MESH) as i64, top + (row * MESH) as i64]))
        });
        let blend = |a: f32, b: f32, along: usize| a + (b - a) * ((along % MESH) as f32 / MESH as f32);
        for (y, row) in plot.cells_mut().chunks_mut(64).enumerate() {
            let open = if (top + y as i64).rem_euclid(STOREY) < SURFACE { MaterialId::AIR } else { MaterialId::WATER };
            let line: [f32; KNOTS] =
                std::array::from_fn(|nth| blend(knots[y / MESH][nth], knots[y / MESH + 1][nth], y));
            for (x, cell) in row.iter_mut().enumerate() {
                let solidity = blend(line[x / MESH], line[x / MESH + 1], x);
                *cell = if solidity < 0.0 {
                    open
                } else if solidity < 0.12 {
                    soil
                } else {
                    rock
                };
            }
        }
    }
}

/// A window of 15 × 10 chunks.
pub fn window() -> Result<World> {
    let mut world = World::new([960, 640])?;
    world.use_preset("game")?;
    world.add_school(School::default())?;
    Ok(world)
}

/// Puts things into a chunk that has just been generated.
pub fn populate(world: &mut World, Rect { x, y, .. }: Rect) -> Result<()> {
    let column = (world.origin()[0] + i64::from(x)) / 64;
    let middle = [x + 32, y + 32];
    let is_all = |material: MaterialId, side: u32| {
        world.amount_in(Shape::rect(middle[0] - 8, middle[1] - 8, side, side), material) == f64::from(side * side)
    };
    let is_dry = world.cell(middle).fill == 0.0;
    let storey_row = (world.origin()[1] + i64::from(y)).rem_euclid(STOREY) / 64;
    let is_clear = || world.measure(Shape::rect(x + 24, y + 24, 16, 16)) == Default::default();
    match (storey_row, column.rem_euclid(9)) {
        (2, 0) if is_dry => {
            _ = world.add_emitter(Emitter::source(MaterialId::WATER, Shape::rect(middle[0], middle[1], 2, 2), 0.3))?
        }
        (2, 4) if is_clear() => {
            _ = world.add_body(Body::new(Mask::rect(12, 12)?, Pose::at(middle.map(|along| along as f32))))?
        }
        (4, 1 | 5 | 7) if is_all(MaterialId::WATER, 12) => {
            let school = world.schools().next().map(|(id, _)| id);
            school
                .map(|school| world.scatter_fish(school, 8, Shape::rect(x + 24, y + 24, 12, 12), [1.5, 2.5]))
                .transpose()?;
        }
        _ => {}
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use siltwater::{EventKind, Map, MemoryStore};

    use super::*;

    #[test]
    fn the_cave_stands_as_it_was_generated() {
        let mut map = Map::new(Land::new(1), MemoryStore::default());
        let mut world = window().unwrap();
        let mut generated = map.start(&mut world, [0, -2]).unwrap().generated;
        for _ in 0..8 {
            generated.into_iter().for_each(|area| populate(&mut world, area).unwrap());
            for _ in 0..720 {
                world.step();
                let fall =
                    world.events().iter().find(|event| [EventKind::Creaked, EventKind::Detached].contains(&event.kind));
                assert_eq!(fall, None);
            }
            generated = map.scroll(&mut world, [7, 3]).unwrap().generated;
        }
    }
}
