//! Joints, characters and forces under seeded abuse.

use siltwater::{Body, BodyId, BodyProperties, Character, Edit, Joint, Mask, Pose, World};
use siltwater_tests::{Chance, Probe};

use crate::game;

const YARD: &str = "size = [200, 130]
    fill = [{material = 'water', rect = [100, 90, 99, 39]}, {material = 'sand', rect = [1, 100, 99, 29]},
        {material = 'leaf', rect = [20, 90, 30, 10]}, {material = 'wood', rect = [60, 40, 40, 4]}]";

fn meddle(world: &mut World, chance: &mut Chance) {
    let (at, to) = (chance.point(world), chance.point(world));
    let ids = Vec::from_iter(world.bodies().map(|body| body.id()).chain([BodyId::from_bits(99)]));
    let ([one, other], mut properties) = ([0; 2].map(|_| chance.pick(&ids)), BodyProperties::default());
    let block = Body::new(Mask::rect(chance.pick(&[2, 5, 14]), chance.pick(&[3, 10])).unwrap(), Pose::at(at));
    let (block, way) = (block.with_density(chance.pick(&[0.1, 0.9, 7.8])), [0; 2].map(|_| chance.between(-1.0, 1.0)));
    let pin = world.body(one).map_or(at, |body| body.pose().position);
    let hinge = Joint::hinge(pin).with_motor(0.02 * way[0], 50.0);
    let joints = [
        hinge,
        Joint::rope(at, pin),
        Joint::spring(at, pin),
        Joint::slider(pin, way).with_limits(-9.0, 9.0),
        Joint::weld(at),
    ];
    (properties.sensor, properties.reports_blows) = (way[0] > 0.5, true);
    // Some are refused, for a stale id or a body that is no character.
    _ = match chance.between(0.0, 12.0) as u32 {
        0..3 => world.add_body(block).map(drop),
        3 => world.add_character(block, Character::default()).and_then(|id| world.steer(id, way, way[1] < 0.0)),
        4..7 => world
            .add_joint(
                chance.pick(&[None, Some(other)]),
                one,
                chance.pick(&joints).with_strength(chance.pick(&[5.0, 1e9])),
            )
            .map(drop),
        7 => world.apply_force(one, way, to, 41),
        8 => world.set_properties(one, properties),
        9 => world.edit(&[Edit::blast(pin, 20.0, 3.0)]),
        10 => world.carve_body(one, siltwater::Shape::circle(pin, 2.5)).map(drop),
        _ => world.apply_impulse(one, way.map(|part| part * 50.0), pin),
    };
}

#[test]
fn nothing_is_lost_and_snapshots_and_threads_change_no_bit() {
    for seed in 0..std::env::var("SILTWATER_FUZZ_ROUNDS").map_or(3, |rounds| rounds.parse::<u64>().unwrap() / 2000) {
        let [mut unbroken, mut resumed] = [YARD; 2].map(game);
        let mut chances = [Chance(seed), Chance(seed)];
        for round in 0..50 {
            meddle(&mut unbroken, &mut chances[0]);
            meddle(&mut resumed, &mut chances[1]);
            resumed = World::from_snapshot(&resumed.snapshot().unwrap()[..], 1 << 30).unwrap();
            resumed.set_threads(1 + round % 3).unwrap();
            assert_eq!(unbroken.run(17).hash(), resumed.run(17).hash(), "seed {seed}, round {round}");
            assert_eq!(unbroken.events(), resumed.events());
        }
        unbroken.assert_sound();
        for body in unbroken.bodies() {
            let [x, y] = body.pose().position;
            assert!((-20.0..220.0).contains(&x) && (-20.0..150.0).contains(&y), "seed {seed}: {:?}", body.pose());
        }
    }
}
