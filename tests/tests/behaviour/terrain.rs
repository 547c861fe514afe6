//! Ground that stands, and pieces of it that fall.

use siltwater::{Edit, EventKind, Filter, Material, MaterialId as M, Phase, Rect, Scene, Shape, View, World};
use siltwater_tests::{Chance, Probe, world};

use crate::{game, named, near, scene};

fn pixels(world: &World) -> Vec<[u8; 4]> {
    let mut rgba = vec![[0; 4]; (world.size()[0] * world.size()[1]) as usize];
    world.render(View::Material, world.bounds(), rgba.as_flattened_mut()).unwrap();
    rgba
}

fn masses(world: &World) -> Vec<f32> {
    world.bodies().map(|body| body.mass().round()).collect()
}

#[test]
fn a_cave_stands_asleep_in_a_few_bits_a_cell() {
    for material in ["soil", "wall"] {
        let mut world = game("size = [300, 200]");
        world.set("sleep", 1.0).unwrap();
        world.fill(named(&world, material), [1, 20, 298, 179]);
        (0..30).for_each(|nth| {
            world.paint(M::AIR, Shape::circle([30.0 + 8.0 * nth as f32, 80.0 + (nth * nth % 31) as f32], 22.0)).unwrap()
        });
        let hash = world.hash();
        assert_eq!((world.run(2).stats().awake_cells, world.run(600).hash()), (0, hash));
        crate::within(8.0 * world.memory() as f32 / (300.0 * 200.0), 0.0, 3.0);
    }
}

#[test]
fn a_bridge_stands_on_one_end_and_falls_as_one_body_that_floats() {
    let mut world = game(
        "size = [260, 160]
        fill = [{material = 'water', rect = [1, 100, 258, 59]}, {material = 'rock', rect = [1, 60, 40, 99]},
            {material = 'rock', rect = [219, 60, 40, 99]}, {material = 'timber', rect = [41, 60, 178, 6]},
            {material = 'air', rect = [60, 50, 6, 30], step = 10}, {material = 'air', rect = [194, 50, 6, 30], step = 100}]",
    );
    assert_eq!(world.run(99).bodies().count(), 0);
    let timber = named(&world, "timber");
    assert_eq!(crate::events(&mut world, 2).iter().filter(|event| event.kind == EventKind::Detached).count(), 1);
    // The water on its deck takes this long to run off.
    world.run(9000).assert_sound();
    assert_eq!((masses(&world), world.account(timber).now), (vec![461.0], 166.0 * 6.0));
    near(world.bodies().next().unwrap().buoyancy().submerged_fraction, 0.6, 0.06);
}

#[test]
fn a_painted_plank_dropped_on_water_stays_whole_and_metal_sinks() {
    let mut world = game(
        "size = [200, 200]
        fill = [{material = 'water', rect = [1, 140, 198, 59]}, {material = 'wood', rect = [30, 10, 60, 5]},
            {material = 'metal', rect = [140, 10, 10, 10]}, {material = 'wood', rect = [170, 10, 2, 2]}]",
    );
    world.run(3000).assert_sound();
    assert_eq!(masses(&world), [780.0, 90.0]);
    near(world.centre(M::WOOD)[1], 139.0, 3.0);
    near(world.centre(M::METAL)[1], 194.0, 0.5);
}

#[test]
fn terrain_is_joined_only_edge_to_edge_and_a_few_cells_crumble() {
    for (right, bodies) in [(0, 0), (1, 1)] {
        for x in [30, 63, 64] {
            let mut world = game("size = [129, 129]");
            let rock = named(&world, "rock");
            world.fill(M::WALL, [x, 63, 1, 1]);
            world.fill(rock, [x + right, 64, 10, 10]);
            world.fill(rock, [118, 10, 10, 3]);
            world.fill(rock, [10, 10, 2, 3]);
            assert_eq!((world.run(2).bodies().count(), world.account(named(&world, "gravel")).now), (bodies, 6.0));
            world.fill(M::AIR, [x, 63, 1, 1]);
            assert_eq!(masses(world.run(2)), [260.0]);
        }
    }
}

