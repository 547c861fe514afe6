//! Reading cells.

use siltwater_jobs::StandardFloats;
use siltwater_kernels::cell::motion::{Motion, motion_of};
use siltwater_kernels::cell::{AREA, Cell, HEAT, Moisture, Nature, VALUE};
use siltwater_kernels::solvers::flight::Swarm;

use super::World;
use crate::base::error::Result;
use crate::base::materials::MaterialId;
use crate::base::memory;
use crate::base::shape::{Rect, Shape};
use crate::grid::{ChunkRef, Grid, Unpacker, most_chunk_bytes};
use crate::ops::loose::LooseMatter;
use crate::state::State;

/// What is in one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CellInfo {
    /// In a mix of liquids, the largest part. [`World::contents`] lists them all.
    pub material: MaterialId,
    /// How much of the cell is matter. Liquid under pressure can be a little over 1.
    pub fill: f32,
    /// In cells a step.
    pub velocity: [f32; 2],
    /// At rest, density × gravity × depth.
    pub pressure: f32,
    /// How its matter is moving.
    pub motion: Motion,
    /// In degrees. That of an empty cell is the ambient.
    pub temperature: f32,
    /// The host's own [value](crate::Edit::with_value).
    pub value: f32,
    /// The cells of liquid in its pores. [`World::contents`] tells which.
    pub moisture: f32,
}

impl CellInfo {
    fn of(cell: &Cell, state: &State) -> Self {
        let Cell { fill, velocity, pressure, material, carried, .. } = *cell;
        let temperature = state.temperature_in(cell);
        let value = carried[VALUE];
        Self {
            material: MaterialId(material),
            fill,
            velocity,
            pressure,
            motion: motion_of(cell.motion),
            temperature,
            value,
            moisture: Moisture::of(&carried).amount,
        }
    }
}

/// The matter in an area.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Measure {
    /// The cells of liquid.
    pub liquid: f32,
    /// The cells of grains, rigid materials, terrain and walls, without the boundary.
    pub solid: f32,
    /// The mean pressure of the liquid.
    pub pressure: f32,
    /// The mean velocity of the liquid.
    pub flow: [f32; 2],
}

/// The planes of one chunk, borrowed. Each holds [`area`](Self::area) row by row.
///
/// Asking for a plane of a packed chunk unpacks a copy, which is kept for about half a second after its last use.
#[derive(Clone, Copy)]
pub struct ChunkView<'a> {
    grid: &'a Grid,
    chunk: ChunkRef<'a>,
    area: Rect,
}

impl<'a> ChunkView<'a> {
    /// Its cells. Any beyond the world's bounds are wall.
    pub fn area(&self) -> Rect {
        self.area
    }

    /// Whether it ran in the last step.
    pub fn is_awake(&self) -> bool {
        self.chunk.activity().running
    }

    /// Each cell's [material index](MaterialId::index).
    pub fn materials(&self) -> &'a [u8] {
        &self.grid.lend(self.chunk).material[..AREA]
    }

    /// Each cell's fill.
    pub fn fills(&self) -> &'a [f32] {
        &self.grid.lend(self.chunk).fill[..AREA]
    }

    /// Each cell's velocity along x, and along y.
    pub fn velocities(&self) -> [&'a [f32]; 2] {
        self.grid.lend(self.chunk).velocity.each_ref().map(|plane| &plane[..AREA])
    }

    /// Makes the planes of a packed chunk now, or gives the memory that is lacking. The calls that lend a plane make
    /// them too, and cannot refuse.
    pub fn unpack(&self) -> Result<()> {
        if let ChunkRef::Packed(_) = self.chunk {
            memory::check("the planes of this chunk", most_chunk_bytes(0, 0))?;
            self.grid.lend(self.chunk);
        }
        Ok(())
    }

    /// Each cell's pressure.
    pub fn pressures(&self) -> &'a [f32] {
        &self.grid.lend(self.chunk).pressure[..AREA]
    }

    /// Each cell's [value](crate::Edit::with_value), unless all are zero.
    pub fn values(&self) -> Option<&'a [f32]> {
        self.grid.lend(self.chunk).fields.carried[VALUE].as_ref().map(|plane| &plane[..AREA])
    }

    /// Each cell's degrees over the ambient, unless all are zero. It counts latent heat too.
    pub fn heat(&self) -> Option<&'a [f32]> {
        self.grid.lend(self.chunk).fields.carried[HEAT].as_ref().map(|plane| &plane[..AREA])
    }

    /// Each gas in it, with its share of each cell.
    pub fn gases(&self) -> impl Iterator<Item = (MaterialId, &'a [f32])> + use<'a> {
        self.grid.lend(self.chunk).fields.gas_planes().gases().map(|(id, plane)| (MaterialId(id), &plane[..AREA]))
    }

    /// A random brightness that travels with each grain. It means nothing in other cells.
    pub fn shades(&self) -> &'a [u8] {
        &self.grid.lend(self.chunk).particles().shade[..AREA]
    }
}

/// # Reading cells
impl World {
    /// One cell, without any [loose matter](World::loose_matter) or [gas](World::gases) over it. Beyond the bounds all is wall.
    pub fn cell(&self, place: impl Into<[i32; 2]>) -> CellInfo {
        CellInfo::of(&self.state.grid.cell(place.into()), &self.state)
    }

