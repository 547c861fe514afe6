//! Thick masses of grains that flow as a continuum with Coulomb friction: a particle-in-cell method after Zhu and
//! Bridson (2005), whose particles stay one to a cell.
//!
//! 1. `patch` reads the grains of the patches that flow, and the cells around those.
//! 2. `transfer` hands their momentum to the faces of coarse tiles.
//! 3. `stress` runs elastic substeps on the tiles, in which shear is cut back to friction times pressure.
//! 4. `transfer` hands the faces' change back to the grains.
//! 5. `lattice` moves the grains along rows and then along columns. None passes another, so the mass keeps its volume.
//! 6. `write` puts them back into their chunks.
//!
//! Only the tiles are worked on whole. All else goes by rows or columns of patches, each of which can be a job.
//!
//! `stability` finds the masses that need this. All here is in a [`Frame`] whose y points down.

mod frame;
mod lattice;
mod patch;
pub mod stability;
mod stress;
mod tiles;
mod transfer;
mod write;

use bytemuck::Zeroable;

use crate::Laws;
use crate::base::settings::pass_length;
use crate::cell::CHANNELS;
use crate::simd::{Isa, Kernel, Simd};
use crate::solvers::flight::Drags;
pub use frame::{Frame, PATCH};
use patch::{CELLS, Grains, find};
pub use patch::{Patch, Source, Stresses};
use tiles::Tiles;
pub use transfer::FASTEST;
pub use write::{Overburden, Write};

/// One mass, from the reading of its cells to their writing. Its memory is reused for the next.
#[derive(Default)]
pub struct Mass {
    frame: Frame,
    /// The bounds, in patches across and down.
    size: [usize; 2],
    patches: Vec<Patch>,
    /// None, and then those of each patch.
    grains: Vec<Grains>,
    /// The channels that any of them may carry.
    carries: [bool; CHANNELS.len()],
    tiles: Tiles,
}

/// The patches of a mass that lie side by side.
pub struct Row<'a> {
    frame: Frame,
    /// The number of the first.
    first: usize,
    patches: &'a mut [Patch],
    grains: &'a mut [Grains],
    tiles: &'a Tiles,
}

/// Those that lie over each other.
pub struct Column<'a> {
    patches: Vec<&'a mut Patch>,
    grains: &'a [Grains],
}

impl Mass {
    /// Starts anew, with patches at some `places`. They come row by row, and lie within a `size`.
    pub fn begin(&mut self, frame: Frame, size: [usize; 2], places: &[[usize; 2]]) {
        (self.frame, self.size) = (frame, size);
        self.patches.resize(places.len(), Patch::zeroed());
        self.patches.iter_mut().zip(places).for_each(|(patch, &place)| patch.place = place);
        self.grains.resize(self.grains.len().max(places.len() + 1), Grains::zeroed());
    }

    /// Row by row.
    pub fn patches(&self) -> &[Patch] {
        &self.patches
    }

    /// Each is to be read before the tiles are solved, and moved after.
    pub fn rows(&mut self) -> impl Iterator<Item = Row<'_>> + Send {
        let Self { frame, patches, grains, tiles, .. } = self;
        let (frame, tiles, mut next, mut rest) = (*frame, &*tiles, 0, &mut grains[1..]);
        patches.chunk_by_mut(|a, b| a.place[1] == b.place[1]).map(move |patches| {
            let grains = rest.split_off_mut(..patches.len()).expect("each patch has room for grains");
            next += patches.len();
            Row { frame, first: next - patches.len(), patches, grains, tiles }
        })
    }

    /// Takes the tiles through one pass.
    pub fn solve(&mut self, isa: Isa, laws: &Laws) {
        self.find_grains_on_liquid();
        let Self { frame, size, patches, carries, tiles, .. } = self;
        let gravity = frame.vector(laws.gravity.uniform);
        *carries = std::array::from_fn(|channel| patches.iter().any(|patch| patch.carries[channel]));
        tiles.lay_out(patches, *size);
        patches.iter().for_each(|patch| transfer::to_tiles(patch, tiles, laws));
        tiles.prepare(patches, *size, gravity);
        isa.run(stress::Substeps { tiles, gravity, steps: laws.settings.stride });
    }

    /// A flow cannot enter liquid, so a mass would stand for good on a surface that lies just under its patches.
    fn find_grains_on_liquid(&mut self) {
        for nth in 0..self.patches.len() {
            let Patch { place: [x, y], wet_top, .. } = self.patches[nth];
            let row_first = |patch: &Patch| [patch.place[1] + 1, patch.place[0]];
            if wet_top != 0
                && let Ok(above) = self.patches.binary_search_by_key(&[y, x], row_first)
            {
                self.patches[above].is_wet |= self.patches[above].grainy_bottom & wet_top != 0;
            }
        }
    }

    /// Each is to be moved after all rows.
    pub fn columns(&mut self) -> Vec<Column<'_>> {
        let column = |_| Column { patches: Vec::with_capacity(self.size[1]), grains: &self.grains };
        let mut columns = Vec::from_iter((0..self.size[0]).map(column));
        self.patches.iter_mut().for_each(|patch| columns[patch.place[0]].patches.push(patch));
        columns
    }
}

struct Read<'a, F>(Row<'a>, &'a Laws<'a>, F);

impl<'s, F: Fn(usize) -> Source<'s>> Kernel for Read<'_, F> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(self) {
        let Self(row, laws, source) = self;
        for ((patch, grains), nth) in row.patches.iter_mut().zip(row.grains).zip(row.first..) {
            patch.read(nth, grains, row.frame, &source(nth));
            if patch.has_grains {
                transfer::sum_up::<L>(patch, grains, laws);
            }
        }
    }
}

struct Accelerate<'a, 'r>(&'a mut Row<'r>, &'a Drags, f32);

impl Kernel for Accelerate<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(self) {
        let Self(row, drags, pass) = self;
        for (patch, grains) in row.patches.iter_mut().zip(&mut *row.grains) {
            transfer::to_grains::<L>(patch, grains, row.tiles, drags, pass);
        }
    }
}

impl Row<'_> {
    /// Reads its patches, each from the `source` of its number.
    pub fn read<'s>(self, isa: Isa, laws: &Laws, source: impl Fn(usize) -> Source<'s>) {
        isa.run(Read(self, laws, source));
    }

    /// Gives its grains the motion of the tiles, and moves them across.
    pub fn advance(mut self, isa: Isa, laws: &Laws, drags: &Drags) {
        isa.run(Accelerate(&mut self, drags, pass_length(laws.settings)));
        let com = |site: u32| self.grains[site as usize / CELLS - 1 - self.first].com[0][site as usize % CELLS];
        lattice::advance::<0>(self.patches, com);
    }
}

impl Column<'_> {
    /// Moves its grains up and down.
    pub fn advance(&mut self) {
        let com = |(grains, cell): (&Grains, usize)| grains.com[1][cell];
        lattice::advance::<1>(&mut self.patches, |site| com(find(self.grains, site)));
    }
}
