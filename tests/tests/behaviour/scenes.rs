use siltwater::{Edit, EditKind, MaterialId as M, Scene, Shape, World};
use siltwater_tests::Probe;

use crate::scene;

#[test]
fn every_built_in_scene_runs() {
    for (name, about) in Scene::catalogue() {
        assert!(about.ends_with('.'));
        let mut world = Scene::built_in(name).unwrap().into_world();
        world.run(20).assert_sound();
        assert!(world.cells().count() > 100, "{name}");
    }
}

#[test]
fn a_wrong_scene_names_its_line_and_cause() {
    let cases = [
        ("size = [40, 40]\ngravty = [0, 1]", "line 2: unknown key `gravty`; did you mean `gravity`?"),
        (
            "size = [40, 40]\n[[fill]]\nmaterial = 'watr'\nrect = [1, 1, 2, 2]",
            "line 3: unknown material `watr`; did you mean `water`?",
        ),
        ("size = [40, 40]\n\ngravity = [0, nan]", "line 3: `gravity` must be a finite number, not nan"),
        ("size = [-4, 40]", "line 1: `size` must be from 3 to 16384, not -4"),
        ("size = [40, 99999999]", "line 1: `size` must be from 3 to 16384"),
        ("size = [40.5, 40]", "line 1: `size` must be whole numbers"),
        ("seed = 1", "needs `size`"),
        (
            "size = [40, 40]\n[[fill]]\nmaterial = 'sand'\nrect = [50, 1, 2, 2]",
            "line 4: this `rect` lies wholly outside",
        ),
        (
            "size = [40, 40]\n[[fill]]\nmaterial = 'sand'\ncircle = [-5, -5, 6]",
            "line 4: this `circle` lies wholly outside",
        ),
        ("size = [40, 40]\n[[fill]]\nmaterial = 'sand'\nrect = [5, 1, -2, 2]", "line 4: `width` must be from 0"),
        (
            "size = [40, 40]\n[[fill]]\nmaterial = 'sand'",
            "line 2: this fill needs just one of `rect`, `circle`, `line`",
        ),
        (
            "size = [40, 40]\n[materials.sand]\nstatic_fiction = 1",
            "line 3: unknown key `static_fiction`; did you mean `static_friction`?",
        ),
        (
            "size = [9, 9]\nfill = [{material = 'Rock', rect = [1, 1, 2, 2]}]",
            "line 2: unknown material `rock`; it comes with the preset \"game\"",
        ),
        ("size = [40, 40]\n[materials.snad]\ndensity = 1", "line 2: unknown material `snad`; did you mean `sand`?"),
        ("size = [40, 40]\n[settings]\nspeed_cap = 2", "line 3: `speed_cap` must be from 0.01 to 0.9, not 2"),
        (
            "size = [40, 40]\n[[source]]\nmaterial = 'sand'\nrect = [5, 1, 2, 2]\nrate = -1",
            "line 5: `rate` must be from 0",
        ),
        ("size = [40, 40]\nsize = [3, 3]", "line 2: duplicate key"),
        (
            "size = [16384, 16384]\n[[fill]]\nmaterial = 'water'\nrect = [0, 0, 16384, 16384]",
            "line 2: matter may take up",
        ),
        ("size = [40, 40]\n[[body]]\nrects = [[5, 5, 4, 4]]\nat = [20, 20]", "line 4: `at` places only a `png`"),
        (
            "size = [40, 40]\n[level]\npng = 'l.png'\npalette = {}\nat = [39, 2]",
            "line 5: this level lies wholly outside",
        ),
        ("version = 2\nfuture = true", "line 1: this release reads scenes of version 1"),
    ];
    for (text, expected) in cases {
        let message = Scene::parse(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn whole_numbers_case_and_windows_habits_change_nothing() {
    let clean = "size = [40, 40]\ngravity = [0.0, 1.0]\n[[fill]]\nmaterial = 'water'\ncircle = [9.0, 9.0, 5.0]\n";
    let typed = "\u{feff}size = [40.0, 40]\r\ngravity = [0, 1]\r\n[[fill]]\r\nmaterial = 'WaTer'\r\ncircle = [9, 9, 5]";
    assert_eq!(scene(clean).run(3).hash(), scene(typed).run(3).hash());

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, typed.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>()).unwrap();
    assert_eq!(Scene::load(&file).unwrap().into_world().hash(), scene(clean).hash());
}

#[test]
fn a_scene_overrides_and_extends_the_materials_in_order() {
    let world = scene(
        "size = [9, 9]\n[materials.Syrup]\nlike = 'water'\ndensity = 1.4\n[materials.honey]\nlike = 'syrup'\n[materials.SAND]\nstatic_friction = 1",
    );
    let honey = world.materials().get(world.materials().id("Honey").unwrap()).unwrap();
    assert_eq!((honey.density, honey.viscosity), (1.4, 0.01));
    assert_eq!(world.materials().get(M::SAND).unwrap().static_friction, 1.0);
}

#[test]
fn a_scene_makes_each_kind_of_edit_as_a_host_would_also_after_a_snapshot() {
    let start = "preset = 'game'\nsize = [60, 40]\n\
        fill = [{material = 'water', rect = [1, 25, 30, 14]}, {material = 'soil', rect = [31, 25, 28, 14]}]\n\
        [[edit]]\nkind = 'hold'\nrect = [33, 26, 2, 2]\n";
    let disc = Shape::circle([30.0, 26.0], 6.0);
    let cases = [
        ("material = 'oil'\nfill = 0.5\nvalue = 2", Edit::paint(M::OIL, disc).with_fill(0.5).with_value(2.0)),
        ("material = 'sand'\nvelocity = [0.1, 0]", Edit::pour(M::SAND, disc).with_velocity([0.1, 0.0])),
        ("impulse = [0, -0.3]", Edit::impulse(disc, [0.0, -0.3])),
        ("force = [-0.02, 0]\nsteps = 5", Edit::force(disc, [-0.02, 0.0], 5)),
        ("strength = 4", Edit::blast([30.0, 26.0], 6.0, 4.0)),
        ("strength = 2", Edit::dig(disc, 2.0)),
        ("material = 'water'", Edit::scoop(disc, M::WATER)),
        ("degrees = 60", Edit::heat(disc, 60.0)),
        ("value = 7", Edit::mark(disc, 7.0)),
        ("material = 'wall'", Edit::displace(M::WALL, disc)),
        ("material = 'wall'", Edit::build(M::WALL, disc)),
        ("", Edit::erase(disc)),
        ("", Edit::hold(disc)),
        ("", Edit::release(disc)),
        ("", Edit::pin(disc)),
        ("saturation = 0.5", Edit::soak(disc, 0.5)),
    ];
    assert_eq!(cases.len(), EditKind::ALL.len());
    for (kind, (parameters, edit)) in EditKind::ALL.iter().zip(cases) {
        let text = format!("{start}[[edit]]\nkind = '{}'\ncircle = [30, 26, 6]\nstep = 5\n{parameters}", kind.name());
        let snapshot = scene(&text).snapshot().unwrap();
        let mut timed = World::from_snapshot(&snapshot[..], u64::MAX).unwrap();
        let mut by_hand = scene(start);
        by_hand.run(4).edit(&[edit]).unwrap();
        assert_eq!(timed.run(20).hash(), by_hand.run(16).hash(), "{kind:?}");
        assert_ne!(timed.hash(), scene(start).run(20).hash(), "{kind:?}");
    }
    let error = Scene::parse(&format!("{start}[[edit]]\nkind = 'heat'\nrect = [1, 1, 2, 2]")).unwrap_err();
    assert_eq!(error.to_string(), "line 7: this edit needs `degrees`");
}
