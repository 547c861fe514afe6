use siltwater::{Edit, MaterialId as M, Rect, Shape, View, World};
use siltwater_tests::{Probe, world};

use crate::{game, named, within};

#[test]
fn a_vast_level_of_wall_takes_a_few_megabytes_from_the_start() {
    let mut world = world([8400, 2400], &[(M::WALL, [0, 0, 8400, 2400])]);
    for nth in 0..40 {
        world.paint(M::AIR, Shape::circle([200.0 * nth as f32, 300.0 + 45.0 * nth as f32], 150.0)).unwrap();
        assert!(world.memory() < 48 << 20);
    }
    assert!(world.run(150).memory() < 2 << 20, "{}", world.memory());
    let opened = World::from_snapshot(&world.snapshot().unwrap()[..], 1 << 30).unwrap();
    assert!(opened.memory() < 2 << 20 && opened.ledger() == world.ledger());
    world.assert_accounts();
}

#[test]
fn the_largest_world_can_be_all_terrain_and_still_breaks() {
    let mut world = game("size = [16384, 16384]\nfill = [{material = 'rock', rect = [0, 0, 16384, 16384]}]");
    let rock = named(&world, "rock");
    assert_eq!(world.run(2).account(rock).now, 16382.0 * 16382.0);
    world.edit(&[Edit::blast([9000.0, 9000.0], 30.0, 8.0)]).unwrap();
    assert!(world.run(200).account(rock).removed > 500.0 && world.memory() < 12 << 20, "{}", world.memory());
    world.assert_accounts();
}

#[test]
fn a_lake_asleep_takes_under_a_quarter_of_its_memory_awake() {
    let mut world =
        world([400, 250], &[(M::WATER, [1, 70, 398, 179]), (M::SAND, [150, 40, 30, 20]), (M::OIL, [20, 60, 40, 8])]);
    let awake = world.run(100).memory();
    assert!(world.sleeps_within(60_000));
    within(world.run(60).memory() as f32 / awake as f32, 0.0, 0.25);
}

#[test]
fn a_packed_chunk_reads_and_looks_as_it_did() {
    let mut world = game(
        "size = [200, 130]\nfill = [{material = 'water', rect = [1, 90, 198, 39]}, {material = 'sand', rect = [60, 120, 30, 9]}]",
    );
    let picture = Vec::from_iter((0..4 * 80 * 30).map(|nth| (nth * 7) as u8 | 128));
    world.paint_picture(named(&world, "rock"), Rect::new(1, 20, 80, 30), &picture).unwrap();
    assert!(world.sleeps_within(20_000));
    assert!((0..2000).any(|_| world.run(1).stats().seeping_chunks == 0));
    let read = |world: &World| {
        let mut rgba = vec![0; 4 * 200 * 130];
        world.render(View::Material, world.bounds(), &mut rgba).unwrap();
        let planes =
            Vec::from_iter(world.chunks().map(|chunk| (chunk.materials().to_vec(), chunk.pressures().to_vec())));
        (rgba, planes, Vec::from_iter(world.cells()), world.hash(), world.ledger())
    };
    let (before, live) = (read(&world), world.memory());
    assert!(world.run(100).memory() < live / 4);
    assert!(read(&world) == before);
}

#[test]
fn ground_of_one_temperature_takes_no_more_memory_than_any_other() {
    let fills = ["material = 'ice'", "material = 'rock', temperature = 80"];
    let mut worlds = Vec::from(
        fills.map(|fill| crate::game(&format!("size = [4096, 4096]\nfill = [{{{fill}, rect = [1, 1, 4094, 4094]}}]"))),
    );
    let mut warmed = crate::game("size = [1536, 1536]\nfill = [{material = 'rock', rect = [1, 1, 1534, 1534]}]");
    warmed.edit(&[siltwater::Edit::heat(warmed.bounds().into(), 60.0)]).unwrap();
    worlds.push(warmed);
    for mut world in worlds {
        let temperature = world.cell([700, 700]).temperature;
        // Edits leave up to 260 chunks unpacked for a while.
        assert!((0..400).all(|_| world.run(1).memory() < 50 << 20), "{}", world.memory());
        assert!(world.memory() < 4 << 20 && temperature != 20.0, "{}", world.memory());
        assert_eq!((world.cell([700, 700]).temperature, world.stats().cooling_chunks), (temperature, 0));
    }
}

#[test]
fn heat_crosses_into_ground_of_one_temperature_as_into_any_other() {
    // A crack keeps the chunks near it stepping, and is too far away to matter.
    let fills = "fill = [{material = 'plate', rect = [1, 1, 382, 190], temperature = 50},
        {material = 'plate', rect = [1, 1, 30, 190], temperature = 900}";
    let [even, holed] = ["", ", {material = 'air', rect = [200, 0, 1, 192]}"].map(|hole| {
        let plate = "materials.plate = {like = 'rock', diffusivity = 0.4}\nsettings.cooling = 0";
        crate::game(&format!("size = [384, 192]\n{plate}\n{fills}{hole}]")).run(2000).cell([140, 96]).temperature
    });
    assert!(even > 50.5 && (even - holed).abs() < 0.05, "{even} {holed}");
}
