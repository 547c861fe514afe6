//! What a map has left in its store, so that a chunk which is lost, or is an older copy, is an error with any store.
//!
//! A save holds it after the snapshot: in postcard's encoding, and then the XXH3 of that (u64, little-endian).

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::stores::Store;
use crate::base::error::{Error, Result};
use crate::base::memory;

/// The first format whose saves have one.
const FIRST_VERSION: u32 = 5;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Index {
    checksums: BTreeMap<[i32; 2], [u8; 4]>,
    /// The store may have more: the map began before it had an index, in a store that cannot list its chunks.
    is_partial: bool,
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    (xxh3_64(bytes) as u32).to_le_bytes()
}

fn read(store: &dyn Store, chunk: [i32; 2]) -> Result<Vec<u8>> {
    let bytes = store.get(chunk).map_err(|error| Error::in_chunk(chunk, format!("cannot be read: {error}")))?;
    Ok(bytes.unwrap_or_default())
}

impl Index {
    /// The bytes that were last put for a chunk. There are none if it has never left the world.
    pub(super) fn get(&self, store: &dyn Store, chunk: [i32; 2]) -> Result<Vec<u8>> {
        let Some(&expected) = self.checksums.get(&chunk) else {
            return if self.is_partial { read(store, chunk) } else { Ok(Vec::new()) };
        };
        match read(store, chunk)? {
            bytes if bytes.is_empty() => Err(Error::in_chunk(chunk, "is lost: the store no longer has it")),
            bytes if checksum(&bytes) == expected => Ok(bytes),
            _ => Err(Error::in_chunk(chunk, "is damaged: its bytes are not those that were last stored")),
        }
    }

    /// Takes note of what a store has been given.
    pub(super) fn note(&mut self, chunk: [i32; 2], bytes: &[u8]) {
        if bytes.is_empty() {
            self.checksums.remove(&chunk);
        } else {
            self.checksums.insert(chunk, checksum(bytes));
        }
    }

    /// Its bytes in a save.
    pub(super) fn encode(&self) -> Result<Vec<u8>> {
        memory::check("this map's index", 32 * self.checksums.len())?;
        let mut bytes = postcard::to_allocvec(self).map_err(Error::new)?;
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        Ok(bytes)
    }

    /// From what follows the snapshot in a save of some format.
    pub(super) fn decode(bytes: &[u8], version: u32, store: &dyn Store) -> Result<Self> {
        if version < FIRST_VERSION {
            return Self::of_contents(store);
        }
        memory::check("this map's index", 8 * bytes.len())?;
        let checked = bytes.split_last_chunk().filter(|(record, checksum)| xxh3_64(record).to_le_bytes() == **checksum);
        let index = checked.and_then(|(record, _)| postcard::from_bytes(record).ok());
        index.ok_or_else(|| Error::new("the map's save is damaged: its list of chunks is wrong"))
    }

    fn of_contents(store: &dyn Store) -> Result<Self> {
        let chunks = store.saved_chunks().map_err(|error| Error::new(format!("the store cannot be read: {error}")))?;
        let mut index = Self { is_partial: chunks.is_none(), ..Self::default() };
        for chunk in chunks.unwrap_or_default() {
            index.note(chunk, &read(store, chunk)?);
        }
        Ok(index)
    }
}
