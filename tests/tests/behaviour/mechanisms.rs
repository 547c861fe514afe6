//! Each mechanism has a scene whose outcome changes the right way when it is switched off.

use siltwater::{Edit, MaterialId as M, Motion, Phase, Shape, World};
use siltwater_tests::{Probe, world};

use crate::matter;

/// Asserts that `measure` is greater by `margin` with the setting at `more` than at `less`.
#[track_caller]
fn compare(setting: &str, [more, less]: [f64; 2], margin: f32, size: [u32; 2], measure: impl Fn(&mut World) -> f32) {
    let [with, without] = [more, less].map(|value| {
        let mut world = world(size, &[]);
        world.set(setting, value).unwrap();
        measure(&mut world)
    });
    assert!(with > without + margin, "{setting}: {with} at {more}, {without} at {less}");
}

const RAISES: [f64; 2] = [1.0, 0.0];
const LOWERS: [f64; 2] = [0.0, 1.0];

fn width(world: &World, material: M) -> f32 {
    let [left, right] = world.extent(material, 0);
    right - left
}

/// How far the centre of a column of sand has moved out after `steps`.
fn slump(world: &mut World, steps: u32) -> f32 {
    world.fill(M::SAND, [1, 19, 20, 40]);
    world.run(steps).centre(M::SAND)[0]
}

/// How far a grain slides along the floor.
fn skid(world: &mut World, material: M, speed: f32) -> f32 {
    world.fill(material, [5, 18, 1, 1]);
    world.run(5).edit(&[Edit::impulse(Shape::rect(5, 18, 1, 1), [speed, 0.0])]).unwrap();
    world.run(400).centre(material)[0]
}

#[test]
fn the_speed_cap_and_its_damping_slow_a_skid() {
    let skid = |world: &mut World| {
        world.set("friction", 0.0).unwrap();
        skid(world, M::SAND, 0.45)
    };
    compare("speed_damping", [0.0, 0.1], 20.0, [300, 20], |world| {
        world.set("damping_speed", 0.1).unwrap();
        skid(world)
    });
    compare("speed_cap", [0.9, 0.1], 20.0, [300, 20], skid);
}

#[test]
fn air_resistance_slows_a_leaf() {
    compare("air_resistance", LOWERS, 30.0, [10, 200], |world| {
        world.fill(M::LEAF, [5, 2, 1, 1]);
        world.run(300).centre(M::LEAF)[1]
    });
}

#[test]
fn viscosity_slows_honey_and_sand() {
    compare("viscosity", LOWERS, 10.0, [100, 40], |world| {
        let honey = world.derive("honey", M::WATER, |honey| honey.viscosity = 0.9);
        world.fill(honey, [1, 15, 12, 24]);
        width(world.run(200), honey)
    });
    compare("viscosity", [0.0, 10.0], 1.0, [160, 60], |world| {
        world.fill(M::SAND, [1, 19, 10, 40]);
        world.run(300).centre(M::SAND)[0]
    });
}

#[test]
fn friction_stops_a_slide_and_holds_a_heap() {
    compare("friction", LOWERS, 20.0, [200, 20], |world| skid(world, M::SAND, 0.3));
    compare("friction", LOWERS, 10.0, [160, 60], |world| slump(world, 1500));
}

#[test]
fn pressure_lets_a_grain_slip_sooner() {
    compare("pressure_softening", [1000.0, 0.0], 1.5, [200, 20], |world| {
        world.derive("dirt", M::DIRT, |dirt| (dirt.stick_velocity, dirt.kinetic_friction) = (0.3, 0.05));
        skid(world, M::DIRT, 0.3)
    });
}

#[test]
fn weight_makes_a_column_collapse() {
    compare("hydrostatic_strength", RAISES, 5.0, [160, 60], |world| slump(world, 1000));
}

