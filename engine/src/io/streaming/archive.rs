//! Keeps a store in step with a world that may be rewound, and that is saved on another thread.
//!
//! Each scroll begins an *era*. The store holds the records of one of them. Every other era knows the records in which
//! it differs from the next one on the way to that, so it can be gone back to, and it is freed with the last checkpoint
//! that could. This is the rerooted persistent array of Baker (1991).

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

#[cfg(all(test, feature = "rapier"))]
use super::Map;
use super::index::Index;
use super::stores::Store;
use crate::base::era::{Difference, Era, Record};
use crate::base::error::{Error, Result};
use crate::base::memory;
use crate::io::snapshot;
use crate::world::World;

pub(super) struct Archive {
    store: Arc<dyn Store>,
    /// What the store has been given. A save that waits shares it.
    index: Arc<Index>,
    /// The store is known to have a save.
    has_save: Arc<AtomicBool>,
    era: Arc<Era>,
    /// What the store is yet to be given.
    pending: BTreeMap<[i32; 2], Vec<u8>>,
    /// A save that waits to be written. Until it is, the store must stay as it is.
    hold: Weak<Hold>,
}

/// What a save needs of an archive.
pub(super) struct Hold {
    store: Arc<dyn Store>,
    index: Arc<Index>,
    has_save: Arc<AtomicBool>,
}

impl Hold {
    /// Makes the store's chunks, with the snapshot of a world, its last save.
    pub(super) fn write(&self, mut snapshot: Vec<u8>) -> Result<()> {
        let index = self.index.encode()?;
        memory::reserve("this save", &mut snapshot, index.len())?;
        snapshot.extend(index);
        self.store.save(&snapshot).map_err(|error| Error::new(format!("the map cannot be saved: {error}")))?;
        self.has_save.store(true, Ordering::Relaxed);
        Ok(())
    }
}

pub(super) fn stranger() -> Error {
    Error::new("this world is not on this map: it must come from the map's last `start` or `open`")
}

impl Archive {
    pub(super) fn new(store: Arc<dyn Store>) -> Self {
        Self {
            store,
            index: Arc::default(),
            has_save: Arc::default(),
            era: Arc::default(),
            pending: BTreeMap::new(),
            hold: Weak::new(),
        }
    }

    pub(super) fn era(&self) -> Arc<Era> {
        Arc::clone(&self.era)
    }

    fn is_held(&self) -> bool {
        self.hold.upgrade().is_some()
    }

    fn check_not_held(&self) -> Result<()> {
        if self.is_held() { Err(Error::new("an earlier save of this map has not been written yet")) } else { Ok(()) }
    }

    /// Goes back to the last save, and returns its world.
    pub(super) fn revert(&mut self) -> Result<Option<World>> {
        self.check_not_held()?;
        let saved = self.store.revert().map_err(|error| Error::new(format!("the store cannot be opened: {error}")))?;
        *self = Self { has_save: Arc::clone(&self.has_save), ..Self::new(Arc::clone(&self.store)) };
        let Some(saved) = saved else {
            let is_lost = self.has_save.load(Ordering::Relaxed);
            return if is_lost { Err(Error::new("the store has lost its last save")) } else { Ok(None) };
        };
        self.has_save.store(true, Ordering::Relaxed);
        let mut rest = &saved[..];
        let (world, version) = snapshot::unpack(&mut rest, u64::MAX)?;
        self.index = Arc::new(Index::decode(rest, version, &*self.store)?);
        Ok(Some(world))
    }

    pub(super) fn get(&self, chunk: [i32; 2]) -> Result<Vec<u8>> {
        match self.pending.get(&chunk) {
            Some(bytes) => Ok(bytes.clone()),
            None => self.index.get(&*self.store, chunk),
        }
    }

    fn present(&self, records: &[Record]) -> Result<Vec<Record>> {
        records.iter().map(|&(chunk, _)| Ok((chunk, self.get(chunk)?))).collect()
    }

    /// Becomes what it was in an era.
    pub(super) fn go_to(&mut self, era: &Arc<Era>) -> Result<()> {
        let towards_now = |era: &Arc<Era>| era.0.lock().as_ref().map(|difference| Arc::clone(&difference.from));
        let mut way = Vec::from_iter(std::iter::successors(Some(Arc::clone(era)), towards_now));
        if way.pop().is_none_or(|last| !Arc::ptr_eq(&last, &self.era)) {
            return Err(stranger());
        }
        for next in way.into_iter().rev() {
            let records = self.present(next.0.lock().as_ref().map_or(&[], |difference| &difference.records))?;
            self.pending.extend(next.0.lock().take().into_iter().flat_map(|difference| difference.records));
            self.pass_on_to(next, records);
        }
        Ok(())
    }

    fn pass_on_to(&mut self, next: Arc<Era>, replaced: Vec<Record>) {
        *self.era.0.lock() = Some(Difference { from: Arc::clone(&next), records: replaced });
        self.era = next;
    }

    fn flush(&mut self) -> Result<()> {
        while let Some(entry) = self.pending.first_entry() {
            let chunk = *entry.key();
            self.store
                .put(chunk, entry.get())
                .map_err(|error| Error::in_chunk(chunk, format!("cannot be stored: {error}")))?;
            Arc::make_mut(&mut self.index).note(chunk, &entry.remove());
        }
        Ok(())
    }

    /// Begins an era with these records. Only one world may be in the present one, unless checkpoints are too.
    pub(super) fn put(&mut self, records: Vec<Record>) -> Result<Arc<Era>> {
        let is_remembered = Arc::strong_count(&self.era) > 2;
        let replaced = if is_remembered { self.present(&records)? } else { Vec::new() };
        let chunks = Vec::from_iter(records.iter().map(|record| record.0));
        self.pending.extend(records);
        if let Err(error) = if self.is_held() { Ok(()) } else { self.flush() } {
            // These chunks stay in the world, so only an earlier era could miss what the store had for them.
            chunks.iter().for_each(|chunk| _ = self.pending.remove(chunk));
            self.pending.extend(replaced);
            return Err(error);
        }
        self.pass_on_to(Arc::default(), replaced);
        Ok(self.era())
    }

    /// Brings the store up to date, and leaves it so while the result lives.
    pub(super) fn hold(&mut self) -> Result<Arc<Hold>> {
        self.check_not_held()?;
        self.flush()?;
        let hold = Arc::new(Hold {
            store: Arc::clone(&self.store),
            index: Arc::clone(&self.index),
            has_save: Arc::clone(&self.has_save),
        });
        self.hold = Arc::downgrade(&hold);
        Ok(hold)
    }
}

#[cfg(all(test, feature = "rapier"))]
impl Map {
    /// Replaces a chunk's bytes as if the world had left them.
    pub(crate) fn plant(&mut self, chunk: [i32; 2], bytes: Vec<u8>) {
        self.archive.pending.insert(chunk, bytes);
    }
}