/// Against a plain flood from the walls.
#[test]
fn exactly_the_terrain_that_no_wall_holds_comes_loose() {
    for seed in 0..12 {
        let (mut world, mut chance) = (game("size = [200, 150]\ngravity = [0, 0]"), Chance(seed));
        let rock = world.derive("slate", named(&world, "rock"), |it| it.debris = M::AIR);
        world.fill(rock, [1, 1, 198, 148]);
        for _ in 0..5 {
            for _ in 0..12 {
                let ([x, y], long) = (chance.point(&world), chance.between(20.0, 150.0) as i32);
                let [width, height] = chance.pick(&[[long, 1], [1, long]]);
                world.fill(
                    chance.pick(&[&[M::AIR; 24][..], &[M::WALL]].concat()),
                    [x as i32 - width / 2, y as i32 - height / 2, width, height],
                );
            }
            let (mut held, mut waiting) = (std::collections::BTreeSet::new(), Vec::new());
            waiting.extend(
                (0..200 * 150).map(|nth| [nth % 200, nth / 200]).filter(|&place| world.cell(place).material == M::WALL),
            );
            while let Some([x, y]) = waiting.pop() {
                let sides = [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]];
                waiting
                    .extend(sides.into_iter().filter(|&side| world.cell(side).material == rock && held.insert(side)));
            }
            let standing = world.run(2).cells().filter(|(_, cell)| cell.material == rock).map(|(place, _)| place);
            assert_eq!(standing.collect::<std::collections::BTreeSet<_>>(), held, "seed {seed}");
        }
        world.assert_sound();
    }
}

#[test]
fn a_piece_too_large_for_a_body_falls_in_slabs() {
    let mut world = game("size = [1200, 60]\nfill = [{material = 'rock', rect = [20, 20, 1100, 4]}]");
    assert_eq!(world.run(2).bodies().count(), 3);
    let rock = named(&world, "rock");
    near(world.run(400).centre(rock)[1], 57.0, 0.5);
    world.assert_sound();
}

#[test]
fn a_piece_of_two_materials_weighs_what_they_do_and_can_be_cut_again() {
    let mut world = game(
        "size = [120, 80]\ngravity = [0, 0]
        fill = [{material = 'rock', rect = [20, 20, 20, 10]}, {material = 'timber', rect = [40, 20, 60, 10]}]",
    );
    let (rock, timber) = (named(&world, "rock"), named(&world, "timber"));
    let body = world.run(2).bodies().next().unwrap();
    near(body.pose().position[0], (520.0 * 30.0 + 360.0 * 70.0) / 880.0, 0.01);
    assert_eq!((body.material_at([0, 0]), body.material_at([79, 9])), (Some(rock), Some(timber)));
    let (id, hit) = (body.id(), world.cast_line([60.0, 5.0], [60.0, 70.0], Filter::default()).unwrap().unwrap());
    assert_eq!(
        (hit.body, hit.material, world.amount_in(Shape::rect(30, 0, 20, 80), timber)),
        (Some(id), timber, 100.0)
    );

    world.fill(M::AIR, [50, 1, 10, 70]);
    assert_eq!((masses(&world), world.account(timber).removed), (vec![240.0, 580.0], 100.0));
    assert_eq!(world.run(1).events()[0].other, Some(id));
    world.derive("timber", timber, |it| it.density = 1.0);
    assert_eq!(world.carve_body(id, Shape::rect(70, 0, 10, 80)).unwrap().len(), 2);
    assert!(world.remove_body(id));
    assert_eq!((masses(&world), world.account(timber).now), (vec![620.0, 100.0], 200.0));
    world.assert_sound();
}

