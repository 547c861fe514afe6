//! Lays a body over the cells of a chunk.

use std::ops::Range;

use glam::Vec2;

use crate::cell::marks::{Bitmap, ChunkBlocks};
use crate::cell::{Cells, Cover, Nature, SIDE, load_pair, put_pair};
use crate::simd::{BLOCK, Kernel, Mask, Pair, Real, Simd};

/// The bit of a corner that has no solid pixel within half a block, however it is turned.
const CLEAR: u8 = 16;
/// The centre of each cell of a block, from the block's own.
const LANES: [f32; BLOCK] = [-3.5, -2.5, -1.5, -0.5, 0.5, 1.5, 2.5, 3.5];
/// Cells feel no body as faster.
const FASTEST: f32 = 0.9;

/// A body's mask, in the form from which its cover is interpolated.
pub struct Footprint {
    /// For each corner of a pixel, a bit for each of the four pixels around it that is solid, or else [`CLEAR`] if it is.
    corners: Vec<u8>,
    /// How many there are across and down.
    counts: [usize; 2],
    /// The centre of mass among them.
    centre: Vec2,
}

impl Footprint {
    /// From the runs of a mask, each with its row. `centre` is from the mask's corner.
    pub fn new(size: [u32; 2], runs: impl Iterator<Item = (usize, Range<usize>)>, centre: Vec2) -> Self {
        let counts @ [pitch, rows] = size.map(|side| side as usize + 1);
        let mut corners = vec![0_u8; pitch * rows];
        for (y, run) in runs {
            for (bit, offset) in [pitch + 1, pitch, 1, 0].into_iter().enumerate() {
                corners[y * pitch + offset..][run.clone()].iter_mut().for_each(|corner| *corner |= 1 << bit);
            }
        }
        // Spreads by four each way. What runs over the end of a row only makes fewer corners clear.
        let (mut near, mut before) = (corners.clone(), corners.clone());
        for shift in [1, 2, 1, pitch, 2 * pitch, pitch].into_iter().filter(|&shift| shift < corners.len()) {
            before.copy_from_slice(&near);
            near[shift..].iter_mut().zip(&before).for_each(|(own, other)| *own |= other);
            near.iter_mut().zip(&before[shift..]).for_each(|(own, other)| *own |= other);
        }
        corners.iter_mut().zip(near).for_each(|(corner, near)| *corner |= CLEAR * u8::from(near == 0));
        Self { corners, counts, centre: centre + 0.5 }
    }

    /// The share of a cell that the body covers, for the cell's centre in the body's frame.
    #[inline]
    pub fn cover(&self, local: Vec2) -> f32 {
        let mut share = [0.0];
        self.shares::<f32>(Pair::splat(local.into())).store(&mut share);
        share[0]
    }

    #[inline(always)]
    fn shares<L: Simd>(&self, local: Pair<L>) -> Real<L> {
        let Pair([x, y]) = local + Pair::splat(self.centre.into());
        let is_inside = x.gt(0.0) & y.gt(0.0) & x.lt(self.counts[0] as f32) & y.lt(self.counts[1] as f32);
        let (column, row) = (x.floor(), y.floor());
        let (mut indices, mut bytes) = ([0.0; BLOCK], [0; BLOCK]);
        (row * self.counts[0] as f32 + column).keep(is_inside).store(&mut indices);
        for lane in 0..L::WIDTH {
            bytes[lane] = self.corners[indices[lane] as i32 as usize] % CLEAR;
        }
        let solid = Real::<L>::load_bytes(&bytes);
        let lower = (solid * 0.25).floor();
        let (above, below) = (between(solid - lower * 4.0, x - column), between(lower, x - column));
        (above + (below - above) * (y - row)).keep(is_inside)
    }

    /// Whether it covers nothing of a block with this centre.
    #[inline(always)]
    fn misses(&self, local: Vec2) -> bool {
        let point = local + self.centre;
        let nearest = point.clamp(Vec2::ZERO, Vec2::new(self.counts[0] as f32, self.counts[1] as f32) - 0.5);
        let index = nearest.y as i32 as usize * self.counts[0] + nearest.x as i32 as usize;
        self.corners[index] == CLEAR || (point - nearest).abs().max_element() > 0.5 * BLOCK as f32
    }
}

/// Interpolates between the two bits of a number.
#[inline(always)]
fn between<L: Simd>(bits: Real<L>, part: Real<L>) -> Real<L> {
    let second = bits.ge(2.0).one();
    let first = bits - second * 2.0;
    first + (second - first) * part
}

/// Adds one body to a chunk's cover.
pub struct Stamp<'a> {
    /// Its mask.
    pub footprint: &'a Footprint,
    /// From its centre of mass to the chunk's corner.
    pub corner: Vec2,
    /// The rotation that undoes its turn.
    pub back: Vec2,
    /// That of its centre of mass.
    pub velocity: Vec2,
    /// In radians a step.
    pub spin: f32,
    /// The share of a cell under it that it takes up.
    pub solidity: f32,
    /// The blocks that are laid, and the columns that count in them, with a bit for each.
    pub within: (ChunkBlocks, u64),
    /// The chunk.
    pub cells: &'a Cells,
    /// The bodies that lie over it so far.
    pub cover: &'a mut Cover,
    /// Receives the cells whose matter must go.
    pub intruded: &'a mut Bitmap,
}

impl Kernel for Stamp<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(self) {
        let Self {
            footprint,
            corner,
            back,
            velocity,
            spin,
            solidity,
            within: (blocks, columns),
            cells,
            cover,
            intruded,
        } = self;
        for first in blocks.firsts() {
            let y = first / SIDE;
            let middle = corner + Vec2::new((first % SIDE + BLOCK / 2) as f32, y as f32 + 0.5);
            if footprint.misses(back.rotate(middle)) {
                continue;
            }
            for lane in (0..BLOCK).step_by(L::WIDTH) {
                let index = first + lane;
                let across = Real::<L>::load(&LANES[lane..]) + middle.x;
                let local = Pair([across * back.x - middle.y * back.y, across * back.y + middle.y * back.x]);
                let share = (footprint.shares(local) * solidity).keep(Mask::of_row(columns, index));
                let before = Real::<L>::load(&cover.share[index..]);
                let own = Pair([Real::splat(velocity.x - middle.y * spin), across * spin + velocity.y]);
                let own =
                    Pair::select(share.gt(before), own.limit(Real::splat(FASTEST)), load_pair(&cover.velocity, index));
                put_pair(&mut cover.velocity, index, None, own);
                let now = (before + share).min(1.0);
                now.store(&mut cover.share[index..]);
                (Real::<L>::load(&cover.growth[index..]) + (now - before)).store(&mut cover.growth[index..]);
                let phases = cells.phases::<L>(index);
                let most = phases.flows().select(Cover::SEALED, Cover::CRUSHING);
                let crosses = phases.is_movable() & before.lt(most) & now.ge(most);
                cover.reached[y] |= u64::from(share.gt(0.0).bits()) << (index % SIDE);
                intruded[y] |= u64::from(crosses.bits()) << (index % SIDE);
            }
        }
    }
}
