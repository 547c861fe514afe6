//! The second buffer of a chunk, which the jobs of a step write.

use std::cell::UnsafeCell;

use super::buffer::Buffer;

/// The buffer that a step writes. It is allocated when the chunk first runs.
#[derive(Default)]
pub(crate) struct BackBuffer(Option<UnsafeCell<Buffer>>);

// SAFETY: through a shared reference it is reached only by the jobs of `Ready::run`, as the head of
// `systems/cells/schedule.rs` argues.
unsafe impl Sync for BackBuffer {}

impl BackBuffer {
    pub(crate) fn get_mut(&mut self) -> &mut Buffer {
        self.0.get_or_insert_with(|| UnsafeCell::new(Buffer::empty())).get_mut()
    }

    pub(super) fn exists(&self) -> bool {
        self.0.is_some()
    }

    pub(crate) fn pointer(&self) -> *mut Buffer {
        self.0.as_ref().expect("a running chunk has a back buffer").get()
    }
}
