//! Maps in files.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use siltwater::{DiskStore, Map, MaterialId as M, Plot, Store, World};
use siltwater_tests::{Chance, Probe};

use crate::endless::hills;
use crate::stores::{assert_whole, tour, travel};

fn all_seen(_: &mut Plot) {
    panic!("all of it has been seen");
}

fn refusal(path: &Path) -> String {
    DiskStore::open(path).unwrap_err().to_string()
}

/// Saves a tour whose store holds the chunks to the left of its window.
fn save_tour(path: &Path) {
    let (mut map, mut world) = tour(DiskStore::open(path).unwrap(), 24);
    map.save(&mut world).unwrap().write().unwrap();
}

/// Opens a map and goes back to its origin, which takes all the chunks out of its store. Returns what was seen.
fn read_whole(path: &Path) -> siltwater::Result<[u64; 3]> {
    let mut map = Map::new(all_seen, DiskStore::open(path)?);
    let mut world = map.open()?.expect("it has a save");
    let (saved, way) = (world.hash(), -world.origin()[0] as i32 / 64);
    map.scroll(&mut world, [way / 2, 0])?;
    let half_way = world.hash();
    map.scroll(&mut world, [way - way / 2, 0])?;
    Ok([saved, half_way, world.hash()])
}

const VICTIM: &str = "SILTWATER_TEST_SAVES_TO";

/// It runs itself as the process that is killed, which saves all the time and tells of each save that has ended.
#[test]
fn a_process_that_is_killed_while_it_saves_reopens_at_its_last_whole_save() {
    if let Some(path) = std::env::var_os(VICTIM) {
        let (mut map, mut world) = tour(DiskStore::open(path).unwrap(), 0);
        for _ in 0..10_000 {
            let (steps, save) = (world.steps(), map.save(&mut world).unwrap());
            let writing = std::thread::spawn(|| save.write());
            travel(&mut map, &mut world);
            writing.join().unwrap().unwrap();
            println!("saved {steps}");
        }
        return;
    }
    let (folder, mut chance) = (tempfile::tempdir().unwrap(), Chance(1));
    for round in 0..std::env::var("SILTWATER_FUZZ_ROUNDS").map_or(8, |_| 150) {
        let path = folder.path().join(round.to_string());
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["--nocapture", "a_process_that_is_killed"]).env(VICTIM, &path).stdout(Stdio::piped());
        let mut victim = command.spawn().unwrap();
        let lines = BufReader::new(victim.stdout.take().unwrap()).lines();
        let mut saves = lines.filter_map(|line| line.unwrap().rsplit_once("saved ")?.1.parse::<u64>().ok());
        let seen = saves.nth(round % 15).unwrap();
        std::thread::sleep(Duration::from_micros(chance.between(0.0, 20_000.0) as u64));
        victim.kill().unwrap();
        victim.wait().unwrap();
        let told = saves.last().unwrap_or(seen);
        assert!([told, told + 4].contains(&assert_whole(DiskStore::open(&path).unwrap())));
    }
}

/// Mostly one flipped bit, of which half are at the start of a page, where its structure lies.
fn damage(bytes: &mut Vec<u8>, used: &[usize], page: usize, chance: &mut Chance) {
    let (at, bit) = (chance.pick(used), chance.pick(&[1, 2, 4, 8, 16, 32, 64, 128]));
    let start = at / page * page;
    match chance.between(0.0, 20.0) as u32 {
        0 => bytes.truncate(chance.pick(&[at, start])),
        1 => bytes[start..start + page].fill(0),
        2 => bytes.copy_within(start..start + page, chance.pick(used) / page * page),
        3..5 => bytes[chance.between(0.0, 320.0) as usize] ^= bit,
        5..13 => bytes[start + chance.between(0.0, 16.0) as usize] ^= bit,
        _ => bytes[at] ^= bit,
    }
}

#[test]
fn each_of_2000_damaged_files_gives_an_error_or_the_whole_map() {
    let (folder, mut chance) = (tempfile::tempdir().unwrap(), Chance(2));
    let (new, path) = (folder.path().join("new"), folder.path().join("map"));
    save_tour(&new);
    let rounds = std::env::var("SILTWATER_FUZZ_ROUNDS").map_or(1, |_| 10);
    for (original, page, count) in
        [(&*new, 1024, 1500 * rounds), (Path::new("fixtures/version-4.map"), 4096, 500 * rounds)]
    {
        let whole = std::fs::read(original).unwrap();
        let used = Vec::from_iter((0..whole.len()).filter(|&at| whole[at] != 0));
        std::fs::write(&path, &whole).unwrap();
        let (expected, mut refused) = (read_whole(&path).unwrap(), 0);
        for round in 0..count {
            let mut bytes = whole.clone();
            damage(&mut bytes, &used, page, &mut chance);
            std::fs::write(&path, &bytes).unwrap();
            match read_whole(&path) {
                Ok(seen) => assert_eq!(seen, expected, "round {round}"),
                Err(_) => refused += 1,
            }
            assert!(std::fs::read(&path).unwrap() == bytes, "round {round}");
        }
        assert!(refused > count / 4, "{refused}");
    }
}

#[test]
fn an_empty_or_foreign_file_is_refused_and_left_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map");
    for (content, cause) in [("", "is empty"), ("size = [9, 9]", "not a Siltwater map")] {
        std::fs::write(&path, content).unwrap();
        assert!(refusal(&path).contains(cause) && std::fs::read_to_string(&path).unwrap() == content);
    }
    assert!(refusal(folder.path()).contains("it is a folder"));
}

