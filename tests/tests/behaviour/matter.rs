use siltwater::{Edit, Emitter, MaterialId as M, Motion, Shape, World};
use siltwater_tests::{Probe, world};

use crate::{near, within};

fn steps_to_land(material: M, air: f64) -> u64 {
    let mut world = world([20, 700], &[(material, [8, 2, 3, 2])]);
    world.set("air_resistance", air).unwrap();
    while world.run(1).extent(material, 1)[1] < 697.0 {}
    world.steps()
}

#[test]
fn metal_lands_before_sand_before_leaf_but_only_in_air() {
    let [metal, sand, leaf] = [M::METAL, M::SAND, M::LEAF].map(|material| steps_to_land(material, 1.0));
    assert!(metal + 5 < sand && sand + 100 < leaf, "{metal} {sand} {leaf}");
    let [metal, sand, leaf] = [M::METAL, M::SAND, M::LEAF].map(|material| steps_to_land(material, 0.0));
    assert_eq!([metal, sand], [leaf; 2]);
}

/// How high a block gets after it first touches the floor.
pub fn bounce(world: &mut World, material: M, side: i32) -> f32 {
    world.fill(material, [8, 10, side, side]);
    let floor = world.size()[1] as f32 - 1.5;
    while world.run(1).extent(material, 1)[1] < floor {}
    let landed = world.centre(material)[1];
    (0..300).map(|_| landed - world.run(1).centre(material)[1]).fold(0.0, f32::max)
}

#[test]
fn metal_bounces_higher_than_dirt() {
    for side in [1, 2] {
        let [metal, dirt] = [M::METAL, M::DIRT].map(|material| bounce(&mut world([24, 60], &[]), material, side));
        assert!(metal > 10.0 && dirt < 3.0, "{metal} {dirt}");
    }
}

#[test]
fn dense_matter_sinks_and_light_matter_floats() {
    for (material, sinks) in [(M::METAL, true), (M::SAND, true), (M::WOOD, false), (M::LEAF, false)] {
        for top in [8, 45, 71] {
            let mut world = world([60, 80], &[(M::WATER, [1, 30, 58, 49]), (material, [25, top, 10, 8])]);
            assert!(world.sleeps_within(12_000), "{material:?} from {top} still moves");
            let depth = world.centre(material)[1];
            assert!(
                if sinks { depth > 72.0 } else { (24.0..33.0).contains(&depth) },
                "{material:?} from {top} ends at {depth}"
            );
            let mut submerged = (33..79).flat_map(|y| (1..59).map(move |x| [x, y]));
            let is_in_piece = |[x, y]: [i32; 2]| {
                let is_near =
                    |at: [f32; 2]| (at[0] - x as f32 - 0.5).abs() < 1.5 && (at[1] - y as f32 - 0.5).abs() < 1.5;
                world.loose_matter().any(|pixel| is_near(pixel.position))
            };
            assert_eq!(
                submerged.find(|&place| world.cell(place).fill < 0.9 && !is_in_piece(place)),
                None,
                "air under water by {material:?} from {top}"
            );
        }
    }
}

#[test]
fn painted_wood_that_bobs_up_and_drifts_is_not_sheared_apart() {
    for top in [45, 60, 71] {
        let mut world = world([60, 80], &[(M::WATER, [1, 30, 58, 49]), (M::WOOD, [25, top, 10, 8])]);
        assert!(world.sleeps_within(12_000));
        assert_eq!(Vec::from_iter(world.bodies().map(|body| body.mask().size())), [[10, 8]]);
        within(world.centre(M::WOOD)[1], 24.0, 33.0);
    }
}

#[test]
fn a_bubble_does_not_stay_under_water() {
    let mut world = world([60, 80], &[(M::WATER, [1, 20, 58, 59]), (M::AIR, [20, 55, 14, 14])]);
    world.run(1500);
    assert!((30..79).all(|y| (1..59).all(|x| world.cell([x, y]).fill > 0.95)));
}

#[test]
fn water_does_not_climb_a_cliff() {
    for (cliff, lean) in [(M::WALL, 0), (M::SEED, 0), (M::METAL, 0), (M::DIRT, 1), (M::SAND, 2)] {
        let mut world = world([160, 70], &[(M::WATER, [1, 57, 158, 12]), (M::WATER, [1, 45, 15, 12])]);
        (0..45).for_each(|height| world.fill(cliff, [60 + lean * height, 68 - height, 100, 1]));
        within(world.run(5000).amount(M::WATER, |[_, y]| y < 45.0), 0.0, 1.0);
        let level = 69.0 - world.heights(M::WATER)[20];
        // The wave leaves a film on the steps of a bank, and less than a drop in all. A sliding grain may bury another.
        let is_buried = |[x, y]: [f32; 2]| world.cell([x as i32, y as i32 - 1]).material == cliff;
        within(world.amount(M::WATER, |at| at[1] < level - 2.0 && !is_buried(at)), 0.0, 1.0);
        within(world.amount(M::WATER, |at| at[1] < level - 2.0 && is_buried(at)), 0.0, 2.1);
    }
}

