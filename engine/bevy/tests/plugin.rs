//! The plugin as an app sees it.

mod harness;

use std::time::Duration;

use bevy::prelude::*;
use harness::*;
use siltwater_bevy::siltwater::{self, Edit, EventKind, Mask, MaterialId, Scene, Shape};
use siltwater_bevy::*;

/// The messages of one kind in so many ticks.
fn heard<M: Message>(app: &mut App, ticks: u32) -> Vec<M> {
    let tick = |_| {
        app.update();
        Vec::from_iter(app.world_mut().resource_mut::<Messages<M>>().drain())
    };
    (0..ticks).flat_map(tick).collect()
}

fn plank(app: &mut App, [x, y]: [f32; 2]) -> Entity {
    app.world_mut().spawn((Body::new(Mask::rect(30, 8).unwrap()), Transform::from_xyz(x, y, 3.0))).id()
}

#[test]
fn a_scene_gives_the_hash_of_the_bare_engine_at_any_tick_rate() {
    let text = Scene::built_in_text("mill").unwrap();
    for (rate, ticks) in [(64.0, 64), (10.0, 10), (1000.0, 1000)] {
        let mut app = app(text);
        app.insert_resource(Time::<Fixed>::from_hz(rate));
        run(&mut app, ticks + 1);
        let mut bare = Scene::parse(text).unwrap().into_world();
        (0..240).for_each(|_| bare.step());
        assert_eq!((simulation(&app).steps(), simulation(&app).hash()), (240, bare.hash()));
        assert!(simulation(&app).threads() > 1);
    }
}

#[test]
fn a_body_floats_where_the_world_is_placed_and_its_events_name_its_entity() {
    let mut app = app(POOL);
    app.insert_resource(Placement::new(Vec2::new(100.0, 50.0), 2.0));
    let entity = plank(&mut app, [228.0, 0.0]);
    let events = heard::<SiltwaterEvent>(&mut app, 1200);
    assert!(events.iter().any(|event| event.kind == EventKind::Submerged && event.entity == Some(entity)));
    near(place(&app, entity).y, 50.0 - 2.0 * 39.05, 0.8);
    assert_eq!(app.world().get::<Transform>(entity).unwrap().translation.z, 3.0);
}

#[test]
fn an_app_moves_and_throws_a_body_that_has_a_parent() {
    let mut app = app("size = [200, 200]\ngravity = [0, 0]");
    let parent =
        Transform::from_xyz(50.0, -50.0, 0.0).with_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
    let parent = app.world_mut().spawn(parent).id();
    let entity = plank(&mut app, [0.0, 0.0]);
    app.world_mut().entity_mut(entity).insert(ChildOf(parent));
    run(&mut app, 3);
    let thrown = (Transform::from_xyz(-50.0, 0.0, 0.0), Velocity { linear: Vec2::new(20.0, 10.0), angular: 0.5 });
    app.world_mut().entity_mut(entity).insert(thrown);
    run(&mut app, 64);
    let pose = simulation(&app).bodies().next().unwrap().pose();
    near(Vec2::from(pose.position).distance(Vec2::new(70.0, 90.0)), 0.0, 0.6);
    near(pose.angle, -2.07, 0.03);
    near(place(&app, entity).distance(Vec2::new(-40.0, -20.0)), 0.0, 0.6);
}

#[test]
fn a_character_walks_and_its_hose_goes_with_it() {
    let mut app = app("size = [200, 60]");
    let hose = (Emitter::source("sand", Vec2::splat(2.0), 24.0), Transform::from_xyz(0.0, 20.0, 0.0));
    let figure = (Body::new(Mask::rect(5, 10).unwrap()), Character::default(), Transform::from_xyz(20.0, -54.0, 0.0));
    let walker = app.world_mut().spawn((figure, Steering { way: Vec2::X, jump: false }, children![hose])).id();
    run(&mut app, 129);
    near(place(&app, walker).x, 20.0 + 480.0 * 0.2, 4.0);
    near(simulation(&app).account(MaterialId::SAND).now as f32, 48.0, 1.0);
    assert!(simulation(&app).amount_in(Shape::rect(70, 1, 60, 58), MaterialId::SAND) > 15.0);
    app.world_mut().despawn(walker);
    run(&mut app, 1);
    assert_eq!((simulation(&app).bodies().count(), simulation(&app).emitters().count()), (0, 0));
}

