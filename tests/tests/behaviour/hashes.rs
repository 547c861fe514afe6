//! A desync shows in both hashes at once.

use std::collections::HashSet;

use siltwater::{Edit, Emitter, Focus, JointId, Lure, MaterialId as M, Reaction, Rect, School, Shape, World};
use siltwater_tests::Probe;

use crate::{game, id, named};

const YARD: &str = "size = [100, 80]
    fill = [{material = 'water', rect = [1, 60, 98, 19]}, {material = 'rock', rect = [60, 10, 11, 11]}]
    body = [{rect = [20, 10, 11, 11]}, {rect = [40, 10, 4, 8], character = {}}]
    joint = [{kind = 'hinge', bodies = [0], at = [21, 11]}]";

fn spring(rate: f32) -> Emitter {
    Emitter::source(M::WATER, Shape::rect(5, 5, 2, 2), rate)
}

#[test]
fn any_change_of_the_rules_shows_before_matter_has_moved() {
    let changes: &[fn(&mut World)] = &[
        |_| (),
        |world| world.set_seed(2),
        |world| world.set("friction", 0.3).unwrap(),
        |world| world.set_gravity([0.0, 0.003]).unwrap(),
        |world| world.add_attractor([9.0, 9.0], 1.0).unwrap(),
        |world| _ = world.add_emitter(spring(0.5)).unwrap(),
        |world| _ = world.add_emitter(spring(0.6)).unwrap(),
        |world| _ = world.add_emitter(spring(0.5).with_temperature(0.0)).unwrap(),
        |world| _ = world.add_emitter(spring(0.5).until(90)).unwrap(),
        |world| world.edit(&[Edit::force(Shape::rect(1, 1, 4, 4), [0.1, 0.0], 5)]).unwrap(),
        |world| _ = world.derive("sand", M::SAND, |sand| sand.cohesion = 0.3),
        |world| _ = world.derive("sand", M::SAND, |sand| sand.temperature = Some(30.0)),
        |world| world.add_reaction(Reaction::new([M::OIL, M::SAND], [M::AIR, M::DIRT], 0.1)).unwrap(),
        |world| world.set_focus(&[Focus::new(Rect::new(0, 0, 99, 79))]).unwrap(),
        |world| world.set_motor(JointId::from_bits(0), 0.01, 5.0).unwrap(),
        |world| world.apply_torque(id(0), 0.1, 5).unwrap(),
        |world| world.set_buoyancy(id(0), siltwater::Buoyancy::Simple).unwrap(),
        |world| world.steer(id(1), [1.0, 0.0], false).unwrap(),
        |world| _ = world.add_school(School::default()).unwrap(),
        |world| world.set_lures(&[Lure::new([9.0, 9.0], 9.0, 1.0)]).unwrap(),
        |world| {
            let mut properties = world.body(id(0)).unwrap().properties();
            properties.collides_with = 2;
            world.set_properties(id(0), properties).unwrap();
        },
        |world| {
            let mut settings = world.buoyancy_settings();
            settings.restitution = 0.7;
            world.set_buoyancy_settings(settings).unwrap();
        },
    ];
    let mut seen = HashSet::new();
    for (nth, change) in changes.iter().enumerate() {
        let mut world = game(YARD);
        change(world.run(4));
        assert!(seen.insert(world.hash()), "change {nth}");
        let opened = World::from_snapshot(&world.snapshot().unwrap()[..], 1 << 30).unwrap();
        assert_eq!(opened.hash(), world.hash(), "change {nth}");
    }
}

#[test]
fn an_edit_that_a_scene_has_yet_to_make_shows() {
    let dig = |step: u32| game(&format!("{YARD}\ndig = [{{rect = [1, 1, 5, 5], strength = 1, step = {step}}}]"));
    assert!(dig(50).hash() != dig(51).hash());
}

#[test]
fn bodies_that_differ_only_in_their_pixels_differ() {
    // Two holes, across or down, leave the same mass, centre and inertia.
    for body in [0, 2] {
        let [across, down] = [[3.0, 0.0], [0.0, 3.0]].map(|[x, y]: [f32; 2]| {
            let mut world = game(&format!("gravity = [0, 0]\n{YARD}"));
            let centre = crate::pose(world.run(2), body).position;
            let holes = [-1.0, 1.0].map(|side| Shape::circle([centre[0] + side * x, centre[1] + side * y], 0.6));
            holes.into_iter().for_each(|hole| _ = world.carve_body(id(body), hole).unwrap());
            world
        });
        assert_eq!(across.body(id(body)).unwrap().mass(), down.body(id(body)).unwrap().mass());
        assert!(across.hash() != down.hash());
    }
}

#[test]
fn a_colour_does_not_show_and_nor_does_time_at_rest() {
    let mut world = game("size = [40, 40]\nfill = [{material = 'rock', rect = [1, 30, 38, 9]}]");
    let before = world.hash();
    world.derive("rock", named(&world, "rock"), |rock| rock.color = [1, 2, 3]);
    assert_eq!(world.run(100).hash(), before);
}
