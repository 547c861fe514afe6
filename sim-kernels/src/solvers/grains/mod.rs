//! Forces on the particles of one chunk: grains, rigid materials and particle liquids.
//!
//! The step changes velocities and centres of mass, and queues a move for each particle that has left its cell.
//! It runs once for each material and direction of gravity in a block, so both are plain numbers in a kernel.

mod airborne;
mod attraction;
mod ends;
mod gather;
mod heap;
mod immersion;
mod integrate;
mod pressure;
mod rest;
mod sight;
mod sliding;
mod support;

use bytemuck::Zeroable;

use crate::Laws;
use crate::base::pages::Paged;
use crate::base::settings::{Settings, pass_length};
use crate::cell::marks::{ChunkBlocks, Marks};
use crate::cell::material::{Material, Tables};
use crate::cell::stress::{COLUMN_HEIGHT, COLUMN_MASS};
use crate::cell::{Cells, Nature, Phase, Phases, SIDE};
use crate::simd::{BLOCK, Isa, Kernel, Mask, Real, Simd};
use crate::stencil::blocks::{Blocks, walk, walk_ahead};
use crate::stencil::gravity::{Down, GravityField, GravityPlanes};
use crate::stencil::window::{At, Neighbourhood, PairPlane, Plane, Spot};
pub(super) use ends::is_immersed;
pub use ends::{Chain, Way};
pub(super) use immersion::PLUNGE;
pub(super) use integrate::MOST_OVERSHOOT;
pub(super) use pressure::impact_pressure;
use rest::Findings;
use sight::Sight;
pub(super) use support::SEATED;

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
struct Planes {
    /// A body counts as fixed matter, and moves at its own velocity.
    phase: Plane,
    material: Plane,
    fill: Plane,
    com: PairPlane,
    velocity: PairPlane,
    /// These three are zero but in particles.
    column_mass: Plane,
    column_height: Plane,
    impact: Plane,
    /// The contact byte without its queue. A wall has full support.
    contact: Plane,
    density: Plane,
    diffusion: Plane,
    /// The root of the adhesion, times the fill.
    grip: Plane,
    /// For each way of gravity, the densest particle liquid for which a cell is ground. To grains only solids are.
    ground: [Plane; 4],
    spare: Plane,
    ends: Plane<u8>,
    ambient: Plane<u8>,
}

impl Planes {
    /// Copies in what passes along the rows and columns of lanes that hold only particles.
    #[inline(always)]
    fn copy_chains<L: Simd>(&mut self, cells: &Cells, spot: Spot) {
        let (at, index) = (spot.at(), spot.index());
        self.column_mass.set(at, Real::<L>::load(&cells.stress[COLUMN_MASS][index..]));
        self.column_height.set(at, Real::<L>::load(&cells.stress[COLUMN_HEIGHT][index..]));
        self.ends.0[at.0..at.0 + L::WIDTH].copy_from_slice(&cells.particles().ends[index..index + L::WIDTH]);
        self.ambient.0[at.0..at.0 + L::WIDTH].copy_from_slice(&cells.particles().ambient[index..index + L::WIDTH]);
    }
}

/// One worker's memory for particle steps.
#[derive(Default)]
pub struct Scratch {
    planes: Paged<Planes>,
    gravity: Paged<GravityPlanes>,
}

/// One chunk's particle step.
pub struct Step<'a> {
    /// The rules.
    pub laws: Laws<'a>,
    /// The cells before the step.
    pub hood: &'a Neighbourhood<'a>,
    /// The blocks whose grains flow in [bulk](super::bulk), and are only carried over.
    pub in_bulk: ChunkBlocks,
    /// The blocks whose particles have their turn, beside those next to one that moves. The others wait for a later pass.
    /// With nothing, all do.
    pub due: Option<ChunkBlocks>,
    /// Holds a copy of the chunk's particles, and receives their new state.
    pub cells: &'a mut Cells,
    /// Receives the blocks that are written, altered and dirty.
    pub marks: &'a mut Marks,
    /// Working memory.
    pub scratch: &'a mut Scratch,
}

/// The particles of one material and one direction of gravity in a block.
struct Batch<'a, L: Simd> {
    p: &'a Planes,
    field: GravityField<'a>,
    materials: &'a [Material],
    tables: &'a Tables,
    settings: &'a Settings,
    material: &'a Material,
    id: f32,
    lanes: Mask<L>,
    at: At,
    down: Down,
    above: At,
    below: At,
    /// Towards negative and positive.
    beside: [At; 2],
    /// They are [`airborne`]. That is compiled in, and answers most questions without a look at the planes.
    is_airborne: bool,
}

