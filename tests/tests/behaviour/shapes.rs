//! Lines, polygons, masks and grids.

use std::collections::BTreeSet;

use siltwater::{Edit, Filter, Mask, MaterialId as M, Rect, Region, Scene, Shape, World};
use siltwater_tests::{Chance, Probe, world};

use crate::{game, named, now, scene};

fn places(world: &World) -> BTreeSet<[i32; 2]> {
    world.cells().map(|cell| cell.0).collect()
}

#[test]
fn a_line_has_the_cells_within_its_radius_of_the_way() {
    let mut chance = Chance(3);
    for round in 0..300 {
        let [x, y, mut to_x, mut to_y] = [0; 4].map(|_| chance.between(-10.0, 90.0));
        let radius = chance.between(0.3, 12.0);
        (to_x, to_y) = [(to_x, to_y), (x, to_y), (to_x, y)][round % 3];
        let mut world = world([80, 80], &[]);
        world.paint(M::WALL, Shape::line([x, y], [to_x, to_y], radius)).unwrap();
        for place in (1..79).flat_map(|y| (1..79).map(move |x| [x, y])) {
            let (offset, way) = ([place[0] as f32 + 0.5 - x, place[1] as f32 + 0.5 - y], [to_x - x, to_y - y]);
            let share = ((offset[0] * way[0] + offset[1] * way[1]) / way[0].hypot(way[1]).powi(2)).clamp(0.0, 1.0);
            let distance = (offset[0] - way[0] * share).hypot(offset[1] - way[1] * share);
            assert!(
                (distance <= radius) == (world.cell(place).fill > 0.0) || (distance - radius).abs() < 1e-3,
                "{round}"
            );
        }
    }
}

#[test]
fn a_line_serves_wherever_a_shape_does() {
    let mut world = game(
        "size = [100, 100]\nfill = [{material = 'rock', line = [1, 70, 90, 15, 1.0]}]
        source = [{material = 'water', line = [10, 10, 30, 5, 1], rate = 1, until = 100}]
        drain = [{line = [0, 60, 8, 70, 6]}]\nbody = [{line = [60, 90, 80, 95, 2]}]",
    );
    let rock = now(&world, "rock");
    let mut resumed = World::from_snapshot(&world.run(51).snapshot().unwrap()[..], u64::MAX).unwrap();
    assert_eq!(resumed.run(1500).hash(), world.run(1500).hash());
    assert_eq!((now(&world, "rock"), world.bodies().count()), (rock, 1));
    assert!(world.account(M::WATER).removed > 95.0, "the ramp leaks, or the drain misses");
    let across = world.overlaps(Shape::line([50.0, 10.0], [50.0, 60.0], 0.4), Filter::default()).unwrap();
    assert_eq!(Vec::from_iter(across.iter().map(|own| own.material)), [named(&world, "rock")]);
    assert!(world.cast_shape(Shape::line([5.0, 5.0], [9.0, 9.0], 1.0), [20.0, 20.0], Filter::default()).is_err());
}

#[test]
fn polygons_that_share_an_edge_tile() {
    let mut chance = Chance(5);
    for _ in 0..50 {
        let middle = [chance.between(11.0, 59.0), chance.between(11.0, 69.0)];
        let corners = [[10.0, 10.0], [60.0, 10.0], [60.0, 70.0], [10.0, 70.0]];
        let mut world = world([80, 80], &[]);
        for nth in 0..4 {
            let region = Region::polygon(&[corners[nth], corners[(nth + 1) % 4], middle]).unwrap();
            world.edit_in(&region, &[Edit::paint(M::WALL, region.shape())]).unwrap();
        }
        let account = world.account(M::WALL);
        assert_eq!((account.added, account.removed), (3000.0, 0.0));
    }
}

