//! Only saved state may decide a result. A world that is saved, opened and rewound runs as one that never is.

use siltwater::{
    Body, Edit, Emitter, Focus, Lanes, Map, Mask, MaterialId, MemoryStore, Plot, Pose, Rect, Shape, World,
};
use siltwater_tests::{Chance, Probe};

use crate::{game, named};

const TERRAIN: [&str; 4] = ["rock", "soil", "timber", "ice"];
const LOOSE: [&str; 16] = [
    "water",
    "water",
    "oil",
    "lava",
    "acid",
    "sand",
    "dirt",
    "gravel",
    "snow",
    "leaf",
    "splinters",
    "gunpowder",
    "wood",
    "smoke",
    "steam",
    "fire",
];

/// Floors in every other row of chunks, and a few boxes of anything.
fn jumble(plot: &mut Plot, seed: u64) {
    let [column, row] = plot.chunk();
    let mut chance = Chance(seed << 40 ^ (column * 7919 + row) as u64);
    let mut boxes = Vec::new();
    if row % 2 != 0 {
        boxes.push((chance.pick(&TERRAIN[..2]), Rect::new(0, 34, 64, 30)));
    }
    for _ in 0..chance.pick(&[1, 2, 3, 4]) {
        let names = chance.pick(&[&TERRAIN[..], &LOOSE, &LOOSE]);
        let [x, y] = [0; 2].map(|_| chance.between(0.0, 60.0) as i32);
        let [width, height] = [0; 2].map(|_| chance.between(3.0, 26.0) as u32);
        boxes.push((chance.pick(names), Rect::new(x, y, width, height)));
    }
    let materials = plot.materials();
    plot.fill_with(|place| {
        let [x, y] = place.map(|along| along.rem_euclid(64) as i32);
        let top = boxes.iter().rfind(|(_, area)| {
            x.wrapping_sub(area.x).cast_unsigned() < area.width && y.wrapping_sub(area.y).cast_unsigned() < area.height
        });
        top.map_or(MaterialId::AIR, |(name, _)| materials.id(name).unwrap())
    });
}

fn meddle(map: &mut Map, world: &mut World, chance: &mut Chance) {
    let at = [chance.between(64.0, 256.0), chance.between(64.0, 192.0)];
    let radius = chance.between(2.0, 18.0);
    let area = Shape::circle(at, radius);
    let material = named(world, chance.pick(&LOOSE));
    match chance.between(0.0, 14.0) as u32 {
        0..3 => map.scroll(world, [chance.pick(&[-2, -1, 1, 2]), chance.pick(&[-1, 0, 0, 1])]).map(drop),
        3..6 => world.paint(material, area),
        6 => world.paint(named(world, chance.pick(&TERRAIN)), area),
        7 => world.paint(MaterialId::AIR, area),
        8 => world.edit(&[Edit::blast(at, radius, chance.pick(&[2.0, 10.0]))]),
        9 => world.edit(&[Edit::dig(area, 9.0), Edit::scoop(Shape::circle(at, 0.5 * radius), None)]),
        10 => world.edit(&[Edit::heat(area, chance.pick(&[-200.0, 150.0, 900.0]))]),
        11 => world.add_body(Body::new(Mask::circle(0.5 * radius).unwrap(), Pose::at(at))).map(drop),
        12 => world.add_emitter(Emitter::source(material, area, 0.5).until(world.steps() + 60)).map(drop),
        _ => {
            let focus = [Focus::new(Rect::new(at[0] as i32 - 50, 0, 100, 256))];
            world.set_focus(chance.pick(&[&focus[..], &[]]))
        }
    }
    .unwrap();
}

fn start(seed: u64) -> (Map, World) {
    let mut map = Map::new(move |plot: &mut Plot| jumble(plot, seed), MemoryStore::default());
    let mut world = game("size = [320, 256]");
    map.start(&mut world, [0, 0]).unwrap();
    (map, world)
}

#[test]
fn scrolls_edits_air_and_heat_give_the_same_bits_through_snapshots_and_rewinds() {
    let count = std::env::var("SILTWATER_FUZZ_ROUNDS").map_or(16, |rounds| rounds.parse::<usize>().unwrap() / 250);
    // In the first, liquid that has just gone lies beside a chunk of another. In the second, a body scrolls out of enclosed air.
    for seed in [55, 268].into_iter().chain((20..).take(count.saturating_sub(1))) {
        let (mut plain_map, mut plain) = start(seed);
        let (mut map, mut world) = start(seed);
        let mut chance = Chance(seed);
        for round in 0..30 {
            if chance.pick(&[true, false]) {
                map.save(&mut world).unwrap().write().unwrap();
                world = map.open().unwrap().unwrap();
                world.set_threads(chance.pick(&[1, 2])).unwrap();
                world.set_lanes(chance.pick(&[Lanes::Auto, Lanes::Auto, Lanes::Portable]));
            } else {
                let checkpoint = world.checkpoint();
                meddle(&mut map, &mut world, &mut chance);
                world.run(chance.pick(&[0, 1, 6])).rewind(&checkpoint);
            }
            meddle(&mut plain_map, &mut plain, &mut Chance(chance.0));
            meddle(&mut map, &mut world, &mut chance);
            for _ in 0..chance.pick(&[1, 7, 14, 40]) {
                assert_eq!(world.run(1).hash(), plain.run(1).hash(), "seed {seed}, round {round}");
                assert_eq!(world.events(), plain.events(), "seed {seed}, round {round}");
            }
        }
        assert_eq!(world.hash(), plain.hash(), "seed {seed}");
        world.assert_sound();
    }
}