#[test]
fn wood_and_metal_stand_without_slumping() {
    for material in [M::WOOD, M::METAL] {
        let mut world = world([80, 80], &[(material, [30, 19, 8, 60]), (material, [38, 19, 12, 3])]);
        let painted = world.centre(material);
        assert!(world.sleeps_within(1000));
        (0..2).for_each(|axis| near(world.centre(material)[axis], painted[axis], 0.05));
    }
}

#[test]
fn a_wooden_tank_holds_its_water() {
    let mut world =
        world([60, 50], &[(M::WOOD, [15, 25, 30, 24]), (M::WATER, [18, 27, 24, 19]), (M::AIR, [18, 25, 24, 2])]);
    near(world.run(1500).amount(M::WATER, |[x, y]| (18.0..42.0).contains(&x) && y < 46.0), 24.0 * 19.0, 0.5);
    near(world.centre(M::WOOD)[0], 30.0, 0.05);
}

/// How far a heap of sand is carried by a river.
pub fn carried(world: &mut World) -> f32 {
    world.fill(M::WATER, [1, 25, 198, 14]);
    world.fill(M::SAND, [50, 36, 12, 3]);
    world.add_emitter(Emitter::source(M::WATER, Shape::rect(1, 25, 3, 14), 2.5).with_velocity([0.2, 0.0])).unwrap();
    world.add_emitter(Emitter::drain(Shape::rect(196, 1, 3, 38)).with_material(M::WATER)).unwrap();
    world.run(1200).centre(M::SAND)[0] - 56.0
}

#[test]
fn a_current_carries_sand_along() {
    within(carried(&mut world([200, 40], &[])), 15.0, 150.0);
}

#[test]
fn a_jet_digs_a_hole_in_a_bed() {
    let mut world = world([120, 90], &[(M::SAND, [1, 65, 118, 24]), (M::WATER, [1, 55, 118, 10])]);
    world.add_emitter(Emitter::source(M::WATER, Shape::rect(58, 20, 4, 1), 1.8).with_velocity([0.0, 0.45])).unwrap();
    for x in [1, 116] {
        world.add_emitter(Emitter::drain(Shape::rect(x, 1, 3, 54)).with_material(M::WATER)).unwrap();
    }
    let bed = world.run(2500).heights(M::SAND);
    within(bed[55..65].iter().sum::<f32>() / 10.0, 0.0, 20.0);
}

#[test]
fn matter_passes_through_all_four_motion_states() {
    let mut world = world([60, 30], &[(M::SAND, [5, 17, 1, 1])]);
    let mut states: Vec<Motion> = (0..600).map(|_| world.run(1).cells().next().unwrap().1.motion).collect();
    let turbulent = states.iter().filter(|&&state| state == Motion::Turbulent).count();
    states.dedup();
    assert_eq!(states[..3], [Motion::Static, Motion::Falling, Motion::Turbulent]);
    assert_eq!(states.last(), Some(&Motion::Static));
    near(turbulent as f32, 21.0, 1.0);

    world.edit(&[Edit::impulse(Shape::rect(1, 20, 20, 9), [0.3, 0.0])]).unwrap();
    assert_eq!(world.run(2).cells().next().unwrap().1.motion, Motion::Sliding);
}

#[test]
fn sand_presses_with_its_weight() {
    let mut world = world([30, 60], &[(M::SAND, [1, 5, 28, 40])]);
    assert!(world.sleeps_within(3000));
    near(world.cell([15, 58]).pressure / (1.8 * 0.0027 * 40.0), 1.0, 0.05);
}

#[test]
fn sand_comes_to_rest_in_the_thickest_honey() {
    let mut world = world([80, 110], &[(M::SAND, [30, 45, 16, 12])]);
    world.set("viscosity", 10.0).unwrap();
    let honey = world.derive("honey", M::WATER, |honey| (honey.density, honey.viscosity) = (1.4, 1.0));
    world.fill(honey, [1, 60, 78, 49]);
    within(world.run(4000).top_speed(), 0.0, 0.05);
}
