//! Digs and blasts, and all of broken ground together.

use siltwater::{Edit, EventKind, Lanes, MaterialId as M, Scene, Shape, World};
use siltwater_tests::{Chance, Probe};

use crate::{game, named, near, within};

fn ground(material: &str) -> World {
    game(&format!("size = [200, 160]\nfill = [{{material = '{material}', rect = [1, 100, 198, 59]}}]"))
}

#[test]
fn the_same_blast_digs_further_in_soil_than_in_rock_and_tells_what_it_broke() {
    for (material, debris, hardness) in [("rock", "gravel", 3.0), ("soil", "dirt", 1.0)] {
        let mut world = ground(material);
        let (material, debris) = (named(&world, material), named(&world, debris));
        world.edit(&[Edit::blast([100.0, 100.0], 30.0, 8.0)]).unwrap();
        let depth = (100..159).take_while(|&y| world.cell([100, y]).material != material).count();
        near(depth as f32, 30.0 * (1.0 - hardness / 8.0), 1.0);
        let event = world.run(1).events()[0];
        assert_eq!((event.kind, event.material, event.place), (EventKind::Broken, Some(material), Some([100, 100])));
        assert_eq!([world.account(material).removed, world.account(debris).now], [event.cells.into(); 2]);
        within(
            world.run(1500).amount_in(Shape::circle([100.0, 100.0], depth as f32), debris) as f32 / event.cells as f32,
            0.0,
            0.35,
        );
    }
}

#[test]
fn a_pick_breaks_only_what_is_soft_enough_and_leaves_the_debris() {
    let mut world = ground("soil");
    let rock = named(&world, "rock");
    world.fill(rock, [104, 100, 1, 59]);
    world.edit(&[Edit::dig(Shape::rect(90, 110, 20, 10), 2.0)]).unwrap();
    assert_eq!((world.amount_in(Shape::rect(90, 110, 14, 10), M::DIRT), world.account(M::DIRT).now), (140.0, 140.0));
    world.edit(&[Edit::dig(Shape::rect(90, 110, 20, 10), 3.0)]).unwrap();
    assert_eq!((world.account(M::DIRT).now, world.account(rock).removed), (190.0, 10.0));
}

#[test]
fn a_blast_is_shielded_by_what_it_cannot_break() {
    let shields = [
        "fill = [{material = 'wall', rect = [100, 1, 1, 118]}]",
        "fill = [{material = 'granite', rect = [100, 1, 1, 118]}]",
    ];
    let bodies = [
        "fill = [{material = 'metal', rect = [100, 2, 3, 116]}]",
        "body = [{rects = [[100, 2, 3, 116]], kinematic = true}]",
    ];
    for (shield, x) in shields.into_iter().chain(bodies).flat_map(|shield| [(shield, 90.0), (shield, 100.0)]) {
        let mut world = game(&format!(
            "size = [200, 120]\ngravity = [0, 0]\nmaterials.granite = {{like = 'rock', hardness = 50}}\n{shield}"
        ));
        [70, 120].into_iter().for_each(|x| world.fill(M::SAND, [x, 50, 5, 20]));
        world.fill(named(&world, "soil"), [110, 1, 3, 40]);
        world.edit(&[Edit::blast([x - 0.01, 60.0], 80.0, 8.0)]).unwrap();
        assert_eq!(
            (world.run(4).amount_in(Shape::rect(120, 50, 5, 20), M::SAND), world.account(M::DIRT).added),
            (100.0, 0.0),
            "{shield}"
        );
        assert!(world.amount_in(Shape::rect(70, 50, 5, 20), M::SAND) < 20.0, "{shield}");
    }
}

#[test]
fn a_blast_four_times_as_strong_throws_sand_over_twice_as_far() {
    let [weak, strong] = [1.5, 6.0].map(|strength| {
        let mut world = game("size = [3000, 900]\nfill = [{material = 'sand', rect = [1400, 860, 200, 39]}]");
        world.edit(&[Edit::blast([1500.0, 865.0], 25.0, strength)]).unwrap();
        let [left, right] = world.run(1500).extent(M::SAND, 0);
        (right - left) / 2.0
    });
    assert!(strong > 4.0 * weak, "{weak} and {strong}");
}

#[test]
fn a_blast_splits_a_fallen_piece_and_throws_the_halves_apart() {
    let mut world = game("size = [300, 100]\nfill = [{material = 'timber', rect = [100, 80, 100, 8]}]");
    world.run(400).edit(&[Edit::blast([150.0, 95.0], 20.0, 5.0)]).unwrap();
    let speeds =
        Vec::from_iter(world.bodies().map(|body| body.pose().velocity[0] * (body.pose().position[0] - 150.0).signum()));
    assert!(speeds.len() == 2 && speeds.iter().all(|&speed| speed > 0.05), "{speeds:?}");
    world.run(600).assert_sound();
    assert_eq!(world.account(named(&world, "splinters")).now + world.account(named(&world, "timber")).now, 800.0);
}

