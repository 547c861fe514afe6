//! Air that moves, and what it carries.

use siltwater::{Edit, Lanes, MaterialId as M, Scene, Shape, World};
use siltwater_tests::Probe;

use crate::{filled, named, near, now, pose, within};

const CHIMNEY: &str = "source = [{material = 'smoke', rect = [148, 190, 4, 3], rate = 0.5}]";

fn windy(speed: f32, more: &str, fills: &[(&str, [i32; 4])]) -> World {
    filled([300, 200], &format!("settings.wind = [{speed}, 0]\n{more}"), fills)
}

fn middle_of_gas(world: &World) -> [f32; 2] {
    let all: f32 = world.gases().map(|gas| gas.fill).sum();
    [0, 1].map(|axis| world.gases().map(|gas| gas.place[axis] as f32 * gas.fill).sum::<f32>() / all)
}

#[test]
fn a_plume_leans_with_the_sky_s_wind_and_under_a_force() {
    let lean =
        |speed: f32, more: &str| middle_of_gas(windy(speed, &format!("{CHIMNEY}\n{more}"), &[]).run(1200))[0] - 150.0;
    near(lean(0.0, ""), 0.0, 2.0);
    within(lean(0.1, ""), 15.0, 60.0);
    within(lean(-0.3, ""), -80.0, -20.0);
    within(lean(0.0, "force = [{rect = [20, 100, 260, 99], force = [0.002, 0]}]"), 15.0, 80.0);
}

#[test]
fn wind_rises_over_a_hill_and_leaves_its_lee_and_a_sealed_room_calm() {
    let riders = "materials.fume = {like = 'air', phase = 'gas'}
        source = [{material = 'smoke', rect = [100, 130, 90, 1], rate = 1}]";
    let hill = [("wall", [130, 150, 40, 49]), ("air", [131, 151, 38, 40]), ("fume", [144, 164, 12, 12])];
    let mut world = windy(0.3, riders, &hill);
    world.run(600);
    within(world.wind_at([124, 156])[1], -0.6, -0.08);
    within(world.wind_at([150, 138])[0], 0.33, 0.7);
    within(world.wind_at([176, 185])[0], -0.15, 0.1);
    world.wind_at([150, 170]).into_iter().for_each(|speed| near(speed, 0.0, 0.005));
    near(world.amount_in(Shape::rect(131, 151, 19, 40), named(&world, "fume")) as f32, 72.0, 1.0);
}

#[test]
fn a_quiet_map_rests_in_a_steady_wind() {
    let land = [("rock", [1, 170, 298, 29]), ("sand", [40, 160, 30, 10])];
    let mut world = windy(0.4, "body = [{rect = [200, 160, 10, 10], density = 3}]", &land);
    assert!(world.sleeps_within(30_000));
    let hash = world.run(1000).hash();
    assert!((0..16).all(|_| world.run(1).hash() == hash));
    assert_eq!([[100, 20], [100, 190]].map(|place| world.wind_at(place)), [[0.4, 0.0], [0.0; 2]]);
}

#[test]
fn a_gust_dies_down() {
    let mut world = windy(0.0, "", &[]);
    let calm = world.hash();
    world.edit(&[Edit::impulse(Shape::circle([100.0, 100.0], 20.0), [1.0, 0.0])]).unwrap();
    within(world.run(60).wind_at([120, 100])[0], 0.1, 1.0);
    assert_eq!(world.run(900).hash(), calm);
}

#[test]
fn wind_carries_leaves_and_snow_further_than_spray_and_that_further_than_sand() {
    let drift = |name: &str| {
        let source = format!("source = [{{material = '{name}', rect = [40, 20, 20, 1], rate = 0.2, until = 200}}]");
        let mut world = windy(0.25, &source, &[]);
        let material = named(&world, name);
        assert!((0..1500).any(|_| world.run(4).amount(material, |[_, y]| y > 170.0) > 20.0), "{name}");
        world.centre(material)[0] - 50.0
    };
    let [leaf, snow, water, sand] = ["leaf", "snow", "water", "sand"].map(drift);
    assert!(leaf > snow && snow > 2.0 * water && water > sand && sand > 0.0, "{leaf} {snow} {water} {sand}");
}

