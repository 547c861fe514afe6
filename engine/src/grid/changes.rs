//! Tells a reader which chunks have changed since it last asked.

use super::shelf::Bookmarks;
use super::version::Version;
use super::{ChunkId, Grid};

/// The versions that one reader has seen. The default has seen nothing.
#[derive(Default)]
pub(crate) struct Watch {
    pages: Bookmarks,
    chunks: Vec<Version>,
}

impl Grid {
    /// The chunks whose cells are not as `watch` last saw them, in rising order. Its work follows the live chunks.
    pub(crate) fn changes(&self, watch: &mut Watch) -> Vec<ChunkId> {
        watch.chunks.resize(self.chunks.len(), Version::UNSEEN);
        let mut doubtful = self.live.clone();
        self.shelf.catch_up(&mut watch.pages, |ids| doubtful.extend(ids.filter(|&id| id < self.chunks.len())));
        let mut changes = Vec::new();
        for id in doubtful {
            let version = match &self.chunks[id] {
                Some(chunk) => chunk.version(),
                None => self.shelf.get(id).packed.as_ref().map_or(Version::AIR, |packed| packed.version),
            };
            if std::mem::replace(&mut watch.chunks[id], version) != version {
                changes.push(id);
            }
        }
        changes.sort_unstable();
        changes
    }

    /// For a change after which anything may look different.
    pub(crate) fn repaint_all(&mut self) {
        self.shown = Watch::default();
    }

    /// The chunks that may look different since the last call.
    pub(crate) fn take_changed(&mut self) -> Vec<ChunkId> {
        let mut shown = std::mem::take(&mut self.shown);
        let changes = self.changes(&mut shown);
        self.shown = shown;
        changes
    }
}
