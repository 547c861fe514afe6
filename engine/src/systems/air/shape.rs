//! The cells of a pocket, and the air in them.

use std::array::from_fn;

use siltwater_kernels::cell::SIDE;
use siltwater_kernels::cell::air::{room, with_rim};
use siltwater_kernels::cell::marks::{Bitmap, set_bits};
use siltwater_kernels::cell::summary::Summary;
use siltwater_kernels::cell::vapour::Vapour;
use siltwater_kernels::simd::{Kernel, Simd};

use super::AirConditions;
use crate::grid::bitmap::bits;
use crate::grid::{AirCache, ChunkId, ChunkRef, Grid, NOTHING, Pocket, Space, part_of};

/// The cells by which a pocket is followed in a pass. Air that goes on further is other air.
const FURTHEST_GROWTH: usize = 2;

pub(super) struct PocketShape {
    /// See [`Pocket::parts`].
    pub(super) parts: Space,
    /// The air in them, in cells.
    pub(super) room: f32,
    /// How many of them hold anything else.
    pub(super) shore: u32,
    pub(super) vapour: Vapour,
    /// Other air lies next to it.
    is_open: bool,
}

/// The air in some cells of a chunk that has been read.
#[inline(always)]
pub(super) fn room_in(grid: &Grid, cache: &AirCache, id: ChunkId, cells: &Bitmap) -> f32 {
    let airy = &cache.get(id).airy;
    room_of(grid, cache, id, &from_fn(|y| cells[y] & airy[y]))
}

/// The room in some open cells within the boundary, whether they count as air or not.
#[inline(always)]
fn room_of(grid: &Grid, cache: &AirCache, id: ChunkId, cells: &Bitmap) -> f32 {
    let cached = cache.get(id);
    let chunk = grid.chunk(id);
    let corner = grid.area_of(id);
    let room_at = |x: usize, y: usize| match chunk {
        Some(ChunkRef::Live(chunk)) => room(chunk.cells().fill[y * SIDE + x], chunk.covered(y * SIDE + x)),
        _ => {
            let place = [corner.x + x as i32, corner.y + y as i32];
            room(grid.matter_at(place).1, grid.covered(place))
        }
    };
    let mut sum = 0.0;
    let mut whole = 0;
    for (y, &row) in cells.iter().enumerate() {
        whole += (row & cached.empty[y]).count_ones();
        for x in set_bits(row & !cached.empty[y]) {
            sum += room_at(x, y);
        }
    }
    whole as f32 + sum
}

/// A bit for each chunk around some cells, row by row, that they or those next to them lie in.
#[inline(always)]
fn reach_of(cells: &Bitmap) -> u16 {
    let across = |row: u64| (row & 1) as u16 | u16::from(row != 0) << 1 | ((row >> (SIDE - 1)) as u16) << 2;
    across(cells[0]) | across(cells.iter().fold(0, |any, row| any | row)) << 3 | across(cells[SIDE - 1]) << 6
}

/// Works out the shape of the air in a space, within some chunks that have been read. A kernel has the processor's
/// best instructions for bits.
struct Measure<'a, I> {
    grid: &'a Grid,
    cache: &'a AirCache,
    space: &'a Space,
    chunks: I,
    /// Whether the other air next to it is taken in.
    grows: bool,
}

impl<I: Iterator<Item = ChunkId>> Kernel for Measure<'_, I> {
    type Output = PocketShape;

    #[inline(always)]
    fn run<L: Simd>(self) -> PocketShape {
        let Self { grid, cache, space, chunks, grows } = self;
        let mut shape = PocketShape {
            parts: Space::with_capacity(chunks.size_hint().0),
            room: 0.0,
            shore: 0,
            vapour: Vapour::default(),
            is_open: false,
        };
        for id in chunks {
            let mut around = [NOTHING; 9];
            for (cells, id) in around.iter_mut().zip(grid.around(id)) {
                *cells = id.map_or(NOTHING, |id| part_of(space, id));
            }
            let (mut cells, cached) = (with_rim(around), cache.get(id));
            let (mut foreign, mut any) = (0, 0);
            for (y, row) in cells.iter_mut().enumerate() {
                let others = *row & cached.airy[y] & !around[4][y];
                *row &= if grows { u64::MAX } else { !others };
                (foreign, any) = (foreign | others, any | *row);
                shape.shore += (*row & !cached.empty[y]).count_ones();
            }
            shape.is_open |= foreign != 0;
            // The room in stretched liquid counts too, or the pressure would jump whenever a surface under suction became that.
            let Summary { wet, full, .. } = grid.chunk(id).map_or(&Summary::EMPTY, ChunkRef::summary);
            let area = grid.area_of(id);
            let inside = area.clipped(grid.walled_in());
            let stretched = |y: usize| {
                let columns = if inside.rows().contains(&(area.y + y as i32)) { bits(inside.columns()) } else { 0 };
                cells[y] & wet[y] & !full[y] & !cached.airy[y] & columns
            };
            shape.room += room_of(grid, cache, id, &from_fn(|y| (around[4][y] & cached.airy[y]) | stretched(y)));
            if any != 0 {
                shape.parts.push((id, cells));
            }
        }
        shape
    }
}

/// The chunks that a space or its rim lies in. Some come twice.
fn chunks_near<'a>(grid: &'a Grid, space: &'a Space) -> impl Iterator<Item = ChunkId> {
    space.iter().flat_map(|(id, cells)| {
        let around = grid.around(*id);
        set_bits(reach_of(cells).into()).filter_map(move |nth| around[nth])
    })
}

impl PocketShape {
    /// That of the air in a `space`.
    pub(super) fn of(grid: &Grid, cache: &mut AirCache, conditions: &AirConditions, space: &Space) -> Self {
        let isa = conditions.isa;
        let mut chunks = Vec::from_iter(chunks_near(grid, space));
        chunks.sort_unstable();
        chunks.dedup();
        chunks.iter().for_each(|&id| cache.read(grid, isa, id));
        isa.run(Measure { grid, cache, space, chunks: chunks.into_iter(), grows: false }).with_vapour(grid, conditions)
    }

    fn with_vapour(mut self, grid: &Grid, conditions: &AirConditions) -> Self {
        for (id, cells) in &self.parts {
            if let Some(chunk) = grid.chunk(*id).filter(|chunk| chunk.heat_and_gas()[1]) {
                self.vapour.add(grid.lend(chunk).fields.gas_planes(), cells, conditions.materials);
            }
        }
        self
    }
}

/// The shape that a pocket has now, unless it may have opened to other air, or has reached another chunk. Its chunks
/// have been read.
pub(super) fn follow(
    grid: &Grid,
    cache: &AirCache,
    conditions: &AirConditions,
    pocket: &Pocket,
) -> Option<PocketShape> {
    let isa = conditions.isa;
    let mut space = pocket.parts.clone();
    for _ in 0..FURTHEST_GROWTH {
        for (id, cells) in &mut space {
            cells.iter_mut().zip(&cache.get(*id).airy).for_each(|(row, airy)| *row &= airy);
        }
        chunks_near(grid, &space).all(|id| space.binary_search_by_key(&id, |part| part.0).is_ok()).then_some(())?;
        let shape =
            isa.run(Measure { grid, cache, space: &space, chunks: space.iter().map(|part| part.0), grows: true });
        if !shape.is_open {
            return Some(shape.with_vapour(grid, conditions));
        }
        space = shape.parts;
    }
    None
}
