//! The connected patches of each chunk's terrain. They are found when first asked for, and kept until it changes.

use std::sync::OnceLock;

use siltwater_kernels::cell::marks::{Bitmap, set_bits};
use siltwater_kernels::cell::{Place, SIDE};

use super::{CHUNK, ChunkId, ChunkRef, Grid};
use crate::Rect;

/// The steps to the chunks on the left and right, above and below. Opposite sides differ in the last bit.
const SIDES: [[i32; 2]; 4] = [[-1, 0], [1, 0], [0, -1], [0, 1]];

/// A chunk, and one of its patches.
pub(crate) type PatchId = (ChunkId, usize);

/// Cells of one chunk that are joined edge to edge.
#[derive(Default)]
pub(crate) struct Patch {
    pub(crate) cells: u32,
    /// Within the chunk.
    pub(super) bounds: Rect,
    /// It lies against a wall in its own chunk.
    is_anchored: bool,
    /// Its cells along each of the [`SIDES`].
    pub(super) borders: [u64; 4],
    /// Each of its runs of cells, as a row and the bits in it.
    pub(super) runs: Vec<(usize, u64)>,
}

pub(super) struct Patches {
    pub(super) all: Vec<Patch>,
    wall_borders: [u64; 4],
}

/// A chunk's patches, if they are known.
pub(super) type KnownPatches = OnceLock<Box<Patches>>;

fn add_to_borders(borders: &mut [u64; 4], y: usize, row: u64) {
    let own =
        [(row & 1) << y, (row >> (SIDE - 1)) << y, if y == 0 { row } else { 0 }, if y == SIDE - 1 { row } else { 0 }];
    borders.iter_mut().zip(own).for_each(|(border, own)| *border |= own);
}

fn root(parents: &mut [usize], mut run: usize) -> usize {
    while parents[run] != run {
        parents[run] = parents[parents[run]];
        run = parents[run];
    }
    run
}

/// The runs of cells in each row, and for each an earlier one that it is joined to, or itself.
fn joined_runs(cells: &Bitmap) -> (Vec<(usize, u64)>, Vec<usize>) {
    let count = cells.iter().map(|row| (row & !(row << 1)).count_ones() as usize).sum();
    let (mut runs, mut parents, mut above) =
        (Vec::<(usize, u64)>::with_capacity(count), Vec::with_capacity(count), 0..0);
    for (y, &row) in cells.iter().enumerate() {
        let first = runs.len();
        for (left, right) in set_bits(row & !(row << 1)).zip(set_bits(row & !(row >> 1))) {
            let bits = u64::MAX >> (SIDE - 1 - (right - left)) << left;
            parents.push(runs.len());
            for other in above.clone().filter(|&other| runs[other].1 & bits != 0) {
                let [a, b] = [other, runs.len()].map(|run| root(&mut parents, run));
                parents[a.max(b)] = a.min(b);
            }
            runs.push((y, bits));
        }
        above = first..runs.len();
    }
    (runs, parents)
}

impl Patches {
    pub(super) fn of([terrain, walls]: [Bitmap; 2]) -> Self {
        let (runs, mut parents) = joined_runs(&terrain);
        let (mut all, mut patch_of) = (Vec::<Patch>::new(), vec![0; runs.len()]);
        for (nth, &(y, bits)) in runs.iter().enumerate() {
            let area = Rect::new(bits.trailing_zeros() as i32, y as i32, bits.count_ones(), 1);
            let first = root(&mut parents, nth);
            if first == nth {
                patch_of[nth] = all.len();
                all.push(Patch { bounds: area, ..Patch::default() });
            }
            let (patch, wall_in) = (&mut all[patch_of[first]], |y: usize| walls.get(y).copied().unwrap_or(0));
            (patch.cells, patch.bounds) = (patch.cells + area.width, patch.bounds.joined(area));
            patch.is_anchored |=
                bits & (walls[y] << 1 | walls[y] >> 1 | wall_in(y.wrapping_sub(1)) | wall_in(y + 1)) != 0;
            add_to_borders(&mut patch.borders, y, bits);
            patch.runs.push((y, bits));
        }
        let mut wall_borders = [0; 4];
        walls.iter().enumerate().for_each(|(y, &row)| add_to_borders(&mut wall_borders, y, row));
        Self { all, wall_borders }
    }
}

