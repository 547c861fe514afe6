//! The gas phase.

use siltwater::{Emitter, Shape, World};
use siltwater_tests::Probe;

use crate::{fills, game, named, near, now, scene, within};

const GASES: &str = "[materials.light]\nlike = 'air'\nphase = 'gas'\ndensity = 0.0004\n\
    [materials.heavy]\nlike = 'water'\nphase = 'gas'\ndensity = 0.003\n\
    [materials.even]\nlike = 'air'\nphase = 'gas'\n";

/// Under a lid, which keeps them from the sky.
fn with_gases(size: [u32; 2], text: &str) -> World {
    scene(&format!("size = {size:?}\n{GASES}{}{text}", fills(&[("wall", [1, 1, size[0] as i32, 1])])))
}

fn centre(world: &World, name: &str) -> [f32; 2] {
    let all = || world.gases().filter(|gas| gas.material == named(world, name));
    [0, 1].map(|axis| {
        all().map(|gas| gas.place[axis] as f32 * gas.fill).sum::<f32>() / all().map(|gas| gas.fill).sum::<f32>()
    })
}

#[test]
fn gases_rise_or_sink_by_their_density_spread_out_and_sleep() {
    let mut world = with_gases([150, 150], &fills(&[("light", [50, 100, 30, 30]), ("heavy", [60, 20, 30, 30])]));
    assert!(world.sleeps_within(60_000));
    assert!(centre(&world, "light")[1] < 6.0 && centre(&world, "heavy")[1] > 143.0);
    near(world.amount_in(Shape::rect(1, 1, 74, 20), named(&world, "light")) as f32, 450.0, 60.0);
    assert_eq!([now(&world, "light"), now(&world, "heavy")], [900.0; 2]);
}

#[test]
fn gas_bubbles_up_through_water_and_lies_on_it_if_it_is_heavy() {
    let text = fills(&[("water", [1, 40, 58, 59]), ("light", [10, 85, 4, 4]), ("heavy", [40, 85, 4, 4])]);
    let mut world = with_gases([60, 100], &text);
    within(centre(world.run(160), "light")[1], 50.0, 78.0);
    assert!(centre(world.run(2500), "light")[1] < 6.0);
    within(centre(&world, "heavy")[1], 34.0, 42.0);
}

#[test]
fn no_gas_gets_through_a_wall() {
    let mut world = with_gases([130, 100], &fills(&[("wall", [1, 63, 128, 1]), ("light", [40, 80, 40, 15])]));
    assert!(world.run(2000).gases().all(|gas| gas.place[1] > 63));
    world.assert_sound();
}

#[test]
fn gas_follows_a_body_that_moves_through_it() {
    let body = "[[body]]\nrects = [[20, 38, 10, 4]]\nkinematic = true\nvelocity = [0.2, 0]\n";
    let shift =
        |body: &str| centre(with_gases([200, 80], &(fills(&[("even", [50, 32, 16, 16])]) + body)).run(500), "even")[0];
    near(shift(""), 57.5, 0.01);
    assert!(shift(body) > 61.0);
}

#[test]
fn smoke_fades_over_its_lifetime_and_leaves_nothing() {
    let mut world = game(&format!("size = [200, 300]\n{}", fills(&[("smoke", [80, 240, 40, 40])])));
    near(now(world.run(700), "smoke") / 1600.0, (-1.0_f32).exp(), 0.04);
    assert!(world.sleeps_within(6000) && now(&world, "smoke") == 0.0);
    assert_eq!(world.run(100).chunks().count(), 0);
    world.assert_sound();
}

#[test]
fn sources_drains_and_paint_keep_the_ledger_of_a_gas() {
    let mut world = with_gases([80, 80], "");
    let light = named(&world, "light");
    world.add_emitter(Emitter::source(light, Shape::rect(38, 70, 4, 4), 0.25).until(400)).unwrap();
    assert_eq!(now(world.run(400), "light"), 100.0);
    world.fill(named(&world, "air"), [1, 60, 78, 19]);
    within(now(&world, "light"), 20.0, 95.0);
    world.add_emitter(Emitter::drain(Shape::rect(1, 1, 78, 3))).unwrap();
    assert!(now(world.run(3000), "light") < 0.01);
    world.assert_sound();
}