impl<L: Simd> Batch<'_, L> {
    /// The steps in a pass.
    #[inline(always)]
    fn pass(&self) -> f32 {
        pass_length(self.settings)
    }

    #[inline(always)]
    fn is_rigid(&self) -> bool {
        !self.is_airborne && self.material.phase == Phase::Rigid
    }

    #[inline(always)]
    fn is_fluid(&self) -> bool {
        !self.is_airborne && self.material.phase == Phase::ParticleLiquid
    }

    #[inline(always)]
    fn same(&self, at: At) -> Mask<L> {
        if self.is_airborne { Mask::splat(true) } else { self.p.material.get::<L>(at).eq(self.id) }
    }

    #[inline(always)]
    fn phases(&self, at: At) -> Phases<L> {
        if self.is_airborne { Phases::only(Phase::Grain, Mask::splat(true)) } else { Phases(self.p.phase.get(at)) }
    }

    #[inline(always)]
    fn fill(&self, at: At) -> Real<L> {
        if self.is_airborne { Real::splat(1.0) } else { self.p.fill.get(at) }
    }

    #[inline(always)]
    fn contact(&self, at: At) -> Real<L> {
        if self.is_airborne { Real::splat(0.0) } else { self.p.contact.get(at) }
    }

    #[inline(always)]
    fn impact(&self, at: At) -> Real<L> {
        if self.is_airborne { Real::splat(0.0) } else { self.p.impact.get(at) }
    }

    /// Whether a cell stops these particles. A particle liquid sinks through a lighter one.
    #[inline(always)]
    fn firm(&self, at: At) -> Mask<L> {
        let phase = self.phases(at);
        let solid = phase.bears();
        if !self.is_fluid() {
            return solid;
        }
        solid | (phase.is_particle_liquid() & self.p.density.get::<L>(at).ge(self.material.density))
    }

    /// The fill of a liquid that these particles can move through.
    #[inline(always)]
    fn liquid(&self, at: At) -> Real<L> {
        self.fill(at).keep(!self.firm(at))
    }

    /// A cell's velocity to the side and downwards.
    #[inline(always)]
    fn velocity(&self, at: At) -> (Real<L>, Real<L>) {
        self.down.split(self.p.velocity.get(at))
    }

    /// Gravity to the side and downwards.
    #[inline(always)]
    fn gravity(&self, at: At) -> (Real<L>, Real<L>) {
        self.down.split(self.field.get(at))
    }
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
    fn run<L: Simd>(self) {
        let Self { laws, hood, in_bulk, due, cells, marks, scratch } = self;
        let p = &mut *scratch.planes;
        let front = hood.middle().cells;
        let settings = &{ *laws.settings };
        let level = Down::of(laws.gravity.uniform.into());
        let is_uniform = laws.gravity.attractors.is_empty();
        let down = is_uniform.then_some(level);
        let sight = Sight::new(settings, down);
        let (awake, exposed) = if settings.sleep {
            rest::awake(hood, sight)
        } else {
            (hood.middle().summary.particles, ChunkBlocks::NONE)
        };
        let due = due.map_or(ChunkBlocks::NONE, |due| due | rest::beside_motion(hood));
        marks.heaped = hood.middle().marks.heaped & !hood.middle().marks.dirty;
        marks.unsettled = exposed | (awake & !due);
        carry_over::<L>(front, cells, hood.middle().marks.dirty & awake & !due);
        let in_bulk = carry_over_bulk::<L>(front, cells, in_bulk & hood.middle().summary.particles);
        marks.dirty = marks.dirty | in_bulk;
        let awake = awake & due & !in_bulk;
        if !awake.any() {
            return;
        }
        let packed = if is_uniform && laws.gravity.uniform != [0.0; 2] && (awake & marks.heaped).any() {
            Blocks::own(&awake) & heap::find(hood, sight)
        } else {
            Blocks::NONE
        };
        let mut loose = Blocks::own(&awake) - packed;
        if packed.any() {
            heap::gather::<L>(p, hood, packed, sight);
            let field = scratch.gravity.field::<L>(laws.gravity, hood, &packed);
            let batches = Batches { p, field, materials: laws.materials, tables: laws.tables, settings };
            walk!(for spot in packed => {
                let batch = batches.batch::<L>(spot.at(), front.material[spot.index()], level, Mask::splat(true));
                match heap::step(&batch, cells, spot.index()) {
                    Some(true) => marks.altered.insert(spot.index()),
                    Some(false) => {}
                    None => loose.insert(spot),
                }
            });
        }
        (marks.written, marks.heaped) = (marks.written | loose.middle(), marks.heaped | loose.middle());
        let upright = down.filter(|down| down.axis == 1).map(|down| Down { axis: 1, ..down });
        if let Some(down) = upright {
            let airborne = airborne::gather::<L>(p, hood, loose, sight);
            let field = scratch.gravity.field::<L>(laws.gravity, hood, &airborne).as_uniform();
            let batches = Batches { p, field, materials: laws.materials, tables: laws.tables, settings };
            walk!(for spot in airborne => {
                let batch = batches.batch::<L>(spot.at(), front.material[spot.index()], down, Mask::splat(true));
                let found = integrate::step(&Batch { is_airborne: true, ..batch }, front, cells, spot.index());
                rest::note::<L>(marks, front, cells, spot.index(), down, found);
            });
            loose = loose - airborne;
        }
        if !loose.any() {
            return;
        }
        let struck = gather::gather::<L>(p, laws, hood, loose, sight, down);
        if struck.any() {
            pressure::diffuse::<L>(p, &loose, &struck, settings.diffusion_passes as usize);
        }
        let field = scratch.gravity.field::<L>(laws.gravity, hood, &loose.grown());
        let batches = Batches { p, field, materials: laws.materials, tables: laws.tables, settings };
        if let Some(down) = upright {
            let batches = Batches { field: field.as_uniform(), ..batches };
            walk_ahead!(for spot in loose, gather::fetch::<L>(cells, spot.index()) => batches.step::<L>(Some(down), front, cells, marks, spot));
        } else {
            walk!(for spot in loose => batches.step::<L>(None, front, cells, marks, spot));
        }
    }
}

