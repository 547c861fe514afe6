//! What has come loose: it falls, reacts as terrain does, and becomes ground again.

use siltwater::{Body, BodyProperties, EventKind, Mask, MaterialId as M, Pose};
use siltwater_tests::Probe;

use crate::{events, filled, named, near, now, pose, within};

#[test]
fn a_piece_becomes_ground_at_any_angle_and_none_of_it_is_lost() {
    for (angle, is_wet) in [(0.0, false), (0.4, false), (2.2, true), (-1.2, true)] {
        let lake = (if is_wet { "water" } else { "air" }, [1, 30, 78, 49]);
        let mut world = filled([80, 80], "", &[lake, ("soil", [1, 70, 78, 9])]);
        let rock = named(&world, "rock");
        let boulder =
            Body::new(Mask::circle(9.0).unwrap(), Pose { angle, ..Pose::at([40.0, 60.0]) }).with_material(rock);
        let id = world.add_body(boulder).unwrap();
        let cells = now(&world, "rock");
        assert!(
            events(&mut world, 6000).iter().any(|event| event.kind == EventKind::Settled && event.body == Some(id))
        );
        assert_eq!(world.cells().filter(|cell| cell.1.material == rock).count() as f32, cells, "{angle}");
        near(world.centre(rock)[1], 61.0, 1.5);
        assert!(world.bodies().count() == 0 && world.sleeps_within(6000));
        world.assert_sound();
    }
}

#[test]
fn a_piece_stays_a_body_if_it_floats_or_the_host_keeps_it() {
    let mut world =
        filled([120, 60], "", &[("wall", [60, 30, 2, 29]), ("water", [1, 40, 59, 19]), ("timber", [2, 32, 20, 6])]);
    let mut properties = BodyProperties::default();
    properties.stays_body = true;
    let rock = Body::new(Mask::rect(8, 8).unwrap(), Pose::at([90.0, 54.0])).with_material(named(&world, "rock"));
    world.add_body(rock.with_properties(properties)).unwrap();
    assert_eq!(world.run(8000).bodies().count(), 2);
}

#[test]
fn a_slab_on_a_dune_becomes_ground_and_goes_down_as_that_is_drained() {
    let drain = "edit = [{kind = 'scoop', material = 'sand', rect = [1, 60, 78, 19], step = 5000}]";
    let mut world = filled([80, 80], drain, &[("sand", [1, 50, 78, 29]), ("rock", [25, 44, 30, 6])]);
    assert_eq!(world.run(4900).bodies().count(), 0);
    let rock = named(world.run(700), "rock");
    within(world.centre(rock)[1], 63.0, 77.0);
    world.assert_sound();
}

#[test]
fn a_slab_on_a_thin_bed_of_sand_does_not_settle_in_the_air() {
    let mut world = filled([60, 40], "", &[("sand", [1, 38, 58, 1]), ("rock", [10, 34, 40, 4])]);
    let scoop = siltwater::Edit::scoop(world.bounds().into(), M::SAND);
    world.run(4000).edit(&[scoop]).unwrap();
    let rock = named(world.run(200), "rock");
    near(world.centre(rock)[1], 37.0, 0.2);
}

#[test]
fn a_floe_goes_down_with_its_lake() {
    let more = "fill = [{material = 'water', rect = [1, 40, 118, 39]}, {material = 'water', rect = [30, 40, 60, 5], temperature = -100}]
        drain = [{material = 'water', rect = [1, 76, 118, 3], rate = 0.8}]";
    let mut world = filled([120, 80], more, &[]);
    assert!(now(world.run(5000), "ice") > 200.0);
    within(world.extent(named(&world, "ice"), 1)[0], 60.0, 79.0);
}

#[test]
fn lava_on_a_lake_makes_no_island() {
    let lava = "source = [{material = 'lava', rect = [70, 20, 4, 2], rate = 0.5, until = 900}]";
    let mut world = filled([140, 90], lava, &[("water", [1, 50, 138, 39])]);
    let rock = named(world.run(3000), "rock");
    within(world.amount(rock, |[_, y]| y < 60.0), 0.0, 20.0);
}

#[test]
fn a_hinge_goes_with_the_post_that_it_is_set_in() {
    let plank = "body = [{rect = [47, 32, 30, 4]}]\njoint = [{kind = 'hinge', bodies = [0], at = [43, 34]}]";
    for (gone, joints) in [([40, 30, 6, 69], 0), ([40, 50, 6, 49], 1)] {
        let mut world = filled([140, 100], plank, &[("timber", [40, 30, 6, 69])]);
        world.run(200).fill(M::AIR, gone);
        within(pose(world.run(1500), 0).position[1], 75.0, 99.0);
        assert_eq!(world.joints().count(), joints);
    }
}

#[test]
fn acid_eats_a_boulder_that_has_fallen_into_it() {
    let mut world = filled([80, 80], "", &[("acid", [1, 45, 78, 34]), ("rock", [30, 20, 16, 16])]);
    within(now(world.run(1200), "rock"), 0.0, 170.0);
    near(now(&world, "acid") - now(&world, "rock"), 78.0 * 34.0 - 256.0, 80.0);
    world.assert_sound();
}

