//! Liquid in the pores of one chunk, by Darcy's law.
//!
//! An explicit diffusion would be far too soft, so the pressure head is a lasting state, which a few heavy-ball sweeps
//! (Polyak, 1964) in each tick keep near the solution. A tick covers several steps.
//!
//! 1. `gather` reads the pores near liquid that can move, with a halo.
//! 2. `darcy` relaxes the heads, and limits the fluxes to whole quanta that neither overdraw nor overfill a cell.
//! 3. `write` gives the chunk its new moisture, heat and value.
//!
//! Two chunks compute the flux between them from the same cells by the same operations, so what one loses the other gains.
//! Open cells take part only through [`Contact`]s, whose fluxes the engine hands on.

mod darcy;
mod gather;
mod write;

use bytemuck::Zeroable;

use crate::Laws;
use crate::base::pages::Paged;
use crate::cell::marks::Bitmap;
use crate::cell::material::Material;
use crate::cell::{CHANNELS, Cells, Floats, Place};
use crate::simd::{Isa, Kernel, Simd};
use crate::stencil::window::{At, PairPlane, Plane};

/// The steps in the longest tick, and in the shortest.
const TICKS: [u64; 2] = [16, 4];
/// The most of its pores that a cell's liquid may fall through in a tick. With more, the heads lag and ring.
const LONGEST_FALL: f32 = 0.115;
/// The sweeps in a tick.
const SWEEPS: usize = 4;
/// The cells beyond its chunk that a tick reads: one for each sweep, and three for the fluxes and their limits.
const REACH: usize = SWEEPS + 3;
/// No head is greater, in cells.
pub const MOST_HEAD: f32 = 1e5;

/// The steps that a tick may cover in a world with this material.
pub fn longest_tick(material: &Material) -> u64 {
    let mut tick = TICKS[0];
    while tick > TICKS[1] && material.permeability * tick as f32 > LONGEST_FALL * material.pores() {
        tick /= 2;
    }
    tick
}

/// A face between a porous cell and an open one.
#[derive(Clone, Copy)]
pub struct Contact {
    /// The porous cell.
    pub index: u16,
    /// The liquid that may come in, or air.
    pub liquid: u8,
    /// Whether liquid may go out.
    pub drains: bool,
    /// The head in the porous cell at which nothing would cross.
    pub head: f32,
    /// The most that may come in.
    pub supply: f32,
    /// The heat and the value of that.
    pub carried: [f32; 2],
}

/// One of the nine chunks that a job reads.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    /// Its cells.
    pub cells: &'a Cells,
    /// Those that liquid can seep through.
    pub porous: &'a Bitmap,
    /// Its faces with open cells.
    pub contacts: &'a [Contact],
    /// The liquid that its dry cells take in on this tick. Pores hold one at a time, so liquids take turns.
    pub newcomer: u8,
    /// Else it is a wall on this tick.
    pub takes_part: bool,
}

/// What a job leaves. Its memory is reused.
#[derive(Default)]
pub struct Outcome {
    /// The chunk's new planes of what matter carries, and of heads. Only those that are `written` count.
    pub planes: [Option<Paged<Floats>>; CHANNELS.len() + 2],
    /// See [`Outcome::planes`].
    pub written: [bool; CHANNELS.len() + 2],
    /// What has come in through each of its contacts.
    pub inflows: Vec<f32>,
    /// The grains that have less friction than before.
    pub weakened: Vec<u16>,
    /// Liquid moves in it, or its heads do.
    pub is_lively: bool,
    /// Liquid would cross to the left, to the right, up or down, had the chunk there taken part.
    pub spills: [bool; 4],
}

/// A face's value is kept in the cell behind it.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
struct Planes {
    /// The id of the liquid that a cell holds, or would take in.
    liquid: Plane,
    water: Plane,
    pores: Plane,
    /// What it holds beyond what stays when it drains.
    spare: Plane,
    /// The flux in a tick under a unit gradient, and the share of that which its liquid is free to make.
    conductance: Plane,
    mobility: Plane,
    head: Plane,
    change: Plane,
    /// A sweep's step over the sum of its faces' conductances.
    gain: Plane,
    /// What comes in through contacts, less what it lacks.
    source: Plane,
    /// What comes in through contacts and what goes out.
    contacts: [Plane; 2],
    /// The share of its fluxes that a limit allows.
    share: Plane,
    /// The depth that a face leads down by, unless gravity is uniform, and its conductance to liquid that is all free.
    fall: PairPlane,
    passage: PairPlane,
    flux: PairPlane,
}

/// A contact within the window.
#[derive(Clone, Copy)]
struct Face {
    at: At,
    contact: Contact,
    /// Its conductance inwards and outwards.
    conductances: [f32; 2],
    /// Inwards.
    flux: f32,
}

/// One worker's memory for these steps.
#[derive(Default)]
pub struct Scratch {
    planes: Paged<Planes>,
    faces: Vec<Face>,
}

/// One chunk's tick.
pub struct Step<'a> {
    /// The materials and gravity.
    pub laws: Laws<'a>,
    /// The chunk and its neighbours, row by row.
    pub sites: [Site<'a>; 9],
    /// Its first cell in the world.
    pub origin: Place,
    /// The steps in the tick.
    pub span: f32,
}

struct Job<'a>(&'a Step<'a>, &'a mut Scratch, &'a mut Outcome);

impl Kernel for Job<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(self) {
        let Self(step, Scratch { planes, faces }, outcome) = self;
        let p = &mut **planes;
        let active = gather::gather::<L>(p, faces, step);
        if active.any() {
            match gather::uniform_fall(step) {
                Some(fall) => darcy::relax::<L>(p, faces, &active, Some(fall)),
                None => darcy::relax::<L>(p, faces, &active, None),
            }
            darcy::limit::<L>(p, faces, &active);
        }
        write::write::<L>(p, &faces[..step.sites[4].contacts.len()], &active.within(0), step, outcome);
        darcy::clear_contacts(p, faces);
    }
}

impl Step<'_> {
    /// Does the tick.
    pub fn run_on(&self, isa: Isa, scratch: &mut Scratch, outcome: &mut Outcome) {
        isa.run(Job(self, scratch, outcome));
        outcome.spills = std::array::from_fn(|side| gather::spills(self, side));
    }
}
