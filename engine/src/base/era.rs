//! The versions of an endless map's store that checkpoints can go back to. `io::streaming::archive` moves between them.

use std::sync::Arc;

use parking_lot::Mutex;

/// A chunk's column and row, and its bytes. It has none until it has first left the world.
pub(crate) type Record = ([i32; 2], Vec<u8>);

pub(crate) struct Difference {
    pub(crate) from: Arc<Era>,
    pub(crate) records: Vec<Record>,
}

/// It has no difference while the store holds it.
#[derive(Default)]
pub(crate) struct Era(pub(crate) Mutex<Option<Difference>>);

/// A loop, since a long line of eras would overflow the stack.
impl Drop for Era {
    fn drop(&mut self) {
        let mut next = self.0.get_mut().take();
        while let Some(mut era) = next.and_then(|difference| Arc::into_inner(difference.from)) {
            next = era.0.get_mut().take();
        }
    }
}