#[test]
fn new_terrain_stands_on_what_the_same_reaction_makes() {
    let more = "materials.pip.like = 'sand'\nmaterials.sprout.like = 'timber'
        reaction = [{between = ['pip', 'rock'], gives = ['sprout', 'soil'], chance = 0.01}]";
    let mut world = filled([20, 20], more, &[("rock", [1, 10, 18, 9]), ("pip", [9, 9, 1, 1])]);
    assert_eq!(now(world.run(2000), "sprout"), 1.0);
}

#[test]
fn a_burning_roof_drops_embers_and_leaves_ash() {
    let (mut burnt, mut ash, mut has_glowed) = (0.0, 0.0, false);
    for seed in 1..=6 {
        let roof = [("timber", [1, 30, 98, 8]), ("fire", [10, 38, 80, 6])];
        let mut world = filled([100, 80], &format!("seed = {seed}"), &roof);
        let splinters = named(&world, "splinters");
        let glows = |world: &siltwater::World| {
            world.cells().any(|(place, cell)| place[1] > 70 && cell.material == splinters && cell.temperature > 280.0)
        };
        has_glowed |= (0..100).any(|_| glows(world.run(30)));
        assert!(world.sleeps_within(30_000));
        burnt += 784.0 - now(&world, "timber");
        ash += now(&world, "ash");
        world.assert_sound();
    }
    assert!(has_glowed);
    // Of the timber 6% falls as embers, and half of those leave ash.
    within(ash / burnt, 0.02, 0.06);
}

#[test]
fn a_plank_does_not_drift_down_under_its_load_of_sand() {
    let scene = [("rock", [1, 40, 118, 4]), ("sand", [40, 28, 40, 12])];
    let mut world = filled([120, 300], "", &scene);
    world.run(600).fill(M::AIR, [1, 40, 10, 4]);
    world.fill(M::AIR, [109, 40, 10, 4]);
    let speeds = [200, 100].map(|steps| pose(world.run(steps), 0).velocity[1]);
    near((speeds[1] - speeds[0]) / 100.0, siltwater_tests::GRAVITY, 0.0004);
}

#[test]
fn a_piece_reacts_with_gas_and_with_grains_and_under_conditions() {
    for (other, condition, reacts) in [
        ("smoke", "", true),
        ("salt", "direction = 'below',", true),
        ("salt", "direction = 'above',", false),
        ("salt", "temperature = [50, 90],", false),
    ] {
        let more = format!(
            "reaction = [{{between = ['rock', '{other}'], gives = ['soil', '{other}'], {condition} chance = 0.02}}]"
        );
        let mut world = filled([60, 60], &more, &[(other, [1, 50, 58, 9]), ("rock", [20, 36, 20, 10])]);
        let soil = named(world.run(400), "soil");
        let in_body = world.loose_matter().filter(|matter| matter.material == soil && matter.body.is_some()).count();
        assert_eq!(in_body >= 5, reacts, "{other} {condition}: {in_body}");
        assert_eq!(now(&world, "rock") + now(&world, "soil") + now(&world, "gravel") + now(&world, "dirt"), 200.0);
        world.assert_sound();
    }
}

/// Some specks that fly through a sky without gravity.
fn thrown(material: &str, temperature: i32, more: &str) -> siltwater::World {
    let throw =
        format!("{{material = '{material}', rect = [10, 30, 2, 6], velocity = [1, 0], temperature = {temperature}}}");
    let mut world = filled([900, 64], &format!("gravity = [0, 0]\nfill = [{throw}, {more}]"), &[]);
    assert!(world.run(4).stats().flying >= 12);
    world
}

#[test]
fn specks_melt_freeze_and_burn_in_flight() {
    for (material, temperature, product) in
        [("snow", 110, "water"), ("lava", 420, "gravel"), ("splinters", 600, "smoke")]
    {
        let mut world = thrown(material, temperature, "");
        let product = named(world.run(400), product);
        assert!(now(&world, material) < 4.0 && world.account(product).added > 0.0, "{material}");
        world.assert_sound();
    }
}

#[test]
fn specks_catch_fire_from_the_flames_that_they_fly_through() {
    let mut world = thrown("oil", 20, "{material = 'fire', rect = [20, 10, 80, 44]}");
    within(now(world.run(600), "oil"), 0.0, 4.0);
}

#[test]
fn suspended_grains_dissolve_before_they_reach_the_bed() {
    let mut world = filled([40, 300], "", &[("water", [1, 60, 38, 239]), ("salt", [10, 4, 20, 1])]);
    within(now(world.run(1200), "salt"), 0.0, 2.0);
    near(now(&world, "brine"), 40.0, 4.0);
}

#[test]
fn a_slab_that_has_sunk_into_sand_settles_without_seams_of_it() {
    let mut world = crate::game(
        "size = [240, 130]\ndig = [{rect = [40, 50, 1, 1], strength = 100, step = 3}]
        fill = [{material = 'sand', rect = [1, 90, 238, 39]}, {material = 'rock', rect = [40, 50, 150, 20], step = 1},
            {material = 'air', rect = [1, 110, 238, 19], step = 4000}]",
    );
    world.run(7900).assert_sound();
    assert_eq!(world.bodies().count(), 0);
    within(now(&world, "rock"), 2990.0, 2999.0);
}
