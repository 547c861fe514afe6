//! A character rides a lift that a motor drives.

use siltwater::{Body, Character, Joint, Mask, Pose, Result, World};

fn main() -> Result<()> {
    let mut world = World::new([120, 120])?;

    let lift = world.add_body(Body::new(Mask::rect(30, 3)?, Pose::at([60.0, 117.5])))?;
    let rail = world.add_joint(None, lift, Joint::slider([60.0, 117.5], [0.0, -1.0]).with_limits(0.0, 80.0))?;

    let figure = Body::new(Mask::rect(5, 10)?, Pose::at([20.0, 114.0])).with_density(0.9);
    let hero = world.add_character(figure, Character::default())?;
    world.steer(hero, [1.0, 0.0], false)?;

    for _ in 0..1200 {
        world.step();
        if world.body(hero).and_then(|hero| hero.standing_on()) == Some(lift) {
            world.steer(hero, [0.0, 0.0], false)?;
            // A speed in cells a step, and the most force.
            world.set_motor(rail, 0.1, 2.0)?;
        }
    }
    assert!(world.joint(rail).is_some_and(|rail| rail.position() > 79.0));
    Ok(())
}
