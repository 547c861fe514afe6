//! Fish in a fingerprint.

use super::Fishery;
use crate::base::fingerprint::Fingerprint;

impl Fingerprint {
    pub(crate) fn add_fish(&mut self, Fishery { shoal, paused: _, schools, lures, issued: _ }: &Fishery) {
        self.add_list(schools, Self::add_tuned);
        self.add_list(lures, |print, lure| print.add([lure.at[0], lure.at[1], lure.radius, lure.strength]));
        shoal.numbers.iter().flatten().for_each(|&number| self.add([number]));
        shoal.ids.iter().for_each(|id| self.add_bytes(&id.to_le_bytes()));
        self.add_bytes(&shoal.schools);
    }
}