#[test]
fn cohesion_rounds_a_drop_steepens_a_heap_and_holds_a_beam() {
    compare("cohesion", [0.0, 10.0], 3.0, [60, 60], |world| {
        let tar = world.derive("tar", M::OIL, |tar| tar.cohesion = 1.0);
        world.set_gravity([0.0, 0.0]).unwrap();
        world.fill(tar, [20, 28, 20, 4]);
        width(world.run(1500), tar)
    });
    compare("cohesion", [0.0, 10.0], 2.0, [160, 60], |world| {
        world.derive("sand", M::SAND, |sand| sand.cohesion = 1.0);
        slump(world, 1500)
    });
    compare("cohesion", LOWERS, 5.0, [60, 60], |world| {
        world.fill(M::WALL, [10, 30, 3, 29]);
        world.fill(M::METAL, [10, 29, 7, 1]);
        world.run(1500).centre(M::METAL)[1]
    });
}

#[test]
fn adhesion_hangs_a_root_from_a_ceiling_and_draws_water_up_a_crack() {
    compare("adhesion", [0.0, 10.0], 20.0, [20, 40], |world| {
        world.fill(M::ROOT, [8, 1, 3, 1]);
        world.run(600).centre(M::ROOT)[1]
    });
    compare("adhesion", [10.0, 0.0], 1.5, [40, 30], |world| {
        world.fill(M::WATER, [1, 20, 38, 9]);
        [19, 21].into_iter().for_each(|x| world.fill(M::WALL, [x, 10, 1, 14]));
        world.run(2000).heights(M::WATER)[20]
    });
}

#[test]
fn coherence_spares_a_falling_block_from_cohesion() {
    compare("motion_coherence", LOWERS, 0.01, [40, 200], |world| {
        world.set("cohesion", 5.0).unwrap();
        world.fill(M::LEAF, [10, 5, 12, 12]);
        let speeds: Vec<f32> = world.run(40).cells().map(|(_, cell)| cell.velocity[1]).collect();
        crate::spread(&speeds)
    });
    compare("motion_coherence", RAISES, 20.0, [100, 60], |world| {
        world.fill(M::SAND, [30, 35, 14, 14]);
        world.run(96).cells().filter(|(_, cell)| cell.motion == Motion::Turbulent).count() as f32
    });
}

#[test]
fn elasticity_makes_metal_bounce() {
    compare("elasticity", RAISES, 10.0, [24, 60], |world| matter::bounce(world, M::METAL, 1));
}

/// Drops metal on a bed of sand, and leaves the world just after the blow.
fn strike_bed(world: &mut World) {
    world.fill(M::SAND, [1, 40, 58, 19]);
    world.edit(&[Edit::paint(M::SAND, Shape::rect(27, 30, 6, 6)).with_velocity([0.0, 0.5])]).unwrap();
    world.run(20);
}

fn cells_under_impact(world: &World) -> f32 {
    let weight = |y: i32| 1.8 * 0.0027 * (y - 39) as f32;
    world
        .cells()
        .filter(|&([x, y], cell)| y >= 40 && !(27..33).contains(&x) && cell.pressure > weight(y) + 1e-4)
        .count() as f32
}

#[test]
fn the_pressure_of_an_impact_spreads_fades_and_pushes() {
    let spread = |world: &mut World| {
        strike_bed(world);
        cells_under_impact(world)
    };
    compare("dynamic_strength", RAISES, 5.0, [60, 60], spread);
    compare("diffusion_passes", [2.0, 0.0], 5.0, [60, 60], spread);
    compare("pressure_decay", [0.0, 0.05], 20.0, [60, 60], |world| {
        strike_bed(world);
        cells_under_impact(world.run(150))
    });
    let thrown = |material: M| {
        move |world: &mut World| {
            world.set("dynamic_strength", 30.0).unwrap();
            world.edit(&[Edit::paint(material, Shape::rect(47, 40, 6, 6)).with_velocity([0.0, 0.5])]).unwrap();
            (0..100).map(|_| 59.0 - world.run(1).extent(material, 1)[0]).skip(40).fold(0.0, f32::max)
        }
    };
    compare("pressure_scale", RAISES, 3.0, [100, 60], thrown(M::SAND));
    let [pushed, unpushed] = [1.0, 0.0].map(|scale| {
        let mut rigid = world([100, 60], &[]);
        rigid.set("pressure_scale", scale).unwrap();
        rigid.edit(&[Edit::paint(M::WOOD, Shape::rect(47, 50, 3, 2)).with_velocity([0.0, 0.3])]).unwrap();
        rigid.set("dynamic_strength", 30.0).unwrap();
        rigid.run(100);
        Vec::from_iter(rigid.cells())
    });
    assert_eq!(pushed, unpushed);
}

