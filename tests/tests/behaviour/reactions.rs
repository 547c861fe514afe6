//! Fire, and the table of reactions.

use siltwater::{Edit, EventKind, MaterialId as M, Reaction, Shape, World};
use siltwater_tests::Probe;

use crate::{events, fills, game, named, near, now, pose, scene, within};

fn level(size: [u32; 2], all: &[(&str, [i32; 4])]) -> World {
    game(&format!("size = {size:?}\n{}", fills(all)))
}

fn flows(world: &World, name: &str) -> [f32; 2] {
    let account = world.account(named(world, name));
    [account.added as f32, account.removed as f32]
}

#[test]
fn a_touching_pair_reacts_with_its_chance_across_chunks_too() {
    let materials = ["a", "b", "c"].map(|name| format!("[materials.{name}]\nlike = 'wall'\n")).concat();
    let reaction = "[[reaction]]\nbetween = ['a', 'b']\ngives = ['c', 'air']\nchance = 0.01\nheat = 50\n";
    let layers = fills(&[("a", [1, 63, 2000, 1]), ("b", [1, 64, 2000, 1])]);
    let mut world = scene(&format!("size = [2002, 100]\n{materials}{reaction}{layers}"));
    let all = events(&mut world, 100);
    near(now(&world, "a") / 2000.0, 0.99_f32.powi(100), 0.03);
    assert!(all.iter().all(|event| event.kind == EventKind::Reacted && event.product == Some(named(&world, "c"))));
    assert_eq!([now(&world, "c"), flows(&world, "b")[1]], [all.iter().map(|event| event.cells).sum::<u32>() as f32; 2]);
    assert!(world.cells().any(|(_, cell)| cell.temperature > 65.0));
    assert!(world.sleeps_within(3000) && now(&world, "c") == 2000.0);
}

#[test]
fn liquids_react_cell_for_cell_and_a_reaction_wakes_what_sleeps() {
    let mut world =
        scene(&format!("size = [60, 40]\n{}", fills(&[("water", [1, 25, 58, 14]), ("oil", [1, 22, 58, 3])])));
    assert!(world.sleeps_within(3000));
    let brine = world.derive("brine", M::WATER, |brine| brine.density = 1.3);
    world.add_reaction(Reaction::new([M::OIL, M::WATER], [M::AIR, brine], 0.05)).unwrap();
    assert!(now(world.run(4000), "oil") < 0.01);
    assert_eq!([flows(&world, "water")[1], now(&world, "brine")], [flows(&world, "oil")[1]; 2]);
    world.assert_sound();
}

#[test]
fn reactions_that_feed_each_other_take_their_turns() {
    let mut world = level([70, 70], &[("water", [1, 30, 68, 39]), ("sand", [20, 10, 30, 15]), ("oil", [1, 25, 68, 5])]);
    let [smoke, rock] = ["smoke", "rock"].map(|name| named(&world, name));
    let rows =
        [[M::WATER, M::SAND, M::SAND, M::OIL], [M::OIL, M::SAND, M::WATER, rock], [rock, M::WATER, smoke, M::SAND]];
    for [a, b, c, d] in
        rows.into_iter().chain([[M::WATER, M::WATER, M::OIL, M::WATER], [M::OIL, M::AIR, M::WATER, smoke]])
    {
        world.add_reaction(Reaction::new([a, b], [c, d], 1.0).with_heat(9e4)).unwrap();
    }
    (0..30).for_each(|_| world.run(10).assert_sound());
    World::from_snapshot(&world.snapshot().unwrap()[..], 1 << 30).unwrap();
}

#[test]
fn lava_and_water_make_rock_and_steam() {
    let mut world = level([80, 80], &[("lava", [1, 65, 78, 14]), ("water", [20, 30, 40, 20])]);
    world.run(600).assert_sound();
    assert!(now(&world, "rock") > 60.0 && flows(&world, "steam")[0] > 60.0);
    near(now(&world, "lava") + now(&world, "rock") + now(&world, "gravel"), 78.0 * 14.0, 3.0);
    // The first steam has just reached the sky.
    within(now(&world, "water") + now(&world, "steam"), 799.0, 800.0);
}

