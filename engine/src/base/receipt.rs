//! What a call has put into a world, and taken out of it.

use super::materials::MaterialId;

/// The cells of each material that some edits have added and removed. It is their part of the [ledger](crate::World::ledger).
///
/// A dig removes terrain and adds its debris, a scoop removes what it takes, and paint removes what it covers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Receipt(pub(crate) Vec<(MaterialId, f64, f64)>);

impl Receipt {
    /// The cells of a material that have been added.
    pub fn added(&self, material: MaterialId) -> f64 {
        self.iter().find(|line| line.0 == material).map_or(0.0, |line| line.1)
    }

    /// The cells of a material that have been removed.
    pub fn removed(&self, material: MaterialId) -> f64 {
        self.iter().find(|line| line.0 == material).map_or(0.0, |line| line.2)
    }

    /// Each material that it names, with the cells added and the cells removed.
    pub fn iter(&self) -> impl Iterator<Item = (MaterialId, f64, f64)> {
        self.0.iter().copied()
    }
}
