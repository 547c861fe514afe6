//! The gas in some enclosed air, as far as it presses.

use wide::f32x8;

use super::marks::{Bitmap, ChunkBlocks};
use super::material::Material;
use super::{Field, GasPlanes, HEAT};
use crate::simd::{BLOCK, Mask, Real};

/// From this share of its room on, a gas that lasts gives its temperature to all the air with it.
const MIXED: f32 = 0.05;
/// No gas shrinks to less than this share by cold.
const COLDEST: f32 = 0.05;

/// Sums over some cells.
#[derive(Clone, Copy, Default)]
pub struct Vapour {
    /// The cells that it would fill at the ambient, under the sky's pressure.
    pub volume: f32,
    /// That of the gases that do not fade.
    pub lasting_volume: f32,
    /// The volume times its heat.
    heat: f32,
    /// The shares of the gases that do not fade, and those times their heat.
    lasting: f32,
    lasting_heat: f32,
}

impl Vapour {
    /// Adds some cells of a chunk. The lanes are the same on any processor, since they decide the order of the sums.
    pub fn add(&mut self, gas_planes: &GasPlanes, cells: &Bitmap, materials: &[Material]) {
        let blocks = ChunkBlocks::of::<f32x8>(cells);
        let heats = gas_planes.get(Field::IN_GAS[HEAT]);
        for (id, plane) in gas_planes.gases() {
            let mut sums = [Real::<f32x8>::splat(0.0); 2];
            for first in blocks.firsts() {
                let share = Real::<f32x8>::load(&plane[first..]).keep(Mask::of_bitmap(cells, first));
                let heat = heats.map_or(Real::splat(0.0), |heats| Real::load(&heats[first..]));
                sums = [sums[0] + share, sums[1] + share * heat];
            }
            let [amount, heat] = sums.map(|sum| {
                let mut lanes = [0.0; BLOCK];
                sum.store(&mut lanes);
                lanes.into_iter().sum::<f32>()
            });
            let Material { expansion, lifetime, .. } = materials[usize::from(id)];
            self.volume += amount * expansion;
            self.heat += heat * expansion;
            if lifetime == 0.0 {
                self.lasting_volume += amount * expansion;
                self.lasting += amount;
                self.lasting_heat += heat;
            }
        }
    }

    /// The cells that it and some `air` would fill under the sky's pressure, by the ideal gas law. They are in so much `room`,
    /// and `ambient` is counted from absolute zero.
    pub fn volume_with(&self, air: f32, room: f32, ambient: f32) -> f32 {
        let mixed = (self.lasting.max(self.lasting_volume) / (MIXED * room)).min(1.0);
        let air_heat = mixed * self.lasting_heat / self.lasting.max(1e-12);
        (air + self.volume + (air * air_heat + self.heat) / ambient).max(COLDEST * (air + self.volume))
    }
}
