//! The chunks that have been put since the last save, in a nameless file.
//!
//! A read writes nothing, so once the temporary folder is full they can still be fetched, and saved.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

/// A chunk's bytes in the file. Its room is the next power of two, so that other chunks fit it later.
#[derive(Clone, Copy)]
struct Slot {
    start: u64,
    length: usize,
}

#[derive(Default)]
pub(super) struct Drafts {
    /// None until the first chunk.
    file: Option<File>,
    slots: BTreeMap<[i32; 2], Slot>,
    /// The starts of the unused slots, by their room.
    vacant: BTreeMap<usize, Vec<u64>>,
    end: u64,
}

fn in_temporary_folder(error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("the temporary folder {}: {error}", std::env::temp_dir().display()))
}

impl Drafts {
    pub(super) fn chunks(&self) -> Vec<[i32; 2]> {
        self.slots.keys().copied().collect()
    }

    pub(super) fn get(&mut self, chunk: [i32; 2]) -> io::Result<Option<Vec<u8>>> {
        let Some(&Slot { start, length }) = self.slots.get(&chunk) else { return Ok(None) };
        let mut bytes = vec![0; length];
        self.file_at(start).and_then(|file| file.read_exact(&mut bytes)).map_err(in_temporary_folder)?;
        Ok(Some(bytes))
    }

    /// The chunk's earlier bytes are given up only once the new ones are written.
    pub(super) fn put(&mut self, chunk: [i32; 2], bytes: &[u8]) -> io::Result<()> {
        let room = bytes.len().next_power_of_two();
        let start = self.vacant.get(&room).and_then(|starts| starts.last().copied()).unwrap_or(self.end);
        self.file_at(start).and_then(|file| file.write_all(bytes)).map_err(in_temporary_folder)?;
        if self.vacant.get_mut(&room).and_then(Vec::pop).is_none() {
            self.end += room as u64;
        }
        if let Some(earlier) = self.slots.insert(chunk, Slot { start, length: bytes.len() }) {
            self.vacant.entry(earlier.length.next_power_of_two()).or_default().push(earlier.start);
        }
        Ok(())
    }

    fn file_at(&mut self, start: u64) -> io::Result<&mut File> {
        let file = self.file.take().map_or_else(tempfile::tempfile, Ok)?;
        let file = self.file.insert(file);
        file.seek(SeekFrom::Start(start))?;
        Ok(file)
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_full_temporary_folder_keeps_the_chunks_that_it_has() {
        let mut drafts = Drafts::default();
        for round in 0..50 {
            (0..4).for_each(|column| drafts.put([column, 0], &vec![round; 900 + column as usize]).unwrap());
        }
        assert_eq!(drafts.end, 5 * 1024);
        let file = drafts.file.replace(File::options().write(true).open("/dev/full").unwrap());
        assert!(drafts.put([1, 0], &[7; 1000]).unwrap_err().to_string().contains("the temporary folder"));
        drafts.file = file;
        assert_eq!(drafts.get([1, 0]).unwrap(), Some(vec![49; 901]));
        assert_eq!(drafts.chunks().len(), 4);
    }
}
