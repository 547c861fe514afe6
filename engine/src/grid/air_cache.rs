//! A cache of the cells of each chunk that hold air.

use std::array::from_fn;

use siltwater_kernels::cell::air::{Airy, Exposure, OPEN, with_rim};
use siltwater_kernels::cell::marks::Bitmap;
use siltwater_kernels::cell::{AIR, Cells, Cover, SIDE};
use siltwater_kernels::simd::Isa;
use siltwater_profiling::Stage;

use super::patches::{Labeller, Patch, PatchId, Patches};
use super::unpack::Unpacker;
use super::{ChunkId, Grid};
use crate::base::workers::Workers;

/// Fewer are not worth a job.
const FEWEST_CHUNKS: usize = 8;

pub(crate) const NOTHING: &Bitmap = &[0; SIDE];

pub(crate) struct ChunkAir {
    /// The cells that hold air, those of them that are mostly air, and those that hold nothing else.
    pub(crate) airy: Bitmap,
    pub(crate) clear: Bitmap,
    pub(crate) empty: Bitmap,
    /// Those, and the grains that no liquid seals.
    passable: Bitmap,
    /// The connected parts of these, once they have been asked for.
    patches: Option<Patches>,
    /// For each patch, the last search that has met it.
    pub(crate) met_by: Vec<u64>,
    /// Up to date while the chunk runs.
    exposure: Exposure,
}

/// What is up to date in a chunk's entry.
#[derive(Clone, Default)]
struct Freshness {
    /// A bit for each row of its airy cells.
    rows: u64,
    passable: bool,
}

#[derive(Default)]
pub(crate) struct AirCache {
    all: Vec<Option<Box<ChunkAir>>>,
    fresh: Vec<Freshness>,
    unpacker: Unpacker,
    labeller: Labeller,
    pub(crate) searches: u64,
    /// Working memory, for a step of the air and for a search.
    stale: Vec<(ChunkId, u64, Box<ChunkAir>)>,
    pub(crate) chunk_lists: [Vec<ChunkId>; 2],
    pub(crate) patch_lists: [Vec<PatchId>; 2],
}

impl AirCache {
    #[inline]
    pub(super) fn invalidate(&mut self, id: ChunkId, rows: u64) {
        if let Some(fresh) = self.fresh.get_mut(id) {
            fresh.rows &= !rows;
            fresh.passable &= rows == 0;
        }
    }

    #[inline]
    pub(crate) fn exposure(&self, id: ChunkId) -> &Exposure {
        self.all.get(id).and_then(Option::as_deref).map_or(&OPEN, |cached| &cached.exposure)
    }

    /// One that has been read.
    pub(crate) fn get(&self, id: ChunkId) -> &ChunkAir {
        self.all[id].as_deref().expect("the chunk has been read")
    }

    pub(crate) fn get_mut(&mut self, id: ChunkId) -> &mut ChunkAir {
        self.all[id].as_deref_mut().expect("the chunk has been read")
    }

    /// Brings a chunk's airy cells up to date.
    #[inline]
    pub(crate) fn read(&mut self, grid: &Grid, isa: Isa, id: ChunkId) {
        if self.fresh.get(id).is_none_or(|fresh| fresh.rows != u64::MAX) {
            self.read_anew(grid, isa, id);
        }
    }

    fn read_anew(&mut self, grid: &Grid, isa: Isa, id: ChunkId) {
        self.make_room(grid);
        let rows = !std::mem::replace(&mut self.fresh[id].rows, u64::MAX);
        self.all[id].get_or_insert_with(ChunkAir::blank).read(grid, isa, id, rows, &mut self.unpacker);
    }

    fn make_room(&mut self, grid: &Grid) {
        self.all.resize_with(grid.chunk_count(), || None);
        self.fresh.resize(grid.chunk_count(), Freshness::default());
    }

