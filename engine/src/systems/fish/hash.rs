//! Fish in a fingerprint.

use super::FishSet;
use crate::base::fingerprint::Fingerprint;

impl FishSet {
    pub(crate) fn hash(&self, print: &mut Fingerprint) {
        let Self { shoal, paused: _, schools, lures, issued } = self;
        print.add_whole((*issued).into());
        print.add_list(schools, Fingerprint::add_tuned);
        print.add_list(lures, |print, lure| print.add([lure.at[0], lure.at[1], lure.radius, lure.strength]));
        shoal.numbers.iter().flatten().for_each(|&number| print.add([number]));
        shoal.ids.iter().for_each(|id| print.add_bytes(&id.to_le_bytes()));
        print.add_bytes(&shoal.schools);
    }
}
