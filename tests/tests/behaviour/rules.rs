//! Conditions on reactions, and rules of the host's own.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use siltwater::{Edit, Map, MaterialId as M, MemoryStore, Neighbourhood, Plot, Scene, Shape, World};
use siltwater_tests::{Probe, world};

use crate::{endless, named, now, scene};

/// Two kinds of wall, of which the first becomes a third where the reaction's conditions hold.
fn tarnishing(conditions: &str, rest: &str) -> World {
    scene(&format!(
        "size = [140, 140]\nmaterials = {{a = {{like = 'wall', diffusivity = 0.002}}, b.like = 'wall', c.like = 'wall'}}
        reaction = [{{between = ['a', 'b'], gives = ['c', 'b'], chance = 0.5, {conditions}}}]\n{rest}"
    ))
}

const CROSS: &str = "fill = [{material = 'a', rect = [63, 63, 3, 3]}, {material = 'b', rect = [64, 64, 1, 1]}]";

#[test]
fn a_reaction_with_a_direction_follows_the_local_gravity() {
    for (direction, gravity, expected) in [
        ("above", "[0, 0.0027]", vec![[64, 65]]),
        ("below", "[0, 0.0027]", vec![[64, 63]]),
        ("beside", "[0, 0.0027]", vec![[63, 64], [65, 64]]),
        ("below", "[-0.0027, 0]", vec![[65, 64]]),
    ] {
        let mut world = tarnishing(&format!("direction = '{direction}'"), &format!("gravity = {gravity}\n{CROSS}"));
        let mut world = World::from_snapshot(&world.run(1).snapshot().unwrap()[..], u64::MAX).unwrap();
        let c = named(&world, "c");
        assert_eq!(
            Vec::from_iter(world.run(100).cells().filter(|cell| cell.1.material == c).map(|cell| cell.0)),
            expected
        );
    }
}

#[test]
fn a_reaction_sleeps_until_a_value_meets_its_condition() {
    for (key, marked) in [("value", Shape::rect(63, 63, 3, 3)), ("other_value", Shape::rect(64, 64, 1, 1))] {
        let mut world = tarnishing(&format!("{key} = [2, 3]"), CROSS);
        for (value, changed) in [(1.0, 0.0), (3.5, 0.0), (2.0, 4.0)] {
            assert_eq!(world.run(400).stats().awake_cells, 0);
            world.edit(&[Edit::mark(marked, value)]).unwrap();
            assert_eq!(now(world.run(100), "c"), changed, "{key}");
        }
    }
    let error = Scene::parse(
        "size = [9, 9]\n[[reaction]]\nbetween = ['sand', 'oil']\ngives = ['air', 'air']\nchance = 1\nvalue = [3, 2]",
    );
    assert!(error.unwrap_err().to_string().starts_with("line 6: `value` must be the least and then"));
}

#[test]
fn slow_heat_sets_a_reaction_off_once_it_has_arrived() {
    let mut world = tarnishing(
        "temperature = [60, 1000]",
        "settings.cooling = 0\nfill = [{material = 'a', rect = [20, 20, 6, 1]}, {material = 'b', rect = [26, 20, 1, 1]},
        {material = 'a', rect = [10, 20, 10, 1], temperature = 300}]",
    );
    assert_eq!(now(world.run(1000), "c"), 0.0);
    assert_eq!(now(world.run(30_000), "c"), 1.0);
}

/// It creeps by chance through air and liquid, and lays an egg of sand now and then.
fn ant(near: &mut Neighbourhood) {
    let ways = [[1, 0], [-1, 0], [0, 8], [0, -8]];
    let Some(way) = ways.into_iter().find(|_| near.chance(0.3)) else { return };
    if [M::AIR, M::WATER, M::OIL].contains(&near.material(way)) {
        near.swap([0, 0], way);
    } else if near.material([0, 1]) == M::AIR && near.chance(0.05) {
        near.set_material([0, 1], M::SAND);
    }
}

fn ant_farm() -> (World, M) {
    let mut world = world([200, 140], &[(M::WATER, [1, 100, 198, 39]), (M::OIL, [1, 90, 120, 10])]);
    let ants = world.derive("ant", M::WALL, |_| {});
    world.fill(ants, [50, 45, 90, 30]);
    world.set_rule(ants, ant).unwrap();
    (world, ants)
}

