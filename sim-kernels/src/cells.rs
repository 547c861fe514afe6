//! A chunk's cells as a structure of arrays.

use bytemuck::Zeroable;

use crate::lanes::{BLOCK, Lanes, Mask, Pair, Real};
use crate::material::{Phase, phase_of};

/// A chunk's side, in cells.
pub const SIDE: usize = 64;
/// The cells in a chunk.
pub const AREA: usize = SIDE * SIDE;

/// Every fill is a multiple of this, so that `f32` adds fills up to 16 without error.
pub const QUANTUM: f32 = 1.0 / (1 << 20) as f32;
/// No liquid flows into a cell that is fuller, which keeps fills well below 16.
pub const CEILING: f32 = 4.0;

/// A number for each cell, row by row. One cache line more keeps the planes off each other's cache sets.
pub type Floats = [f32; AREA + 16];
/// A byte for each cell, padded like [`Floats`].
pub type Bytes = [u8; AREA + 64];

/// The bits of [`Cell::contact`].
pub mod contact {
    /// A move is queued along x; twice this, along y.
    pub const QUEUED_X: u8 = 1;
    /// Both bits of a queued move.
    pub const QUEUED: u8 = 3;
    /// In those bits: a rigid particle has had its move in this step.
    pub const MOVED: u8 = 3;
    /// The support leads down to a wall, not to a body or a liquid.
    pub const GROUNDED: u8 = 4;
    /// The unit of the upper bits, which count how much further support can reach through a rigid material.
    pub const SUPPORT: u8 = 8;
    /// The greatest such count.
    pub const FULL_SUPPORT: u8 = 31;
    /// The byte of a wall, and of a particle that stands on one.
    pub const ON_GROUND: u8 = FULL_SUPPORT * SUPPORT + GROUNDED;
}

/// One cell, copied out of its planes. All zeros is air.
#[derive(Clone, Copy, Debug, PartialEq, Zeroable)]
pub struct Cell {
    /// The material's [`Phase`].
    pub phase: u8,
    /// The material's id; in a mix of liquids, that of the largest part.
    pub material: u8,
    /// The motion state and its timer: see [`crate::motion`].
    pub motion: u8,
    /// How much of the cell is matter.
    pub fill: f32,
    /// The centre of mass, from the cell's centre. Past ±0.5 a particle is waiting to move.
    pub com: [f32; 2],
    /// In cells a step.
    pub velocity: [f32; 2],
    /// At the cell's centre.
    pub pressure: f32,
    /// In a liquid, the pressure that it bears unsqueezed. In a particle, its column's mass less buoyancy.
    pub load: f32,
    /// In a liquid, its lasting squeeze. In a particle, how many cells of its column lie down to here.
    pub depth: f32,
    /// Particles only: the part of the pressure that diffuses and decays.
    pub impact: f32,
    /// Particles only: see [`contact`].
    pub contact: u8,
    /// Particles only: a brightness that travels with the grain.
    pub shade: u8,
    /// Particles only: what the unbroken line of particles ends at, in each direction.
    pub ends: u8,
    /// Particles only: the liquid at those ends.
    pub ambient: u8,
}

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
}

/// The planes of one chunk. See [`Cell`] for their meaning. Those for particles hold junk in other cells.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
#[allow(missing_docs)]
pub struct Cells {
    pub fill: Floats,
    pub com: [Floats; 2],
    pub velocity: [Floats; 2],
    pub pressure: Floats,
    pub load: Floats,
    pub depth: Floats,
    pub impact: Floats,
    pub phase: Bytes,
    pub material: Bytes,
    pub motion: Bytes,
    pub contact: Bytes,
    pub shade: Bytes,
    pub ends: Bytes,
    pub ambient: Bytes,
}

/// Stands in for every chunk that owns no planes.
pub static AIR: Cells = bytemuck::zeroed();

/// Reads cell `$i` of the [`Cells`] at the place `$cells`, which may be behind a raw pointer.
#[macro_export]
macro_rules! read_cell {
    ($cells:expr, $i:expr) => {{
        let i: usize = $i;
        let mut cell = $crate::cells::Cell {
            phase: $cells.phase[i],
            material: $cells.material[i],
            motion: $cells.motion[i],
            fill: $cells.fill[i],
            com: [$cells.com[0][i], $cells.com[1][i]],
            velocity: [$cells.velocity[0][i], $cells.velocity[1][i]],
            pressure: $cells.pressure[i],
            load: $cells.load[i],
            depth: $cells.depth[i],
            ..$crate::cells::Cell::AIR
        };
        if cell.phase().is_particle() {
            (cell.impact, cell.contact, cell.shade) = ($cells.impact[i], $cells.contact[i], $cells.shade[i]);
            (cell.ends, cell.ambient) = ($cells.ends[i], $cells.ambient[i]);
        }
        cell
    }};
}

