//! Every strength and switch of the matter model.

use crate::simd::{Mask, Pair, Real, Simd};

crate::tunable! {
    /// The strengths and switches of the matter model. A strength of 0 turns its mechanism off.
    pub struct Settings {} {
        /// Pins the steps that one pass over the cells and bodies covers. With 0 the engine chooses: one while a flood is
        /// fast, and else two. All units keep their meaning.
        stride: u32 = 0, [0, 2];
        /// The pressure of the open air. The default bears 100 cells of water.
        atmosphere: f32 = 0.27, [0.001, 10];
        /// The wind of the open sky along x, in cells a step. A scene gives it with the next as `wind = [x, y]`.
        wind_x: f32 = 0.0, [-2, 2];
        /// That along y.
        wind_y: f32 = 0.0, [-2, 2];
        /// The temperature of the air, in degrees. Matter keeps its difference from it when it is changed.
        ambient: f32 = 20.0, [-1000, 100000];
        /// The share of that difference that matter loses in a step, through each side that is open to the air.
        cooling: f32 = 0.0002, [0, 1];
        /// The depth of water that leaves an open surface in a step, at the ambient. Warmer water leaves faster, and damp
        /// ground dries too.
        evaporation: f32 = 0.0, [0, 0.01];
        /// The greatest speed in the grid, in cells a step. Nothing goes further than 0.9 cell in a pass, lest it skip one.
        speed_cap: f32 = 0.9, [0.01, 0.9];
        /// The speed above which `speed_damping` acts.
        damping_speed: f32 = 0.5, [0, 1];
        /// The share of its speed that a fast particle loses in a step.
        speed_damping: f32 = 0.1, [0, 1];
        /// Scales the drag of the air.
        air_resistance: f32 = 1.0, [0, 100];
        /// Scales every material's viscosity.
        viscosity: f32 = 1.0, [0, 10];
        /// Scales static and kinetic friction.
        friction: f32 = 1.0, [0, 10];
        /// The share of its stick velocity that a grain loses for each unit of pressure.
        pressure_softening: f32 = 1.0, [0, 1000];
        /// Scales the pull between cells of one material, and the reach of rigid overhangs.
        cohesion: f32 = 1.0, [0, 10];
        /// How many cells away a grain feels its own kind.
        cohesion_range: u32 = 2, [1, 2];
        /// Scales the pull between different materials.
        adhesion: f32 = 1.0, [0, 10];
        /// Scales every material's elasticity.
        elasticity: f32 = 1.0, [0, 1];
        /// Whether matter that moves as one is spared cohesion, and can be told from turbulent matter.
        motion_coherence: bool = true, [0, 1];
        /// The speed along gravity at which unsupported matter counts as falling.
        falling_speed: f32 = 0.15, [0, 1];
        /// The speed along gravity below which it no longer does.
        landed_speed: f32 = 0.05, [0, 1];
        /// Scales the pressure that the weight of particles makes.
        hydrostatic_strength: f32 = 1.0, [0, 10];
        /// Scales the pressure that impacts make.
        dynamic_strength: f32 = 1.0, [0, 100];
        /// Scales the push of that pressure's gradient.
        pressure_scale: f32 = 1.0, [0, 10];
        /// How many cells that pressure spreads in a step.
        diffusion_passes: u32 = 2, [0, 5];
        /// The share of that pressure that fades in a step.
        pressure_decay: f32 = 0.05, [0, 1];
        /// Scales the lift of liquids on particles.
        buoyancy: f32 = 1.0, [0, 1];
        /// Scales the drag of liquids on particles, and their scouring of a bed.
        liquid_drag: f32 = 1.0, [0, 10];
        /// Scales how fast mixed liquids part by density.
        separation: f32 = 1.0, [0, 2];
        /// Whether particles may trade places with other matter.
        swaps: bool = true, [0, 1];
        /// Whether liquid under a particle escapes sideways, where it can, instead of trading places.
        least_resistance: bool = true, [0, 1];
        /// Scales the momentum of a particle liquid that pushes sideways on a grain.
        horizontal_non_fluid_penalty: f32 = 0.1, [0, 100];
        /// Scales the resistance of a supported grain to a sideways swap.
        horizontal_non_fluid_target_resistance: f32 = 5.0, [0, 100];
        /// Scales the resistance to every swap.
        horizontal_flow_resistance_factor: f32 = 0.5, [0, 100];
        /// Scales the energy that a swap with a grain costs.
        non_fluid_energy_multiplier: f32 = 10.0, [0, 1000];
        /// Whether chunks at rest are skipped.
        sleep: bool = true, [0, 1];
        /// The speed below which matter counts as at rest, in cells a step.
        sleep_speed: f32 = 0.001, [0, 0.1];
    }
}

