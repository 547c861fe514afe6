//! Liquid in the ground.

use siltwater::{Edit, Emitter, MaterialId as M, Rect, Scene, Shape, View, World};
use siltwater_tests::silt::{dam_flow, soaking};
use siltwater_tests::{Chance, Probe, churn};

use crate::{filled, in_pores, named, near, now, spread, within};

fn soak(world: &mut World, saturation: f32) {
    let [width, height] = world.size();
    world.edit(&[Edit::soak(Shape::rect(0, 0, width, height), saturation)]).unwrap();
}

#[test]
fn a_puddle_does_not_lie_on_dry_sand_and_leaves_it_dark() {
    let mut world = filled([100, 100], "", &[("sand", [1, 50, 98, 49]), ("water", [30, 30, 40, 15])]);
    let red = |world: &World| {
        let mut pixels = [0; 4 * 40];
        world.render(View::Material, Rect::new(30, 53, 40, 1), &mut pixels).unwrap();
        pixels.iter().step_by(4).map(|&red| f32::from(red)).sum::<f32>()
    };
    let dry = red(&world);
    within(in_pores(world.run(6000)) as f32, 599.0, 600.0);
    within(red(&world) / dry, 0.6, 0.9);
    assert!((0..40).any(|_| world.run(1000).stats().seeping_chunks == 0));
    world.assert_sound();
}

#[test]
fn a_dam_leaks_as_dupuit_says() {
    let [flow, dupuit] = dam_flow(40);
    near(flow / dupuit, 1.0, 0.05);
}

#[test]
fn sand_soaks_as_green_and_ampt_say() {
    soaking([1000, 4000, 8000]).into_iter().for_each(|[depth, theory]| near(depth / theory, 1.0, 0.1));
}

#[test]
fn a_well_fills_to_the_level_of_a_lake_also_under_oil() {
    for cover in ["water", "oil"] {
        let ground =
            [("water", [1, 20, 58, 39]), (cover, [1, 20, 58, 3]), ("sand", [30, 50, 49, 9]), ("wall", [59, 5, 2, 48])];
        let mut world = filled([80, 60], "", &ground);
        let level = |world: &World, x: f32| {
            let weight = |liquid: M| world.amount(liquid, |at| at[0] == x && at[1] < 50.0);
            weight(M::WATER) + 0.8 * weight(M::OIL)
        };
        near(level(world.run(60_000), 70.5), level(&world, 45.5), 1.0);
        world.assert_sound();
    }
}

#[test]
fn a_lake_that_is_painted_over_dunes_keeps_its_level_and_sleeps() {
    let mut world = filled([300, 100], "", &[("water", [1, 30, 298, 69])]);
    [60.0, 150.0, 240.0].into_iter().for_each(|x| world.paint(M::SAND, Shape::circle([x, 220.0], 130.0)).unwrap());
    assert!(world.sleeps_within(1200));
    near(world.run(10_000).amount(M::WATER, |[_, y]| y < 31.0), 298.0, 10.0);
    assert!(world.is_at_rest() && world.stats().seeping_chunks == 0);
}

#[test]
fn the_pores_of_a_thin_bed_do_not_ring_for_ever() {
    let mut world = filled([60, 80], "", &[("water", [1, 30, 58, 49]), ("sand", [25, 8, 10, 8])]);
    assert!(world.sleeps_within(12_000));
    assert_eq!(world.run(1000).stats().seeping_chunks, 0);
    near(in_pores(&world) as f32, 80.0 * 0.35, 1.0);
}

#[test]
fn soaked_ground_does_not_pump_water_up_the_side_of_a_crate() {
    let crate_in_a_pit = "body = [{rect = [22, 27, 10, 10], angle = 0.7, density = 3}]";
    let mut world = filled([60, 50], crate_in_a_pit, &[("water", [1, 29, 58, 20]), ("dirt", [1, 30, 58, 19])]);
    assert!(world.run(600).sleeps_within(10_000));
    assert!(world.run(3000).is_at_rest());
}

