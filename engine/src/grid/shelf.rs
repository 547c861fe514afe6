//! What is known of the chunks that are not live. Copies of it share all pages that neither has changed.

use std::ops::Range;
use std::sync::Arc;

use super::ChunkId;
use super::chunk::Activity;
use super::packed::PackedChunk;
use super::shadow::Shadow;
use super::version::Version;

/// The chunks on a page, and the pages in a book. With pages alone, a vast world's would take a while to go through.
const PAGE: usize = 32;
const BOOK: usize = 32;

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
struct Shared<T> {
    /// It is renewed with each change of anything in it.
    version: Version,
    parts: T,
}

impl<T: Clone> Shared<T> {
    fn empty(parts: T) -> Arc<Self> {
        Arc::new(Self { version: Version::AIR, parts })
    }

    fn change(this: &mut Arc<Self>, version: Version) -> &mut T {
        let own = Arc::make_mut(this);
        own.version = version;
        &mut own.parts
    }
}

type Page = Shared<[Entry; PAGE]>;
type Book = Shared<[Arc<Page>; BOOK]>;

#[derive(Clone)]
pub(super) struct Shelf(Vec<Arc<Book>>);

/// The versions of each book and of its pages, as one reader has last seen them.
#[derive(Default)]
pub(super) struct Bookmarks(Vec<Option<(Version, [Version; BOOK])>>);

impl Shelf {
    pub(super) fn new(chunks: usize) -> Self {
        let page = Page::empty(std::array::from_fn(|_| Entry::default()));
        Self(vec![Book::empty(std::array::from_fn(|_| Arc::clone(&page))); chunks.div_ceil(PAGE * BOOK)])
    }

    #[inline]
    pub(super) fn get(&self, id: ChunkId) -> &Entry {
        &self.0[id / (PAGE * BOOK)].parts[id / PAGE % BOOK].parts[id % PAGE]
    }

    pub(super) fn get_mut(&mut self, id: ChunkId) -> &mut Entry {
        let version = Version::new();
        let pages = Book::change(&mut self.0[id / (PAGE * BOOK)], version);
        &mut Page::change(&mut pages[id / PAGE % BOOK], version)[id % PAGE]
    }

    /// Shows `changed` the ids on each page that is not as the reader has last seen it. Some may be beyond the grid.
    pub(super) fn catch_up(&self, Bookmarks(seen): &mut Bookmarks, mut changed: impl FnMut(Range<ChunkId>)) {
        seen.resize(self.0.len(), None);
        for (nth, (book, seen)) in self.0.iter().zip(seen).enumerate() {
            if seen.is_none_or(|(version, _)| version != book.version) {
                let pages = book.parts.each_ref().map(|page| page.version);
                let differ = (0..BOOK).filter(|&page| seen.is_none_or(|(_, seen)| seen[page] != pages[page]));
                differ.map(|page| (nth * BOOK + page) * PAGE).for_each(|first| changed(first..first + PAGE));
                *seen = Some((book.version, pages));
            }
        }
    }

    /// Becomes the same as another of its size, and shows `differs` each chunk whose cells or shadow that changes.
    pub(super) fn revert_to(&mut self, other: &Self, mut differs: impl FnMut(ChunkId)) {
        let contents = |entry: &Entry| (entry.packed.as_ref().map(Arc::as_ptr), entry.shadow.as_ref().map(Arc::as_ptr));
        for (nth, (own, other)) in self.0.iter_mut().zip(&other.0).enumerate().filter(|(_, (a, b))| !Arc::ptr_eq(a, b))
        {
            for (page, (a, b)) in
                own.parts.iter().zip(&other.parts).enumerate().filter(|(_, (a, b))| !Arc::ptr_eq(a, b))
            {
                let changed = (0..PAGE).filter(|&slot| contents(&a.parts[slot]) != contents(&b.parts[slot]));
                changed.for_each(|slot| differs((nth * BOOK + page) * PAGE + slot));
            }
            *own = Arc::clone(other);
        }
    }

    /// The memory of its own pages.
    pub(super) fn bytes(&self) -> usize {
        let pages = self.0.iter().flat_map(|book| &book.parts).filter(|page| page.version != Version::AIR);
        self.0.len() * size_of::<Book>() + pages.count() * size_of::<Page>()
    }
}
