//! The files that a scene names.

use std::borrow::Cow;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::base::error::{Error, Result};
use crate::io::reader::Entry;

const LARGEST_FILE: u64 = 16 << 20;

/// Where they come from.
#[derive(Clone, Copy)]
pub(super) enum Files<'a> {
    Folder(&'a Path),
    /// The host has read them.
    Given(&'a [(&'a str, &'a [u8])]),
}

impl<'a> Files<'a> {
    pub(super) fn path_of(self, name: &str) -> PathBuf {
        match self {
            Self::Folder(folder) => folder.join(name),
            Self::Given(_) => name.into(),
        }
    }

    pub(super) fn read(self, name: &str) -> Result<Cow<'a, [u8]>> {
        match self {
            Self::Folder(_) => read_file(&self.path_of(name)).map(Cow::Owned),
            Self::Given(files) => {
                let (_, bytes) =
                    files.iter().find(|file| file.0 == name).ok_or_else(|| Error::new("it was not given"))?;
                check_length(bytes).map(|()| Cow::Borrowed(*bytes))
            }
        }
    }
}

pub(super) fn named_in(top: &Entry) -> Result<Vec<String>> {
    let mut entries = Vec::from_iter(top.get("library"));
    entries.extend(top.get("level").and_then(|level| level.get("png")));
    for list in ["fill", "body"].into_iter().filter_map(|key| top.get(key)) {
        entries.extend(list.items()?.iter().filter_map(|table| table.get("png")));
    }
    let mut names = entries.iter().map(|entry| entry.text().map(str::to_owned)).collect::<Result<Vec<_>>>()?;
    names.sort_unstable();
    names.dedup();
    Ok(names)
}

/// UTF-8, or what a byte order mark says.
pub(super) fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

pub(super) fn read_file(path: &Path) -> Result<Vec<u8>> {
    if cfg!(target_os = "unknown") {
        return Err(Error::new("a browser has no files"));
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
        .map_err(Error::new)?;
    check_length(&bytes).map(|()| bytes)
}

fn check_length(bytes: &[u8]) -> Result<()> {
    if bytes.len() as u64 > LARGEST_FILE { Err(Error::new("the file is larger than 16 MiB")) } else { Ok(()) }
}
