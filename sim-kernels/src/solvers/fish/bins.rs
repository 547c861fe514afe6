//! The broad phase: a uniform grid, filled by counting sort.
//!
//! The grid wraps round a table whose size follows the number of fish, so its cost ignores the size of the world.
//! Far fish may share a bin; they only fail the test of distance.

use std::ops::Range;

use glam::Vec2;

use super::school::School;
use super::shoal::{Batch, Shoal, plane};
use crate::simd::{BLOCK, Pair, Real, Simd, WHOLE};

/// In a crowd a fish looks at so many blocks at a time, spread evenly over its bins, until it has met enough others.
const SAMPLED_BLOCKS: usize = 12;
const ENOUGH_MET: u32 = 64;

/// The fish in the order of their bins.
#[derive(Default)]
pub struct Bins {
    /// For each place in that order, the fish's place in the shoal.
    pub(super) order: Vec<u32>,
    /// Where each bin starts in the order, and where the last ends.
    starts: Vec<u32>,
    keys: Vec<u32>,
    per_cell: f32,
    displacement: u32,
    mask: u32,
}

impl Bins {
    /// A bin is as wide as the furthest that two fish can touch or see each other.
    pub fn sort(&mut self, shoal: &Shoal, schools: &[School], world_width: u32) {
        let count = shoal.ids.len();
        // Positive floats order as their bits do, and this way the search is vectorised.
        let largest =
            f32::from_bits(shoal.numbers[plane::RADIUS].iter().map(|radius| radius.to_bits()).max().unwrap_or(0));
        // The margin keeps rounding from putting two touching fish two bins apart.
        self.per_cell = 1.0 / (schools.iter().map(School::watch).fold(2.0 * largest, f32::max) + 0.01);
        let table = (count as u32).next_power_of_two().max(16);
        self.mask = table - 1;
        self.displacement = ((world_width as f32 * self.per_cell) as u32 + 3).min(table / 4 + 1);

        let mut keys = std::mem::take(&mut self.keys);
        let points = shoal.numbers[plane::POSITION].iter().zip(&shoal.numbers[plane::POSITION + 1]);
        keys.clear();
        keys.extend(points.map(|(&x, &y)| self.key(Vec2::new(x, y))));
        self.starts.clear();
        self.starts.resize(table as usize + 1, 0);
        keys.iter().for_each(|&key| self.starts[key as usize] += 1);
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        self.order.resize(count, 0);
        for (nth, &key) in keys.iter().enumerate().rev() {
            self.starts[key as usize] -= 1;
            self.order[self.starts[key as usize] as usize] = nth as u32;
        }
        self.keys = keys;
    }

    #[inline(always)]
    fn key(&self, point: Vec2) -> u32 {
        let [column, row] = (point * self.per_cell + WHOLE).to_array().map(|along| along.to_bits() & 0x7F_FFFF);
        row.wrapping_mul(self.displacement).wrapping_add(column) & self.mask
    }

    /// The fish in three bins of a row: one run, or two where the table wraps.
    #[inline(always)]
    fn runs(&self, first_bin: u32) -> [Range<usize>; 2] {
        let first = (first_bin & self.mask) as usize;
        let table = self.mask as usize + 1;
        let wrapped = if first + 3 > table { self.starts[first + 3 - table] as usize } else { 0 };
        [self.starts[first] as usize..self.starts[(first + 3).min(table)] as usize, 0..wrapped]
    }

    /// Calls `visit` with each other fish of `sorted` that overlaps fish `nth` or lies within `sight` of it, or in a
    /// crowd with a sample of them.
    #[inline(always)]
    pub(super) fn neighbours<L: Simd>(&self, sorted: &Shoal, nth: usize, sight: f32, mut visit: impl FnMut(usize)) {
        let corner = self.key(sorted.vector(plane::POSITION, nth)).wrapping_sub(self.displacement + 1);
        let rows = [
            self.runs(corner),
            self.runs(corner.wrapping_add(self.displacement)),
            self.runs(corner.wrapping_add(2 * self.displacement)),
        ];
        // Most fish meet nobody, and most runs fit a block: that case takes one branch.
        let firsts = [
            hits::<L>(sorted, nth, sight, &rows[0][0]),
            hits::<L>(sorted, nth, sight, &rows[1][0]),
            hits::<L>(sorted, nth, sight, &rows[2][0]),
        ];
        let is_long = |[run, wrapped]: &[Range<usize>; 2]| (run.len() > BLOCK) | (wrapped.end > 0);
        if (firsts[0] | firsts[1] | firsts[2] == 0) & !(is_long(&rows[0]) | is_long(&rows[1]) | is_long(&rows[2])) {
            return;
        }
        let runs = rows.as_flattened();
        let rounds = runs.iter().map(Range::len).sum::<usize>().div_ceil(SAMPLED_BLOCKS * BLOCK);
        let mut met = 0;
        for round in nth..nth + rounds {
            // The runs count as one row of blocks, of which a round takes one in `rounds`.
            let mut skipped = if rounds > 1 { round % rounds * BLOCK } else { 0 };
            for run in runs {
                let mut first = run.start + skipped;
                while first < run.end {
                    let mut hits = hits::<L>(sorted, nth, sight, &(first..run.end));
                    met += hits.count_ones();
                    while hits != 0 {
                        visit(first + hits.trailing_zeros() as usize);
                        hits &= hits - 1;
                    }
                    first += rounds * BLOCK;
                }
                skipped = first - (run.start + run.len().next_multiple_of(BLOCK));
            }
            if met >= ENOUGH_MET {
                break;
            }
        }
    }
}

