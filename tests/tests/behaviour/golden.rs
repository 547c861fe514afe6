//! The exact results of a few scenes. A commit that changes one says why; one that only moves code changes none.

use siltwater::Scene;
use siltwater_tests::Probe;

use crate::determinism::busy_world;

const GOLDEN: &str = include_str!("golden.txt");

#[test]
fn scenes_end_on_their_golden_hashes() {
    let scenes = [("dam-break", 400), ("hourglass", 600), ("materials", 900), ("oil-and-water", 300), ("planet", 200)];
    let scenes = scenes.into_iter().chain([("aquarium", 300), ("boats", 400), ("u-tube", 300)]);
    let scenes = scenes.chain([
        ("breach", 900),
        ("joints", 900),
        ("mill", 900),
        ("volcano", 1500),
        ("delta", 4000),
        ("steam", 900),
    ]);
    let worlds = scenes.map(|(name, steps)| (name, Scene::built_in(name).unwrap().into_world(), steps));
    let mut found = String::new();
    for (name, mut world, steps) in worlds.chain([("every-kind", busy_world(false), 300)]) {
        found += &format!("{name} {steps} {:016x}\n", world.run(steps).hash());
    }
    assert!(found == GOLDEN, "golden.txt would now be:\n{found}");
}
