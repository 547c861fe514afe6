//! The nine chunks of a job as one window, and sets of its cells.

use std::ops::Range;

use wide::f32x8;

use super::rules::Rules;
use super::{Site, TickRate};
use crate::Laws;
use crate::cell::marks::Bitmap;
use crate::cell::material::MaterialSet;
use crate::cell::{Cells, Field, Floats, Nature, Phase, Place, SIDE};
use crate::simd::{BLOCK, Mask, Real, Simd};
use crate::stencil::blocks::{Blocks, rows_within};
use crate::stencil::window::{HALO, MARGIN, ROWS, Spot};

/// The chunk's own rows in the window.
pub(super) const OWN_ROWS: Range<usize> = HALO..HALO + SIDE;

/// A bit for each cell of the window, in a byte for each block.
pub(super) struct Set(pub(super) [[u8; 16]; ROWS]);

impl Set {
    const EMPTY: Self = Self([[0; 16]; ROWS]);

    #[inline(always)]
    pub(super) fn insert<L: Simd>(&mut self, spot: Spot, lanes: Mask<L>) {
        self.0[spot.y][spot.x / BLOCK % 16] |= (lanes.bits() << (spot.x % BLOCK)) as u8;
    }

    /// The chunk's own cells of a row that are in the set, or touch one that is by a side or a corner. With `outside`,
    /// the same for all that are not in it.
    #[inline(always)]
    pub(super) fn near(&self, y: usize, outside: bool) -> u64 {
        let row = |y: usize| u128::from_le_bytes(self.0[y]) ^ if outside { u128::MAX } else { 0 };
        let rows = row(y - 1) | row(y) | row(y + 1);
        ((rows | rows << 1 | rows >> 1) >> MARGIN) as u64
    }
}

/// What has been learnt of the window.
pub(super) struct Survey {
    /// The blocks with matter, and those that have anything else than air through which gas moves.
    pub(super) matter: Blocks,
    pub(super) general: Blocks,
    /// Those with gas that moves, and those whose matter takes a step of heat.
    pub(super) gassy: Blocks,
    pub(super) active: Blocks,
    /// Those in which gas is so thick that it flows sideways.
    pub(super) crowded: Blocks,
    /// The cells whose matter or gas could set something alight.
    pub(super) hot: Set,
    /// Those that take part and are mostly air, as far as they are next to gas or to matter that takes a step.
    pub(super) airy: Set,
}

impl Survey {
    /// The rows that a step of its gas reads.
    #[inline(always)]
    pub(super) fn rows_near_gas(&self) -> impl Iterator<Item = usize> + use<> {
        self.gassy.taller(2).rows().filter(|y| rows_within(1).contains(y))
    }

    #[inline(always)]
    pub(super) fn of(around: &Surroundings) -> Self {
        let [mut matter, mut general] = [Blocks::NONE; 2];
        for y in rows_within(around.rules.substeps) {
            let sites = &around.sites.as_chunks::<3>().0[(y + SIDE - HALO) / SIDE];
            let row = (y + SIDE - HALO) % SIDE;
            let (mut own, mut other) = (0_u32, 0_u32);
            for (nth, site) in sites.iter().enumerate() {
                let blocks = &site.cells.phase.as_chunks::<SIDE>().0[row].as_chunks::<BLOCK>().0;
                let span = [BLOCK - 1..BLOCK, 0..BLOCK, 0..1][nth].clone();
                own |= span.fold(0, |bits, x| bits | u32::from(blocks[x] != [0; BLOCK]) << x) << (BLOCK * nth);
                let [[left, top], [right, bottom]] = site.within;
                let is_plain = site.tick_rate == TickRate::Quick && (top..=bottom).contains(&(row as i32));
                let beyond = u8::from(left > 0) | (u32::MAX << ((right + 1) as usize / BLOCK)) as u8;
                let covered = site.cover.map_or(0, |cover| cover.blocks.0[row]);
                other |= u32::from(if is_plain { covered | beyond } else { u8::MAX }) << (BLOCK * nth);
            }
            let shift = (SIDE - MARGIN) / BLOCK;
            matter.0[y] = (own >> shift) as u16;
            general.0[y] = ((own | other) >> shift) as u16;
        }
        let [matter, general] = [matter, general].map(|blocks| blocks.within(around.rules.substeps));
        Self {
            matter,
            general,
            gassy: Blocks::NONE,
            active: Blocks::NONE,
            crowded: Blocks::NONE,
            hot: Set::EMPTY,
            airy: Set::EMPTY,
        }
    }
}

/// Whether a set has the block of a cell.
#[inline(always)]
pub(super) fn has(blocks: &Blocks, spot: Spot) -> bool {
    blocks.0[spot.y] >> (spot.x / BLOCK) & 1 != 0
}

/// The lanes of a plane that may be missing.
#[inline(always)]
pub(super) fn load<L: Simd>(plane: Option<&Floats>, index: usize) -> Real<L> {
    if let Some(plane) = plane { Real::load(&plane[index..]) } else { Real::splat(0.0) }
}

