use std::sync::Arc;
use std::time::Duration;

use siltwater::{Clock, Control, Edit, Executor, Filter, Mask, MaterialId as M, Rayon, Rect, Shape, Task, World};
use siltwater_tests::{Chance, GRAVITY, Probe, world};

use crate::bodies::block;
use crate::determinism::busy_world;
use crate::near;

struct Host(fn(Task));

impl Executor for Host {
    fn helpers(&self) -> usize {
        2
    }
    fn submit(&self, task: Task) {
        self.0(task);
    }
}

#[test]
fn every_executor_gives_one_hash_side_by_side() {
    let hash = |executor: Arc<dyn Executor>| {
        let mut world = busy_world(false);
        world.set_executor(executor);
        world.run(30).hash()
    };
    let pool = |threads: usize| Arc::new(rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let (lone, expected) = (pool(1), busy_world(false).run(30).hash());
    let hosts = [Host(|task| drop(std::thread::spawn(|| task.run()))), Host(drop), Host(Task::run)];
    std::thread::scope(|scope| {
        let executors = hosts
            .map(|host| Arc::new(host) as Arc<dyn Executor>)
            .into_iter()
            .chain([Arc::new(Rayon) as _, pool(3) as _]);
        executors.for_each(|executor| _ = scope.spawn(move || assert_eq!(hash(executor), expected)));
        assert_eq!(lone.install(|| hash(lone.clone())), expected);
    });
}

#[test]
fn a_clock_keeps_the_remainder_and_caps_catching_up() {
    let (mut world, mut clock) = (world([9, 9], &[]), Clock::new(240, 8).unwrap());
    let steps: u32 = (0..1000).map(|_| world.advance(&mut clock, Duration::from_millis(7))).sum();
    assert_eq!((steps, world.steps()), (1680, 1680));
    assert_eq!([Duration::MAX, Duration::ZERO].map(|elapsed| world.advance(&mut clock, elapsed)), [8, 0]);
}

#[test]
fn the_changed_areas_cover_every_changed_cell_and_no_sleeping_one() {
    let mut world = world([500, 100], &[(M::WATER, [1, 80, 498, 19])]);
    assert!(world.sleeps_within(1000));
    assert_eq!(world.take_changed(), [Rect::new(0, 0, 500, 64), Rect::new(0, 64, 500, 36)]);
    assert_eq!(world.run(5).take_changed(), []);
    world.fill(M::SAND, [70, 10, 3, 3]);
    assert_eq!(world.take_changed(), [Rect::new(64, 0, 64, 64)]);
    assert!(world.run(50).take_changed().iter().all(|area| area.x + area.width as i32 <= 256));
}

#[test]
fn a_ray_stops_at_walls_liquid_and_bodies() {
    let mut world = world([100, 60], &[(M::WATER, [1, 40, 98, 19]), (M::WALL, [70, 1, 1, 39])]);
    let id = world.add_body(block(10, 10, [30.0, 15.0], 0.0).with_control(Control::Kinematic)).unwrap();
    world.step();
    let cast = |to: [f32; 2], filter: Filter| world.cast_line([50.0, 15.0], to, filter).unwrap();
    let hit = cast([90.0, 25.0], Filter::default()).unwrap();
    assert_eq!((hit.fraction, hit.position, hit.normal, hit.material), (0.5, [70.0, 20.0], [-1.0, 0.0], M::WALL));
    let hit = cast([0.0, 15.0], Filter::default()).unwrap();
    assert_eq!((hit.position, hit.body), ([35.0, 15.0], Some(id)));
    near(cast([50.0, 9e5], Filter::default().with_liquids(true)).unwrap().position[1], 40.0, 1e-3);
    near(cast([50.0, 9e5], Filter::default()).unwrap().position[1], 59.0, 1e-3);
    assert_eq!(cast([60.0, 50.0], Filter::default()), None);
    assert!(world.cast_line([f32::NAN, 0.0], [1.0, 1.0], Filter::default()).is_err());
}

#[test]
fn a_box_slides_along_the_floor_and_never_ends_in_a_wall() {
    let (mut world, mut chance) = (world([80, 80], &[]), Chance(3));
    let sweep = |world: &World, from: [f32; 2], to: [f32; 2]| {
        world.cast_shape(Shape::centred(from, [3.0, 5.0]), to, Filter::default()).unwrap()
    };
    assert_eq!(sweep(&world, [10.0, 76.5], [60.0, 76.5]), None);
    assert_eq!(sweep(&world, [10.0, 76.5], [10.0, 77.0]).unwrap().fraction, 0.0);
    (0..60).for_each(|_| world.paint(M::WALL, Shape::circle(chance.point(&world), 0.8)).unwrap());
    // A shape slides along what it overlaps by less than 0.05 cell.
    let is_free = |[x, y]: [f32; 2]| {
        (0..24).all(|nth| {
            world
                .cell([x - 1.44 + 0.96 * (nth % 4) as f32, y - 2.44 + 0.976 * (nth / 4) as f32].map(|at| at as i32))
                .fill
                == 0.0
        })
    };
    for _ in 0..2000 {
        let (from, to) = (chance.point(&world), chance.point(&world));
        let hit = sweep(&world, from, to);
        if hit.is_none_or(|hit| hit.normal != [0.0; 2]) {
            let free = hit.map_or(1.0, |hit| hit.fraction);
            assert!((0..=100).all(|nth| is_free(
                [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * free * nth as f32 / 100.0)
            )));
        }
    }
}

#[test]
fn an_area_tells_its_amount_pressure_and_flow() {
    let mut world = world([60, 60], &[(M::WATER, [1, 20, 58, 39]), (M::WALL, [10, 30, 2, 5])]);
    let area = Shape::rect(10, 30, 10, 10);
    world.run(1).edit(&[Edit::impulse(area, [0.25, 0.0])]).unwrap();
    let measure = world.measure(area);
    assert_eq!((measure.liquid.round(), measure.solid, world.amount_in(area, M::WALL)), (90.0, 10.0, 10.0));
    near(measure.pressure / GRAVITY, 15.28, 0.2);
    near(measure.flow[0], 0.25, 1e-3);
}

fn png(color: png::ColorType, depth: png::BitDepth, samples: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 2);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == png::ColorType::Indexed {
        encoder.set_palette(&[0, 0, 255, 90, 90, 90][..]);
    }
    encoder.write_header().unwrap().write_image_data(samples).unwrap();
    bytes
}

