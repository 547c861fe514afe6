//! Receipts, paint that displaces, holds, pins and the eraser.

use siltwater::{Body, Edit, EventKind, Mask, MaterialId as M, MemoryStore, Pose, Shape, World};
use siltwater_tests::{Chance, Probe, world};

use crate::{endless, events, game, id, named, near, now, scene, within};

#[test]
fn a_receipt_keeps_an_inventory_without_measuring() {
    let mut world = game("size = [80, 60]\nfill = [{material = 'rock', rect = [1, 30, 78, 29]}]");
    let [rock, gravel] = ["rock", "gravel"].map(|name| named(&world, name));
    let hole = Shape::rect(30, 25, 10, 10);
    world.edit(&[Edit::dig(hole, 5.0), Edit::scoop(hole, gravel)]).unwrap();
    assert_eq!(Vec::from_iter(world.receipt().iter()), [(gravel, 50.0, 50.0), (rock, 0.0, 50.0)]);
    world.edit(&[Edit::build(rock, Shape::rect(28, 28, 4, 4))]).unwrap();
    assert_eq!(Vec::from_iter(world.receipt().iter()), [(rock, 12.0, 0.0)]);
    assert!(world.edit(&[Edit::dig(hole, -1.0)]).is_err() && world.receipt().iter().next().is_none());
}

#[test]
fn a_scoop_takes_the_chips_that_a_pick_knocks_off_a_boulder() {
    let mut world = game("size = [80, 60]\nbody = [{rect = [30, 39, 20, 20], material = 'rock'}]");
    let hole = Shape::rect(28, 37, 7, 7);
    world.run(50).edit(&[Edit::dig(hole, 5.0), Edit::scoop(hole, None)]).unwrap();
    assert_eq!(world.receipt().removed(named(&world, "gravel")), 25.0);
}

#[test]
fn building_under_water_raises_the_level_calmly_and_loses_nothing() {
    for depth in [20, 60, 150] {
        let mut world = game(&format!(
            "size = [102, 200]\nfill = [{{material = 'water', rect = [1, {}, 100, {depth}]}},
            {{material = 'rock', rect = [30, 189, 30, 10], displace = true, step = 100}}]",
            199 - depth
        ));
        let fastest = (0..600).map(|_| world.run(1).top_speed()).fold(0.0, f32::max);
        assert_eq!((world.account(M::WATER).removed, now(&world, "rock")), (0.0, 300.0));
        within(fastest, 0.0, 0.25);
        near(world.run(3000).extent(M::WATER, 1)[0], (199 - depth) as f32 - 2.5, 0.1);
    }
}

#[test]
fn displaced_water_stays_on_its_side_of_a_dam() {
    let mut world = world([100, 80], &[(M::WATER, [1, 30, 49, 49]), (M::WALL, [50, 10, 2, 69])]);
    world.edit(&[Edit::displace(M::WALL, Shape::rect(40, 60, 22, 6))]).unwrap();
    assert_eq!(world.receipt().added(M::WALL), 120.0);
    assert_eq!(world.run(500).amount(M::WATER, |[x, _]| x < 50.0), 49.0 * 49.0);
}

#[test]
fn nothing_is_built_where_the_water_has_nowhere_to_go() {
    let mut world = world([40, 40], &[(M::WATER, [1, 1, 38, 38]), (M::AIR, [1, 1, 7, 1])]);
    world.edit(&[Edit::build(M::WALL, Shape::rect(20, 20, 5, 5))]).unwrap();
    assert_eq!(Vec::from_iter(world.receipt().iter()), [(M::WALL, 7.0, 0.0)]);
    within(world.run(200).top_speed(), 0.0, 0.1);
}

#[test]
fn paint_that_displaces_removes_no_liquid_and_no_grain() {
    let mut chance = Chance(11);
    let loose = [M::WATER, M::OIL, M::SAND, M::DIRT, M::LEAF];
    let mut world =
        world([150, 150], &[(M::SAND, [1, 125, 148, 24]), (M::WATER, [1, 85, 148, 40]), (M::OIL, [1, 80, 148, 5])]);
    for _ in 0..120 {
        let [x, y, to_x, to_y] = [0; 4].map(|_| chance.between(60.0, 150.0));
        let shape = Shape::line([x - 30.0, y], [(x + to_x) / 2.0 - 30.0, (y + to_y) / 2.0], chance.between(0.8, 4.0));
        let material = if chance.between(0.0, 1.0) < 0.2 { M::WALL } else { chance.pick(&loose) };
        world.edit(&[chance.pick(&[Edit::build, Edit::displace])(material, shape)]).unwrap();
        assert!(loose.iter().all(|&id| world.receipt().removed(id) == 0.0));
        world.run(chance.pick(&[0, 1, 2, 15])).assert_sound();
    }
}

