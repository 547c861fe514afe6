use siltwater::{
    Control, Emitter, EventKind, FishInfo, FishState, Lure, MaterialId as M, School, SchoolId, Shape, World,
};
use siltwater_tests::{Probe, world};

use crate::bodies::block;
use crate::{near, within};

/// A tank with its surface at y = 20.
fn tank(change: impl FnOnce(&mut School)) -> (World, SchoolId) {
    let (mut world, mut school) = (world([160, 100], &[(M::WATER, [1, 20, 158, 79])]), School::default());
    change(&mut school);
    let id = world.add_school(school).unwrap();
    (world, id)
}

fn stocked(count: usize, change: impl FnOnce(&mut School)) -> World {
    let (mut world, school) = tank(change);
    world.scatter_fish(school, count, Shape::rect(1, 20, 158, 79), [1.0, 2.0]).unwrap();
    world
}

fn mean(world: &World, measure: impl Fn(FishInfo) -> f32) -> f32 {
    world.fish().iter().map(measure).sum::<f32>() / world.fish().iter().len() as f32
}

fn distance(a: [f32; 2], b: [f32; 2]) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn inert(school: &mut School) {
    (school.friction, school.turn_chance, school.boost_force) = (0.0, 0.0, 0.0);
}

fn kinds_over(world: &mut World, steps: u32) -> Vec<EventKind> {
    (0..steps)
        .flat_map(|_| world.run(1).events().to_vec())
        .filter(|event| event.fish.is_some())
        .map(|event| event.kind)
        .collect()
}

#[test]
fn a_collision_keeps_momentum_and_has_the_restitution() {
    let (mut world, school) = tank(inert);
    // Only sleeping water is perfectly still.
    world.set("sleep", 1.0).unwrap();
    assert!(world.sleeps_within(1000));
    let ids = [(70.0, 0.1, 1.0), (80.0, -0.05, 3.0)]
        .map(|(x, speed, radius)| world.add_fish(school, [x, 60.0], [speed, 0.0], radius).unwrap());
    world.run(80);
    let [small, large] = ids.map(|id| world.fish().get(id).unwrap().velocity[0]);
    near(small + 3.0 * large, 0.1 - 0.15, 1e-6);
    near((large - small) / 0.15, 0.8, 1e-5);
}

#[test]
fn a_fish_glides_boosts_and_bounces_by_its_settings() {
    let (mut world, school) = tank(|school| school.turn_chance = 0.0);
    assert!(world.sleeps_within(1000));
    let id = world.add_fish(school, [80.0, 30.0], [0.0, -0.2], 1.5).unwrap();
    let speed = |world: &World| world.fish().get(id).unwrap().velocity[1];
    near(speed(world.run(20)), -0.2 * 0.995_f32.powi(5), 1e-4);
    near(speed(world.run(40)), 0.8 * 0.2 * 0.995_f32.powi(15), 1e-4);
    let slowest = (0..450).map(|_| speed(world.run(1))).fold(1.0, f32::min);
    near(slowest, 0.1, 1e-3);
    within(speed(&world), 0.12, 0.15);
}

#[test]
fn in_a_still_tank_fish_stay_in_the_water_apart_moving_and_spread() {
    let mut world = stocked(200, |_| ());
    world.fill(M::WALL, [60, 70, 20, 29]);
    let (mut overlaps, mut cornered) = (Vec::new(), 0.0);
    for _ in 0..100 {
        let all: Vec<FishInfo> = world.run(100).fish().iter().collect();
        for (nth, fish) in all.iter().enumerate().filter(|_| world.steps() > 100) {
            let cell = world.cell(fish.position.map(|along| along as i32));
            assert!(fish.state == FishState::Buried || (cell.material == M::WATER && cell.fill > 0.5), "{fish:?}");
            let depths = all[..nth]
                .iter()
                .map(|other| (fish.radius + other.radius - distance(fish.position, other.position)) / fish.radius);
            overlaps.extend(depths.filter(|&depth| depth > 0.0 && fish.state == FishState::Swimming));
        }
        within(mean(&world, |fish| distance(fish.velocity, [0.0; 2])), 0.09, 0.2);
        cornered += mean(&world, |fish| {
            f32::from((fish.position[0] - 80.0).abs() > 69.0 && (fish.position[1] - 59.5).abs() > 29.5)
        }) / 100.0;
    }
    within(overlaps.iter().sum::<f32>() / overlaps.len() as f32, 0.0, 0.1);
    within(cornered, 0.01, 1.5 * 400.0 / (158.0 * 79.0));
    assert!(world.is_at_rest());
}

