//! A chunk's cells without their planes.
//!
//! Air and fixed matter follow from their material, so only movable cells need numbers. An [`Extract`] holds those as
//! they are, and is quick to take. [`Packed`] holds them in as few bits as they need. Neither changes a bit of any cell.

mod band;
mod digest;
mod extract;
mod looks;
mod numbers;
mod packed;

use std::array::from_fn;
use std::marker::PhantomData;
use std::ops::Range;

use smallvec::SmallVec;
use wide::f32x8;

use super::SIDE;
use super::marks::{Bitmap, set_bits};
use super::phase::PhaseRow;
pub use digest::digest;
pub use extract::{Bands, Earlier, Extract};
pub use looks::Looks;
pub use numbers::Numbers;
pub use packed::Packed;

/// The first planes of bytes, phase and material, which are kept for every cell.
const KIND_PLANES: usize = 2;

/// The cells that answer yes, in the first rows of a plane of phases.
fn rows_where<const ROWS: usize>(phases: &[u8], question: impl Fn(PhaseRow<f32x8>) -> u64) -> [u64; ROWS] {
    from_fn(|y| question(PhaseRow(&phases.as_chunks().0[y], PhantomData)))
}

/// The cells of a whole plane of phases for which `question` holds.
fn cells_where(phases: &[u8], question: impl Fn(PhaseRow<f32x8>) -> u64) -> Bitmap {
    rows_where(phases, question)
}

/// The indices of some cells, as runs. One may go on in the next row.
fn runs_of(cells: &[u64]) -> SmallVec<[Range<usize>; 16]> {
    let most = cells.iter().map(|row| (row & !(row << 1)).count_ones() as usize).sum();
    let mut runs: SmallVec<[Range<usize>; 16]> = SmallVec::with_capacity(most);
    for (y, &row) in cells.iter().enumerate() {
        for (left, right) in set_bits(row & !(row << 1)).zip(set_bits(row & !(row >> 1))) {
            match runs.last_mut().filter(|last| last.end == y * SIDE + left) {
                Some(last) => last.end = y * SIDE + right + 1,
                None => runs.push(y * SIDE + left..y * SIDE + right + 1),
            }
        }
    }
    runs
}
