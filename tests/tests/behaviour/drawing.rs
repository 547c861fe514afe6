//! Pictures for a game, and a host's own profiler.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use siltwater::{Edit, Layer, MaterialId as M, Painter, Profiler, Rect, Scene, Shape, Stage, World};
use siltwater_tests::Probe;

use crate::{fills, game, id, near, pose};

fn fresh(painter: &mut Painter, world: &mut World, viewport: Rect) -> Vec<u8> {
    let mut rgba = vec![7; (4 * viewport.width * viewport.height) as usize];
    painter.draw(world, viewport, 0.5, &mut rgba).unwrap();
    rgba
}

#[test]
fn a_picture_that_is_kept_up_to_date_is_the_one_that_is_drawn_anew() {
    for name in ["volcano", "aquarium", "mill"] {
        let mut world = Scene::built_in(name).unwrap().into_world();
        let (mut painter, viewport, start) = (Painter::default(), Rect::new(-9, 20, 330, 260), world.checkpoint());
        let mut rgba = fresh(&mut painter, &mut world, viewport);
        for round in 0..60 {
            match round {
                20 => world.edit(&[Edit::blast([200.0, 190.0], 25.0, 8.0)]).unwrap(),
                40 => _ = world.remove_body(id(0)),
                50 => world.rewind(&start),
                _ => _ = world.run(round % 5 * 7),
            }
            painter.draw(&mut world, viewport, 0.5, &mut rgba).unwrap();
            assert!(rgba == fresh(&mut Painter::default(), &mut world, viewport), "{name} {round}");
        }
    }
}

#[test]
fn only_what_changes_is_drawn() {
    let body = "[[body]]\nrects = [[20, 90, 20, 6]]\ndensity = 0.5\n";
    let mut world = game(&format!(
        "size = [640, 128]\n{}{body}",
        fills(&[("water", [1, 96, 100, 31]), ("wall", [101, 60, 4, 67])])
    ));
    assert!(world.sleeps_within(20_000));
    let (mut painter, all) = (Painter::default(), world.bounds());
    let mut rgba = fresh(&mut painter, &mut world, all);
    assert_eq!(painter.draw(world.run(10), all, 0.1, &mut rgba).unwrap(), []);
    world.paint(M::WALL, Shape::rect(400, 10, 100, 2)).unwrap();
    assert_eq!(painter.draw(&mut world, all, 1.0, &mut rgba).unwrap(), [Rect::new(384, 0, 128, 64)]);
    assert!(painter.draw(&mut world, all, 1.0, &mut [0; 4]).is_err());
}

#[test]
fn air_is_transparent_and_the_host_chooses_layers_and_colours() {
    let text =
        fills(&[("wall", [1, 1, 1, 1]), ("water", [2, 1, 1, 1]), ("sand", [3, 1, 1, 1]), ("smoke", [4, 1, 1, 1])]);
    let (mut world, mut painter) = (game(&format!("size = [9, 9]\n{text}")), Painter::default());
    let mut row = |painter: &mut Painter| fresh(painter, &mut world, Rect::new(1, 1, 5, 1)).as_chunks::<4>().0.to_vec();
    let alphas = Vec::from_iter(row(&mut painter).iter().map(|pixel| pixel[3]));
    assert!(matches!(alphas[..], [255, 150..=220, 255, 150..=250, 0]), "{alphas:?}");
    [Layer::Liquids, Layer::Gases, Layer::Grains].into_iter().for_each(|layer| painter.show(layer, false));
    painter.set_color(M::WALL, Some([9, 8, 7]));
    assert_eq!(row(&mut painter), [[9, 8, 7, 255], [0; 4], [0; 4], [0; 4], [0; 4]]);
    painter.show(Layer::Ground, false);
    painter.set_backdrop(Some([1, 2, 3]));
    assert_eq!(row(&mut painter), [[1, 2, 3, 255]; 5]);
}

#[test]
fn a_body_between_two_steps_moves_evenly_with_any_stride() {
    let text = "size = [400, 60]\ngravity = [0, 0]\n[[body]]\nrects = [[20, 20, 6, 6]]\nvelocity = [0.25, 0]";
    let mut world = crate::scene(text);
    let start = pose(&world, 0).position[0];
    for (step, fraction) in (0..9).map(|step| (step, 0.1 * step as f32)) {
        let shown = world.run(1).body(id(0)).unwrap().pose_between(fraction);
        near(shown.position[0], start + 0.25 * (step as f32 + fraction), 0.01);
    }
}

#[test]
fn a_hosts_profiler_hears_of_each_zone_and_of_its_end() {
    #[derive(Default)]
    struct Counts([AtomicU64; 3]);
    impl Profiler for Counts {
        fn begin(&self, stage: Stage, chunk: Option<[i32; 2]>) -> u64 {
            self.0[0].fetch_add(u64::from(stage == Stage::Liquid && chunk == Some([1, 0])), Relaxed);
            self.0[1].fetch_add(3, Relaxed);
            3
        }
        fn end(&self, token: u64) {
            self.0[2].fetch_add(token, Relaxed);
        }
    }
    let (mut world, counts) =
        (game(&format!("size = [130, 60]\n{}", fills(&[("water", [70, 9, 9, 9])]))), Arc::new(Counts::default()));
    world.set_profiler(Some(counts.clone()));
    world.set_threads(2).unwrap();
    world.run(10).set_profiler(None);
    world.run(10);
    let [liquid, begun, ended] = counts.0.each_ref().map(|count| count.load(Relaxed));
    assert!(liquid == 5 && begun == ended);
}

#[test]
fn a_hole_in_the_middle_of_a_body_is_drawn() {
    let mut world = game("size = [64, 64]\nbody = [{rect = [20, 20, 20, 20], kinematic = true}]");
    let (mut painter, all) = (Painter::default(), world.bounds());
    let mut rgba = fresh(&mut painter, &mut world, all);
    world.carve_body(id(0), Shape::circle([30.0, 30.0], 4.0)).unwrap();
    painter.draw(&mut world, all, 0.5, &mut rgba).unwrap();
    assert!(rgba == fresh(&mut Painter::default(), &mut world, all));
}
