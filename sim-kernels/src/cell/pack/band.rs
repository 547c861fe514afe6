//! A quick copy of eight rows of a chunk.

use std::ops::Range;

use bytemuck::Pod;
use smallvec::SmallVec;
use wide::f32x8;

use super::looks::Looks;
use super::{KIND_PLANES, rows_where, runs_of};
use crate::cell::marks::set_bits;
use crate::cell::phase::{Nature, phase_of};
use crate::cell::planar::{Bytes, Floats, PlaneList};
use crate::cell::planes::Cell;
use crate::cell::{SIDE, stress};
use crate::simd::{BLOCK, Simd};

pub(super) const ROWS: usize = 8;
pub(super) const CELLS: usize = ROWS * SIDE;
/// A run up to this long is copied with what follows it, since a fixed length needs no call.
const SHORT: usize = 16;

/// The values of some cells, plane after plane. A plane has one value for all, or one for each, or none for zeros.
pub(super) struct Values<T> {
    all: Vec<T>,
    ends: SmallVec<[u32; 12]>,
}

/// What a plane holds.
pub(super) trait Value: Pod {
    fn bits(self) -> u32;
}

impl Value for f32 {
    fn bits(self) -> u32 {
        self.to_bits()
    }
}

impl Value for u8 {
    fn bits(self) -> u32 {
        self.into()
    }
}

fn is_uniform<T: Value>(plane: &[T], runs: &[Range<usize>]) -> bool {
    let first = plane[runs[0].start].bits();
    let last = plane[runs[runs.len() - 1].end - 1].bits();
    let is_like_first = |values: &[T]| values.iter().fold(0, |any, value| any | (value.bits() ^ first)) == 0;
    first == last && runs.iter().all(|run| plane[run.clone()].chunks(2 * SIDE).all(is_like_first))
}

impl<T: Value> Values<T> {
    /// An empty plane stands for zeros.
    pub(super) fn gather<'a>(planes: impl Iterator<Item = &'a [T]> + Clone, runs: &[Range<usize>]) -> Self {
        let count = runs.iter().map(Range::len).sum::<usize>();
        let mut end = 0;
        let ends: SmallVec<[u32; 12]> = SmallVec::from_iter(planes.clone().take_while(|_| count > 0).map(|plane| {
            end += if plane.is_empty() {
                0
            } else if is_uniform(plane, runs) {
                1
            } else {
                count
            };
            end as u32
        }));
        let mut all = Vec::with_capacity(if count > 0 { end + SHORT } else { 0 });
        for (plane, &end) in planes.zip(ends.iter()) {
            if end as usize - all.len() < count {
                all.extend(plane.get(runs[0].start));
                continue;
            }
            for run in runs {
                let end = all.len() + run.len();
                match plane[run.start..].first_chunk::<SHORT>().filter(|_| run.len() <= SHORT) {
                    Some(enough) => all.extend_from_slice(enough),
                    None => all.extend_from_slice(&plane[run.clone()]),
                }
                all.truncate(end);
            }
        }
        Self { all, ends }
    }

    /// Writes one plane into the runs.
    pub(super) fn scatter(&self, nth: usize, plane: &mut [T], runs: &[Range<usize>]) {
        let start = nth.checked_sub(1).and_then(|before| self.ends.get(before)).map_or(0, |&end| end as usize);
        let values = self.ends.get(nth).map_or(&[][..], |&end| &self.all[start..end as usize]);
        let mut done = 0;
        for run in runs {
            match values {
                [] | [_] => plane[run.clone()].fill(values.first().copied().unwrap_or_else(T::zeroed)),
                _ => plane[run.clone()].copy_from_slice(&values[done..done + run.len()]),
            }
            done += run.len();
        }
    }
}

/// Each cell's phase and material, and all else of the movable cells.
pub(super) struct Band {
    pub(super) phases: [u8; CELLS],
    pub(super) materials: [u8; CELLS],
    /// The planes of numbers, and after them the liquids that are kept apart.
    pub(super) numbers: Values<f32>,
    pub(super) bytes: Values<u8>,
}

/// A bit for each block that has any of some cells.
fn blocks_of(rows: [u64; ROWS]) -> u64 {
    f32x8::bytes_with(&bytemuck::cast(rows.map(u64::to_le_bytes)), u8::MAX)
}

