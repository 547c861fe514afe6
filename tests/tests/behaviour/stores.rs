use std::io;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex};

use siltwater::{DiskStore, Edit, Map, MaterialId as M, MemoryStore, Store, World};
use siltwater_tests::{Chance, Probe};

use crate::endless::{furnish, hills, start};

type Damage = Box<dyn FnMut(&mut Vec<u8>) + Send>;

/// It fails once so many calls have gone well, and can damage what it returns.
#[derive(Default)]
struct Unreliable {
    inner: MemoryStore,
    calls_to_failure: AtomicI64,
    damage: Mutex<Option<Damage>>,
}

impl Unreliable {
    fn call(&self) -> io::Result<()> {
        if self.calls_to_failure.fetch_sub(1, Ordering::Relaxed) == 1 {
            Err(io::Error::other("unplugged"))
        } else {
            Ok(())
        }
    }
}

impl Store for Unreliable {
    fn get(&self, chunk: [i32; 2]) -> io::Result<Option<Vec<u8>>> {
        let mut bytes = self.call().and(self.inner.get(chunk))?;
        bytes.iter_mut().zip(&mut *self.damage.lock().unwrap()).for_each(|(bytes, damage)| damage(bytes));
        Ok(bytes)
    }
    fn put(&self, chunk: [i32; 2], bytes: &[u8]) -> io::Result<()> {
        self.call().and_then(|()| self.inner.put(chunk, bytes))
    }
    fn save(&self, world: &[u8]) -> io::Result<()> {
        self.call().and_then(|()| self.inner.save(world))
    }
    fn revert(&self) -> io::Result<Option<Vec<u8>>> {
        self.call().and_then(|()| self.inner.revert())
    }
}

#[test]
fn a_store_that_fails_at_any_call_names_the_chunk_and_loses_nothing() {
    let store = Arc::new(Unreliable::default());
    let [(mut map, mut world), (mut sound_map, mut sound)] = [start(Arc::clone(&store)), start(MemoryStore::default())];
    [&mut world, &mut sound].into_iter().for_each(|world| _ = furnish(world));
    let (mut chance, mut failures) = (Chance(3), 0);
    for round in 0..60 {
        let by = [[2, 0], [3, 1], [-4, 0], [-1, -1]][round % 4];
        let (checkpoint, hash) = (world.checkpoint(), world.hash());
        if round % 3 == 0 {
            map.scroll(&mut world, [-3, 2]).unwrap();
            world.rewind(&checkpoint);
        }
        store.calls_to_failure.store(chance.between(1.0, 60.0) as i64, Ordering::Relaxed);
        if let Err(error) = map.scroll(&mut world, by) {
            let [column, row] = error.chunk().unwrap();
            assert!(
                error.to_string().starts_with(&format!("chunk {column}, {row} of"))
                    && error.to_string().ends_with("unplugged")
            );
            assert_eq!(world.hash(), hash);
            map.scroll(&mut world, by).unwrap();
            failures += 1;
        }
        store.calls_to_failure.store(0, Ordering::Relaxed);
        sound_map.scroll(&mut sound, by).unwrap();
        assert_eq!(world.run(8).hash(), sound.run(8).hash(), "round {round}");
    }
    assert!(failures > 30 && world.ledger() == sound.ledger());
}

#[test]
fn a_full_store_stops_the_scroll_and_the_way_back_stays_open() {
    let (mut map, mut world) = start(MemoryStore::with_limit(30_000));
    let first = Vec::from_iter(world.run(2).cells());
    let error = (0..1000).find_map(|_| map.scroll(world.run(2), [1, 0]).err()).unwrap();
    assert!(error.to_string().contains("cannot be stored: the store is full") && error.chunk().is_some(), "{error}");
    world.run(50).assert_sound();
    assert!(first.len() > 1000 && world.account(M::WATER).stored > 0.0);
}

