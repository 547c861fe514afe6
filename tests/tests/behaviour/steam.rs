//! Gas that presses, air that is sealed in or used up, and heat that adds up.

use siltwater::{Edit, Emitter, EventKind, MaterialId as M, Scene, Shape, World};
use siltwater_tests::{Probe, heat};

use crate::{events, filled, game, named, near, now, pose, within};

const STOVE: &str = "materials.stove = {like = 'wall', diffusivity = 0.2}\n";

/// A cylinder with a free piston over some fills. The piston's middle is at 133.
fn cylinder(fills: &str) -> World {
    game(&format!(
        "size = [60, 180]\n{STOVE}body = [{{rect = [15, 130, 30, 6], density = 0.5}}]
        joint = [{{kind = 'slider', bodies = [0], at = [30, 133], axis = [0, 1]}}]
        fill = [{{material = 'wall', rect = [12, 20, 36, 159]}}, {{material = 'air', rect = [15, 20, 30, 150]}}, {fills}]"
    ))
}

/// A box of some material, three cells thick, with a room of 50 × 40 cells from 35, 56.
fn room(walls: &str, more: &str, inside: &[(&str, [i32; 4])]) -> World {
    filled([120, 100], more, &[&[(walls, [32, 53, 56, 46]), ("air", [35, 56, 50, 40])], inside].concat())
}

fn atmospheres(world: &World) -> f32 {
    1.0 + world.air_pressure([60, 58]) / 0.27
}

#[test]
fn a_boiler_drives_a_piston_up() {
    let mut world = cylinder(
        "{material = 'water', rect = [15, 148, 30, 14], temperature = 99}, {material = 'stove', rect = [15, 162, 30, 8], temperature = 1500}",
    );
    within(pose(world.run(600), 0).position[1], 60.0, 113.0);
    world.assert_sound();
}

#[test]
fn a_piston_comes_back_as_its_steam_condenses() {
    let mut world = cylinder("{material = 'water', rect = [15, 150, 30, 20], temperature = 400}");
    assert!(pose(world.run(400), 0).position[1] < 110.0);
    assert!(world.gases().all(|gas| gas.place[1] as f32 > pose(&world, 0).position[1]));
    near(pose(world.run(14_000), 0).position[1], 133.0, 2.0);
}

#[test]
fn a_gas_adds_its_expansion_to_the_pressure_of_its_room() {
    let mut world = room("wall", "materials.fizz = {like = 'air', phase = 'gas', expansion = 30}", &[]);
    world.add_emitter(Emitter::source(named(&world, "fizz"), Shape::rect(55, 70, 6, 6), 0.5).until(200)).unwrap();
    near(atmospheres(world.run(600)), 1.0 + now(&world, "fizz") * 30.0 / 2000.0, 0.02);
    world.edit(&[Edit::scoop(world.bounds().into(), None)]).unwrap();
    near(atmospheres(world.run(600)), 1.0, 0.05);
}

#[test]
fn a_sealed_gas_follows_the_gas_law() {
    for degrees in [-100.0, 80.0, 500.0] {
        let [found, law] = heat::warmed_gas(degrees);
        near(found / law, 1.0, 0.03);
    }
}

#[test]
fn a_boiler_with_endless_heat_boils_later_and_stays_finite() {
    let mut world = room("wall", "", &[("water", [35, 66, 50, 30])]);
    let [mut hottest, mut highest] = [0.0_f32; 2];
    for _ in 0..400 {
        world.edit(&[Edit::heat(Shape::rect(32, 92, 56, 7), 400.0)]).unwrap();
        let water = world.run(8).cells().filter(|cell| cell.1.material == M::WATER && cell.1.fill > 0.9);
        hottest = water.fold(hottest, |hottest, cell| cell.1.temperature.max(hottest));
        highest = highest.max(atmospheres(&world));
    }
    within(hottest, 125.0, 300.0);
    // It boils dry after a quarter of the time, and its steam then cools.
    within(highest, 50.0, 76.0);
    world.assert_sound();
    World::from_snapshot(&world.snapshot().unwrap()[..], 1 << 30).unwrap();
}

#[test]
fn a_boiler_of_thin_rock_bursts() {
    let stove = "materials.stove = {like = 'wall', diffusivity = 0.2, heat_capacity = 30, temperature = 900}";
    let mut world = room("rock", stove, &[("water", [35, 66, 50, 26]), ("stove", [35, 92, 50, 4])]);
    let mut greatest = 0.0_f32;
    let has_burst = (0..100).any(|_| {
        greatest = greatest.max(atmospheres(&world));
        events(&mut world, 60).iter().any(|event| event.kind == EventKind::Broken)
    });
    assert!(has_burst && greatest > 1.5, "{greatest}");
    world.assert_sound();
}

#[test]
fn gunpowder_bursts_a_shed_but_not_one_with_an_open_door() {
    let [closed, open] = ["timber", "air"].map(|door| {
        let inside = [("gunpowder", [52, 88, 14, 8]), ("fire", [56, 84, 4, 4]), (door, [85, 70, 3, 20])];
        let mut world = room("timber", "", &inside);
        let roof = |world: &World| (35..85).filter(|&x| world.cell([x, 54]).fill > 0.0).count();
        roof(world.run(120))
    });
    assert!(closed < 10 && open == 50, "{closed} {open}");
}

