//! The accounts of matter, as a host reads them.

use siltwater_jobs::StandardFloats;
use siltwater_kernels::cell::QUANTUM;

use super::World;
use crate::base::materials::MaterialId;

/// One material's matter, in cells. `now` always equals `added - removed`, exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Account {
    /// What is in the cells, in flight and in bodies, summed afresh, and what is `stored`. The boundary wall is not counted.
    pub now: f64,
    /// What paint and sources have put in, and what other materials have become.
    pub added: f64,
    /// What paint and drains have taken out, and what has broken, burnt, faded or become something else.
    pub removed: f64,
    /// The part of `now` that lies in the store of an endless map.
    pub stored: f64,
}

/// # The ledger
impl World {
    /// The account of every material that has ever been added. It reads every cell.
    pub fn ledger(&self) -> Vec<(MaterialId, Account)> {
        let _floats = StandardFloats::enter();
        let now = self.state.census();
        let ledger = &self.state.grid.ledger;
        let cells = |quanta: u64| quanta as f64 * f64::from(QUANTUM);
        let accounts = self.materials().iter().zip(now).map(|((id, _), now)| {
            let index = usize::from(id.0);
            let [added, removed, stored] =
                [&ledger.added, &ledger.removed, &ledger.stored].map(|sums| cells(sums[index]));
            (id, Account { now: cells(now), added, removed, stored })
        });
        accounts.filter(|(_, account)| *account != Account::default()).collect()
    }

    /// One material's line of the [ledger](World::ledger).
    pub fn account(&self, material: MaterialId) -> Account {
        self.ledger().into_iter().find(|(id, _)| *id == material).map(|(_, account)| account).unwrap_or_default()
    }
}
