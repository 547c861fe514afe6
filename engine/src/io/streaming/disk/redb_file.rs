//! Reads the last save of a map of format 3 or 4, which is a file of redb's format 3.
//!
//! redb itself trusts its pages, and panics on a damaged one. Its file is a tree in which each page holds the XXH3-128 of
//! its children, so this reads no entry before the checksum of its page has been found right. All is little-endian.
//! The layouts are those of redb 5.0's `tree_store`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use xxhash_rust::xxh3::xxh3_128;

use super::damaged;
use crate::base::memory;

pub(super) const MAGIC: &[u8] = b"redb\x1A\x0A\xA9\x0D\x0A";
const FORMAT: u8 = 3;
const PAGE: u64 = 4096;
/// The header's first part is followed by two slots, each of which describes a commit.
const SLOTS: [Range<usize>; 2] = [64..192, 192..320];
/// Bits of the byte after the magic: the slot that counts, and whether the last writer has not closed the file.
const SECOND_IS_PRIMARY: u8 = 1;
const WAS_LEFT_OPEN: u8 = 2;
/// The first byte of a page.
const LEAF: u8 = 1;
const BRANCH: u8 = 2;

/// Where the values of the last save lie.
pub(super) struct RedbFile {
    file: File,
    chunks: BTreeMap<[i32; 2], Range<u64>>,
    world: Option<Range<u64>>,
}

/// A page's number, and the checksum that it must have.
#[derive(Clone, Copy)]
struct Link {
    number: u64,
    checksum: u128,
}

/// The root of a B-tree, and the sizes of its keys and of its values where those are fixed.
#[derive(Clone, Copy)]
struct Tree {
    root: Option<Link>,
    widths: [Option<usize>; 2],
}

/// A key, and where its value lies in the file.
type Entry = (Vec<u8>, Range<u64>);

fn field<const LENGTH: usize>(bytes: &[u8], at: usize) -> Option<[u8; LENGTH]> {
    bytes.get(at..)?.first_chunk().copied()
}

fn whole(bytes: &[u8], at: usize) -> Option<usize> {
    field(bytes, at).map(|bytes| u32::from_le_bytes(bytes) as usize)
}

fn link(bytes: &[u8], number_at: usize, checksum_at: usize) -> Option<Link> {
    let number = u64::from_le_bytes(field(bytes, number_at)?);
    Some(Link { number, checksum: u128::from_le_bytes(field(bytes, checksum_at)?) })
}

/// What a commit says: its number, and the trees that list the user's tables and redb's own.
fn commit(slot: &[u8]) -> Option<(u64, [Tree; 2])> {
    let is_sound = slot[0] == FORMAT && xxh3_128(&slot[..112]) == u128::from_le_bytes(field(slot, 112)?);
    let tree =
        |flag: usize, at: usize| Tree { root: link(slot, at, at + 8).filter(|_| slot[flag] != 0), widths: [None; 2] };
    is_sound.then_some((u64::from_le_bytes(field(slot, 104)?), [tree(1, 8), tree(2, 40)]))
}

/// From an entry of such a list.
fn table(definition: &[u8]) -> Option<Tree> {
    let is_set = |at: usize| definition.get(at).map(|&flag| flag != 0);
    let width = |at: usize| Some(is_set(at)?.then_some(whole(definition, at + 1)?));
    Some(Tree { root: is_set(9)?.then_some(link(definition, 10, 18)?), widths: [width(42)?, width(47)?] })
}

/// The ranges of `count` items that start at `start`. Unless they have a fixed width, their ends are listed at `ends`.
fn items(page: &[u8], count: usize, width: Option<usize>, ends: usize, start: usize) -> Option<Vec<Range<usize>>> {
    let mut next = start;
    let item = |nth: usize| {
        let end = width.map_or_else(|| whole(page, ends + 4 * nth), |width| next.checked_add(width))?;
        page.get(next..end)?;
        Some(std::mem::replace(&mut next, end)..end)
    };
    (0..count).map(item).collect()
}

/// Adds a page's children to `links`, or its keys and values to `entries`, if its checksum is right.
fn read_page(
    page: &[u8],
    start: u64,
    checksum: u128,
    [key_width, value_width]: [Option<usize>; 2],
    links: &mut Vec<Link>,
    entries: &mut Vec<Entry>,
) -> Option<()> {
    let count = usize::from(u16::from_le_bytes(field(page, 2)?));
    let list_of_ends = |width: Option<usize>| if width.is_some() { 0 } else { 4 * count };
    let ends_right = |last: &Range<usize>| (xxh3_128(&page[..last.end]) == checksum).then_some(());
    match page[0] {
        LEAF => {
            let value_ends = 4 + list_of_ends(key_width);
            let keys = items(page, count, key_width, 4, value_ends + list_of_ends(value_width))?;
            let values = items(page, count, value_width, value_ends, keys.last()?.end)?;
            ends_right(values.last()?)?;
            for (key, value) in keys.into_iter().zip(values) {
                entries.push((page[key].to_vec(), start + value.start as u64..start + value.end as u64));
            }
        }
        BRANCH => {
            let numbers = 8 + 16 * (count + 1);
            let key_ends = numbers + 8 * (count + 1);
            ends_right(items(page, count, key_width, key_ends, key_ends + list_of_ends(key_width))?.last()?)?;
            for nth in 0..=count {
                links.push(link(page, numbers + 8 * nth, 8 + 16 * nth)?);
            }
        }
        _ => return None,
    }
    Some(())
}

