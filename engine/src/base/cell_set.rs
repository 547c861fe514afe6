//! A set of the cells in a rectangle, with a bit for each.

use siltwater_kernels::cell::Place;
use siltwater_kernels::cell::marks::set_bits;

use super::shape::Rect;

/// Some cells of a rectangle.
pub(crate) struct CellSet {
    area: Rect,
    words_in_row: usize,
    words: Vec<u64>,
}

impl CellSet {
    pub(crate) fn new(area: Rect) -> Self {
        let words_in_row = area.width.div_ceil(64) as usize;
        Self { area, words_in_row, words: vec![0; words_in_row * area.height as usize] }
    }

    #[inline]
    fn bit(&self, place: Place) -> Option<(usize, u64)> {
        let [x, y] = [place[0].wrapping_sub(self.area.x) as usize, place[1].wrapping_sub(self.area.y) as usize];
        self.area.contains(place).then(|| (y * self.words_in_row + x / 64, 1 << (x % 64)))
    }

    #[inline]
    pub(crate) fn contains(&self, place: Place) -> bool {
        self.bit(place).is_some_and(|(word, bit)| self.words[word] & bit != 0)
    }

    pub(crate) fn insert(&mut self, place: Place) {
        self.bit(place).into_iter().for_each(|(word, bit)| self.words[word] |= bit);
    }

    /// Row by row.
    /// Says whether it was there.
    pub(crate) fn remove(&mut self, place: Place) -> bool {
        let was_there = self.contains(place);
        self.bit(place).into_iter().for_each(|(word, bit)| self.words[word] &= !bit);
        was_there
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Place> {
        self.words.iter().enumerate().flat_map(move |(nth, &word)| {
            let [x, y] = [nth % self.words_in_row * 64, nth / self.words_in_row].map(|along| along as i32);
            set_bits(word).map(move |bit| [self.area.x + x + bit as i32, self.area.y + y])
        })
    }
}