#[test]
fn fish_follow_a_draining_tank_down() {
    let mut world = stocked(100, |_| ());
    world.add_emitter(Emitter::drain(Shape::rect(1, 97, 158, 2)).with_rate(3.0).until(3000)).unwrap();
    assert_eq!(kinds_over(&mut world, 3200), []);
    assert!(world.fish().positions()[1].iter().all(|&y| y > 76.0));
}

#[test]
fn fish_on_one_point_part() {
    let (mut world, school) = tank(|_| ());
    (0..30).for_each(|_| _ = world.add_fish(school, [80.0, 60.0], [0.0, 0.0], 1.5).unwrap());
    within(mean(world.run(200), |fish| distance(fish.position, [80.0, 60.0])), 6.0, 40.0);
    near(mean(&world, |fish| distance(fish.heading, [0.0; 2])), 1.0, 1e-4);
}

#[test]
fn a_current_carries_a_fish() {
    let (mut world, school) = tank(inert);
    world.edit(&[siltwater::Edit::impulse(Shape::rect(20, 50, 60, 20), [0.2, 0.0])]).unwrap();
    let id = world.add_fish(school, [40.0, 60.0], [0.0, 0.0], 1.0).unwrap();
    within(world.run(100).fish().get(id).unwrap().position[0], 48.0, 62.0);
}

#[test]
fn a_stranded_fish_falls_and_flops_until_water_reaches_it() {
    let mut world = world([60, 60], &[]);
    let school = world.add_school(School::default()).unwrap();
    let id = world.add_fish(school, [30.0, 10.0], [0.0, 0.0], 1.5).unwrap();
    world.run(400);
    let heights: Vec<f32> = (0..1000).map(|_| world.run(1).fish().get(id).unwrap().position[1]).collect();
    assert!(heights.iter().all(|y| (50.0..58.0).contains(y)) && crate::spread(&heights) > 1.5);
    world.fill(M::WATER, [1, 30, 58, 29]);
    assert_eq!(kinds_over(&mut world, 500), [EventKind::EnteredWater]);
    world.fill(M::AIR, [1, 1, 58, 58]);
    assert_eq!(kinds_over(&mut world, 10), [EventKind::LeftWater]);
}

#[test]
fn a_buried_fish_is_freed_or_reported_but_never_lost() {
    let (mut world, school) = tank(inert);
    let id = world.add_fish(school, [80.0, 80.0], [0.0, 0.0], 1.0).unwrap();
    world.add_body(block(6, 6, [80.0, 80.0], 0.0).with_control(Control::Kinematic)).unwrap();
    assert_eq!(kinds_over(&mut world, 30), []);
    within(distance(world.fish().get(id).unwrap().position, [80.0, 80.0]), 3.0, 12.0);
    world.fill(M::WALL, [50, 50, 60, 49]);
    assert_eq!(kinds_over(&mut world, 100), [EventKind::Buried]);
    world.fill(M::WATER, [50, 50, 60, 49]);
    assert_eq!(kinds_over(&mut world, 100), [EventKind::Freed]);
    assert!(world.remove_fish(id) && !world.remove_fish(id) && world.fish().get(id).is_none());
}

