//! Events for sounds and effects, and the host's choice among them.

use siltwater::{Event, EventKind, MaterialId as M, World};
use siltwater_tests::GRAVITY;

use crate::{events, game, named, near, scene, within};

fn of_kind(world: &mut World, steps: u32, kind: EventKind) -> Vec<Event> {
    events(world, steps).into_iter().filter(|event| event.kind == kind).collect()
}

#[test]
fn what_lands_is_told_with_about_its_amount_and_its_speed() {
    for (name, side, drop) in
        [("water", 3, 12), ("water", 3, 150), ("water", 30, 60), ("sand", 3, 12), ("sand", 3, 150), ("sand", 30, 60)]
    {
        let mut world = scene(&format!(
            "size = [300, 220]\nevents = ['landed']\nfill = [{{material = '{name}', rect = [140, {}, {side}, {side}]}}]",
            219 - drop - side
        ));
        let all = events(&mut world, 700);
        assert!(all.iter().all(|event| event.kind == EventKind::Landed && event.material == Some(named(&world, name))));
        let amount: f32 = all.iter().map(|event| event.amount).sum();
        within(amount / (side * side) as f32, 0.4, 2.5);
        let fastest = all.iter().map(|event| event.speed).fold(0.0, f32::max);
        within(fastest / (2.0 * GRAVITY * drop as f32).sqrt(), 0.7, 1.4);
        near(all[0].step as f32, (2.0 * drop as f32 / GRAVITY).sqrt(), 25.0);
    }
}

#[test]
fn a_pool_that_sloshes_gently_makes_no_sound() {
    let mut world = scene(
        "size = [100, 60]\nevents = ['landed']
        fill = [{material = 'water', rect = [1, 30, 98, 29]}, {material = 'water', rect = [1, 28, 40, 2]}]",
    );
    assert_eq!(events(&mut world, 1000), []);
}

#[test]
fn the_choice_of_events_changes_nothing_else() {
    let [mut all, mut few] = [0; 2].map(|_| siltwater::Scene::built_in("volcano").unwrap().into_world());
    all.set_event_kinds(EventKind::ALL);
    few.set_event_kinds(&[EventKind::Reacted, EventKind::Landed]);
    let heard = events(&mut all, 900);
    let wanted = Vec::from_iter(heard.iter().copied().filter(|event| few.event_kinds().any(|kind| kind == event.kind)));
    assert!(!wanted.is_empty() && wanted.len() < heard.len());
    assert_eq!(events(&mut few, 900), wanted);
    assert_eq!(all.hash(), few.hash());
}

#[test]
fn a_touch_names_the_material_that_was_met() {
    let floors = [
        ("ice", "fill = [{material = 'ice', rect = [1, 180, 98, 19]}]\nbody = ["),
        ("soil", "fill = [{material = 'soil', circle = [70, 200, 50]}]\nbody = ["),
        ("sand", "fill = [{material = 'sand', rect = [1, 180, 98, 19]}]\nbody = ["),
        ("wall", "body = ["),
    ];
    let firm = "materials.ice = {like = 'ice', strength = 1e6}\nmaterials.soil = {like = 'soil', strength = 1e6}\n";
    for ((name, floor), speed) in floors.into_iter().flat_map(|floor| [(floor, 0), (floor, 5)]) {
        let mut world =
            game(&format!("size = [100, 200]\n{firm}{floor}{{rect = [45, 20, 8, 8], velocity = [0, {speed}]}}]"));
        assert_eq!(of_kind(&mut world, 500, EventKind::Touched)[0].material, Some(named(&world, name)), "{speed}");
    }
    let mut world =
        game("size = [100, 60]\nbody = [{circle = [50, 20, 4]}, {rect = [30, 50, 40, 9], material = 'metal'}]");
    let touches = of_kind(&mut world, 300, EventKind::Touched);
    assert_eq!(touches.iter().find(|event| event.other.is_some()).unwrap().material, Some(M::METAL));
}

#[test]
fn a_piece_tells_its_cells_and_its_materials() {
    let mut world = game(
        "size = [100, 100]\nfill = [{material = 'rock', rect = [20, 20, 10, 10]}, {material = 'soil', rect = [20, 17, 10, 3]}]",
    );
    let [rock, soil] = ["rock", "soil"].map(|name| named(&world, name));
    let piece = of_kind(&mut world, 2, EventKind::Detached)[0];
    assert_eq!((piece.cells, piece.material, Vec::from_iter(piece.materials())), (130, Some(rock), vec![rock, soil]));
    assert_eq!(world.body(piece.body.unwrap()).unwrap().materials(), [(rock, 100.0), (soil, 30.0)]);
}

#[test]
fn the_edits_of_a_scene_say_what_they_did() {
    let mut world = game(
        "size = [60, 60]\nfill = [{material = 'soil', rect = [1, 30, 58, 29]}]\ndig = [{rect = [9, 28, 4, 4], strength = 2, step = 7}]",
    );
    let told =
        of_kind(&mut world, 9, EventKind::Edited).into_iter().map(|event| (event.step, event.material, event.amount));
    assert_eq!(Vec::from_iter(told), [(7, Some(M::DIRT), 8.0), (7, Some(named(&world, "soil")), -8.0)]);
}
