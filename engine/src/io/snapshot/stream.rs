//! Records one after another, so that no more than one need be in memory.

use std::io::{Read, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::error::{Error, Result, damaged};
use crate::base::memory;

/// The least that is read at a time: several chunks.
const WINDOW: usize = 1 << 20;

pub(super) struct Writer<W> {
    pub(super) to: W,
    /// The bytes written.
    pub(super) length: u64,
}

impl<W: Write> Writer<W> {
    pub(super) fn put(&mut self, record: &impl Serialize) -> Result<()> {
        let bytes = postcard::to_allocvec(record).map_err(Error::new)?;
        self.length += bytes.len() as u64;
        self.to.write_all(&bytes).map_err(Error::new)
    }

    pub(super) fn put_checked<R: Serialize, T>(
        &mut self,
        record: R,
        check: impl FnOnce(&R) -> Result<T>,
    ) -> Result<()> {
        check(&record)?;
        self.put(&record)
    }
}

pub(super) struct Reader<R> {
    from: R,
    window: Vec<u8>,
    /// The bytes of the window that have been taken.
    taken: usize,
}

impl<R: Read> Reader<R> {
    pub(super) fn new(from: R) -> Self {
        Self { from, window: Vec::new(), taken: 0 }
    }

    pub(super) fn take<T: DeserializeOwned>(&mut self) -> Result<T> {
        loop {
            match postcard::take_from_bytes(&self.window[self.taken..]).map(|(record, rest)| (record, rest.len())) {
                Ok((record, left)) => {
                    self.taken = self.window.len() - left;
                    return Ok(record);
                }
                Err(postcard::Error::DeserializeUnexpectedEnd) if self.read_on()? => {}
                Err(error) => return Err(damaged(error)),
            }
        }
    }

    /// Says whether there was more.
    fn read_on(&mut self) -> Result<bool> {
        self.window.drain(..std::mem::take(&mut self.taken));
        // A record in memory can be many times as long as its bytes. The first read makes the decoder's buffers.
        memory::check("this snapshot", (32 * self.window.len()).max(WINDOW))?;
        let more = self.window.len().max(WINDOW) as u64;
        Ok((&mut self.from).take(more).read_to_end(&mut self.window).map_err(damaged)? > 0)
    }
}

/// Bytes for which running out of memory is an error.
pub(super) struct Growing(pub(super) Vec<u8>);

impl Write for Growing {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        memory::reserve("its snapshot", &mut self.0, bytes.len()).map_err(std::io::Error::other)?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
