//! Specks of grains in a liquid. It lifts them and drags them to its current, and they push back.

use glam::Vec2;

use super::swarm::{Batch, Speck};
use crate::Laws;
use crate::base::random::Dice;
use crate::base::settings::pass_length;
use crate::cell::marks::set_bits;
use crate::cell::material::{CREEP_DRAG, FORM_DRAG, Material};
use crate::simd::{BLOCK, Kernel, Pair, Real, Simd};

/// Eddies are too small for the grid. They add up to this share of the current along each axis, and last so many steps.
/// Without them nothing would stay in suspension.
const EDDIES: f32 = 0.6;
const EDDY_STEPS: u64 = 64;
/// The square of the current that starts to move a bed, over the friction and the submerged weight of a grain. It stands for
/// Shields's number, over that of the bed's drag.
const THRESHOLD: f32 = 2.0;

/// The square of the current above which grains leave their bed, in a liquid of some density. `pull` is gravity.
#[inline]
pub fn critical_shear(grain: &Material, liquid: f32, pull: f32, laws: &Laws) -> f32 {
    let weight = (grain.density / liquid - laws.settings.buoyancy) * pull * grain.grain_size;
    THRESHOLD * grain.static_friction * laws.settings.friction * weight / laws.settings.liquid_drag.max(1e-9)
}

/// The liquid around a speck.
#[derive(Clone, Copy)]
pub struct Current {
    /// In cells a step.
    pub velocity: Vec2,
    /// Relative to water.
    pub density: f32,
}

/// What a speck does to the liquid around it.
#[derive(Clone, Copy)]
pub struct Wake {
    /// Where it was.
    pub position: Vec2,
    /// The velocity that the liquid is drawn to.
    pub velocity: Vec2,
    /// The drag, as the mass that would join the liquid with that velocity.
    pub mass: f32,
}

/// One batch's pass, for the specks that wait after their flight's. One whose way is not open gets its new velocity, and waits on.
pub struct Drift<'a, C, O> {
    /// The rules.
    pub laws: Laws<'a>,
    /// The steps so far.
    pub steps: u64,
    /// The specks.
    pub batch: &'a mut Batch,
    /// The liquid that a speck is suspended in, if any.
    pub current_at: C,
    /// Whether there is liquid all the way from a speck to a point.
    pub is_open: O,
    /// Receives those of the suspended specks.
    pub wakes: &'a mut Vec<Wake>,
}

/// What eight specks are given.
#[derive(Default)]
struct Block {
    flow: [[f32; BLOCK]; 2],
    eddy: [[f32; BLOCK]; 2],
    /// The liquid's density over theirs, and one over their size.
    ratio: [f32; BLOCK],
    fineness: [f32; BLOCK],
    /// The share of its slip that each loses.
    share: [f32; BLOCK],
}

/// From -1 to 1 along each axis. Specks of different shades change theirs at different steps.
#[inline(always)]
fn eddy_of(speck: &Speck, steps: u64) -> [f32; 2] {
    let shade = u64::from(speck.shade);
    let bits =
        Dice::new(shade, (steps + shade) / EDDY_STEPS).at((speck.position * (1.0 / 32.0)).as_ivec2().into()).bits();
    [bits as i32, (bits >> 32) as i32].map(|number| number as f32 / i32::MAX as f32)
}

#[inline(always)]
fn pair<L: Simd, const COUNT: usize>(planes: &[[f32; COUNT]; 2], first: usize) -> Pair<L> {
    Pair([Real::load(&planes[0][first..]), Real::load(&planes[1][first..])])
}

impl<C: Fn(&Speck) -> Option<Current>, O: Fn(&Speck, Vec2) -> bool> Kernel for Drift<'_, C, O> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(self) {
        let Self { laws, steps, batch, current_at, is_open, wakes } = self;
        let pass = pass_length(laws.settings);
        for first in (0..batch.count).step_by(BLOCK) {
            let mut block = Block::default();
            let mut suspended = 0_u8;
            for lane in set_bits(batch.waiting[first / BLOCK].into()).map(|lane| lane % BLOCK) {
                let speck = batch.get(first + lane);
                let Some(Current { velocity, density }) = current_at(&speck) else { continue };
                let material = &laws.materials[usize::from(speck.material)];
                let eddy = Vec2::from(eddy_of(&speck, steps)) * (EDDIES * velocity.length());
                [block.flow[0][lane], block.flow[1][lane]] = (velocity + eddy).into();
                [block.eddy[0][lane], block.eddy[1][lane]] = eddy.into();
                block.ratio[lane] = density / material.density;
                block.fineness[lane] = 1.0 / material.grain_size;
                suspended |= 1 << lane;
            }
            if suspended == 0 {
                continue;
            }
            let before = [0, 1].map(|axis| batch.velocity[axis].as_chunks::<BLOCK>().0[first / BLOCK]);
            for lane in (0..BLOCK).step_by(L::WIDTH) {
                let ratio = Real::<L>::load(&block.ratio[lane..]);
                let lift = laws.gravity.sample(pair::<L, _>(&batch.position, first + lane)).0
                    * (ratio * (laws.settings.buoyancy * pass));
                let velocity = pair::<L, _>(&before, lane) - lift;
                let slip = pair::<L, _>(&block.flow, lane) - velocity;
                let drag = ratio
                    * Real::load(&block.fineness[lane..])
                    * (slip.length() * FORM_DRAG + CREEP_DRAG)
                    * (laws.settings.liquid_drag * pass);
                let share = drag / (1.0 + drag);
                share.store(&mut block.share[lane..]);
                // Lanes with no liquid keep their bits.
                let velocity =
                    Pair::select(ratio.gt(0.0), (velocity + slip * share).flush(), pair::<L, _>(&before, lane));
                velocity.0[0].store(&mut batch.velocity[0][first + lane..]);
                velocity.0[1].store(&mut batch.velocity[1][first + lane..]);
            }
            for lane in set_bits(suspended.into()).map(|lane| lane % BLOCK) {
                let speck = batch.get(first + lane);
                let mass = speck.fill * laws.materials[usize::from(speck.material)].density;
                let eddy = Vec2::new(block.eddy[0][lane], block.eddy[1][lane]);
                let share = block.share[lane];
                wakes.push(Wake {
                    position: speck.position,
                    velocity: speck.velocity - eddy,
                    mass: mass * share / (1.0 - share).max(0.1),
                });
                let end = speck.position + speck.velocity * pass;
                if is_open(&speck, end) {
                    [batch.position[0][first + lane], batch.position[1][first + lane]] = end.into();
                    batch.waiting[first / BLOCK] &= !(1 << lane);
                }
            }
        }
    }
}
