//! How a material is named in code.

/// A material of one world. The built-in ones have the same id in every world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MaterialId(#[doc(hidden)] pub u8);

impl MaterialId {
    /// Empty space. Painting it erases.
    pub const AIR: Self = Self(0);
    /// A grain that piles steeply.
    pub const DIRT: Self = Self(1);
    /// A light grain that falls slowly and floats.
    pub const LEAF: Self = Self(2);
    /// Rigid, dense and bouncy.
    pub const METAL: Self = Self(3);
    /// A sticky grain.
    pub const ROOT: Self = Self(4);
    /// A grain that flows easily.
    pub const SAND: Self = Self(5);
    /// Rigid, and a little denser than water.
    pub const SEED: Self = Self(6);
    /// Never moves.
    pub const WALL: Self = Self(7);
    /// The liquid that densities are relative to.
    pub const WATER: Self = Self(8);
    /// Rigid, and floats.
    pub const WOOD: Self = Self(9);
    /// A liquid that floats on water.
    pub const OIL: Self = Self(10);

    /// The number that stands for it in a chunk's plane of materials.
    pub fn index(self) -> u8 {
        self.0
    }
}
