//! Moves the grid over an endless map, by whole chunks.

use siltwater_kernels::solvers::thermal::TickRate;

use super::caches::Caches;
use super::shelf::{Entry, Shelf};
use super::{CHUNK, ChunkId, Grid};
use crate::base::error::{Error, Result};
use crate::base::shape::Rect;

/// A move of the grid.
#[derive(Clone, Copy)]
pub(crate) struct Slide {
    /// In chunks.
    by: [i64; 2],
    counts: [i32; 2],
}

impl Slide {
    /// The id that a chunk has afterwards, unless it leaves.
    pub(crate) fn moved(self, id: ChunkId) -> Option<ChunkId> {
        let [across, down] = self.counts.map(i64::from);
        let [x, y] = [id as i64 % across - self.by[0], id as i64 / across - self.by[1]];
        ((0..across).contains(&x) && (0..down).contains(&y)).then(|| (y * across + x) as ChunkId)
    }

    /// Whether the chunk that has an id afterwards was not in the grid before.
    pub(crate) fn enters(self, id: ChunkId) -> bool {
        Self { by: self.by.map(|by| -by), ..self }.moved(id).is_none()
    }

    /// What it adds to each place.
    pub(crate) fn shift(self) -> [i64; 2] {
        self.by.map(|by| -by * i64::from(CHUNK))
    }

    /// What is still within the grid of an area.
    pub(crate) fn area(self, area: Rect) -> Option<Rect> {
        let bounds = Rect::new(0, 0, (self.counts[0] * CHUNK) as u32, (self.counts[1] * CHUNK) as u32);
        let [x, y] = self.shift().map(|along| along.clamp(-(1 << 20), 1 << 20) as i32);
        let area = area.clipped(bounds);
        Some(Rect { x: area.x + x, y: area.y + y, ..area })
            .filter(|area| area.meets(bounds))
            .map(|area| area.clipped(bounds))
    }

    /// Keeps the ids of those that stay.
    pub(crate) fn apply_to(self, ids: &mut Vec<ChunkId>) {
        *ids = ids.iter().filter_map(|&id| self.moved(id)).collect();
    }
}

impl Grid {
    pub(crate) fn slide(&self, by: [i32; 2]) -> Slide {
        Slide { by: by.map(i64::from), counts: self.counts }
    }

    /// The column and row on the map that a chunk has if the grid lies at `origin`.
    pub(crate) fn chunk_on_map(&self, id: ChunkId, origin: [i32; 2]) -> [i32; 2] {
        [origin[0] + id as i32 % self.counts[0], origin[1] + id as i32 / self.counts[0]]
    }

    /// Drops the chunks that leave. Those that enter are air, and are paused until the active areas are set anew.
    pub(crate) fn scroll(&mut self, slide: Slide) {
        let count = self.chunks.len();
        let chunks = std::mem::replace(&mut self.chunks, Vec::from_iter((0..count).map(|_| None)));
        let shelf = std::mem::replace(&mut self.shelf, Shelf::new(count));
        self.live.clear();
        for (before, chunk) in chunks.into_iter().enumerate() {
            if let Some(id) = slide.moved(before) {
                self.shelve(id, shelf.get(before).clone());
                chunk.into_iter().for_each(|chunk| self.admit(id, chunk));
            }
        }
        let Self { lists, cuts, .. } = self;
        for ids in [
            &mut lists.awake,
            &mut lists.considered,
            &mut lists.running,
            &mut lists.fresh,
            &mut lists.warm,
            &mut lists.seeping,
            cuts,
        ] {
            slide.apply_to(ids);
        }
        self.focused = Some(self.focused().unwrap_or_default().iter().filter_map(|&area| slide.area(area)).collect());
        self.caches = Caches::default();
        self.repaint_all();
    }

    /// Puts in a chunk that comes from a store, behind the ledger's back.
    pub(crate) fn receive(&mut self, id: ChunkId, mut entry: Entry) {
        let activity = &mut entry.activity;
        activity.considered = false;
        activity.running = false;
        activity.terrain_changed = true;
        self.lists.fresh.extend(activity.fresh.then_some(id));
        self.lists.warm.extend((activity.warmth > 0).then_some(id));
        self.shelve(id, entry);
        if self.chunk(id).is_some_and(|chunk| chunk.is_moist() && !chunk.has_settled_heads()) {
            self.let_seep(id);
        }
    }

    /// Ends the painting of a new chunk. Its terrain stands as it is, and if it has nothing else, it sleeps.
    pub(crate) fn finish_generating(&mut self, id: ChunkId) {
        self.cuts.retain(|&cut| cut != id);
        self.chunks[id].iter_mut().for_each(|chunk| chunk.is_cut = false);
        if self.chunk(id).is_some_and(|chunk| chunk.heat_and_gas()[0]) {
            self.warm(id, TickRate::Quick);
        }
        if self.chunk(id).is_some_and(|chunk| !chunk.summary().has_movable()) {
            self.activity_mut(id).sleep_timer = 0;
        }
    }
}

/// The furthest that a world's first chunk lies from the map's, in chunks along each axis.
const FURTHEST: i32 = 1 << 30;

/// Refuses a world that could not lie on a map with its first chunk at `origin`.
pub(crate) fn check_window(grid: &Grid, origin: [i64; 2]) -> Result<[i32; 2]> {
    let Rect { width, height, .. } = grid.bounds();
    if [width, height].iter().any(|&side| !side.is_multiple_of(CHUNK as u32) || side < 3 * CHUNK as u32) {
        return Err(Error::new(format!(
            "the sides of a world on an endless map must be multiples of 64 from 192, not {width} × {height}"
        )));
    }
    if origin.iter().any(|along| along.abs() > FURTHEST.into()) {
        return Err(Error::new(format!(
            "a map reaches {FURTHEST} chunks each way, and not to {}, {}",
            origin[0], origin[1]
        )));
    }
    Ok(origin.map(|along| along as i32))
}