/// The converse of [`read_cell`].
#[macro_export]
macro_rules! write_cell {
    ($cells:expr, $i:expr, $cell:expr) => {{
        let (i, cell): (usize, &$crate::cells::Cell) = ($i, $cell);
        ($cells.phase[i], $cells.material[i], $cells.motion[i]) = (cell.phase, cell.material, cell.motion);
        [$cells.com[0][i], $cells.com[1][i]] = cell.com;
        [$cells.velocity[0][i], $cells.velocity[1][i]] = cell.velocity;
        ($cells.fill[i], $cells.pressure[i]) = (cell.fill, cell.pressure);
        ($cells.load[i], $cells.depth[i], $cells.contact[i]) = (cell.load, cell.depth, cell.contact);
        if cell.phase().is_particle() {
            ($cells.impact[i], $cells.shade[i]) = (cell.impact, cell.shade);
            ($cells.ends[i], $cells.ambient[i]) = (cell.ends, cell.ambient);
        }
    }};
}

impl Cells {
    /// Copies a cell out.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Cell {
        read_cell!(self, index)
    }

    /// Copies a cell in.
    #[inline(always)]
    pub fn set(&mut self, index: usize, cell: &Cell) {
        write_cell!(self, index, cell);
    }

    /// Copies `L::WIDTH` cells from the same place in `other`, without the planes for particles.
    #[inline(always)]
    pub(crate) fn carry_over<L: Lanes>(&mut self, other: &Self, start: usize) {
        let span = start..start + L::WIDTH;
        // Air is all zeros, so its other planes need not even be fetched.
        if self.phase[span.clone()] == [0; BLOCK][..L::WIDTH] && other.phase[span.clone()] == [0; BLOCK][..L::WIDTH] {
            return;
        }
        macro_rules! copy {
            ($($plane:ident $([$axis:literal])?),*) => {
                $(self.$plane$([$axis])?[span.clone()].copy_from_slice(&other.$plane$([$axis])?[span.clone()]);)*
            };
        }
        copy!(fill, com[0], com[1], velocity[0], velocity[1], pressure, load, depth, phase, material, motion);
    }
}

/// How much of each cell is one liquid. A chunk has these only where liquids can meet.
#[derive(Clone)]
pub struct Part {
    /// The liquid's id.
    pub material: u8,
    /// Its share of the fill.
    pub fill: Box<Floats>,
}

/// Where bodies lie over a chunk.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub struct Cover {
    /// The share of each cell under a body.
    pub share: Floats,
    /// How much of that share is new since the last step. Liquid feels it grow over the substeps: all at once, it
    /// would hammer on one side of a body and tear open on the other.
    pub growth: Floats,
    /// The body's velocity there.
    pub velocity: [Floats; 2],
}

impl Cover {
    /// From this share a cell is closed to liquid. A wall two cells thick has an unbroken core of such cells.
    pub const SEALED: f32 = 0.99;
    /// From this share a cell counts as the body's.
    pub const FIRM: f32 = 0.5;
    /// From the first share a cell bears particles and is closed to them; from the second, one inside is pushed
    /// out. With a single threshold, a bobbing boat would drop its cargo and toss it up again for ever.
    pub const BEARING: f32 = 0.2;
    /// See [`Cover::BEARING`].
    pub const CRUSHING: f32 = 0.85;
}

/// Reads a vector from two planes.
#[inline(always)]
pub(crate) fn load_pair<L: Lanes>(planes: &[Floats; 2], index: usize) -> Pair<L> {
    Pair([Real::load(&planes[0][index..]), Real::load(&planes[1][index..])])
}

/// Writes the lanes of `mask`, or all of them if it is `None`.
#[inline(always)]
pub(crate) fn put<L: Lanes>(plane: &mut Floats, index: usize, mask: Option<Mask<L>>, value: Real<L>) {
    let to = &mut plane[index..];
    match mask {
        Some(mask) => mask.select(value, Real::load(to)).store(to),
        None => value.store(to),
    }
}

/// As [`put`], for bytes.
#[inline(always)]
pub(crate) fn put_bytes<L: Lanes>(plane: &mut Bytes, index: usize, mask: Option<Mask<L>>, value: Real<L>) {
    let to = &mut plane[index..];
    match mask {
        Some(mask) => mask.select(value, Real::load_bytes(to)).store_bytes(to),
        None => value.store_bytes(to),
    }
}

/// As [`put`], for vectors.
#[inline(always)]
pub(crate) fn put_pair<L: Lanes>(planes: &mut [Floats; 2], index: usize, mask: Option<Mask<L>>, value: Pair<L>) {
    put(&mut planes[0], index, mask, value.0[0]);
    put(&mut planes[1], index, mask, value.0[1]);
}

/// Rounds an amount down to whole quanta.
#[inline(always)]
pub(crate) fn quantise<L: Lanes>(amount: Real<L>) -> Real<L> {
    (amount * (1.0 / QUANTUM)).floor() * QUANTUM
}
