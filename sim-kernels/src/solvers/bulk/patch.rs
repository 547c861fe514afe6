//! The squares of 8 × 8 cells in which grains flow, and their reading out of chunks.

use std::array::from_fn;

use bytemuck::Zeroable;

use super::frame::{Frame, PATCH};
use crate::cell::{CHANNELS, Cells, Cover, Nature, Phase, contact, phase_of};

/// A tile's side in cells, and a patch's in tiles.
pub(super) const TILE: usize = 4;
pub(super) const TILES: usize = PATCH / TILE;
pub(super) const CELLS: usize = PATCH * PATCH;

/// What a cell has in the place of a grain that flows: nothing, or something in its way.
pub(super) const OPEN: u32 = 0;
pub(super) const CLOSED: u32 = 1;

/// The grains, their mass, their two frictions and their cohesion. Then for each axis the mass ahead, the momentum ahead, and all of it.
pub(super) const SUMS: usize = 11;

/// The pressure and the two parts of the shear stress, in each tile of a patch.
pub type Stresses = [[f32; 3]; TILES * TILES];

/// The grains that flow, by the cells of the patch in which they were read. Their vectors are in the frame, and all other
/// cells hold zeros.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Grains {
    /// That of the patch.
    pub(super) place: [usize; 2],
    /// Where each would be, from the centre of that cell.
    pub(super) com: [[f32; CELLS]; 2],
    pub(super) velocity: [[f32; CELLS]; 2],
    pub(super) fill: [f32; CELLS],
    pub(super) material: [u8; CELLS],
    pub(super) shade: [u8; CELLS],
    pub(super) carried: [[f32; CELLS]; CHANNELS.len()],
}

/// One square of cells.
#[derive(Clone, Copy, Zeroable)]
pub struct Patch {
    /// Its column and row among the patches of its mass.
    pub place: [usize; 2],
    /// The start of the next pass's substeps.
    pub stresses: Stresses,
    /// The pass has found it full of grains, and those in motion.
    pub is_moving: bool,
    /// The pass has found its grains borne, and all but at rest.
    pub is_still: bool,
    /// It has liquid, or grains that lie on some, so they cannot flow.
    pub is_wet: bool,
    /// A bit for each cell of liquid in its top row, and for each grain in its bottom row.
    pub(super) wet_top: u8,
    pub(super) grainy_bottom: u8,
    /// It had grains that flow.
    pub(super) has_grains: bool,
    /// The channels of which its chunk has a plane.
    pub(super) carries: [bool; CHANNELS.len()],
    /// Row by row, the number of each cell's grain, or [`OPEN`] or [`CLOSED`].
    pub(super) sites: [[u32; PATCH]; PATCH],
    /// For each row, a bit for each cell that bears the flow: a wall, a body, or a grain that does not flow.
    pub(super) firm: [u8; PATCH],
    /// For each tile, the material of a fixed cell in it, or air.
    pub(super) floors: [u8; TILES * TILES],
    /// For each tile, what its grains hand to it.
    pub(super) sums: [[f32; SUMS]; TILES * TILES],
}

/// Where a patch is read.
pub struct Source<'a> {
    /// Its grains flow if it has these, and no liquid. Else it only lies beside one in which they do, and may take some in.
    pub stresses: Option<Stresses>,
    /// Its chunk.
    pub cells: &'a Cells,
    /// The bodies over that.
    pub cover: Option<&'a Cover>,
    /// Its first cell there.
    pub first: usize,
}

/// A bit for each of a row's values that passes a test.
#[inline(always)]
pub(super) fn bits<T: Copy>(row: [T; PATCH], test: impl Fn(T) -> bool) -> u8 {
    (0..PATCH).fold(0, |bits, x| bits | u8::from(test(row[x])) << x)
}

/// The values that have a bit, and else zeros.
#[inline(always)]
pub(super) fn only<T: Copy + Default>(bits: u8, mut row: [T; PATCH]) -> [T; PATCH] {
    if bits != u8::MAX {
        for (x, value) in row.iter_mut().enumerate() {
            *value = if bits >> x & 1 != 0 { *value } else { T::default() };
        }
    }
    row
}

