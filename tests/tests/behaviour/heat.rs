//! Temperature, changes of state, and the host's own value.

use siltwater::{Edit, Emitter, EventKind, Lanes, Map, MaterialId as M, MemoryStore, Plot, Scene, Shape, World};
use siltwater_tests::{Probe, heat};

use crate::{events, fills, game, named, near, now, scene, within};

#[test]
fn the_halves_of_a_rod_follow_the_error_function() {
    for (diffusivity, steps) in [(0.5, 400), (0.1, 200), (0.1, 6000), (0.01, 3000), (0.002, 20_000)] {
        for [_, found, exact] in heat::rod_profile(heat::rod(diffusivity).run(steps), diffusivity) {
            near(found, exact, 1.0);
        }
    }
}

#[test]
fn heat_crosses_from_one_chunk_to_the_next_where_they_alone_differ() {
    let mut world = scene("size = [200, 10]\n[settings]\ncooling = 0.0\n[materials.wall]\ndiffusivity = 0.1");
    world.edit(&[Edit::paint(M::WALL, Shape::rect(1, 1, 63, 8)).with_temperature(120.0)]).unwrap();
    assert!(world.sleeps_within(100) && world.cell([1, 1]).temperature == 120.0);
    world.fill(M::WALL, [64, 1, 135, 8]);
    near(world.run(1000).cell([63, 4]).temperature + world.cell([64, 4]).temperature, 140.0, 0.5);
    within(world.cell([70, 4]).temperature, 45.0, 60.0);
}

#[test]
fn a_closed_world_without_cooling_keeps_its_heat() {
    let mut world = heat::melting_pot();
    let before = heat::total_heat(&world);
    for _ in 0..8 {
        near((heat::total_heat(world.run(500)) / before) as f32, 1.0, 2e-4);
    }
    assert!(world.cells().all(|(_, cell)| cell.material != M::OIL || cell.temperature != 60.0));
    world.assert_sound();
}

#[test]
fn a_hot_block_cools_to_the_ambient_and_is_forgotten() {
    let mut world = scene(&format!(
        "size = [40, 40]\n[settings]\ncooling = 0.002\n{}temperature = 500",
        fills(&[("wall", [9, 9, 2, 2])])
    ));
    near(world.run(256).cell([9, 9]).temperature, 20.0 + 480.0 * (-2.0 * 0.002 * 256.0_f32).exp(), 45.0);
    assert_eq!((world.stats().awake_cells, world.stats().cooling_chunks), (0, 1));
    assert_eq!((world.run(6000).cell([9, 9]).temperature, world.stats().cooling_chunks), (20.0, 0));
    assert!(world.has_heat() && world.chunks().all(|chunk| chunk.heat().is_none()));
}

#[test]
fn a_world_without_heat_has_none_of_its_planes() {
    let mut world = game(&format!(
        "size = [130, 70]\n{}",
        fills(&[("rock", [1, 60, 128, 9]), ("water", [9, 9, 30, 30]), ("sand", [70, 9, 9, 9])])
    ));
    assert!(!world.run(300).has_heat());
    assert!(world.chunks().all(|chunk| chunk.heat().or(chunk.values()).is_none() && chunk.gases().count() == 0));
}

#[test]
fn heat_and_the_hosts_value_go_through_flight_bodies_and_debris() {
    let mut world =
        game(&format!("size = [200, 200]\n[settings]\ncooling = 0.0\n{}", fills(&[("rock", [1, 20, 60, 8])])));
    let (rock, gravel) = (named(&world, "rock"), named(&world, "gravel"));
    let beam = Shape::rect(1, 20, 60, 8);
    world.edit(&[Edit::heat(beam, 200.0), Edit::mark(beam, 7.0), Edit::dig(Shape::rect(10, 19, 4, 10), 9.0)]).unwrap();
    let jet = Emitter::source(M::SAND, Shape::rect(150, 150, 2, 2), 0.2).with_velocity([0.1, -1.0]);
    world.add_emitter(jet.with_temperature(70.0).with_value(-3.5).until(100)).unwrap();
    for steps in [30, 60, 900] {
        let loose =
            Vec::from_iter(world.run(steps).loose_matter().map(|one| (one.material, one.temperature, one.value)));
        assert!(loose.iter().any(|one| one.0 == rock) && (steps > 100 || loose.iter().any(|one| one.0 == M::SAND)));
        for (material, temperature, value) in
            world.cells().map(|(_, cell)| (cell.material, cell.temperature, cell.value)).chain(loose)
        {
            let expected = if [rock, gravel].contains(&material) { (220.0, 7.0) } else { (70.0, -3.5) };
            assert_eq!((temperature, value), expected);
        }
    }
}

