//! Files that appear whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;

/// A file being written. It takes its name in [`Output::finish`].
pub struct Output {
    file: BufWriter<File>,
    draft: Option<AtomicWriteFile>,
    path: PathBuf,
}

/// Whether a path is a device or a pipe, which is written in place.
pub fn is_stream(path: &Path) -> bool {
    path.starts_with("/dev/fd")
        || path == Path::new("/dev/stdout")
        || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

impl Output {
    /// Starts a file. Doing so before a run finds a wrong path at once.
    pub fn create(path: &Path) -> Result<Self> {
        let open = || -> Result<Self> {
            ensure!(!path.is_dir(), "it is a folder");
            if is_stream(path) {
                return Ok(Self {
                    file: BufWriter::new(File::options().append(true).open(path)?),
                    draft: None,
                    path: path.into(),
                });
            }
            let draft = AtomicWriteFile::open(std::fs::canonicalize(path).as_deref().unwrap_or(path))?;
            Ok(Self { file: BufWriter::new(draft.as_file().try_clone()?), draft: Some(draft), path: path.into() })
        };
        open().with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn finish(mut self) -> Result<()> {
        let written = self.file.flush().and_then(|()| self.draft.map_or(Ok(()), AtomicWriteFile::commit));
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file
            .write(bytes)
            .map_err(|error| io::Error::new(error.kind(), format!("cannot write {}: {error}", self.path.display())))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
