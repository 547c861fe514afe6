//! Keeps other stores out of a map's file.
//!
//! On Unix, SQLite's own locks end as soon as the process closes any handle of the file, as a host does that copies it.
//! So there the lock is this one, which lasts as long as its handle. Elsewhere it would shut out SQLite too, whose own
//! lock serves.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;

/// Whether the lock is ours, and not SQLite's.
pub(super) const IS_OURS: bool = cfg!(unix);

pub(super) fn in_use() -> io::Error {
    io::Error::new(ErrorKind::ResourceBusy, "it is in use by another store or process")
}

/// A file that one store may write, or that any number may read.
pub(super) struct LockedFile {
    /// The one that was opened, and any that has taken its place.
    files: Vec<File>,
    is_writable: bool,
}

impl LockedFile {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let (file, is_writable) = match File::options().read(true).write(true).open(path) {
            Err(error) if [ErrorKind::PermissionDenied, ErrorKind::ReadOnlyFilesystem].contains(&error.kind()) => {
                (File::open(path)?, false)
            }
            opened => (opened?, true),
        };
        let mut locked = Self { files: Vec::new(), is_writable };
        locked.hold_too(&file)?;
        Ok(locked)
    }

    /// Locks a file that is about to take this one's place.
    pub(super) fn hold_too(&mut self, file: &File) -> io::Result<()> {
        if IS_OURS {
            let taken = if self.is_writable { file.try_lock() } else { file.try_lock_shared() };
            taken.map_err(|error| match error {
                TryLockError::WouldBlock => in_use(),
                TryLockError::Error(error) => error,
            })?;
        }
        self.files.push(file.try_clone()?);
        Ok(())
    }

    /// The one that was opened.
    pub(super) fn file(&self) -> &File {
        &self.files[0]
    }

    pub(super) fn is_writable(&self) -> bool {
        self.is_writable
    }
}

/// A child process that is being started holds copies of the handles for a moment, and would keep the lock.
impl Drop for LockedFile {
    fn drop(&mut self) {
        self.files.iter().for_each(|file| _ = file.unlock());
    }
}
