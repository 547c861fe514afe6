//! What has been read off the chunks and is kept until they change. It only saves work.

use super::ChunkId;
use super::air_cache::Charts;
use super::occupancy::Airspace;

#[derive(Default)]
pub(super) struct Surveys {
    pub(super) airspace: Airspace,
    pub(crate) air: Charts,
}

impl Surveys {
    /// Takes note that a chunk's matter or cover may have changed.
    #[inline]
    pub(super) fn doubt(&mut self, id: ChunkId) {
        self.doubt_rows(id, u64::MAX);
    }

    /// The same for some of its rows, with a bit for each.
    #[inline]
    pub(super) fn doubt_rows(&mut self, id: ChunkId, rows: u64) {
        self.airspace.doubt(id, rows);
        self.air.doubt(id, rows);
    }
}