    /// Each material in a cell, with its fill, then the liquid in its pores, and then its gases. Air and the boundary wall are left out.
    pub fn contents(&self, place: impl Into<[i32; 2]>) -> impl Iterator<Item = (MaterialId, f32)> {
        let contents =
            self.state.grid.find(place.into()).into_iter().flat_map(|(chunk, index)| {
                chunk.contents(index).chain(chunk.in_pores(index)).chain(chunk.gases(index))
            });
        contents.map(|(material, fill)| (MaterialId(material), fill))
    }

    /// The matter in an area, [loose matter](World::loose_matter) too. An area that is not finite holds none.
    pub fn measure(&self, shape: Shape) -> Measure {
        let _floats = StandardFloats::enter();
        let mut amounts = [0.0; 2];
        let mut sums = [0.0; 3];
        let loose = self.loose_in(shape).map(|LooseMatter { material, fill, velocity, .. }| Cell {
            phase: self.state.materials.table[usize::from(material.0)].phase as u8,
            fill,
            velocity,
            ..Cell::AIR
        });
        for cell in self.places_in(shape).map(|place| self.state.grid.cell(place)).chain(loose) {
            amounts[usize::from(cell.phase().is_solid())] += f64::from(cell.fill);
            for (sum, value) in sums.iter_mut().zip([cell.pressure, cell.velocity[0], cell.velocity[1]]) {
                *sum += if cell.phase().is_liquid() { f64::from(value * cell.fill) } else { 0.0 };
            }
        }
        let [pressure, x, y] = sums.map(|sum| (sum / amounts[0].max(1e-12)) as f32);
        Measure { liquid: amounts[0] as f32, solid: amounts[1] as f32, pressure, flow: [x, y] }
    }

    /// The cells of one material in an area.
    pub fn amount_in(&self, shape: Shape, material: MaterialId) -> f64 {
        let _floats = StandardFloats::enter();
        let parts = self.places_in(shape).flat_map(|place| self.contents(place));
        let parts = parts.chain(self.loose_in(shape).map(|matter| (matter.material, matter.fill)));
        parts.filter(|part| part.0 == material).fold(0.0, |sum, part| sum + f64::from(part.1))
    }

    fn loose_in(&self, shape: Shape) -> impl Iterator<Item = LooseMatter> {
        shape.check().into_iter().flat_map(move |()| self.state.loose_matter_in(shape))
    }

    fn places_in(&self, shape: Shape) -> impl Iterator<Item = [i32; 2]> {
        shape.check().into_iter().flat_map(move |()| shape.cells(self.state.grid.interior()))
    }

    /// Every cell that holds matter, row by row, without the boundary wall.
    pub fn cells(&self) -> impl Iterator<Item = ([i32; 2], CellInfo)> {
        let cells = self.strips().flat_map(move |(chunk, strip)| {
            strip.cells().map(move |place| (place, chunk, self.state.grid.locate(place).1))
        });
        cells
            .filter(|&(_, chunk, index)| !chunk.phase_at(index).is_air())
            .map(|(place, chunk, index)| (place, CellInfo::of(&chunk.get(index), &self.state)))
    }

    /// The parts of each row that lie in a chunk.
    pub(crate) fn strips(&self) -> impl Iterator<Item = (ChunkRef<'_>, Rect)> {
        let grid = &self.state.grid;
        grid.interior().rows().flat_map(move |y| {
            let row = Rect { y, height: 1, ..grid.interior() };
            grid.chunks_in(row).filter_map(move |id| Some((grid.chunk(id)?, grid.area_of(id).clipped(row))))
        })
    }

    /// The chunks that hold matter, or have just held some. All other cells are air, or boundary wall.
    pub fn chunks(&self) -> impl Iterator<Item = ChunkView<'_>> {
        let grid = &self.state.grid;
        grid.all_chunks().map(move |(id, chunk)| ChunkView { grid, chunk, area: grid.area_of(id) })
    }

    /// The one of those that holds a cell.
    pub fn chunk(&self, place: impl Into<[i32; 2]>) -> Option<ChunkView<'_>> {
        let grid = &self.state.grid;
        let place = place.into();
        let (id, _) = grid.bounds().contains(place).then(|| grid.locate(place))?;
        Some(ChunkView { grid, chunk: grid.chunk(id)?, area: grid.area_of(id) })
    }

    /// The speed of the fastest cell or flying speck. It reads every cell.
    pub fn top_speed(&self) -> f32 {
        let _floats = StandardFloats::enter();
        let mut unpacker = Unpacker::default();
        let squares =
            self.state.grid.all_chunks().filter(|(_, chunk)| chunk.summary().has_movable()).map(|(_, chunk)| {
                let [across, down] = &unpacker.planes(chunk).0.velocity;
                across.iter().zip(down).map(|(x, y)| x * x + y * y).fold(0.0, f32::max)
            });
        squares.chain(self.state.specks.iter().map(|speck| speck.velocity.length_squared())).fold(0.0, f32::max).sqrt()
    }

    /// The bytes that the cells take up, with all their buffers, and the matter in flight.
    pub fn memory(&self) -> usize {
        self.state.grid.bytes()
            + (self.state.specks.flying.count() + self.state.specks.parked.count()) * Swarm::SPECK_BYTES
    }
}