#[test]
fn dye_mixes_in_water_and_none_is_lost() {
    let mut world = scene(&format!(
        "size = [140, 70]\n{}value = 8\n{}",
        fills(&[("water", [1, 9, 30, 60])]),
        fills(&[("water", [31, 50, 108, 19])])
    ));
    let cells = Vec::from_iter(world.run(1500).cells().map(|(_, cell)| (cell.fill, cell.value)));
    let all = cells.iter().copied().chain(world.loose_matter().map(|one| (one.fill, one.value)));
    near(all.map(|(fill, value)| fill * value).sum::<f32>() / (8.0 * 1800.0), 1.0, 1e-3);
    assert!(cells.iter().all(|cell| (-1e-3..=8.001).contains(&cell.1)) && !world.has_heat());
    assert!(cells.iter().filter(|cell| (1.0..7.0).contains(&cell.1)).count() > 200);
}

#[test]
fn ice_and_snow_melt_into_as_much_water() {
    let text = fills(&[("ice", [5, 31, 6, 8]), ("snow", [30, 33, 6, 6]), ("ice", [50, 10, 6, 6])]);
    let mut world = game(&format!("size = [70, 40]\n[settings]\nambient = 80\ncooling = 0.002\n{text}"));
    assert_eq!((world.run(40).cell([5, 31]).temperature, now(&world, "water"), world.bodies().count()), (0.0, 0.0, 1));
    assert!(
        events(&mut world, 12_000)
            .iter()
            .any(|event| event.kind == EventKind::Changed && event.product == Some(M::WATER))
    );
    assert_eq!(["ice", "snow", "water"].map(|name| now(&world, name)), [0.0, 0.0, 120.0]);
    world.assert_sound();
}

#[test]
fn a_pond_freezes_from_the_top_when_the_air_turns_cold() {
    let mut world = game(&format!("size = [60, 40]\n{}", fills(&[("water", [1, 20, 58, 19])])));
    assert!(world.sleeps_within(2000));
    world.set("ambient", -60.0).unwrap();
    world.set("cooling", 0.003).unwrap();
    let ice = named(world.run(3000), "ice");
    assert!(
        (1..59)
            .all(|x| (19..22).any(|y| world.cell([x, y]).material == ice) && world.cell([x, 36]).material == M::WATER)
    );
    near(["ice", "snow", "water"].map(|name| now(&world, name)).iter().sum(), 58.0 * 19.0, 2.0);
}

#[test]
fn water_boils_at_its_point_and_rains_back_from_a_lid() {
    let mut world = game(&format!("size = [60, 60]\n{}", fills(&[("wall", [1, 1, 58, 1]), ("water", [1, 50, 58, 9])])));
    for _ in 0..40 {
        world.edit(&[Edit::heat(Shape::rect(1, 57, 58, 2), 30.0)]).unwrap();
        // Its own weight and its steam raise the point.
        let point = 100.0 * (1.0 + (world.run(8).air_pressure([30, 10]) + 0.05) / 0.27).powf(0.25);
        assert!(world.cells().all(|(_, cell)| cell.temperature <= point));
        assert_eq!(now(&world, "water") + now(&world, "steam"), 522.0);
    }
    assert!(now(&world, "steam") > 30.0);
    // It overturns for as long as it is hot.
    assert!(world.sleeps_within(100_000));
    near(now(&world, "water"), 522.0, 0.01);
}

#[test]
fn a_lake_of_lava_in_rock_sleeps_and_stays_molten() {
    for top in [20, 1] {
        let mut world = game(&format!(
            "size = [160, 100]\n{}",
            fills(&[("rock", [1, top, 158, 99 - top]), ("lava", [30, 20, 100, 40])])
        ));
        assert!(world.sleeps_within(1500));
        assert!((0..100).all(|_| world.run(100).stats().awake_cells == 0));
        assert!(now(&world, "lava") == 4000.0 && world.cell([80, 61]).temperature > 300.0);
    }
}