/// Copies some blocks that flow in bulk, and returns them. It leaves out those that have other particles too.
#[inline(always)]
fn carry_over_bulk<L: Simd>(front: &Cells, cells: &mut Cells, mut blocks: ChunkBlocks) -> ChunkBlocks {
    for first in { blocks }.firsts() {
        let phases = front.phase_row::<L>(first / SIDE);
        if ((phases.is_particle() & !phases.is_grain()) >> (first % SIDE)) as u8 != 0 {
            blocks.remove(first);
        }
    }
    carry_over::<L>(front, cells, blocks);
    blocks
}

/// Copies those of some blocks that are all particles. The liquid's step leaves them to this one if they are dirty.
#[inline(always)]
fn carry_over<L: Simd>(front: &Cells, cells: &mut Cells, blocks: ChunkBlocks) {
    for first in blocks.firsts() {
        if (front.phase_row::<L>(first / SIDE).is_particle() >> (first % SIDE)) as u8 == u8::MAX {
            cells.copy_common(front, first, BLOCK);
            cells.copy_particles(front, first, BLOCK);
        }
    }
}

/// What all batches of a chunk share.
#[derive(Clone, Copy)]
struct Batches<'a> {
    p: &'a Planes,
    field: GravityField<'a>,
    materials: &'a [Material],
    tables: &'a Tables,
    settings: &'a Settings,
}

impl<'a> Batches<'a> {
    #[inline(always)]
    fn batch<L: Simd>(self, at: At, id: u8, down: Down, lanes: Mask<L>) -> Batch<'a, L> {
        let Self { p, field, materials, tables, settings } = self;
        let (fall, side) = down.steps();
        let above = at.reach(-fall);
        let below = at.reach(fall);
        let beside = [at.reach(-side), at.reach(side)];
        let material = &materials[usize::from(id)];
        let id = f32::from(id);
        Batch {
            p,
            field,
            materials,
            tables,
            settings,
            material,
            id,
            lanes,
            at,
            down,
            above,
            below,
            beside,
            is_airborne: false,
        }
    }

    /// Steps the particles at `spot`, batch by batch. If `down` is known, it is compiled in.
    #[inline(always)]
    fn step<L: Simd>(self, down: Option<Down>, front: &Cells, cells: &mut Cells, marks: &mut Marks, spot: Spot) {
        let (at, index) = (spot.at(), spot.index());
        let phase = front.phases::<L>(index);
        let ids = Real::load_bytes(&front.material[index..]);
        let direction = Down::code(self.field.get::<L>(at));
        let mut directions = [0; BLOCK];
        direction.store_bytes(&mut directions);
        let mut waiting = phase.is_particle();
        let mut found = Findings { sheltered: true, enclosed: true };
        while waiting.any() {
            let lane = waiting.bits().trailing_zeros() as usize % BLOCK;
            let id = front.material[index + lane];
            let mut lanes = waiting & ids.eq(f32::from(id));
            if down.is_none() {
                lanes = lanes & direction.eq(f32::from(directions[lane]));
            }
            waiting = waiting & !lanes;
            let down = down.unwrap_or(Down::from_code(directions[lane].into()));
            let Findings { sheltered, enclosed } =
                integrate::step(&self.batch(at, id, down, lanes), front, cells, index);
            found = Findings { sheltered: found.sheltered && sheltered, enclosed: found.enclosed && enclosed };
        }
        rest::note::<L>(marks, front, cells, index, down.unwrap_or(Down::of(self.field.uniform.into())), found);
    }
}
