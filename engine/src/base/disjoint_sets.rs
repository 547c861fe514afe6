//! Union-find over numbers from zero.

/// For each number, an earlier one that it is joined to, or itself.
#[derive(Default)]
pub(crate) struct DisjointSets(Vec<usize>);

impl DisjointSets {
    /// Starts anew with so many numbers, each by itself.
    pub(crate) fn reset(&mut self, count: usize) {
        self.0.clear();
        self.0.extend(0..count);
    }

    /// The least number in the set of one.
    #[inline]
    pub(crate) fn first(&mut self, mut nth: usize) -> usize {
        while self.0[nth] != nth {
            self.0[nth] = self.0[self.0[nth]];
            nth = self.0[nth];
        }
        nth
    }

    #[inline]
    pub(crate) fn join(&mut self, a: usize, b: usize) {
        let [a, b] = [a, b].map(|nth| self.first(nth));
        self.0[a.max(b)] = a.min(b);
    }
}