#[test]
fn a_despawned_entity_gives_an_error_and_a_body_that_is_gone_loses_its_component() {
    let mut app = app(POOL);
    let [despawned, erased] = [30.0, 90.0].map(|x| plank(&mut app, [x, -39.0]));
    run(&mut app, 3);
    assert!(simulation(&app).body_of(despawned).is_ok());
    app.world_mut().despawn(despawned);
    app.world_mut().resource_mut::<Simulation>().edit(&[Edit::erase(Shape::circle([90.0, 39.0], 3.0))]).unwrap();
    run(&mut app, 3);
    for entity in [despawned, erased] {
        assert!(simulation(&app).body_of(entity).unwrap_err().to_string().contains("has no body"));
    }
    assert!(app.world().get::<Body>(erased).is_none() && simulation(&app).bodies().count() == 0);
}

#[test]
fn a_wrong_component_is_told_once_and_works_when_it_is_mended() {
    let mut app = app(POOL);
    let body = Body { material: Some("wod".into()), ..Body::new(Mask::rect(4, 4).unwrap()) };
    let wrong = app.world_mut().spawn((body, Transform::from_xyz(30.0, -20.0, 0.0))).id();
    let lost = plank(&mut app, [f32::NAN, 0.0]);
    let spout =
        app.world_mut().spawn((Emitter::source("water", Vec2::ONE, -1.0), Transform::from_xyz(9.0, -9.0, 0.0))).id();
    let errors = heard::<SiltwaterError>(&mut app, 20);
    assert_eq!(errors.len(), 3, "{errors:?}");
    for (entity, cause) in [(wrong, "did you mean `wood`"), (lost, "`position`"), (spout, "`rate`")] {
        assert!(errors.iter().any(|error| error.entity == Some(entity) && error.cause.contains(cause)), "{errors:?}");
    }
    app.world_mut().get_mut::<Body>(wrong).unwrap().material = Some("wood".into());
    app.world_mut().entity_mut(lost).insert(Transform::from_xyz(80.0, -20.0, 0.0));
    app.world_mut().get_mut::<Emitter>(spout).unwrap().rate = Some(1.0);
    assert_eq!(heard::<SiltwaterError>(&mut app, 5), []);
    assert_eq!((simulation(&app).bodies().count(), simulation(&app).emitters().count()), (2, 1));
}

#[test]
fn a_level_loads_with_its_library_and_starts_again_when_it_changes() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("levels")).unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join("levels").join(name), text).unwrap();
    let scene = "\u{feff}size = [64, 64]\r\nlibrary = 'salt.toml'\r\nfill = [{material = 'salt', rect = [9, 9, 5, 5]}]";
    write("salt.toml", "materials.salt.like = 'sand'");
    write("a.silt.toml", scene);
    let file_path = folder.path().display().to_string();
    let mut app = bare_app(AssetPlugin { file_path, watch_for_changes_override: Some(false), ..default() });
    let assets = app.world().resource::<AssetServer>().clone();
    app.insert_resource(CurrentLevel(assets.load("levels/a.silt.toml")));
    let entity = plank(&mut app, [40.0, -30.0]);

    fn await_one<M: Message>(app: &mut App) -> M {
        let next = |_| {
            std::thread::sleep(Duration::from_millis(5));
            heard(app, 1).pop()
        };
        (0..4000).find_map(next).expect("a message")
    }
    await_one::<LevelStarted>(&mut app);
    write("a.silt.toml", "size = [64, 64]\nsede = 1");
    assets.reload("levels/a.silt.toml");
    assert!(await_one::<SiltwaterError>(&mut app).cause.contains("line 2"));
    assert!(simulation(&app).materials().id("salt").is_ok());

    write("a.silt.toml", "size = [90, 70]");
    assets.reload("levels/a.silt.toml");
    await_one::<LevelStarted>(&mut app);
    run(&mut app, 2);
    assert!(simulation(&app).size() == [90, 70] && simulation(&app).body_of(entity).is_ok());
}

