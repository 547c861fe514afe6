//! A region of enclosed air. The air system keeps these, and buoyancy reads them.

use std::sync::{Arc, OnceLock};

use siltwater_kernels::cell::marks::{Bitmap, has_cell};

use super::air_cache::NOTHING;
use super::bitmap::meets;
use super::{ChunkId, Grid};
use crate::base::order::sort_by_number;
use crate::base::shape::Rect;

/// It is made anew in each pass in which anything around it runs.
#[derive(Clone)]
pub(crate) struct Pocket {
    /// The cells that its air would fill under the sky, and how many of those fire has used up.
    pub(crate) air: f32,
    pub(crate) spent: f32,
    /// The cells that its gases would fill.
    pub(crate) vapour: f32,
    pub(crate) pressure: f32,
    /// What that has lately been by Boyle's law.
    pub(crate) lasting: f32,
    /// The pressure for which all liquid around it was last woken.
    pub(crate) announced: f32,
    /// That for which the terrain around it was last looked at.
    pub(crate) borne: f32,
    /// Pockets that have come from one have the same. One that dissolves leaves its air to the largest of them.
    pub(crate) lineage: u64,
    /// Its cells, and those next to them that hold no other air.
    pub(crate) parts: Space,
}

impl Pocket {
    /// The greatest pressure. Liquid gives way long before.
    pub(crate) const MOST_PRESSURE: f32 = 20.0;
    /// The least air and gas in a room, in cells.
    const ROOM: f32 = 48.0;

    /// Whether it is more than a bubble or a crevice.
    pub(crate) fn is_room(&self) -> bool {
        self.air + self.vapour > Self::ROOM
    }

    pub(crate) fn is_stale(&self) -> bool {
        self.spent > 0.0 && self.spent >= self.air
    }

    pub(crate) fn holds(&self, (id, index): (ChunkId, usize)) -> bool {
        has_cell(part_of(&self.parts, id), index)
    }
}

/// All pockets. Checkpoints share them.
#[derive(Clone, Default)]
pub(crate) struct Pockets {
    all: Vec<Arc<Pocket>>,
    /// The chunk of each part, with its pocket's number, in rising order. It is made when it is first needed.
    by_chunk: OnceLock<Arc<[(ChunkId, usize)]>>,
}

impl Pockets {
    pub(crate) fn all(&self) -> &[Arc<Pocket>] {
        &self.all
    }

    pub(crate) fn all_mut(&mut self) -> &mut Vec<Arc<Pocket>> {
        self.by_chunk.take();
        &mut self.all
    }

    /// Those with a part in a chunk.
    pub(crate) fn in_chunk(&self, id: ChunkId) -> impl Iterator<Item = &Pocket> {
        let by_chunk = if self.all.is_empty() { &[][..] } else { self.by_chunk.get_or_init(|| self.index()) };
        let parts = &by_chunk[by_chunk.partition_point(|part| part.0 < id)..];
        parts.iter().take_while(move |part| part.0 == id).map(|part| &*self.all[part.1])
    }

    /// The one that has a cell.
    pub(crate) fn at(&self, cell: (ChunkId, usize)) -> Option<&Pocket> {
        self.in_chunk(cell.0).find(|pocket| pocket.holds(cell))
    }

    /// Lets air out of the pocket that has a cell, or in, so that some more liquid there leaves its pressure as it is.
    pub(crate) fn vent(&mut self, cell: (ChunkId, usize), liquid: f32, atmosphere: f32) {
        self.change_at(cell, |pocket| {
            pocket.air = (pocket.air - liquid * (1.0 + pocket.lasting / atmosphere)).max(0.0)
        });
    }

    /// Changes the pocket that has a cell, but for its parts.
    pub(crate) fn change_at(&mut self, cell: (ChunkId, usize), change: impl Fn(&mut Pocket)) {
        let Some(found) = self.at(cell).map(std::ptr::from_ref) else { return };
        self.all.iter_mut().filter(|pocket| Arc::as_ptr(pocket) == found).map(Arc::make_mut).for_each(change);
    }

    /// The cells of a chunk in which fire has no air left.
    pub(crate) fn stale_in(&self, id: ChunkId) -> Bitmap {
        let mut stale = *NOTHING;
        for pocket in self.in_chunk(id).filter(|pocket| pocket.is_stale()) {
            stale.iter_mut().zip(part_of(&pocket.parts, id)).for_each(|(all, row)| *all |= row);
        }
        stale
    }

    fn index(&self) -> Arc<[(ChunkId, usize)]> {
        let parts =
            self.all.iter().enumerate().flat_map(|(nth, pocket)| pocket.parts.iter().map(move |part| (part.0, nth)));
        let mut parts = Vec::from_iter(parts);
        sort_by_number(&mut parts, |part| part.0 as i64);
        parts.into()
    }

    /// Those that have a cell in an area. One that lies in several chunks may come once for each.
    pub(crate) fn near<'a>(&'a self, grid: &'a Grid, area: Rect) -> impl Iterator<Item = &'a Pocket> {
        grid.chunks_in(area).take_while(|_| !self.all.is_empty()).flat_map(move |id| {
            let part = area.clipped(grid.area_of(id));
            self.in_chunk(id).filter(move |pocket| meets(part_of(&pocket.parts, id), part))
        })
    }
}

/// Some cells of each of some chunks, by rising id.
pub(crate) type Space = Vec<(ChunkId, Bitmap)>;

pub(crate) fn part_in(space: &mut Space, id: ChunkId) -> &mut Bitmap {
    let nth = space.binary_search_by_key(&id, |part| part.0).unwrap_or_else(|nth| {
        space.insert(nth, (id, *NOTHING));
        nth
    });
    &mut space[nth].1
}

pub(crate) fn part_of(space: &Space, id: ChunkId) -> &Bitmap {
    space.binary_search_by_key(&id, |part| part.0).map_or(NOTHING, |nth| &space[nth].1)
}
