//! A grid at one step, for checkpoints. Taking one and going back to it both cost what the live chunks do.

use std::sync::Arc;

use siltwater_kernels::cell::marks::{ChunkBlocks, Marks};
use siltwater_kernels::cell::pack::{Bands, Looks};
use siltwater_kernels::cell::summary::Summary;
use siltwater_kernels::cell::{Cells, Cover, Floats};

use super::buffer::Buffer;
use super::chunk::{Activity, Chunk, Copied};
use super::ledger::Ledger;
use super::shadow::Shadow;
use super::shelf::{Entry, Shelf};
use super::sleep::Lists;
use super::{ChunkId, Grid};
use crate::base::shape::Rect;
use crate::base::workers::Pool;

struct FrozenChunk {
    id: ChunkId,
    copied: Arc<Copied>,
    summary: Summary,
    /// With them the next step skips what it would have skipped then.
    marks: Marks,
    cover: Option<Shadow>,
    activity: Activity,
    idle: u32,
}

/// Cells that have not changed since an earlier one are shared with it.
pub(crate) struct Frozen {
    bounds: Rect,
    origin: Option<[i32; 2]>,
    shelf: Shelf,
    /// By rising id.
    live: Vec<FrozenChunk>,
    lists: Lists,
    focused: Option<Vec<Rect>>,
    cuts: Vec<ChunkId>,
    ledger: Ledger,
}

impl Chunk {
    /// Brings its copy up to date.
    fn copy(&mut self) {
        let version = self.version();
        if self.copied.as_ref().is_none_or(|copied| copied.version != version) {
            self.looks.get_or_insert_with(|| Looks::of(&self.front.cells));
            self.copied =
                Some(Arc::new(Copied { version, cells: self.extract(), walls: self.walls, bytes: self.front.bytes() }));
            self.changed = Bands::default();
        }
    }

    /// The most that freezing it takes. A copy holds no more than the planes, and of ground only the materials and looks.
    fn bytes_to_freeze(&self) -> usize {
        let is_copied = self.copied.as_ref().is_some_and(|copied| Some(&copied.version) == self.version.get());
        let unused = if self.front.summary.has_movable() { 0 } else { size_of::<Cells>() - 2 * size_of::<Floats>() };
        let cells = if is_copied { 0 } else { self.front.bytes() - unused };
        2 * size_of::<FrozenChunk>() + cells + self.cover().map_or(0, size_of_val)
    }

    fn freeze(&mut self, id: ChunkId) -> FrozenChunk {
        self.copy();
        let copied = self.copied.clone().expect("just copied");
        let cover = self.cover().map(Shadow::exactly);
        let Buffer { summary, marks, .. } = self.front;
        FrozenChunk { id, copied, summary, marks, cover, activity: self.activity, idle: self.idle }
    }

    fn thaw(&mut self, frozen: &FrozenChunk) {
        let Copied { version, cells, walls, .. } = &*frozen.copied;
        let front = &mut self.front;
        let mut restored = front.marks.changed();
        if self.version.get() != Some(version) {
            let earlier = self.copied.as_ref().map(|copied| (&copied.cells, self.changed));
            restored = restored | cells.restore(&mut front.cells, &mut front.parts, self.looks.as_ref(), earlier);
            self.version = (*version).into();
            self.packed = None;
            self.walls = *walls;
            self.looks = Some(cells.looks().clone());
            self.patches.take();
        }
        front.summary = frozen.summary;
        front.marks = Marks { restored, full: ChunkBlocks::NONE, ..frozen.marks };
        self.copied = Some(Arc::clone(&frozen.copied));
        self.changed = Bands::default();
        self.cover = frozen.cover.as_ref().map(Shadow::to_cover);
        self.activity = frozen.activity;
        self.idle = frozen.idle;
        self.is_cut = false;
    }
}

impl Grid {
    /// The most that [`Grid::freeze`] takes.
    pub(crate) fn bytes_to_freeze(&self) -> u64 {
        let chunks = self.live.iter().filter_map(|&id| self.live(id)).map(|chunk| chunk.bytes_to_freeze() as u64);
        // The lists, and the pages of the shelf that are no longer shared once they are written.
        let lists = (self.lists.awake.len() + self.lists.considered.len() + self.cuts.len()) * size_of::<Entry>();
        chunks.sum::<u64>() + (size_of::<Frozen>() + lists) as u64
    }

    /// The most that [`Grid::thaw`] takes.
    pub(crate) fn bytes_to_thaw(&self, frozen: &Frozen) -> u64 {
        let is_alike = self.bounds == frozen.bounds;
        let one = |saved: &FrozenChunk| {
            let held = is_alike.then(|| self.live(saved.id)).flatten().map_or(0, |chunk| chunk.front.bytes());
            let cover = if saved.cover.is_some() && held == 0 { size_of::<Cover>() } else { 0 };
            (saved.copied.bytes.saturating_sub(held) + cover + size_of::<Chunk>()) as u64
        };
        frozen.live.iter().map(one).sum()
    }

    pub(crate) fn freeze(&mut self, pool: &mut Pool) -> Frozen {
        let mut ids = self.live.clone();
        ids.sort_unstable();
        let mut live = Vec::from_iter(ids.into_iter().map(|id| (id, None)));
        self.for_each_live(pool, &mut live, |chunk, id, frozen| *frozen = Some(chunk.freeze(id)));
        self.unfrozen = 0;
        Frozen {
            bounds: self.bounds,
            origin: self.origin,
            shelf: self.shelf.clone(),
            live: live.into_iter().filter_map(|(_, frozen)| frozen).collect(),
            lists: self.lists.clone(),
            focused: self.focused.clone(),
            cuts: self.cuts.clone(),
            ledger: self.ledger.clone(),
        }
    }

    /// Becomes the grid that was frozen.
    pub(crate) fn thaw(&mut self, pool: &mut Pool, frozen: &Frozen) {
        if self.bounds != frozen.bounds {
            *self = Self::new([frozen.bounds.width, frozen.bounds.height]);
        }
        if std::mem::replace(&mut self.origin, frozen.origin) != frozen.origin {
            self.repaint_all();
        }
        self.shelf.revert_to(&frozen.shelf, |id| self.caches.invalidate(id));
        for id in std::mem::take(&mut self.live) {
            self.caches.invalidate(id);
            self.chunks[id].take_if(|_| frozen.live.binary_search_by_key(&id, |chunk| chunk.id).is_err());
        }
        for &FrozenChunk { id, .. } in &frozen.live {
            let chunk = self.chunks[id].take().unwrap_or_else(|| Box::new(Chunk::new(Buffer::empty())));
            self.caches.invalidate(id);
            self.admit(id, chunk);
        }
        let mut live = Vec::from_iter(frozen.live.iter().map(|saved| (saved.id, saved)));
        self.for_each_live(pool, &mut live, |chunk, _, saved| chunk.thaw(saved));
        if self.focused != frozen.focused {
            let before = std::mem::replace(&mut self.focused, frozen.focused.clone());
            self.switched_since(before).into_iter().flatten().for_each(|id| self.caches.invalidate(id));
        }
        self.lists.clone_from(&frozen.lists);
        self.cuts.clone_from(&frozen.cuts);
        self.ledger.clone_from(&frozen.ledger);
    }
}
