//! Seeded disorder.

use siltwater::{Edit, MaterialId, Shape, World};

/// A small seeded generator.
pub struct Chance(pub u64);

impl Chance {
    /// A number in `least..most`.
    pub fn between(&mut self, least: f32, most: f32) -> f32 {
        self.0 = self.0.wrapping_add(1).wrapping_mul(6_364_136_223_846_793_005);
        self.0 ^= self.0 >> 29;
        least + (most - least) * ((self.0 >> 40) as f32 / (1 << 24) as f32)
    }

    /// One of `choices`.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[(self.between(0.0, choices.len() as f32) as usize).min(choices.len() - 1)]
    }

    /// A point of the world.
    pub fn point(&mut self, world: &World) -> [f32; 2] {
        world.size().map(|side| self.between(0.0, side as f32))
    }
}

/// Paints blobs of each of `materials`, some partly filled, flying in all directions.
pub fn churn(world: &mut World, materials: &[MaterialId], blobs: usize, chance: &mut Chance) {
    for &material in materials.iter().cycle().take(blobs) {
        let blob = Edit::paint(material, Shape::circle(chance.point(world), chance.between(3.0, 16.0)));
        let velocity = [chance.between(-0.9, 0.9), chance.between(-0.9, 0.9)];
        world
            .edit(&[blob.with_velocity(velocity).with_fill(chance.pick(&[1.0, 1.0, 1.0, 0.37]))])
            .expect("a legal blob");
    }
}
