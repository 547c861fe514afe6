//! How a cell of terrain or a pixel of a body looks.

use super::phase::Nature;
use super::planes::Cell;
use super::pour::Place;
use super::stress;

/// The brightness of the darkest shade, and how much more the lightest has.
const BRIGHTNESS: [f32; 2] = [0.78, 0.36];

/// A shade of its material's colour, or a colour of its own, in one number.
///
/// Zero is the shade that goes with its place, so plain ground is the same in every cell. A shade is one more than its
/// byte, and a colour is the negative of one more than its three bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Look(f32);

impl Look {
    /// A colour of its own.
    pub fn colored([red, green, blue]: [u8; 3]) -> Self {
        Self(-1.0 - u32::from_be_bytes([0, red, green, blue]) as f32)
    }

    /// That of a cell, in a form that stays the same when the matter leaves its place.
    pub fn of(cell: &Cell, place: Place) -> Self {
        let own = Self(cell.stress[stress::LOOK]);
        match cell.phase().is_terrain() {
            true if own.0 != 0.0 => own,
            true => Self(f32::from(natural_shade(place)) + 1.0),
            false => Self(f32::from(cell.shade) + 1.0),
        }
    }

    /// The look that a number stands for, if any.
    pub fn from_number(number: f32) -> Option<Self> {
        (number.fract() == 0.0 && (-16_777_216.0..=256.0).contains(&number)).then_some(Self(number))
    }

    /// What a plane holds.
    pub fn number(self) -> f32 {
        self.0
    }

    /// The shade of the grain that it breaks into.
    pub fn shade(self, place: Place) -> u8 {
        if self.0 > 0.0 { (self.0 - 1.0) as u8 } else { natural_shade(place) }
    }

    /// Its red, green and blue, given its material's.
    #[inline(always)]
    pub fn color(self, material: [u8; 3], place: Place) -> [u8; 3] {
        if self.0 < 0.0 {
            let [_, color @ ..] = ((-1.0 - self.0) as u32).to_be_bytes();
            return color;
        }
        let light = BRIGHTNESS[0] + f32::from(self.shade(place)) * (BRIGHTNESS[1] / 255.0);
        material.map(|channel| (f32::from(channel) * light) as u8)
    }

    #[inline(always)]
    pub(crate) fn in_plane(number: f32) -> Self {
        Self(number)
    }
}

/// Speckles over flat, staggered patches, like bedded stone.
#[inline(always)]
fn natural_shade([x, y]: Place) -> u8 {
    let bed = y >> 1;
    noise(x, y) / 2 + noise(x.wrapping_add(noise(0, bed).into()) >> 3, !bed) / 2
}

#[inline(always)]
fn noise(x: i32, y: i32) -> u8 {
    let mixed = (x as u32).wrapping_mul(0x9E37_79B1) ^ (y as u32).wrapping_mul(0x85EB_CA77);
    ((mixed ^ mixed >> 15).wrapping_mul(0xC2B2_AE3D) >> 24) as u8
}
