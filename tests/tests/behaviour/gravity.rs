use siltwater::{MaterialId as M, World};
use siltwater_tests::{Probe, world};

use crate::{near, spread, within};

/// The distance from the centre to the surface, in 36 directions.
fn radii(world: &World, [x, y]: [f32; 2]) -> Vec<f32> {
    let radius = |degrees: u16| {
        let (sin, cos) = f32::from(degrees).to_radians().sin_cos();
        let fill = |r: f32| world.cell([(x + r * cos) as i32, (y + r * sin) as i32]).fill.min(1.0);
        (0..400).map(|nth| fill(nth as f32 / 10.0) / 10.0).sum()
    };
    (0..36).map(|nth| radius(10 * nth + 3)).collect()
}

#[test]
fn water_and_sand_come_to_rest_round_a_point() {
    let (square, aside) = ([49, 49, 30, 30], [25, 35, 24, 26]);
    for (material, area, tolerance) in [(M::WATER, square, 1.5), (M::WATER, aside, 1.5), (M::SAND, square, 3.0)] {
        let mut world = world([128, 128], &[]);
        world.set_gravity([0.0, 0.0]).unwrap();
        world.add_attractor([64.0, 64.0], 2.0).unwrap();
        world.fill(material, area);
        assert!(world.sleeps_within(15_000), "{material:?} still moves at {}", world.top_speed());
        let round = ((area[2] * area[3]) as f32 / std::f32::consts::PI).sqrt();
        radii(&world, [64.0; 2]).into_iter().for_each(|radius| near(radius, round, tolerance));
    }
}

#[test]
fn sand_from_one_side_rests_off_centre_only_as_far_as_its_friction_holds_it() {
    for friction in [0.2, 0.3, 0.6] {
        let mut world = world([128, 128], &[(M::SAND, [25, 35, 24, 26])]);
        world.derive("sand", M::SAND, |sand| {
            (sand.static_friction, sand.kinetic_friction) = (friction, friction * 0.67)
        });
        world.set_gravity([0.0, 0.0]).unwrap();
        world.add_attractor([64.0, 64.0], 2.0).unwrap();
        assert!(world.sleeps_within(25_000), "{friction}");
        // At the angle of repose all round, the surface is two spirals, whose centre is 4 μ r / π off the point.
        let ([x, y], radius) = (world.centre(M::SAND), (624.0 / std::f32::consts::PI).sqrt());
        within((x - 64.0).hypot(y - 64.0), 0.0, 4.0 * friction * radius / std::f32::consts::PI);
    }
}

#[test]
fn a_point_outside_the_world_pulls_too() {
    let mut world = world([60, 60], &[(M::WATER, [10, 10, 29, 20])]);
    world.set_gravity([0.0, 0.0]).unwrap();
    world.add_attractor([1030.0, 30.0], 2700.0).unwrap();
    assert!(world.sleeps_within(10_000));
    near(world.centre(M::WATER)[0], 54.0, 0.3);
}

#[test]
fn gravity_along_any_axis_gives_the_same_result_turned() {
    const SIDE: i32 = 100;
    let turn = |[x, y]: [i32; 2], turns: usize| (0..turns).fold([x, y], |[x, y], _| [SIDE - 1 - y, x]);
    let outcome = |material: M, turns: usize, seed: u64| {
        let mut world = world([SIDE as u32; 2], &[]);
        world.set_seed(seed);
        // Spray scatters by chance, so the water is kept too slow for any.
        let g = if material == M::WATER { 0.0003 } else { 0.0027 };
        world.set_gravity([[0.0, g], [-g, 0.0], [0.0, -g], [g, 0.0]][turns]).unwrap();
        for [x, y] in (1..25).flat_map(|x| (59..99).map(move |y| turn([x, y], turns))) {
            world.fill(material, [x, y, 1, 1]);
        }
        world.run(if material == M::WATER { 900 } else { 2000 });
        let cells = (1..99).flat_map(|x| (1..99).map(move |y| [x, y]));
        let moments = cells.map(|place| place.map(|along| along as f32 * world.cell(turn(place, turns)).fill / 960.0));
        moments.fold([0.0; 2], |sum, moment| [sum[0] + moment[0], sum[1] + moment[1]])
    };
    // Grains move by chance, so theirs is a mean.
    for (material, seeds, tolerance) in [(M::WATER, 1, 0.02), (M::SAND, 24, 0.7)] {
        let runs = [0, 1, 2, 3].map(|turns| Vec::from_iter((0..seeds).map(|seed| outcome(material, turns, seed))));
        for axis in 0..2 {
            let means = runs.each_ref().map(|runs| runs.iter().map(|centre| centre[axis]).sum::<f32>() / seeds as f32);
            within(spread(&means), 0.0, tolerance);
        }
    }
}

#[test]
fn a_ring_of_sand_falls_into_a_disc_and_not_a_diamond() {
    for (mass, stride) in [(1.0, 1.0), (4.0, 1.0), (8.0, 1.0), (4.0, 2.0)] {
        let mut world = world([140, 140], &[]);
        world.set("stride", stride).unwrap();
        world.set_gravity([0.0, 0.0]).unwrap();
        world.add_attractor([70.0, 70.0], mass).unwrap();
        for (material, radius) in [(M::SAND, 64.0), (M::AIR, 57.0)] {
            world.paint(material, siltwater::Shape::circle([70.0, 70.0], radius)).unwrap();
        }
        assert!(world.sleeps_within(10_000), "{mass}");
        let radii = radii(&world, [70.0; 2]);
        let [axes, diagonals] = [0, 4].map(|first| radii[first..].iter().step_by(9).sum::<f32>());
        near(axes / diagonals, 1.0, 0.08);
    }
}

#[test]
fn no_slippery_grain_rocks_for_ever_on_a_diagonal_of_its_heap() {
    for seed in 0..3 {
        let mut world = world([128, 128], &[]);
        world.set_seed(seed);
        world.derive("sand", M::SAND, |sand| (sand.static_friction, sand.kinetic_friction) = (0.1, 0.067));
        world.fill(M::SAND, [25, 35, 24, 26]);
        world.set_gravity([0.0, 0.0]).unwrap();
        world.add_attractor([64.0, 64.0], 2.0).unwrap();
        assert!(world.sleeps_within(25_000), "{seed}");
    }
}
