//! Where the chunks of an endless map lie while they are not in the world.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use siltwater_jobs::Mutex;

/// Bytes by chunk, which last once they have been saved.
///
/// A [`Map`](super::Map) calls `get` while `save` runs on another thread, and no other two at once. A call that fails
/// must lose nothing that an earlier one has taken.
pub trait Store: Send + Sync {
    /// The bytes that were last put for a chunk's column and row. They may be empty.
    fn get(&self, chunk: [i32; 2]) -> io::Result<Option<Vec<u8>>>;

    /// Replaces them, but not yet in the last save.
    fn put(&self, chunk: [i32; 2], bytes: &[u8]) -> io::Result<()>;

    /// Makes all that has been put, with the bytes of a world, the last save: whole, or not at all.
    fn save(&self, world: &[u8]) -> io::Result<()>;

    /// Drops all that has been put since the last save, and returns the world of that, if there is one.
    fn revert(&self) -> io::Result<Option<Vec<u8>>>;

    /// The chunks of the last save, if the store can list them.
    ///
    /// A map keeps its own list, and asks only when it opens a save of format 3 or 4, which has none. Without an answer
    /// it cannot tell whether a chunk of that save has been lost.
    fn saved_chunks(&self) -> io::Result<Option<Vec<[i32; 2]>>> {
        Ok(None)
    }
}

/// So that the host can keep hold of a store.
impl<S: Store + ?Sized> Store for Arc<S> {
    fn get(&self, chunk: [i32; 2]) -> io::Result<Option<Vec<u8>>> {
        S::get(self, chunk)
    }

    fn put(&self, chunk: [i32; 2], bytes: &[u8]) -> io::Result<()> {
        S::put(self, chunk, bytes)
    }

    fn save(&self, world: &[u8]) -> io::Result<()> {
        S::save(self, world)
    }

    fn revert(&self) -> io::Result<Option<Vec<u8>>> {
        S::revert(self)
    }

    fn saved_chunks(&self) -> io::Result<Option<Vec<[i32; 2]>>> {
        S::saved_chunks(self)
    }
}

#[derive(Debug, Default)]
struct Contents {
    saved: HashMap<[i32; 2], Vec<u8>>,
    drafts: HashMap<[i32; 2], Vec<u8>>,
    world: Option<Vec<u8>>,
    /// Of both kinds of chunks.
    bytes: usize,
}

/// A store in memory. It grows with all that has been seen of the map.
#[derive(Debug)]
pub struct MemoryStore {
    contents: Mutex<Contents>,
    limit: usize,
}

impl Default for MemoryStore {
    fn default() -> Self {
        Self::with_limit(usize::MAX)
    }
}

impl MemoryStore {
    /// One that is full once its chunks take so many bytes.
    pub fn with_limit(bytes: usize) -> Self {
        Self { contents: Mutex::default(), limit: bytes }
    }

    /// The bytes that its chunks take.
    pub fn bytes(&self) -> usize {
        self.contents.lock().bytes
    }
}

impl Store for MemoryStore {
    fn get(&self, chunk: [i32; 2]) -> io::Result<Option<Vec<u8>>> {
        let contents = self.contents.lock();
        Ok(contents.drafts.get(&chunk).or(contents.saved.get(&chunk)).cloned())
    }

    fn put(&self, chunk: [i32; 2], bytes: &[u8]) -> io::Result<()> {
        let mut contents = self.contents.lock();
        let total = contents.bytes - contents.drafts.get(&chunk).map_or(0, Vec::len) + bytes.len();
        if total > self.limit {
            return Err(io::Error::new(
                io::ErrorKind::StorageFull,
                format!("the store is full at {} bytes", self.limit),
            ));
        }
        contents.drafts.insert(chunk, bytes.to_vec());
        contents.bytes = total;
        Ok(())
    }

    fn save(&self, world: &[u8]) -> io::Result<()> {
        let Contents { saved, drafts, world: saved_world, bytes } = &mut *self.contents.lock();
        for (chunk, draft) in drafts.drain() {
            *bytes -= saved.insert(chunk, draft).map_or(0, |replaced| replaced.len());
        }
        *saved_world = Some(world.to_vec());
        Ok(())
    }

    fn revert(&self) -> io::Result<Option<Vec<u8>>> {
        let Contents { drafts, world, bytes, .. } = &mut *self.contents.lock();
        *bytes -= drafts.drain().map(|(_, draft)| draft.len()).sum::<usize>();
        Ok(world.clone())
    }
}