#[test]
fn a_school_swims_together_only_when_asked() {
    let likeness = |strength: f32| {
        let mut world = stocked(120, |school| {
            (school.alignment, school.cohesion, school.separation) = (strength, strength, strength)
        });
        let all: Vec<FishInfo> = world.run(3000).fish().iter().collect();
        mean(&world, |fish| {
            let others = all.iter().filter(|other| other.id != fish.id);
            let nearest = others
                .min_by(|a, b| distance(a.position, fish.position).total_cmp(&distance(b.position, fish.position)))
                .unwrap();
            nearest.heading[0] * fish.heading[0] + nearest.heading[1] * fish.heading[1]
        })
    };
    within(likeness(0.0), -0.3, 0.3);
    within(likeness(1.0), 0.6, 1.0);
}

#[test]
fn a_lure_attracts_or_scares() {
    let [drawn, free, scared] = [1.0, 0.0, -1.0].map(|strength| {
        let mut world = stocked(60, |_| ());
        world.set_lures(&[Lure::new([80.0, 60.0], 70.0, strength)]).unwrap();
        world.run(1000);
        (0..20).map(|_| mean(world.run(100), |fish| distance(fish.position, [80.0, 60.0]))).sum::<f32>() / 20.0
    });
    assert!(drawn + 15.0 < free && free + 15.0 < scared, "{drawn} {free} {scared}");
}

#[test]
fn bad_fish_are_refused() {
    let (mut world, school) = tank(|_| ());
    assert!(
        world.add_fish(school, [f32::NAN, 5.0], [0.0; 2], 1.0).is_err()
            && world.add_fish(school, [5.0, 5.0], [0.0; 2], 0.0).is_err()
    );
    assert!(world.scatter_fish(school, usize::MAX, Shape::rect(1, 1, 9, 9), [1.0, 2.0]).is_err());
    assert!(world.scatter_fish(school, 3, Shape::rect(1, 1, 9, 9), [2.0, 1.0]).is_err());
    assert_eq!(world.fish().iter().len(), 0);
}

#[test]
fn a_buried_fish_does_not_escape_through_a_wall() {
    for barrier in [M::WALL, M::METAL] {
        let mut world =
            world([80, 40], &[(M::SAND, [1, 1, 39, 38]), (barrier, [40, 1, 1, 38]), (M::WATER, [41, 1, 38, 38])]);
        world.scatter_school(School::default(), 20, Shape::rect(36, 5, 3, 30), [0.5, 1.0]).unwrap();
        assert!(world.run(200).fish().positions()[0].iter().all(|&x| x < 40.0));
        [M::AIR, M::SAND].into_iter().for_each(|material| world.fill(material, [40, 1, 1, 38]));
        assert!(world.run(200).fish().iter().all(|fish| fish.state == FishState::Swimming));
    }
}

#[test]
fn a_crowd_of_half_buried_fish_stays_finite_and_its_snapshot_opens() {
    let mut world = world([40, 30], &[(M::SAND, [1, 10, 38, 19]), (M::WATER, [18, 18, 3, 3])]);
    world.scatter_school(School::default(), 500, Shape::rect(15, 15, 9, 9), [2.0, 4.0]).unwrap();
    for _ in 0..600 {
        within(mean(world.run(1), |fish| distance(fish.velocity, [0.0; 2])), 0.0, 1.0);
    }
    assert_eq!(World::from_snapshot(&world.snapshot().unwrap()[..], 1 << 30).unwrap().hash(), world.hash());
}

#[test]
fn a_fish_boosts_once_in_a_frame() {
    for frame_steps in [1.0, 4.0, 10.0] {
        let (mut world, school) = tank(|school| {
            inert(school);
            (school.frame_steps, school.boost_force, school.mass_per_radius) = (frame_steps, 0.01, 1.0);
        });
        let id = world.add_fish(school, [80.0, 60.0], [0.0, 0.0], 1.0).unwrap();
        near(world.run(40).fish().get(id).unwrap().velocity[0], 40.0 / frame_steps * 0.001, 1e-4);
    }
}
