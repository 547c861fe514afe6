//! Counts what enters and leaves the world, in whole quanta.

use siltwater_kernels::cell::material::{MAX_MATERIALS, MaterialSet};
use siltwater_kernels::cell::{Carried, Moisture, QUANTUM};

use crate::base::materials::MaterialId;
use crate::base::receipt::Receipt;

#[derive(Clone)]
pub(crate) struct Ledger {
    pub(crate) added: [u64; MAX_MATERIALS],
    pub(crate) removed: [u64; MAX_MATERIALS],
    /// What has gone to the store of an endless map, and not come back.
    pub(crate) stored: [u64; MAX_MATERIALS],
    /// Some matter has had a temperature of its own.
    pub(crate) has_heat: bool,
}

/// A fill, which is always whole quanta.
pub(crate) fn quanta(fill: f32) -> u64 {
    (fill / QUANTUM) as u64
}

/// The nearest amount that is whole quanta.
pub(crate) fn rounded(amount: f32) -> f32 {
    let quanta = f64::from(amount / QUANTUM);
    (quanta + 0.5_f64.copysign(quanta)) as i64 as f32 * QUANTUM
}

impl Default for Ledger {
    fn default() -> Self {
        Self { added: [0; MAX_MATERIALS], removed: [0; MAX_MATERIALS], stored: [0; MAX_MATERIALS], has_heat: false }
    }
}

impl Ledger {
    pub(crate) fn add(&mut self, material: u8, amount: f32) {
        self.added[usize::from(material)] += quanta(amount);
    }

    pub(crate) fn remove(&mut self, material: u8, amount: f32) {
        self.removed[usize::from(material)] += quanta(amount);
    }

    /// Removes matter with the liquid in its pores.
    pub(crate) fn remove_whole(&mut self, material: u8, amount: f32, carried: &Carried) {
        let moisture = Moisture::of(carried);
        self.remove(material, amount);
        self.remove(moisture.liquid, moisture.amount);
    }

    /// Takes back the removal of matter that has stayed in the world.
    pub(crate) fn restore(&mut self, material: u8, amount: f32) {
        self.removed[usize::from(material)] -= quanta(amount);
    }

    /// What has been added and removed since it was as `before`.
    pub(crate) fn since(&self, before: &Self) -> Receipt {
        let cells = |quanta: u64| quanta as f64 * f64::from(QUANTUM);
        let lines =
            (0..MAX_MATERIALS).map(|id| (id, self.added[id] - before.added[id], self.removed[id] - before.removed[id]));
        let lines = lines.filter(|&(_, added, removed)| added | removed != 0);
        Receipt(lines.map(|(id, added, removed)| (MaterialId(id as u8), cells(added), cells(removed))).collect())
    }

    /// Those of the first `count` materials that are in the world.
    pub(crate) fn held(&self, count: usize) -> MaterialSet {
        let mut held = MaterialSet::EMPTY;
        (0..count as u8).filter(|&id| self.holds(id)).for_each(|id| held.insert(id));
        held
    }

    pub(crate) fn holds(&self, material: u8) -> bool {
        self.added[usize::from(material)] > self.removed[usize::from(material)]
    }
}