#[test]
fn buoyancy_lifts_wood_and_swaps_let_sand_sink() {
    let depth = |material: M| {
        move |world: &mut World| {
            world.fill(M::WATER, [1, 10, 28, 49]);
            world.fill(material, [13, 30, 3, 2]);
            world.run(800).centre(material)[1]
        }
    };
    compare("buoyancy", LOWERS, 20.0, [30, 60], depth(M::WOOD));
    compare("swaps", RAISES, 20.0, [30, 60], depth(M::SAND));
    compare("horizontal_flow_resistance_factor", [0.5, 100.0], 10.0, [30, 60], |world| {
        world.derive("water", M::WATER, |water| water.viscosity = 1.0);
        depth(M::SEED)(world)
    });
}

#[test]
fn drag_lets_a_river_carry_sand() {
    compare("liquid_drag", RAISES, 10.0, [200, 40], matter::carried);
}

#[test]
fn separation_unmixes_liquids() {
    compare("separation", RAISES, 5.0, [3, 40], |world| {
        world.fill(M::OIL, [1, 29, 1, 10]);
        world.fill(M::WATER, [1, 19, 1, 10]);
        world.run(1500).centre(M::WATER)[1]
    });
}

#[test]
fn a_puddle_escapes_sideways_from_under_falling_metal() {
    compare("least_resistance", LOWERS, 0.5, [30, 40], |world| {
        world.set("elasticity", 0.0).unwrap();
        world.edit(&[Edit::paint(M::WATER, Shape::rect(1, 38, 28, 1)).with_fill(0.6)]).unwrap();
        world.fill(M::METAL, [15, 20, 1, 7]);
        (0..150).map(|_| world.run(1).amount(M::WATER, |[_, y]| y < 35.0)).fold(0.0, f32::max)
    });
}

#[test]
fn a_drop_of_particle_liquid_escapes_sideways_too() {
    compare("least_resistance", LOWERS, 3.0, [30, 40], |world| {
        world.set("elasticity", 0.0).unwrap();
        world.derive("water", M::WATER, |water| water.phase = Phase::ParticleLiquid);
        world.fill(M::WATER, [15, 38, 1, 1]);
        world.fill(M::METAL, [15, 20, 1, 7]);
        (0..150).map(|_| 39.0 - world.run(1).centre(M::WATER)[1]).fold(0.0, f32::max)
    });
}

#[test]
fn coherence_spares_falling_liquid_from_cohesion() {
    compare("motion_coherence", RAISES, 1.5, [60, 400], |world| {
        world.set("cohesion", 10.0).unwrap();
        let tar = world.derive("tar", M::OIL, |tar| (tar.cohesion, tar.coherence_threshold) = (1.0, 0.5));
        world.edit(&[Edit::paint(tar, Shape::rect(20, 5, 20, 4)).with_velocity([0.0, 0.2])]).unwrap();
        width(world.run(400), tar)
    });
}

/// How far a shot gets into a bank of leaves.
fn penetration(world: &mut World, shot: M) -> f32 {
    world.set("hydrostatic_strength", 0.0).unwrap();
    world.set("cohesion", 0.0).unwrap();
    world.fill(M::LEAF, [20, 10, 39, 19]);
    world.edit(&[Edit::paint(shot, Shape::rect(17, 20, 1, 1)).with_velocity([0.5, 0.0])]).unwrap();
    world.run(100).centre(shot)[0]
}

#[test]
fn the_swap_parameters_decide_how_far_a_shot_gets() {
    let metal = |world: &mut World| penetration(world, M::METAL);
    compare("non_fluid_energy_multiplier", [10.0, 1000.0], 2.0, [60, 30], metal);
    compare("horizontal_non_fluid_target_resistance", [5.0, 100.0], 2.0, [60, 30], metal);
    compare("horizontal_non_fluid_penalty", [1.0, 0.01], 2.0, [60, 30], |world| {
        let mercury = world.derive("mercury", M::WATER, |it| (it.phase, it.density) = (Phase::ParticleLiquid, 10.0));
        penetration(world, mercury)
    });
}
