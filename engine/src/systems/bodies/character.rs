//! A body that the host steers: it walks, takes steps, jumps, wades and swims.

use crate::base::error::{Result, check_range};
use crate::base::ids::BodyId;
use crate::base::tuning;

/// In radians.
#[cfg(feature = "rapier")]
const SLOPE_TOLERANCE: f32 = 0.04;

siltwater_kernels::tunable! {
    /// How a character moves. Speeds are in cells a step.
    pub struct Character {} {
        /// Its speed on dry ground. It wades more slowly.
        walk_speed: f32 = 0.2, [0, 4];
        /// The speed at which it leaves the ground.
        jump_speed: f32 = 0.33, [0, 4];
        /// Its speed in a liquid, as far as its strokes overcome the drag.
        swim_speed: f32 = 0.12, [0, 4];
        /// The highest step that it takes up or down without a jump, in cells.
        step_height: f32 = 3.0, [0, 64];
        /// The steepest slope that it can stand on, in radians. On a steeper one it slides, and cannot jump.
        steepest_slope: f32 = 0.87, [0, 1.5];
        /// The steps for which it can still jump once it has gone over an edge.
        jump_grace: u32 = 24, [0, 1000];
        /// The friction of its feet, which sets how fast it starts and stops, and how hard it pushes.
        traction: f32 = 4.0, [0, 100];
        /// The most speed that it gains in a step by steering in the air.
        air_control: f32 = 0.005, [0, 1];
        /// The greatest acceleration of its strokes in a liquid.
        stroke: f32 = 0.004, [0, 1];
    }
}

/// What holds a character up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stance {
    /// Nothing.
    Airborne,
    /// Terrain, grains or a body.
    Standing,
    /// On the ground, in shallow liquid.
    Wading,
    /// A liquid.
    Swimming,
}

impl Stance {
    /// The name in reports.
    pub fn name(self) -> &'static str {
        ["airborne", "standing", "wading", "swimming"][self as usize]
    }
}

/// What makes a body a character.
#[derive(Clone, Copy)]
pub(crate) struct Walker {
    pub(crate) character: Character,
    pub(crate) steering: [f32; 2],
    pub(crate) jumps: bool,
    pub(crate) stance: Stance,
    /// The body under its feet.
    pub(crate) footing: Option<BodyId>,
    pub(crate) gait: Gait,
}

/// What a character keeps from pass to pass.
#[derive(Clone, Copy, Default)]
pub(crate) struct Gait {
    /// The speed of its feet.
    pub(crate) pace: f32,
    /// The height of the last step that it has yet to pay for with time.
    pub(crate) climb: f32,
    /// The steps that are left of its [grace](Character::jump_grace).
    pub(crate) grace: u32,
}

impl Walker {
    /// One that is not steered.
    pub(crate) fn new(character: Character) -> Self {
        Self {
            character,
            steering: [0.0; 2],
            jumps: false,
            stance: Stance::Airborne,
            footing: None,
            gait: Gait::default(),
        }
    }

    pub(crate) fn is_bidden(&self) -> bool {
        self.steering != [0.0; 2] || self.jumps
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_range("steering", &self.steering, [-1.0, 1.0])?;
        check_range("a character's gait", &[self.gait.pace, self.gait.climb], [-100.0, 100.0])?;
        tuning::check(&self.character)
    }
}

#[cfg(feature = "rapier")]
impl Walker {
    /// Whether it can stand on a face, by the cosine of that face's slope. A slope of pixels is known only so well.
    pub(crate) fn can_stand(&self, cosine: f32) -> bool {
        cosine > libm::cosf(self.character.steepest_slope + SLOPE_TOLERANCE)
    }

    /// Whether it lets itself down through one-way bodies.
    pub(crate) fn drops(&self) -> bool {
        self.steering[1] > 0.5
    }
}
