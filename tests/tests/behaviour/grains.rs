use siltwater::MaterialId as M;
use siltwater_tests::{GRAVITY, Probe, grains, world};

use crate::{near, within};

#[test]
fn poured_sand_rests_at_its_angle_and_dirt_steeper() {
    let [sand, dirt] = [M::SAND, M::DIRT].map(|material| {
        let angle = |seed: u64| {
            let world = grains::pile(material, None, seed);
            assert_eq!((world.account(material).now, world.is_at_rest()), (900.0, true));
            assert_eq!(world.top_speed(), 0.0);
            grains::angle_of_repose(&world, material)
        };
        (1..=4).map(angle).sum::<f32>() / 4.0
    });
    within(sand, 23.0, 33.0);
    within(dirt, sand + 10.0, 70.0);
}

#[test]
fn the_angle_of_a_pile_rises_with_friction() {
    let angles = [0.3, 0.5, 0.75, 1.0]
        .map(|friction| grains::angle_of_repose(&grains::pile(M::SAND, Some(friction), 2), M::SAND));
    assert!(angles.is_sorted_by(|a, b| a + 2.0 < *b), "{angles:?}");
}

#[test]
fn an_undercut_pile_avalanches_and_rests_again() {
    let mut world = grains::pile(M::SAND, None, 3);
    let flank = |world: &siltwater::World| world.amount(M::SAND, |[x, _]| x > 85.0);
    world.fill(M::AIR, [85, 1, 55, 58]);
    assert!(world.sleeps_within(5000));
    within(flank(&world), 30.0, 300.0);
}

#[test]
fn a_column_runs_out_as_lube_measured() {
    for aspect in [0.5, 1.0, 1.5, 3.0, 6.0] {
        near(grains::run_out(20, aspect) / grains::lube(aspect), 1.0, 0.3);
    }
}

#[test]
fn a_column_slumps_as_a_mass() {
    let mut world = grains::column(20, 4.0);
    for _ in 0..12 {
        let spots = world.run(50).spots(M::SAND);
        let sides = spots.iter().flat_map(|&([x, y], _)| [[x - 1.0, y], [x + 1.0, y], [x, y - 1.0], [x, y + 1.0]]);
        let touching = sides.filter(|side| world.cell(side.map(|along| along as i32)).fill > 0.0).count();
        within(touching as f32 / (4 * spots.len()) as f32, 0.7, 1.0);
    }
}

#[test]
fn an_hourglass_ignores_its_depth_and_a_tank_does_not() {
    near(grains::outflow(M::SAND, 160) / grains::outflow(M::SAND, 60), 1.0, 0.15);
    within(grains::outflow(M::WATER, 160) / grains::outflow(M::WATER, 60), 1.4, 2.5);
}

#[test]
fn the_sand_over_a_fresh_hole_does_not_drop_through_as_a_plug() {
    let fills = [(M::WALL, [1, 170, 78, 1]), (M::AIR, [36, 170, 8, 1]), (M::SAND, [1, 10, 78, 160])];
    let first = world([80, 250], &fills).run(600).amount(M::SAND, |[_, y]| y > 171.0) / 600.0;
    within(first / grains::outflow(M::SAND, 160), 0.8, 1.3);
}

#[test]
fn a_falling_block_keeps_its_shape_across_chunk_borders() {
    for material in [M::SAND, M::DIRT, M::LEAF, M::METAL] {
        let mut world = world([128, 300], &[(material, [55, 5, 20, 40])]);
        while world.centre(material)[1] < 220.0 {
            world.run(7);
            assert_eq!(world.extent(material, 0), [55.5, 74.5], "{material:?} at step {}", world.steps());
            let [top, bottom] = world.extent(material, 1);
            within((bottom - top).round(), 39.0, 41.0);
        }
    }
}

#[test]
fn partly_filled_cells_merge_into_full_ones() {
    let mut world = world([3, 40], &[]);
    let dust = siltwater::Edit::paint(M::SAND, siltwater::Shape::rect(1, 5, 1, 10)).with_fill(0.375);
    world.edit(&[dust]).unwrap();
    assert!(world.sleeps_within(2000));
    let fills: Vec<f32> = world.cells().map(|(_, cell)| cell.fill).collect();
    assert_eq!(fills, [0.75, 1.0, 1.0, 1.0]);
}

/// Each pile is also off by the luck of its last avalanche, which can be a little over a cell.
#[test]
fn poured_piles_favour_no_side() {
    let offset = |seed: usize| grains::pile(M::SAND, None, seed as u64).centre(M::SAND)[0] - grains::PILE_CENTRE;
    let offsets: [f32; 24] = std::array::from_fn(offset);
    near(offsets.iter().sum::<f32>() / 24.0, 0.0, 0.5);
    within(offsets.iter().map(|offset| offset.abs()).sum::<f32>() / 24.0, 0.0, 1.0);
}

/// A bin this narrow has no packed blocks, so the two take different paths.
#[test]
fn the_inside_of_a_heap_bears_the_same_weight_as_its_edge_wet_or_dry() {
    for sideways in [false, true] {
        let turned =
            |[x, y, width, height]: [i32; 4]| if sideways { [y, x, height, width] } else { [x, y, width, height] };
        let [narrow, wide] = [6, 90].map(|width| {
            let [x, y, across, down] = turned([width / 2, 90, width + 2, 100]);
            let mut world = world([across as u32, down as u32], &[(M::SAND, turned([1, 39, width, 60]))]);
            world.set_gravity(if sideways { [GRAVITY, 0.0] } else { [0.0, GRAVITY] }).unwrap();
            let floor = |world: &mut siltwater::World| world.run(200).cell([x, y]).pressure;
            let dry = floor(&mut world);
            world.fill(M::WATER, turned([1, 20, width, 19]));
            let wet = floor(&mut world);
            world.fill(M::AIR, turned([1, 1, width, 38]));
            [dry, wet, floor(&mut world)]
        });
        assert_eq!(narrow, wide);
        assert!(wide[1] < 0.5 * wide[0] && wide[2] == wide[0], "{wide:?}");
    }
}

#[test]
fn sand_spreads_further_on_ice_than_on_a_rough_floor() {
    let [ice, smooth, rough] = [0.0, 0.1, 1.0].map(|friction| {
        let mut world = world([300, 60], &[(M::SAND, [140, 28, 20, 30])]);
        let floor = world.derive("floor", M::WALL, |it| (it.kinetic_friction, it.adhesion) = (friction, friction));
        world.fill(floor, [1, 58, 298, 1]);
        let [left, right] = world.run(2500).extent(M::SAND, 0);
        right - left
    });
    assert!(ice > 1.5 * rough && ice > smooth && smooth > rough, "{ice} {smooth} {rough}");
}

#[test]
fn no_grain_creeps_down_a_pile_that_has_come_to_rest() {
    let mut yard = grains::yard(1);
    yard.set("sleep", 0.0).unwrap();
    let pile = grains::pour(yard, M::SAND);
    assert_eq!(pile.top_speed(), 0.0);
}
