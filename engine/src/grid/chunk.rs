//! One live chunk: its planes twice over, the bodies on it, and how lively it is.

use std::sync::{Arc, OnceLock};

use siltwater_kernels::base::pages::Paged;
use siltwater_kernels::cell::pack::{Bands, Extract, Looks};
use siltwater_kernels::cell::{Cells, Cover, Floats};

use super::back_buffer::BackBuffer;
use super::buffer::Buffer;
use super::jostling::Jostling;
use super::packed::PackedChunk;
use super::patches::KnownPatches;
use super::version::Version;

pub(crate) struct Chunk {
    /// The present state. A step only reads it.
    pub(crate) front: Buffer,
    /// None from a change until someone asks.
    pub(super) version: OnceLock<Version>,
    /// What it was unpacked from, until it changes.
    pub(super) packed: Option<Arc<PackedChunk>>,
    /// The last copy that a checkpoint has taken, for as long as checkpoints are being taken. Were all copies freed
    /// at once with their checkpoint, the system would take the memory back, and hand it out slowly for the next.
    pub(super) copied: Option<Arc<Copied>>,
    /// Where it may differ from that.
    pub(super) changed: Bands,
    /// Where a step writes.
    pub(crate) back: BackBuffer,
    pub(crate) cover: Option<Paged<Cover>>,
    /// Its fixed cells, without the boundary's.
    pub(super) walls: u32,
    pub(super) patches: KnownPatches,
    /// If they are known.
    pub(super) looks: Option<Looks>,
    /// Its place among the live chunks, and the passes since its planes were last needed.
    pub(super) rank: usize,
    pub(super) idle: u32,
    /// It is among the grid's cuts.
    pub(super) is_cut: bool,
    pub(crate) activity: Activity,
}

/// How long a chunk has run with nothing to stir it, and with its particles where they were.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Stall {
    pub(crate) steps: u16,
    /// The last of those in which they have fidgeted without a long pause, and the steps since they last did.
    pub(crate) fidgeting: u16,
    pub(crate) pause: u16,
    /// Their whole way.
    pub(crate) drift: [i8; 2],
}

/// What the grid remembers of a chunk from step to step.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Activity {
    /// The quiet passes left until it sleeps.
    pub(crate) sleep_timer: u32,
    /// The passes until it may sleep early, after an edit, a body's move or a change of its particles.
    pub(crate) unrest: u8,
    /// The [squares](super::squares) that an edit or a body has stirred since the last pass.
    pub(crate) stirred: u64,
    pub(crate) stall: Stall,
    pub(crate) jostling: Jostling,
    /// Its mean pressure when it was last woken, unless it was moving. A slow drift from this wakes it.
    pub(crate) settled_pressure: Option<f32>,
    /// It is awake or beside a chunk that is, or matter in one that runs is near it.
    pub(crate) considered: bool,
    pub(crate) running: bool,
    pub(crate) terrain_changed: bool,
    /// It has paint that waits to be balanced.
    pub(crate) fresh: bool,
    /// Paint may have enclosed air in it since the last search.
    pub(crate) repainted: bool,
    /// A bit for each chunk around it that was paused while it was awake. The two run when both are in focus again.
    pub(crate) unmet: u16,
    /// How lively its heat, gas and reactions are: see [`super::thermal`].
    pub(crate) warmth: u8,
    /// The quiet ticks left until liquid no longer seeps in it: see [`super::pores`].
    pub(crate) seepage: u8,
}

impl Chunk {
    pub(super) fn new(front: Buffer) -> Self {
        let activity = Activity { terrain_changed: true, ..Activity::default() };
        Self {
            front,
            version: OnceLock::new(),
            packed: None,
            copied: None,
            changed: Bands::ALL,
            looks: Some(Looks::default()),
            rank: 0,
            idle: 0,
            back: BackBuffer::default(),
            cover: None,
            walls: 0,
            patches: KnownPatches::new(),
            is_cut: false,
            activity,
        }
    }

    /// Takes note that its cells may change.
    #[inline(always)]
    pub(super) fn touch(&mut self) {
        self.version = OnceLock::new();
        self.packed = None;
        self.changed = Bands::ALL;
    }

    /// Takes note of a change to its heat and gas alone, which its copies do not share.
    #[inline]
    pub(super) fn touch_fields(&mut self) -> &mut Cells {
        self.version = OnceLock::new();
        self.packed = None;
        &mut self.front.cells
    }

    /// Takes note of what a pass has changed, once its result is the front buffer.
    pub(super) fn touch_as_marked(&mut self) {
        let liquids = |buffer: &Buffer| buffer.parts.iter().fold(0_u128, |set, part| set | 1 << part.material);
        let blocks = self.front.marks.changed();
        let before = self.back.get_mut();
        self.front.cells.fields.gas_planes = before.cells.fields.gas_planes.take();
        self.front.cells.fields.heads = std::mem::take(&mut before.cells.fields.heads);
        let has_same_planes = liquids(&self.front) == liquids(before)
            && self.front.cells.fields.carries() == before.cells.fields.carries();
        // The summary is made anew if either is marked.
        if (blocks | before.marks.changed()).any() || !has_same_planes {
            self.version = OnceLock::new();
            self.packed = None;
            self.changed.insert(&blocks);
        }
    }

    pub(super) fn version(&self) -> Version {
        *self.version.get_or_init(Version::new)
    }

    pub(super) fn extract(&self) -> Extract {
        let Buffer { cells, parts, .. } = &self.front;
        let earlier = self.copied.as_ref().map(|copied| (&copied.cells, self.changed));
        Extract::of(cells, parts, self.looks.clone().unwrap_or_else(|| Looks::of(cells)), earlier)
    }

    #[inline(always)]
    pub(crate) fn cells(&self) -> &Cells {
        &self.front.cells
    }

    #[inline(always)]
    pub(crate) fn cover(&self) -> Option<&Cover> {
        self.cover.as_deref()
    }

    /// The share of a cell that is under a body.
    #[inline]
    pub(crate) fn covered(&self, index: usize) -> f32 {
        self.cover.as_ref().map_or(0.0, |cover| cover.share[index])
    }

    pub(super) fn bytes(&self) -> usize {
        let buffers = if self.back.exists() { 2 } else { 1 };
        let heads = self.front.cells.fields.heads.iter().flatten().count() * size_of::<Floats>();
        size_of::<Self>()
            + heads
            + buffers * (self.front.bytes() - heads)
            + self.cover.as_ref().map_or(0, |_| size_of::<Cover>())
    }
}

/// One version of a live chunk.
pub(super) struct Copied {
    pub(super) version: Version,
    pub(super) cells: Extract,
    pub(super) walls: u32,
    /// What its planes took.
    pub(super) bytes: usize,
}
