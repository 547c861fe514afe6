//! Bodies and fish.

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use siltwater::{Body, BodyId, BodyView, Mask, Pose};

use crate::arguments::{self, OrRaise};
use crate::reading::{pair, record};
use crate::world::World;

#[pymethods]
impl World {
    /// Adds a body with its centre of mass at a point, and returns its id. The mask is an array by row and column, and is
    /// solid where it is not zero. A body of a `material` takes its density from that.
    #[pyo3(signature = (mask, position, density = 0.5, material = None))]
    fn add_body(
        &mut self,
        mask: &Bound<PyAny>,
        position: [f32; 2],
        density: f32,
        material: Option<&str>,
    ) -> PyResult<u64> {
        let (pixels, size) = arguments::grid("mask", mask)?;
        let pixels = pixels.as_array();
        let mask = Mask::from_fn(size, |[x, y]| pixels[[y as usize, x as usize]] != 0).or_raise()?;
        let mut body = Body::new(mask, Pose::at(position)).with_density(density);
        if let Some(name) = material {
            body = body.with_material(arguments::material(&self.world, name)?);
        }
        self.world.add_body(body).map(BodyId::to_bits).or_raise()
    }

    /// Removes a body, and says whether it was still there.
    fn remove_body(&mut self, id: u64) -> bool {
        self.world.remove_body(BodyId::from_bits(id))
    }

    /// Its bodies.
    fn bodies<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let one = |body: BodyView| {
            let Pose { position, angle, velocity, spin } = body.pose();
            record!(py;
                id: body.id().to_bits(),
                position: pair(position),
                angle: angle,
                velocity: pair(velocity),
                spin: spin,
                mass: body.mass(),
                submerged_fraction: body.buoyancy().submerged_fraction,
                is_asleep: body.is_asleep(),
            )
        };
        self.world.bodies().map(one).collect()
    }

    /// Moves a body, and sets its motion.
    #[pyo3(signature = (id, position, angle = 0.0, velocity = [0.0, 0.0], spin = 0.0))]
    fn set_pose(&mut self, id: u64, position: [f32; 2], angle: f32, velocity: [f32; 2], spin: f32) -> PyResult<()> {
        self.world.set_pose(BodyId::from_bits(id), Pose { position, angle, velocity, spin }).or_raise()
    }

    /// Changes a dynamic body's momentum at once, by a blow at a point of the world.
    fn apply_impulse(&mut self, id: u64, impulse: [f32; 2], at: [f32; 2]) -> PyResult<()> {
        self.world.apply_impulse(BodyId::from_bits(id), impulse, at).or_raise()
    }

    /// A row for each fish, the oldest first: its x and y, and those of its velocity.
    fn fish<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f32>>> {
        let mut all = Vec::from_iter(self.world.fish().iter());
        all.sort_unstable_by_key(|fish| fish.id);
        PyArray1::from_iter(py, all.iter().flat_map(|fish| [fish.position, fish.velocity]).flatten())
            .reshape([all.len(), 4])
    }
}
