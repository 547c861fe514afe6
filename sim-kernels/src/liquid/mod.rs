//! The liquid step of one chunk.
//!
//! Velocity lives in cells, and is lent to their faces for a few substeps in which overfull cells push back.
//! What crossed the faces is then moved in whole quanta. Two chunks compute the flux through the face between
//! them from the same cells by the same operations, so what one loses the other gains.
//!
//! Most of a lake is *plain*: brim-full cells of one liquid, far from any surface, wall or body. Each kernel has
//! a `PLAIN` instance that leaves out the geometry, and gives the same bits as the general one would.

mod faces;
mod mixture;
mod outflow;
mod paths;
mod pressure;
mod properties;
mod shape;
mod survey;
mod transport;
mod velocity;

use std::ops::{Deref, DerefMut};

use bytemuck::{Zeroable, zeroed_box};

use crate::Laws;
use crate::blocks::{BlockList, Blocks, rows_within, walk};
use crate::carry::carry_over;
use crate::cell::{CEILING, Cells, Part};
use crate::gravity::{GravityField, GravityPlanes};
use crate::lanes::{Isa, Kernel, Lanes, Mask, Pair, Real};
use crate::marks::{ChunkBlocks, Marks};
use crate::material::MaterialSet;
use crate::settings::Settings;
use crate::window::{At, Neighbourhood, PairPlane, Plane, ROWS};
use paths::Paths;
pub use pressure::MOST_PRELOAD;
use pressure::Pace;
use properties::{Blended, Properties};

/// From this fill a cell counts as full: it has no shape of its own, and all its faces are wide open.
const BRIM: f32 = 0.95;

/// Whether a fill may be that of a plain cell.
#[inline(always)]
pub(crate) fn is_brimful<L: Lanes>(fill: Real<L>) -> Mask<L> {
    fill.ge(BRIM) & fill.le(CEILING)
}

/// A face's value is kept in the cell behind it.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
struct Planes {
    /// The liquid that is free to move.
    volume: Plane,
    velocity: PairPlane,
    /// The level above which the cell pushes back, taken from its level.
    excess: Plane,
    /// The pressure of that excess, now and summed over the substeps.
    push: Plane,
    push_sum: Plane,
    /// At faces: the speed in general blocks, the volume that would cross in a step, and its sum over the substeps.
    speed: PairPlane,
    flow: PairPlane,
    flux: PairPlane,
    new_velocity: PairPlane,
    /// What leaves to the left, right, top and bottom.
    out: [Plane; 4],

    /// The share of the cell's free room that is liquid; and the same, but exactly 1 from [`BRIM`] on.
    height: Plane,
    wet: Plane,
    /// 1 where liquid cannot go.
    solid: Plane,
    /// How strongly a solid attracts liquid.
    grip: Plane,
    /// The cover at the end of the step, and how much of it comes during the step.
    cover: Plane,
    growth: Plane,
    wall_velocity: PairPlane,
    com: PairPlane,
    size: PairPlane,
    /// 1 where liquid near a surface rests on something.
    supported: Plane,
    /// The potentials of the surface's height, and of cohesion and adhesion.
    head: Plane,
    tension: Plane,
    /// At faces: the steady acceleration and 1 / density, both for a substep and 0 if closed;
    /// and the opening for flow each way.
    drive: PairPlane,
    mobility: PairPlane,
    forward: PairPlane,
    backward: PairPlane,

    /// For mixtures: one liquid's fill after separating, its outflow, and the largest part so far.
    part: Plane,
    part_out: [Plane; 4],
    largest: Plane,
}

/// The planes, with what is the same all over the window. That part stays on the stack, where the compiler can see
/// that no store to a plane changes it.
struct Window<'a> {
    planes: &'a mut Planes,
    pace: Pace,
    properties: Properties<'a>,
    gravity: GravityField<'a>,
    /// Without it, the planes of cover, growth and wall velocity are left alone.
    has_cover: bool,
}

impl Window<'_> {
    #[inline(always)]
    fn cover<L: Lanes>(&self, at: At) -> Real<L> {
        if self.has_cover { self.planes.cover.get(at) } else { Real::splat(0.0) }
    }

    #[inline(always)]
    fn wall_velocity<L: Lanes>(&self, at: At) -> Pair<L> {
        if self.has_cover { self.planes.wall_velocity.get(at) } else { Pair::splat([0.0; 2]) }
    }
}

impl Deref for Window<'_> {
    type Target = Planes;

    #[inline(always)]
    fn deref(&self) -> &Planes {
        self.planes
    }
}

impl DerefMut for Window<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Planes {
        self.planes
    }
}

/// One worker's memory for liquid steps.
pub struct Scratch {
    planes: Box<Planes>,
    blended: Box<Blended>,
    gravity: Box<GravityPlanes>,
    parts: Vec<Plane>,
}

impl Default for Scratch {
    fn default() -> Self {
        Self { planes: zeroed_box(), blended: zeroed_box(), gravity: zeroed_box(), parts: Vec::new() }
    }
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
        isa.run(self);
    }
}