#[test]
fn a_blast_out_of_range_is_refused_or_clipped_and_loses_nothing() {
    let mut world = ground("soil");
    let hash = world.hash();
    let wrong = [
        ([f32::NAN, 9.0], 9.0, 9.0, "position"),
        ([9.0; 2], 1e30, 9.0, "radius"),
        ([9.0; 2], -1.0, 9.0, "radius"),
        ([9.0; 2], 9.0, f32::NAN, "strength"),
    ];
    for (at, radius, strength, cause) in wrong {
        assert!(world.edit(&[Edit::blast(at, radius, strength)]).unwrap_err().to_string().contains(cause));
    }
    world.edit(&[Edit::blast([-900.0, 1e6], 50.0, 9.0), Edit::blast([50.0, 120.0], 0.0, 9.0)]).unwrap();
    assert_eq!(world.hash(), hash);
    world.edit(&[Edit::blast([-10.0, 120.0], 40.0, 4.0)]).unwrap();
    within(world.account(M::DIRT).now as f32, 600.0, 850.0);
    world.edit(&[Edit::blast([-5e5, 3e5], 1e6, -1e6)]).unwrap();
    world.run(200).assert_sound();
    assert_eq!(world.account(M::DIRT).now, 198.0 * 59.0);
    for (table, cause) in [
        ("at = [nan, 5], radius = 3", "finite"),
        ("at = [5, 5], radius = 1e9", "radius"),
        ("at = [90, 5], radius = 3", "outside"),
    ] {
        let error = Scene::parse(&format!("size = [20, 20]\nblast = [{{{table}, strength = 1}}]")).unwrap_err();
        assert!(error.line() == Some(2) && error.to_string().contains(cause), "{error}");
    }
}

/// One random cut, blast, dig or piece of paint.
fn meddle(world: &mut World, chance: &mut Chance) {
    let ([x, y], size) = (chance.point(world), chance.between(3.0, 30.0));
    let material =
        named(world, chance.pick(&["rock", "soil", "timber", "ice", "wood", "metal", "water", "oil", "sand", "wall"]));
    let bar =
        chance.pick(&[Shape::rect(x as i32, y as i32 - 60, 2, 120), Shape::rect(x as i32 - 60, y as i32, 120, 3)]);
    let paint = Edit::paint(material, Shape::circle([x, y], size / 2.0)).with_fill(chance.pick(&[1.0, 1.0, 0.37]));
    let edits = [
        Edit::paint(M::AIR, bar),
        Edit::blast([x, y], size, chance.pick(&[2.0, 8.0, 40.0, -6.0])),
        Edit::dig(bar, 2.5),
        paint.with_velocity([chance.between(-3.0, 3.0), chance.between(-3.0, 3.0)]),
        Edit::impulse(Shape::circle([x, y], size), [1.0, -2.0]),
    ];
    world.edit(&[chance.pick(&edits)]).unwrap();
}

fn quarry() -> World {
    game(
        "size = [200, 150]
        fill = [{material = 'water', rect = [1, 100, 198, 49]}, {material = 'rock', rect = [1, 40, 70, 109]},
            {material = 'soil', rect = [150, 30, 49, 60]}, {material = 'timber', rect = [60, 45, 100, 6]},
            {material = 'ice', circle = [110, 15, 9], step = 150}]
        blast = [{step = 200, at = [110, 48], radius = 20, strength = 6}]
        dig = [{step = 230, circle = [20, 60, 9], strength = 6}]",
    )
}

#[test]
fn the_ledger_is_exact_through_any_cuts_blasts_landings_and_splits() {
    let rounds = std::env::var("SILTWATER_FUZZ_ROUNDS").map_or(8, |rounds| rounds.parse::<u64>().unwrap() / 500);
    let (mut bodies, mut flying) = (0, 0);
    for seed in 0..rounds {
        let (mut world, mut chance) = (quarry(), Chance(seed));
        world.set("stride", chance.pick(&[0.0, 1.0, 2.0])).unwrap();
        for _ in 0..60 {
            meddle(&mut world, &mut chance);
            world.run(chance.pick(&[0, 1, 7, 40])).assert_sound();
            (bodies, flying) = (bodies.max(world.bodies().count()), flying.max(world.stats().flying));
        }
        world.snapshot().unwrap();
    }
    assert!(bodies > 10 && flying > 500, "{bodies} and {flying}");
}

#[test]
fn broken_ground_gives_one_hash_on_any_threads_and_across_snapshots_and_rewinds() {
    let runs = [(1, Lanes::Auto, 0), (3, Lanes::Portable, 1), (2, Lanes::Scalar, 2), (8, Lanes::Auto, 0)];
    let ends = runs.map(|(threads, lanes, stops)| {
        let (mut world, mut chance, mut events) = (quarry(), Chance(3), Vec::new());
        for _ in 0..40 {
            meddle(&mut world, &mut chance);
            if stops == 1 {
                world = World::from_snapshot(&world.snapshot().unwrap()[..], 1 << 30).unwrap();
            } else if stops == 2 {
                let checkpoint = world.checkpoint();
                meddle(world.run(3), &mut Chance(chance.0));
                world.run(2).rewind(&checkpoint);
            }
            world.set_threads(threads).unwrap();
            world.set_lanes(lanes);
            (0..9).for_each(|_| events.extend_from_slice(world.run(1).events()));
        }
        assert!(world.stats().flying > 0);
        (world.hash(), world.ledger(), events)
    });
    assert_eq!(ends.each_ref().map(|end| *end == ends[0]), [true; 4]);
}

#[test]
fn a_crumb_that_burns_up_in_a_blast_is_reported_also_after_a_snapshot() {
    let mut world = game(
        "size = [60, 60]
        fill = [{material = 'soil', rect = [30, 30, 2, 29]}, {material = 'timber', rect = [30, 28, 2, 2], temperature = 600}]",
    );
    world.edit(&[Edit::dig(Shape::rect(30, 30, 2, 5), 1.0), Edit::blast([31.0, 33.0], 3.0, 0.1)]).unwrap();
    let mut opened = siltwater::World::from_snapshot(&world.snapshot().unwrap()[..], 1 << 30).unwrap();
    let events = world.run(1).events();
    assert!(events.iter().any(|event| event.kind == siltwater::EventKind::Burnt), "{events:?}");
    assert_eq!(opened.run(1).events(), events);
}
