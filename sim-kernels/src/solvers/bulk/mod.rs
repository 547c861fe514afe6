//! Thick masses of grains that flow as a continuum with Coulomb friction: a particle-in-cell method after Zhu and
//! Bridson (2005), whose particles stay one to a cell.
//!
//! 1. `patch` reads the grains of the patches that flow, and the cells around those.
//! 2. `transfer` hands their momentum to the faces of coarse tiles.
//! 3. `stress` runs elastic substeps on the tiles, in which shear is cut back to friction times pressure.
//! 4. `transfer` hands the faces' change back to the grains.
//! 5. `lattice` moves the grains along rows and then along columns. None passes another, so the mass keeps its volume.
//!
//! `stability` finds the masses that need this. All here is in a [`Frame`] whose y points down.

mod frame;
mod lattice;
mod patch;
pub mod stability;
mod stress;
mod tiles;
mod transfer;

use crate::Laws;
use crate::base::settings::pass_length;
use crate::simd::Isa;
pub use frame::{Frame, PATCH};
pub use patch::{Patch, Patches, Stresses};
use tiles::Tiles;
pub use transfer::FASTEST;

/// One mass, from the reading of its cells to their writing. Its memory is reused for the next.
#[derive(Default)]
pub struct Mass {
    /// Its cells.
    pub patches: Patches,
    tiles: Tiles,
    lines: lattice::Scratch,
}

impl Mass {
    /// Takes the patches that have been read through one pass.
    pub fn step(&mut self, isa: Isa, laws: &Laws) {
        let Self { patches, tiles, lines } = self;
        let pass = pass_length(laws.settings);
        let gravity = patches.frame.vector(laws.gravity.uniform);
        tiles.lay_out(patches);
        isa.run(transfer::ToTiles { patches, tiles, laws });
        tiles.prepare(patches, gravity);
        isa.run(stress::Substeps { tiles, gravity, steps: laws.settings.stride });
        isa.run(transfer::ToGrains { patches, tiles, laws });
        lattice::advance(patches, lines);
        isa.run(lattice::HoldBack { grains: &mut patches.grains, pass });
    }
}
