//! A hasher of numbers, which gives the same on every platform.

use siltwater_kernels::base::tunable::Tunable;
use xxhash_rust::xxh3::Xxh3;

use super::shape::Shape;

/// The hasher is slow on a few bytes at a time, so it gets so many.
const BATCH: usize = 1 << 14;

#[derive(Default)]
pub(crate) struct Fingerprint {
    hasher: Xxh3,
    bytes: Vec<u8>,
}

impl Fingerprint {
    #[inline]
    pub(crate) fn add_bytes(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
        if self.bytes.len() >= BATCH {
            self.hasher.update(&self.bytes);
            self.bytes.clear();
        }
    }

    #[inline]
    pub(crate) fn add<const COUNT: usize>(&mut self, numbers: [f32; COUNT]) {
        self.add_bytes(numbers.map(f32::to_le_bytes).as_flattened());
    }

    #[inline]
    pub(crate) fn add_whole(&mut self, number: u64) {
        self.add_bytes(&number.to_le_bytes());
    }

    /// Adds some items and their count, so that no two lists run into each other.
    pub(crate) fn add_list<T>(&mut self, items: impl IntoIterator<Item = T>, mut add: impl FnMut(&mut Self, T)) {
        let mut count = 0;
        for item in items {
            add(self, item);
            count += 1;
        }
        self.add_whole(count);
    }

    pub(crate) fn add_optional<const COUNT: usize>(&mut self, numbers: Option<[f32; COUNT]>) {
        self.add_list(numbers, Self::add);
    }

    /// Adds the fields that have names and ranges. Any other is the caller's to add.
    pub(crate) fn add_tuned<T: Tunable>(&mut self, owner: &T) {
        T::FIELDS.iter().for_each(|field| self.add_whole((field.get)(owner).to_bits()));
    }

    pub(crate) fn add_shape(&mut self, shape @ Shape { centre, half, round, stretch }: Shape) {
        self.add([centre[0], centre[1], half[0], half[1], round.into()]);
        if shape.is_line() {
            self.add(stretch);
        }
    }

    pub(crate) fn finish(mut self) -> u64 {
        self.hasher.update(&self.bytes);
        self.hasher.digest()
    }
}