pub(super) struct Surroundings<'a> {
    pub(super) laws: Laws<'a>,
    pub(super) rules: &'a Rules,
    pub(super) sites: [Site<'a>; 9],
    pub(super) stale: &'a Bitmap,
    pub(super) origin: Place,
    pub(super) ticks: u64,
}

const COLUMNS: [f32; SIDE] = {
    let (mut all, mut x) = ([0.0; SIDE], 0);
    while x < SIDE {
        (all[x], x) = (x as f32, x + 1);
    }
    all
};

impl<'a> Surroundings<'a> {
    /// The number of a cell's chunk.
    #[inline(always)]
    pub(super) fn nth(&self, spot: Spot) -> usize {
        ((spot.y + SIDE - HALO) / SIDE * 3 + (spot.x + SIDE - MARGIN) / SIDE).min(8)
    }

    #[inline(always)]
    pub(super) fn site(&self, spot: Spot) -> &Site<'a> {
        &self.sites[self.nth(spot)]
    }

    /// A cell's place in the world.
    #[inline(always)]
    pub(super) fn place(&self, spot: Spot) -> Place {
        spot.place(self.origin)
    }

    /// One plane of the gases of each chunk in which they move.
    #[inline(always)]
    pub(super) fn moving(&self, field: Field) -> [Option<&'a Floats>; 9] {
        let mut planes = [None; 9];
        for (plane, site) in planes.iter_mut().zip(&self.sites).filter(|(_, site)| site.tick_rate == TickRate::Quick) {
            *plane = site.gas_planes.get(field);
        }
        planes
    }
}

impl Site<'_> {
    /// The lanes from `index` on that take part.
    #[inline(always)]
    pub(super) fn takes_part<L: Simd>(&self, index: usize) -> Mask<L> {
        let [[left, top], [right, bottom]] = self.within;
        let x = Real::<L>::load(&COLUMNS[index % SIDE..]);
        x.ge(left as f32) & x.le(right as f32) & Mask::splat((top..=bottom).contains(&((index / SIDE) as i32)))
    }

    /// The cells of a row that take part, and have any of a material. Of a gas, or of one liquid among several,
    /// they have more than a `trace`. Air may have as much liquid in it.
    #[inline(always)]
    pub(super) fn row_of<L: Simd>(&self, material: u8, (phase, trace): (Phase, f32), y: usize) -> u64 {
        let [[left, top], [right, bottom]] = self.within;
        if !(top..=bottom).contains(&(y as i32)) || left > right {
            return 0;
        }
        let part = self.parts.iter().find(|part| part.material == material).map(|part| &*part.fill);
        let cells = match if phase.is_gas() { self.gas_planes.get(Field::gas(material)) } else { part } {
            Some(plane) => more_than::<L>(&plane[y * SIDE..], trace),
            None if phase.is_air() && trace > 0.0 => {
                !more_than::<L>(&self.cells.fill[y * SIDE..], trace) & self.cells.phase_row::<L>(y).is_open()
            }
            None => L::bytes_between(&self.cells.material.as_chunks().0[y], material, material),
        };
        cells & u64::MAX << left & u64::MAX >> (SIDE as i32 - 1 - right)
    }
}

/// The cells of a row that have more than the `least`.
#[inline(always)]
fn more_than<L: Simd>(row: &[f32], least: f32) -> u64 {
    let mut cells = 0;
    for x in (0..SIDE).step_by(L::WIDTH) {
        cells |= u64::from(Real::<L>::load(&row[x..]).gt(least).bits()) << x;
    }
    cells
}

/// Whether any cell that is no liquid is of one of some materials.
pub fn holds_any(cells: &Cells, materials: MaterialSet) -> bool {
    let has = |id: u8, y: usize| {
        let own = f32x8::bytes_between(&cells.material.as_chunks().0[y], id, id);
        own != 0 && own & !cells.phase_row::<f32x8>(y).flows() != 0
    };
    // Solids mostly lie low.
    materials.iter().any(|id| (0..SIDE).rev().any(|y| has(id, y)))
}

/// The four cells that share a face with one: left, right, above, below.
#[inline(always)]
pub(super) fn sides(Spot { x, y, .. }: Spot) -> [Spot; 4] {
    [Spot::new(x - 1, y), Spot::new(x + 1, y), Spot::new(x, y - 1), Spot::new(x, y + 1)]
}

/// The chunk's cells along each of those sides.
#[inline(always)]
pub(super) fn edge(side: usize) -> impl Iterator<Item = Spot> {
    let across = side % 2 * (SIDE - 1);
    (0..SIDE)
        .map(move |nth| if side < 2 { [across, nth] } else { [nth, across] })
        .map(|[x, y]| Spot::new(MARGIN + x, HALO + y))
}

/// The numbers of the chunks on those sides.
pub(super) const BESIDE: [usize; 4] = [3, 5, 1, 7];
