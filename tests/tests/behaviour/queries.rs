//! Casts and overlaps with a filter.

use siltwater::{Filter, MaterialId as M, Shape, World};

use crate::{id, near, scene};

fn range() -> World {
    scene(
        "size = [200, 60]
        fill = [{material = 'water', rect = [20, 1, 4, 58]}, {material = 'sand', rect = [90, 1, 4, 58]}, {material = 'wall', rect = [120, 1, 1, 58]}]
        body = [{rect = [30, 25, 10, 10], sensor = true}, {rect = [50, 25, 10, 10], angle = 0.7853982}, {rect = [70, 25, 10, 10], groups = [3]}]",
    )
}

#[test]
fn a_ray_stops_at_the_first_thing_that_its_filter_lets_count() {
    let (world, all) = (range(), Filter::default());
    for (filter, x, body, material) in [
        (all.with_liquids(true), 20.0, None, M::WATER),
        (all.with_sensors(true), 30.0, Some(0), M::AIR),
        (all, 55.0 - 50.0_f32.sqrt(), Some(1), M::AIR),
        (all.without_body(id(1)), 70.0, Some(2), M::AIR),
        (all.with_groups(1 << 3), 70.0, Some(2), M::AIR),
        (all.with_groups(0), 90.0, None, M::SAND),
        (all.with_groups(0).with_grains(false), 120.0, None, M::WALL),
        (all.with_groups(0).with_grains(false).with_ground(false), 199.0, None, M::WALL),
    ] {
        let hit = world.cast_line([5.0, 30.0], [9e4, 30.0], filter).unwrap().unwrap();
        near(hit.position[0], x, 0.01);
        assert_eq!((hit.body, hit.material), (body.map(id), material));
    }
    assert_eq!(world.cast_line([5.0, 30.0], [19.0, 30.0], all).unwrap(), None);
    assert!(world.cast_line([f32::NAN, 0.0], [9.0; 2], all).is_err());
}

#[test]
fn a_shape_meets_a_slanted_face_and_slides_along_a_floor() {
    let (world, all) = (range(), Filter::default());
    let ball = world.cast_shape(Shape::circle([43.0, 18.0], 3.0), [55.0, 30.0], all).unwrap().unwrap();
    near(ball.position[0], 55.0 - 8.0 / 2.0_f32.sqrt(), 0.01);
    ball.normal.into_iter().for_each(|part| near(part, -0.707, 0.01));
    for shape in [Shape::rect(30, 53, 6, 6), Shape::circle([33.0, 56.01], 3.0)] {
        let hit = world.cast_shape(shape, [150.0, 56.01], all).unwrap().unwrap();
        near(hit.position[0], 87.0, 0.01);
        near(hit.normal[0], -1.0, 0.01);
    }
    let inside = world.cast_shape(Shape::circle([75.0, 30.0], 1.0), [0.0; 2], all).unwrap().unwrap();
    assert_eq!((inside.fraction, inside.normal, inside.body), (0.0, [0.0; 2], Some(id(2))));
}

#[test]
fn an_overlap_counts_each_material_and_body() {
    let found = range().overlaps(Shape::rect(78, 28, 14, 3), Filter::default()).unwrap();
    let found = Vec::from_iter(found.iter().map(|overlap| (overlap.body, overlap.material, overlap.cells)));
    assert_eq!(found, [(None, M::SAND, 6), (Some(id(2)), M::AIR, 6)]);
    assert_eq!(range().overlaps(Shape::circle([0.0; 2], 1e6), Filter::default()).unwrap().len(), 4);
}

#[test]
fn a_ray_finds_each_of_many_bodies_after_they_move_and_go() {
    let mut world = crate::scene("size = [420, 420]\ngravity = [0, 0]");
    let place = |nth: usize| [nth % 20, nth / 20].map(|along| 15.0 + 20.0 * along as f32);
    let ids = Vec::from_iter((0..400).map(|nth| world.add_body(crate::bodies::block(4, 4, place(nth), 0.0)).unwrap()));
    let found = |world: &World, [x, y]: [f32; 2]| {
        world.cast_line([x, y - 4.0], [x, y + 1.0], Filter::default()).unwrap().and_then(|hit| hit.body)
    };
    assert!((0..400).all(|nth| found(&world, place(nth)) == Some(ids[nth])));
    let aside = |nth: usize| place(399 - nth).map(|along| along + 9.0);
    for nth in (0..400).step_by(2) {
        world.set_pose(ids[nth], siltwater::Pose::at(aside(nth))).unwrap();
        assert!(world.remove_body(ids[nth + 1]));
    }
    for steps in [0, 3] {
        (0..steps).for_each(|_| world.step());
        assert!((0..400).all(|nth| found(&world, place(nth)).is_none()));
        assert!((0..400).step_by(2).all(|nth| found(&world, aside(nth)) == Some(ids[nth])));
    }
}
