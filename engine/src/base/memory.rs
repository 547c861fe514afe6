//! Refuses work for which there is no memory, where to go ahead would end the process.
//!
//! Work is checked before it changes anything, by asking the system for what it will need. That sees a limit on the address
//! space, a browser's, and a request beyond all that the machine has. It cannot see a limit that is enforced by killing.

use std::sync::atomic::{AtomicU64, Ordering};

use siltwater_kernels::base::pages;

use super::error::{Error, Result};

const MEGABYTE: u64 = 1 << 20;
/// Left over for all that is small, and for the requests that are granted unchecked.
const RESERVE: u64 = 40 * MEGABYTE;
/// Requests are granted unchecked until they add up to this, so that a brush or a small world pays for no call to the system.
const UNCHECKED: u64 = 8 * MEGABYTE;
/// The largest ceiling that is tried. Linux maps any amount in no time. Windows commits it, and a browser never takes it back.
const LARGEST_CEILING: u64 = if cfg!(target_os = "linux") { u64::MAX } else { 2 * UNCHECKED };

/// What has been asked for since the system was. No reserve is known at first.
static ASKED: AtomicU64 = AtomicU64::new(UNCHECKED - MEGABYTE);

fn has_room(bytes: u64) -> bool {
    if bytes == 0 || (bytes < UNCHECKED && ASKED.fetch_add(bytes, Ordering::Relaxed) + bytes < UNCHECKED) {
        return true;
    }
    let has_room = usize::try_from(bytes.saturating_add(RESERVE)).is_ok_and(pages::is_available);
    ASKED.store(if has_room { 0 } else { UNCHECKED }, Ordering::Relaxed);
    has_room
}

pub(crate) fn shortage(what: &str, bytes: u64) -> Error {
    let megabytes = bytes.saturating_add(RESERVE).div_ceil(MEGABYTE);
    Error::new(format!("not enough memory: {what} would need {megabytes} MB more"))
}

/// Refuses work that needs so many more bytes, unless they can be had.
pub(crate) fn check(what: &str, bytes: impl TryInto<u64>) -> Result<()> {
    let bytes = bytes.try_into().unwrap_or(u64::MAX);
    if has_room(bytes) { Ok(()) } else { Err(shortage(what, bytes)) }
}

/// As [`check`], for work whose need takes time to work out. That is done only if a rough `ceiling` of it cannot be had.
pub(crate) fn check_under(what: &str, ceiling: u64, need: impl FnOnce() -> u64) -> Result<()> {
    if ceiling < LARGEST_CEILING && has_room(ceiling) { Ok(()) } else { check(what, need()) }
}

/// Makes room for so many more bytes in a buffer.
#[cfg(feature = "snapshot")]
pub(crate) fn reserve(what: &str, buffer: &mut Vec<u8>, more: usize) -> Result<()> {
    if buffer.capacity() - buffer.len() < more {
        let growth = more.max(buffer.len() / 2);
        check(what, growth)?;
        buffer.try_reserve_exact(growth).map_err(|_| shortage(what, (buffer.len() + growth) as u64))?;
    }
    Ok(())
}
