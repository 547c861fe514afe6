//! The description of sources and drains, and the list of those in a world.

use siltwater_kernels::cell::{Nature, VALUE};

use super::carried::Charge;
use super::edit::Edit;
use super::error::{Error, Result, VELOCITIES, check_range};
use super::materials::{MaterialId, Materials};
use super::shape::Shape;

/// A source or a drain, which acts at the start of each step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Emitter {
    pub(crate) shape: Shape,
    pub(crate) drains: bool,
    pub(crate) material: Option<MaterialId>,
    pub(crate) rate: Option<f32>,
    pub(crate) velocity: Option<[f32; 2]>,
    pub(crate) until: u64,
    pub(crate) charge: Charge,
}

impl Emitter {
    pub(crate) const RATES: [f32; 2] = [0.0, 1e6];

    /// Adds `rate` cells of matter a step over the whole area, as far as there is room.
    pub fn source(material: MaterialId, shape: Shape, rate: f32) -> Self {
        Self { drains: false, material: Some(material), rate: Some(rate), ..Self::drain(shape) }
    }

    /// Removes all movable matter and gas from an area.
    pub fn drain(shape: Shape) -> Self {
        Self {
            shape,
            drains: true,
            material: None,
            rate: None,
            velocity: None,
            until: u64::MAX,
            charge: Charge::default(),
        }
    }

    /// The most that it adds or removes in a step.
    #[must_use]
    pub fn with_rate(self, rate: f32) -> Self {
        Self { rate: Some(rate), ..self }
    }

    /// The one material that it adds or removes.
    #[must_use]
    pub fn with_material(self, material: MaterialId) -> Self {
        Self { material: Some(material), ..self }
    }

    /// The velocity of what a source adds. By default it is along gravity, and just fast enough to make room.
    #[must_use]
    pub fn with_velocity(self, velocity: impl Into<[f32; 2]>) -> Self {
        Self { velocity: Some(velocity.into()), ..self }
    }

    /// As [`Edit::with_temperature`], for what a source adds.
    #[must_use]
    pub fn with_temperature(self, temperature: f32) -> Self {
        Self { charge: Charge { temperature: Some(temperature), ..self.charge }, ..self }
    }

    /// As [`Edit::with_value`].
    #[must_use]
    pub fn with_value(self, value: f32) -> Self {
        Self { charge: self.charge.with(VALUE, value), ..self }
    }

    /// The last step in which it acts, counted from 1.
    #[must_use]
    pub fn until(self, step: u64) -> Self {
        Self { until: step, ..self }
    }

    /// Where it acts.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// What it adds, or the one material that it removes.
    pub fn material(&self) -> Option<MaterialId> {
        self.material
    }

    /// Whether it removes matter.
    pub fn is_drain(&self) -> bool {
        self.drains
    }

    /// An edit that needs as much memory as one of its steps.
    pub(crate) fn as_edit(&self) -> Edit {
        match self.material {
            Some(material) if !self.drains => Edit {
                charge: self.charge,
                ..Edit::pour(material, self.shape).with_velocity(self.velocity.unwrap_or_default())
            },
            material => Edit::scoop(self.shape, material),
        }
    }

    pub(crate) fn check(&self, materials: &Materials) -> Result<()> {
        self.shape.check().and(self.charge.check())?;
        check_range("rate", self.rate.as_slice(), Self::RATES)?;
        check_range("velocity", self.velocity.as_slice().as_flattened(), VELOCITIES)?;
        let Some(material) = self.material else { return Ok(()) };
        let phase = materials.require(material)?.phase;
        if !phase.is_movable() && !phase.is_gas() {
            let name = materials.name(material).unwrap_or_default();
            return Err(Error::new(format!("a source or drain needs a material that moves, and `{name}` does not")));
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Running {
    pub(crate) id: u64,
    pub(crate) emitter: Emitter,
    /// The quanta that do not yet make a whole grain, or found no room.
    pub(crate) owed: u64,
}

#[derive(Clone, Default)]
pub(crate) struct Emitters {
    pub(crate) running: Vec<Running>,
    pub(crate) issued: u64,
}

impl Emitters {
    pub(crate) fn drains(&self) -> impl Iterator<Item = Emitter> {
        self.running.iter().map(|running| running.emitter).filter(|emitter| emitter.drains)
    }
}