/// The furthest that matter moves in a pass.
const LONGEST_MOVE: f32 = 0.9;
/// The greatest speed of flying matter, in cells a step. It bounds the cells that one pass must trace.
pub const FASTEST_FLIGHT: f32 = 32.0;
/// The greatest speed of a body, which looks for contacts as far as it could get.
pub const FASTEST_BODY: f32 = 8.0;
/// A free stream that goes further in a pass begins to tear and fan out.
const STEADY_MOVE: f32 = 0.55;
/// Under a lower cap, every ripple would take off.
const SLOWEST_LAUNCH: f32 = 0.1;

/// The steps in a pass. Kernels are given settings whose stride has been chosen.
#[inline(always)]
pub fn pass_length(settings: &Settings) -> f32 {
    settings.stride as f32
}

/// The greatest speed that the cap and the stride allow.
#[inline(always)]
pub fn top_speed(settings: &Settings) -> f32 {
    settings.speed_cap.min(LONGEST_MOVE / pass_length(settings))
}

/// The speed, summed over both axes, from which matter may leave the grid. That has not yet begun to hold it back.
#[inline(always)]
pub fn launch_speed(settings: &Settings) -> f32 {
    let damped = if settings.speed_damping > 0.0 { settings.damping_speed } else { f32::MAX };
    (0.9 * damped.min(top_speed(settings))).min(STEADY_MOVE / pass_length(settings)).max(SLOWEST_LAUNCH)
}

/// The speed, summed over both axes, from which a long pass is about to hold liquid back.
pub(crate) const FLOOD_SPEED: f32 = 0.85 * LONGEST_MOVE / 2.0;

impl Settings {
    /// The wind of the open sky.
    pub fn wind(&self) -> [f32; 2] {
        [self.wind_x, self.wind_y]
    }

    /// The same with another [`stride`](Self::stride).
    #[must_use]
    pub fn with_stride(self, stride: u32) -> Self {
        Self { stride, ..self }
    }

    /// The share that is lost in a pass of what loses `share` in each step.
    #[inline(always)]
    pub(crate) fn over_pass(&self, share: f32) -> f32 {
        if self.stride == 1 { share } else { share * (2.0 - share) }
    }

    /// The lanes in which a velocity may be too fast. The span is never below the length.
    #[inline(always)]
    pub(crate) fn may_restrain<L: Simd>(&self, velocity: Pair<L>) -> Mask<L> {
        velocity.span().gt(0.99 * self.damping_speed.min(top_speed(self)))
    }

    /// The share of a `speed` that the cap leaves. Matter also must not go too far by whatever measure gives `crossing`.
    #[inline(always)]
    pub(crate) fn allowed_share<L: Simd>(&self, speed: Real<L>, crossing: Real<L>) -> Real<L> {
        1.0 / (speed * (1.0 / top_speed(self))).max(crossing * (pass_length(self) / LONGEST_MOVE)).max(1.0)
    }

    /// Applies the cap, and the damping that eases it towards that, to a particle, which moves along one axis at a time.
    #[inline(always)]
    pub(crate) fn restrain<L: Simd>(&self, velocity: Pair<L>) -> Pair<L> {
        if !self.may_restrain(velocity).any() {
            return velocity;
        }
        let speed = velocity.length();
        let damping = speed.gt(self.damping_speed).select(1.0 - self.over_pass(self.speed_damping), 1.0);
        velocity * (damping * self.allowed_share(speed, velocity.major()))
    }
}
