//! The cells that a moves job reaches, in buffers that it [shares](super::schedule) with others.

use std::sync::atomic::{AtomicU8, Ordering};

use siltwater_kernels::cell::{Cell, Cells, Cover, Part, Particles, Phase, Place, SIDE, Vessels, phase_of};
use siltwater_kernels::simd::BLOCK;
use siltwater_kernels::solvers::moves::{MoveWindow, Own, REACH};

use crate::grid::{Buffer, CHUNK, Chunk, larger};

/// A chunk's back buffer with two cells of its running neighbours'.
pub(crate) struct Bordered<'a> {
    buffers: [Option<Reach<'a>>; 9],
    /// The middle one again, which nearly every access is to.
    own: Reach<'a>,
    particles: *mut Particles,
    origin: [i32; 2],
}

#[derive(Clone, Copy)]
struct Reach<'a> {
    buffer: *mut Buffer,
    cells: *mut Cells,
    cover: Option<&'a Cover>,
}

/// Reads or writes one cell of a buffer that `Bordered::find` returned.
macro_rules! owned {
    ($access:expr) => {
        // SAFETY: case 2 of the schedule. `find` has checked that the cell is this job's. The access goes through the raw
        // pointer to that one element, and no job changes the buffer's list of parts.
        unsafe { $access }
    };
}

impl<'a> Bordered<'a> {
    pub(super) fn new(chunks: [Option<&'a Chunk>; 9], origin: [i32; 2]) -> Self {
        let buffers = chunks.map(|chunk| {
            let chunk = chunk.filter(|chunk| chunk.activity.running)?;
            let buffer = chunk.back.pointer();
            Some(Reach { buffer, cells: owned!((*buffer).cells.as_ptr()), cover: chunk.cover.as_deref() })
        });
        let own = buffers[4].expect("moves are made in a running chunk");
        let particles = owned!(Cells::raw_particles(own.cells));
        assert!(!particles.is_null());
        Self { buffers, own, particles, origin }
    }

    #[inline(always)]
    fn find(&self, place: Place) -> Option<(Reach<'a>, usize)> {
        let [x, y] = place.map(|along| along as usize);
        let index = y % SIDE * SIDE + x % SIDE;
        if x | y < SIDE {
            return Some((self.own, index));
        }
        assert!(place.iter().all(|along| (-REACH..CHUNK + REACH).contains(along)));
        let [x, y] = place.map(|along| (along + CHUNK) as usize);
        Some((self.buffers[y / SIDE * 3 + x / SIDE]?, index))
    }

    #[inline(always)]
    fn reach(&self, place: Place) -> (Reach<'a>, usize) {
        self.find(place).expect("moves touch only running chunks")
    }

    #[inline(always)]
    fn cell(&self, place: Place) -> (*mut Cells, usize) {
        let (reach, index) = self.reach(place);
        (reach.cells, index)
    }

    /// The contact byte of a cell of the middle chunk.
    #[inline(always)]
    fn contact_at(&self, [x, y]: Place) -> *mut u8 {
        owned!(&raw mut (*self.particles).contact[y as usize % SIDE * SIDE + x as usize % SIDE])
    }

    /// Each liquid that the cell's chunk keeps apart, with a pointer to its fill in the cell.
    fn parts(&self, place: Place) -> impl Iterator<Item = (u8, *mut f32)> + use<> {
        let (Reach { buffer, .. }, index) = self.reach(place);
        let (first, count): (*mut Part, usize) = owned!(((*buffer).parts.as_ptr().cast_mut(), (*buffer).parts.len()));
        (0..count)
            .map(move |nth| owned!(((*first.add(nth)).material, &raw mut (*(*first.add(nth)).fill.as_ptr())[index])))
    }
}

impl MoveWindow for Bordered<'_> {
    fn origin(&self) -> [i32; 2] {
        self.origin
    }

    fn own(&mut self) -> Own<'_> {
        let Reach { buffer, cells, cover } = self.own;
        // SAFETY: case 2 of the schedule. Only the neighbours' jobs reach into this chunk, and none of them runs now.
        unsafe { Own { cells: &mut *cells, cover, dirty: &mut (*buffer).marks.dirty } }
    }

    #[inline(always)]
    fn contact(&self, place: Place) -> u8 {
        owned!(*self.contact_at(place))
    }

    #[inline(always)]
    fn set_contact(&mut self, place: Place, contact: u8) {
        owned!(*self.contact_at(place) = contact);
    }

    #[inline(always)]
    fn phase(&self, place: Place) -> Option<Phase> {
        let (Reach { cells, cover, .. }, index) = self.find(place)?;
        cover.is_none_or(|cover| cover.share[index] < Cover::BEARING).then(|| phase_of(owned!((*cells).phase[index])))
    }

    fn may_pour(&self, from: Place, to: Place) -> bool {
        let expected = owned!((*self.reach(to).0.buffer).expected);
        let (cells, index) = self.cell(from);
        expected.contains(owned!((*cells).material[index]))
            && self.parts(from).all(|(id, fill)| expected.contains(id) || owned!(*fill) == 0.0)
    }
}

impl Vessels for Bordered<'_> {
    fn change_part(&mut self, place: Place, material: u8, change: f32) {
        if let Some((_, fill)) = self.parts(place).find(|&(id, _)| id == material) {
            owned!(*fill += change);
        }
    }

    fn largest_part(&self, place: Place) -> Option<(u8, f32)> {
        self.parts(place).map(|(id, fill)| (id, owned!(*fill))).reduce(larger)
    }

    #[inline(always)]
    fn get(&self, place: Place) -> Cell {
        let (cells, index) = self.cell(place);
        owned!(Cells::read(cells, index))
    }

    #[inline(always)]
    fn set(&mut self, place: Place, cell: &Cell) {
        let (Reach { buffer, cells, .. }, index) = self.reach(place);
        owned!(Cells::write(cells, index, cell));
        let row = owned!(&raw mut (*buffer).marks.dirty.0[index / SIDE]);
        let block = 1 << (index % SIDE / BLOCK);
        if cells == self.own.cells {
            owned!(*row |= block);
        } else {
            // SAFETY: the job on the far side of that chunk may mark the same row, and does so in the same way.
            unsafe { AtomicU8::from_ptr(row) }.fetch_or(block, Ordering::Relaxed);
        }
    }
}
