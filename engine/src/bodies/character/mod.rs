//! A body that the host steers: it walks, takes steps, jumps, wades and swims.

mod gait;

use siltwater_jobs::StandardFloats;

use super::{Body, BodyId, BodyView, Control};
use crate::error::{Error, Result, check_range};
use crate::{World, tuning};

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
        /// The friction of its feet, which sets how fast it starts and stops, and how hard it pushes.
        traction: f32 = 4.0, [0, 100];
        /// The most speed that it gains in a step by steering in the air.
        air_control: f32 = 0.005, [0, 1];
        /// The same for its strokes in a liquid.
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
    /// The same, in shallow liquid.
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
}

impl Walker {
    fn is_bidden(&self) -> bool {
        self.steering != [0.0; 2] || self.jumps
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_range("steering", &self.steering, [-1.0, 1.0])?;
        tuning::check(&self.character)
    }
}

impl BodyView<'_> {
    /// What holds it up, if it is a character.
    pub fn stance(&self) -> Option<Stance> {
        self.body.walker.map(|walker| walker.stance)
    }

    /// The body that it stands on, if it is a character.
    pub fn standing_on(&self) -> Option<BodyId> {
        self.body.walker?.footing.filter(|&id| self.world.body(id).is_some())
    }
}

impl World {
    /// Adds a dynamic body that [`steer`](World::steer) moves. It stays upright, with its feet towards +y.
    ///
    /// It weighs on boats, pushes crates and is thrown by blasts like any other, but liquid and grains pass it.
    /// At a density of 0.9 it floats with its head out.
    pub fn add_character(&mut self, mut body: Body, character: Character) -> Result<BodyId> {
        let _floats = StandardFloats::enter();
        let walker = Walker { character, steering: [0.0; 2], jumps: false, stance: Stance::Airborne, footing: None };
        walker.check()?;
        if body.traits.control != Control::Dynamic || body.pose.angle != 0.0 {
            return Err(Error::new("a character must be dynamic and upright"));
        }
        body.traits.properties.locked_rotation = true;
        let id = self.add_body(body)?;
        self.state.bodies.find_mut(id)?.walker = Some(walker);
        Ok(id)
    }

    /// Sets the way that a character goes until further notice, from -1 to 1 along each axis. Up and down count when
    /// it swims. While `jump` holds, it jumps whenever it stands or has its head out of the liquid.
    pub fn steer(&mut self, id: BodyId, way: impl Into<[f32; 2]>, jump: bool) -> Result<()> {
        let _floats = StandardFloats::enter();
        let way = way.into();
        self.change_walker(id, |walker| Walker { steering: way, jumps: jump, ..walker })
    }

    /// Changes how a character moves.
    pub fn set_character(&mut self, id: BodyId, character: Character) -> Result<()> {
        let _floats = StandardFloats::enter();
        self.change_walker(id, |walker| Walker { character, ..walker })
    }

    fn change_walker(&mut self, id: BodyId, change: impl FnOnce(Walker) -> Walker) -> Result<()> {
        let body = self.state.bodies.find_mut(id)?;
        let walker = change(body.walker.ok_or_else(|| Error::new(format!("body {} is no character", id.index)))?);
        walker.check()?;
        body.walker = Some(walker);
        if walker.is_bidden() {
            body.wake();
        }
        Ok(())
    }
}
