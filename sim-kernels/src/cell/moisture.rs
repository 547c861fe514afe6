//! The liquid in the pores of a solid.

use super::QUANTUM;
use super::fields::{Carried, MOISTURE, PORE_VALUE};
use crate::simd::{BLOCK, Real, Simd};

/// The bits of a number that count quanta. The liquid's id is the exponent above them, so dry matter has zero.
const AMOUNT_BITS: u32 = 23;

/// What the pores of one cell, speck or pixel hold. That is one liquid at a time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moisture {
    /// The liquid's id, or that of air.
    pub liquid: u8,
    /// In cells, and whole quanta.
    pub amount: f32,
}

impl Moisture {
    /// No pores hold so much.
    pub const MOST: f32 = 4.0;

    /// That of some matter.
    #[inline(always)]
    pub fn of(carried: &Carried) -> Self {
        Self::from_number(carried[MOISTURE])
    }

    /// From what its channel holds.
    #[inline(always)]
    pub fn from_number(number: f32) -> Self {
        let bits = number.to_bits();
        Self { liquid: (bits >> AMOUNT_BITS) as u8, amount: (bits % (1 << AMOUNT_BITS)) as i32 as f32 * QUANTUM }
    }

    /// The converse of [`Moisture::from_number`].
    #[inline(always)]
    pub fn number(self) -> f32 {
        let quanta = (self.amount * (1.0 / QUANTUM)) as u32;
        f32::from_bits(if quanta == 0 { 0 } else { u32::from(self.liquid) << AMOUNT_BITS | quanta })
    }

    /// What some matter carries once its pores hold this.
    #[must_use]
    pub fn carried_with(self, mut carried: Carried) -> Carried {
        carried[MOISTURE] = self.number();
        if carried[MOISTURE] == 0.0 {
            carried[PORE_VALUE] = 0.0;
        }
        carried
    }

    /// Both in the same pores, unless they are two liquids or too much.
    pub fn joined(self, other: Self) -> Option<Self> {
        let liquid = self.liquid.max(other.liquid);
        let is_one_liquid = self.liquid == other.liquid || self.amount == 0.0 || other.amount == 0.0;
        let amount = self.amount + other.amount;
        (is_one_liquid && amount < Self::MOST).then_some(Self { liquid, amount })
    }

    /// The liquid and the amount in each lane.
    #[inline(always)]
    pub(crate) fn lanes<L: Simd>(numbers: &[f32]) -> [Real<L>; 2] {
        let mut liquids = [0.0; BLOCK];
        let mut amounts = [0.0; BLOCK];
        for (lane, &number) in numbers[..L::WIDTH].iter().enumerate() {
            liquids[lane] = (number.to_bits() >> AMOUNT_BITS) as i32 as f32;
            amounts[lane] = Self::from_number(number).amount;
        }
        [Real::load(&liquids), Real::load(&amounts)]
    }

    /// The converse of [`Moisture::lanes`].
    #[inline(always)]
    pub(crate) fn store<L: Simd>([liquid, amount]: [Real<L>; 2], numbers: &mut [f32]) {
        // The sum of a whole number and this has that number in its low bits.
        const UNIT: f32 = (1 << AMOUNT_BITS) as f32;
        let mut liquids = [0.0; BLOCK];
        let mut quanta = [0.0; BLOCK];
        (liquid.keep(amount.gt(0.0)) + UNIT).store(&mut liquids);
        (amount * (1.0 / QUANTUM) + UNIT).store(&mut quanta);
        for (lane, number) in numbers[..L::WIDTH].iter_mut().enumerate() {
            let [liquid, quanta] = [liquids[lane], quanta[lane]].map(|sum| sum.to_bits() - UNIT.to_bits());
            *number = f32::from_bits(liquid << AMOUNT_BITS | quanta);
        }
    }
}

/// From this share of their pores grains are damp, and cling together.
pub const DAMP: f32 = 0.1;
/// From this share they are soaked, and no longer do.
pub const SOAKED: f32 = 0.9;
