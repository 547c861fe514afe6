//! The liquid step of one chunk.
//!
//! Velocity lives in cells, and is lent to their faces for a few substeps in which overfull cells push back.
//! What crossed the faces is then moved in whole quanta. Two chunks compute the flux through the face between
//! them from the same cells by the same operations, so what one loses the other gains.
//!
//! Most of a lake is *plain*: brim-full cells of one liquid, far from any surface, wall or body. Each kernel has
//! a `PLAIN` instance that leaves out the geometry, and gives the same bits as the general one would.

mod faces;
mod forecast;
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
use crate::blocks::walk;
use crate::carry::carry_over;
use crate::cell::{CEILING, Cells, Part};
use crate::gravity::{GravityField, GravityPlanes};
use crate::lanes::{Isa, Kernel, Lanes, Mask, Real};
use crate::marks::{ChunkBlocks, Marks};
use crate::material::MaterialSet;
use crate::window::{Neighbourhood, PairPlane, Plane};
use forecast::Forecast;
use paths::Paths;
pub use pressure::{MOST_PRELOAD, STIFFNESS};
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
    /// At faces: the speed, and the volume that has crossed.
    speed: PairPlane,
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
    properties: Properties<'a>,
    gravity: GravityField<'a>,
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
    /// Receives the blocks that are written.
    pub marks: &'a mut Marks,
    /// Working memory.
    pub scratch: &'a mut Scratch,
}

/// Runs kernels' two instances over the blocks within a reach of the chunk.
macro_rules! on_both_paths {
    ($paths:expr, $reach:expr, $spot:ident => $($kernel:ident)::+($($argument:expr),*)) => {
        walk!(for $spot in $paths.plain.within($reach) => $($kernel)::+::<L, true>($($argument),*));
        walk!(for $spot in $paths.general.within($reach) => $($kernel)::+::<L, false>($($argument),*));
    };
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
        let paths = if liquids.count() > 0 { Paths::choose::<L>(hood, mixed.then_some(main)) } else { None };
        marks.written = paths.as_ref().map_or(ChunkBlocks::NONE, |paths| paths.running.middle());
        carry_over(cells, front, hood.middle().marks, marks.written);
        if mixed {
            mixture::carry_over::<L>(hood.middle(), parts);
        }
        let Some(paths) = paths else { return };

        let gravity = scratch.gravity.field::<L>(laws.gravity, hood, &paths.running.taller(1).wider());
        survey::fill_in_beside::<L>(&mut scratch.planes, &paths);
        if mixed {
            let (blended, spare) = (&mut *scratch.blended, &mut scratch.planes.part);
            mixture::gather::<L>(blended, spare, &mut scratch.parts, laws, hood, liquids, &paths.general);
        }
        let properties = Properties::new(laws, main, mixed.then_some(&*scratch.blended));
        let p = &mut Window { planes: &mut scratch.planes, properties, gravity };
        survey::gather_all::<L, true>(p, laws, hood, &paths.plain);
        survey::gather_all::<L, false>(p, laws, hood, &paths.surveyed);
        walk!(for spot in paths.general.within(pressure::REACH) => shape::shape::<L>(p, spot.at()));
        walk!(for spot in paths.general.within(pressure::REACH) => faces::open::<L>(p, spot.at()));
        pressure::relax::<L>(p, &paths, &Forecast::new(hood, cells));
        on_both_paths!(paths, 1, spot => velocity::update(p, settings, spot.at()));

        walk!(for spot in paths.plain.within(1) => outflow::release::<L>(p, spot.at()));
        if mixed {
            mixture::transport::<L>(p, &scratch.parts, laws, front, cells, parts, &paths);
        } else {
            walk!(for spot in paths.general.within(1) => outflow::release::<L>(p, spot.at()));
        }
        on_both_paths!(paths, 0, spot => transport::transport(p, settings, front, cells, spot));
        if let Some(part) = parts.iter_mut().find(|part| part.material == main) {
            walk!(for spot in paths.plain.within(0) => {
                Real::<L>::load(&cells.fill[spot.index()..]).store(&mut part.fill[spot.index()..]);
            });
        }
    }
}
