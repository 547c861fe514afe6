//! Numbers that stand for a chunk's cells at one time.

use std::sync::atomic::{AtomicU64, Ordering};

/// Two chunks with one version have the same cells, in whatever world or checkpoint they are. It shows in no result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Version(u64);

impl Version {
    /// That of a chunk that does not exist.
    pub(super) const AIR: Self = Self(0);
    pub(super) const UNSEEN: Self = Self(u64::MAX);

    pub(super) fn new() -> Self {
        static ISSUED: AtomicU64 = AtomicU64::new(0);
        Self(ISSUED.fetch_add(1, Ordering::Relaxed) + 1)
    }
}
