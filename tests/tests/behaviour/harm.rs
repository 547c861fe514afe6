//! What a host is told of blows, crushes, grains and all that a body touches.

use siltwater::{Event, EventKind, MaterialId as M, Shape, World};
use siltwater_tests::{GRAVITY, Probe};

use crate::{events, game, id, named, near, pose, scene, within};

/// A character of 6 × 14 on the floor of a world that is 140 tall.
const STANDER: &str = "{rect = [47, 125, 6, 14], density = 0.9, character = {}}";

fn of_kind(events: &[Event], kind: EventKind) -> Vec<Event> {
    events.iter().filter(|event| event.kind == kind).copied().collect()
}

#[test]
fn a_boulder_on_a_standing_character_gives_its_whole_momentum_and_crushes_it() {
    let mut world =
        scene(&format!("size = [100, 140]\nbody = [{STANDER}, {{rect = [30, 55, 40, 30], density = 2.5}}]"));
    let all = events(&mut world, 200);
    let blow = all.iter().find(|event| event.other == Some(id(1)) && event.kind == EventKind::Touched).unwrap();
    near(blow.contact.unwrap().impulse / (3000.0 * (2.0 * GRAVITY * 40.0).sqrt()), 1.0, 0.05);
    let crush = of_kind(&all, EventKind::Crushed)[0];
    assert_eq!((crush.body, crush.other), (Some(id(0)), Some(id(1))));
    assert!(crush.contact.unwrap().force > 3000.0 * GRAVITY);
}

#[test]
fn a_light_load_or_a_wall_ahead_is_no_crush() {
    let mut world = scene(&format!("size = [100, 140]\nbody = [{STANDER}, {{rect = [45, 117, 10, 8], density = 1}}]"));
    let mut all = events(&mut world, 300);
    world.steer(id(0), [1.0, 0.0], false).unwrap();
    world.remove_body(id(1));
    world.fill(M::WALL, [55, 100, 4, 39]);
    all.extend(events(&mut world, 300));
    assert_eq!(of_kind(&all, EventKind::Crushed), []);
}

#[test]
fn a_press_stalls_on_a_character_and_goes_on_once_that_is_gone() {
    for (speed, between) in [(0.05, ""), (1.0, ""), (6.0, ""), (0.2, "{rect = [42, 119, 16, 6]}")] {
        let mut world = scene(&format!(
            "size = [100, 140]\nbody = [{STANDER}, {{rect = [20, 100, 60, 8], kinematic = true, velocity = [0, {speed}]}}, {between}]"
        ));
        assert!(!of_kind(&events(&mut world, 601), EventKind::Crushed).is_empty());
        near(pose(&world, 0).position[1], 132.0, 0.3);
        near(pose(&world, 1).position[1], if between.is_empty() { 121.0 } else { 115.0 }, 0.6);
        let mut resumed = World::from_snapshot(&world.snapshot().unwrap()[..], u64::MAX).unwrap();
        assert_eq!(resumed.run(9).hash(), world.run(9).hash());
        world.remove_body(id(0));
        let before = pose(&world, 1).position[1];
        near(pose(world.run(20), 1).position[1] - before, 20.0 * speed, 0.01);
    }
}

#[test]
fn falling_and_flying_grains_are_counted_about_once() {
    for top in [112, 2] {
        let mut world = scene(&format!("size = [100, 300]\nbody = [{}]", STANDER.replace("125", "285")));
        (0..6).for_each(|nth| world.fill(M::SAND, [48 + nth % 4, top + 150 * i32::from(top > 2) + 3 * nth / 2, 1, 1]));
        let pelts = of_kind(&events(&mut world, 700), EventKind::Pelted);
        within(pelts.iter().map(|event| event.cells).sum::<u32>() as f32, 4.0, 8.0);
        assert!(pelts.iter().all(|event| event.material == Some(M::SAND) && event.contact.unwrap().normal[1] < -0.9));
    }
}

#[test]
fn burial_and_getting_out_take_turns() {
    let mut world = scene(&format!("size = [100, 140]\nbody = [{STANDER}]"));
    world.run(300).fill(M::SAND, [1, 90, 98, 30]);
    let mut all = events(&mut world, 800);
    assert_eq!(all.iter().rfind(|event| event.kind != EventKind::Pelted).unwrap().kind, EventKind::BodyBuried);
    world.paint(M::AIR, Shape::rect(1, 60, 98, 79)).unwrap();
    all.extend(events(&mut world, 20));
    assert_eq!(of_kind(&all, EventKind::BodyBuried).len(), of_kind(&all, EventKind::BodyFreed).len());
}

#[test]
fn one_call_tells_all_that_a_body_touches() {
    let mut world = game(&format!(
        "size = [100, 140]\nbody = [{STANDER}, {{rect = [53, 129, 10, 10], density = 9}}]
        fill = [{{material = 'water', rect = [1, 133, 46, 6], temperature = 70}}]"
    ));
    let touches = world.run(4).body(id(0)).unwrap().touches();
    assert_eq!(
        Vec::from_iter(touches.materials.iter().map(|own| own.0)),
        [M::WALL.min(M::WATER), M::WALL.max(M::WATER)]
    );
    near(touches.hottest, 70.0, 1.0);
    assert!(touches.bodies == [id(1)] && !touches.is_head_under);
    world.fill(M::WATER, [1, 100, 98, 39]);
    assert!(world.run(4).body(id(0)).unwrap().touches().is_head_under);
    assert!(!world.run(6000).body(id(0)).unwrap().touches().is_head_under);

    let mut world = game(&format!(
        "size = [100, 140]\nbody = [{STANDER}]\nfill = [{{material = 'fire', rect = [40, 120, 20, 8]}}]"
    ));
    let fire = named(&world, "fire");
    let touches = world.run(1).body(id(0)).unwrap().touches();
    assert!(touches.hottest > 300.0 && touches.materials.iter().any(|own| own.0 == fire), "{touches:?}");
}
