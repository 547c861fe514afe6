use siltwater::{MaterialId as M, Phase};
use siltwater_tests::{GRAVITY, Probe, SIZES, liquid, world};

use crate::{near, spread, within};

#[test]
fn a_dam_break_keeps_pace_with_martin_and_moyce() {
    for (front, [_, measured]) in liquid::dam_fronts(16, Phase::Liquid).into_iter().zip(liquid::MARTIN_AND_MOYCE) {
        near(front / measured, 1.0, 0.08);
    }
}

/// At their first point a tall column leads, for it has no gate to lift. `docs/validation.md` has the figures.
#[test]
fn a_dam_as_tall_as_a_level_does_not_lag() {
    for height in SIZES.into_iter().chain([120, 220]) {
        let fronts = liquid::dam_fronts(height / 2, Phase::Liquid);
        let shares = Vec::from_iter((0..5).map(|nth| fronts[nth] / liquid::MARTIN_AND_MOYCE[nth][1]));
        assert!(shares[0] > 0.9 && shares[1..].iter().all(|share| (share - 1.0).abs() < 0.1), "{height}: {shares:?}");
    }
}

#[test]
fn a_tall_dam_runs_up_the_far_wall() {
    let mut world = world([602, 402], &[(M::WATER, [1, 101, 150, 300])]);
    let at_wall = |world: &mut siltwater::World| world.run(50).amount(M::WATER, |[x, y]| x > 560.0 && y < 250.0);
    within((0..24).map(|_| at_wall(&mut world)).fold(0.0, f32::max), 500.0, 8000.0);
    world.assert_sound();
}

#[test]
fn a_pool_a_thousand_deep_keeps_its_level_presses_on_its_floor_and_sleeps() {
    for sleep in [1.0, 0.0] {
        let mut world = world([10, 1102], &[(M::WATER, [1, 101, 8, 1000])]);
        world.set("sleep", sleep).unwrap();
        for _ in 0..10 {
            near(world.run(200).extent(M::WATER, 1)[0], 101.5, 1.0);
        }
        near(world.cell([4, 1100]).pressure / (GRAVITY * 1000.0), 1.0, 0.02);
        assert_eq!(world.stats().awake_cells == 0, sleep == 1.0);
    }
}

#[test]
fn a_lake_painted_around_an_overhang_starts_at_rest() {
    let mut world = world([80, 300], &[(M::WATER, [1, 20, 78, 279]), (M::WALL, [20, 200, 59, 4])]);
    within(world.run(60).top_speed(), 0.0, 0.004);
    near(world.cell([70, 298]).pressure / (GRAVITY * 278.5), 1.0, 0.01);
}

#[test]
fn water_levels_in_a_u_tube() {
    for sleep in [1.0, 0.0] {
        let mut world = liquid::u_tube();
        world.set("sleep", sleep).unwrap();
        near(liquid::arm_difference(world.run(8000)), 0.0, 0.5);
    }
}

#[test]
fn a_standing_wave_has_its_period() {
    let [measured, theory] = liquid::wave_period(64);
    near(measured / theory, 1.0, 0.05);
}

#[test]
fn a_slot_discharges_as_a_pinched_jet() {
    for head in SIZES.into_iter().chain([250]) {
        near(liquid::discharge_coefficient(head) / liquid::IDEAL_DISCHARGE, 1.0, 0.15);
    }
}

#[test]
fn a_collapsed_column_ends_flat_and_sleeps() {
    for width in [16, 18] {
        let mut world = liquid::dam(width, Phase::Liquid);
        assert!(world.sleeps_within(10_000));
        within(spread(&world.heights(M::WATER)[1..=6 * width as usize]), 0.0, 0.5);
    }
}

#[test]
fn a_dam_break_is_the_same_across_chunk_borders_and_in_a_mirror() {
    let flow = |left: i32, top: i32, mirrored: bool| {
        let mut world = world([220, 160], &[(M::WALL, [1, 1, 218, 158]), (M::AIR, [left, 1, 120, top + 69])]);
        world.fill(M::WATER, [left + if mirrored { 90 } else { 0 }, top + 10, 30, 60]);
        // Spray scatters by chance, so the water is kept too slow for any.
        world.set_gravity([0.0, GRAVITY / 16.0]).unwrap();
        world.set("sleep", 0.0).unwrap();
        world.run(900);
        let places = (0..70).flat_map(|y| (0..120).map(move |x| [left + if mirrored { 119 - x } else { x }, top + y]));
        places.map(|place| world.cell(place).fill).collect::<Vec<_>>()
    };
    let reference = flow(2, 2, false);
    for other in [flow(39, 31, false), flow(2, 2, true), flow(61, 57, true)] {
        let differing: f32 = reference.iter().zip(other).map(|(a, b)| (a - b).abs()).sum();
        within(differing / 1800.0, 0.0, 0.001);
    }
}