#[test]
fn seeping_water_carries_its_heat_and_its_value() {
    let more = "settings.cooling = 0\nmaterials.sandstone = {like = 'sand', phase = 'terrain', porosity = 0.35}";
    let mut world = filled([40, 80], more, &[("sandstone", [1, 40, 38, 20]), ("wall", [1, 60, 38, 19])]);
    world.edit(&[Edit::paint(M::WATER, Shape::rect(1, 25, 38, 15)).with_temperature(80.0).with_value(5.0)]).unwrap();
    within(world.run(6000).cell([20, 42]).temperature, 35.0, 80.0);
    world.edit(&[Edit::scoop(Shape::rect(1, 1, 38, 39), M::WATER)]).unwrap();
    world.fill(M::AIR, [18, 60, 2, 19]);
    let spring = world.run(1000).cells().find(|(place, cell)| place[1] > 60 && cell.material == M::WATER);
    near(spring.unwrap().1.value, 5.0, 0.01);
}

#[test]
fn damp_sand_stands_in_a_wall_and_soaked_dirt_slumps() {
    let run_out = |material: &str, saturation: f32| {
        let mut world = filled([120, 40], "", &[(material, [1, 19, 20, 20])]);
        soak(&mut world, saturation);
        let grains = named(&world, material);
        world.run(1500).extent(grains, 0)[1] - 21.0
    };
    within(run_out("sand", 0.2), -1.0, 3.0);
    within(run_out("sand", 0.0), 15.0, 40.0);
    within(run_out("dirt", 1.0) - run_out("dirt", 0.4), 8.0, 60.0);
}

#[test]
fn wet_fuel_does_not_catch_until_it_has_dried() {
    let left = |fuel: &str, saturation: f32, until: u32| {
        let torch = format!("source = [{{material = 'fire', rect = [20, 49, 10, 2], rate = 2, until = {until}}}]");
        let mut world = filled([60, 60], &torch, &[(fuel, [1, 51, 58, 8])]);
        soak(&mut world, saturation);
        world.run(until + 1500).assert_sound();
        now(&world, fuel) / (58.0 * 8.0)
    };
    for fuel in ["leaf", "gunpowder"] {
        within(left(fuel, 0.0, 16), 0.0, 0.5);
        assert_eq!(left(fuel, 0.9, 16), 1.0, "{fuel}");
    }
    within(left("leaf", 0.3, 3000), 0.0, 0.9);
}

#[test]
fn heat_dries_damp_ground_into_steam() {
    let mut world = filled([40, 60], "", &[("sand", [1, 49, 38, 10])]);
    soak(&mut world, 0.2);
    let before = in_pores(&world);
    world.edit(&[Edit::heat(Shape::rect(1, 49, 38, 10), 400.0)]).unwrap();
    assert_eq!(in_pores(world.run(12)), 0.0);
    near(now(&world, "steam") + now(&world, "water"), before as f32, 1e-3);
}

#[test]
fn nothing_evaporates_unless_the_host_sets_a_rate() {
    for rate in [0.0, 1e-4] {
        let mut world = filled(
            [200, 60],
            "",
            &[("water", [1, 49, 100, 10]), ("wall", [101, 30, 2, 29]), ("sand", [103, 49, 96, 10])],
        );
        soak(&mut world, 0.2);
        world.set("evaporation", rate).unwrap();
        let depths = &world.run(10_000).heights(M::WATER)[1..101];
        near(depths[50], 10.0 - 1e4 * rate as f32, 0.15);
        within(spread(depths), 0.0, 0.15);
        assert_eq!([49, 58].map(|y| world.cell([150, y]).moisture > 0.0), [rate == 0.0, true]);
        world.assert_sound();
    }
}