#[test]
fn damaged_bytes_are_refused_with_their_chunk_and_sound_ones_still_come_back() {
    let store = Arc::new(Unreliable::default());
    let (mut map, mut world) = start(Arc::clone(&store));
    furnish(&mut world);
    let cells = Vec::from_iter(world.run(200).cells());
    map.scroll(&mut world, [7, 0]).unwrap();
    let (hash, elsewhere) = (world.hash(), store.inner.get([3, 3]).unwrap().unwrap());
    let damages: [Damage; 4] = [
        Box::new(|bytes| bytes.truncate(5)),
        Box::new(|bytes| *bytes.last_mut().unwrap() ^= 1),
        Box::new(|bytes| bytes[0] = 9),
        Box::new(move |bytes| bytes.clone_from(&elsewhere)),
    ];
    for damage in damages {
        *store.damage.lock().unwrap() = Some(damage);
        let error = map.scroll(&mut world, [-7, 0]).unwrap_err();
        assert!(error.to_string().starts_with("chunk 0, 0 of the map is damaged: it"), "{error}");
        assert_eq!(world.hash(), hash);
    }
    *store.damage.lock().unwrap() = None;
    map.scroll(&mut world, [-7, 0]).unwrap();
    assert!(Vec::from_iter(world.cells()) == cells);
}

#[test]
fn a_chunk_that_a_store_has_lost_or_rolled_back_is_an_error_also_after_a_save() {
    let store = Arc::new(MemoryStore::default());
    let (mut map, mut world) = start(Arc::clone(&store));
    map.scroll(&mut world, [7, 0]).unwrap();
    let older = store.get([2, 3]).unwrap().unwrap();
    map.scroll(&mut world, [-7, 0]).unwrap();
    world.fill(M::WALL, [140, 194, 9, 4]);
    map.scroll(&mut world, [7, 0]).unwrap();
    let last = store.get([2, 3]).unwrap().unwrap();
    map.save(&mut world).unwrap().write().unwrap();

    let mut map = Map::new(hills, Arc::clone(&store));
    let mut world = map.open().unwrap().unwrap();
    for (bytes, cause) in [(&[][..], "is lost"), (&older, "is damaged")] {
        store.put([2, 3], bytes).unwrap();
        let error = map.scroll(&mut world, [-7, 0]).unwrap_err();
        assert!(error.to_string().starts_with(&format!("chunk 2, 3 of the map {cause}")), "{error}");
    }
    store.put([2, 3], &last).unwrap();
    assert!(map.scroll(&mut world, [-7, 0]).unwrap().generated.is_empty());
    assert_eq!(world.cell([144, 195]).material, M::WALL);
}

/// One leg of a tour that comes by the same places again, and changes them.
pub fn travel(map: &mut Map, world: &mut World) {
    let leg = world.steps() / 4;
    world.edit(&[Edit::blast([150.0 + (leg % 7 * 20) as f32, 205.0], 12.0, 8.0)]).unwrap();
    map.scroll(world.run(4), [if (leg / 6).is_multiple_of(2) { 2 } else { -2 }, 0]).unwrap();
}

pub fn tour(store: impl Store + 'static, steps: u64) -> (Map, World) {
    let (mut map, mut world) = start(store);
    furnish(&mut world);
    while world.steps() < steps {
        travel(&mut map, &mut world);
    }
    (map, world)
}

/// Opens a store, and checks it against a tour that was never broken. Returns the steps that were saved.
pub fn assert_whole(store: impl Store + 'static) -> u64 {
    let mut map = Map::new(hills, store);
    let mut world = map.open().unwrap().unwrap();
    let (saved, (mut other_map, mut other)) = (world.steps(), tour(MemoryStore::default(), world.steps()));
    for _ in 0..12 {
        assert_eq!((world.hash(), world.ledger()), (other.hash(), other.ledger()));
        travel(&mut map, &mut world);
        travel(&mut other_map, &mut other);
    }
    saved
}

#[test]
fn a_save_holds_the_moment_at_which_it_was_taken_whatever_happens_before_it_is_written() {
    let (folder, memory) = (tempfile::tempdir().unwrap(), Arc::new(MemoryStore::default()));
    let path = folder.path().join("map");
    for store in [Arc::clone(&memory) as Arc<dyn Store>, Arc::new(DiskStore::open(&path).unwrap())] {
        assert!(Map::new(hills, Arc::clone(&store)).open().unwrap().is_none());
        let (mut map, mut world) = tour(store, 36);
        let save = map.save(&mut world).unwrap();
        (0..14).for_each(|_| travel(&mut map, &mut world));
        std::thread::spawn(|| save.write()).join().unwrap().unwrap();
        (0..14).for_each(|_| travel(&mut map, &mut world));
        assert_eq!(world.hash(), tour(MemoryStore::default(), world.steps()).1.hash());
    }
    assert_eq!([assert_whole(memory), assert_whole(DiskStore::open(&path).unwrap())], [36; 2]);
}
