//! Terrain under loads and blows.

use siltwater::{Edit, Event, EventKind, MaterialId as M, Scene, Shape, View, World};
use siltwater_tests::ground::cantilever;
use siltwater_tests::{Chance, Probe};

use crate::{events, filled, game, named, near, now, pose, within};

fn first(events: &[Event], kind: EventKind) -> Option<u64> {
    events.iter().find(|event| event.kind == kind).map(|event| event.step)
}

/// A tower of 20 × 90 that has just lost all but some columns of its foot.
fn undermined(more: &str, columns: i32) -> World {
    let mut world = filled([260, 150], more, &[("rock", [90, 59, 20, 90])]);
    world.run(20).fill(M::AIR, [90 + columns, 137, 20 - columns, 12]);
    world
}

#[test]
fn a_cantilever_breaks_at_the_length_of_beam_theory() {
    for (strength, thickness) in [(1200.0, 2), (5000.0, 5), (5000.0, 12)] {
        let [length, theory] = cantilever(strength, thickness);
        near(length / theory, 1.0, 0.15);
    }
}

#[test]
fn an_undermined_tower_creaks_and_then_topples() {
    let mut world = undermined("", 1);
    let heard = events(&mut world, 2400);
    assert!(first(&heard, EventKind::Creaked).unwrap() + 90 < first(&heard, EventKind::Broken).unwrap());
    within(world.centre(named(&world, "rock"))[1], 125.0, 149.0);
    world.assert_sound();
}

#[test]
fn a_tower_stands_that_is_propped_in_time_or_pinned_or_unbreakable_or_has_half_its_foot() {
    let mut propped = undermined("", 1);
    assert!(first(&events(&mut propped, 120), EventKind::Creaked).is_some());
    propped.fill(named(&propped, "timber"), [107, 137, 3, 12]);
    let mut pinned = undermined("", 1);
    pinned.edit(&[Edit::pin(Shape::rect(85, 125, 30, 24))]).unwrap();
    for mut world in [propped, pinned, undermined("materials.rock.strength = 1e6", 1), undermined("", 10)] {
        assert_eq!(first(&events(&mut world, 600), EventKind::Broken), None);
    }
}

#[test]
fn a_hill_does_not_hang_by_a_thread_at_any_size() {
    for (width, height) in [(40, 20), (160, 70), (600, 200)] {
        let mut world = filled([width as u32 + 40, height as u32 + 60], "", &[("soil", [1, 10, width + 10, height])]);
        world.run(2).fill(M::AIR, [1, 11, 10, height]);
        assert!(first(&events(&mut world, 400), EventKind::Detached).is_some(), "{width}");
    }
}

#[test]
fn a_cave_and_a_house_stand_and_sleep_after_a_dig() {
    let house = [("timber", [100, 40, 70, 60]), ("air", [105, 45, 60, 55]), ("air", [100, 78, 5, 22])];
    let mut world =
        filled([300, 220], "", &[&[("rock", [1, 100, 298, 119]), ("air", [50, 140, 200, 60])], &house[..]].concat());
    [[150, 134, 8, 6], [130, 40, 4, 2]].into_iter().for_each(|area| world.run(10).fill(M::AIR, area));
    assert!(events(&mut world, 1000).is_empty() && world.is_at_rest());
}

#[test]
fn no_part_of_the_mine_is_overloaded() {
    let mut world = Scene::built_in("mine").unwrap().into_world();
    let rock = named(world.run(2), "rock");
    for (x, y) in (32..1536).step_by(64).flat_map(|x| (200..576).step_by(64).map(move |y| (x, y))) {
        if world.cell([x, y]).material == rock {
            world.fill(M::AIR, [x, y, 1, 1]);
        }
    }
    assert_eq!(first(&events(&mut world, 1200), EventKind::Creaked), None);
}

#[test]
fn a_thin_dam_bursts_as_its_lake_fills_and_a_thick_one_holds() {
    for (thickness, bursts) in [(3, true), (30, false)] {
        let spring = "source = [{material = 'water', rect = [2, 10, 20, 2], rate = 3, until = 1200}]";
        let mut world = filled([140, 100], spring, &[("soil", [61, 20, thickness, 79])]);
        assert_eq!(world.run(2400).amount(M::WATER, |[x, _]| x > 95.0) > 500.0, bursts);
        world.assert_accounts();
    }
}

#[test]
fn ice_on_a_lake_bears_a_light_crate_and_gives_way_under_a_heavy_one() {
    for (density, sinks) in [(1.1, false), (12.0, true)] {
        let more = format!("settings.ambient = -1\nbody = [{{rect = [194, 25, 12, 12], density = {density}}}]");
        let mut world = filled([400, 90], &more, &[("water", [1, 40, 398, 49]), ("ice", [1, 37, 398, 3])]);
        assert_eq!(pose(world.run(1500), 0).position[1] > 45.0, sinks, "{density}");
    }
}

