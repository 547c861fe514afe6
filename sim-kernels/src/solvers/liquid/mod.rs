//! The liquid step of one chunk: a volume-of-fluid method (Hirt and Nichols, 1981) with artificial compressibility
//! (Chorin, 1967), so that no global pressure solve is needed.
//!
//! 1. `gather` copies the chunk and its halo into scratch.
//! 2. `faces` interpolates the cells' velocities to the faces of a staggered (MAC) grid.
//! 3. `pressure` runs explicit acoustic substeps, in which overfull cells push the faces back.
//! 4. `velocity` hands the faces' change back to the cells, and applies viscosity and drag.
//! 5. `outflow` limits the fluxes to whole quanta, and `transport` advects volume and momentum upwind.
//!
//! Two chunks compute the flux through the face between them from the same cells by the same operations, so what one
//! loses the other gains.
//!
//! Most of a lake is *plain*: brim-full cells of one liquid, far from any surface, wall or body. Each kernel has
//! a `PLAIN` instance that leaves out the geometry, and gives the same bits as the general one would.

mod channels;
mod faces;
mod gather;
mod mixture;
mod outflow;
mod paths;
mod pressure;
mod properties;
mod rapids;
mod scratch;
mod separation;
mod shape;
mod solution;
mod timestep;
mod transport;
mod velocity;

use crate::Laws;
use crate::base::pages::Paged;
use crate::base::settings::Settings;
use crate::cell::marks::{ChunkBlocks, Marks};
use crate::cell::material::MaterialSet;
use crate::cell::{Cells, MIXING, Part};
use crate::simd::{Isa, Kernel, Real, Simd};
use crate::stencil::blocks::{BlockList, Blocks, MOST_BLOCKS, rows_within, walk};
use crate::stencil::gravity::GravityPlanes;
use crate::stencil::unchanged::copy_unchanged;
use crate::stencil::window::{Neighbourhood, Plane};
use faces::{Faces, General};
use paths::Paths;
pub use pressure::MOST_PRELOAD;
use properties::{Blended, Properties};
pub use rapids::Rapids;
use scratch::{Planes, Window};
use separation::Separation;
pub use solution::is_in_solution;
use timestep::Timestep;

/// One worker's memory for liquid steps.
#[derive(Default)]
pub struct Scratch {
    planes: Paged<Planes>,
    faces: Paged<[Faces; MOST_BLOCKS]>,
    blended: Paged<Blended>,
    gravity: Paged<GravityPlanes>,
    parts: Vec<Plane>,
    separation: Separation,
}

/// One chunk's liquid step.
pub struct Step<'a> {
    /// The rules.
    pub laws: Laws<'a>,
    /// The cells before the step.
    pub hood: &'a Neighbourhood<'a>,
    /// Every liquid in the neighbourhood.
    pub liquids: MaterialSet,
    /// The chunk's back buffer. It receives the new liquid, and all else as it was.
    pub cells: &'a mut Cells,
    /// Receives each of `liquids`, if there are several.
    pub parts: &'a mut [Part],
    /// On entry, the marks that the back buffer had when it was the front. Receives those of this step.
    pub marks: &'a mut Marks,
    /// Working memory.
    pub scratch: &'a mut Scratch,
}

impl Step<'_> {
    /// Does the step.
    pub fn run_on(self, isa: Isa) {
        let Self { laws, hood, liquids, cells, parts, marks, scratch } = self;
        isa.run(Step { laws, hood, liquids, cells, parts, marks, scratch });
        if MIXING.iter().any(|&nth| cells.fields.carried[nth].is_some()) && marks.written.any() {
            isa.run(channels::AdvectChannels {
                laws,
                liquids,
                hood,
                planes: &mut scratch.planes,
                cells,
                flowed: marks.written,
            });
        }
    }
}

impl Kernel for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(self) {
        let Self { laws, hood, liquids, cells, parts, marks, scratch } = self;
        let front = hood.middle().cells;
        let settings = &{ *laws.settings };
        let main = mixture::main_liquid(front, liquids);
        let mixed = liquids.count() > 1;
        let was_full = &(if mixed {
            ChunkBlocks::NONE
        } else {
            marks.full & !marks.dirty & hood.middle().marks.full & !hood.middle().marks.dirty
        });
        *marks = Marks::NONE;
        let paths = if liquids.count() > 0 { Paths::choose::<L>(hood, mixed.then_some(main)) } else { None };
        if mixed {
            mixture::copy_unchanged::<L>(hood.middle(), parts);
        }
        let Some(paths) = paths else {
            return copy_unchanged::<L>(cells, front, hood.middle().marks, ChunkBlocks::NONE);
        };

