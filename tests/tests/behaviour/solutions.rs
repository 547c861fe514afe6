//! Liquids that mix, and solids that dissolve.

use siltwater::{MaterialId as M, Rect, Shape, View, World};
use siltwater_tests::{Chance, Probe, churn};

use crate::{filled, fills, game, named, near, now, within};

fn strongest(world: &World, name: &str) -> f32 {
    world.spots(named(world, name)).iter().fold(0.0, |most, spot| spot.1.max(most))
}

#[test]
fn acid_does_not_lie_under_water_as_a_pure_layer() {
    for side in [50, 150] {
        let acid = [side / 5, side / 4, side / 2, side / 5];
        let mut world =
            filled([side as u32; 2], "", &[("water", [1, side / 2, side - 2, side / 2 - 1]), ("acid", acid)]);
        within(strongest(world.run(4800), "acid"), 0.1, 0.67);
        assert_eq!(now(&world, "acid"), (acid[2] * acid[3]) as f32);
        assert!(world.sleeps_within(21_600));
        world.assert_sound();
    }
}

#[test]
fn a_layer_of_brine_diffuses_as_fick_says_also_between_chunks() {
    let mut world = filled([40, 130], "", &[("water", [1, 10, 38, 54]), ("brine", [1, 64, 38, 65])]);
    world.set("sleep", 0.0).unwrap();
    let brine = named(&world, "brine");
    let risen = world.run(4000).amount(brine, |[_, y]| y < 64.0) / 38.0;
    near(risen / (0.02 * 4000.0 / std::f32::consts::PI).sqrt(), 1.0, 0.05);
}

#[test]
fn oil_parts_from_a_solution() {
    let mut world =
        filled([60, 70], "", &[("oil", [1, 59, 58, 10]), ("water", [1, 39, 58, 20]), ("acid", [1, 29, 58, 10])]);
    assert!(world.sleeps_within(21_600));
    within(world.amount(M::OIL, |[_, y]| y > 41.0), 0.0, 1.0);
    within(strongest(&world, "acid"), 0.25, 0.6);
}

#[test]
fn a_liquid_between_the_densities_of_a_solution_does_not_churn_it_for_ever() {
    let layers = [("tar", [1, 49, 58, 10]), ("water", [1, 39, 58, 10]), ("brine", [1, 24, 58, 15])];
    let mut world =
        game(&format!("size = [60, 60]\nmaterials.tar = {{like = 'oil', density = 1.1}}\n{}", fills(&layers)));
    assert!(world.sleeps_within(43_200));
}

#[test]
fn salt_dissolves_in_water_and_not_in_oil() {
    for (liquid, left) in [("water", 0.0), ("oil", 100.0)] {
        let mut world = filled([80, 60], "", &[(liquid, [1, 30, 78, 29]), ("salt", [35, 15, 10, 10])]);
        assert!(world.sleeps_within(21_600));
        assert_eq!(now(&world, "salt"), left);
        near(now(&world, "brine"), 2.0 * (100.0 - left), 10.0);
        world.assert_sound();
    }
}

#[test]
fn stirred_solutions_lose_nothing() {
    for (seed, separation) in [(1, 0.0), (2, 1.0), (3, 2.0)] {
        let mut world = filled([200, 140], "", &[]);
        let liquids = [M::WATER, named(&world, "acid"), M::OIL, named(&world, "brine")];
        world.set("separation", separation).unwrap();
        world.add_attractor([100.0, 70.0], 2.0).unwrap();
        world.paint(M::WATER, Shape::circle([64.0, 64.0], 30.0)).unwrap();
        churn(&mut world, &liquids, 40, &mut Chance(seed));
        let before = liquids.map(|liquid| world.account(liquid).now);
        world.run(400).assert_sound();
        assert_eq!(liquids.map(|liquid| world.account(liquid).now), before);
    }
}

#[test]
fn a_weak_solution_does_not_look_like_water() {
    let [clear, tinted] = ["water", "acid"].map(|name| {
        let mut world = filled([30, 30], "", &[("water", [1, 10, 28, 17]), (name, [1, 27, 28, 2])]);
        let mut pixel = [0; 4];
        world.run(4000).render(View::Material, Rect::new(15, 24, 1, 1), &mut pixel).unwrap();
        assert_eq!(world.cell([15, 24]).material, M::WATER);
        pixel
    });
    assert!(tinted[1] > clear[1] + 20 && tinted[2] < clear[2] - 20, "{tinted:?} against {clear:?}");
}
