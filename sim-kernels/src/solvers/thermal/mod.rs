//! Heat, gas and changes of material in one chunk.
//!
//! They take one step for each *tick* of a few of the world's, after the matter has moved. Poor conductors need far
//! fewer, so a chunk in which nothing else happens conducts only on each slow tick. Two chunks work out what crosses
//! between them by the same operations, so what one loses the other gains.
//!
//! A kernel changes no matter. It reports *findings*, which the engine carries out and enters in the ledger.

mod conditions;
mod convection;
mod draught;
pub mod fire;
mod gas;
mod heat;
mod latent;
mod rules;
mod sap;
mod surroundings;
mod touch;

use bytemuck::Zeroable;
use wide::f32x8;

use crate::Laws;
use crate::base::pages::Paged;
use crate::cell::marks::Bitmap;
use crate::cell::{CHANNELS, Cells, Cover, Floats, GasPlanes, Part, Place};
use crate::simd::{Isa, Kernel, Simd};
use crate::solvers::wind::Breeze;
use crate::stencil::window::{PairPlane, Plane};
pub use conditions::{Conditions, Direction};
pub use latent::{Conversion, Latent, Way};
pub use rules::{
    ABSOLUTE_ZERO, Recipe, Rules, TEMPERATURES, agents, boiling_rise, drinkers, drying_point, first_heat,
    flame_temperature, lasts_in_bulk, limits, temperature, temperature_in,
};
pub use sap::{FILM, Sap};
pub use surroundings::holds_any;
use surroundings::{Surroundings, Survey};
pub use touch::INERT;

/// The steps in a tick.
pub const TICK: u64 = 4;
/// The steps in a slow tick.
pub const SLOW_TICK: u64 = 64;
/// No bubble enters a cell that has more, and other gas only by diffusion, which keeps sums of shares exact.
pub const MOST_GAS: f32 = 2.0;
/// Gas that would make a cell fuller is not made, nor pushed there.
pub const MOST_PRESSED_GAS: f32 = 8.0;
/// The most that a cell shares with one neighbour in a substep, while the substeps suffice. A quarter would flicker.
const SHARE_PER_SUBSTEP: f32 = 0.21;
const MOST_SUBSTEPS: usize = 8;

/// How often a chunk takes a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum TickRate {
    /// Never. Nothing crosses into it.
    #[default]
    Still,
    /// On each slow tick, and only for heat.
    Slow,
    /// On each tick.
    Quick,
}

/// One of the nine chunks that a job reads.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    /// Its cells, once they have moved.
    pub cells: &'a Cells,
    /// Its liquids, if it keeps them apart.
    pub parts: &'a [Part],
    /// Its gases.
    pub gas_planes: &'a GasPlanes,
    /// The bodies over it.
    pub cover: Option<&'a Cover>,
    /// The wind in it.
    pub breeze: Option<&'a Breeze>,
    /// It is still unless it takes a step on this tick.
    pub tick_rate: TickRate,
    /// The first and the last column and row of it that take part. The boundary does not, nor a paused chunk.
    pub within: [[i32; 2]; 2],
}

/// A change of material that is due.
#[derive(Clone, Copy, Debug)]
pub enum Finding {
    /// The matter has passed one of its [`limits`].
    Changes,
    /// The liquid in its pores boils.
    Dries,
    /// The fuel is used up, or goes off.
    Burns,
    /// This gas burns, or goes off.
    Ignites(u8),
    /// This gas condenses.
    Condenses(u8),
    /// The liquid is lifted as by gravity in so many steps.
    Rises(f32),
    /// The reaction of that number, whose materials are in those cells.
    Reacts(usize, [Place; 2]),
}

