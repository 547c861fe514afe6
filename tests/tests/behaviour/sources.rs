//! Sources, at any rate and aim.

use siltwater::{Emitter, MaterialId as M, Shape};
use siltwater_tests::{Probe, world};

use crate::{near, within};

#[test]
fn a_hose_sprays_nothing_backwards_and_gives_its_whole_rate() {
    for (rate, velocity) in [
        (2.0, [0.5, -0.7]),
        (1.0, [0.1, -0.5]),
        (3.0, [0.5, -0.7]),
        (1.0, [0.3, 0.0]),
        (2.0, [0.12, -0.42]),
        (4.0, [0.1, -0.3]),
    ] {
        let mut world = world([300, 260], &[]);
        world
            .add_emitter(Emitter::source(M::WATER, Shape::rect(100, 150, 3, 3), rate).with_velocity(velocity))
            .unwrap();
        within(world.run(200).amount(M::WATER, |[x, _]| x < 100.0) / (200.0 * rate), 0.0, 0.01);
        near(world.account(M::WATER).now as f32, 200.0 * rate, 0.01);
    }
}

#[test]
fn a_source_stops_when_a_sealed_tank_is_full_but_not_at_the_foot_of_an_open_one() {
    for rate in [0.5, 2.0, 20.0] {
        let mut sealed = world([32, 32], &[]);
        sealed.add_emitter(Emitter::source(M::WATER, Shape::rect(10, 5, 3, 3), rate)).unwrap();
        near(sealed.run(3000).account(M::WATER).now as f32 / 900.0, 1.0, 0.02);
    }
    let mut open = world([60, 260], &[]);
    open.add_emitter(Emitter::source(M::WATER, Shape::rect(20, 250, 4, 4), 2.0)).unwrap();
    near(open.run(5000).account(M::WATER).now as f32, 10_000.0, 10.0);
}

#[test]
fn a_slow_wide_source_drips_all_over() {
    for (material, rate) in [(M::WATER, 0.05), (M::WATER, 0.3), (M::SAND, 0.2)] {
        let mut world = world([200, 200], &[]);
        world.add_emitter(Emitter::source(material, Shape::rect(30, 5, 140, 1), rate)).unwrap();
        world.add_emitter(Emitter::drain(Shape::rect(1, 190, 198, 9))).unwrap();
        let mut sevenths = [0.0; 7];
        for _ in 0..20 {
            let heights = world.run(300).heights(material);
            sevenths.iter_mut().zip(heights[30..].chunks(20)).for_each(|(sum, part)| *sum += part.iter().sum::<f32>());
        }
        let mean = sevenths.iter().sum::<f32>() / 7.0;
        sevenths.into_iter().for_each(|seventh| near(seventh / mean, 1.0, 0.5));
    }
}