#[test]
fn pores_that_the_solver_cannot_handle_are_refused_with_their_range() {
    for (line, range) in
        [("porosity = 1.2", "0 to 1"), ("porosity = -0.1", "0 to 1"), ("permeability = 0.5", "0 to 0.01")]
    {
        let error = Scene::parse(&format!("size = [9, 9]\n[materials.sand]\n{line}")).unwrap_err().to_string();
        assert!(error.starts_with("line 3") && error.contains(range), "{error}");
    }
}

#[test]
fn soaking_drying_scouring_and_growth_keep_the_ledger_and_one_hash() {
    for seed in 0..4 {
        let mut chance = Chance(seed);
        let mut world = filled(
            [150, 100],
            "settings.evaporation = 0.0002",
            &[("soil", [1, 85, 148, 14]), ("dirt", [1, 75, 148, 10])],
        );
        let materials =
            ["water", "sand", "dirt", "water", "leaf", "gravel", "oil", "splinters"].map(|name| named(&world, name));
        soak(&mut world, 0.5);
        (1..14).for_each(|nth| world.fill(M::SEED, [10 * nth, 74, 1, 1]));
        world
            .run(1200)
            .add_emitter(Emitter::source(M::WATER, Shape::rect(2, 60, 2, 6), 1.0).with_velocity([0.3, 0.0]))
            .unwrap();
        churn(&mut world, &materials, 12, &mut chance);
        let mut twin = World::from_snapshot(&world.snapshot().unwrap()[..], u64::MAX).unwrap();
        for _ in 0..8 {
            let area = Shape::circle([chance.between(0.0, 150.0), 75.0], 12.0);
            let edits = [
                Edit::heat(area, 700.0),
                Edit::soak(area, 1.0),
                Edit::dig(area, 3.0),
                Edit::blast(chance.point(&world), 25.0, 4.0),
            ];
            let edit = chance.pick(&edits);
            twin.set_threads(chance.pick(&[2, 3])).unwrap();
            for world in [&mut world, &mut twin] {
                world.edit(&[edit]).unwrap();
                world.run(150).assert_sound();
            }
            assert_eq!(twin.hash(), world.hash(), "seed {seed}");
            twin = World::from_snapshot(&twin.snapshot().unwrap()[..], u64::MAX).unwrap();
        }
        assert!(world.account(named(&world, "taproot")).added > 10.0 && world.account(M::WATER).removed > 10.0);
    }
}

#[test]
fn a_sea_sleeps_while_it_fills_its_beach_and_keeps_the_pressure_of_its_depth() {
    let mut world = filled([200, 260], "", &[("water", [1, 20, 198, 100]), ("sand", [1, 120, 198, 139])]);
    let awake = (0..600).filter(|_| world.run(10).stats().awake_chunks > 0).count();
    let depth = world.amount(M::WATER, |[x, y]| (100.0..101.0).contains(&x) && y < 120.0);
    assert!(awake < 30 && depth < 90.0, "awake {awake} times, {depth} deep");
    near(world.cell([100, 119]).pressure / siltwater_tests::GRAVITY, depth - 0.5, 0.5);
    world.set("sleep", 0.0).unwrap();
    assert!((0..100).all(|_| world.run(2).top_speed() < 0.005));
    world.assert_sound();
}

#[test]
fn a_long_flooded_tunnel_soaks_its_floor_from_the_shaft_at_its_far_end() {
    let fills = [
        ("wall", [1, 1, 598, 88]),
        ("air", [1, 1, 40, 9]),
        ("water", [1, 10, 40, 60]),
        ("water", [1, 60, 598, 10]),
        ("sand", [560, 70, 20, 19]),
    ];
    let mut world = filled([600, 90], "", &fills);
    assert!(world.run(3000).cell([570, 88]).moisture > 0.34 && world.cell([570, 60]).fill > 0.99);
    assert!(world.sleeps_within(2400));
}
