//! How the fish of one school behave.

crate::tunable! {
    /// The settings of a school.
    ///
    /// Speeds and forces are in pixels and frames, as in the FishBowl engine that the rules come from. `pace` and
    /// `frame_steps` scale them to cells and steps.
    pub struct School {
        /// The red, green and blue of its fish in pictures.
        pub color: [u8; 3] = [255, 150, 50];
    } {
        /// The cells a step that one pixel a frame stands for.
        pace: f32 = 0.1, [0, 0.9];
        /// The steps in a frame.
        frame_steps: f32 = 4.0, [1, 1000];
        /// The share of its speed through the water that a fish loses in a frame.
        friction: f32 = 0.005, [0, 1];
        /// The share of their closing speed that two fish keep.
        restitution: f32 = 0.8, [0, 1];
        /// The share of its speed that a fish keeps off walls, bodies and the surface.
        wall_restitution: f32 = 0.8, [0, 1];
        /// The chance of a random turn in a frame.
        turn_chance: f32 = 0.005, [0, 1];
        /// The greatest force of such a turn, across the heading.
        turn_force: f32 = 0.1, [0, 100];
        /// The speed below which a fish boosts.
        boost_threshold: f32 = 1.0, [0, 100];
        /// The force of a boost, along the heading, once in a frame.
        boost_force: f32 = 0.5, [0, 100];
        /// The speed above which a fish brakes, as after a dive.
        top_speed: f32 = 2.5, [0, 100];
        /// A fish's mass over its radius.
        mass_per_radius: f32 = 0.67, [0.001, 1000];
        /// How far a fish sees its school, in cells.
        sight: f32 = 10.0, [0, 64];
        /// How hard it steers away from those that crowd it.
        separation: f32 = 0.0, [0, 100];
        /// How hard it steers to swim as they do.
        alignment: f32 = 0.0, [0, 100];
        /// How hard it steers to their middle.
        cohesion: f32 = 0.0, [0, 100];
        /// Scales the pull of lures.
        lure_response: f32 = 1.0, [0, 100];
        /// The chance in a frame that a stranded fish flops.
        flop_chance: f32 = 0.05, [0, 1];
        /// The speed of a flop.
        flop_speed: f32 = 1.4, [0, 100];
    }
}

impl School {
    /// The speed at which its fish boost, in cells a step.
    #[inline(always)]
    pub fn cruising_speed(&self) -> f32 {
        self.boost_threshold * self.pace
    }

    /// Whether a frame starts during a step.
    #[inline(always)]
    pub(super) fn starts_frame(&self, step: u64) -> bool {
        let frames = |steps: f64| (steps / f64::from(self.frame_steps)) as u64;
        frames(step as f64 + 1.0) > frames(step as f64)
    }

    /// How far its fish look for their school: not at all unless they steer by it.
    #[inline(always)]
    pub(super) fn watch(&self) -> f32 {
        if self.separation + self.alignment + self.cohesion > 0.0 { self.sight } else { 0.0 }
    }
}
