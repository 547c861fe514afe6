//! What a particle's unbroken row and column end at.
//!
//! A grain deep in a heap touches no liquid, so each particle learns this from its neighbours. Each direction is a
//! chain with no loop, which forgets as fast as it learns.

use std::ops::{BitAnd, BitOr};

use crate::simd::{BLOCK, Mask, Real, Simd};
use crate::stencil::gravity::Down;
use crate::stencil::window::{At, NEXT, Plane};

/// The ends byte has two bits for each [`Way`]. Air is zero.
pub(super) const AT_LIQUID: u8 = 0x55;
pub(super) const AT_WALL: u8 = 0xAA;

/// Liquid this wide, or half as deep, is open water and no pocket.
pub(super) const OPEN_WATER: isize = 4;

/// Left, right, up or down, as 0 to 3.
#[derive(Clone, Copy)]
pub struct Way(usize);

impl Way {
    /// All four. The liquid at the end of a later one has the say over that of an earlier.
    pub fn by_rank(down: Down) -> [Self; 4] {
        let [before, after] = Self::beside(down);
        [Self::below(down), Self::above(down), after, before]
    }

    /// To the next cell.
    #[inline(always)]
    pub fn offset(self) -> [i32; 2] {
        [[-1, 0], [1, 0], [0, -1], [0, 1]][self.0]
    }

    /// The cells of liquid in a row that end a chain. It runs on through fewer, so that a pocket in a dry heap wets nothing.
    #[inline(always)]
    fn open_water(self, down: Down) -> isize {
        if self.axis() == down.axis { OPEN_WATER / 2 } else { OPEN_WATER }
    }

    #[inline(always)]
    pub(super) fn below(down: Down) -> Self {
        Self(2 * down.axis + usize::from(down.sign > 0.0))
    }

    #[inline(always)]
    pub(super) fn above(down: Down) -> Self {
        Self(Self::below(down).0 ^ 1)
    }

    /// Towards negative and positive.
    #[inline(always)]
    pub(super) fn beside(down: Down) -> [Self; 2] {
        [Self(2 * (1 - down.axis)), Self(2 * (1 - down.axis) + 1)]
    }

    #[inline(always)]
    fn axis(self) -> usize {
        self.0 / 2
    }

    #[inline(always)]
    fn step(self) -> isize {
        if self.0.is_multiple_of(2) { -NEXT[self.axis()] } else { NEXT[self.axis()] }
    }
}

/// A byte for each cell of a block, worked on all at once.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct ByteRow(u64);

/// A yes or no for each cell of a block, in the low bit of its byte.
#[derive(Clone, Copy)]
pub(super) struct Flags(u64);

impl Flags {
    const ALL: Self = Self(u64::MAX / 255);

    #[inline(always)]
    pub(super) fn any(self) -> bool {
        self.0 != 0
    }

    #[inline(always)]
    pub(super) fn select(self, yes: ByteRow, no: ByteRow) -> ByteRow {
        let whole = self.0 * 255;
        ByteRow(yes.0 & whole | no.0 & !whole)
    }

    #[inline(always)]
    pub(super) fn lanes<L: Simd>(self) -> Mask<L> {
        ByteRow(self.0).lanes::<L>().gt(0.0)
    }
}

impl BitAnd for Flags {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Flags {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl ByteRow {
    #[inline(always)]
    pub(super) fn get(plane: &Plane<u8>, at: At) -> Self {
        Self(u64::from_le_bytes(plane.0[at.0..at.0 + BLOCK].try_into().unwrap()))
    }

    #[inline(always)]
    pub(super) fn bytes(self) -> [u8; BLOCK] {
        self.0.to_le_bytes()
    }

