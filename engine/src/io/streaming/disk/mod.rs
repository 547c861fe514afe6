//! A store in one file, which only a save writes to.

mod database;
mod drafts;
mod lock;
mod redb_file;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use siltwater_files::{Output, Target};
use siltwater_jobs::Mutex;
use tempfile::NamedTempFile;

use super::stores::Store;
use crate::base::error::{Error, Result};
use database::Database;
use drafts::Drafts;
use lock::LockedFile;
use redb_file::RedbFile;

/// A store in one file. However its process ends, it opens again at its last whole save.
///
/// Chunks that are not saved yet wait in a nameless file in the system's temporary folder.
pub struct DiskStore {
    path: PathBuf,
    saved: Mutex<Saved>,
    drafts: Mutex<Drafts>,
    /// It follows `saved`, so that the lock is given up last.
    file: Mutex<LockedFile>,
}

/// The last save.
enum Saved {
    Database(Database),
    /// A map of format 3 or 4, until its next save.
    Redb(RedbFile),
}

impl Saved {
    fn open(path: &Path, file: &LockedFile) -> io::Result<Self> {
        let mut start = Vec::new();
        file.file().take(16).read_to_end(&mut start)?;
        match &start[..] {
            [] => Err(io::Error::other("the file is empty, so it holds no map; remove it to begin a new one")),
            start if start.starts_with(database::MAGIC) => Database::open(path, file.is_writable()).map(Self::Database),
            start if start.starts_with(redb_file::MAGIC) => RedbFile::open(file.file().try_clone()?).map(Self::Redb),
            _ => Err(io::Error::other("the file is damaged, or is not a Siltwater map")),
        }
    }

    fn database(&self) -> io::Result<&Database> {
        match self {
            Self::Database(database) => Ok(database),
            Self::Redb(_) => Err(io::Error::other("it has not been converted")),
        }
    }
}

fn damaged(what: impl std::fmt::Display) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("the file is damaged: {what}"))
}

/// A map beside `path` that `fill` has saved to. It is removed when it is dropped.
fn new_map_beside(path: &Path, fill: impl FnOnce(&Database) -> io::Result<()>) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    let file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    let database = Database::create(file.path())?;
    database.begin()?;
    fill(&database)?;
    database.commit()?;
    Ok(file)
}

/// Makes a map with no save, whole or not at all, unless another process has just done so.
fn create(path: &Path) -> io::Result<()> {
    let new = new_map_beside(path, |_| Ok(()))?;
    if !path.try_exists()? {
        database::remove_journal_of(path)?;
    }
    match new.persist_noclobber(path) {
        Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => Err(failure.error),
        _ => Ok(()),
    }
}

impl DiskStore {
    /// Opens a file, or makes it if there is none. It is locked until the store is dropped.
    ///
    /// A file that may only be read serves for all but saving. One that is empty, damaged or no map is refused.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::open_file(path)
            .map_err(|error| Error::new(format!("the store cannot be opened: {}: {error}", path.display())))
    }

    fn open_file(path: &Path) -> io::Result<Self> {
        let Target::File(path) = Target::of(path)? else { return Err(io::Error::other("it is not a plain file")) };
        database::check_path(&path)?;
        if !path.try_exists()? {
            create(&path)?;
        }
        let file = LockedFile::open(&path)?;
        let saved = Mutex::new(Saved::open(&path, &file)?);
        Ok(Self { path, saved, drafts: Mutex::new(Drafts::default()), file: Mutex::new(file) })
    }

    fn named<T>(&self, result: io::Result<T>) -> io::Result<T> {
        result.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", self.path.display())))
    }

    /// Replaces a file of format 3 or 4 by one that holds the same save.
    fn convert(&self) -> io::Result<()> {
        let mut saved = self.saved.lock();
        let Saved::Redb(old) = &*saved else { return Ok(()) };
        let new = new_map_beside(&self.path, |database| {
            for chunk in old.chunks() {
                database.put(chunk, &old.get(chunk)?.unwrap_or_default())?;
            }
            database.put_world(old.world()?.as_deref())
        })?;
        let mut output = Output::create(&self.path)?;
        io::copy(&mut new.reopen()?, &mut output)?;
        if let Some(draft) = output.draft() {
            self.file.lock().hold_too(draft)?;
        }
        output.finish()?;
        *saved = Saved::Database(Database::open(&self.path, true)?);
        Ok(())
    }

    /// It takes each lock for one chunk at a time, so that a scroll can read in between.
    fn write_save(&self, world: &[u8]) -> io::Result<()> {
        if !self.file.lock().is_writable() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file may only be read"));
        }
        self.convert()?;
        let chunks = self.drafts.lock().chunks();
        let write = || {
            self.saved.lock().database()?.begin()?;
            for chunk in chunks {
                let bytes = self.drafts.lock().get(chunk)?.unwrap_or_default();
                self.saved.lock().database()?.put(chunk, &bytes)?;
            }
            self.saved.lock().database()?.put_world(Some(world))?;
            self.saved.lock().database()?.commit()
        };
        write().inspect_err(|_| _ = self.saved.lock().database().map(Database::roll_back))?;
        *self.drafts.lock() = Drafts::default();
        // The save is whole by now. If there is no room to rebuild the file, the next one tries again.
        _ = self.saved.lock().database().and_then(Database::compact);
        Ok(())
    }
}

impl Store for DiskStore {
    fn get(&self, chunk: [i32; 2]) -> io::Result<Option<Vec<u8>>> {
        if let Some(bytes) = self.drafts.lock().get(chunk)? {
            return Ok(Some(bytes));
        }
        self.named(match &*self.saved.lock() {
            Saved::Database(database) => database.get(chunk),
            Saved::Redb(file) => file.get(chunk),
        })
    }

    fn put(&self, chunk: [i32; 2], bytes: &[u8]) -> io::Result<()> {
        self.drafts.lock().put(chunk, bytes)
    }

    fn save(&self, world: &[u8]) -> io::Result<()> {
        self.named(self.write_save(world))
    }

    fn revert(&self) -> io::Result<Option<Vec<u8>>> {
        let world = self.named(match &*self.saved.lock() {
            Saved::Database(database) => database.world(),
            Saved::Redb(file) => file.world(),
        })?;
        *self.drafts.lock() = Drafts::default();
        Ok(world)
    }

    fn saved_chunks(&self) -> io::Result<Option<Vec<[i32; 2]>>> {
        self.named(match &*self.saved.lock() {
            Saved::Database(database) => database.chunks().map(Some),
            Saved::Redb(file) => Ok(Some(file.chunks().collect())),
        })
    }
}

impl std::fmt::Debug for DiskStore {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("DiskStore").field("path", &self.path).finish_non_exhaustive()
    }
}