/// Draws a U in the sky, a dab in every fourth step.
fn draw_basin(world: &mut World, material: M, keep: fn(Shape) -> Edit) {
    let point = |nth: i32| [40.0 + 2.0 * (nth - 12).clamp(0, 20) as f32, 20.0 + 2.0 * nth.min(12).min(44 - nth) as f32];
    for nth in 0..44 {
        let dab = Shape::line(point(nth), point(nth + 1), 1.6);
        world.edit(&[Edit::hold(dab), keep(dab), Edit::displace(material, dab)]).unwrap();
        world.run(4);
    }
}

#[test]
fn a_stroke_that_is_held_falls_as_one_piece() {
    for name in ["rock", "wood"] {
        let mut world = game("size = [120, 100]");
        let material = named(&world, name);
        draw_basin(&mut world, material, Edit::hold);
        let (drawn, centre) = (now(&world, name), world.centre(material));
        let mut resumed = World::from_snapshot(&world.snapshot().unwrap()[..], u64::MAX).unwrap();
        assert_eq!(world.run(100).centre(material), centre);
        assert_eq!(resumed.run(100).hash(), world.hash());
        world.edit(&[Edit::release(world.bounds().into())]).unwrap();
        let all = events(&mut world, 600);
        let [piece] = Vec::from_iter(all.iter().filter(|event| event.kind == EventKind::Detached))[..] else {
            panic!("{name}")
        };
        assert_eq!((piece.cells as f32, piece.material), (drawn, Some(material)));
        assert_eq!(world.bodies().count(), 1);
        near(world.extent(material, 1)[1], 98.5, 0.6);
        world.assert_sound();
    }
}

#[test]
fn a_pinned_basin_holds_water_until_its_pins_are_erased() {
    for name in ["rock", "metal"] {
        let mut world = game("size = [120, 100]");
        let material = named(&world, name);
        draw_basin(&mut world, material, Edit::pin);
        world
            .edit(&[Edit::release(world.bounds().into()), Edit::paint(M::WATER, Shape::rect(46, 25, 28, 12))])
            .unwrap();
        assert!(world.sleeps_within(6000), "{name}");
        near(world.amount(M::WATER, |[_, y]| y < 45.0), 336.0, 1.0);
        world.edit(&[Edit::erase(world.bounds().into())]).unwrap();
        world.fill(material, [40, 38, 20, 8]);
        near(world.run(600).extent(material, 1)[1], 98.5, 0.6);
    }
}

#[test]
fn a_pin_leaves_and_returns_with_its_chunk() {
    let (mut map, mut world) = endless::start(MemoryStore::default());
    let (rock, slab) = (named(&world, "rock"), Shape::rect(200, 100, 20, 6));
    world.edit(&[Edit::pin(slab), Edit::paint(rock, slab)]).unwrap();
    for by in [9, -9] {
        map.scroll(world.run(10), [by, 0]).unwrap();
    }
    world.edit(&[Edit::dig(Shape::rect(200, 100, 2, 6), 5.0)]).unwrap();
    assert_eq!((world.run(100).amount_in(slab, rock), world.bodies().count()), (108.0, 0));
}

#[test]
fn erasing_everything_leaves_nothing() {
    for name in ["aquarium", "volcano", "joints", "planet", "mill"] {
        let mut world = siltwater::Scene::built_in(name).unwrap().into_world();
        let everything = Edit::erase(world.bounds().into());
        world.run(301).edit(&[everything]).unwrap();
        assert!(world.ledger().iter().all(|(_, account)| account.now == 0.0), "{name}");
        assert_eq!(
            world.bodies().count() + world.fish().iter().len() + world.emitters().count() + world.joints().count(),
            0
        );
        world.run(20).assert_sound();
    }
}

