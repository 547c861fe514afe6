//! What has been derived from the chunks, and is kept until they change. No result depends on it.

use parking_lot::Mutex;
use siltwater_kernels::cell::air::Exposure;

use super::air_cache::AirCache;
use super::occupancy::Occupancy;
use super::{ChunkId, Grid, PoolPart};

#[derive(Default)]
pub(super) struct Caches {
    pub(super) occupancy: Occupancy,
    pub(crate) air: AirCache,
    /// Working memory for following pools.
    pub(super) part_lists: Mutex<Vec<Vec<PoolPart>>>,
}

impl Caches {
    /// Takes note that a chunk's matter or cover may have changed.
    #[inline]
    pub(super) fn invalidate(&mut self, id: ChunkId) {
        self.invalidate_rows(id, u64::MAX);
    }

    /// Takes note that some rows of a chunk may have changed. `rows` has a bit for each.
    #[inline]
    pub(super) fn invalidate_rows(&mut self, id: ChunkId, rows: u64) {
        self.occupancy.invalidate(id, rows);
        self.air.invalidate(id, rows);
    }
}

impl Grid {
    /// Where air touches the cells of a chunk that runs.
    #[inline]
    pub(crate) fn air_exposure(&self, id: ChunkId) -> &Exposure {
        self.caches.air.exposure(id)
    }

    /// Lends the cache of air out. No cell may change until it is put back.
    pub(crate) fn take_air_cache(&mut self) -> AirCache {
        std::mem::take(&mut self.caches.air)
    }

    pub(crate) fn put_air_cache(&mut self, cache: AirCache) {
        self.caches.air = cache;
    }
}