#[test]
fn a_store_keeps_its_lock_and_its_drafts_through_errors_and_copies() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map");
    save_tour(&path);
    let mut map = Map::new(hills, DiskStore::open(&path).unwrap());
    let mut world = map.open().unwrap().unwrap();
    world.fill(M::WALL, [100, 100, 9, 9]);
    map.scroll(&mut world, [9, 0]).unwrap();

    // The file fails under the store for a while. On Windows the store's lock keeps other writers out.
    if cfg!(unix) {
        let whole = std::fs::read(&path).unwrap();
        std::fs::write(&path, vec![7; whole.len()]).unwrap();
        assert!(map.scroll(&mut world, [-21, 0]).is_err() && map.save(&mut world).unwrap().write().is_err());
        std::fs::write(&path, whole).unwrap();
    }

    assert!(refusal(&path).contains("in use"));
    assert!(map.scroll(&mut world, [-9, 0]).unwrap().generated.is_empty());
    assert_eq!(world.cell([104, 104]).material, M::WALL);
    map.save(&mut world).unwrap().write().unwrap();
    drop(map);
    assert_eq!(Map::new(hills, DiskStore::open(&path).unwrap()).open().unwrap().unwrap().hash(), world.hash());
}

#[test]
fn only_a_save_writes_to_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let [new, old] = ["new", "old"].map(|name| folder.path().join(name));
    save_tour(&new);
    std::fs::copy("fixtures/version-4.map", &old).unwrap();
    for path in [new, old] {
        let look = || (std::fs::read(&path).unwrap(), path.metadata().unwrap().modified().unwrap());
        let before = look();
        read_whole(&path).unwrap();
        assert!(look() == before && folder.path().read_dir().unwrap().count() == 2);
    }
}

#[test]
fn a_file_stays_within_twice_its_content_through_saves_that_grow_and_shrink() {
    let (folder, mut chance) = (tempfile::tempdir().unwrap(), Chance(4));
    let path = folder.path().join("map");
    let store = Arc::new(DiskStore::open(&path).unwrap());
    for [least, most] in [[100.0, 9000.0], [2000.0, 2200.0], [20_000.0, 26_000.0], [300.0, 900.0], [70.0, 90.0]] {
        let mut content = 0;
        for nth in 0..1500 {
            let bytes = vec![nth as u8; chance.between(least, most) as usize];
            store.put([nth / 30 - 20, nth % 30 - 9], &bytes).unwrap();
            content += bytes.len() as u64;
        }
        store.save(b"world").unwrap();
        let length = path.metadata().unwrap().len();
        assert!(length < 2 * content, "{length} bytes for {content}");
    }
}

#[test]
#[cfg(unix)]
fn a_map_of_an_earlier_format_is_converted_whole_by_its_first_save() {
    use std::os::unix::fs::PermissionsExt;
    for (name, has_link) in [("version-3.map", false), ("version-4.map", false), ("version-4.map", true)] {
        let folder = tempfile::tempdir().unwrap();
        let [original, path, link] = ["original", "map", "link"].map(|name| folder.path().join(name));
        std::fs::copy(format!("fixtures/{name}"), &original).unwrap();
        let (mut map, mut world) = stored_map(name, &folder);
        std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o600)).unwrap();
        if has_link {
            std::fs::hard_link(&path, &link).unwrap();
        }
        map.save(&mut world).unwrap().write().unwrap();
        assert!(refusal(&path).contains("in use"));
        drop(map);
        assert!(std::fs::read(&path).unwrap().starts_with(b"SQLite"));
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        assert_eq!(read_whole(if has_link { &link } else { &path }).unwrap(), read_whole(&original).unwrap());
        assert_eq!(folder.path().read_dir().unwrap().count(), 2 + usize::from(has_link));
    }
}

/// A copy of a map that may never change, with the world that was saved in it.
fn stored_map(name: &str, folder: &tempfile::TempDir) -> (Map, World) {
    let path = folder.path().join("map");
    std::fs::copy(format!("fixtures/{name}"), &path).unwrap();
    let mut map = Map::new(all_seen, DiskStore::open(&path).unwrap());
    let world = map.open().unwrap().unwrap();
    (map, world)
}

/// Written by the tour of this file, with 36 steps.
#[test]
fn the_map_of_version_3_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let (mut map, mut world) = stored_map("version-3.map", &folder);
    assert_eq!((world.steps(), world.origin(), world.fish().iter().len()), (36, [384, 0], 0));
    map.scroll(&mut world, [-6, 0]).unwrap();
    assert_eq!((world.joints().count(), world.fish().iter().len()), (1, 30));
    assert!((0..4).all(|nth| world.body(crate::id(nth)).is_some()));
    world.run(100).assert_sound();
}

/// The furnished world with rock at 600 degrees and some smoke, which has scrolled away from them after 20 steps.
#[test]
fn the_map_of_version_4_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let (mut map, mut world) = stored_map("version-4.map", &folder);
    assert_eq!((world.steps(), world.origin(), world.gases().count()), (20, [384, 0], 0));
    map.scroll(&mut world, [-6, 0]).unwrap();
    assert_eq!((world.joints().count(), world.fish().iter().len()), (1, 30));
    crate::near(world.gases().map(|gas| gas.fill).sum(), 97.151, 0.001);
    crate::within(world.cell([75, 195]).temperature, 595.0, 601.0);
    world.run(100).assert_sound();
}
