//! Matter and bodies that outrun the grid.

use siltwater::{Body, Edit, Emitter, Mask, MaterialId as M, Pose, Shape, View};
use siltwater_tests::{Chance, GRAVITY, Probe};

use crate::{game, named, near, within};

#[test]
fn a_fall_of_400_cells_is_free() {
    for stride in [0, 1, 2] {
        let mut world = game(&format!("size = [300, 460]\nsettings.stride = {stride}"));
        let materials = [M::WATER, M::SAND, M::DIRT, named(&world, "gravel"), M::METAL, named(&world, "rock"), M::LEAF];
        (0..).zip(materials).for_each(|(nth, material)| world.fill(material, [20 + 40 * nth, 10, 8, 8]));
        let falls = materials.map(|material| world.run(544 - world.steps() as u32).centre(material)[1] - 14.0);
        falls[..6].iter().for_each(|fall| near(fall / (0.5 * GRAVITY * 544.0 * 544.0), 1.0, 0.08));
        within(falls[6], 40.0, 120.0);
    }
}

#[test]
fn flying_matter_is_drawn_measured_and_hashed_and_wakes_no_chunk() {
    let mut world = game("size = [600, 200]\ngravity = [0, 0]\nfill = [{material = 'dirt', rect = [1, 110, 598, 89]}]");
    world.set("sleep", 1.0).unwrap();
    assert!(world.sleeps_within(1000));
    world.edit(&[Edit::paint(M::SAND, Shape::rect(10, 90, 4, 4)).with_velocity([0.6, 0.0])]).unwrap();
    let hash = world.run(600).hash();
    assert_eq!((world.stats().awake_cells, world.stats().flying), (0, 16));
    let [x, y] = world.centre(M::SAND);
    assert_eq!(
        (world.measure(Shape::circle([x, y], 6.0)).solid, world.amount_in(Shape::circle([x, y], 6.0), M::SAND)),
        (16.0, 16.0)
    );
    let mut pixel = [0; 4];
    world.render(View::Material, siltwater::Rect::new(x as i32, y as i32, 1, 1), &mut pixel).unwrap();
    assert!(pixel[0] > 180 && world.top_speed() > 0.5 && world.run(2).hash() != hash);
    world.fill(M::AIR, [1, 1, 598, 100]);
    assert_eq!((world.account(M::SAND).now, world.account(M::SAND).removed), (0.0, 16.0));
}

#[test]
fn a_ball_dropped_on_water_throws_a_crown() {
    for density in [0.5, 7.8] {
        let mut world = game(&format!(
            "size = [300, 330]\nfill = [{{material = 'water', rect = [1, 230, 298, 99]}}]
            body = [{{circles = [[150, 20, 10]], density = {density}}}]"
        ));
        world.run(520).assert_sound();
        for side in [-1.0, 1.0] {
            within(world.amount(M::WATER, |[x, y]| y < 200.0 && (x - 150.0) * side > 12.0), 8.0, 200.0);
        }
    }
}

#[test]
fn a_waterfall_holds_together_and_a_drain_catches_it_in_the_air() {
    let mut world = game("size = [220, 420]\nfill = [{material = 'rock', rect = [1, 40, 50, 379]}]");
    world.add_emitter(Emitter::source(M::WATER, Shape::rect(5, 30, 2, 10), 2.0).with_velocity([0.2, 0.0])).unwrap();
    world.add_emitter(Emitter::drain(Shape::rect(51, 380, 168, 1))).unwrap();
    let mut across = Vec::from_iter(
        world
            .run(1500)
            .spots(M::WATER)
            .into_iter()
            .filter(|spot| (320.0..340.0).contains(&spot.0[1]))
            .map(|spot| spot.0[0]),
    );
    across.sort_by(f32::total_cmp);
    within(across[across.len() * 9 / 10] - across[across.len() / 10], 2.0, 24.0);
    assert_eq!(world.amount(M::WATER, |[_, y]| y > 381.0), 0.0);
    world.assert_sound();
}

#[test]
fn matter_that_hits_a_body_hands_it_its_momentum() {
    for material in [M::SAND, M::WATER] {
        let mut world =
            game("size = [400, 200]\ngravity = [0, 0]\nbody = [{rects = [[100, 50, 20, 100]], density = 2}]");
        world.edit(&[Edit::paint(material, Shape::rect(60, 70, 1, 60)).with_velocity([6.0, 0.0])]).unwrap();
        let momentum = 6.0 * 60.0 * world.materials().get(material).unwrap().density;
        let body = world.run(16).bodies().next().unwrap();
        within(body.mass() * body.pose().velocity[0] / momentum, 0.85, 1.1);
    }
}

