//! What a reaction does with the water in the pores of its two materials. Plants grow by it.

use crate::cell::{Carried, MaterialId, Moisture, VALUE};

/// Less water is not drawn, so that a plant comes to rest.
const LEAST_DRAWN: f32 = 1.0 / 1024.0;

/// A plant grows through so much liquid as through air. Else rain would stop it for good, since a pit drains only to half
/// through its sides.
pub const FILM: f32 = 0.6;

/// The water that a reaction needs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sap {
    /// The cells of it that are used up from the pores of the first material, and from those of the second.
    pub uses: [f32; 2],
    /// The first draws as much as fits from the second. Within one material it flows only to a greater value.
    pub draws: bool,
}

impl Sap {
    /// Whether it needs any.
    pub fn any(&self) -> bool {
        *self != Self::default()
    }

    /// What the first of two cells draws, if both have the water that is needed. It has so many `pores`.
    pub fn drawn(&self, materials: [u8; 2], carried: [Carried; 2], pores: f32) -> Option<f32> {
        let moisture = carried.map(|carried| Moisture::of(&carried));
        let is_water = moisture.map(|moisture| moisture.liquid == MaterialId::WATER.0 || moisture.amount == 0.0);
        let spare = [0, 1].map(|side| if is_water[side] { moisture[side].amount } else { 0.0 } - self.uses[side]);
        if spare[0] < 0.0 || spare[1] < 0.0 {
            return None;
        }
        if !self.draws {
            return Some(0.0);
        }
        let is_uphill = materials[0] != materials[1] || carried[0][VALUE] > carried[1][VALUE];
        Some(spare[1].min(pores - spare[0])).filter(|&drawn| drawn >= LEAST_DRAWN && is_uphill && is_water[0])
    }
}
