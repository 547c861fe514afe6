//! The rules of the tutorial's game, in the order in which it adds them.

use siltwater::{Body, BodyId, Character, Edit, Mask, MaterialId, Pose, Result, Shape, World};

pub fn ground() -> Result<World> {
    let mut world = World::new([320, 180])?;
    world.use_preset("game")?;
    let [rock, soil] = [world.materials().id("rock")?, world.materials().id("soil")?];
    world.paint(rock, Shape::rect(0, 160, 320, 20))?;
    world.paint(rock, Shape::rect(0, 120, 130, 40))?;
    world.paint(soil, Shape::rect(110, 60, 20, 60))?;
    Ok(world)
}

pub fn add_pond(world: &mut World) -> Result<()> {
    world.paint(MaterialId::WATER, Shape::rect(0, 70, 110, 50))?;
    world.paint(MaterialId::SAND, Shape::circle([30.0, 30.0], 12.0))
}

pub fn add_raft(world: &mut World) -> Result<BodyId> {
    world.add_body(Body::new(Mask::rect(30, 6)?, Pose::at([75.0, 50.0])).with_density(0.4))
}

pub fn add_player(world: &mut World) -> Result<BodyId> {
    let body = Body::new(Mask::rect(5, 10)?, Pose::at([120.0, 50.0])).with_color([240, 70, 90]);
    world.add_character(body, Character::default())
}

pub fn dig(world: &mut World, player: BodyId) -> Result<()> {
    let Some(body) = world.body(player) else { return Ok(()) };
    let reach = Shape::circle(body.pose().position, 13.0);
    world.edit(&[Edit::dig(reach, 1.0), Edit::scoop(reach, MaterialId::DIRT)])
}

pub fn add_house(world: &mut World) -> Result<()> {
    let [timber, fire] = [world.materials().id("timber")?, world.materials().id("fire")?];
    let beams = [(150, 157, 120, 3), (262, 125, 3, 35), (297, 125, 3, 35), (256, 121, 50, 4)];
    for (x, y, width, height) in beams {
        world.paint(timber, Shape::rect(x, y, width, height))?;
    }
    world.paint(fire, Shape::rect(150, 151, 6, 6))
}

pub fn verdict(world: &World) -> Result<&'static str> {
    let [timber, fire] = [world.materials().id("timber")?, world.materials().id("fire")?];
    Ok(if world.amount_in(Shape::rect(256, 121, 50, 30), timber) < 250.0 {
        "The house is lost. R restarts."
    } else if world.account(fire).now == 0.0 {
        "The fire is out!"
    } else {
        "Save the house. Arrows walk, space jumps, X digs."
    })
}
