//! The nine chunks of a job as one window, and sets of its cells.

use std::ops::Range;

use wide::f32x8;

use super::{Rules, Site};
use crate::Laws;
use crate::cell::{Cells, Field, Floats, Nature, Place, SIDE};
use crate::lanes::{BLOCK, Lanes, Mask, Real};
use crate::material::MaterialSet;
use crate::window::{HALO, MARGIN, ROWS, Spot};

/// The chunk's own rows and columns in the window, and the columns with a block to each side.
pub(super) const OWN_ROWS: Range<usize> = HALO..HALO + SIDE;
pub(super) const OWN: Range<usize> = MARGIN..MARGIN + SIDE;
pub(super) const WIDE: Range<usize> = MARGIN - BLOCK..MARGIN + SIDE + BLOCK;

/// The rows up to `reach` beyond the chunk.
#[inline(always)]
pub(super) fn rows_within(reach: usize) -> Range<usize> {
    HALO - reach..HALO + SIDE + reach
}

/// A bit for each cell of the window.
pub(super) type Set = [u128; ROWS];

/// The chunk's own cells of a row.
#[inline(always)]
pub(super) fn own(row: u128) -> u64 {
    (row >> MARGIN) as u64
}

/// The cells of a row that are in a set, or touch one that is by a side or a corner.
#[inline(always)]
pub(super) fn near(set: &Set, y: usize) -> u128 {
    let rows = set[y - 1] | set[y] | set[y + 1];
    rows | rows << 1 | rows >> 1
}

/// What has been learnt of the cells up to one beyond the chunk.
pub(super) struct Rows {
    /// Those whose matter is not at the ambient. These reach as far as conduction does.
    pub(super) warm: Set,
    /// Those whose matter or gas could set something alight.
    pub(super) hot: Set,
    /// Those that take part, and are mostly air.
    pub(super) airy: Set,
    pub(super) gassy: Set,
}

pub(super) struct Surroundings<'a> {
    pub(super) laws: Laws<'a>,
    pub(super) rules: &'a Rules,
    pub(super) sites: [Site<'a>; 9],
    pub(super) origin: Place,
    pub(super) beats: u64,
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
        (spot.y + SIDE - HALO) / SIDE * 3 + (spot.x + SIDE - MARGIN) / SIDE
    }

    #[inline(always)]
    pub(super) fn site(&self, spot: Spot) -> &Site<'a> {
        &self.sites[self.nth(spot)]
    }

    /// A cell's place in the world.
    #[inline(always)]
    pub(super) fn place(&self, spot: Spot) -> Place {
        [self.origin[0] + spot.x as i32 - MARGIN as i32, self.origin[1] + spot.y as i32 - HALO as i32]
    }

    /// One plane of the gases of each chunk in which they move.
    #[inline(always)]
    pub(super) fn moving(&self, field: Field) -> [Option<&'a Floats>; 9] {
        self.sites.map(|site| site.haze.get(field).filter(|_| site.tempo == super::Tempo::Quick))
    }
}

impl Site<'_> {
    /// The lanes from `index` on that take part.
    #[inline(always)]
    pub(super) fn takes_part<L: Lanes>(&self, index: usize) -> Mask<L> {
        let ([[left, top], [right, bottom]], x) = (self.within, Real::<L>::load(&COLUMNS[index % SIDE..]));
        x.ge(left as f32) & x.le(right as f32) & Mask::splat((top..=bottom).contains(&((index / SIDE) as i32)))
    }

    /// The cells of a row that take part, and have any of a material.
    #[inline(always)]
    pub(super) fn row_of<L: Lanes>(&self, material: u8, is_gas: bool, y: usize) -> u64 {
        let [[left, top], [right, bottom]] = self.within;
        if !(top..=bottom).contains(&(y as i32)) || left > right {
            return 0;
        }
        let part = self.parts.iter().find(|part| part.material == material).map(|part| &*part.fill);
        let mut cells = 0;
        match if is_gas { self.haze.get(Field::gas(material)) } else { part } {
            Some(plane) => {
                for x in (0..SIDE).step_by(L::WIDTH) {
                    cells |= u64::from(Real::<L>::load(&plane[y * SIDE + x..]).gt(0.0).bits()) << x;
                }
            }
            None => cells = L::bytes_between(&self.cells.material.as_chunks().0[y], material, material),
        }
        cells & u64::MAX << left & u64::MAX >> (SIDE as i32 - 1 - right)
    }
}

/// Whether any cell that is no liquid is of one of some materials.
pub fn holds_any(cells: &Cells, materials: MaterialSet) -> bool {
    let has = |id: u8, y: usize| {
        f32x8::bytes_between(&cells.material.as_chunks().0[y], id, id) & !cells.phase_row::<f32x8>(y).flows() != 0
    };
    materials.iter().any(|id| (0..SIDE).any(|y| has(id, y)))
}

/// Runs a block of code for the lanes in some columns of a row.
macro_rules! along {
    ($spot:ident in $columns:expr, $y:expr => $body:block) => {
        for x in ($columns).step_by(L::WIDTH) {
            let $spot = $crate::window::Spot::new(x, $y);
            $body
        }
    };
}
pub(super) use along;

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