/// What a job leaves.
#[derive(Default)]
pub struct Outcome {
    /// The chunk's new heat, unless that is all zeros.
    pub heat: Option<Paged<Floats>>,
    /// Its new gases, if it is quick.
    pub gas_planes: Option<Box<GasPlanes>>,
    /// What it needs from now on, and what it asks of the chunks to the left, to the right, above and below.
    pub tick_rate: TickRate,
    /// See [`Outcome::tick_rate`].
    pub spills: [TickRate; 4],
    /// Each with its cell in the world.
    pub findings: Vec<(Place, Finding)>,
    /// The quanta of gas that fire has made.
    pub made: Vec<(u8, u64)>,
    /// Those that have faded.
    pub faded: Vec<(u8, u64)>,
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
struct Planes {
    heat: Plane,
    temperature: Plane,
    /// The fill with the liquid in its pores, or -1 where it takes no part, and the heat that warms that by a degree.
    fill: Plane,
    capacity: Plane,
    resistance: Plane,
    /// The steps that this tick covers.
    span: Plane,

    /// 1 where gas may go, and where it may only go on from matter that has closed over it.
    open: Plane,
    porous: Plane,
    /// How much matter gas can warm or be warmed by.
    contact: Plane,
    /// All gases before the tick, their capacity before it and after it, and what they carry.
    total: Plane,
    gas_capacity: Plane,
    new_capacity: Plane,
    in_gas: [Plane; CHANNELS.len()],
    /// How much of that they have brought.
    brought: [Plane; CHANNELS.len()],
    draught: PairPlane,
    /// What leaves of one gas through each face. Conduction has its gains in the first two.
    out: [Plane; 4],
}

/// One worker's memory for these steps.
#[derive(Default)]
pub struct Scratch(Paged<Planes>, Vec<gas::Cloud>);

/// One chunk's step.
pub struct Step<'a> {
    /// The materials and settings.
    pub laws: Laws<'a>,
    /// What follows from them.
    pub rules: &'a Rules,
    /// The chunk and its neighbours, row by row.
    pub sites: [Site<'a>; 9],
    /// Its cells whose air is used up.
    pub stale: &'a Bitmap,
    /// Its first cell in the world.
    pub origin: Place,
    /// The ticks so far.
    pub ticks: u64,
    /// It has just been disturbed.
    pub is_fresh: bool,
    /// Working memory.
    pub scratch: &'a mut Scratch,
}

impl Kernel for Step<'_> {
    type Output = Outcome;

    #[inline(always)]
    fn run<L: Simd>(self) -> Outcome {
        let Self { laws, rules, sites, stale, origin, ticks, is_fresh, scratch: Scratch(p, clouds) } = self;
        let around = &Surroundings { laws, rules, sites, stale, origin, ticks };
        let mut outcome = Outcome::default();
        let mut survey = Survey::of(around);
        let mut gas_planes = GasPlanes::default();
        let p = &mut **p;
        let gases = gas::gather::<L>(p, clouds, around, &mut survey);
        heat::gather::<L>(p, around, &mut survey);
        gas::step::<L>((p, &clouds[..gases]), (around, &survey), is_fresh, &mut gas_planes, &mut outcome);
        heat::step::<L>(p, around, &survey, &mut outcome);
        if sites[4].tick_rate == TickRate::Quick {
            fire::burn::<L>(p, around, &survey, &mut gas_planes, &mut outcome);
            fire::ignite_gases::<L>(p, around, &survey, &mut outcome);
            touch::react::<L>(around, &mut outcome);
            touch::condense::<L>(p, around, &survey, &mut outcome);
        } else if fire::candidates::<L>(around, &survey).any(|cell| fire::may_burn(p, around, cell)) {
            outcome.tick_rate = TickRate::Quick;
        } else if rules.has_conditions {
            // Slow heat may have met one. What it finds is left to the quick ticks that follow.
            let known = outcome.findings.len();
            touch::react::<f32x8>(around, &mut outcome);
            outcome.findings.truncate(known);
        }
        convection::find_lifts::<L>(around, &mut outcome);
        if !outcome.findings.is_empty() {
            outcome.tick_rate = TickRate::Quick;
        }
        outcome.gas_planes = gas_planes.shed();
        outcome
    }
}

impl Step<'_> {
    /// Does the step.
    pub fn run_on(self, isa: Isa) -> Outcome {
        isa.run(self)
    }
}