#[test]
fn a_rule_gives_one_hash_on_any_threads_and_keeps_the_ledger() {
    let hashes = [1, 2, 7].map(|threads| {
        let (mut world, ants) = ant_farm();
        world.set_threads(threads).unwrap();
        world.run(300).assert_sound();
        assert_eq!((world.account(ants).now, world.account(M::WATER).removed), (2700.0, 0.0));
        assert!(world.account(M::SAND).added > 10.0 && world.amount(ants, |[_, y]| y > 100.0) > 100.0);
        world.hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}

#[test]
fn a_world_with_rules_resumes_and_rewinds_to_the_same_bits() {
    for steps in [0, 40, 41] {
        let (mut world, ants) = ant_farm();
        let checkpoint = world.run(steps).checkpoint();
        let mut loaded = World::from_snapshot(&world.snapshot().unwrap()[..], u64::MAX).unwrap();
        loaded.set_rule(ants, ant).unwrap();
        let hash = world.run(100).hash();
        world.rewind(&checkpoint);
        assert_eq!([world.run(100).hash(), loaded.run(100).hash()], [hash; 2]);
    }
}

#[test]
fn a_rule_is_called_only_while_something_near_it_changes() {
    let mut world = world([400, 200], &[]);
    let wire = world.derive("wire", M::WALL, |_| {});
    world.fill(wire, [64, 1, 300, 198]);
    world.run(600);
    let calls = Arc::new(AtomicU32::new(0));
    let counter = Arc::clone(&calls);
    let rule = move |near: &mut Neighbourhood| {
        counter.fetch_add(1, Ordering::Relaxed);
        let is_lit = near.place()[1] == 100 && (near.value([-1, 0]) == 1.0 || near.material([-1, 0]) == M::WALL);
        near.set_value([0, 0], f32::from(is_lit));
    };
    world.set_rule(wire, rule).unwrap();
    let calls_in = |world: &mut World, steps: u32| {
        world.run(steps);
        calls.swap(0, Ordering::Relaxed)
    };
    assert!(calls_in(&mut world, 100) > 0);
    assert_eq!(calls_in(&mut world, 500), 0);
    // The switch lies in the next chunk.
    world.fill(M::WALL, [63, 100, 1, 1]);
    calls_in(&mut world, 4 * 300 + 100);
    assert_eq!(world.cells().filter(|cell| cell.1.value == 1.0).count(), 300);
    assert_eq!(calls_in(&mut world, 500), 0);
}

#[test]
fn a_rule_that_fails_gives_an_error_and_leaves_the_world_whole() {
    type Rule = fn(&mut Neighbourhood);
    let faults: [(Rule, &str); 5] = [
        (|_| panic!("no more {}", "ants"), "has panicked: no more ants"),
        (|near| _ = near.material([i32::MIN, 0]), "away, and the most is 8"),
        (|near| near.swap([0, 0], [0, 9]), "reaches [0, 9] away"),
        (|near| near.set_value([0, 0], f32::NAN), "`value` must be from"),
        (|near| (1..99).for_each(|nth| near.set_value([0, 0], nth as f32)), "it may make 64 changes"),
    ];
    for (fault, cause) in faults {
        let (mut world, ants) = ant_farm();
        world.set_threads(3).unwrap();
        world.set_rule(ants, move |near| if near.place() == [130, 70] { fault(near) } else { ant(near) }).unwrap();
        let hash = world.hash();
        let error = world.try_step().unwrap_err().to_string();
        assert!(error.starts_with("the rule of `ant` in cell [130, 70] ") && error.contains(cause), "{error}");
        assert_eq!((world.steps(), world.hash()), (0, hash));
        assert!(world.remove_rule(ants) && world.try_step().is_ok());
        world.assert_sound();
    }
    assert!(world([9, 9], &[]).set_rule(M::AIR, ant).is_err());
}

#[test]
fn a_rule_runs_in_ground_that_a_map_has_just_generated() {
    let mut world = endless::empty_window();
    let rock = named(&world, "rock");
    let mut map = Map::new(
        move |plot: &mut Plot| plot.fill_with(|[_, y]| if y < 200 { M::AIR } else { rock }),
        MemoryStore::default(),
    );
    map.start(&mut world, [0, 0]).unwrap();
    world.set_rule(rock, |near| near.set_value([0, 0], f32::from(near.material([0, -1]) == M::AIR))).unwrap();
    map.scroll(world.run(100), [20, 0]).unwrap();
    assert_eq!(world.run(20).cells().filter(|cell| cell.1.value == 1.0).count(), 448 - 128);
}