/// The grains of a number, and its cell among them. Those of [`OPEN`] and [`CLOSED`] are none, and read as air.
#[inline(always)]
pub(super) fn find(all: &[Grains], site: u32) -> (&Grains, usize) {
    (&all[site as usize / CELLS], site as usize % CELLS)
}

impl Patch {
    /// Whether it must be written back.
    pub fn is_changed(&self) -> bool {
        self.has_grains || self.sites.as_flattened().iter().fold(false, |any, &site| any | (site > CLOSED))
    }

    /// Reads the `nth` patch of a mass.
    #[inline(always)]
    pub(super) fn read(&mut self, nth: usize, grains: &mut Grains, frame: Frame, source: &Source) {
        let Source { stresses, cells, cover, first } = *source;
        *self = Self { place: self.place, stresses: stresses.unwrap_or_default(), ..Self::zeroed() };
        let [mut loose, mut taken, mut borne] = [[0; PATCH]; 3];
        for y in 0..PATCH {
            let phases = frame.row(&cells.phase[..], first, y);
            let covered =
                cover.map_or(0, |cover| bits(frame.row(&cover.share[..], first, y), |share| share >= Cover::BEARING));
            let grains = bits(phases, |byte| byte == Phase::Grain as u8);
            let air = bits(phases, |byte| byte == Phase::Air as u8);
            (loose[y], taken[y], self.firm[y]) = (grains & !covered, !air | covered, covered);
            self.grainy_bottom = grains;
            if air != u8::MAX {
                borne[y] = bits(frame.row(&cells.particles().contact[..], first, y), |byte| byte >= contact::SUPPORT);
            }
            if grains | air != u8::MAX {
                let fixed = bits(phases, |byte| phase_of(byte).is_fixed());
                let liquid = bits(phases, |byte| phase_of(byte).is_liquid());
                self.is_wet |= liquid != 0;
                self.wet_top |= if y == 0 { liquid } else { 0 };
                self.firm[y] |= fixed;
                for x in (0..PATCH).filter(|x| fixed >> x & 1 != 0) {
                    self.floors[y / TILE * TILES + x / TILE] = frame.row(&cells.material[..], first, y)[x];
                }
            }
        }
        self.has_grains = stresses.is_some() && !self.is_wet && loose != [0; PATCH];
        if self.has_grains {
            (grains.place, self.carries) = (self.place, cells.fields.carries());
            grains.read(frame, cells, first, loose);
        } else {
            loose = [0; PATCH];
        }
        for y in 0..PATCH {
            self.firm[y] |= borne[y] & taken[y] & !loose[y];
            let number = |x: usize| ((nth + 1) * CELLS + y * PATCH + x) as u32;
            self.sites[y] = from_fn(|x| if loose[y] >> x & 1 != 0 { number(x) } else { u32::from(taken[y] >> x & 1) });
        }
    }
}

#[inline(always)]
fn copy<T: Copy + Default>(to: &mut [T; CELLS], plane: &[T], (frame, first, loose): (Frame, usize, [u8; PATCH])) {
    for (y, row) in to.as_chunks_mut().0.iter_mut().enumerate() {
        *row = only(loose[y], frame.row(plane, first, y));
    }
}

impl Grains {
    /// `loose` has a bit for each grain that flows.
    #[inline(always)]
    fn read(&mut self, frame: Frame, cells: &Cells, first: usize, loose: [u8; PATCH]) {
        let part = (frame, first, loose);
        for (axis, from) in frame.axes().into_iter().enumerate() {
            copy(&mut self.com[axis], &cells.com[from][..], part);
            copy(&mut self.velocity[axis], &cells.velocity[from][..], part);
        }
        if frame.sign() < 0.0 {
            self.com[1].iter_mut().chain(&mut self.velocity[1]).for_each(|number| *number = -*number);
        }
        copy(&mut self.fill, &cells.fill[..], part);
        copy(&mut self.material, &cells.material[..], part);
        copy(&mut self.shade, &cells.particles().shade[..], part);
        for (to, plane) in self.carried.iter_mut().zip(&cells.fields.carried) {
            match plane {
                Some(plane) => copy(to, &plane[..], part),
                None => to.fill(0.0),
            }
        }
    }
}
