//! Forces on the particles of one chunk: grains, rigid materials and particle liquids.
//!
//! The step changes velocities and centres of mass, and queues a move for each particle that has left its cell.
//! It runs once for each material and direction of gravity in a block, so both are plain numbers in a kernel.

mod attraction;
mod immersion;
mod integrate;
mod pressure;
mod sliding;
mod support;
mod survey;

use bytemuck::Zeroable;

use crate::Laws;
use crate::cells::Cells;
use crate::gravity::GravityField;
use crate::lanes::{Isa, Kernel, Lanes, Mask, Pair, Real};
use crate::material::{Material, Phase, code};
use crate::settings::Settings;
use crate::window::{At, NEXT, Neighbourhood, PairPlane, Plane};
pub(crate) use immersion::is_immersed;
pub(crate) use pressure::impact_pressure;
pub(crate) use support::PLUNGE;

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
    load: Plane,
    depth: Plane,
    impact: Plane,
    /// The contact byte without its queue. A wall has full support.
    contact: Plane,
    density: Plane,
    elasticity: Plane,
    diffusion: Plane,
    /// The root of the adhesion, times the fill.
    grip: Plane,
    spare: Plane,
    ends: Plane<u8>,
    ambient: Plane<u8>,
    gravity: GravityField,
}

/// One worker's memory for particle steps.
pub struct Scratch(Box<Planes>);

impl Default for Scratch {
    fn default() -> Self {
        Self(bytemuck::zeroed_box())
    }
}

/// One chunk's particle step.
pub struct Step<'a> {
    /// The rules.
    pub laws: Laws<'a>,
    /// The cells before the step.
    pub hood: &'a Neighbourhood<'a>,
    /// Holds a copy of the chunk's particles, and receives their new state.
    pub cells: &'a mut Cells,
    /// Working memory.
    pub scratch: &'a mut Scratch,
}

/// The axis and sign that gravity mostly follows.
#[derive(Clone, Copy)]
struct Down {
    axis: usize,
    sign: f32,
}

impl Down {
    /// Left, right, up and down as 0 to 3. No gravity counts as down.
    #[inline(always)]
    fn code<L: Lanes>(gravity: Pair<L>) -> Real<L> {
        let [x, y] = gravity.0;
        x.abs().gt(y.abs()).select(x.gt(0.0).one(), y.ge(0.0).one() + 2.0)
    }

    #[inline(always)]
    fn from_code(code: usize) -> Self {
        Self { axis: code / 2 % 2, sign: if code.is_multiple_of(2) { -1.0 } else { 1.0 } }
    }

    /// The step to the cell below, and to the next one along the other axis.
    #[inline(always)]
    fn steps(self) -> (isize, isize) {
        (NEXT[self.axis] * self.sign as isize, NEXT[1 - self.axis])
    }

    /// A vector's parts to the side and downwards.
    #[inline(always)]
    fn split<L: Lanes>(self, vector: Pair<L>) -> (Real<L>, Real<L>) {
        let [x, y] = vector.0;
        if self.axis == 1 { (x, y * self.sign) } else { (y, x * self.sign) }
    }

    #[inline(always)]
    fn join<L: Lanes>(self, side: Real<L>, down: Real<L>) -> Pair<L> {
        Pair(if self.axis == 1 { [side, down * self.sign] } else { [down * self.sign, side] })
    }
}

/// The particles of one material and one direction of gravity in a block.
struct Batch<'a, L: Lanes> {
    p: &'a Planes,
    laws: Laws<'a>,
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
}

impl<L: Lanes> Batch<'_, L> {
    #[inline(always)]
    fn is_rigid(&self) -> bool {
        self.material.phase == Phase::Rigid
    }

    #[inline(always)]
    fn is_fluid(&self) -> bool {
        self.material.phase == Phase::ParticleLiquid
    }

    #[inline(always)]
    fn same(&self, at: At) -> Mask<L> {
        self.p.material.get::<L>(at).eq(self.id)
    }

    /// Whether a cell stops these particles. A particle liquid sinks through a lighter one.
    #[inline(always)]
    fn firm(&self, at: At) -> Mask<L> {
        let phase = self.p.phase.get::<L>(at);
        let solid = phase.ge(code::GRAIN);
        if !self.is_fluid() {
            return solid;
        }
        solid | (phase.eq(code::PARTICLE_LIQUID) & self.p.density.get::<L>(at).ge(self.material.density))
    }

    /// The fill of a liquid that these particles can move through.
    #[inline(always)]
    fn liquid(&self, at: At) -> Real<L> {
        self.p.fill.get::<L>(at).keep(!self.firm(at))
    }

    /// A cell's velocity to the side and downwards.
    #[inline(always)]
    fn velocity(&self, at: At) -> (Real<L>, Real<L>) {
        self.down.split(self.p.velocity.get(at))
    }

    /// Gravity to the side and downwards.
    #[inline(always)]
    fn gravity(&self, at: At) -> (Real<L>, Real<L>) {
        self.down.split(self.p.gravity.get(at))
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
    fn run<L: Lanes>(self) {
        let Self { laws, hood, cells, scratch } = self;
        let (p, front) = (&mut *scratch.0, hood.middle().cells);
        let (own, stirred) = survey::gather::<L>(p, laws, hood);
        if stirred {
            pressure::diffuse::<L>(p, &own, laws.settings.diffusion_passes as usize);
        }
        (cells.shade, cells.contact) = (front.shade, [0; _]);
        for spot in own.within::<L>(0) {
            let (at, index) = (spot.at(), spot.index());
            let (phase, id) =
                (Real::<L>::load_bytes(&front.phase[index..]), Real::load_bytes(&front.material[index..]));
            let (direction, mut directions) = (Down::code(p.gravity.get::<L>(at)), [0; 8]);
            direction.store_bytes(&mut directions);
            let [x, y] = hood.position(spot);
            let chance = laws.dice.at([x & !7, y]).bits() >> (8 * (x & 7));
            let mut waiting = phase.gt(code::LIQUID) & phase.lt(code::FIXED);
            while waiting.any() {
                let lane = waiting.bits().trailing_zeros() as usize;
                let (material, down) = (front.material[index + lane], Down::from_code(directions[lane].into()));
                let lanes = waiting & id.eq(f32::from(material)) & direction.eq(f32::from(directions[lane]));
                waiting = waiting & !lanes;
                let (fall, side) = down.steps();
                let batch = Batch {
                    p,
                    laws,
                    settings: laws.settings,
                    material: &laws.materials[material as usize],
                    id: material.into(),
                    lanes,
                    at,
                    down,
                    above: at.reach(-fall),
                    below: at.reach(fall),
                    beside: [at.reach(-side), at.reach(side)],
                };
                integrate::step(&batch, front, cells, index, chance);
            }
        }
    }
}
