//! Bodies that the host steers.

use siltwater_jobs::StandardFloats;

use super::World;
use crate::base::error::{Error, Result};
use crate::base::ids::BodyId;
use crate::systems::bodies::{Body, Character, Control, Walker};

/// # Characters
impl World {
    /// Adds a dynamic body that [`steer`](World::steer) moves. It keeps its feet towards the local gravity.
    ///
    /// It weighs on boats, pushes crates and is thrown by blasts like any other, but liquid and grains pass it.
    /// At a density of 0.9 it floats with its head out.
    pub fn add_character(&mut self, mut body: Body, character: Character) -> Result<BodyId> {
        let _floats = StandardFloats::enter();
        let walker = Walker::new(character);
        walker.check()?;
        if body.traits.control != Control::Dynamic || body.pose.angle != 0.0 {
            return Err(Error::new("a character must be dynamic and upright"));
        }
        body.traits.properties.locked_rotation = true;
        let id = self.add_body(body)?;
        self.state.bodies.find_mut(id)?.walker = Some(walker);
        Ok(id)
    }

    /// Sets the way that a character goes until further notice, from -1 to 1 along each of its own axes. Up and down count
    /// when it swims, and down drops it through a [one-way](crate::BodyProperties::one_way) body. While `jump` holds, it jumps whenever it stands or has its head out of the liquid.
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