impl Grid {
    fn patches(&self, id: ChunkId) -> Option<&Patches> {
        Some(match self.chunk(id).filter(|chunk| chunk.walls() > 0)? {
            ChunkRef::Live(chunk) => {
                chunk.patches.get_or_init(|| Box::new(Patches::of(chunk.cells().terrain_and_walls())))
            }
            ChunkRef::Packed(entry) => {
                entry.cells().patches.get_or_init(|| Box::new(Patches::of(entry.cells().cells.terrain_and_walls())))
            }
        })
    }

    pub(crate) fn patch(&self, (id, nth): PatchId) -> &Patch {
        &self.patches(id).expect("a patch has a chunk").all[nth]
    }

    /// The chunk on one side, unless the boundary wall is there.
    pub(super) fn beside(&self, id: ChunkId, side: usize) -> Option<ChunkId> {
        let (area, axis) = (self.area_of(id).clipped(self.interior), side / 2);
        let mut place = [area.x, area.y];
        place[axis] += if SIDES[side][axis] < 0 { -1 } else { [area.width, area.height][axis] as i32 };
        self.interior.contains(place).then(|| self.locate(place).0)
    }

    fn patches_along(&self, id: ChunkId, side: usize, border: u64) -> impl Iterator<Item = PatchId> {
        let all = self.patches(id).map_or(&[][..], |patches| &patches.all).iter().enumerate();
        all.filter(move |(_, patch)| patch.borders[side] & border != 0).map(move |(nth, _)| (id, nth))
    }

    /// The patches that a cut in a chunk may have set loose.
    pub(crate) fn patches_by(&self, id: ChunkId) -> impl Iterator<Item = PatchId> {
        let own = (0..self.patches(id).map_or(0, |patches| patches.all.len())).map(move |nth| (id, nth));
        own.chain(
            (0..4)
                .filter_map(move |side| Some(self.patches_along(self.beside(id, side)?, side ^ 1, u64::MAX)))
                .flatten(),
        )
    }

    /// The patches of other chunks that one is joined to.
    pub(crate) fn patches_joined_to(&self, patch: PatchId) -> impl Iterator<Item = PatchId> {
        let borders = self.patch(patch).borders.into_iter().enumerate().filter(|&(_, border)| border != 0);
        borders
            .filter_map(move |(side, border)| Some(self.patches_along(self.beside(patch.0, side)?, side ^ 1, border)))
            .flatten()
    }

    /// Whether a patch lies against a wall.
    pub(crate) fn is_anchored(&self, patch: PatchId) -> bool {
        let walls_on = |side: usize| match self.beside(patch.0, side) {
            Some(other) => self.patches(other).map_or(0, |patches| patches.wall_borders[side ^ 1]),
            None => u64::MAX,
        };
        let Patch { is_anchored, borders, .. } = self.patch(patch);
        *is_anchored || (0..4).any(|side| borders[side] != 0 && borders[side] & walls_on(side) != 0)
    }

    pub(crate) fn bounds_of_patch(&self, patch: PatchId) -> Rect {
        let (corner, own) = (self.area_of(patch.0), self.patch(patch).bounds);
        Rect { x: corner.x + own.x, y: corner.y + own.y, ..own }
    }

    pub(crate) fn cells_of_patch(&self, patch: PatchId) -> impl Iterator<Item = Place> {
        let corner = self.area_of(patch.0);
        self.patch(patch)
            .runs
            .iter()
            .flat_map(move |&(y, bits)| set_bits(bits).map(move |x| [corner.x + x as i32, corner.y + y as i32]))
    }

    /// Takes note that a chunk's fixed cells have changed, in a way that `loosens` terrain or not.
    #[inline]
    pub(super) fn note_fixed_change(&mut self, id: ChunkId, loosens: bool) {
        let chunk = self.allocate(id);
        chunk.patches.take();
        chunk.looks = None;
        if loosens && !std::mem::replace(&mut chunk.is_cut, true) {
            self.cuts.push(id);
        }
    }

    /// The chunks in `area` where terrain has been painted or fixed matter taken away since the last call.
    pub(crate) fn take_cuts(&mut self, area: Rect) -> Vec<ChunkId> {
        let is_near = |&id: &ChunkId| area.grown(CHUNK as u32 - 1).contains([self.area_of(id).x, self.area_of(id).y]);
        let (mut taken, left): (Vec<ChunkId>, Vec<ChunkId>) = self.cuts.iter().copied().partition(is_near);
        self.cuts = left;
        taken.sort_unstable();
        taken.dedup();
        taken.iter().for_each(|&id| self.chunks[id].iter_mut().for_each(|chunk| chunk.is_cut = false));
        taken
    }
}
