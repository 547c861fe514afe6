//! Digging, carrying and building. What the player carries is kept in the world, so it goes back with each rewind.

use macroquad::math::{Vec2, vec2};
use siltwater::{Edit, MaterialId, Result, Shape, World};

/// It breaks soil, and not rock.
const PICK: f32 = 1.5;
const REACH: f32 = 7.0;
/// Half the thickness of a path, and more cells than one piece of it takes.
const PATH: f32 = 1.6;
const PIECE: f64 = 40.0;

/// The cells of soil in the player's bag.
pub fn carried(world: &World) -> f64 {
    world.user_data().try_into().map_or(0.0, f64::from_le_bytes)
}

fn add_to_bag(world: &mut World, cells: f64) {
    world.set_user_data((carried(world) + cells).to_le_bytes());
}

pub fn dig(world: &mut World, at: Vec2) -> Result<()> {
    let hole = Shape::circle(at, REACH);
    let spoils = [MaterialId::DIRT, world.materials().id("gravel")?];
    world.edit(&[Edit::dig(hole, PICK), Edit::scoop(hole, spoils[0]), Edit::scoop(hole, spoils[1])])?;
    add_to_bag(world, spoils.into_iter().map(|spoil| world.receipt().removed(spoil)).sum());
    Ok(())
}

/// Lays a piece of path ahead of the feet, which rises if `way` points up. It is held until the player stops building.
pub fn build(world: &mut World, feet: Vec2, way: Vec2) -> Result<()> {
    if carried(world) >= PIECE {
        let soil = world.materials().id("soil")?;
        let path = Shape::line(feet + vec2(2.0 * way.x, 2.0), feet + vec2(9.0 * way.x, 2.0 + 4.5 * way.y), PATH);
        world.edit(&[Edit::hold(path), Edit::build(soil, path)])?;
        add_to_bag(world, -world.receipt().added(soil));
    }
    Ok(())
}

/// What has been built stands if it has reached ground, and else falls in one piece.
pub fn stop_building(world: &mut World) -> Result<()> {
    world.edit(&[Edit::release(world.bounds().into())])
}
