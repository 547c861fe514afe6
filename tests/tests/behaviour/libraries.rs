//! Libraries of materials and reactions, and the preset that is one.

use siltwater::{MaterialId as M, Scene, World};
use siltwater_tests::{Probe, world};

use crate::{game, named, now, scene};

const BRINE: &str = "[materials.salt]\nlike = 'sand'\n[materials.brine]\nlike = 'water'\ndensity = 1.2\n\
    [[reaction]]\nbetween = ['salt', 'water']\ngives = ['air', 'brine']\nchance = 0.1\n";

#[test]
fn the_preset_holds_no_setting() {
    let [plain, preset] = [scene("size = [9, 9]"), game("size = [9, 9]")];
    assert_eq!((plain.settings(), plain.buoyancy_settings()), (preset.settings(), preset.buoyancy_settings()));
    assert!(plain.materials().id("rock").is_err() && preset.materials().id("rock").is_ok());
    assert!(Scene::parse("size = [9, 9]\npreset = ' Game'").is_ok());
    for (text, cause) in [("preset = 'gmae'", "game"), ("preset = 2", "preset")] {
        let error = Scene::parse(&format!("size = [9, 9]\n{text}")).unwrap_err();
        assert!(error.line() == Some(2) && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn the_file_of_the_preset_is_a_library_like_any_other() {
    let mut loaded = scene("size = [9, 9]");
    loaded.use_library(include_str!("../../../engine/presets/game.toml")).unwrap();
    assert_eq!(loaded.hash(), game("size = [9, 9]").hash());
}

#[test]
fn a_library_of_the_host_gives_materials_and_reactions_from_text_or_from_a_scene() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("brine.toml"), format!("\u{feff}{}", BRINE.replace('\n', "\r\n"))).unwrap();
    std::fs::write(folder.path().join("level.toml"), "size = [40, 40]\nlibrary = 'brine.toml'").unwrap();
    let mut from_scene = Scene::load(folder.path().join("level.toml")).unwrap().into_world();
    let mut from_text = World::new([40, 40]).unwrap();
    from_text.use_library(BRINE).unwrap();
    for world in [&mut from_scene, &mut from_text] {
        world.fill(M::WATER, [1, 20, 38, 19]);
        world.fill(named(world, "salt"), [18, 10, 4, 4]);
        assert_eq!(now(world.run(2000), "salt"), 0.0);
        assert!(now(world, "brine") > 1.0);
    }
    assert_eq!(from_scene.hash(), from_text.hash());
}

#[test]
fn a_faulty_library_names_its_line_and_changes_nothing() {
    let mut world = world([40, 40], &[(M::WATER, [1, 20, 38, 19])]);
    let hash = world.hash();
    for (fault, cause) in [("[materials.x]\nlike = 'snad'", "sand"), ("\n[settings]", "settings"), ("\n= 3", "")] {
        let error = world.use_library(&format!("{BRINE}{fault}")).unwrap_err();
        assert!(error.line() == Some(11) && error.to_string().contains(cause), "{error}");
        assert_eq!(world.hash(), hash);
    }
    let error = Scene::parse("size = [9, 9]\nlibrary = 'no-such.toml'").unwrap_err();
    assert!(error.line() == Some(2) && error.to_string().contains("no-such.toml"), "{error}");
}

#[test]
fn a_host_gives_a_scene_the_files_that_it_names() {
    let text = "size = [40, 40]\nlibrary = 'salt.toml'\nbody = [{png = 'art/a.png', at = [5, 5]}, {png = 'art/a.png', at = [25, 5]}]";
    assert_eq!(siltwater::Scene::files(text).unwrap(), ["art/a.png", "salt.toml"]);
    let picture = include_bytes!("../../fixtures/0.1.0/picture.png");
    let files: [(&str, &[u8]); 2] = [("salt.toml", b"materials.salt.like = 'sand'"), ("art/a.png", picture)];
    let world = siltwater::Scene::parse_with(text, &files).unwrap().into_world();
    assert!(world.materials().id("salt").is_ok() && world.bodies().count() == 2);
    let error = siltwater::Scene::parse_with(text, &files[..1]).unwrap_err();
    assert_eq!(error.to_string(), "line 3: cannot read art/a.png: it was not given");
}
