//! The substeps of a pass, and the coefficients that follow from their length.

use crate::base::settings::{Settings, pass_length};

/// Both numbers are odd. A short pass needs only the fewer, unless a flood has stiffened it.
const SUBSTEPS: [usize; 2] = [5, 7];
/// In cells a step. It is the same for both strides, so a change of stride changes no pressure. In a long pass it makes
/// the acoustic CFL number 0.59, and stability needs CFL² < 1 / (2 + 4 × damping).
const SOUND_SPEED: f32 = 2.065;
/// That in a great flood. At the other, a tall column springs apart when it is let go, and tears open inside.
const FLOOD_SOUND_SPEED: f32 = 3.85;
/// The divergence damping, as a share of a substep's inflow. Without it, pressure ripples from cell to cell.
const DIVERGENCE_DAMPING: f32 = 0.2;

/// The share of PIC in the FLIP update, for each step. Without it, cells jitter in ways that faces cannot see.
const PIC_BLEND: f32 = 0.05;

/// The lengths of time in a pass, in steps, and what follows from them.
///
/// A *push* is pressure over density, times a substep: between cells of one liquid, its difference is a change of speed.
/// It is counted from the cell's [floor](crate::cell::air), whose own differences are part of the faces' steady drive.
#[derive(Clone, Copy)]
pub(super) struct Timestep {
    pub(super) pass: f32,
    pub(super) substeps: usize,
    pub(super) substep: f32,
    /// The speed of sound squared.
    pub(super) stiffness: f32,
    /// The push of a cell that is over its level by one.
    pub(super) push_of_excess: f32,
    /// What an inflow adds to that excess in a substep, and to the push, which acts as if the inflow lasted longer.
    pub(super) excess_of_gain: f32,
    pub(super) push_of_gain: f32,
    /// The share of FLIP in a pass: how much of its difference from its faces a cell keeps.
    pub(super) flip_share: f32,
    /// How far below the sky's pressure liquid can go.
    pub(super) atmosphere: f32,
}

impl Timestep {
    #[inline(always)]
    pub(super) fn of(settings: &Settings, stiffening: f32) -> Self {
        let pass = pass_length(settings);
        let is_long = settings.stride > 1;
        let substeps = SUBSTEPS[usize::from(is_long || stiffening > 0.0)];
        let sound_speed = SOUND_SPEED + if is_long { 0.0 } else { stiffening * (FLOOD_SOUND_SPEED - SOUND_SPEED) };
        let substep = pass / substeps as f32;
        let cfl = sound_speed * substep;
        Self {
            pass,
            substeps,
            substep,
            stiffness: sound_speed * sound_speed,
            push_of_excess: cfl * cfl / substep,
            excess_of_gain: cfl * cfl,
            push_of_gain: cfl * cfl * (1.0 + DIVERGENCE_DAMPING),
            flip_share: 1.0 - PIC_BLEND * pass,
            atmosphere: settings.atmosphere,
        }
    }
}

/// How far from the chunk the cells of a long pass's first substep lie. The last leaves the faces of the cells next to the chunk.
/// It is one block, so one substep more would add a block to both ends of every row.
pub(super) const REACH: usize = SUBSTEPS[1] + 1;
