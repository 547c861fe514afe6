use std::collections::HashSet;

use siltwater::{Edit, MaterialId as M, Rect, Shape, View, World};
use siltwater_tests::{Chance, Probe, churn, world};

use crate::determinism::busy_world;
use crate::{game, named};

fn picture(world: &World, area: Rect) -> Vec<u8> {
    let mut rgba = vec![0; (4 * area.width * area.height) as usize];
    world.render_cells(View::Material, area, &mut rgba).unwrap();
    rgba
}

#[test]
fn a_rewind_marks_only_what_it_has_changed() {
    let mut world = world([1000, 128], &[(M::WATER, [1, 100, 998, 27])]);
    assert!(world.sleeps_within(1000));
    world.run(60).take_changed();
    let calm = world.checkpoint();
    world.fill(M::SAND, [530, 10, 3, 3]);
    world.run(9).rewind(&calm);
    assert_eq!(world.take_changed(), []);

    world.fill(M::WALL, [530, 10, 3, 3]);
    world.take_changed();
    world.rewind(&calm);
    assert_eq!(world.take_changed(), [Rect::new(512, 0, 64, 64)]);
}

#[test]
fn a_screen_that_redraws_only_what_changed_stays_right_through_rewinds() {
    let (mut world, mut chance) =
        (game("size = [500, 260]\nfill = [{material = 'rock', rect = [1, 130, 498, 129]}]"), Chance(5));
    let (mut screen, mut checkpoints) = (vec![0; 4 * 500 * 260], vec![world.checkpoint()]);
    for round in 0..60 {
        match round % 6 {
            0 => churn(&mut world, &[M::WATER, M::SAND, M::WALL], 3, &mut chance),
            1 => world.edit(&[Edit::blast(chance.point(&world), 25.0, 8.0)]).unwrap(),
            2 => world
                .paint(chance.pick(&[M::AIR, named(&world, "soil")]), Shape::circle(chance.point(&world), 70.0))
                .unwrap(),
            3 => checkpoints.push(world.checkpoint()),
            4 => world.rewind(&checkpoints[chance.between(0.0, checkpoints.len() as f32) as usize]),
            _ => _ = world.derive("sand", M::SAND, |sand| sand.color[0] = round),
        }
        for area in world.run(chance.pick(&[0, 1, 40])).take_changed() {
            for (y, row) in (area.y as usize..).zip(picture(&world, area).chunks(4 * area.width as usize)) {
                screen[4 * (500 * y + area.x as usize)..][..row.len()].copy_from_slice(row);
            }
        }
        assert!(screen == picture(&world, world.bounds()), "round {round}");
    }
}

#[test]
fn a_world_that_is_rolled_back_in_every_frame_runs_as_one_that_never_is() {
    for name in ["breach", "mill", "materials"] {
        let [mut plain, mut rolled] = [0, 1].map(|_| siltwater::Scene::built_in(name).unwrap().into_world());
        let mut chance = Chance(7);
        for frame in 0..90 {
            let (checkpoint, steps) = (rolled.checkpoint(), chance.pick(&[1, 4, 7]));
            rolled
                .edit(&[
                    Edit::blast(chance.point(&rolled), 30.0, 8.0),
                    Edit::paint(M::OIL, Shape::circle(chance.point(&rolled), 9.0)),
                ])
                .unwrap();
            rolled.run(chance.pick(&[0, 3, 6])).hash();
            rolled.rewind(&checkpoint);
            assert_eq!(rolled.run(steps).hash(), plain.run(steps).hash(), "{name}, frame {frame}");
        }
        assert_eq!(rolled.hash(), plain.hash());
    }
}

#[test]
fn the_hash_tells_small_differences_and_not_when_it_was_asked() {
    let (mut often, mut once) = (busy_world(false), busy_world(false));
    let hashes = HashSet::<u64>::from_iter((0..40).map(|_| often.run(1).hash()));
    assert_eq!((hashes.len(), often.hash()), (40, once.run(40).hash()));

    let (start, wet) = (once.checkpoint(), once.cells().find(|(_, cell)| cell.material == M::WATER).unwrap().0);
    let cell = |[x, y]: [i32; 2]| Shape::rect(x, y, 1, 1);
    let edits = [
        Edit::impulse(cell(wet), [1e-6, 0.0]),
        Edit::impulse(cell(wet), [0.0, 1e-6]),
        Edit::paint(M::WALL, cell([5, 1])),
        Edit::paint(M::WALL, cell([69, 1])),
    ];
    let mut hashes = HashSet::from([once.hash()]);
    for edit in edits {
        once.rewind(&start);
        once.edit(&[edit]).unwrap();
        assert!(hashes.insert(once.hash()), "{edit:?}");
    }
}

#[test]
fn a_checkpoint_is_saved_on_another_thread_while_the_world_goes_on() {
    let (folder, mut world) = (tempfile::tempdir().unwrap(), busy_world(false));
    let (checkpoint, hash, path) = (world.run(30).checkpoint(), world.hash(), folder.path().join("world"));
    std::thread::scope(|scope| {
        scope.spawn(|| checkpoint.save(&path).unwrap());
        world.run(50);
    });
    let mut opened = World::load(&path).unwrap();
    assert_eq!((opened.hash(), opened.run(50).hash()), (hash, world.hash()));
}