#[test]
fn an_eraser_takes_only_what_it_meets() {
    let mut world = scene(
        "size = [100, 60]\nfill = [{material = 'water', rect = [1, 40, 98, 19]}]
        body = [{rect = [10, 5, 9, 9]}, {rect = [60, 5, 9, 9]}, {rect = [18, 20, 10, 4], material = 'wood'}]
        school = [{count = 5, rect = [2, 45, 15, 9]}, {count = 3, rect = [60, 45, 15, 9]}]
        drain = [{rect = [19, 30, 5, 2]}, {rect = [20, 34, 5, 2]}]",
    );
    world.edit(&[Edit::erase(Shape::rect(0, 10, 20, 50))]).unwrap();
    assert_eq!(Vec::from_iter(world.bodies().map(|body| body.id())), [id(1), id(2)]);
    assert_eq!((world.receipt().removed(M::WOOD), world.fish().iter().len(), world.emitters().count()), (8.0, 3, 1));
}

#[test]
fn a_body_of_matter_floats_burns_and_is_in_the_ledger() {
    let mut world = game("size = [100, 80]\nfill = [{material = 'water', rect = [1, 50, 98, 29]}]");
    let plank = Body::new(Mask::rect(30, 10).unwrap(), Pose::at([50.0, 40.0]));
    let error = world.add_body(plank.clone().with_material(M::SAND)).unwrap_err();
    assert!(error.to_string().contains("`sand` is neither"), "{error}");
    let plank = world.add_body(plank.with_material(M::WOOD)).unwrap();
    assert_eq!(
        (world.receipt().added(M::WOOD), world.body(plank).unwrap().materials()),
        (300.0, vec![(M::WOOD, 300.0)])
    );
    near(world.run(3000).body(plank).unwrap().buoyancy().submerged_fraction, 0.3, 0.04);
    world.edit(&[Edit::heat(Shape::rect(1, 1, 98, 46), 600.0)]).unwrap();
    assert!(now(world.run(1500), "wood") < 280.0);
    world.assert_sound();
}

#[test]
fn seeds_that_are_sown_side_by_side_stay_particles_and_sprout() {
    let mut world =
        scene("size = [60, 30]\nreaction = [{between = ['seed', 'water'], gives = ['root', 'air'], chance = 0.1}]");
    for x in 20..40 {
        world.run(3).fill(M::SEED, [x, 28, 1, 1]);
    }
    assert_eq!(world.run(50).bodies().count(), 0);
    world.fill(M::WATER, [1, 20, 58, 8]);
    assert_eq!(now(world.run(1000), "root"), 20.0);
}

#[test]
fn the_bytes_of_a_host_go_with_checkpoints_snapshots_and_maps() {
    let store = std::sync::Arc::new(MemoryStore::default());
    let (mut map, mut world) = endless::start(store.clone());
    let bytes = Vec::from_iter((0..200_000).map(|nth| (nth % 251) as u8));
    let hash = world.hash();
    world.set_user_data(&bytes[..]);
    assert_eq!(world.hash(), hash);
    let checkpoint = world.checkpoint();
    world.set_user_data("later");
    world.rewind(&checkpoint);
    map.scroll(&mut world, [1, 0]).unwrap();
    map.save(&mut world).unwrap().write().unwrap();
    let opened = siltwater::Map::new(endless::hills, store).open().unwrap().unwrap();
    let loaded = World::from_snapshot(&checkpoint.snapshot().unwrap()[..], u64::MAX).unwrap();
    assert!([&world, &opened, &loaded].iter().all(|world| world.user_data() == bytes));
}

#[test]
fn what_is_cut_from_its_pin_does_not_stay_in_the_sky() {
    for name in ["rock", "wood"] {
        let mut world = game("size = [60, 60]");
        let (material, pin) = (named(&world, name), Shape::rect(10, 10, 2, 2));
        world.edit(&[Edit::pin(pin), Edit::paint(material, Shape::rect(10, 10, 30, 4))]).unwrap();
        world.run(50).edit(&[Edit::erase(Shape::rect(26, 8, 2, 8))]).unwrap();
        near(world.run(500).amount(material, |[_, y]| y < 20.0), 64.0, 0.0);
        world.edit(&[Edit::erase(pin)]).unwrap();
        near(world.run(500).amount(material, |[_, y]| y < 20.0), 0.0, 0.0);
    }
}

#[test]
fn building_puts_no_rock_inside_a_body() {
    let mut world = game("size = [40, 60]\nbody = [{material = 'wood', rect = [10, 55, 16, 4]}]");
    let rock = named(&world, "rock");
    world.run(20).edit(&[Edit::build(rock, Shape::rect(12, 52, 6, 7))]).unwrap();
    assert_eq!(world.receipt().added(rock), 18.0);
}