fn movable(phases: &[u8]) -> [u64; ROWS] {
    rows_where(phases, |row| row.is_movable())
}

impl Band {
    /// The one from cell `first` on. `planes` are all, and then the liquids that are kept apart.
    pub(super) fn of(planes: &PlaneList<&Floats, &Bytes>, first: usize) -> Self {
        let kinds = |nth: usize| *planes.bytes[nth][first..].first_chunk().expect("a band lies in its chunk");
        let (phases, materials) = (kinds(0), kinds(1));
        let runs = runs_of(&movable(&phases));
        let has_particles = rows_where(&phases, |row| row.is_particle()) != [0; ROWS];
        let [numbers, bytes] = [Cell::COMMON[0]..Cell::NUMBERS, Cell::COMMON[1]..Cell::BYTES];
        let numbers = planes
            .numbers
            .iter()
            .enumerate()
            .map(|(nth, plane)| if has_particles || !numbers.contains(&nth) { &plane[first..] } else { &[] });
        let bytes = planes
            .bytes
            .iter()
            .enumerate()
            .map(|(nth, plane)| if has_particles || !bytes.contains(&nth) { &plane[first..] } else { &[] });
        Self {
            phases,
            materials,
            numbers: Values::gather(numbers, &runs),
            bytes: Values::gather(bytes.skip(KIND_PLANES), &runs),
        }
    }

    /// How many of its cells are movable.
    pub(super) fn count(&self) -> usize {
        movable(&self.phases).iter().map(|row| row.count_ones() as usize).sum()
    }

    /// Writes it back, and returns a bit for each block that it has written. `planes` have so many of numbers before the
    /// liquids. Unless it `has_same_looks`, all terrain is written.
    pub(super) fn restore(
        &self,
        (planes, own_numbers): (&mut PlaneList<&mut Floats, &mut Bytes>, usize),
        first: usize,
        (looks, has_same_looks): (&Looks, bool),
    ) -> u64 {
        let cells = movable(&self.phases);
        let span = first..first + CELLS;
        let mut stale = if has_same_looks { blocks_of(movable(&planes.bytes[0][first..])) } else { u64::MAX };
        for (own, plane) in [&self.phases, &self.materials].into_iter().zip(&mut planes.bytes) {
            let pairs = own.as_chunks::<BLOCK>().0.iter().zip(plane[span.clone()].as_chunks::<BLOCK>().0).enumerate();
            stale |= pairs.fold(0, |blocks, (nth, (own, other))| blocks | u64::from(own != other) << nth);
            plane[span.clone()].copy_from_slice(own);
        }
        let cleared = stale & blocks_of(cells.map(|row| !row));
        let runs = runs_of(&cells);
        for (nth, plane) in planes.numbers.iter_mut().enumerate() {
            set_bits(cleared).for_each(|block| plane[first + block * BLOCK..][..BLOCK].fill(0.0));
            let nth = if nth < own_numbers { nth } else { nth - own_numbers + Cell::NUMBERS };
            self.numbers.scatter(nth, &mut plane[first..], &runs);
        }
        for (nth, plane) in planes.bytes[KIND_PLANES..].iter_mut().enumerate() {
            set_bits(cleared).for_each(|block| plane[first + block * BLOCK..][..BLOCK].fill(0));
            self.bytes.scatter(nth, &mut plane[first..], &runs);
        }
        let has_looks = !looks.bytes().is_empty();
        for block in set_bits(cleared) {
            let phases = &self.phases[block * BLOCK..][..BLOCK];
            let start = first + block * BLOCK;
            for (fill, &phase) in planes.numbers[FILL][start..start + BLOCK].iter_mut().zip(phases) {
                *fill = if phase_of(phase).is_fixed() { 1.0 } else { *fill };
            }
            for (index, _) in (start..).zip(phases).filter(|&(_, &phase)| has_looks && phase_of(phase).is_terrain()) {
                planes.numbers[LOOK][index] = looks.get(index);
            }
        }
        stale | blocks_of(cells)
    }
}

/// The places among the planes of numbers of the two that fixed matter has.
const FILL: usize = 0;
const LOOK: usize = Cell::COMMON[0] - 2 + stress::LOOK;
