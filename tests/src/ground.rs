//! Experiments on the strength of terrain.

use siltwater::{EventKind, MaterialId, Phase};

use crate::{Probe, world};

/// The shortest cantilever of some thickness that breaks under its own weight, and that length by beam theory.
pub fn cantilever(strength: f32, thickness: i32) -> [f32; 2] {
    let breaks = |length: &i32| {
        let mut world = world([300, 80], &[]);
        let stone =
            world.derive("stone", MaterialId::SAND, |stone| (stone.phase, stone.strength) = (Phase::Terrain, strength));
        world.fill(stone, [1, 1, 21, 78]);
        world.run(2).fill(stone, [22, 30, *length, thickness]);
        (0..240).any(|_| world.run(1).events().iter().any(|event| event.kind == EventKind::Broken))
    };
    let lengths = Vec::from_iter(1..270);
    [lengths[lengths.partition_point(|length| !breaks(length))] as f32, (strength * thickness as f32 / 3.0).sqrt()]
}