#[test]
fn a_volcano_gives_one_hash_on_any_threads_and_lanes_and_across_snapshots_and_rewinds() {
    let [mut plain, mut other] = [0, 1].map(|_| Scene::built_in("volcano").unwrap().into_world());
    let acid = Edit::paint(named(&plain, "acid"), Shape::rect(430, 190, 9, 9)).with_value(2.0);
    let lava = Edit::paint(named(&plain, "lava"), Shape::rect(236, 190, 70, 4));
    [&mut plain, &mut other].into_iter().for_each(|world| world.edit(&[acid, lava]).unwrap());
    for round in 0..12 {
        let checkpoint = other.run(33).checkpoint();
        other.run(9).rewind(&checkpoint);
        other = World::from_snapshot(&other.run(30).snapshot().unwrap()[..], 1 << 30).unwrap();
        other.set_threads(3).unwrap();
        other.set_lanes([Lanes::Scalar, Lanes::Portable, Lanes::Auto][round % 3]);
        assert_eq!(other.run(40).hash(), plain.run(103).hash(), "round {round}");
        assert_eq!(other.hash(), plain.hash());
        plain.assert_sound();
    }
    assert!(
        ["timber", "leaf", "gunpowder", "acid", "lava", "steam"]
            .iter()
            .all(|name| plain.account(named(&plain, name)).removed > 0.0)
    );
}

#[test]
fn heat_gas_and_what_they_are_doing_leave_and_return_with_their_chunks() {
    let (mut world, mut map) = (game("size = [192, 192]"), Map::new(|_: &mut Plot| (), MemoryStore::default()));
    map.start(&mut world, [0, 0]).unwrap();
    let paint = |name: &str, x: i32, y: i32| Edit::paint(named(&world, name), Shape::rect(x, y, 6, 6)).with_value(4.0);
    let all = [
        paint("wall", 70, 110).with_temperature(300.0),
        paint("smoke", 80, 110),
        paint("rock", 100, 70).with_temperature(99.0),
    ];
    let jet =
        Emitter::source(M::SAND, Shape::rect(90, 120, 1, 1), 0.5).with_velocity([0.0, -0.6]).with_temperature(70.0);
    world.edit(&all).and(world.add_emitter(jet)).unwrap();
    let read = |world: &World| {
        let mut loose = Vec::from_iter(world.loose_matter().map(|one| [one.temperature, one.value].map(f32::to_bits)));
        loose.sort_unstable();
        (world.cell([70, 110]), Vec::from_iter(world.gases()), loose)
    };
    let before = read(world.run(24));
    map.scroll(&mut world, [5, 0]).unwrap();
    assert!(world.run(100).gases().count() == 0 && world.account(named(&world, "smoke")).stored > 30.0);
    map.scroll(&mut world, [-5, 0]).unwrap();
    assert!(read(&world) == before && before.2.len() > 40);
    assert!(world.run(80).cell([70, 110]).temperature < before.0.temperature && now(&world, "smoke") < 32.0);
    assert!(world.loose_matter().all(|one| one.temperature > 60.0));
    world.assert_sound();
}

#[test]
fn wrong_heat_is_refused_with_its_line() {
    let faults = [
        ("[[fill]]\nmaterial = 'sand'\nrect = [1, 1, 2, 2]\ntemperature = nan", 5, "finite"),
        ("[[source]]\nmaterial = 'sand'\nrect = [1, 1, 2, 2]\nrate = 1\ntemperature = -inf", 6, "finite"),
        ("[settings]\nambient = inf", 3, "finite"),
        ("[materials.sand]\nmelts = { at = 900, into = 'glas' }", 3, "glas"),
        ("[materials.sand]\nmelts = { at = 900, into = 'sand' }", 2, "itself"),
        ("[materials.sand]\nburns = { at = 90, chance = 0.1, flame = 'oil' }", 3, "must be a gas"),
        (
            "[materials.water]\nboils = { at = 0, into = 'oil' }\nfreezes = { at = 9, into = 'sand' }",
            2,
            "no temperature",
        ),
        ("[[reaction]]\nbetween = ['water', 'snad']\ngives = ['air', 'air']\nchance = 1", 3, "sand"),
        ("[[reaction]]\nbetween = ['water', 'sand']\ngives = ['air']\nchance = 1", 4, "two materials"),
        ("[[reaction]]\nbetween = ['water', 'sand']\ngives = ['air', 'air']\nchance = 1.5", 5, "from 0 to 1"),
    ];
    for (text, line, cause) in faults {
        let error = Scene::parse(&format!("size = [9, 9]\n{text}")).unwrap_err();
        assert!(error.line() == Some(line) && error.to_string().contains(cause), "{error}");
    }
    let paint = Edit::paint(M::SAND, Shape::rect(1, 1, 2, 2));
    for edit in [
        paint.with_temperature(f32::NAN),
        paint.with_value(f32::INFINITY),
        Edit::heat(Shape::rect(1, 1, 2, 2), f32::NAN),
    ] {
        assert!(World::new([9, 9]).unwrap().edit(&[edit]).is_err());
    }
}