#[test]
fn a_level_reads_alike_from_every_kind_of_png() {
    use png::{BitDepth::*, ColorType::*};
    let (rgb, palette) = ([0, 0, 255, 0, 0, 255, 90, 90, 90, 0, 0, 255], [([0, 0, 255], M::WATER), ([90; 3], M::WALL)]);
    let deep: Vec<u8> = rgb.iter().flat_map(|&sample| [sample; 2]).collect();
    let expected = world([9, 9], &[(M::WATER, [3, 4, 2, 2]), (M::WALL, [3, 5, 1, 1])]).hash();
    for bytes in [png(Rgb, Eight, &rgb), png(Rgb, Sixteen, &deep), png(Indexed, One, &[0, 0x80])] {
        let mut world = world([9, 9], &[]);
        let refusal = world.paint_png(&bytes, [3, 4], &palette[..1]).unwrap_err().to_string();
        assert_eq!(
            (refusal.as_str(), world.cells().count()),
            ("the pixel at 0, 1 is #5a5a5a, which is not in the palette", 0)
        );
        assert!(world.paint_png(&bytes[..40], [3, 4], &palette).is_err());
        world.paint_png(&bytes, [3, 4], &palette).unwrap();
        assert_eq!(world.hash(), expected);
    }
}

#[test]
fn a_scene_takes_a_level_and_a_body_from_pngs_beside_it() {
    let (folder, bytes) = (
        tempfile::tempdir().unwrap(),
        png(png::ColorType::GrayscaleAlpha, png::BitDepth::Eight, &[9, 255, 9, 0, 9, 255, 9, 255]),
    );
    assert_eq!(Mask::from_png(&bytes).unwrap(), Mask::from_fn([2, 2], |pixel| pixel != [1, 0]).unwrap());
    let text = "size = [20, 20]\n[level]\npng = 'l.png'\nat = [3, 3]\npalette = { '#090909' = 'sand' }\n[[body]]\npng = 'l.png'\nat = [10, 10]";
    std::fs::write(folder.path().join("l.png"), bytes).unwrap();
    std::fs::write(folder.path().join("scene.toml"), text).unwrap();
    let world = siltwater::Scene::load(folder.path().join("scene.toml")).unwrap().into_world();
    assert_eq!((world.account(M::SAND).now, world.bodies().next().unwrap().mass()), (3.0, 1.5));
}

#[test]
fn the_job_graph_is_drawn_and_has_no_barrier() {
    let mut world = world([640, 60], &[(M::SAND, [1, 30, 638, 29])]);
    let graph = world.run(1).job_graph();
    let dot = graph.to_dot();
    assert_eq!([dot.matches("moves").count(), dot.matches("sleep").count()], [10, 10]);
    assert_eq!(dot.matches("->").count(), 28 + 9 + 38);
    assert!(graph.critical_path() > Duration::ZERO && graph.critical_path() < graph.work());
}

#[test]
fn the_readme_shows_the_example_that_is_compiled() {
    let example = include_str!("../../../engine/examples/embed.rs");
    assert!(include_str!("../../../README.md").contains(&example[example.find("use ").unwrap()..]));
}

/// Hosts rely on these, so no later field may take them away.
#[test]
fn worlds_and_what_they_hand_out_can_be_shared_between_threads() {
    fn is_shareable<T: Send + Sync + 'static>() {}
    is_shareable::<(World, siltwater::Checkpoint, siltwater::Scene, siltwater::Error, siltwater::Task)>();
    is_shareable::<(siltwater::Body, siltwater::Edit, siltwater::Emitter, siltwater::Clock)>();
}

#[test]
fn a_step_tells_its_serial_time_its_critical_path_and_its_work() {
    let mut world = crate::determinism::busy_world(true);
    for _ in 0..8 {
        world.step();
        let stats = world.stats();
        assert!(stats.serial < stats.critical_path && stats.critical_path < stats.work, "{stats:?}");
    }
}