#[test]
fn oil_and_water_end_as_flat_layers_at_rest_from_any_start() {
    let side_by_side = [(M::WATER, [1, 17, 32, 32]), (M::OIL, [33, 17, 32, 32])];
    let upside_down = [(M::WATER, [1, 17, 64, 15]), (M::OIL, [1, 32, 64, 17])];
    let dropped = [(M::WATER, [5, 2, 27, 25]), (M::OIL, [1, 38, 64, 11])];
    for fills in [side_by_side, upside_down, dropped] {
        let mut world = world([66, 50], &fills);
        assert!(world.sleeps_within(15_000), "{fills:?} still moves at {}", world.top_speed());
        for liquid in [M::WATER, M::OIL] {
            within(spread(&world.heights(liquid)[1..65]), 0.0, 1.0);
        }
        let line = 49.0 - world.heights(M::WATER)[30];
        within(world.amount(M::OIL, |[_, y]| y > line + 1.0), 0.0, 1.0);
    }
}

#[test]
fn four_liquids_sort_themselves_by_density() {
    let mut world = world([50, 50], &[]);
    let liquids = [("spirit", 0.6), ("tea", 1.0), ("brine", 1.3), ("syrup", 2.0)]
        .map(|(name, density)| world.derive(name, M::WATER, |liquid| liquid.density = density));
    (0..).zip(liquids).for_each(|(nth, liquid)| world.fill(liquid, [1 + 12 * nth, 9, 12, 40]));
    world.run(5000).assert_sound();
    for (nth, liquid) in liquids.into_iter().enumerate() {
        near(world.centre(liquid)[1], 14.0 + 10.0 * nth as f32, 0.5);
    }
}

#[test]
fn a_viscous_liquid_spreads_more_slowly() {
    let [water, syrup, honey] = [0.01, 0.2, 0.9].map(|viscosity| {
        let mut world = liquid::dam(16, Phase::Liquid);
        world.derive("water", M::WATER, |water| water.viscosity = viscosity);
        world.run(180).extent(M::WATER, 0)[1]
    });
    assert!(water > syrup + 5.0 && syrup > honey + 5.0, "{water} {syrup} {honey}");
}

#[test]
fn particle_water_spreads_flat_and_lets_sand_sink() {
    let mut world = liquid::dam(16, Phase::ParticleLiquid);
    // Its drops are whole cells, so flat is within one. Only the surface moves, hence the time.
    within(spread(&world.run(40_000).heights(M::WATER)[1..97]), 0.0, 1.0);
    world.fill(M::SAND, [40, 30, 3, 2]);
    within(world.run(1500).centre(M::SAND)[1], 47.0, 49.0);
    world.assert_sound();
}

/// Moved by a few cells, other blocks are plain and another liquid is the main one of each chunk.
#[test]
fn plain_blocks_leave_no_mark_among_several_liquids_or_under_an_attractor() {
    let flow = |left: i32, top: i32| {
        let mut world = world([230, 170], &[(M::WALL, [1, 1, 228, 168]), (M::AIR, [left, 1, 160, top + 109])]);
        world.fill(M::WATER, [left, top + 10, 70, 100]);
        world.fill(M::OIL, [left + 70, top + 40, 70, 70]);
        world.set_gravity([0.0, GRAVITY / 25.0]).unwrap();
        world.set("sleep", 0.0).unwrap();
        world.run(1).add_attractor([left as f32 + 80.0, top as f32 + 90.0], 0.04).unwrap();
        assert_eq!((0..600).map(|_| world.run(1).stats().flying).max(), Some(0));
        let places = (0..110).flat_map(|y| (0..160).map(move |x| [left + x, top + y]));
        places.map(|place| world.contents(place).collect::<Vec<_>>()).collect::<Vec<_>>()
    };
    assert!(flow(2, 2) == flow(45, 37));
}
