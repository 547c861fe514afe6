//! The description of one change to an area.

use super::carried::Charge;
use super::error::{PUSHES, Result, VELOCITIES, check_range};
use super::materials::{MaterialId, Materials};
use super::reaction::Reaction;
use super::shape::Shape;

/// One change to an area, for [`World::edit`](crate::World::edit).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edit {
    pub(crate) shape: Shape,
    pub(crate) action: Action,
    pub(crate) velocity: [f32; 2],
    pub(crate) fill: f32,
    pub(crate) charge: Charge,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Action {
    Paint { material: MaterialId, over_matter: bool },
    Force { force: [f32; 2], steps: u32 },
    Impulse([f32; 2]),
    Blast(f32),
    Dig(f32),
    Scoop(Option<MaterialId>),
    Heat(f32),
    Mark(f32),
}

/// A force with steps left to act.
#[derive(Clone, Copy)]
pub(crate) struct LastingForce {
    pub(crate) shape: Shape,
    pub(crate) force: [f32; 2],
    pub(crate) steps: u32,
}

impl Edit {
    fn new(shape: Shape, action: Action) -> Self {
        Self { shape, action, velocity: [0.0; 2], fill: 1.0, charge: Charge::default() }
    }

    /// Replaces the cells of an area. Cells under a body are left alone. Painting air erases, and cuts bodies that
    /// are made of matter.
    pub fn paint(material: MaterialId, shape: Shape) -> Self {
        Self::new(shape, Action::Paint { material, over_matter: true })
    }

    /// Paints only the cells that hold air.
    pub fn pour(material: MaterialId, shape: Shape) -> Self {
        Self::new(shape, Action::Paint { material, over_matter: false })
    }

    /// Changes the velocity of matter at once, by `impulse / density`. See also
    /// [`push_everything`](crate::Settings::push_everything).
    pub fn impulse(shape: Shape, impulse: impl Into<[f32; 2]>) -> Self {
        Self::new(shape, Action::Impulse(impulse.into()))
    }

    /// Accelerates matter by `force / density` in each of the next `steps` steps.
    pub fn force(shape: Shape, force: impl Into<[f32; 2]>, steps: u32) -> Self {
        Self::new(shape, Action::Force { force: force.into(), steps })
    }

    /// An outward impulse that fades from `strength` at the centre to nothing at the rim. It throws matter, bodies and fish.
    ///
    /// It breaks terrain and bodies made of matter wherever it is as strong as their [hardness](crate::Material::hardness).
    /// What it cannot break shields all that lies behind.
    pub fn blast(centre: impl Into<[f32; 2]>, radius: f32, strength: f32) -> Self {
        Self::new(Shape::circle(centre, radius), Action::Blast(strength))
    }

    /// Breaks all in an area that is no harder than `strength`, and leaves the debris there. It works outwards from the
    /// middle, and is shielded as a blast is.
    pub fn dig(shape: Shape, strength: f32) -> Self {
        Self::new(shape, Action::Dig(strength))
    }

    /// Takes one liquid, gas or loose material out of the cells of an area, or with none given, all that are not walls or terrain.
    pub fn scoop(shape: Shape, material: impl Into<Option<MaterialId>>) -> Self {
        Self::new(shape, Action::Scoop(material.into()))
    }

    /// Warms all matter and gas in an area by some degrees, or cools them.
    pub fn heat(shape: Shape, degrees: f32) -> Self {
        Self::new(shape, Action::Heat(degrees))
    }

    /// Gives all matter and gas in an area a [value](Edit::with_value).
    pub fn mark(shape: Shape, value: f32) -> Self {
        Self::new(shape, Action::Mark(value))
    }

    /// The temperature of painted matter, in degrees. By default it is the [material's](crate::Material::temperature).
    #[must_use]
    pub fn with_temperature(self, temperature: f32) -> Self {
        Self { charge: Charge { temperature: Some(temperature), ..self.charge }, ..self }
    }

    /// A number of the host's own, up to 10⁹ in size, which travels with painted matter: dye, salt, an owner. Solid matter
    /// keeps it exactly, and liquids and gases that mix take the mean. The default is 0.
    #[must_use]
    pub fn with_value(self, value: f32) -> Self {
        Self { charge: Charge { value, ..self.charge }, ..self }
    }

    /// The velocity of painted matter. It is held to the speed cap, unless the matter can [fly](crate::Settings::flight).
    #[must_use]
    pub fn with_velocity(self, velocity: impl Into<[f32; 2]>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// How much of each cell paint fills, from 0 to 1. Walls and terrain always fill it all.
    #[must_use]
    pub fn with_fill(self, fill: f32) -> Self {
        Self { fill, ..self }
    }

    pub(crate) fn new_matter(&self) -> Option<(Shape, MaterialId)> {
        match self.action {
            Action::Paint { material, .. } if material != MaterialId::AIR => Some((self.shape, material)),
            _ => None,
        }
    }

    pub(crate) fn check(&self, materials: &Materials) -> Result<()> {
        self.shape.check()?;
        check_range("velocity", &self.velocity, VELOCITIES)?;
        check_range("fill", &[self.fill], [0.0, 1.0])?;
        self.charge.check()?;
        match self.action {
            Action::Heat(degrees) => check_range("heat", &[degrees], Reaction::HEATS),
            Action::Mark(value) => check_range("value", &[value], Charge::VALUES),
            Action::Paint { material, .. } => materials.require(material).map(drop),
            Action::Force { force, .. } => check_range("force", &force, PUSHES),
            Action::Impulse(impulse) => check_range("impulse", &impulse, PUSHES),
            Action::Blast(strength) => check_range("strength", &[strength], PUSHES),
            Action::Dig(strength) => check_range("strength", &[strength], [0.0, PUSHES[1]]),
            Action::Scoop(material) => material.map_or(Ok(()), |material| materials.require(material).map(drop)),
        }
    }
}
