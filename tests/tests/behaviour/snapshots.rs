use siltwater::{Edit, Emitter, MaterialId as M, Shape, World};
use siltwater_tests::{Chance, Probe, world};

use crate::determinism::busy_world;

const ROOMY: u64 = 1 << 30;

fn refusal(bytes: &[u8]) -> String {
    World::from_snapshot(bytes, ROOMY).unwrap_err().to_string()
}

#[test]
fn a_resumed_run_reaches_the_hash_of_one_never_stopped() {
    let start = || {
        let mut world = busy_world(false);
        world.add_emitter(Emitter::source(M::SAND, Shape::rect(200, 3, 2, 1), 0.13)).unwrap();
        world.edit(&[Edit::force(Shape::circle([250.0, 100.0], 20.0), [0.001, 0.0], 150)]).unwrap();
        world
    };
    let meddle = |world: &mut World| world.fill(M::OIL, [300, 5, 9, 9]);
    let (mut unbroken, mut resumed) = (start(), start());
    for (steps, threads) in [(0, 2), (1, 1), (70, 3), (130, 1), (200, 2)] {
        meddle(unbroken.run(steps));
        meddle(resumed.run(steps));
        resumed = World::from_snapshot(&resumed.snapshot().unwrap()[..], ROOMY).unwrap();
        resumed.set_threads(threads).unwrap();
    }
    assert_eq!((resumed.run(50).hash(), resumed.ledger()), (unbroken.run(50).hash(), unbroken.ledger()));
}

#[test]
fn what_slept_when_it_was_saved_sleeps_and_wakes_alike() {
    let mut world = crate::bodies::pool();
    world.add_body(crate::bodies::block(20, 8, [60.0, 36.0], 0.0)).unwrap();
    assert!(world.sleeps_within(10_000));
    let mut resumed = World::from_snapshot(&world.snapshot().unwrap()[..], ROOMY).unwrap();
    assert_eq!(resumed.run(1).stats().awake_cells, 0);
    world.run(1);
    let [one, other] = [world, resumed].map(|mut world| {
        world.fill(M::WATER, [10, 10, 9, 9]);
        world.run(400).hash()
    });
    assert_eq!(one, other);
}

/// Written by `siltwater run tests/fixtures/version-1.toml --steps 300 --save …`. Neither file may ever change.
#[test]
fn the_scene_and_the_snapshot_of_version_1_open_whole() {
    let fresh = siltwater::Scene::load("fixtures/version-1.toml").unwrap().into_world();
    let mut world = World::load("fixtures/version-1.snapshot").unwrap();
    for world in [&fresh, &world] {
        let honey = world.materials().id("honey").unwrap();
        assert_eq!((world.size(), world.bodies().count(), world.fish().iter().len()), ([60, 50], 2, 12));
        assert_eq!((world.account(honey).now, world.account(M::WATER).added), (60.0, 1160.0));
        assert_eq!((world.settings().friction, world.buoyancy_settings().restitution), (0.75, 0.25));
    }
    assert_eq!((world.steps(), world.account(M::SAND).added), (300, 37.0));
    world.run(300).assert_sound();
    assert_eq!(world.account(M::SAND).added, 62.0);
}

/// Written in the same way, with 100 steps.
#[test]
fn the_scene_and_the_snapshot_of_version_2_open_whole() {
    let mut fresh = siltwater::Scene::load("fixtures/version-2.toml").unwrap().into_world();
    for world in [fresh.run(100), &mut World::load("fixtures/version-2.snapshot").unwrap()] {
        let [timber, rock] = ["timber", "rock"].map(|name| crate::named(world, name));
        let [hero, bob] = [0, 1].map(|nth| world.body(crate::id(nth)).unwrap());
        assert_eq!((hero.properties().tag, hero.stance()), (7, Some(siltwater::Stance::Standing)));
        assert_eq!((bob.properties().friction, bob.properties().groups, world.joints().count()), (Some(0.2), 4, 1));
        let loose = |material: M| {
            world.loose_matter().filter(|matter| matter.material == material).map(|matter| matter.fill).sum::<f32>()
        };
        assert_eq!((loose(timber), loose(M::WATER), world.account(rock).removed), (75.0, 36.0, 0.0));
        world.run(100).assert_sound();
        assert!(world.account(rock).removed > 10.0);
        // It wades by now.
        crate::within(crate::pose(world, 0).velocity[0], 0.04, 0.05);
    }
}