fn read(mut file: &File, range: Range<u64>) -> io::Result<Vec<u8>> {
    if range.end > file.metadata()?.len() {
        return Err(damaged("it is cut short"));
    }
    let length = usize::try_from(range.end - range.start).map_err(damaged)?;
    memory::check("this map", length).map_err(io::Error::other)?;
    let mut bytes = vec![0; length];
    file.seek(SeekFrom::Start(range.start))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

/// Reads the trees of one commit.
struct Walk<'a> {
    file: &'a File,
    /// The pages of a region's own header, and those that it has for data.
    region: [u64; 2],
    /// No page is in a commit twice, so no more can be read than the file has.
    bytes_left: u64,
}

impl Walk<'_> {
    /// A page's number holds its order in the top five bits, its region in 20 from bit 20, and its index below that.
    fn locate(&self, number: u64) -> Option<Range<u64>> {
        let order = number >> 59;
        let [header, data] = self.region;
        let index = number & (0xF_FFFF >> order);
        let pages_before = 1 + (number >> 20 & 0xF_FFFF) * (header + data) + header + (index << order);
        let start = pages_before.checked_mul(PAGE)?;
        Some(start..start.checked_add(PAGE << order)?)
    }

    fn entries(&mut self, tree: Tree) -> io::Result<Vec<Entry>> {
        let mut links = Vec::from_iter(tree.root);
        let mut entries = Vec::new();
        while let Some(Link { number, checksum }) = links.pop() {
            let range = self.locate(number).filter(|range| range.end - range.start <= self.bytes_left);
            let range = range.ok_or_else(|| damaged("a page is out of place"))?;
            self.bytes_left -= range.end - range.start;
            let page = read(self.file, range.clone())?;
            read_page(&page, range.start, checksum, tree.widths, &mut links, &mut entries)
                .ok_or_else(|| damaged(format!("the page at byte {} has the wrong checksum", range.start)))?;
        }
        Ok(entries)
    }

    /// The entries of each table of a list, by its name.
    fn tables(&mut self, list: Tree) -> io::Result<BTreeMap<Vec<u8>, Vec<Entry>>> {
        let mut tables = BTreeMap::new();
        for (name, definition) in self.entries(list)? {
            let tree = table(&read(self.file, definition)?).ok_or_else(|| damaged("a table is cut short"))?;
            tables.insert(name, self.entries(tree)?);
        }
        Ok(tables)
    }
}

impl RedbFile {
    /// Checks every page of the last commit.
    pub(super) fn open(file: File) -> io::Result<Self> {
        let header = read(&file, 0..SLOTS[1].end as u64)?;
        let flags = header[MAGIC.len()];
        let region = [16, 20].map(|at| whole(&header, at).unwrap_or_default() as u64);
        let length = file.metadata()?.len();
        let tables_of = |[user, system]: [Tree; 2]| {
            let mut walk = Walk { file: &file, region, bytes_left: length };
            walk.tables(system).and_then(|_| walk.tables(user))
        };
        let [primary, other] =
            [flags, !flags].map(|bits| commit(&header[SLOTS[usize::from(bits & SECOND_IS_PRIMARY)].clone()]));
        let (number, trees) = primary.ok_or_else(|| damaged("its header has the wrong checksum"))?;
        // The flags have no checksum. A later commit in the other slot is the last one, unless it was cut short.
        let mut tables = match other.filter(|other| other.0 > number).map(|other| tables_of(other.1)) {
            Some(later) if later.is_ok() || flags & WAS_LEFT_OPEN == 0 => later?,
            _ => tables_of(trees)?,
        };
        let mut take = |name: &str| tables.remove(name.as_bytes()).unwrap_or_default();
        let saved = take("saved");
        let mut world = take("world");
        take("drafts");
        let chunk = |(key, value): Entry| Some(([field(&key, 0)?, field(&key, 4)?].map(i32::from_le_bytes), value));
        let chunks = saved.into_iter().map(chunk).collect::<Option<_>>().filter(|_| tables.is_empty());
        let chunks = chunks.ok_or_else(|| io::Error::other("the file is not a Siltwater map"))?;
        Ok(Self { file, chunks, world: world.pop().map(|entry| entry.1) })
    }

    pub(super) fn chunks(&self) -> impl Iterator<Item = [i32; 2]> {
        self.chunks.keys().copied()
    }

    pub(super) fn get(&self, chunk: [i32; 2]) -> io::Result<Option<Vec<u8>>> {
        self.chunks.get(&chunk).map(|range| read(&self.file, range.clone())).transpose()
    }

    pub(super) fn world(&self) -> io::Result<Option<Vec<u8>>> {
        self.world.clone().map(|range| read(&self.file, range)).transpose()
    }
}
