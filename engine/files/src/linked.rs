//! Replaces the content of a file that has hard links. A rename would leave the other names with the old content.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

/// What is added to a file's name for its draft.
const DRAFT_ENDING: &str = ".siltwater-draft";

pub(crate) struct Linked {
    file: File,
    draft_path: PathBuf,
}

#[cfg(unix)]
fn has_other_names(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| std::os::unix::fs::MetadataExt::nlink(&file) > 1)
}

#[cfg(not(unix))]
fn has_other_names(_: &Path) -> bool {
    false
}

impl Linked {
    /// Nothing, if the file has one name or does not exist.
    pub(crate) fn open(path: &Path) -> io::Result<Option<Self>> {
        if !has_other_names(path) {
            return Ok(None);
        }
        let mut draft_path = path.as_os_str().to_owned();
        draft_path.push(DRAFT_ENDING);
        Ok(Some(Self { file: File::options().write(true).open(path)?, draft_path: draft_path.into() }))
    }

    /// Where the new content must lie whole, so that it outlasts a process that ends while the file is overwritten.
    pub(crate) fn draft_path(&self) -> &Path {
        &self.draft_path
    }

    /// Copies the draft in, and removes it.
    pub(crate) fn overwrite(mut self) -> io::Result<()> {
        let mut draft = File::open(&self.draft_path)?;
        let old_length = self.file.metadata()?.len();
        // What needs more room goes first, so that a full disk leaves the old content as it was.
        if let Err(error) = self.copy(&mut draft, old_length, u64::MAX) {
            self.file.set_len(old_length)?;
            std::fs::remove_file(&self.draft_path)?;
            return Err(error);
        }
        let overwritten = self.copy(&mut draft, 0, old_length).and_then(|()| {
            self.file.set_len(draft.metadata()?.len())?;
            self.file.sync_all()
        });
        overwritten.map_err(|error| {
            io::Error::new(error.kind(), format!("{error}; its content is whole in {}", self.draft_path.display()))
        })?;
        std::fs::remove_file(&self.draft_path)
    }

    fn copy(&mut self, draft: &mut File, start: u64, most: u64) -> io::Result<()> {
        draft.seek(SeekFrom::Start(start))?;
        self.file.seek(SeekFrom::Start(start))?;
        io::copy(&mut draft.take(most), &mut self.file).map(drop)
    }
}
