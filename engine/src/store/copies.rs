//! A grid at one step, for checkpoints. Taking one and going back to it both cost what the live chunks do.

use std::sync::Arc;

use siltwater_kernels::marks::{ChunkBlocks, Marks};
use siltwater_kernels::pack::{Extract, Looks};
use siltwater_kernels::summary::Summary;

use super::activity::Lists;
use super::ledger::Ledger;
use super::shelf::Shelf;
use super::{Activity, Chunk, ChunkId, Grid, Layer, Shadow, Version};
use crate::Rect;

/// One version of a live chunk.
pub(super) struct Copied {
    version: Version,
    cells: Extract,
    walls: u32,
}

struct FrozenChunk {
    id: ChunkId,
    copied: Arc<Copied>,
    summary: Summary,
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
    active: Option<Vec<Rect>>,
    cuts: Vec<ChunkId>,
    ledger: Ledger,
}

impl Chunk {
    fn freeze(&mut self, id: ChunkId) -> FrozenChunk {
        let version = self.version();
        self.looks.get_or_insert_with(|| Looks::of(&self.front.cells));
        let copied = self.copied.take().filter(|copied| copied.version == version);
        let copied = copied.unwrap_or_else(|| Arc::new(Copied { version, cells: self.extract(), walls: self.walls }));
        self.copied = Some(Arc::clone(&copied));
        let (summary, cover) = (self.front.summary, self.cover().map(Shadow::exactly));
        FrozenChunk { id, copied, summary, cover, activity: self.activity, idle: self.idle }
    }

    fn thaw(&mut self, frozen: &FrozenChunk) {
        let (Copied { version, cells, walls }, front) = (&*frozen.copied, &mut self.front);
        if self.version != Some(*version) {
            let written =
                cells.restore(&mut front.cells, &mut front.parts, self.looks.as_ref()) | front.marks.changed();
            front.marks = Marks { written, altered: written, shaken: written, full: ChunkBlocks::NONE, ..front.marks };
            (self.version, self.packed, self.walls) = (Some(*version), None, *walls);
            self.looks = Some(cells.looks().clone());
            self.patches.take();
        }
        front.marks.unsettle();
        (front.summary, self.cover) = (frozen.summary, frozen.cover.as_ref().map(Shadow::to_cover));
        (self.copied, self.is_cut) = (Some(Arc::clone(&frozen.copied)), false);
        (self.activity, self.idle) = (frozen.activity, frozen.idle);
    }
}

impl Grid {
    pub(crate) fn freeze(&mut self) -> Frozen {
        self.unfrozen = 0;
        let mut ids = self.live.clone();
        ids.sort_unstable();
        Frozen {
            bounds: self.bounds,
            origin: self.origin,
            shelf: self.shelf.clone(),
            live: ids.into_iter().filter_map(|id| Some(self.chunks[id].as_mut()?.freeze(id))).collect(),
            lists: self.lists.clone(),
            active: self.active.clone(),
            cuts: self.cuts.clone(),
            ledger: self.ledger.clone(),
        }
    }

    /// Becomes the grid that was frozen.
    pub(crate) fn thaw(&mut self, frozen: &Frozen) {
        if self.bounds != frozen.bounds {
            *self = Self::new([frozen.bounds.width, frozen.bounds.height]);
        }
        if std::mem::replace(&mut self.origin, frozen.origin) != frozen.origin {
            self.repaint_all();
        }
        self.shelf.revert_to(&frozen.shelf, |id| self.airspace.doubt(id));
        for id in std::mem::take(&mut self.live) {
            self.airspace.doubt(id);
            self.chunks[id].take_if(|_| frozen.live.binary_search_by_key(&id, |chunk| chunk.id).is_err());
        }
        for saved in &frozen.live {
            let mut chunk = self.chunks[saved.id].take().unwrap_or_else(|| Box::new(Chunk::new(Layer::empty())));
            chunk.thaw(saved);
            self.airspace.doubt(saved.id);
            self.admit(saved.id, chunk);
        }
        self.lists.clone_from(&frozen.lists);
        if self.active != frozen.active {
            let before = std::mem::replace(&mut self.active, frozen.active.clone());
            self.switched_since(before).into_iter().flatten().for_each(|id| self.airspace.doubt(id));
        }
        self.cuts.clone_from(&frozen.cuts);
        self.ledger.clone_from(&frozen.ledger);
    }
}
