//! A store in one file, on redb.

use std::collections::BTreeMap;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::{Mutex, RwLock};
use redb::{Database, ReadableDatabase, ReadableTable, TableDefinition, WriteTransaction};

use super::Store;

/// The chunks of the last save, those that have been put since, and the world of the last save.
const SAVED: TableDefinition<[i32; 2], &[u8]> = TableDefinition::new("saved");
const DRAFTS: TableDefinition<[i32; 2], &[u8]> = TableDefinition::new("drafts");
const WORLD: TableDefinition<(), &[u8]> = TableDefinition::new("world");

/// Chunks wait in memory until they take so many bytes, since each commit waits for the disk.
const BATCH: usize = 1 << 20;
const CACHE: usize = 4 << 20;

#[derive(Default)]
struct Batch {
    chunks: BTreeMap<[i32; 2], Vec<u8>>,
    bytes: usize,
}

/// A store in one file. However its process ends, it opens again at its last whole save.
pub struct DiskStore {
    path: PathBuf,
    /// None after an error, from which redb recovers by being opened again.
    database: Mutex<Option<Arc<Database>>>,
    batch: RwLock<Batch>,
}

impl DiskStore {
    /// Opens a file, or makes it. It is locked until the store is dropped.
    pub fn open(path: impl AsRef<Path>) -> crate::Result<Self> {
        let path = std::path::absolute(path).map_err(crate::Error::new)?;
        let store = Self { path, database: Mutex::default(), batch: RwLock::default() };
        store.commit(|_| Ok(())).map_err(|error| crate::Error::new(format!("the store cannot be opened: {error}")))?;
        Ok(store)
    }

    fn with_database<T>(&self, work: impl FnOnce(&Database) -> Result<T, redb::Error>) -> io::Result<T> {
        let attempt = || {
            let mut open = self.database.lock();
            let create = || Database::builder().set_cache_size(CACHE).create(&self.path).map(Arc::new);
            let database = open.clone().map_or_else(create, Ok)?;
            *open = Some(Arc::clone(&database));
            drop(open);
            work(&database)
        };
        // Some damage to its own pages makes redb panic.
        let result = catch_unwind(AssertUnwindSafe(attempt))
            .map_or(Err("the file is damaged".to_owned()), |result| result.map_err(|error| error.to_string()));
        result.map_err(|error| {
            let closing = self.database.lock().take();
            _ = catch_unwind(AssertUnwindSafe(|| drop(closing)));
            io::Error::other(format!("{}: {error}", self.path.display()))
        })
    }

    fn commit(&self, change: impl FnOnce(&WriteTransaction) -> Result<(), redb::Error>) -> io::Result<()> {
        self.with_database(|database| {
            let mut transaction = database.begin_write()?;
            // Else opening it after a crash would read the whole file.
            transaction.set_quick_repair(true);
            change(&transaction)?;
            drop((transaction.open_table(SAVED)?, transaction.open_table(DRAFTS)?, transaction.open_table(WORLD)?));
            Ok(transaction.commit()?)
        })
    }

    fn write_batch(
        &self,
        transaction: &WriteTransaction,
        table: TableDefinition<[i32; 2], &[u8]>,
    ) -> Result<(), redb::Error> {
        let mut table = transaction.open_table(table)?;
        Ok(self.batch.read().chunks.iter().try_for_each(|(chunk, bytes)| table.insert(chunk, &bytes[..]).map(drop))?)
    }
}

impl Store for DiskStore {
    fn get(&self, chunk: [i32; 2]) -> io::Result<Option<Vec<u8>>> {
        if let Some(bytes) = self.batch.read().chunks.get(&chunk) {
            return Ok(Some(bytes.clone()));
        }
        self.with_database(|database| {
            let transaction = database.begin_read()?;
            for table in [DRAFTS, SAVED] {
                if let Some(bytes) = transaction.open_table(table)?.get(chunk)? {
                    return Ok(Some(bytes.value().to_vec()));
                }
            }
            Ok(None)
        })
    }

    fn put(&self, chunk: [i32; 2], bytes: &[u8]) -> io::Result<()> {
        if self.batch.read().bytes >= BATCH {
            self.commit(|transaction| self.write_batch(transaction, DRAFTS))?;
            *self.batch.write() = Batch::default();
        }
        let mut batch = self.batch.write();
        batch.bytes += bytes.len() + size_of::<([i32; 2], Vec<u8>)>();
        batch.chunks.insert(chunk, bytes.to_vec());
        Ok(())
    }

    fn save(&self, world: &[u8]) -> io::Result<()> {
        self.commit(|transaction| {
            let (drafts, mut saved) = (transaction.open_table(DRAFTS)?, transaction.open_table(SAVED)?);
            for draft in drafts.iter()? {
                let (chunk, bytes) = draft?;
                saved.insert(chunk.value(), bytes.value())?;
            }
            drop((drafts, saved));
            transaction.delete_table(DRAFTS)?;
            transaction.open_table(WORLD)?.insert((), world)?;
            self.write_batch(transaction, SAVED)
        })?;
        *self.batch.write() = Batch::default();
        Ok(())
    }

    fn revert(&self) -> io::Result<Option<Vec<u8>>> {
        let mut world = None;
        self.commit(|transaction| {
            world = transaction.open_table(WORLD)?.get(())?.map(|bytes| bytes.value().to_vec());
            Ok(transaction.delete_table(DRAFTS).map(drop)?)
        })?;
        *self.batch.write() = Batch::default();
        Ok(world)
    }
}

impl std::fmt::Debug for DiskStore {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("DiskStore").field("path", &self.path).finish_non_exhaustive()
    }
}