impl Kernel for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { laws, hood, liquids, cells, parts, marks, scratch } = self;
        let (front, settings) = (hood.middle().cells, &{ *laws.settings });
        let main = mixture::main_liquid(front, liquids);
        let mixed = liquids.count() > 1;
        let was_full = &(if mixed {
            ChunkBlocks::NONE
        } else {
            marks.full & !marks.shaken & hood.middle().marks.full & !hood.middle().marks.shaken
        });
        *marks = Marks::NONE;
        let paths = if liquids.count() > 0 { Paths::choose::<L>(hood, mixed.then_some(main)) } else { None };
        if mixed {
            mixture::carry_over::<L>(hood.middle(), parts);
        }
        let Some(paths) = paths else { return carry_over::<L>(cells, front, hood.middle().marks, ChunkBlocks::NONE) };

        let gravity = scratch.gravity.field::<L>(laws.gravity, hood, &(paths.plain | paths.general).grown());
        if mixed {
            let (blended, spare) = (&mut *scratch.blended, &mut scratch.planes.part);
            mixture::gather::<L>(blended, spare, &mut scratch.parts, laws, hood, liquids, &paths.general);
        }
        let (planes, has_cover) = (&mut *scratch.planes, hood.has_cover() && paths.general.any());
        let job = Job { laws, settings, hood, paths: &paths, gathered: &scratch.parts, was_full };
        // Spelt out, so that the usual cases are compiled without the others.
        let (pure, uniform, pace) = (Properties::new(laws, main, None), gravity.as_uniform(), Pace::of(settings));
        (marks.written, marks.full) = if mixed || gravity.varies {
            let properties = Properties::new(laws, main, mixed.then_some(&*scratch.blended));
            job.run::<L>(&mut Window { planes, pace, properties, gravity, has_cover }, cells, parts)
        } else if has_cover {
            job.run::<L>(
                &mut Window { planes, pace, properties: pure, gravity: uniform, has_cover: true },
                cells,
                parts,
            )
        } else {
            job.run::<L>(
                &mut Window { planes, pace, properties: pure, gravity: uniform, has_cover: false },
                cells,
                parts,
            )
        };
        carry_over::<L>(cells, front, hood.middle().marks, marks.written);
    }
}

/// What the stages of one chunk's step read.
#[derive(Clone, Copy)]
struct Job<'a> {
    laws: Laws<'a>,
    settings: &'a Settings,
    hood: &'a Neighbourhood<'a>,
    paths: &'a Paths,
    /// Each liquid of a mixture.
    gathered: &'a [Plane],
    /// Where the back buffer holds full cells of the main liquid.
    was_full: &'a ChunkBlocks,
}

impl Job<'_> {
    /// Returns the blocks that it has written, and those that it has left full.
    #[inline(always)]
    fn run<L: Lanes>(self, p: &mut Window, cells: &mut Cells, parts: &mut [Part]) -> (ChunkBlocks, ChunkBlocks) {
        let Self { laws, settings, hood, paths, gathered, was_full } = self;
        let (front, general) = (hood.middle().cells, &BlockList::new(paths.general));
        survey::gather_all::<L>(p, laws, hood, paths);
        walk!(for spot of general.in_rows(0..ROWS) => shape::shape::<L>(p, spot.at()));
        walk!(for spot of general.in_rows(0..ROWS) => faces::open::<L>(p, spot.at()));
        pressure::relax::<L>(p, paths, general);
        let near = paths.plain & paths.near;
        for y in rows_within(1) {
            walk!(for spot along near.0[y], y => {
                transport::fetch::<L>(cells, spot.index());
                velocity::update::<L, true>(p, settings, spot.at());
                outflow::release::<L, true>(p, spot.at());
            });
        }
        let mut written = paths.general.within(0);
        walk!(for spot in paths.general & paths.near & paths.wet => {
            cells.prefetch_common::<L>(spot.index());
            velocity::update::<L, false>(p, settings, spot.at());
        });
        if p.properties.is_mixed() {
            mixture::transport::<L>(p, gathered, laws, cells, parts, paths);
        } else {
            walk!(for spot in paths.general & paths.near & paths.wet => outflow::release::<L, false>(p, spot.at()));
            written = (written & paths.wet) | transport::receiving::<L>(p, written - paths.wet);
        }
        let (steady, mut full) = (paths.plain & Blocks::own(was_full), paths.plain.middle());
        let mut others = paths.plain.within(0) - steady;
        // A worker mostly goes on with the chunk to the right.
        for y in rows_within(0) {
            walk!(for spot along steady.0[y], y => {
                survey::fetch::<L, true>(hood.sources[5].cells, spot.index());
                if !transport::transport::<L, true, true>(p, settings, front, cells, spot) {
                    others.insert(spot);
                }
            });
        }
        walk!(for spot in others => {
            if !transport::transport::<L, true, false>(p, settings, front, cells, spot) {
                full.remove(spot.index());
            }
        });
        walk!(for spot in written => transport::transport::<L, false, false>(p, settings, front, cells, spot));
        if let Some(part) = parts.iter_mut().find(|part| part.material == p.properties.main) {
            walk!(for spot in paths.plain.within(0) => {
                Real::<L>::load(&cells.fill[spot.index()..]).store(&mut part.fill[spot.index()..]);
            });
        }
        ((written | paths.plain).middle(), if p.properties.is_mixed() { ChunkBlocks::NONE } else { full })
    }
}