#[test]
fn a_level_starts_on_the_bits_of_its_scene() {
    for name in ["boats", "volcano"] {
        let [mut bare, mut other] = [name; 2].map(|name| Scene::built_in(name).unwrap().into_world());
        let mut started = Level::new(&mut other).unwrap().start().unwrap();
        (0..60).for_each(|_| [&mut bare, &mut started].into_iter().for_each(siltwater::World::step));
        assert_eq!(started.hash(), bare.hash());
    }
}

#[cfg(feature = "render")]
#[test]
fn only_what_has_changed_goes_to_the_texture() {
    let mut app = app("size = [512, 256]");
    app.init_asset::<Image>();
    let entity = app.world_mut().spawn(Canvas::default()).id();
    let changed = |app: &mut App| {
        app.update();
        app.world().get::<Canvas>(entity).unwrap().changed().iter().map(|area| area.width * area.height).sum::<u32>()
    };
    assert_eq!([changed(&mut app), changed(&mut app)], [512 * 256, 0]);
    assert_eq!(place(&app, entity), Vec2::new(256.0, -128.0));
    app.world_mut().resource_mut::<Simulation>().paint(MaterialId::WALL, Shape::rect(90, 90, 4, 4)).unwrap();
    assert!((1..512 * 256 / 3).contains(&changed(&mut app)));
    assert_eq!(app.world().get::<Canvas>(entity).unwrap().pixels()[4 * (90 * 512 + 90) + 3], 255);

    app.insert_resource(Simulation::new(siltwater::World::new([512, 256]).unwrap()));
    assert!(changed(&mut app) > 0);
    assert_eq!(app.world().get::<Canvas>(entity).unwrap().pixels()[4 * (90 * 512 + 90) + 3], 0);
    app.world_mut().get_mut::<Canvas>(entity).unwrap().viewport = Some(siltwater::Rect::new(0, 0, 9, 100_000));
    assert_eq!(heard::<SiltwaterError>(&mut app, 5).len(), 1);
}

#[test]
fn flipping_a_sprite_does_not_turn_its_body() {
    let mut app = app(POOL);
    let entity = plank(&mut app, [60.0, -39.0]);
    run(&mut app, 3);
    app.world_mut().get_mut::<Transform>(entity).unwrap().scale.x = -1.0;
    run(&mut app, 3);
    near(simulation(&app).bodies().next().unwrap().pose().angle, 0.0, 0.05);
}

#[test]
fn an_entity_adopts_its_body_in_a_world_that_was_loaded() {
    let mut app = app(POOL);
    let entity = plank(&mut app, [60.0, -20.0]);
    run(&mut app, 3);
    let saved = simulation(&app).snapshot().unwrap();
    let id = simulation(&app).body_of(entity).unwrap();
    run(&mut app, 100);
    let mut loaded = Simulation::new(siltwater::World::from_snapshot(&saved[..], 1 << 30).unwrap());
    loaded.adopt(entity, id);
    app.insert_resource(loaded);
    run(&mut app, 1);
    assert_eq!((simulation(&app).bodies().count(), simulation(&app).entity_of(id)), (1, Some(entity)));
    near(place(&app, entity).y, -20.0, 0.5);
}

#[test]
fn a_source_that_is_adopted_after_a_load_does_not_run_twice() {
    let mut app = app("size = [120, 80]");
    let source = Emitter::source("water", Vec2::splat(4.0), 60.0);
    let entity = app.world_mut().spawn((source, Transform::from_xyz(60.0, -20.0, 0.0))).id();
    run(&mut app, 3);
    let (saved, id) = (simulation(&app).snapshot().unwrap(), simulation(&app).emitter_of(entity).unwrap());
    let mut loaded = Simulation::new(siltwater::World::from_snapshot(&saved[..], 1 << 30).unwrap());
    loaded.adopt_emitter(entity, id);
    app.insert_resource(loaded);
    run(&mut app, 60);
    let poured = simulation(&app).account(MaterialId::WATER).added as f32;
    near(poured, simulation(&app).steps() as f32 / 4.0, 2.0);
}

#[test]
fn the_plugin_may_come_before_those_of_bevy() {
    let mut app = App::new();
    app.add_plugins((SiltwaterPlugin::default(), MinimalPlugins, AssetPlugin::default())).finish();
    assert!(app.world().contains_resource::<Assets<Level>>());
}