#[test]
fn every_edit_that_takes_a_region_keeps_to_it() {
    let ring = Region::mask([20, 20], &Mask::from_fn([9, 9], |[x, y]| x.min(y) < 2 || x.max(y) > 6).unwrap()).unwrap();
    let all = Shape::rect(0, 0, 60, 60);
    let edits = [
        ("soil", Edit::dig(ring.shape(), 5.0)),
        ("sand", Edit::scoop(all, None)),
        ("sand", Edit::impulse(all, [0.1, 0.0])),
        ("soil", Edit::heat(all, 50.0)),
        ("soil", Edit::mark(all, 5.0)),
        ("soil", Edit::erase(all)),
        ("soil", Edit::displace(M::WALL, all)),
    ];
    for (material, edit) in edits {
        let mut world = game(&format!("size = [60, 60]\nfill = [{{material = '{material}', rect = [1, 10, 58, 49]}}]"));
        let before = Vec::from_iter(world.cells());
        world.edit_in(&ring, &[edit]).unwrap();
        assert!(before.iter().all(|&(place, cell)| (world.cell(place) != cell) == ring.contains(place)), "{edit:?}");
    }
    let error = world([60, 60], &[]).edit_in(&ring, &[Edit::force(all, [0.1, 0.0], 5)]).unwrap_err();
    assert!(error.to_string().contains("a force takes a rectangle"), "{error}");
}

#[test]
fn a_scene_has_polygons_masks_and_grids() {
    let expected = BTreeSet::from([[3, 2], [4, 2], [5, 2], [3, 3], [4, 3], [3, 4]]);
    for table in [
        "material = 'wall'\npolygon = [[3, 2], [6.2, 2], [3, 5.2]]",
        "material = 'wall'\nat = [2, 2]\nmask = ['.###', ' xo', '.#.']",
        "material = 'wall'\nat = [3, 2]\nstep = 4\nmask = \"\"\"\r\n###\r\n##\r\n#\r\n\"\"\"",
        "at = [3, 2]\nlegend = {'█' = 'wall', _ = 'air'}\ngrid = ['███', '██_', '█']",
    ] {
        let mut world = scene(&format!("size = [12, 12]\n[[fill]]\n{table}"));
        let mut loaded = World::from_snapshot(&world.snapshot().unwrap()[..], u64::MAX).unwrap();
        assert_eq!(loaded.hash(), world.hash());
        assert_eq!([places(world.run(5)), places(loaded.run(5))], [expected.clone(), expected.clone()], "{table}");
    }
    for (table, cause) in [
        ("material = 'wall'\npolygon = [[3, 2], [6, 2]]", "line 4: a polygon has from 3"),
        ("material = 'wall'\npolygon = [[30, 2], [60, 2], [30, 9]]", "line 4: this `polygon` lies wholly outside"),
        ("material = 'wall'\nmask = ['#']", "needs `at`"),
        ("material = 'wall'\nline = [1, 1, 5, 5, -1]", "line 4: `radius` must be"),
        ("at = [3, 2]\nlegend = {a = 'wall'}\ngrid = ['aa', 'ab']", "no 'b', which is letter 2 of row 2"),
    ] {
        let error = Scene::parse(&format!("size = [12, 12]\n[[fill]]\n{table}")).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_grid_paints_what_an_edit_for_each_cell_would() {
    let (mut chance, area) = (Chance(9), Rect::new(-5, 30, 150, 60));
    let [mut whole, mut piecemeal] =
        [0; 2].map(|_| game("size = [140, 100]\nfill = [{material = 'oil', rect = [1, 70, 138, 29]}]"));
    let choices = [None, Some(M::AIR), Some(M::WATER), Some(M::SAND), Some(named(&whole, "rock"))];
    let grid = Vec::from_iter((0..150 * 60).map(|_| chance.pick(&choices)));
    whole.paint_grid(area, &grid).unwrap();
    for (nth, material) in (0..).zip(&grid) {
        material.iter().for_each(|&material| piecemeal.fill(material, [nth % 150 - 5, nth / 150 + 30, 1, 1]));
    }
    assert!(whole.cells().eq(piecemeal.cells()) && whole.ledger() == piecemeal.ledger());
    assert_eq!(whole.receipt().added(M::SAND), whole.account(M::SAND).now);
    assert!(whole.paint_grid(area, &[M::SAND; 3]).unwrap_err().to_string().contains("needs 9000 materials, and has 3"));
}
