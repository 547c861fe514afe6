use siltwater::{Edit, Emitter, MaterialId as M, Phase, Shape, World};
use siltwater_tests::{Chance, Probe, churn, world};

pub fn every_kind(world: &mut World) -> Vec<M> {
    let honey = world.derive("honey", M::WATER, |it| (it.density, it.viscosity) = (1.4, 0.9));
    let beads = world.derive("beads", M::WATER, |it| it.phase = Phase::ParticleLiquid);
    vec![M::WATER, M::SAND, M::OIL, M::DIRT, M::WATER, M::LEAF, honey, M::METAL, beads, M::ROOT, M::SEED, M::WOOD]
}

#[test]
fn the_ledger_is_exact_after_ten_thousand_violent_steps() {
    let (mut world, mut chance) = (world([140, 100], &[]), Chance(1));
    let materials = every_kind(&mut world);
    churn(&mut world, &materials, 36, &mut chance);
    world.add_emitter(Emitter::source(M::OIL, Shape::circle([64.0, 64.0], 3.0), 0.123)).unwrap();
    world.add_emitter(Emitter::source(M::SAND, Shape::rect(20, 60, 3, 3), 0.07)).unwrap();
    world.add_emitter(Emitter::drain(Shape::rect(120, 90, 12, 9)).with_rate(0.171)).unwrap();
    for _ in 0..50 {
        world.set_gravity([chance.between(-0.01, 0.01), chance.between(-0.01, 0.01)]).unwrap();
        world.edit(&[Edit::blast(chance.point(&world), 40.0, 2.0)]).unwrap();
        world.run(200).assert_sound();
    }
    assert!(world.account(M::OIL).added > 1000.0 && world.ledger().iter().any(|(_, account)| account.removed > 500.0));
}

#[test]
fn water_that_sand_hands_up_a_shaft_does_not_turn_into_oil() {
    for (level, width) in [(80, 1), (80, 3), (140, 1), (140, 3)] {
        let mut world = world([64, 256], &[]);
        world.fill(M::WALL, [1, 20, 12, 18]);
        world.fill(M::OIL, [2, 28, 10, 6]);
        world.fill(M::WATER, [1, level, 62, 255 - level]);
        world.fill(M::WALL, [29, 40, width + 2, level - 40]);
        world.fill(M::AIR, [30, 40, width, level - 40]);
        world.fill(M::SAND, [30, 40, width, level - 50]);
        assert_eq!(world.run(300).account(M::OIL).now, 60.0);
        world.assert_sound();
    }
}

const EXTREMES: &[(&str, [f64; 2])] = &[
    ("speed_cap", [0.01, 0.9]),
    ("speed_damping", [0.0, 1.0]),
    ("damping_speed", [0.0, 1.0]),
    ("air_resistance", [0.0, 100.0]),
    ("viscosity", [0.0, 10.0]),
    ("friction", [0.0, 10.0]),
    ("pressure_softening", [0.0, 1000.0]),
    ("cohesion", [0.0, 10.0]),
    ("adhesion", [0.0, 10.0]),
    ("hydrostatic_strength", [0.0, 10.0]),
    ("dynamic_strength", [0.0, 100.0]),
    ("pressure_scale", [0.0, 10.0]),
    ("diffusion_passes", [0.0, 5.0]),
    ("pressure_decay", [0.0, 1.0]),
    ("liquid_drag", [0.0, 10.0]),
    ("separation", [0.0, 2.0]),
    ("least_resistance", [0.0, 1.0]),
    ("horizontal_flow_resistance_factor", [0.0, 100.0]),
    ("non_fluid_energy_multiplier", [0.0, 1000.0]),
];

#[test]
fn extreme_settings_give_no_nan_lose_nothing_and_never_pass_a_thin_wall() {
    for seed in 0..40 {
        let mut chance = Chance(seed);
        let mut world = world([chance.pick(&[70, 100, 129]), chance.pick(&[20, 65, 80])], &[]);
        let materials = every_kind(&mut world);
        for (name, bounds) in EXTREMES {
            if chance.pick(&[true, false]) {
                world.set(name, chance.pick(bounds)).unwrap();
            }
        }
        for &id in &materials {
            let name = world.materials().name(id).unwrap().to_owned();
            world.derive(&name, id, |it| {
                it.density = chance.pick(&[0.001, it.density, it.density, 1000.0]);
                (it.elasticity, it.viscosity) = (chance.pick(&[0.0, 1.0]), chance.pick(&[0.0, 1.0]));
                (it.cohesion, it.friction_transition_width) = (chance.pick(&[0.0, 1.0]), chance.pick(&[0.0, 1.0]));
            });
        }
        world.set_gravity([0, 1].map(|_| chance.pick(&[0.0, 0.0027, 1e-30, -1.0, 1.0]))).unwrap();
        world.add_attractor(chance.point(&world), chance.pick(&[0.0, 4.0, -1e9, 1e9])).unwrap();
        churn(&mut world, &materials, 24, &mut chance);
        // A diagonal wall: its cells meet only at their corners.
        let wall = |y: i32| 20 + y / 2 + seed as i32 % 9;
        for y in 0..80 {
            world.fill(M::AIR, [wall(y), y, 200, 1]);
            world.fill(M::WALL, [wall(y), y, 1, 1]);
        }
        world.run(150).assert_sound();
        assert_eq!(world.cells().find(|([x, y], _)| *x > wall(*y)), None, "seed {seed}");
    }
}

#[test]
fn partly_filled_grains_that_meet_head_on_lose_nothing() {
    for seed in 0..8 {
        let mut world = world([20, 5], &[]);
        world.set_seed(seed);
        world.set_gravity([0.0, 0.0]).unwrap();
        let grain = |x: i32, speed: f32| {
            Edit::paint(M::SAND, Shape::rect(x, 2, 1, 1)).with_fill(0.25).with_velocity([speed, 0.0])
        };
        world.edit(&[grain(9, 0.3), grain(10, -0.3)]).unwrap();
        assert_eq!(world.run(10).account(M::SAND).now, 0.5);
    }
}
