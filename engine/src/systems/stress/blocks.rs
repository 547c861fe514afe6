//! Cuts terrain into blocks that may count as rigid: large ones in bulk, and small ones where it is thin or notched.

use std::ops::Range;

use glam::DVec2;
use siltwater_kernels::cell::SIDE;
use siltwater_kernels::cell::marks::{Bitmap, set_bits};

use crate::grid::bitmap::{joined_to, runs_in};

/// The sides of the smallest block, and of the largest that need not be full.
const SIDES: [usize; 2] = [4, 16];

/// Cells that are joined, within a square of a chunk.
pub(super) struct Shape {
    pub(super) cells: Bitmap,
    pub(super) rows: Range<usize>,
}

impl Shape {
    /// Its cells, and their middle within the chunk.
    pub(super) fn moments(&self) -> (f64, DVec2) {
        let (mut count, mut sum) = (0, [0; 2]);
        for y in self.rows.clone() {
            for (first, last) in runs_in(self.cells[y]) {
                let length = last + 1 - first;
                (count, sum) = (count + length, [sum[0] + length * (first + last + 1), sum[1] + length * (2 * y + 1)]);
            }
        }
        (count as f64, DVec2::from(sum.map(|sum| sum as f64)) / (2 * count) as f64)
    }

    /// Those of a row that have none of its own on one side: left, right, above or below.
    pub(super) fn rim(&self, y: usize, side: usize) -> u64 {
        let row = |y: usize| self.cells.get(y).copied().unwrap_or_default();
        row(y) & ![row(y) << 1, row(y) >> 1, row(y.wrapping_sub(1)), row(y + 1)][side]
    }

    /// Whether it has no notch, and is thin only at its tips.
    fn is_stout(&self) -> bool {
        let (rows, side) = (&self.cells[self.rows.clone()], self.rows.len());
        let columns = rows.iter().fold(0, |any, row| any | row);
        let tops: u32 = self.rows.clone().map(|y| self.rim(y, 2).count_ones()).sum();
        let is_thin = |length: &usize| (1..side / 2).contains(length);
        let height = |x: usize| rows.iter().filter(|&row| row >> x & 1 != 0).count();
        tops == columns.count_ones()
            && self.rows.clone().all(|y| self.rim(y, 0).count_ones() <= 1)
            && rows.iter().map(|row| row.count_ones() as usize).filter(is_thin).count() <= side / 4
            && set_bits(columns).map(height).filter(is_thin).count() <= side / 4
    }
}

/// Adds the blocks of those of some cells that lie in a square, by its first cell and its side.
pub(super) fn cut(cells: &Bitmap, [x, y]: [usize; 2], side: usize, blocks: &mut Vec<Shape>) {
    let (columns, rows) = (u64::MAX >> (SIDE - side) << x, y..y + side);
    if cells[rows.clone()].iter().all(|row| row & columns == 0) {
        return;
    }
    let mut left = [0; SIDE];
    rows.clone().for_each(|y| left[y] = cells[y] & columns);
    let quarter = |cells: &Bitmap, blocks: &mut Vec<Shape>| {
        (0..4).for_each(|nth| cut(cells, [x + nth % 2 * side / 2, y + nth / 2 * side / 2], side / 2, blocks));
    };
    if left[rows.clone()].iter().all(|&row| row == columns) {
        return blocks.push(Shape { cells: left, rows });
    } else if side > SIDES[1] {
        return quarter(cells, blocks);
    }
    while let Some(first) = rows.clone().find(|&y| left[y] != 0) {
        let cells = joined_to(&left, first * SIDE + left[first].trailing_zeros() as usize);
        rows.clone().for_each(|y| left[y] &= !cells[y]);
        let part = Shape { cells, rows: rows.clone() };
        if side == SIDES[0] || part.is_stout() { blocks.push(part) } else { quarter(&cells, blocks) }
    }
}
