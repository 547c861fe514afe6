//! Plays the tutorial's game. With `SILTWATER_PICTURES` set to a folder, it also writes the tutorial's pictures there.

use siltwater::{BodyId, Painter, World};

use crate::rules;

fn run(world: &mut World, steps: u32) {
    (0..steps).for_each(|_| world.step());
}

fn picture(world: &mut World, name: &str) {
    let Ok(folder) = std::env::var("SILTWATER_PICTURES") else { return };
    let (mut painter, all) = (Painter::default(), world.bounds());
    let mut rgba = vec![0; (4 * all.width * all.height) as usize];
    painter.set_backdrop(Some([0x24, 0x32, 0x4e]));
    painter.draw(world, all, 1.0, &mut rgba).unwrap();
    let mut encoder =
        png::Encoder::new(std::fs::File::create(format!("{folder}/{name}.png")).unwrap(), all.width, all.height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(&rgba).unwrap();
}

fn dig_down(world: &mut World, player: BodyId, frames: u32) {
    for _ in 0..frames {
        rules::dig(world, player).unwrap();
        run(world, 4);
    }
}

#[test]
fn the_house_burns_unless_the_player_lets_the_pond_out() {
    let world = &mut rules::ground().unwrap();
    picture(world, "ground");
    rules::add_pond(world).unwrap();
    run(world, 220);
    picture(world, "water");
    rules::add_raft(world).unwrap();
    run(world, 1500);
    picture(world, "body");
    let player = rules::add_player(world).unwrap();
    run(world, 200);
    picture(world, "player");
    let calm = world.checkpoint();
    dig_down(world, player, 45);
    run(world, 120);
    picture(world, "dig");

    world.rewind(&calm);
    rules::add_house(world).unwrap();
    run(world, 900);
    picture(world, "fire");
    assert!(rules::verdict(world).unwrap().starts_with("Save"));
    let alight = world.checkpoint();
    run(world, 9000);
    assert!(rules::verdict(world).unwrap().contains("lost"));
    world.rewind(&alight);
    dig_down(world, player, 60);
    run(world, 700);
    picture(world, "goal");
    run(world, 1500);
    assert_eq!(rules::verdict(world).unwrap(), "The fire is out!");
}