/// Written in the same way, with 80 steps.
#[test]
fn the_scene_and_the_snapshot_of_version_3_open_whole() {
    let mut fresh = siltwater::Scene::load("fixtures/version-3.toml").unwrap().into_world();
    // Sand that is painted into water keeps some of that, which it did not when the snapshot was written.
    let soaked = crate::in_pores(&fresh);
    for (world, kept_in_pores) in
        [(fresh.run(80), soaked), (&mut World::load("fixtures/version-3.snapshot").unwrap(), 0.0)]
    {
        let mut now =
            [M::WATER, M::OIL, M::SAND, crate::named(world, "rock")].map(|material| world.account(material).now);
        now[0] -= kept_in_pores;
        assert_eq!((now, world.focus()[0].area().x), ([3820.0 + 16.0, 100.0, 140.0, 2772.0], 80));
        let paused = |world: &World| world.loose_matter().filter(|matter| matter.position[0] < 64.0).count();
        let (specks, body) = (paused(world), crate::pose(world, 0));
        world.run(100).assert_sound();
        assert!(specks > 20 && paused(world) == specks && crate::pose(world, 0) == body && body.velocity[1] > 0.1);
    }
}

/// Written in the same way, with 60 steps.
#[test]
fn the_scene_and_the_snapshot_of_version_4_open_whole() {
    let mut fresh = crate::scene(include_str!("../../fixtures/version-4.toml"));
    let mut world = World::from_snapshot(&include_bytes!("../../fixtures/version-4.snapshot")[..], 1 << 20).unwrap();
    for world in [fresh.run(60), &mut world] {
        let [rock, wax] = ["rock", "wax"].map(|name| crate::named(world, name));
        assert!(world.reactions().any(|row| row.between()[1] == wax) && world.air_pressure([15, 58]) > 0.02);
        assert_eq!(
            world
                .loose_matter()
                .filter(|one| one.material == rock && one.temperature > 350.0 && one.value == 5.0)
                .count(),
            32
        );
        crate::within(world.gases().map(|gas| gas.fill).sum(), 85.0, 95.0);
        world.run(100).assert_sound();
        assert!(
            world
                .loose_matter()
                .filter(|one| one.material == M::SAND)
                .all(|one| one.temperature > 80.0 && one.value == -2.0)
        );
        assert_eq!((world.account(M::OIL).added, world.account(M::SAND).added), (16.0, 40.0));
    }
}

#[test]
fn a_truncated_corrupt_newer_or_vast_snapshot_is_refused() {
    let whole = world([40, 40], &[(M::WATER, [1, 20, 38, 19])]).run(5).snapshot().unwrap();
    for length in 1..whole.len() {
        assert!(refusal(&whole[..length]).contains("cut short"), "{length}");
    }
    let mut chance = Chance(1);
    for _ in 0..2000 {
        let mut bytes = whole.clone();
        bytes[chance.between(0.0, whole.len() as f32) as usize] ^= chance.pick(&[1, 4, 0x80, 0xFF]);
        refusal(&bytes);
    }
    let with = |at: usize, byte: u8| refusal(&[&whole[..at], &[byte], &whole[at + 1..]].concat());
    assert!(with(8, 6).contains("format version 6") && with(18, 1).contains("the limit is"));
    assert!(
        refusal(b"").contains("not a Siltwater snapshot")
            && refusal(b"size = [4, 4]").contains("not a Siltwater snapshot")
    );
    assert!(World::from_snapshot(&whole[..], 1000).is_err());
}

#[test]
fn a_failed_save_leaves_nothing_behind_and_a_good_one_replaces_the_old() {
    let (folder, mut world) = (tempfile::tempdir().unwrap(), world([40, 40], &[(M::SAND, [5, 5, 5, 5])]));
    let path = folder.path().join("world");
    world.save(&path).unwrap();
    std::fs::create_dir(folder.path().join("taken")).unwrap();
    assert!(world.run(9).save(folder.path().join("taken")).is_err() && world.save(path.join("below")).is_err());
    assert_eq!((World::load(&path).unwrap().steps(), folder.path().read_dir().unwrap().count()), (0, 2));
    world.save(&path).unwrap();
    assert_eq!(World::load(&path).unwrap().hash(), world.hash());
}

