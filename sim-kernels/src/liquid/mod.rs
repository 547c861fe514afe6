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
mod pressure;
mod shape;
mod survey;
mod transport;
mod velocity;

use bytemuck::Zeroable;

use crate::Laws;
use crate::cells::{Cells, Part};
use crate::gravity::GravityField;
use crate::lanes::{BLOCK, Isa, Kernel, Lanes};
use crate::material::MaterialSet;
use crate::window::{Blocks, Neighbourhood, PairPlane, Plane};
use mixture::Properties;
pub use pressure::{MOST_PRELOAD, STIFFNESS};

/// From this fill a cell counts as full: it has no shape of its own, and all its faces are wide open.
const BRIM: f32 = 0.95;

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
    /// At faces: the steady acceleration, 1 / density (0 if closed), and the opening for flow each way.
    drive: PairPlane,
    mobility: PairPlane,
    forward: PairPlane,
    backward: PairPlane,

    /// For mixtures: one liquid's fill after separating, its outflow, and the largest part so far.
    part: Plane,
    part_out: [Plane; 4],
    largest: Plane,
    properties: Properties,
    gravity: GravityField,
}

/// One worker's memory for liquid steps.
pub struct Scratch {
    planes: Box<Planes>,
    parts: Vec<Plane>,
}

impl Default for Scratch {
    fn default() -> Self {
        Self { planes: bytemuck::zeroed_box(), parts: Vec::new() }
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
    /// Receives all of the chunk's cells. Those that are not liquid are copied.
    pub cells: &'a mut Cells,
    /// Receives each of `liquids`, if there are several.
    pub parts: &'a mut [Part],
    /// Working memory.
    pub scratch: &'a mut Scratch,
}

/// The blocks that take each path.
struct Paths {
    plain: Blocks,
    general: Blocks,
}

/// Runs a kernel's two instances over the blocks within a reach of the chunk.
macro_rules! on_both_paths {
    ($paths:expr, $reach:expr, $spot:ident => $($kernel:ident)::+($($argument:expr),*)) => {
        for $spot in $paths.plain.within::<L>($reach) {
            $($kernel)::+::<L, true>($($argument),*);
        }
        for $spot in $paths.general.within::<L>($reach) {
            $($kernel)::+::<L, false>($($argument),*);
        }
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
        let Self { laws, hood, liquids, cells, parts, scratch } = self;
        let (p, front, settings) = (&mut *scratch.planes, hood.middle().cells, laws.settings);
        p.properties.prepare(laws, liquids);
        let mixed = p.properties.mixed;
        let paths = survey::choose_paths::<L>(p, hood, !mixed && laws.gravity.attractors.is_empty());
        p.gravity.prepare::<L>(laws.gravity, hood, &paths.general.taller(1).wider());
        if mixed {
            mixture::gather::<L>(p, &mut scratch.parts, laws, hood, liquids, &paths.general);
        }
        on_both_paths!(paths, pressure::REACH + 1, spot => survey::gather(p, laws, hood, spot));
        for spot in paths.general.within::<L>(pressure::REACH) {
            shape::shape::<L>(p, spot.at());
        }
        on_both_paths!(paths, pressure::REACH, spot => faces::open(p, spot.at()));
        pressure::relax::<L>(p, &paths);
        on_both_paths!(paths, 1, spot => velocity::update(p, settings, spot.at()));

        for spot in Blocks::ALL.without(&paths.plain).within::<wide::f32x8>(0) {
            cells.copy_span::<BLOCK>(front, spot.index());
        }
        if mixed {
            mixture::transport::<L>(p, &scratch.parts, laws, hood, cells, parts, &paths.general);
        } else {
            on_both_paths!(paths, 1, spot => outflow::release(p, spot.at()));
        }
        on_both_paths!(paths, 0, spot => transport::transport(p, settings, front, cells, spot));
    }
}
