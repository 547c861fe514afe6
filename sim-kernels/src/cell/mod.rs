//! What a cell holds, and a chunk's cells as a structure of arrays.

pub mod air;
pub mod contact;
mod cover;
mod fields;
mod look;
pub mod marks;
pub mod material;
mod material_id;
mod moisture;
pub mod motion;
pub mod pack;
mod phase;
#[allow(unsafe_code)]
mod planar;
#[allow(unsafe_code)]
mod planes;
mod pour;
pub mod summary;
pub mod vapour;

use std::array::from_fn;
use std::marker::PhantomData;

use wide::f32x8;

use crate::base::pages::Paged;
use crate::simd::{Mask, Pair, Real, Simd};
pub use cover::Cover;
pub use fields::{
    CHANNELS, CLEAR, Carried, Field, Fields, GasPlanes, HEAT, MIXING, MOISTURE, MOST_CARRIED, PORE_VALUE, VALUE, blend,
    only_heat,
};
pub use look::Look;
use marks::Bitmap;
pub use material_id::MaterialId;
pub use moisture::{DAMP, Moisture, SOAKED};
use phase::PhaseRow;
pub(crate) use phase::Phases;
pub use phase::{Nature, Phase, phase_of};
pub use planar::{Bytes, Floats, PlaneList};
pub use planes::{Cell, Cells, Particles};
pub use pour::{Place, Vessels};

/// A chunk's side, in cells.
pub const SIDE: usize = 64;
/// The cells in a chunk.
pub const AREA: usize = SIDE * SIDE;

/// Every fill is a multiple of this, so that `f32` adds fills up to 16 without error.
pub const QUANTUM: f32 = 1.0 / (1 << 20) as f32;
/// No liquid flows into a cell that is fuller, which keeps fills well below 16.
pub const CEILING: f32 = 4.0;

/// From this fill a cell counts as full: it has no shape of its own, and all its faces are wide open.
pub const BRIM: f32 = 0.95;

/// What [`Cell::stress`] holds. Liquids, particles and terrain share its two planes.
pub mod stress {
    /// In a liquid, the pressure that it bears unsqueezed.
    pub const PRELOAD: usize = 0;
    /// In a liquid, its lasting squeeze.
    pub const SQUEEZE: usize = 1;
    /// In a particle, the mass of its column down to here, less buoyancy.
    pub const COLUMN_MASS: usize = 0;
    /// In a particle, how many cells of its column lie down to here.
    pub const COLUMN_HEIGHT: usize = 1;
    /// In terrain, its [`Look`](super::Look). No step reads that, so it needs no plane of its own.
    pub const LOOK: usize = 0;
}

/// Stands in for every chunk that owns no planes.
pub static AIR: Cells = bytemuck::zeroed();

/// A chunk that is all wall.
pub static WALL: Cells = {
    let mut cells: Cells = bytemuck::zeroed();
    let mut index = 0;
    while index < AREA {
        cells.phase[index] = Phase::Fixed as u8;
        cells.material[index] = crate::cell::material::WALL;
        cells.fill[index] = 1.0;
        index += 1;
    }
    cells
};

impl Cell {
    /// An empty cell.
    pub const AIR: Self = bytemuck::zeroed();

    /// How the cell's material moves.
    #[inline(always)]
    pub fn phase(&self) -> Phase {
        phase_of(self.phase)
    }

    /// Whether something holds the particle up.
    #[inline(always)]
    pub fn is_supported(&self) -> bool {
        self.contact >= contact::SUPPORT
    }

    /// Whether what holds it up leads down to a wall, not to a body or a liquid.
    #[inline(always)]
    pub fn is_grounded(&self) -> bool {
        self.contact & contact::GROUNDED != 0
    }
}

impl Cells {
    /// How one cell's material moves.
    #[inline(always)]
    pub fn phase_at(&self, index: usize) -> Phase {
        phase_of(self.phase[index])
    }

    /// The phases of the lanes from `index` on.
    #[inline(always)]
    pub(crate) fn phases<L: Simd>(&self, index: usize) -> Phases<L> {
        Phases(Real::load_bytes(&self.phase[index..]))
    }

