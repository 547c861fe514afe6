//! A material, a reaction and a rule of one's own: a wire carries a spark to a charge.

use siltwater::{Edit, EventKind, MaterialId, Neighbourhood, Reaction, Result, Shape, World};

/// A wire's value says whether it has a spark, or has just had one.
const SPARK: f32 = 2.0;
const SPENT: f32 = 1.0;
const SIDES: [[i32; 2]; 4] = [[-1, 0], [1, 0], [0, -1], [0, 1]];

fn main() -> Result<()> {
    let mut world = World::new([200, 80])?;
    world.use_preset("game")?;
    let (acid, gunpowder) = (world.materials().id("acid")?, world.materials().id("gunpowder")?);

    let mut copper = *world.materials().get(MaterialId::WALL).expect("wall is built in");
    copper.color = [196, 112, 60];
    let wire = world.define_material("wire", copper)?;

    // Acid eats through a wire, but only while it is warm.
    let etching = Reaction::new([acid, wire], [MaterialId::WATER, MaterialId::AIR], 0.02);
    world.add_reaction(etching.with_temperatures(Some([40.0, f32::INFINITY]), None))?;

    world.set_rule(wire, move |near: &mut Neighbourhood| match near.value([0, 0]) {
        SPARK => {
            near.set_value([0, 0], SPENT);
            for side in SIDES {
                if near.material(side) == gunpowder {
                    near.set_temperature(side, 400.0);
                }
            }
        }
        SPENT => near.set_value([0, 0], 0.0),
        _ if SIDES.iter().any(|&side| near.material(side) == wire && near.value(side) == SPARK) => {
            near.set_value([0, 0], SPARK);
        }
        _ => {}
    })?;

    world.edit(&[
        Edit::paint(gunpowder, Shape::rect(170, 73, 12, 6)),
        Edit::paint(wire, Shape::line([10.5, 20.5], [175.5, 77.5], 0.8)),
        Edit::mark(Shape::circle([10.5, 20.5], 1.0), SPARK),
    ])?;
    while !world.events().iter().any(|event| event.kind == EventKind::Exploded) {
        assert!(world.steps() < 2000);
        world.try_step()?;
    }
    println!("The charge has gone off in step {}.", world.steps());
    Ok(())
}
