//! A remote player's input comes late, so the world goes back and plays it in.

use siltwater::{Edit, MaterialId, Shape, World};

fn pool() -> siltwater::Result<World> {
    let mut world = World::new([256, 128])?;
    world.paint(MaterialId::WATER, Shape::rect(1, 70, 254, 57))?;
    Ok(world)
}

fn main() -> siltwater::Result<()> {
    let (mut remote, mut local, input) = (pool()?, pool()?, [Edit::blast([128.0, 90.0], 30.0, 1.0)]);
    remote.edit(&input)?;
    (0..24).for_each(|_| remote.step());

    let confirmed = local.checkpoint();
    (0..24).for_each(|_| local.step());
    local.rewind(&confirmed);
    local.edit(&input)?;
    (0..24).for_each(|_| local.step());

    assert_eq!(local.hash(), remote.hash());
    println!("both players are at {:016x}", local.hash());
    Ok(())
}