    /// The phases of a whole row.
    #[inline(always)]
    pub(crate) fn phase_row<L: Simd>(&self, y: usize) -> PhaseRow<'_, L> {
        PhaseRow(&self.phase.as_chunks().0[y], PhantomData)
    }

    /// A bit for each cell of terrain, and for each of wall.
    pub fn terrain_and_walls(&self) -> [Bitmap; 2] {
        [from_fn(|y| self.phase_row::<f32x8>(y).is_terrain()), from_fn(|y| self.phase_row::<f32x8>(y).is_wall())]
    }

    /// A bit for each grain.
    pub fn grains(&self) -> Bitmap {
        from_fn(|y| self.phase_row::<f32x8>(y).is_grain())
    }

    /// A bit for each cell of some materials.
    pub fn made_of(&self, materials: material::MaterialSet) -> Bitmap {
        let mut cells = [0; SIDE];
        for id in materials.iter() {
            for (row, ids) in cells.iter_mut().zip(self.material.as_chunks().0) {
                *row |= f32x8::bytes_between(ids, id, id);
            }
        }
        cells
    }

    /// A bit for each cell of air or flowing liquid.
    pub fn open(&self) -> Bitmap {
        from_fn(|y| self.phase_row::<f32x8>(y).is_open())
    }

    /// A bit for each solid particle that is fresh paint.
    pub fn fresh_particles(&self) -> Bitmap {
        let fresh = |y: usize| f32x8::bytes_between(&self.motion.as_chunks().0[y], motion::FRESH, motion::FRESH);
        from_fn(|y| self.phase_row::<f32x8>(y).is_loose_solid() & fresh(y))
    }

    /// A bit for each cell of flowing liquid.
    pub fn wet(&self) -> Bitmap {
        from_fn(|y| self.phase_row::<f32x8>(y).flows())
    }

    /// A bit for each cell of a row that is not air.
    #[inline]
    pub fn occupied_in(&self, y: usize) -> u64 {
        !self.phase_row::<f32x8>(y).is_air()
    }

    /// The solid particles in a row whose support does not lead down to the ground, those of them that have any, and its
    /// particles of liquid.
    pub fn loose_particles(&self, y: usize) -> [u64; 3] {
        let phases = self.phase_row::<f32x8>(y);
        let contacts = &self.particles().contact.as_chunks().0[y];
        let supported = f32x8::bytes_with(contacts, contact::FULL_SUPPORT * contact::SUPPORT);
        let loose = phases.is_loose_solid() & !f32x8::bytes_with(contacts, contact::GROUNDED);
        [loose, loose & supported, phases.is_particle_liquid()]
    }

    /// The grains in a row that have support, and those that have none.
    pub fn grains_by_support(&self, y: usize) -> [u64; 2] {
        let grains = self.phase_row::<f32x8>(y).is_grain();
        let supported =
            f32x8::bytes_with(&self.particles().contact.as_chunks().0[y], contact::FULL_SUPPORT * contact::SUPPORT);
        [grains & supported, grains & !supported]
    }

    /// The fixed cells in a row, and the rigid particles and the grains whose support leads down to one, with a bit
    /// for each cell.
    pub fn walls_and_ground(&self, y: usize) -> [u64; 3] {
        let phases = self.phase_row::<f32x8>(y);
        let contacts = &self.particles().contact.as_chunks().0[y];
        let grounded = f32x8::bytes_with(contacts, contact::GROUNDED);
        [phases.is_fixed(), phases.is_rigid() & grounded, phases.is_grain() & grounded]
    }
}

/// How much of each cell is one liquid. A chunk has these only where liquids can meet.
#[derive(Clone)]
pub struct Part {
    /// The liquid's id.
    pub material: u8,
    /// Its share of the fill.
    pub fill: Paged<Floats>,
}

/// Reads a vector from two planes.
#[inline(always)]
pub(crate) fn load_pair<L: Simd>(planes: &[Floats; 2], index: usize) -> Pair<L> {
    Pair([Real::load(&planes[0][index..]), Real::load(&planes[1][index..])])
}

/// Writes the lanes of `mask`, or all of them if it is `None`.
#[inline(always)]
pub(crate) fn put<L: Simd>(plane: &mut Floats, index: usize, mask: Option<Mask<L>>, value: Real<L>) {
    let to = &mut plane[index..];
    match mask {
        Some(mask) => mask.select(value, Real::load(to)).store(to),
        None => value.store(to),
    }
}

/// As [`put`], for bytes.
#[inline(always)]
pub(crate) fn put_bytes<L: Simd>(plane: &mut Bytes, index: usize, mask: Option<Mask<L>>, value: Real<L>) {
    let to = &mut plane[index..];
    match mask {
        Some(mask) => mask.select(value, Real::load_bytes(to)).store_bytes(to),
        None => value.store_bytes(to),
    }
}

/// As [`put`], for vectors.
#[inline(always)]
pub(crate) fn put_pair<L: Simd>(planes: &mut [Floats; 2], index: usize, mask: Option<Mask<L>>, value: Pair<L>) {
    put(&mut planes[0], index, mask, value.0[0]);
    put(&mut planes[1], index, mask, value.0[1]);
}

/// Rounds an amount down to whole quanta.
#[inline(always)]
pub(crate) fn quantise<L: Simd>(amount: Real<L>) -> Real<L> {
    (amount * (1.0 / QUANTUM)).floor() * QUANTUM
}

/// Whether a fill may be that of a plain cell.
#[inline(always)]
pub(crate) fn is_brimful<L: Simd>(fill: Real<L>) -> Mask<L> {
    fill.ge(BRIM) & fill.le(CEILING)
}