#[test]
fn a_rewound_world_takes_the_same_path_again() {
    let mut world = busy_world(false);
    let early = world.run(60).checkpoint();
    let (late, hash) = (world.run(100).checkpoint(), world.hash());
    world.fill(M::METAL, [100, 5, 200, 30]);
    world.run(10).rewind(&early);
    assert_eq!((world.steps(), world.run(100).hash()), (early.steps(), hash));

    let mut other = World::new([9, 9]).unwrap();
    other.run(1).rewind(&late);
    assert_eq!(other.run(30).hash(), world.run(30).hash());
}

#[test]
fn a_checkpoint_of_a_sleeping_world_sees_later_edits() {
    let mut world = world([200, 60], &[(M::WATER, [1, 30, 198, 29])]);
    assert!(world.sleeps_within(1000));
    let (before, clean) = (world.checkpoint(), world.hash());
    world.fill(M::SAND, [5, 5, 3, 3]);
    let (after, edited) = (world.checkpoint(), world.hash());
    for (checkpoint, hash) in [(&before, clean), (&after, edited), (&before, clean)] {
        world.rewind(checkpoint);
        assert_eq!(world.hash(), hash);
    }
}

#[test]
fn an_untrusted_snapshot_resumes_to_the_same_bits_too() {
    let mut world = crate::bodies::pool();
    for nth in 0..6 {
        world
            .add_body(crate::bodies::block(20, 8, [60.0 + nth as f32, 70.0 - 11.0 * nth as f32], 0.1).with_density(3.0))
            .unwrap();
    }
    let mut opened = World::from_snapshot(&world.run(300).snapshot().unwrap()[..], ROOMY).unwrap();
    for _ in 0..600 {
        assert_eq!(opened.run(1).events(), world.run(1).events());
    }
    assert_eq!((opened.hash(), opened.ledger()), (world.hash(), world.ledger()));
}

#[test]
fn worlds_at_the_edge_of_what_is_allowed_open_again() {
    let mut world = world([60, 40], &[]);
    let ash = world.derive("ash", M::SAND, |_| ());
    world.add_emitter(Emitter::source(ash, Shape::rect(5, 5, 2, 2), 0.0)).unwrap();
    world.derive("ash", M::WALL, |_| ());
    let whirling = siltwater::Pose { spin: 900.0, velocity: [900.0, 0.0], ..siltwater::Pose::at([30.0, 20.0]) };
    let plank = siltwater::Body::new(siltwater::Mask::rect(30, 3).unwrap(), whirling);
    let id = world.add_body(plank.with_control(siltwater::Control::Kinematic)).unwrap();
    assert_eq!(world.carve_body(id, Shape::rect(29, 0, 2, 40)).unwrap().len(), 2);
    for steps in [0, 1, 1500] {
        let opened = World::from_snapshot(&world.run(steps).snapshot().unwrap()[..], ROOMY).unwrap();
        assert_eq!(opened.hash(), world.hash());
    }
}

#[test]
fn snapshots_follow_each_other_in_a_pipe_that_stays_open() {
    use std::io::{Read, Write};
    let worlds = [M::WATER, M::SAND].map(|material| world([20, 20], &[(material, [1, 10, 18, 9])]));
    let (mut reader, mut writer) = std::io::pipe().unwrap();
    let bytes = [worlds[0].snapshot().unwrap(), worlds[1].snapshot().unwrap(), b"mine".to_vec()].concat();
    // A pipe may hold less than that. The thread's result keeps it open.
    let _writing = std::thread::spawn(move || writer.write_all(&bytes).map(|()| writer));
    for world in &worlds {
        assert_eq!(World::from_snapshot(&mut reader, 1 << 20).unwrap().hash(), world.hash());
    }
    let mut rest = [0; 4];
    reader.read_exact(&mut rest).unwrap();
    assert_eq!(&rest, b"mine");
}
