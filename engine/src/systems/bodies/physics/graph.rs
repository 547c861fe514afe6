//! The constraint graph: which bodies are linked to which, by joints or by contacts.

use crate::base::order::sort_by_rank;

/// Each tie between two slots, from both of its ends, in order.
#[derive(Default)]
pub(super) struct ConstraintGraph(Vec<[usize; 2]>);

impl ConstraintGraph {
    pub(super) fn new(ties: impl Iterator<Item = [usize; 2]>) -> Self {
        let mut ties = Vec::from_iter(ties.flat_map(|[a, b]| [[a, b], [b, a]]));
        sort_by_rank(&mut ties, |tie| tie.map(|slot| slot as i64));
        Self(ties)
    }

    pub(super) fn ties(&self, a: usize, b: usize) -> bool {
        self.0.binary_search(&[a, b]).is_ok()
    }

    pub(super) fn around(&self, slot: usize) -> impl Iterator<Item = usize> {
        self.0[self.0.partition_point(|tie| tie[0] < slot)..]
            .iter()
            .take_while(move |tie| tie[0] == slot)
            .map(|tie| tie[1])
    }

    /// Goes out from some slots, through each that it can `claim`.
    pub(super) fn spread(&self, mut from: Vec<usize>, mut claim: impl FnMut(usize) -> bool) {
        while let Some(slot) = from.pop() {
            from.extend(self.around(slot).filter(|&other| claim(other)));
        }
    }
}
