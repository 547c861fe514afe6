//! What is known of the chunks that are not live. Copies of it share all pages that neither has changed.

use std::sync::Arc;

use super::{Activity, ChunkId, PackedChunk, Shadow, Version};

/// The chunks on a page.
pub(super) const PAGE: usize = 64;

/// The default is that of air, and of a live chunk.
#[derive(Clone, Default)]
pub(crate) struct Entry {
    pub(crate) packed: Option<Arc<PackedChunk>>,
    /// The bodies over it, also if it is air.
    pub(crate) shadow: Option<Arc<Shadow>>,
    pub(crate) activity: Activity,
}

impl Entry {
    /// For one that is known to have them.
    #[inline]
    pub(super) fn cells(&self) -> &PackedChunk {
        self.packed.as_deref().expect("a packed chunk has cells")
    }
}

#[derive(Clone)]
struct Page {
    /// It is renewed with each change of an entry.
    version: Version,
    entries: [Entry; PAGE],
}

#[derive(Clone)]
pub(super) struct Shelf(Vec<Arc<Page>>);

impl Shelf {
    pub(super) fn new(chunks: usize) -> Self {
        let empty = Arc::new(Page { version: Version::AIR, entries: std::array::from_fn(|_| Entry::default()) });
        Self(vec![empty; chunks.div_ceil(PAGE)])
    }

    #[inline]
    pub(super) fn get(&self, id: ChunkId) -> &Entry {
        &self.0[id / PAGE].entries[id % PAGE]
    }

    pub(super) fn get_mut(&mut self, id: ChunkId) -> &mut Entry {
        let page = Arc::make_mut(&mut self.0[id / PAGE]);
        page.version = Version::new();
        &mut page.entries[id % PAGE]
    }

    pub(super) fn versions(&self) -> impl ExactSizeIterator<Item = Version> {
        self.0.iter().map(|page| page.version)
    }

    /// Becomes the same as another of its size, and shows `differs` each chunk whose cells or shadow that changes.
    pub(super) fn revert_to(&mut self, other: &Self, mut differs: impl FnMut(ChunkId)) {
        let contents = |entry: &Entry| (entry.packed.as_ref().map(Arc::as_ptr), entry.shadow.as_ref().map(Arc::as_ptr));
        for (nth, (own, other)) in self.0.iter_mut().zip(&other.0).enumerate() {
            if !Arc::ptr_eq(own, other) {
                let changed = (0..PAGE).filter(|&slot| contents(&own.entries[slot]) != contents(&other.entries[slot]));
                changed.for_each(|slot| differs(nth * PAGE + slot));
                *own = Arc::clone(other);
            }
        }
    }

    /// The memory of its own pages.
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
            + self.versions().filter(|&version| version != Version::AIR).count() * size_of::<Page>()
    }
}
