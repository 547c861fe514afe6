//! Counts what enters and leaves the world, in whole quanta.

use siltwater_kernels::cell::QUANTUM;
use siltwater_kernels::material::MAX_MATERIALS;

use crate::{MaterialId, World};

/// One material's matter, in cells. `now` always equals `added - removed`, exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Account {
    /// What the cells hold, summed afresh. The boundary wall is not counted.
    pub now: f64,
    /// What paint and sources have put in.
    pub added: f64,
    /// What paint and drains have taken out.
    pub removed: f64,
}

#[derive(Clone)]
pub(crate) struct Ledger {
    pub(crate) added: [u64; MAX_MATERIALS],
    pub(crate) removed: [u64; MAX_MATERIALS],
}

/// A fill, which is always whole quanta.
pub(crate) fn quanta(fill: f32) -> u64 {
    (fill / QUANTUM) as u64
}

/// The nearest amount that is whole quanta.
pub(crate) fn rounded(amount: f32) -> f32 {
    (amount / QUANTUM).round() * QUANTUM
}

impl Default for Ledger {
    fn default() -> Self {
        Self { added: [0; MAX_MATERIALS], removed: [0; MAX_MATERIALS] }
    }
}

impl Ledger {
    pub(crate) fn add(&mut self, material: u8, amount: f32) {
        self.added[usize::from(material)] += quanta(amount);
    }

    pub(crate) fn remove(&mut self, material: u8, amount: f32) {
        self.removed[usize::from(material)] += quanta(amount);
    }

    pub(crate) fn holds(&self, material: u8) -> bool {
        self.added[usize::from(material)] > self.removed[usize::from(material)]
    }
}

impl World {
    /// The account of every material that has ever been added. It reads every cell.
    pub fn ledger(&self) -> Vec<(MaterialId, Account)> {
        let (now, ledger) = (self.state.grid.census(), &self.state.grid.ledger);
        let cells = |quanta: u64| quanta as f64 * f64::from(QUANTUM);
        let accounts = self.materials().iter().zip(now).map(|((id, _), now)| {
            let index = usize::from(id.0);
            (id, Account { now: cells(now), added: cells(ledger.added[index]), removed: cells(ledger.removed[index]) })
        });
        accounts.filter(|(_, account)| *account != Account::default()).collect()
    }

    /// One material's line of the [ledger](World::ledger).
    pub fn account(&self, material: MaterialId) -> Account {
        self.ledger().into_iter().find(|(id, _)| *id == material).map(|(_, account)| account).unwrap_or_default()
    }
}
