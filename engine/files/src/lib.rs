//! Files that appear whole or not at all, and streams that are written in place.

mod linked;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use linked::Linked;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// What a path leads to.
#[derive(PartialEq, Eq)]
pub enum Target {
    /// A file, which need not exist yet.
    File(PathBuf),
    /// A device, a pipe, or something that the process already has open.
    Stream(PathBuf),
}

impl Target {
    /// Follows links, also the last one to a file that is yet to be made.
    pub fn of(path: &Path) -> io::Result<Self> {
        let mut next = std::path::absolute(path)?;
        for _ in 0..MOST_LINKS {
            let (Some(folder), Some(name), false) = (next.parent(), next.file_name(), next.is_dir()) else {
                return Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder"));
            };
            let folder = folder.canonicalize()?;
            let path = folder.join(name);
            if lists_descriptors(&folder) {
                return Ok(Self::Stream(path));
            }
            match path.read_link() {
                Ok(link) => next = folder.join(link),
                Err(_) if path.exists() && !path.is_file() => return Ok(Self::Stream(path)),
                Err(_) => return Ok(Self::File(path)),
            }
        }
        Err(io::Error::other("its links go round in a circle"))
    }
}

fn lists_descriptors(folder: &Path) -> bool {
    Path::new("/dev/fd").canonicalize().is_ok_and(|descriptors| descriptors == folder)
}

/// A file being written. It takes its name in [`Output::finish`]. Every error names it.
pub struct Output {
    writer: BufWriter<Box<dyn Write>>,
    draft: Option<Draft>,
    path: PathBuf,
}

/// A file's new content, until it is whole.
struct Draft {
    file: AtomicWriteFile,
    /// The older file, if that has other names too.
    linked: Option<Linked>,
}

impl Draft {
    fn open(path: &Path) -> io::Result<Self> {
        let linked = Linked::open(path)?;
        let file = AtomicWriteFile::open(linked.as_ref().map_or(path, Linked::draft_path))?;
        if linked.is_some() {
            file.set_permissions(path.metadata()?.permissions())?;
        }
        Ok(Self { file, linked })
    }

    fn commit(self) -> io::Result<()> {
        self.file.commit()?;
        self.linked.map_or(Ok(()), Linked::overwrite)
    }
}

impl Output {
    /// Starts a file. Doing so before long work finds a wrong path at once.
    pub fn create(path: &Path) -> io::Result<Self> {
        let open = || -> io::Result<(Box<dyn Write>, Option<Draft>)> {
            match Target::of(path)? {
                Target::Stream(stream) => Ok((open_stream(&stream)?, None)),
                Target::File(file) => {
                    let draft = Draft::open(&file)?;
                    Ok((Box::new(draft.file.as_file().try_clone()?), Some(draft)))
                }
            }
        };
        let (writer, draft) = open().map_err(|error| named(path, &error))?;
        Ok(Self { writer: BufWriter::new(writer), draft, path: path.into() })
    }

    /// The file that holds what has been written so far, unless that goes to a stream.
    pub fn draft(&self) -> Option<&File> {
        self.draft.as_ref().map(|draft| draft.file.as_file())
    }

    /// Syncs the file and its folder. An older file's mode, owner and links are kept.
    pub fn finish(mut self) -> io::Result<()> {
        self.flush()?;
        self.draft.map_or(Ok(()), Draft::commit).map_err(|error| named(&self.path, &error))
    }
}

/// Opened anew, a redirected standard stream would have two positions, and one writer would overwrite the other.
fn open_stream(path: &Path) -> io::Result<Box<dyn Write>> {
    Ok(match path.file_name().filter(|_| path.parent().is_some_and(lists_descriptors)) {
        Some(name) if name == "1" => Box::new(io::stdout()),
        Some(name) if name == "2" => Box::new(io::stderr()),
        _ => Box::new(File::options().append(true).open(path)?),
    })
}

fn named(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|error| named(&self.path, &error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| named(&self.path, &error))
    }
}
