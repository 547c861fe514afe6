//! What has been read off the chunks and is kept until they change. It only saves work.

use super::ChunkId;
use super::air::Charts;
use super::airspace::Airspace;

#[derive(Default)]
pub(super) struct Surveys {
    pub(super) airspace: Airspace,
    pub(super) air: Charts,
}

impl Surveys {
    /// Takes note that a chunk's matter or cover may have changed.
    #[inline]
    pub(super) fn doubt(&mut self, id: ChunkId) {
        self.airspace.doubt(id);
        self.air.doubt(id);
    }
}
