//! The description of one change to an area.

use siltwater_kernels::cell::VALUE;

use super::carried::Charge;
use super::edit_kind::EditKind;
use super::error::{Error, Result, check_range};
use super::materials::{MaterialId, Materials};
use super::region::Region;
use super::shape::Shape;

/// One change to an area, for [`World::edit`](crate::World::edit).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edit {
    pub(crate) kind: EditKind,
    pub(crate) shape: Shape,
    /// What these four mean is up to the kind's [`EditParameters`](crate::EditParameters).
    pub(crate) material: Option<MaterialId>,
    pub(crate) amount: f32,
    pub(crate) vector: [f32; 2],
    pub(crate) steps: u32,
    pub(crate) charge: Charge,
}

/// A force with steps left to act.
#[derive(Clone, Copy)]
pub(crate) struct LastingForce {
    pub(crate) shape: Shape,
    pub(crate) force: [f32; 2],
    pub(crate) steps: u32,
}

/// An area in which terrain and rigid paint do not fall.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Hold {
    pub(crate) shape: Shape,
    pub(crate) is_pin: bool,
}

impl Edit {
    /// An edit of any kind. The [parameters](EditKind::parameters) of that say which of the other arguments it reads.
    pub fn new(
        kind: EditKind,
        shape: Shape,
        material: Option<MaterialId>,
        amount: f32,
        vector: [f32; 2],
        steps: u32,
    ) -> Self {
        let reads = kind.parameters();
        Self {
            kind,
            shape,
            material: material.filter(|_| reads.paints || reads.filters),
            amount: if reads.amount.is_some() { amount } else { 0.0 },
            vector: if reads.vector.is_some() { vector } else { [0.0; 2] },
            steps: if reads.lasts { steps } else { 0 },
            charge: Charge::default(),
        }
    }

    fn of_amount(kind: EditKind, shape: Shape, amount: f32) -> Self {
        Self::new(kind, shape, None, amount, [0.0; 2], 0)
    }

    /// Replaces the cells of an area. Cells under a body are left alone. Painting air erases, and cuts bodies that
    /// are made of matter.
    pub fn paint(material: MaterialId, shape: Shape) -> Self {
        Self::new(EditKind::Paint, shape, Some(material), 1.0, [0.0; 2], 0)
    }

    /// Paints only the cells that hold air.
    pub fn pour(material: MaterialId, shape: Shape) -> Self {
        Self::new(EditKind::Pour, shape, Some(material), 1.0, [0.0; 2], 0)
    }

    /// Paints, once the liquid and the grains that are there have made room, so that none of them is lost. They go to
    /// the surface of their own pool or heap.
    ///
    /// A cell is left as it is if its matter finds no room, as in a sealed tank, or is of this material already.
    pub fn displace(material: MaterialId, shape: Shape) -> Self {
        Self::new(EditKind::Displace, shape, Some(material), 1.0, [0.0; 2], 0)
    }

    /// [Displaces](Edit::displace) liquid and grains, and leaves walls, terrain and bodies alone. It removes nothing but gas.
    pub fn build(material: MaterialId, shape: Shape) -> Self {
        Self::new(EditKind::Build, shape, Some(material), 1.0, [0.0; 2], 0)
    }

    /// Takes out all that is in an area: matter, fish and attractors, and any source, drain or force that reaches into it.
    /// It cuts bodies that are made of matter, and removes any other that it meets.
    pub fn erase(shape: Shape) -> Self {
        Self::of_amount(EditKind::Erase, shape, 0.0)
    }

    /// Keeps each piece of terrain or of rigid paint from falling that has a cell in an area. Hold each dab of a stroke,
    /// and it stands or falls as one piece when it is [released](Edit::release).
    pub fn hold(shape: Shape) -> Self {
        Self::of_amount(EditKind::Hold, shape, 0.0)
    }

    /// Ends each hold whose bounds meet those of an area.
    pub fn release(shape: Shape) -> Self {
        Self::of_amount(EditKind::Release, shape, 0.0)
    }

    /// A [hold](Edit::hold) that no release ends. It goes when an [erase](Edit::erase) meets it and leaves it empty.
    pub fn pin(shape: Shape) -> Self {
        Self::of_amount(EditKind::Pin, shape, 0.0)
    }

