//! What has been read off the chunks and is kept until they change. It only saves work.

use siltwater_kernels::cell::air::Exposure;

use super::air_cache::Charts;
use super::occupancy::Airspace;
use super::{ChunkId, Grid};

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

impl Grid {
    /// Where air touches the cells of a chunk that runs.
    #[inline]
    pub(crate) fn air_exposure(&self, id: ChunkId) -> &Exposure {
        self.surveys.air.exposure(id)
    }

    /// Lends the cache of air out. No cell may change until it is put back.
    pub(crate) fn take_air_cache(&mut self) -> Charts {
        std::mem::take(&mut self.surveys.air)
    }

    pub(crate) fn put_air_cache(&mut self, charts: Charts) {
        self.surveys.air = charts;
    }
}