#[test]
fn a_cabin_keeps_its_gas_at_any_speed() {
    for velocity in [[0.05, 0.0], [-0.3, 0.0], [0.0, -0.1], [0.6, 0.2]] {
        let more = format!(
            "materials.fume = {{like = 'smoke', lifetime = 0}}\nfill = [{{material = 'fume', rect = [144, 144, 32, 32], fill = 0.5}}]
            body = [{{rects = [[140, 140, 40, 4], [140, 176, 40, 4], [140, 140, 4, 40], [176, 140, 4, 40]], kinematic = true, velocity = {velocity:?}}}]"
        );
        let mut world = filled([440, 300], &more, &[]);
        let [x, y] = pose(world.run(400), 0).position.map(|along| along as i32 - 18);
        within(world.amount_in(Shape::rect(x, y, 37, 37), named(&world, "fume")) as f32, 0.99 * 512.0, 512.0);
    }
}

#[test]
fn water_that_rushes_into_a_room_only_squeezes_its_air() {
    let sea = [("water", [1, 20, 118, 109]), ("wall", [38, 78, 44, 32]), ("air", [40, 80, 40, 28])];
    let mut world = filled([120, 130], "", &sea);
    let charge = |world: &World| {
        let room = 1120.0 - world.amount_in(Shape::rect(40, 80, 40, 28), M::WATER) as f32;
        room * (world.air_pressure([60, 80]) + 0.27)
    };
    let before = charge(world.run(20));
    world.fill(M::WATER, [50, 108, 6, 2]);
    near(charge(world.run(4000)) / before, 1.0, 0.05);
    assert!(world.amount_in(Shape::rect(40, 80, 40, 28), M::WATER) > 300.0);
}

#[test]
fn a_fire_chokes_in_a_sealed_room_and_flares_when_that_is_opened() {
    let mut world = room("wall", "", &[("timber", [42, 82, 36, 14]), ("fire", [40, 78, 40, 4])]);
    assert!((0..100).any(|_| now(world.run(20), "fire") == 0.0));
    let choked = now(&world, "timber");
    within(choked / 504.0, 0.5, 0.95);
    let sealed = world.checkpoint();
    assert!(world.sleeps_within(20_000));
    near(now(&world, "timber"), choked, 5.0);
    world.rewind(&sealed);
    world.fill(M::AIR, [35, 53, 50, 3]);
    within(now(world.run(4000), "timber"), 0.0, 0.5 * choked);
}

#[test]
fn a_gas_burns_and_one_with_a_blast_goes_off() {
    for blast in [0, 4] {
        let gas = format!(
            "materials.damp = {{like = 'air', phase = 'gas', burns = {{at = 400, chance = 0.2, flame = 'fire', blast = {blast}}}}}"
        );
        let mut world = filled([160, 100], &gas, &[("damp", [30, 40, 100, 20])]);
        assert_eq!(now(world.run(20), "damp"), 2000.0);
        world.fill(named(&world, "fire"), [40, 48, 4, 4]);
        let heard = events(&mut world, 1200);
        within(now(&world, "damp"), 0.0, 300.0);
        assert_eq!(heard.iter().any(|event| event.kind == EventKind::Exploded), blast > 0);
        world.assert_sound();
    }
}

#[test]
fn hot_metal_in_water_ends_where_their_capacities_say() {
    for capacity in [0.25, 3.0] {
        let [found, theory] = heat::calorimeter(capacity);
        near(found / theory, 1.0, 0.02);
    }
}

#[test]
fn boiling_condensing_melting_and_freezing_keep_the_energy_of_a_closed_world() {
    let mut world = heat::weather_box();
    let before = heat::energy(&world);
    for _ in 0..6 {
        near((heat::energy(world.run(1500)) / before) as f32, 1.0, 0.01);
    }
    let [steam, ice, snow] = ["steam", "ice", "snow"].map(|name| world.account(named(&world, name)));
    assert!(
        steam.removed > 100.0 && ice.removed > 100.0 && ice.added + snow.added > 200.0,
        "{steam:?} {ice:?} {snow:?}"
    );
}

#[test]
fn a_loop_whose_latent_heats_disagree_makes_no_heat() {
    let wax = "settings.cooling = 0
        materials.wax = {like = 'sand', heat_capacity = 0.5, melts = {at = 60, into = 'tallow', heat = 10}}
        materials.tallow = {like = 'oil', heat_capacity = 2, burns = false, freezes = {at = 40, into = 'wax', heat = 30}}";
    let mut world = filled([3, 4], wax, &[("wax", [1, 2, 1, 1])]);
    // An energy of 200 goes in and one of 280 out, which leaves wax 160 degrees colder.
    for (degrees, becomes) in [(400.0, "tallow"), (-140.0, "wax")] {
        world.edit(&[Edit::heat(world.bounds().into(), degrees)]).unwrap();
        near(now(world.run(100), becomes), 1.0, 0.001);
    }
    near(world.cell([1, 2]).temperature, -140.0, 1.0);
}