#[test]
fn a_picture_keeps_its_look_as_terrain_and_as_a_body() {
    let mut world = game("size = [40, 40]\ngravity = [0, 0]\nfill = [{material = 'wall', rect = [9, 10, 1, 1]}]");
    let (rock, area) = (named(&world, "rock"), Rect::new(10, 10, 16, 8));
    let picture = Vec::from_iter((0..128_u8).map(|nth| [2 * nth, 255 - nth, nth % 7 * 42, 255]));
    world.paint_picture(rock, area, picture.as_flattened()).unwrap();
    world.fill(rock, [10, 18, 16, 4]);
    let standing = pixels(world.run(2));
    assert!((0..128).all(|nth| standing[(10 + nth / 16) * 40 + 10 + nth % 16] == picture[nth]));
    assert!(standing[18 * 40 + 10..][..16].windows(2).any(|pair| pair[0] != pair[1]));
    world.fill(M::AIR, [9, 10, 1, 1]);
    let opened = World::from_snapshot(&world.run(2).snapshot().unwrap()[..], 1 << 30).unwrap();
    assert_eq!(
        (opened.bodies().count(), pixels(&opened).into_iter().zip(standing).filter(|(a, b)| a != b).count()),
        (1, 1)
    );
    assert!(world.paint_picture(rock, area, &[0; 9]).unwrap_err().to_string().contains("512 bytes"));
}

#[test]
fn debris_is_any_material_that_moves_wherever_it_is_defined() {
    let text = "size = [9, 9]
        materials.chalk = {like = 'wall', phase = 'terrain', debris = 'dust'}
        materials.marl = {like = 'chalk'}
        materials.dust = {like = 'sand'}
        materials.clay = {like = 'dirt', phase = 'terrain'}";
    let mut world = scene(text);
    let debris = ["chalk", "marl", "clay"].map(|name| world.materials().get(named(&world, name)).unwrap().debris);
    assert_eq!(debris, [named(&world, "dust"), named(&world, "dust"), M::DIRT]);
    let mut fixed = Material::default();
    fixed.phase = Phase::Fixed;
    assert!(world.define_material("dust", fixed).unwrap_err().to_string().contains("debris of `chalk`"));
    for (wrong, cause) in [("'wall'", "must be air or"), ("'chalk'", "must be air or"), ("'dsut'", "`dust`")] {
        let error = Scene::parse(&text.replace("'dust'}", &format!("{wrong}}}"))).unwrap_err();
        assert!(error.line() == Some(2) && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn the_preset_leaves_a_hosts_own_materials_alone_and_takes_in_earlier_paint() {
    let mut world = world([60, 60], &[(M::WOOD, [10, 10, 10, 4])]);
    let own = world.derive("rock", M::SAND, |_| ());
    world.use_preset("game").unwrap();
    assert_eq!((world.materials().get(own).unwrap().phase, masses(world.run(2))), (Phase::Grain, vec![12.0]));
    world.edit(&[Edit::paint(M::METAL, Shape::rect(30, 10, 4, 4)).with_velocity([2.0, 0.0])]).unwrap();
    near(world.run(2).bodies().nth(1).unwrap().pose().velocity[0], 2.0, 0.01);
}

#[test]
fn air_in_a_picture_cuts_a_piece_and_erases_spray_as_a_brush_does() {
    let scene = "size = [80, 80]
        fill = [{material = 'rock', rect = [20, 10, 30, 8]}, {material = 'water', rect = [33, 40, 4, 4], velocity = [0, -1]}]";
    let [mut brushed, mut pictured] = [0; 2].map(|_| crate::game(scene));
    let area = siltwater::Rect::new(30, 1, 10, 70);
    brushed.run(2).paint(siltwater::MaterialId::AIR, area.into()).unwrap();
    pictured.run(2).paint_picture(siltwater::MaterialId::AIR, area, &[255; 4 * 10 * 70]).unwrap();
    assert_eq!(
        (pictured.bodies().count(), crate::now(&pictured, "rock"), crate::now(&pictured, "water")),
        (2, 160.0, 0.0)
    );
    assert_eq!(pictured.hash(), brushed.hash());
}
