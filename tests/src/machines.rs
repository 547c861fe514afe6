//! Experiments with bodies on slopes.

use siltwater::{Body, BodyProperties, Mask, MaterialId, Pose, World};

use crate::{GRAVITY, Probe, world};

/// The depth of a [`hillside`] at its left end.
pub const SUMMIT: f32 = 50.0;

/// A slope of wall that falls to the right, drawn in whole cells.
pub fn hillside(width: u32, degrees: f32) -> World {
    let slope = degrees.to_radians().tan();
    let mut world = world([width, (SUMMIT + width as f32 * slope) as u32 + 30], &[]);
    for x in 0..width as i32 {
        world.fill(MaterialId::WALL, [x, (SUMMIT + (x as f32 + 0.5) * slope + 0.501) as i32, 1, 20]);
    }
    world
}

/// The acceleration of a disc that rolls 250 cells down a hillside, and that of theory, both over gravity.
pub fn rolling(radius: f32, degrees: f32) -> [f32; 2] {
    let angle = degrees.to_radians();
    let mut world = hillside(360, degrees);
    let start = [30.0, SUMMIT + 30.0 * angle.tan() - radius / angle.cos()];
    let mut properties = BodyProperties::default();
    properties.friction = Some(1.0);
    let disc = Body::new(Mask::circle(radius).expect("a legal radius"), Pose::at(start)).with_properties(properties);
    let disc = world.add_body(disc).expect("a legal disc");
    let theory = 2.0 / 3.0 * angle.sin();
    let steps = (500.0 / (theory * GRAVITY)).sqrt() as u32 / 2 * 2;
    let [x, y] = world.run(steps).body(disc).expect("it stays").pose().position;
    [2.0 * (x - start[0]).hypot(y - start[1]) / (steps * steps) as f32 / GRAVITY, theory]
}