#[test]
fn a_pot_overturns_and_one_that_is_warm_on_top_sleeps() {
    let pot = |[top, bottom]: [i32; 2]| {
        let fill =
            |y: i32, degrees: i32| format!("{{material = 'water', rect = [1, {y}, 60, 30], temperature = {degrees}}}");
        game(&format!("size = [62, 71]\nsettings.cooling = 0\nfill = [{}, {}]", fill(10, top), fill(40, bottom)))
    };
    let row = |world: &World, y: i32| (1..61).map(|x| world.cell([x, y]).temperature).sum::<f32>() / 60.0;
    let mut world = pot([10, 90]);
    within(row(world.run(7200), 60) - row(&world, 20), -60.0, 15.0);
    assert!(pot([90, 10]).sleeps_within(2000));
}

#[test]
fn a_lake_freezes_from_the_top() {
    let lake = "settings = {ambient = -40, cooling = 0.003}\nfill = [{material = 'water', rect = [1, 20, 78, 29], temperature = 15}]";
    let mut world = filled([80, 50], lake, &[]);
    let ice = named(world.run(6000), "ice");
    assert!(now(&world, "ice") > 70.0 && world.extent(ice, 1)[1] < 32.0);
    within(world.cell([40, 47]).temperature, 2.0, 15.0);
}

#[test]
fn steam_and_smoke_leave_through_the_sky_and_do_not_rain_back() {
    let mut world = filled([80, 80], "", &[("steam", [30, 30, 20, 10]), ("smoke", [30, 50, 20, 10])]);
    assert!(world.sleeps_within(8000));
    within(now(&world, "water") + now(&world, "steam") + now(&world, "smoke"), 0.0, 2.0);
    world.assert_sound();
}

#[test]
fn a_capacity_or_an_expansion_that_is_not_positive_is_refused_with_its_line() {
    for key in ["heat_capacity", "expansion"] {
        for value in ["0", "-1.0", "nan", "inf"] {
            let error = Scene::parse(&format!("size = [9, 9]\n[materials.water]\n{key} = {value}"))
                .map(drop)
                .unwrap_err()
                .to_string();
            assert!(error.contains(key) && error.contains("line 3"), "{error}");
        }
    }
}

#[test]
fn gas_does_not_pile_up_on_the_rear_wall_of_a_cabin() {
    let more = "materials.fume = {like = 'smoke', lifetime = 0, density = 0.001}
        fill = [{material = 'fume', rect = [44, 44, 32, 32], fill = 0.3}]
        body = [{rects = [[40, 40, 40, 4], [40, 76, 40, 4], [40, 40, 4, 40], [76, 40, 4, 40]], kinematic = true, velocity = [0.3, 0]}]";
    let mut world = filled([320, 100], more, &[]);
    let middle = pose(world.run(700), 0).position[0] as i32;
    near(world.amount_in(Shape::rect(middle, 44, 17, 32), named(&world, "fume")) as f32 / 307.2, 0.5, 0.15);
}

#[test]
fn pressed_gas_does_not_pass_a_piston() {
    for speed in [0.02, 0.05, 0.3] {
        let more = format!(
            "materials.fume = {{like = 'smoke', lifetime = 0}}
            body = [{{rect = [24, 20, 10, 20], kinematic = true, velocity = [{speed}, 0]}}]"
        );
        let tube = [("wall", [1, 17, 120, 26]), ("air", [1, 20, 117, 20]), ("fume", [40, 20, 78, 20])];
        let mut world = filled([130, 60], &more, &tube);
        world.run((64.0 / speed) as u32).assert_sound();
        within(world.amount_in(Shape::rect(96, 20, 22, 20), named(&world, "fume")) as f32, 0.995 * 1560.0, 1560.0);
    }
}

#[test]
fn a_lake_that_freezes_slowly_becomes_one_sheet_and_no_floes() {
    let mut world = game(
        "size = [100, 70]\nsettings = {ambient = -20}\nfill = [{material = 'water', rect = [1, 40, 98, 29], temperature = 8}]",
    );
    assert!(events(&mut world, 75_000).iter().all(|event| event.kind != EventKind::Detached));
    assert!((2..98).all(|x| world.cell([x, 40]).material == named(&world, "ice")));
}

#[test]
fn steam_leaves_a_boiler_through_its_spout() {
    for spout in [[88, 106, 4, 6], [65, 100, 4, 4]] {
        let mut world = game(&format!(
            "size = [160, 160]\n{STOVE}fill = [{{material = 'wall', rect = [44, 100, 48, 59]}},
            {{material = 'air', rect = [48, 104, 40, 45]}}, {{material = 'air', rect = {spout:?}}},
            {{material = 'water', rect = [48, 135, 40, 14], temperature = 95}},
            {{material = 'stove', rect = [48, 149, 40, 10], temperature = 1200}}]"
        ));
        let steam = named(&world, "steam");
        within(world.run(1500).amount_in(Shape::rect(1, 1, 158, 99), steam) as f32, 20.0, 560.0);
    }
}