        let gravity = scratch.gravity.field::<L>(laws.gravity, hood, &(paths.plain | paths.general).grown());
        if mixed {
            let blended = &mut *scratch.blended;
            let spare = &mut scratch.planes.spare;
            mixture::gather::<L>(blended, spare, &mut scratch.parts, laws, hood, liquids, &paths.general);
        }
        let planes = &mut *scratch.planes;
        let has_cover = paths.meets_cover;
        let job = Job {
            laws,
            settings,
            hood,
            paths: &paths,
            gathered: &scratch.parts,
            separation: &mut scratch.separation,
            was_full,
            faces: &mut scratch.faces,
        };
        // Spelt out, so that the usual cases are compiled without the others.
        let pure = Properties::new(laws, main, None);
        let uniform = gravity.as_uniform();
        let timestep = Timestep::of(settings, laws.stiffening);
        (marks.written, marks.full) = if mixed || gravity.varies {
            let properties = Properties::new(laws, main, mixed.then_some(&*scratch.blended));
            job.run::<L>(&mut Window { planes, timestep, properties, gravity, has_cover }, cells, parts)
        } else if has_cover {
            job.run::<L>(
                &mut Window { planes, timestep, properties: pure, gravity: uniform, has_cover: true },
                cells,
                parts,
            )
        } else {
            job.run::<L>(
                &mut Window { planes, timestep, properties: pure, gravity: uniform, has_cover: false },
                cells,
                parts,
            )
        };
        copy_unchanged::<L>(cells, front, hood.middle().marks, marks.written);
    }
}

/// What the stages of one chunk's step read.
struct Job<'a> {
    laws: Laws<'a>,
    settings: &'a Settings,
    hood: &'a Neighbourhood<'a>,
    paths: &'a Paths,
    /// Each liquid of a mixture.
    gathered: &'a [Plane],
    separation: &'a mut Separation,
    /// Where the back buffer holds full cells of the main liquid.
    was_full: &'a ChunkBlocks,
    faces: &'a mut [Faces; MOST_BLOCKS],
}

impl Job<'_> {
    /// Returns the blocks that it has written, and those that it has left full.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn run<L: Simd>(self, p: &mut Window, cells: &mut Cells, parts: &mut [Part]) -> (ChunkBlocks, ChunkBlocks) {
        let Self { laws, settings, hood, paths, gathered, separation, was_full, faces } = self;
        let front = hood.middle().cells;
        let general = &mut General { list: BlockList::new(paths.general), faces };
        gather::gather_all::<L>(p, laws, hood, paths);
        shape::prepare::<L>(p, &general.list);
        faces::prepare::<L>(p, general);
        pressure::relax::<L>(p, paths, general);
        gather::still_the_dry::<L>(p, paths);
        let near = paths.plain & paths.near;
        for y in rows_within(1) {
            walk!(for spot along near.0[y], y => {
                transport::fetch::<L>(cells, spot.index());
                velocity::update_plain::<L>(p, settings, spot.at());
                outflow::release::<L, true>(p, spot.at());
            });
        }
        let mut written = paths.general.within(0);
        let moving = &BlockList::new(paths.general & paths.near & paths.wet);
        velocity::update_general::<L>(p, settings, moving, [front, cells]);
        if p.properties.is_mixed() {
            mixture::transport::<L>(p, gathered, separation, laws, cells, parts, paths);
        } else {
            walk!(for spot of moving.all() => outflow::release::<L, false>(p, spot.at()));
            written = (written & paths.wet) | transport::receiving::<L>(p, written - paths.wet);
        }
        let steady = paths.plain & Blocks::own(was_full);
        let mut full = paths.plain.middle();
        let mut others = paths.plain.within(0) - steady;
        // A worker mostly goes on with the chunk to the right.
        for y in rows_within(0) {
            walk!(for spot along steady.0[y], y => {
                gather::fetch::<L, true>(hood.sources[5].cells, spot.index());
                if !transport::advect::<L, true, true>(p, settings, front, cells, spot) {
                    others.insert(spot);
                }
                transport::write_pressure::<L, true>(p, front, cells, spot);
            });
        }
        walk!(for spot in others => {
            if !transport::advect::<L, true, false>(p, settings, front, cells, spot) {
                full.remove(spot.index());
            }
            transport::update_centroid::<L, true>(p, front, cells, spot);
            transport::write_pressure::<L, true>(p, front, cells, spot);
        });
        let general = BlockList::new(written);
        walk!(for spot of general.all() => transport::advect::<L, false, false>(p, settings, front, cells, spot));
        walk!(for spot of general.all() => transport::update_centroid::<L, false>(p, front, cells, spot));
        walk!(for spot of general.all() => transport::write_pressure::<L, false>(p, front, cells, spot));
        if let Some(part) = parts.iter_mut().find(|part| part.material == p.properties.main) {
            walk!(for spot in paths.plain.within(0) => {
                Real::<L>::load(&cells.fill[spot.index()..]).store(&mut part.fill[spot.index()..]);
            });
        }
        ((written | paths.plain).middle(), if p.properties.is_mixed() { ChunkBlocks::NONE } else { full })
    }
}
