//! The preset's trees, and the reactions that they grow by.

use siltwater::{Edit, MaterialId as M, Scene, Shape, World};
use siltwater_tests::Probe;

use crate::{filled, named, near, now, within};

const PARTS: [&str; 5] = ["taproot", "rootlet", "trunk", "bud", "foliage"];

/// A seed at some depth in ground whose top row is 80.
fn garden(ground: &str, depth: i32, saturation: f32) -> World {
    let mut world = filled([120, 120], "", &[(ground, [1, 80, 118, 39]), ("seed", [60, 80 + depth, 1, 1])]);
    world.edit(&[Edit::soak(Shape::rect(1, 80, 118, 39), saturation)]).unwrap();
    world
}

fn size(world: &World) -> f32 {
    PARTS.iter().map(|part| now(world, part)).sum()
}

fn height(world: &World) -> f32 {
    80.0 - PARTS.iter().map(|part| world.extent(named(world, part), 1)[0]).fold(80.0, f32::min)
}

fn grown() -> World {
    let mut world = garden("dirt", 1, 0.6);
    world.run(40_000);
    world
}

#[test]
fn a_seed_in_damp_ground_becomes_a_tree_on_the_water_that_it_finds_and_then_rests() {
    for (ground, depth) in [("dirt", 1), ("soil", -1), ("dirt", 4)] {
        let mut world = garden(ground, depth, 0.6);
        within(height(world.run(28_800)), 25.0, 55.0);
        assert!(now(&world, "foliage") > 100.0 && world.extent(named(&world, "taproot"), 1)[1] > 90.0, "{ground}");
        within(world.account(M::WATER).removed as f32 / size(&world), 0.002, 0.006);
        let full = size(world.run(40_000));
        assert!(size(world.run(5000)) == full && world.is_at_rest() && world.bodies().count() == 0);
        world.assert_sound();
    }
}

#[test]
fn rain_wakes_a_seed_and_does_not_stop_its_bud() {
    let rain = "source = [{material = 'water', rect = [20, 70, 80, 1], rate = 0.25, until = 2400}]";
    let mut world = filled([120, 120], rain, &[("dirt", [1, 80, 118, 39]), ("seed", [55, 81, 1, 1])]);
    within(height(world.run(28_800)), 25.0, 55.0);
}

#[test]
fn without_water_nothing_grows_and_a_tree_that_runs_dry_goes_on_when_it_is_watered() {
    let mut world = garden("sand", 1, 0.0);
    assert!(size(world.run(5000)) == 0.0 && world.is_at_rest());
    world.edit(&[Edit::soak(Shape::rect(60, 82, 1, 1), 0.3)]).unwrap();
    within(size(world.run(10_000)), 2.0, 20.0);
    assert!(world.is_at_rest());
    world.edit(&[Edit::pour(M::WATER, Shape::rect(1, 74, 118, 5))]).unwrap();
    assert!(size(world.run(20_000)) > 100.0 && height(&world) > 20.0);
}

#[test]
fn a_tree_can_be_felled() {
    let mut world = grown();
    let foliage = named(&world, "foliage");
    let crown = world.centre(foliage)[1];
    world.edit(&[Edit::dig(Shape::rect(50, 72, 20, 4), 5.0)]).unwrap();
    assert_eq!(world.run(4).bodies().count(), 1);
    world.edit(&[Edit::impulse(Shape::rect(20, 20, 80, 35), [0.1, 0.0])]).unwrap();
    assert!(world.run(1500).centre(foliage)[1] > crown + 10.0);
    world.assert_sound();
}

#[test]
fn a_tree_can_be_burnt() {
    let mut world = grown();
    let (foliage, top) = (now(&world, "foliage"), 80 - height(&world) as i32);
    let [fire, leaves] = ["fire", "foliage"].map(|name| named(&world, name));
    for _ in 0..20 {
        world.run(8).edit(&[Edit::pour(fire, Shape::rect(30, top + 8, 60, 14))]).unwrap();
    }
    assert!(world.run(1500).account(leaves).removed as f32 > 0.6 * foliage);
    world.assert_sound();
}

#[test]
fn a_reaction_counts_along_to_one_side_and_uses_its_water() {
    let rows = "materials.vine = {like = 'soil', porosity = 0.5, permeability = 0}\nreaction = [
        {between = ['vine', 'air'], gives = ['vine', 'vine'], direction = 'left', value = [0, 4], uses = 0.05, other_offset = 1, chance = 1},
        {between = ['vine', ['vine', 'sand']], draws = true, chance = 1}]";
    let mut world = filled([30, 20], rows, &[("vine", [20, 18, 1, 1])]);
    world.edit(&[Edit::soak(Shape::rect(20, 18, 1, 1), 1.0)]).unwrap();
    assert!(world.run(2).sleeps_within(1000));
    assert_eq!((world.extent(named(&world, "vine"), 0), world.cell([15, 18]).value), ([15.5, 20.5], 5.0));
    near(world.cell([15, 18]).moisture, 0.25, 1e-4);
    let wrong = Scene::parse("size = [9, 9]\n[[reaction]]\nbetween = ['sand', []]\ndraws = true\nchance = 1");
    assert_eq!(wrong.unwrap_err().to_string(), "line 3: a list of materials must name one at least");
}