#[test]
fn a_gale_strips_a_heap_of_snow_which_then_rests_and_a_breeze_does_not() {
    let [breeze, gale] = [0.1, 0.6].map(|speed| {
        let mut world =
            windy(speed, "settings.ambient = -5", &[("snow", [40, 189, 20, 10]), ("wall", [240, 160, 4, 39])]);
        assert!(world.sleeps_within(40_000), "{speed}");
        assert_eq!(now(&world, "snow"), 200.0);
        world.centre(named(&world, "snow"))[0]
    });
    assert!((breeze - 50.0).abs() < 2.0 && gale > 150.0, "{breeze} {gale}");
}

#[test]
fn a_gale_pushes_a_light_crate_but_not_a_heavy_one() {
    let [light, heavy] = [0.1, 3.0].map(|density| {
        let mut world = windy(0.5, &format!("body = [{{rect = [45, 189, 10, 10], density = {density}}}]"), &[]);
        assert!(world.sleeps_within(10_000));
        pose(&world, 0).position[0] - 50.0
    });
    assert!(light > 100.0 && heavy.abs() < 0.5, "{light} {heavy}");
}

#[test]
fn a_sail_drives_its_boat() {
    let way = |sail: &str| {
        let boat = format!("body = [{{rects = [[40, 174, 50, 6]{sail}], density = 0.3}}]");
        pose(windy(0.25, &boat, &[("water", [1, 178, 298, 21])]).run(2400), 0).position[0] - 65.0
    };
    let [bare, rigged] = ["", ", [64, 144, 2, 30]"].map(way);
    assert!(rigged > 12.0 && rigged > 3.0 * bare, "{bare} {rigged}");
}

#[test]
fn fires_jets_fans_and_blasts_stir_the_air() {
    let after = |steps: u32, more: &str, place: [i32; 2]| windy(0.0, more, &[]).run(steps).wind_at(place);
    within(
        after(400, "source = [{material = 'fire', rect = [140, 190, 20, 6], rate = 8}]", [150, 182])[1],
        -0.6,
        -0.04,
    );
    let jet = "source = [{material = 'smoke', rect = [50, 96, 4, 8], rate = 0.2, velocity = [0.8, 0]}]";
    within(after(300, jet, [76, 100])[0], 0.1, 0.8);
    within(after(16, "blast = [{at = [100, 100], radius = 50, strength = 6, step = 2}]", [140, 100])[0], 0.05, 2.0);
    let fan = "body = [{rects = [[130, 98, 40, 4], [148, 80, 4, 40]], kinematic = true, spin = 0.02}]";
    within((0..8).map(|nth| after(300 + 16 * nth, fan, [150, 78])[0]).sum::<f32>() / 8.0, 0.03, 0.5);
}

#[test]
fn the_steam_scene_turns_its_wheel_and_repeats_on_any_lanes_and_through_snapshots() {
    let [mut plain, mut other] = [0, 1].map(|_| Scene::built_in("steam").unwrap().into_world());
    let mut turned = 0.0;
    for round in 0..48 {
        other = World::from_snapshot(&other.run(37).snapshot().unwrap()[..], 1 << 30).unwrap();
        other.set_threads(1 + round % 2).unwrap();
        other.set_lanes([Lanes::Auto, Lanes::Portable, Lanes::Scalar][round % 3]);
        assert_eq!(other.run(30).hash(), plain.run(67).hash(), "round {round}");
        turned += 67.0 * pose(&plain, 0).spin;
    }
    assert!(turned.abs() > 6.3, "{turned}");
    assert!(plain.amount_in(Shape::rect(93, 99, 62, 72), M::WATER) < 3200.0);
    plain.assert_sound();
}

#[test]
fn a_wind_that_is_too_strong_is_refused_with_its_line() {
    for wind in ["[3, 0]", "[0, nan]", "0.1"] {
        let error =
            Scene::parse(&format!("size = [9, 9]\n[settings]\nwind = {wind}")).map(drop).unwrap_err().to_string();
        assert!(error.contains("wind") && error.contains("line 3"), "{error}");
    }
}

#[test]
fn a_blast_leaves_a_hole_in_a_cloud() {
    let blast = "blast = [{at = [100, 90], radius = 25, strength = 10, step = 20}]";
    let left = |more: &str| {
        let mut world = windy(0.0, more, &[("smoke", [50, 50, 100, 80])]);
        let smoke = world.materials().id("smoke").unwrap();
        world.run(40).assert_sound();
        [world.amount_in(siltwater::Shape::circle([100.0, 90.0], 9.0), smoke) as f32, crate::now(&world, "smoke")]
    };
    let [[middle, all], [calm_middle, calm_all]] = [blast, ""].map(left);
    within(middle / calm_middle, 0.0, 0.2);
    within(all / calm_all, 0.99, 1.01);
}