/// A bit for each of the first block of `run` that fish `nth` overlaps or sees.
#[inline(always)]
fn hits<L: Simd>(sorted: &Shoal, nth: usize, sight: f32, run: &Range<usize>) -> u32 {
    let point = sorted.vector(plane::POSITION, nth);
    let radius = sorted.numbers[plane::RADIUS][nth];
    let block = |plane: usize| &sorted.numbers[plane][run.start..run.start + BLOCK];
    let xs = block(plane::POSITION);
    let ys = block(plane::POSITION + 1);
    let radii = block(plane::RADIUS);
    let mut hits = 0;
    for lane in (0..BLOCK).step_by(L::WIDTH) {
        let apart = Pair([Real::<L>::load(&xs[lane..]), Real::load(&ys[lane..])]) - Pair::splat(point.into());
        let reach = (Real::<L>::load(&radii[lane..]) + radius).max(sight);
        hits |= apart.dot(apart).lt(reach * reach).bits() << lane;
    }
    hits & ((1 << run.len().min(BLOCK)) - 1) & !(1 << nth.wrapping_sub(run.start).min(BLOCK))
}

impl Batch<'_> {
    /// Copies its fish out of `shoal`, in the order of the bins.
    pub fn gather(&mut self, shoal: &Shoal, bins: &Bins) {
        fn pick<T: Copy>(to: &mut [T], from: &[T], order: &[u32]) {
            to.iter_mut().zip(order).for_each(|(to, &nth)| *to = from[nth as usize]);
        }
        let order = &bins.order[self.first..self.first + self.ids.len()];
        self.numbers.iter_mut().zip(&shoal.numbers).for_each(|(to, from)| pick(to, from, order));
        pick(self.ids, &shoal.ids, order);
        pick(self.schools, &shoal.schools, order);
        pick(self.states, &shoal.states, order);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Dice;
    use crate::solvers::fish::FishState;

    #[test]
    fn the_bins_find_exactly_the_pairs_that_all_pairs_finds() {
        for (seed, count, side, largest) in
            [(1, 2, 3.0, 2.0), (2, 9, 12.0, 2.0), (3, 900, 120.0, 2.0), (4, 700, 300.0, 30.0), (5, 3000, 9000.0, 32.0)]
        {
            let (mut shoal, mut sorted, mut bins) = (Shoal::default(), Shoal::default(), Bins::default());
            for id in 0..count {
                let [x, y, size] = [0, 1, 2].map(|key| Dice::new(seed, id).with(key).unit());
                let numbers = [x * side, y * side, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.1 + size.powi(3) * largest];
                shoal.push(numbers, id as u32, 0, FishState::Swimming);
            }
            bins.sort(&shoal, &[], side as u32);
            sorted.resize(count as usize);
            sorted.batches().for_each(|mut batch| batch.gather(&shoal, &bins));
            let radii = &sorted.numbers[plane::RADIUS];
            let overlap = |a: usize, b: usize| {
                sorted.vector(plane::POSITION, a).distance_squared(sorted.vector(plane::POSITION, b))
                    < (radii[a] + radii[b]).powi(2)
            };
            let mut pairs = 0;
            for a in 0..count as usize {
                let mut found = Vec::new();
                bins.neighbours::<wide::f32x8>(&sorted, a, 0.0, |b| found.push(b));
                found.sort_unstable();
                assert_eq!(found, Vec::from_iter((0..count as usize).filter(|&b| a != b && overlap(a, b))));
                pairs += found.len();
            }
            assert!(pairs > 0 || count < 10);
        }
    }
}
