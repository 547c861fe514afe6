//! Connected-component labelling of each chunk's terrain, by union-find over runs. Its *patches* are cached until it changes.

use std::sync::OnceLock;

use siltwater_kernels::cell::SIDE;
use siltwater_kernels::cell::marks::Bitmap;

use super::ChunkId;
use super::bitmap::runs_in;
use crate::base::disjoint_sets::DisjointSets;
use crate::base::shape::Rect;

/// The steps to the chunks on the left and right, above and below. Opposite sides differ in the last bit.
pub(super) const SIDES: [[i32; 2]; 4] = [[-1, 0], [1, 0], [0, -1], [0, 1]];

/// A chunk, and one of its patches.
pub(crate) type PatchId = (ChunkId, usize);

/// Cells of one chunk that are joined edge to edge.
#[derive(Default)]
pub(crate) struct Patch {
    pub(crate) cells: u32,
    /// Within the chunk.
    pub(crate) bounds: Rect,
    /// It lies against a wall in its own chunk.
    pub(super) is_anchored: bool,
    /// Its cells along each of the [`SIDES`].
    pub(crate) borders: [u64; 4],
    /// Each of its runs of cells, as a row and the bits in it.
    pub(crate) runs: Vec<(usize, u64)>,
}

#[derive(Default)]
pub(super) struct Patches {
    pub(super) all: Vec<Patch>,
    pub(super) wall_borders: [u64; 4],
}

/// A chunk's patches, if they are known.
pub(super) type KnownPatches = OnceLock<Box<Patches>>;

fn add_to_borders(borders: &mut [u64; 4], y: usize, row: u64) {
    let own =
        [(row & 1) << y, (row >> (SIDE - 1)) << y, if y == 0 { row } else { 0 }, if y == SIDE - 1 { row } else { 0 }];
    borders.iter_mut().zip(own).for_each(|(border, own)| *border |= own);
}

/// Working memory. It also keeps that of the patches which it has replaced.
#[derive(Default)]
pub(super) struct Labeller {
    runs: Vec<(usize, u64)>,
    joined: DisjointSets,
    patch_of: Vec<usize>,
    spare: Vec<Vec<(usize, u64)>>,
}

/// Lists the runs of cells in each row, and joins those that touch.
fn join_runs(cells: &Bitmap, runs: &mut Vec<(usize, u64)>, joined: &mut DisjointSets) {
    let count = cells.iter().map(|row| (row & !(row << 1)).count_ones() as usize).sum();
    runs.clear();
    runs.reserve(count);
    joined.reset(count);
    let mut above = 0..0;
    for (y, &row) in cells.iter().enumerate() {
        let first = runs.len();
        for (left, right) in runs_in(row) {
            let bits = u64::MAX >> (SIDE - 1 - (right - left)) << left;
            for other in above.clone().filter(|&other| runs[other].1 & bits != 0) {
                joined.join(other, runs.len());
            }
            runs.push((y, bits));
        }
        above = first..runs.len();
    }
}

impl Patches {
    pub(super) fn of(cells: [Bitmap; 2]) -> Self {
        let mut patches = Self::default();
        Labeller::default().label(cells, &mut patches);
        patches
    }
}

impl Labeller {
    pub(super) fn label(&mut self, [terrain, walls]: [Bitmap; 2], Patches { all, wall_borders }: &mut Patches) {
        let Self { runs, joined, patch_of, spare } = self;
        spare.extend(all.drain(..).rev().map(|patch| patch.runs));
        join_runs(&terrain, runs, joined);
        patch_of.resize(runs.len(), 0);
        for (nth, &(y, bits)) in runs.iter().enumerate() {
            let area = Rect::new(bits.trailing_zeros() as i32, y as i32, bits.count_ones(), 1);
            let first = joined.first(nth);
            if first == nth {
                patch_of[nth] = all.len();
                let mut runs = spare.pop().unwrap_or_default();
                runs.clear();
                all.push(Patch { bounds: area, runs, ..Patch::default() });
            }
            let patch = &mut all[patch_of[first]];
            let wall_in = |y: usize| walls.get(y).copied().unwrap_or(0);
            (patch.cells, patch.bounds) = (patch.cells + area.width, patch.bounds.joined(area));
            patch.is_anchored |=
                bits & (walls[y] << 1 | walls[y] >> 1 | wall_in(y.wrapping_sub(1)) | wall_in(y + 1)) != 0;
            add_to_borders(&mut patch.borders, y, bits);
            patch.runs.push((y, bits));
        }
        *wall_borders = [0; 4];
        walls.iter().enumerate().for_each(|(y, &row)| add_to_borders(wall_borders, y, row));
    }
}
