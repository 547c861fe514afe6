//! What a host may read of a body.

use siltwater_jobs::StandardFloats;
use siltwater_kernels::base::random::Dice;

use super::World;
use crate::base::ids::BodyId;
use crate::base::materials::MaterialId;
use crate::ops::query::Touches;
use crate::systems::bodies::{
    BodyProperties, Buoyancy, BuoyancySample, BuoyancyState, Character, Mask, Pose, RigidBody, Stance, Surroundings,
    samples,
};

/// A body, borrowed from its world.
#[derive(Clone, Copy)]
pub struct BodyView<'a> {
    pub(super) world: &'a World,
    pub(super) body: &'a RigidBody,
}

impl<'a> BodyView<'a> {
    /// Its id.
    pub fn id(&self) -> BodyId {
        self.body.id
    }

    /// Where it is and how it moves. The angle is from -π to π.
    pub fn pose(&self) -> Pose {
        self.body.pose
    }

    /// Its pixels.
    pub fn mask(&self) -> &'a Mask {
        &self.body.form.mask
    }

    /// The material of a pixel of its mask, if it is made of matter.
    pub fn material_at(&self, pixel: impl Into<[i32; 2]>) -> Option<MaterialId> {
        self.body.form.pixel(pixel.into()).map(|pixel| MaterialId(pixel.material))
    }

    /// Each material that it is made of with its cells, by rising id.
    pub fn materials(&self) -> Vec<(MaterialId, f32)> {
        self.body.materials()
    }

    /// The red, green and blue of a pixel of its mask.
    pub fn color_at(&self, pixel: impl Into<[i32; 2]>) -> [u8; 3] {
        self.body
            .form
            .pixel(pixel.into())
            .map_or(self.body.traits.color, |pixel| pixel.color(&self.world.state.materials.table))
    }

    /// Its centre of mass, from the mask's first corner.
    pub fn centre_in_mask(&self) -> [f32; 2] {
        self.body.form.centre.into()
    }

    /// Its area times its density.
    pub fn mass(&self) -> f32 {
        self.body.mass()
    }

    /// Its moment of inertia about the centre of mass.
    pub fn inertia(&self) -> f32 {
        self.body.inertia()
    }

    /// What the matter around it did to it in the last step.
    pub fn buoyancy(&self) -> BuoyancyState {
        self.body.state
    }

    /// How liquid lifts it: by its own mode, or else by the world's.
    pub fn buoyancy_mode(&self) -> Buoyancy {
        self.body.mode(&self.world.state.bodies.settings)
    }

    /// Its sample grid, read against the cells as they are now.
    pub fn samples(&self) -> Vec<BuoyancySample> {
        let _floats = StandardFloats::enter();
        let state = &self.world.state;
        let settings = state.body_settings();
        let laws = state.materials.laws(&settings, &state.gravity, Dice::new(state.seed, state.steps));
        samples(self.body, &Surroundings::new(&state.grid, &state.air.pockets, laws, state.bodies.settings))
    }

    /// Whether it has come to rest.
    pub fn is_asleep(&self) -> bool {
        self.body.resting_under.is_some()
    }
}

impl BodyView<'_> {
    /// How it moves, and what it collides with.
    pub fn properties(&self) -> BodyProperties {
        *self.body.properties()
    }

    /// Its pose on the way from the step before the last, at 0, to the last, at 1. Drawn there with a clock's
    /// [`fraction`](crate::Clock::fraction), it moves evenly at any frame rate and any stride.
    pub fn pose_between(&self, fraction: f32) -> Pose {
        let _floats = StandardFloats::enter();
        self.body.pose_at(self.world.state.moment(fraction))
    }

    /// What holds it up, if it is a character.
    pub fn stance(&self) -> Option<Stance> {
        self.body.walker.map(|walker| walker.stance)
    }

    /// How it moves, if it is a character.
    pub fn character(&self) -> Option<Character> {
        self.body.walker.map(|walker| walker.character)
    }

    /// All that lies against its outline now.
    pub fn touches(&self) -> Touches {
        let _floats = StandardFloats::enter();
        self.world.state.touches(self.body)
    }

    /// The body that it stands on, if it is a character.
    pub fn standing_on(&self) -> Option<BodyId> {
        self.body.walker?.footing.filter(|&id| self.world.body(id).is_some())
    }
}