#[test]
fn a_fire_burns_its_fuel_up_and_sleeps() {
    for fuel in ["timber", "leaf", "oil", "wood", "splinters"] {
        let mut world = level([100, 120], &[(fuel, [1, 111, 98, 8]), ("fire", [45, 105, 10, 6])]);
        assert!(events(&mut world, 1200).iter().any(|event| event.kind == EventKind::Burnt), "{fuel}");
        assert!(world.sleeps_within(20_000), "{fuel}");
        assert!(now(&world, fuel) < 20.0 && flows(&world, "smoke")[0] > 100.0, "{fuel} {}", now(&world, fuel));
        assert_eq!([now(&world, "fire"), now(&world, "smoke")], [0.0; 2]);
        world.assert_sound();
    }
}

#[test]
fn water_puts_a_fire_out() {
    let mut world = level([60, 80], &[("timber", [1, 59, 58, 20]), ("fire", [1, 55, 58, 4])]);
    assert!(now(world.run(500), "fire") > 10.0);
    world.fill(M::WATER, [1, 40, 58, 10]);
    let left = now(world.run(400), "timber");
    assert!(left > 900.0 && now(world.run(2000), "timber") == left && now(&world, "fire") == 0.0);
}

#[test]
fn a_burnt_support_lets_its_load_fall() {
    let mut world =
        level([80, 120], &[("timber", [38, 40, 4, 79]), ("rock", [28, 30, 24, 10]), ("fire", [32, 108, 6, 10])]);
    assert_eq!(world.run(100).bodies().count(), 0);
    let rock = named(world.run(8000), "rock");
    assert!(world.centre(rock)[1] > 100.0 && now(&world, "rock") == 240.0);
    world.assert_sound();
}

#[test]
fn a_body_of_timber_catches_and_burns_away() {
    let mut world = level([80, 80], &[("lava", [1, 65, 78, 14]), ("timber", [30, 30, 16, 8])]);
    assert!(pose(world.run(150), 0).position[1] > 50.0);
    assert!(flows(world.run(600), "fire")[0] > 10.0);
    assert_eq!((now(world.run(4000), "timber"), world.bodies().count()), (0.0, 0));
    world.assert_sound();
}

#[test]
fn thick_gas_smothers_a_burning_body_as_it_does_the_ground() {
    for floor in ["sand", "wall"] {
        let [in_air, in_gas] = ["air", "choke"].map(|gas| {
            let mut world = game(&format!(
                "size = [60, 40]\nmaterials.choke = {{like = 'smoke', lifetime = 0, density = 0.002}}
                fill = [{{material = 'timber', rect = [20, 30, 16, 8], temperature = 500}},
                    {{material = '{floor}', rect = [1, 38, 58, 1]}},
                    {{material = '{gas}', rect = [1, 1, 58, 29]}}, {{material = '{gas}', rect = [1, 30, 19, 8]}},
                    {{material = '{gas}', rect = [36, 30, 23, 8]}}]"
            ));
            assert_eq!(world.run(10).bodies().count(), usize::from(floor == "sand"));
            flows(world.run(3000), "timber")[1]
        });
        assert!(in_air > 40.0 && in_gas < 4.0, "{in_air} burn in air and {in_gas} in gas, on {floor}");
    }
}

#[test]
fn a_trail_of_gunpowder_burns_along_to_a_heap_that_blasts() {
    let mut world = level(
        [200, 120],
        &[("soil", [1, 80, 198, 39]), ("gunpowder", [20, 79, 120, 1]), ("gunpowder", [135, 70, 14, 10])],
    );
    assert_eq!(now(world.run(600), "gunpowder"), 255.0);
    world.edit(&[Edit::heat(Shape::rect(20, 79, 2, 1), 300.0)]).unwrap();
    let blasts = Vec::from_iter(events(&mut world, 600).into_iter().filter(|event| event.kind == EventKind::Exploded));
    let largest = blasts.iter().max_by_key(|event| event.cells).unwrap();
    assert!(largest.cells > 80 && largest.step > 640 && largest.place.unwrap()[0] > 125, "{largest:?}");
    assert!(flows(&world, "soil")[1] > 200.0 && now(&world, "gunpowder") < 40.0);
    world.assert_sound();
}

#[test]
fn acid_eats_terrain_and_is_used_up() {
    let mut world = level([60, 80], &[("rock", [1, 40, 58, 39]), ("acid", [20, 30, 20, 10])]);
    assert!(world.sleeps_within(20_000));
    assert_eq!(now(&world, "acid"), 0.0);
    near(flows(&world, "rock")[1], 200.0, 25.0);
    within(flows(&world, "smoke")[0], 199.0, 200.0);
}
