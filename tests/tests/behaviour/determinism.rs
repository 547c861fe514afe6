use siltwater::{Body, Edit, Lanes, Mask, MaterialId as M, Pose, School, World};
use siltwater_tests::{Chance, Probe, churn, world};

use crate::conservation::every_kind;

/// A lake for the fast path, and every kind of matter crossing chunk borders.
pub fn busy_world(attractor: bool) -> World {
    let mut world = world([200, 140], &[]);
    let materials = every_kind(&mut world);
    churn(&mut world, &materials, 24, &mut Chance(7));
    let mut wide = siltwater_tests::world([340, 140], &[(M::WATER, [1, 60, 338, 79])]);
    every_kind(&mut wide);
    for ([x, y], cell) in world.cells().filter(|([x, _], _)| *x < 150) {
        let paint = Edit::paint(cell.material, siltwater::Shape::rect(x, y, 1, 1));
        wide.edit(&[paint.with_velocity(cell.velocity).with_fill(cell.fill)]).unwrap();
    }
    for nth in 0..40 {
        let pose =
            Pose { angle: nth as f32, ..Pose::at([160.0 + 12.0 * (nth % 14) as f32, 30.0 + 13.0 * (nth / 14) as f32]) };
        let mask = if nth % 3 == 0 { Mask::circle(4.0) } else { Mask::rect(9, 5) };
        wide.add_body(Body::new(mask.unwrap(), pose).with_density(0.3 + 0.05 * nth as f32)).unwrap();
    }
    let mut flock = School::default();
    (flock.alignment, flock.separation, flock.cohesion) = (1.0, 1.0, 1.0);
    for school in [School::default(), flock] {
        let school = wide.add_school(school).unwrap();
        wide.scatter_fish(school, 700, wide.bounds().into(), [0.5, 2.0]).unwrap();
    }
    if attractor {
        wide.add_attractor([100.0, 70.0], 6.0).unwrap();
    }
    wide
}

#[test]
fn one_hash_for_any_threads_and_lanes() {
    for attractor in [false, true] {
        let hash = |threads: usize, lanes: Lanes| {
            let mut world = busy_world(attractor);
            world.set_threads(threads).unwrap();
            world.set_lanes(lanes);
            world.run(120).hash()
        };
        let reference = hash(1, Lanes::Auto);
        for (threads, lanes) in [(2, Lanes::Auto), (3, Lanes::Portable), (8, Lanes::Auto), (2, Lanes::Scalar)] {
            assert_eq!(hash(threads, lanes), reference, "{threads} threads, {lanes:?}");
        }
    }
}

#[test]
fn the_seed_changes_the_run_and_each_step_the_hash() {
    let (mut one, mut other) = (busy_world(false), busy_world(false));
    other.set_seed(2);
    assert!(one.run(20).cells().ne(other.run(20).cells()));
    assert_ne!(one.hash(), one.run(1).hash());
}
