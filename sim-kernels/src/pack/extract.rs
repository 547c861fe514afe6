//! A quick copy of a chunk's cells.

use std::array::from_fn;
use std::ops::Range;

use wide::f32x8;

use super::{KIND_PLANES, Looks, cells_where, runs_of};
use crate::cell::{AREA, Cells, Nature, Part, PlaneList, SIDE, phase_of, stress};
use crate::lanes::BLOCK;
use crate::marks::{Bitmap, ChunkBlocks};
use crate::pages::Paged;

/// A run up to this long is copied with what follows it, since a fixed length needs no call.
const SHORT: usize = 16;

/// Each cell's phase and material, and all else of the movable cells.
pub struct Extract {
    pub(super) phases: Vec<u8>,
    pub(super) materials: Vec<u8>,
    pub(super) looks: Looks,
    /// The other planes, without those of particles if there is none.
    pub(super) planes: PlaneList<Vec<f32>, Vec<u8>>,
    pub(super) parts: Vec<(u8, Vec<f32>)>,
}

fn gather<T: Copy>(plane: &[T], runs: &[Range<usize>], count: usize) -> Vec<T> {
    let mut values = Vec::with_capacity(count + SHORT);
    for run in runs {
        let end = values.len() + run.len();
        match plane[run.start..].first_chunk::<SHORT>().filter(|_| run.len() <= SHORT) {
            Some(enough) => values.extend_from_slice(enough),
            None => values.extend_from_slice(&plane[run.clone()]),
        }
        values.truncate(end);
    }
    values
}

/// Clears some blocks, and then writes the runs. No values stand for zeros.
fn scatter<T: Copy + Default>(plane: &mut [T], cleared: &ChunkBlocks, runs: &[Range<usize>], values: Option<&Vec<T>>) {
    cleared.firsts().for_each(|first| plane[first..first + BLOCK].fill(T::default()));
    let mut done = 0;
    for run in runs {
        match values {
            Some(values) => plane[run.clone()].copy_from_slice(&values[done..done + run.len()]),
            None => plane[run.clone()].fill(T::default()),
        }
        done += run.len();
    }
}

impl Extract {
    /// `looks` are those of `cells`.
    pub fn of(cells: &Cells, parts: &[Part], looks: Looks) -> Self {
        let runs = runs_of(&cells_where(&cells.phase, |row| row.is_movable()));
        let count = runs.iter().map(Range::len).sum();
        let all = cells.planes(cells_where(&cells.phase, |row| row.is_particle()) != [0; SIDE]);
        Self {
            phases: cells.phase[..AREA].to_vec(),
            materials: cells.material[..AREA].to_vec(),
            looks,
            planes: PlaneList {
                numbers: all.numbers.iter().map(|plane| gather(&plane[..], &runs, count)).collect(),
                bytes: all.bytes[KIND_PLANES..].iter().map(|plane| gather(&plane[..], &runs, count)).collect(),
            },
            parts: parts.iter().map(|part| (part.material, gather(&part.fill[..], &runs, count))).collect(),
        }
    }

    /// Those of its terrain.
    pub fn looks(&self) -> &Looks {
        &self.looks
    }

    /// Makes any cells these, and returns the blocks that it has written. `looks` are theirs, if they are known.
    pub fn restore(&self, cells: &mut Cells, parts: &mut Vec<Part>, looks: Option<&Looks>) -> ChunkBlocks {
        let movable = cells_where(&self.phases, |row| row.is_movable());
        let stale = match looks.filter(|looks| looks.are_shared_with(&self.looks)) {
            Some(_) => self.blocks_unlike(cells),
            None => ChunkBlocks::ALL,
        };
        let (cleared, runs) = (stale & ChunkBlocks::of::<f32x8>(&movable.map(|row| !row)), runs_of(&movable));
        cells.phase[..AREA].copy_from_slice(&self.phases);
        cells.material[..AREA].copy_from_slice(&self.materials);
        if cells_where(&self.phases, |row| row.is_particle()) != [0; SIDE] {
            cells.expect_particles(true);
        }
        let PlaneList { numbers, bytes } = cells.planes_mut();
        for (nth, plane) in numbers.into_iter().enumerate() {
            scatter(plane, &cleared, &runs, self.planes.numbers.get(nth));
        }
        for (nth, plane) in bytes.into_iter().skip(KIND_PLANES).enumerate() {
            scatter(plane, &cleared, &runs, self.planes.bytes.get(nth));
        }
        if !parts.iter().map(|part| part.material).eq(self.parts.iter().map(|part| part.0)) {
            *parts = self.parts.iter().map(|&(material, _)| Part { material, fill: Paged::default() }).collect();
        }
        for (part, (_, fills)) in parts.iter_mut().zip(&self.parts) {
            scatter(&mut part.fill[..], &cleared, &runs, Some(fills));
        }
        self.restore_fixed(cells, &cleared);
        stale | ChunkBlocks::of::<f32x8>(&movable)
    }

    /// Where `cells` have movable matter, or another material.
    fn blocks_unlike(&self, cells: &Cells) -> ChunkBlocks {
        let mut blocks = ChunkBlocks::of::<f32x8>(&cells_where(&cells.phase, |row| row.is_movable()));
        for (own, other) in [(&self.materials, &cells.material), (&self.phases, &cells.phase)] {
            let pairs = own.as_chunks::<BLOCK>().0.iter().zip(other.as_chunks::<BLOCK>().0).enumerate();
            pairs.filter(|(_, (own, other))| own != other).for_each(|(nth, _)| blocks.insert(nth * BLOCK));
        }
        blocks
    }

    fn restore_fixed(&self, cells: &mut Cells, blocks: &ChunkBlocks) {
        let has_looks = !self.looks.bytes().is_empty();
        for first in blocks.firsts() {
            let (phases, fills) = (&self.phases[first..first + BLOCK], &mut cells.fill[first..first + BLOCK]);
            let fixed: [f32; BLOCK] = from_fn(|lane| if phase_of(phases[lane]).is_fixed() { 1.0 } else { fills[lane] });
            fills.copy_from_slice(&fixed);
            for index in (first..first + BLOCK).filter(|&index| has_looks && phase_of(self.phases[index]).is_terrain())
            {
                cells.stress[stress::LOOK][index] = self.looks.get(index);
            }
        }
    }

    pub(super) fn movable(&self) -> Bitmap {
        cells_where(&self.phases, |row| row.is_movable())
    }
}
