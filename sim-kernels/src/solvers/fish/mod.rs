//! The step of a batch of fish.
//!
//! Each fish reads the others as they were before the step, and writes only itself. Both fish of a pair work out
//! the same impulse, so momentum is kept, and no order of work can change the result.

mod bins;
mod escape;
mod meet;
mod roam;
mod school;
mod shoal;
mod swim;

use glam::Vec2;

use crate::base::random::Dice;
use crate::simd::{Kernel, Simd};
use crate::stencil::gravity::Gravity;
pub use bins::Bins;
pub use school::School;
pub use shoal::{Batch, FishState, Shoal, plane};

/// The fish in one job.
const BATCH: usize = 128;
/// The furthest that a fish moves in a step, so that it cannot skip a wall.
pub const FASTEST: f32 = 0.9;

/// What a fish can be in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    /// A cell that is less than half liquid.
    Air,
    /// Any liquid.
    Liquid,
    /// Grains, walls and bodies.
    Solid,
}

/// What a buried fish cannot wriggle into, unless it is in that or something harder already.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Barrier {
    /// Air, liquid and grains.
    None,
    /// A body, or rigid matter.
    Movable,
    /// A wall.
    Fixed,
}

/// The world as fish see it.
pub trait Habitat {
    /// What is at a point.
    fn medium(&self, point: Vec2) -> Medium;
    /// How hard that is.
    fn barrier(&self, point: Vec2) -> Barrier;
    /// Whether all is liquid within `reach` of a point along both axes. A quick test, which may say no in error.
    fn is_open(&self, point: Vec2, reach: f32) -> bool;
    /// The velocity of the liquid at a point.
    fn current(&self, point: Vec2) -> Vec2;
}

/// A point that attracts fish, or scares them if its strength is negative.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lure {
    /// Where it is.
    pub at: [f32; 2],
    /// How far it is felt.
    pub radius: f32,
    /// How hard it pulls.
    pub strength: f32,
}

/// What every batch of one step reads.
#[allow(missing_docs)]
pub struct Waters<'a, H> {
    pub sorted: &'a Shoal,
    pub bins: &'a Bins,
    pub schools: &'a [School],
    pub lures: &'a [Lure],
    pub habitat: &'a H,
    pub gravity: &'a Gravity,
    pub dice: Dice,
    pub steps: u64,
}

/// One batch's step.
pub struct Step<'a, H> {
    /// The fish before the step, and their world.
    pub waters: &'a Waters<'a, H>,
    /// Receives the batch's fish, in sorted order.
    pub batch: Batch<'a>,
}

/// What the stages of a batch hand on, as planes for whole blocks of lanes.
struct Steering {
    swim: [[f32; BATCH]; 2],
    heading: [[f32; BATCH]; 2],
    /// How far overlaps push the fish.
    shove: [[f32; BATCH]; 2],
    /// Where its school and the lures draw it.
    steer: [[f32; BATCH]; 2],
    /// From -1 to 1 if it turns at random in this step, else zero.
    whim: [f32; BATCH],
    mass: [f32; BATCH],
    /// Its school, or -1 if it is not swimming.
    school: [f32; BATCH],
}

impl<H: Habitat> Kernel for Step<'_, H> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(self) {
        let Self { waters, mut batch } = self;
        let zeros = [0.0; BATCH];
        let mut steering = Steering {
            swim: [zeros; 2],
            heading: [zeros; 2],
            shove: [zeros; 2],
            steer: [zeros; 2],
            whim: zeros,
            mass: [1.0; BATCH],
            school: [-1.0; BATCH],
        };
        for nth in 0..batch.ids.len() {
            meet::meet::<L, H>(waters, batch.first + nth, &mut steering, nth);
        }
        swim::swim::<L>(waters.schools, waters.steps, &mut steering, batch.ids.len());
        // In a loop of its own, many fish wait for the memory at once.
        let mut currents = [Vec2::ZERO; BATCH];
        for (nth, current) in currents[..batch.ids.len()].iter_mut().enumerate() {
            *current = waters.habitat.current(waters.sorted.vector(plane::POSITION, batch.first + nth));
        }
        for (nth, &current) in currents[..batch.ids.len()].iter().enumerate() {
            roam::roam(waters, (&steering, current), &mut batch, nth);
        }
    }
}

/// A random vector of length 1, made with no function whose bits differ between machines.
#[inline]
pub fn any_direction(dice: Dice) -> Vec2 {
    let mut points = (0..).map(|nth| Vec2::new(dice.with(2 * nth).unit(), dice.with(2 * nth + 1).unit()) * 2.0 - 1.0);
    points.find(|point| (0.01..1.0).contains(&point.length_squared())).unwrap_or(Vec2::X).normalize()
}
