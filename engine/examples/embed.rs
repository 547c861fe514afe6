//! Ten lines that embed a world.

use siltwater::{MaterialId, Shape, World};

fn main() -> siltwater::Result<()> {
    let mut world = World::new([256, 128])?;
    world.paint(MaterialId::WATER, Shape::rect(1, 40, 80, 87))?;
    world.paint(MaterialId::SAND, Shape::circle([170.0, 100.0], 24.0))?;
    (0..240).for_each(|_| world.step());
    println!("{} cells of water, hash {:016x}", world.account(MaterialId::WATER).now, world.hash());
    Ok(())
}