    /// Brings a chunk's patches up to date, and returns them.
    pub(crate) fn label(&mut self, grid: &Grid, isa: Isa, id: ChunkId) -> &[Patch] {
        self.read(grid, isa, id);
        if !std::mem::replace(&mut self.fresh[id].passable, true) {
            let mut passable = self.get(id).airy;
            if let Some(chunk) = grid.chunk(id).filter(|chunk| chunk.summary().particles.any()) {
                let cells = self.unpacker.planes(chunk).0;
                let grains = cells.grains();
                let wet = cells.wet();
                let flooded: Bitmap = from_fn(|y| wet[y] & !passable[y]);
                let sealed = with_rim(from_fn(|nth| if nth == 4 { &flooded } else { NOTHING }));
                passable = from_fn(|y| passable[y] | grains[y] & !sealed[y]);
            }
            let cached = self.all[id].as_deref_mut().expect("the chunk has been read");
            if cached.patches.is_none() || cached.passable != passable {
                let patches = cached.patches.get_or_insert_default();
                self.labeller.label([passable, *NOTHING], patches);
                cached.met_by.resize(patches.all.len(), 0);
                cached.passable = passable;
            }
        }
        self.get(id).patches()
    }

    /// Works out where air touches the cells of some chunks that run, as if all of it were sky. The reading is done in jobs.
    pub(crate) fn expose(&mut self, grid: &Grid, chunks: &[ChunkId], Workers { pool, isa, timers }: &mut Workers) {
        let zone = timers.zone(Stage::Air);
        self.make_room(grid);
        for id in chunks.iter().flat_map(|&id| grid.around(id)).flatten() {
            // A packed chunk needs the one set of planes that it can be unpacked into.
            if grid.live(id).is_none() {
                self.read(grid, *isa, id);
            }
            let rows = !std::mem::replace(&mut self.fresh[id].rows, u64::MAX);
            if rows != 0 {
                self.stale.push((id, rows, self.all[id].take().unwrap_or_else(ChunkAir::blank)));
            }
        }
        let size = pool.batch_size(self.stale.len(), self.stale.len().max(1)).max(FEWEST_CHUNKS);
        drop(zone);
        pool.for_each(self.stale.chunks_mut(size), |batch| {
            let _zone = timers.zone(Stage::Air);
            batch.iter_mut().for_each(|(id, rows, air)| air.read(grid, *isa, *id, *rows, &mut Unpacker::default()));
        });
        let _zone = timers.zone(Stage::Air);
        self.stale.drain(..).for_each(|(id, _, air)| self.all[id] = Some(air));
        for &id in chunks {
            let rim = with_rim(grid.around(id).map(|id| id.map_or(NOTHING, |id| &self.get(id).clear)));
            let ChunkAir { exposure, airy, .. } = self.get_mut(id);
            exposure.cells = from_fn(|y| rim[y] | airy[y]);
            exposure.pockets.iter_mut().for_each(Vec::clear);
        }
    }

    pub(crate) fn enclose(&mut self, id: ChunkId, cells: &Bitmap, pressure: f32) {
        self.get_mut(id).exposure.enclose(cells, pressure);
    }
}

impl ChunkAir {
    #[cold]
    fn blank() -> Box<Self> {
        let [airy, clear, empty, passable] = [*NOTHING; 4];
        Box::new(Self { airy, clear, empty, passable, patches: None, met_by: Vec::new(), exposure: OPEN.clone() })
    }

    /// Finds the airy cells in some rows of its chunk.
    fn read(&mut self, grid: &Grid, isa: Isa, id: ChunkId, rows: u64, unpacker: &mut Unpacker) {
        let chunk = grid.chunk(id);
        let shadow = grid.shelf.get(id).shadow.as_ref().map(|shadow| shadow.to_cover());
        let cells: &Cells = chunk.map_or(&AIR, |chunk| unpacker.planes(chunk).0);
        let cover: Option<&Cover> = grid.live(id).map_or(shadow.as_deref(), |chunk| chunk.cover());
        let Self { airy, clear, empty, .. } = self;
        let full = chunk.map_or(NOTHING, |chunk| &chunk.summary().full);
        isa.run(Airy { cells, cover, full, rows, found: [airy, clear, empty] });
        let area = grid.area_of(id);
        let within = area.clipped(grid.walled_in());
        if within != area {
            let columns = within.columns().fold(0, |bits, x| bits | 1_u64 << (x - area.x));
            for (row, y) in area.rows().enumerate() {
                let inside = if within.rows().contains(&y) { columns } else { 0 };
                airy[row] &= inside;
                clear[row] &= inside;
                empty[row] &= inside;
            }
        }
    }

    /// Of a chunk that has been labelled.
    pub(crate) fn patches(&self) -> &[Patch] {
        self.patches.as_ref().map_or(&[], |patches| &patches.all)
    }
}
