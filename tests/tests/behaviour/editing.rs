use siltwater::{Edit, Emitter, Material, MaterialId as M, Materials, Phase, Rect, Shape, View, World};
use siltwater_tests::{Probe, world};

use crate::near;

#[test]
fn a_refused_batch_changes_nothing() {
    let mut world = world([40, 40], &[]);
    let good = Edit::paint(M::SAND, Shape::rect(5, 5, 5, 5));
    let bad = [
        (good.with_velocity([f32::NAN, 0.0]), "velocity"),
        (good.with_fill(1.5), "fill"),
        (Edit::paint(M::SAND, Shape::circle([5.0, 5.0], -1.0)), "radius"),
        (Edit::paint(M::SAND, Shape::rect(i32::MAX, 0, 4, 4)), "position"),
        (Edit::impulse(Shape::rect(0, 0, 4, 4), [f32::INFINITY, 0.0]), "impulse"),
    ];
    for (edit, cause) in bad {
        assert!(world.edit(&[good, edit]).unwrap_err().to_string().contains(cause), "{cause}");
    }
    assert_eq!(world.cells().count(), 0);
}

#[test]
fn illegal_settings_and_materials_are_refused_by_name() {
    let mut world = world([10, 10], &[(M::SAND, [2, 2, 2, 2])]);
    let mut settings = world.settings();
    settings.speed_cap = 1.5;
    assert_eq!(world.set_settings(settings).unwrap_err().to_string(), "`speed_cap` must be from 0.01 to 0.9, not 1.5");
    assert!(world.set("fricton", 1.0).unwrap_err().to_string().contains("`friction`"));
    let mut material = Material::default();
    material.density = f32::NAN;
    assert!(world.define_material("ash", material).unwrap_err().to_string().contains("density"));
    assert!(world.define_material("=cmd()", Material::default()).is_err());
    (material.density, material.phase) = (1.0, Phase::Liquid);
    assert!(world.define_material("sand", material).unwrap_err().to_string().contains("phase"));
}

#[test]
fn the_table_takes_materials_up_to_its_limit() {
    let mut world = world([140, 20], &[]);
    for nth in 11..Materials::LIMIT as i32 {
        let id = world
            .derive(&format!("m{nth}"), [M::SAND, M::WATER][nth as usize % 2], |it| it.density = nth as f32 / 50.0);
        world.fill(id, [nth, 5, 1, 3]);
    }
    world.run(20).assert_sound();
    assert!(world.define_material("another", Material::default()).is_err());
}

#[test]
fn the_boundary_cannot_be_erased_and_is_not_counted() {
    let world = world([10, 10], &[(M::AIR, [-5, -5, 50, 50]), (M::WATER, [-5, -5, 50, 50])]);
    assert_eq!((world.cell([0, 4]).material, world.cell([-9, 99]).material), (M::WALL, M::WALL));
    assert_eq!((world.account(M::WATER).now, world.account(M::WALL).now), (64.0, 0.0));
}

#[test]
fn sources_deliver_their_rate_until_their_last_step() {
    for material in [M::SAND, M::WATER] {
        let mut world = world([100, 100], &[]);
        world.add_emitter(Emitter::source(material, Shape::rect(49, 2, 2, 1), 0.25).until(1000)).unwrap();
        assert_eq!(world.run(1200).account(material).added, 250.0);
    }
}

#[test]
fn a_source_in_a_sealed_tank_stops() {
    let mut world = world([12, 12], &[]);
    let source = world.add_emitter(Emitter::source(M::WATER, Shape::rect(5, 5, 2, 2), 3.0)).unwrap();
    world.run(3000).assert_sound();
    near(world.account(M::WATER).now as f32, 115.0, 15.0);
    assert!(world.remove_emitter(source) && !world.remove_emitter(source));
}

#[test]
fn a_force_lasts_and_moves_light_matter_more() {
    let mut world = world([200, 30], &[(M::METAL, [10, 5, 1, 1]), (M::SEED, [10, 20, 1, 1])]);
    world.set_gravity([0.0, 0.0]).unwrap();
    world.set("air_resistance", 0.0).unwrap();
    world.edit(&[Edit::force(world.bounds().into(), [0.0078, 0.0], 20)]).unwrap();
    let speeds: Vec<f32> = world.run(40).cells().map(|(_, cell)| cell.velocity[0]).collect();
    near(speeds[0], 0.02, 1e-5);
    near(speeds[1], 0.104, 1e-5);
}

#[test]
fn a_viewport_shows_its_part_of_the_whole_picture() {
    let mut world = world([150, 90], &[(M::WATER, [1, 40, 70, 49]), (M::SAND, [80, 20, 30, 30])]);
    world.run(100);
    let picture = |world: &World, view: View, viewport: Rect| {
        let mut pixels = vec![[0; 4]; (viewport.width * viewport.height) as usize];
        world.render(view, viewport, pixels.as_flattened_mut()).unwrap();
        pixels
    };
    let views = [View::Material, View::Pressure, View::Speed, View::Motion];
    let wholes = views.map(|view| picture(&world, view, world.bounds()));
    for (view, whole) in views.into_iter().zip(&wholes) {
        let part = picture(&world, view, Rect::new(-3, 37, 100, 70));
        assert_eq!(part[20 * 100 + 3..21 * 100], whole[57 * 150..57 * 150 + 97]);
        assert_eq!(part[0], whole[0]);
        assert_eq!(wholes.iter().filter(|other| *other == whole).count(), 1);
    }
    assert!(world.render(View::Material, world.bounds(), &mut [0; 7]).is_err());
}

#[test]
fn an_area_painted_at_once_is_the_same_as_cell_by_cell() {
    let strokes = [
        (M::WATER, [1, 30, 200, 49]),
        (M::WALL, [60, 20, 9, 30]),
        (M::OIL, [3, 10, 130, 15]),
        (M::WATER, [100, 2, 1, 5]),
        (M::OIL, [150, 8, 2, 22]),
    ];
    let [mut whole, mut single] = [&strokes[..], &[]].map(|fills| world([200, 80], fills));
    for (material, [left, top, width, height]) in strokes {
        (0..width * height).for_each(|nth| single.fill(material, [left + nth % width, top + nth / width, 1, 1]));
    }
    assert_eq!((whole.hash(), whole.ledger()), (single.hash(), single.ledger()));
    assert_eq!(whole.run(100).hash(), single.run(100).hash());
}

#[test]
fn a_scoop_takes_one_material_and_leaves_the_rest() {
    let mut world =
        world([40, 40], &[(M::SAND, [1, 30, 38, 9]), (M::WATER, [1, 26, 38, 4]), (M::WALL, [10, 32, 2, 2])]);
    world.edit(&[Edit::scoop(Shape::rect(8, 20, 6, 15), M::SAND)]).unwrap();
    assert_eq!([M::SAND, M::WATER, M::WALL].map(|material| world.account(material).now), [312.0, 152.0, 4.0]);
    world.edit(&[Edit::scoop(world.bounds().into(), None)]).unwrap();
    assert_eq!([M::SAND, M::WATER, M::WALL].map(|material| world.account(material).now), [0.0, 0.0, 4.0]);
    world.assert_sound();
}