    /// Changes the velocity of matter, bodies and fish at once, by `impulse / density`.
    pub fn impulse(shape: Shape, impulse: impl Into<[f32; 2]>) -> Self {
        Self::new(EditKind::Impulse, shape, None, 0.0, impulse.into(), 0)
    }

    /// Accelerates matter by `force / density` in each of the next `steps` steps.
    pub fn force(shape: Shape, force: impl Into<[f32; 2]>, steps: u32) -> Self {
        Self::new(EditKind::Force, shape, None, 0.0, force.into(), steps)
    }

    /// An outward impulse that fades from `strength` at the centre to nothing at the rim. It throws matter, bodies and fish.
    ///
    /// It breaks terrain and bodies made of matter wherever it is as strong as their [hardness](crate::Material::hardness).
    /// What it cannot break shields all that lies behind.
    pub fn blast(centre: impl Into<[f32; 2]>, radius: f32, strength: f32) -> Self {
        Self::of_amount(EditKind::Blast, Shape::circle(centre, radius), strength)
    }

    /// Breaks all in an area that is no harder than `strength`, and leaves the debris there. It works outwards from the
    /// middle, and is shielded as a blast is.
    pub fn dig(shape: Shape, strength: f32) -> Self {
        Self::of_amount(EditKind::Dig, shape, strength)
    }

    /// Takes one liquid, gas or loose material out of an area, or with none given, all that are not walls or terrain.
    pub fn scoop(shape: Shape, material: impl Into<Option<MaterialId>>) -> Self {
        Self::new(EditKind::Scoop, shape, material.into(), 0.0, [0.0; 2], 0)
    }

    /// Warms all matter and gas in an area by some degrees, or cools them.
    pub fn heat(shape: Shape, degrees: f32) -> Self {
        Self::of_amount(EditKind::Heat, shape, degrees)
    }

    /// Fills a share of all pores in an area with water, from 0 for dry to 1 for soaked, in place of what they held.
    pub fn soak(shape: Shape, saturation: f32) -> Self {
        Self::of_amount(EditKind::Soak, shape, saturation)
    }

    /// Gives all matter and gas in an area a [value](Edit::with_value).
    pub fn mark(shape: Shape, value: f32) -> Self {
        Self::of_amount(EditKind::Mark, shape, value)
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
        Self { charge: self.charge.with(VALUE, value), ..self }
    }

    /// The velocity of painted matter. It is held to the speed cap, unless the matter has room to fly.
    #[must_use]
    pub fn with_velocity(self, velocity: impl Into<[f32; 2]>) -> Self {
        if self.kind.parameters().paints { Self { vector: velocity.into(), ..self } } else { self }
    }

    /// How much of each cell paint fills, from 0 to 1. Walls and terrain always fill it all.
    #[must_use]
    pub fn with_fill(self, fill: f32) -> Self {
        if self.kind.parameters().paints { Self { amount: fill, ..self } } else { self }
    }

    pub(crate) fn new_matter(&self) -> Option<(Shape, MaterialId)> {
        let material =
            self.material.filter(|&material| self.kind.parameters().paints && material != MaterialId::AIR)?;
        Some((self.shape, material))
    }

    pub(crate) fn check(&self, materials: &Materials, region: Option<&Region>) -> Result<()> {
        let reads = self.kind.parameters();
        if region.is_some() && !reads.takes_region {
            return Err(Error::new(format!("a {} takes a rectangle, a circle or a line", self.kind.name())));
        }
        self.shape.check()?;
        self.charge.check()?;
        if let Some((name, range)) = reads.vector {
            check_range(name, &self.vector, range)?;
        }
        if let Some((name, range)) = reads.amount {
            check_range(name, &[self.amount], range)?;
        }
        if reads.is_round && !self.shape.is_circle() {
            return Err(Error::new(format!("a {}'s shape must be a circle", self.kind.name())));
        }
        match self.material {
            Some(material) => materials.require(material).map(drop),
            None if reads.paints => Err(Error::new(format!("a {} needs a `material`", self.kind.name()))),
            None => Ok(()),
        }
    }
}