    #[inline(always)]
    pub(super) fn lanes<L: Simd>(self) -> Real<L> {
        Real::load_bytes(&self.bytes())
    }
}

/// The ends bytes of a block.
#[derive(Clone, Copy)]
pub(super) struct Ends(pub(super) ByteRow);

impl Ends {
    /// Learns each end from the neighbour on that side.
    #[inline(always)]
    pub(super) fn learn(plane: &Plane<u8>, at: At, down: Down) -> Self {
        let mut ends = 0;
        for way in [Way(0), Way(1), Way(2), Way(3)] {
            let mut end = ByteRow::default();
            let mut in_liquid = Flags::ALL;
            for distance in 1..=way.open_water(down) {
                end = in_liquid.select(ByteRow::get(plane, at.reach(distance * way.step())), end);
                in_liquid = Self(end).at_liquid(way);
                if !in_liquid.any() {
                    break;
                }
            }
            ends |= Self(end).only(way);
        }
        Self(ByteRow(ends))
    }

    /// The two bits of one way, in their place.
    #[inline(always)]
    fn only(self, way: Way) -> u64 {
        self.0.0 & (Flags::ALL.0 * 0b11) << (2 * way.0)
    }

    #[inline(always)]
    pub(super) fn at_liquid(self, way: Way) -> Flags {
        Flags(self.0.0 >> (2 * way.0)) & Flags::ALL
    }

    #[inline(always)]
    pub(super) fn at_wall(self, way: Way) -> Flags {
        Flags(self.0.0 >> (2 * way.0 + 1)) & Flags::ALL
    }

    #[inline(always)]
    pub(super) fn is_closed(self, way: Way) -> Flags {
        self.at_liquid(way) | self.at_wall(way)
    }

    /// Whether the row is closed at both ends, and has liquid at one, or else the column has liquid on it and
    /// `if_on_top` holds. Between liquid above and below it is in liquid whatever its row ends at: if it sank through
    /// that, it would lift the liquid for nothing.
    #[inline(always)]
    pub(super) fn in_liquid(self, down: Down, if_on_top: Flags) -> Flags {
        let [before, after] = Way::beside(down);
        let touched = self.at_liquid(before) | self.at_liquid(after) | self.at_liquid(Way::above(down)) & if_on_top;
        let between = self.at_liquid(Way::above(down)) & self.at_liquid(Way::below(down));
        (touched & self.is_closed(before) & self.is_closed(after)) | between
    }
}

/// Whether a particle that sinks along `axis` lies in liquid, by its ends byte.
pub(crate) fn is_immersed(ends: u8, axis: usize, sign: f32) -> bool {
    Ends(ByteRow(ends.into())).in_liquid(Down { axis, sign }, Flags::ALL).any()
}

/// What one cell passes along its row and its column.
#[derive(Clone, Copy)]
pub struct Chain {
    /// See [`Cell::ends`](crate::cell::Cell::ends).
    pub ends: u8,
    /// See [`Cell::ambient`](crate::cell::Cell::ambient).
    pub liquid: u8,
}

impl Chain {
    /// That of air.
    pub const AIR: Self = Self { ends: 0, liquid: 0 };
    /// That of fixed matter, or a body.
    pub const WALL: Self = Self { ends: AT_WALL, liquid: 0 };

    /// That of a liquid.
    #[inline]
    pub fn liquid(id: u8) -> Self {
        Self { ends: AT_LIQUID, liquid: id }
    }

    /// A particle's, once it has learnt one end as its step would. `seen` gives the cell at each distance that way.
    #[inline]
    pub fn learn(self, way: Way, down: Down, seen: impl Fn(i32) -> Self) -> Self {
        let own = 0b11 << (2 * way.0);
        let next = seen(1);
        let is_liquid = |chain: &Self| chain.ends & own & AT_LIQUID != 0;
        let further = (2..=way.open_water(down) as i32).map(seen);
        let end = [next].into_iter().chain(further).find(|chain| !is_liquid(chain)).unwrap_or(next);
        let has_say = is_liquid(&end) && way.0 != Way::below(down).0;
        Self { ends: self.ends & !own | end.ends & own, liquid: if has_say { next.liquid } else { self.liquid } }
    }

    /// The liquid that lifts a solid particle, if any does.
    #[inline]
    pub fn lifting(self, down: Down) -> Option<u8> {
        let ends = Ends(ByteRow(self.ends.into()));
        Some(self.liquid).filter(|&id| id != 0 && ends.in_liquid(down, ends.is_closed(Way::below(down))).any())
    }
}
