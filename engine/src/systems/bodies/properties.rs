//! What sets one body apart from the rest, beyond its shape and density.

use crate::base::error::{Result, check_range};
use crate::base::tuning;

siltwater_kernels::tunable! {
    /// How one body moves, and what it collides with. The parts of a body that is cut inherit them.
    pub struct BodyProperties {
        /// Its friction on a plain wall, from 0 to 10, or else [the world's](crate::BuoyancySettings::friction). Two
        /// bodies have the geometric mean of theirs.
        pub friction: Option<f32> = None;
        /// The share of their closing speed that it and what it hits keep, or else
        /// [the world's](crate::BuoyancySettings::restitution). Two bodies have the greater of theirs.
        pub restitution: Option<f32> = None;
        /// A bit for each group that it is in.
        pub groups: u32 = 1;
        /// Two bodies meet only if each has a group of the other among these.
        pub collides_with: u32 = u32::MAX;
        /// Any number that the host wants to keep with it.
        pub tag: u64 = 0;
    } {
        /// The share of its velocity that it loses in a step.
        damping: f32 = 0.0, [0, 1];
        /// The share of its spin that it loses in a step.
        spin_damping: f32 = 0.0, [0, 1];
        /// Scales its weight.
        gravity_scale: f32 = 1.0, [-100, 100];
        /// Whether it keeps its angle, whatever acts on it.
        locked_rotation: bool = false, [0, 1];
        /// Whether bodies and matter pass through it. It raises its events all the same, and still lands on the ground.
        sensor: bool = false, [0, 1];
        /// Whether it raises [`Struck`](crate::EventKind::Struck), and the events of harm that a character does.
        reports_blows: bool = false, [0, 1];
        /// The speed at which its surface runs round it, as a conveyor's does. Above 0 its top goes towards +x.
        belt_speed: f32 = 0.0, [-4, 4];
        /// Whether other bodies meet only its top, and only from above. A character that steers down drops through it.
        one_way: bool = false, [0, 1];
        /// Whether a piece of terrain neither shatters nor becomes ground again.
        stays_body: bool = false, [0, 1];
    }
}

impl BodyProperties {
    pub(crate) const FRICTIONS: [f32; 2] = [0.0, 10.0];
    pub(crate) const RESTITUTIONS: [f32; 2] = [0.0, 1.0];

    pub(crate) fn check(&self) -> Result<()> {
        check_range("friction", self.friction.as_slice(), Self::FRICTIONS)?;
        check_range("restitution", self.restitution.as_slice(), Self::RESTITUTIONS)?;
        tuning::check(self)
    }
}