#[test]
fn a_short_ledge_breaks_under_a_heavy_loadthat_lies_on_it_or_hangs_from_it() {
    let rope = "joint = [{kind = 'rope', bodies = [0], at = [28, 42], to = [28, 60]}]";
    for (top, joint, density) in [(20, "", 8.0), (60, rope, 8.0), (20, "", 0.05), (60, rope, 0.05)] {
        let load = format!("body = [{{rect = [18, {top}, 20, 20], density = {density}}}]\n{joint}");
        let mut world = filled([80, 120], &load, &[("soil", [1, 40, 30, 4])]);
        assert_eq!(first(&events(&mut world, 400), EventKind::Broken).is_some(), density > 1.0, "{top} {density}");
    }
}

#[test]
fn a_fast_ball_breaks_through_ice_and_lodges_in_rock_and_a_slow_one_does_neither() {
    let shot = |wall: (&str, [i32; 4]), speed: f32| {
        let ball =
            format!("gravity = [0, 0]\nbody = [{{circle = [90, 40, 8], density = 7.8, velocity = [{speed}, 0]}}]");
        let mut world = filled([400, 80], &ball, &[wall]);
        let furthest = (0..80).map(|_| pose(world.run(1), 0).position[0]).fold(0.0, f32::max);
        world.assert_accounts();
        furthest
    };
    within(shot(("ice", [120, 1, 2, 78]), 6.0), 300.0, 400.0);
    within(shot(("rock", [120, 1, 200, 78]), 6.0), 117.0, 150.0);
    within(shot(("ice", [120, 1, 2, 78]), 0.4), 110.0, 113.0);
}

#[test]
fn a_slab_that_falls_far_shatters() {
    for (height, pieces) in [(400, 3..9), (40, 1..2)] {
        let mut world = filled([120, height], "settings.ambient = -10", &[("ice", [30, 10, 60, 4])]);
        assert!(pieces.contains(&world.run(1200).bodies().count()), "{height}");
        world.assert_sound();
    }
}

#[test]
fn the_overlay_shows_a_beam_hotter_at_its_root() {
    let mut world = filled([100, 30], "", &[("rock", [1, 12, 80, 4])]);
    let mut rgba = vec![0; 4 * 100 * 30];
    world.run(2).render(View::Stress, siltwater::Rect::new(0, 0, 100, 30), &mut rgba).unwrap();
    assert!([2, 45, 78].map(|x| rgba[4 * (1300 + x)]).is_sorted_by(|a, b| *a > b.saturating_add(30)));
}

#[test]
fn a_strength_that_is_negative_or_not_finite_is_refused() {
    for strength in ["-1", "nan", "inf"] {
        let text = format!("preset = 'game'\nsize = [9, 9]\nmaterials.rock.strength = {strength}");
        let error = Scene::parse(&text).err().unwrap().to_string();
        assert!(error.contains("strength") && error.contains("line 3"), "{error}");
    }
}

#[test]
fn collapses_lose_nothing_and_repeat_across_threads_and_snapshots() {
    for seed in 0..3 {
        let fort = [
            ("soil", [1, 130, 198, 19]),
            ("rock", [40, 30, 14, 100]),
            ("ice", [130, 50, 10, 80]),
            ("timber", [54, 70, 76, 3]),
            ("water", [54, 110, 76, 20]),
        ];
        let [mut plain, mut other] = [0, 1].map(|_| filled([200, 150], "settings.ambient = -1", &fort));
        let (mut chance, mut heard) = (Chance(seed), Vec::new());
        for round in 0..45 {
            let notch = Edit::blast([chance.pick(&[40.0, 54.0, 128.0]), chance.between(50.0, 125.0)], 16.0, 9.0);
            [&mut plain, &mut other].into_iter().filter(|_| round < 8).for_each(|world| world.edit(&[notch]).unwrap());
            other = World::from_snapshot(&other.run(51).snapshot().unwrap()[..], 1 << 30).unwrap();
            other.set_threads(2).unwrap();
            heard.extend(events(&mut plain, 131));
            assert_eq!(other.run(80).hash(), plain.hash(), "seed {seed}, round {round}");
            plain.assert_accounts();
        }
        assert!(first(&heard, EventKind::Detached).is_some());
    }
}

#[test]
fn a_bank_of_sand_gives_cover_from_a_blast() {
    let [behind, open] = ["sand", "air"].map(|bank| {
        let more =
            "body = [{rect = [122, 69, 10, 10]}]\nblast = [{at = [92, 73], radius = 50, strength = 3, step = 2}]";
        pose(filled([200, 80], more, &[(bank, [98, 39, 20, 40])]).run(4), 0).velocity[0]
    });
    within(behind / open, 0.1, 0.4);
}

#[test]
fn a_blast_sets_off_gunpowder_that_lies_apart() {
    let kegs = [("gunpowder", [60, 87, 12, 12]), ("gunpowder", [75, 91, 8, 8]), ("fire", [56, 94, 4, 5])];
    within(now(filled([200, 100], "", &kegs).run(600), "gunpowder"), 0.0, 10.0);
}

#[test]
fn a_blast_under_water_throws_up_its_surface() {
    let mut world = game("size = [200, 300]\nfill = [{material = 'water', rect = [1, 200, 198, 99]}]");
    world.run(10).edit(&[Edit::blast([100.0, 250.0], 25.0, 8.0)]).unwrap();
    within(world.run(160).amount(M::WATER, |[_, y]| y < 190.0), 30.0, 600.0);
    world.assert_sound();
}
