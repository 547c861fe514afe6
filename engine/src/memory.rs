//! Refuses work for which there is no memory, where to go ahead would end the process.

use crate::error::{Error, Result};

const MEGABYTE: usize = 1 << 20;
/// Left over for all that is small: scratch, stacks and the graph.
const RESERVE: usize = 48 * MEGABYTE;

/// Asks the system for so many more bytes, and gives them back untouched.
pub(crate) fn check(what: &str, bytes: usize) -> Result<()> {
    let mut trial: Vec<u8> = Vec::new();
    let refused = bytes >= MEGABYTE && trial.try_reserve_exact(bytes.saturating_add(RESERVE)).is_err();
    // An allocation that is never used could be optimised away.
    std::hint::black_box(&trial);
    if refused {
        return Err(Error::new(format!("not enough memory: {what} would need {} MB more", bytes / MEGABYTE)));
    }
    Ok(())
}

/// Makes room for so many more bytes in a buffer.
#[cfg(feature = "snapshot")]
pub(crate) fn reserve(what: &str, buffer: &mut Vec<u8>, more: usize) -> Result<()> {
    let reserved = buffer.try_reserve(more).or_else(|_| buffer.try_reserve_exact(more));
    reserved.map_err(|_| {
        Error::new(format!("not enough memory: {what} would need {} MB more", (buffer.len() + more) / MEGABYTE))
    })
}
