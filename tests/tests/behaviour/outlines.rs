//! The ground as polygons.

use siltwater::{Edit, MaterialId as M, Outline, Outliner, Region, Scene, Shape};
use siltwater_tests::Probe;

use crate::{game, near};

fn area(outlines: &[Outline]) -> f32 {
    let edges =
        outlines.iter().flat_map(|own| &own.polygons).flat_map(|own| own.iter().zip(own.iter().cycle().skip(1)));
    edges.map(|(from, to)| 0.5 * f64::from(from[0] * to[1] - from[1] * to[0])).sum::<f64>() as f32
}

fn corners(outlines: &[Outline]) -> usize {
    outlines.iter().flat_map(|own| &own.polygons).map(Vec::len).sum()
}

#[test]
fn outlines_enclose_the_ground_with_few_corners() {
    let world = Scene::built_in("caves").unwrap().into_world();
    let [width, height] = world.size();
    let is_ground =
        |id: M| matches!(world.materials().get(id).unwrap().phase, siltwater::Phase::Fixed | siltwater::Phase::Terrain);
    let cells = world.cells().filter(|cell| is_ground(cell.1.material)).count() as u32 + 2 * (width + height) - 4;
    let [exact, smooth] = [0.0, 0.75].map(|tolerance| Outliner::new(tolerance).unwrap().update(&world));
    assert_eq!(area(&exact), cells as f32);
    near(area(&smooth) / cells as f32, 1.0, 0.01);
    assert!(2 * corners(&smooth) < corners(&exact), "{} of {}", corners(&smooth), corners(&exact));
}

#[test]
fn a_slope_is_one_edge() {
    let mut world = game("size = [64, 64]");
    let region = Region::polygon(&[[10.0, 50.0], [50.0, 50.0], [50.0, 10.0]]).unwrap();
    world.edit_in(&region, &[Edit::paint(M::WALL, region.shape())]).unwrap();
    let outlines = Outliner::new(0.75).unwrap().update(&world);
    assert!((3..=5).contains(&outlines[0].polygons[1].len()), "{outlines:?}");
}

#[test]
fn only_chunks_whose_ground_has_changed_are_given_again() {
    let mut world = game(
        "size = [300, 200]\nfill = [{material = 'rock', rect = [1, 150, 298, 49]}, {material = 'water', rect = [1, 50, 60, 100]}]",
    );
    let mut outliner = Outliner::new(0.75).unwrap();
    let checkpoint = world.checkpoint();
    let mut changed = |world: &siltwater::World| {
        Vec::from_iter(outliner.update(world).iter().map(|own| ([own.area.x, own.area.y], own.polygons.len())))
    };
    assert_eq!(changed(&world).len(), 17);
    assert_eq!(changed(world.run(50)), []);
    world
        .edit(&[Edit::dig(Shape::circle([160.0, 170.0], 8.0), 5.0), Edit::paint(M::WALL, Shape::rect(80, 80, 3, 3))])
        .unwrap();
    assert_eq!(changed(&world), [([64, 64], 1), ([128, 128], 2)]);
    world.rewind(&checkpoint);
    assert_eq!(changed(&world), [([64, 64], 0), ([128, 128], 1)]);
    assert_eq!(changed(&game("size = [64, 64]")).len(), 17);
}