#[test]
fn a_body_that_cannot_turn_takes_all_of_a_blow_off_its_centre() {
    let mut world =
        game("size = [400, 200]\ngravity = [0, 0]\nbody = [{rect = [100, 90, 1, 20], locked_rotation = true}]");
    world.edit(&[Edit::paint(M::SAND, Shape::rect(60, 90, 1, 1)).with_velocity([6.0, 0.0])]).unwrap();
    let (grain, body) = (world.materials().get(M::SAND).unwrap().density, world.run(8).bodies().next().unwrap());
    near(body.pose().velocity[0] * (body.mass() + grain) / (6.0 * grain), 1.0, 0.06);
}

#[test]
fn nothing_passes_a_wall_one_cell_thick_at_any_speed() {
    for seed in 0..24 {
        let (mut world, mut chance) = (game("size = [200, 130]"), Chance(seed));
        world.set("stride", chance.pick(&[0.0, 1.0, 2.0])).unwrap();
        let lean = chance.pick(&[0, 1, 2]);
        let wall = |y: i32| 63 + y * lean / 2;
        (1..129).for_each(|y| world.fill(M::WALL, [wall(y), y, 1, 1]));
        for _ in 0..12 {
            let (speed, at) =
                (chance.pick(&[0.8, 3.0, 9.0, 700.0]), [chance.between(12.0, 50.0), chance.between(12.0, 118.0)]);
            let velocity = [speed, speed * chance.between(-1.0, 1.0)];
            let paint = Edit::paint(chance.pick(&[M::WATER, M::SAND, M::OIL, M::DIRT]), Shape::circle(at, 6.0));
            world.edit(&[paint.with_velocity(velocity)]).unwrap();
            world
                .add_emitter(
                    Emitter::source(M::WATER, Shape::circle(at, 2.0), 1.0)
                        .with_velocity(velocity)
                        .until(world.steps() + 9),
                )
                .unwrap();
            let side = chance.pick(&[2, 3, 8]);
            world
                .add_body(Body::new(Mask::rect(side, 2).unwrap(), Pose { velocity, ..Pose::at(at) }).with_density(7.8))
                .unwrap();
            world.run(20).edit(&[Edit::blast([at[0] - 5.0, at[1]], 200.0, chance.pick(&[5.0, 1e6]))]).unwrap();
            world.run(20).assert_sound();
        }
        let loose =
            world.loose_matter().map(|matter| matter.position).chain(world.bodies().map(|body| body.pose().position));
        let mut places = world.cells().map(|cell| cell.0).chain(loose.map(|point| point.map(|along| along as i32)));
        assert_eq!(places.find(|&[x, y]| x > wall(y)), None, "seed {seed}");
    }
}

#[test]
fn a_great_mass_lands_whole_and_comes_to_rest() {
    for material in [M::SAND, M::WATER] {
        let mut world = game("size = [62, 600]");
        world.fill(material, [1, 5, 60, 100]);
        assert!(world.run(700).sleeps_within(20_000));
        world.assert_sound();
        near(world.centre(material)[1], 549.0, 1.0);
    }
}

#[test]
fn matter_takes_off_beside_an_attractor_that_repels() {
    let flying = |mass: f32| {
        let mut world =
            game(&format!("size = [128, 128]\ngravity = [0, 0]\nattractor = [{{at = [64, 64], mass = {mass}}}]"));
        world.edit(&[Edit::paint(M::SAND, Shape::rect(63, 66, 2, 1)).with_velocity([0.0, 0.4])]).unwrap();
        world.run(8).stats().flying
    };
    assert_eq!([-0.5, 0.01].map(flying), [2, 0]);
}

#[test]
fn sand_round_an_attractor_forms_a_planet_and_no_swarm() {
    let mut world = game(
        "size = [128, 128]\ngravity = [0, 0]\nattractor = [{at = [64, 64], mass = 2}]\nfill = [{material = 'sand', rect = [25, 35, 24, 26]}]",
    );
    assert_eq!(world.run(2000).loose_matter().count(), 0);
}
