//! Changing matter.

use pyo3::conversion::FromPyObjectOwned;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use siltwater::{Edit, EditKind, Emitter, EmitterId, Rect};

use crate::arguments::{self, Error, OrRaise, choice};
use crate::reading::record;
use crate::world::World;

/// The keyword arguments of an edit that have not been read yet.
struct Parameters<'py>(Bound<'py, PyDict>, EditKind);

impl<'py> Parameters<'py> {
    fn optional<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<Option<T>> {
        let Some(value) = self.0.get_item(name)? else { return Ok(None) };
        self.0.del_item(name)?;
        let wrong = |error: T::Error| PyTypeError::new_err(format!("`{name}`: {}", error.into().value(value.py())));
        value.extract().map(Some).map_err(wrong)
    }

    /// Paint has a default for each.
    fn require<T: FromPyObjectOwned<'py>>(&self, name: &str, of_paint: T) -> PyResult<T> {
        let value = self.optional(name)?.or(self.1.parameters().paints.then_some(of_paint));
        value.ok_or_else(|| PyTypeError::new_err(format!("the edit `{}` needs `{name}`", self.1.name())))
    }
}

impl World {
    fn receipt<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let receipt = PyDict::new(py);
        for (id, added, removed) in self.world.receipt().iter() {
            receipt.set_item(self.world.materials().name(id), record!(py; added: added, removed: removed)?)?;
        }
        Ok(receipt)
    }
}

#[pymethods]
impl World {
    /// Replaces the cells of an area, and returns the receipt. It takes `fill`, `velocity`, `temperature` and `value`.
    #[pyo3(signature = (material, shape, **parameters))]
    fn paint<'py>(
        &mut self,
        material: &str,
        shape: &Bound<'py, PyAny>,
        parameters: Option<Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let parameters = parameters.unwrap_or_else(|| PyDict::new(shape.py()));
        parameters.set_item("material", material)?;
        self.edit("paint", shape, Some(parameters))
    }

    /// Makes an edit of any kind, such as "dig" or "blast", and returns the receipt. Its parameters are named as in scenes.
    #[pyo3(signature = (kind, shape, **parameters))]
    fn edit<'py>(
        &mut self,
        kind: &str,
        shape: &Bound<'py, PyAny>,
        parameters: Option<Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let py = shape.py();
        let kind = choice("edit", kind, EditKind::ALL.iter().map(|&kind| (kind.name(), kind)))?;
        let reads = kind.parameters();
        let given = Parameters(parameters.unwrap_or_else(|| PyDict::new(py)), kind);
        let amount = reads.amount.map_or(Ok(1.0), |(name, _)| given.require(name, 1.0))?;
        let vector = reads.vector.map_or(Ok([0.0; 2]), |(name, _)| given.require(name, [0.0; 2]))?;
        let steps = if reads.lasts { given.require("steps", 0)? } else { 0 };
        let name: Option<String> = if reads.paints || reads.filters { given.optional("material")? } else { None };
        if reads.paints && name.is_none() {
            return Err(PyTypeError::new_err(format!("the edit `{}` needs `material`", kind.name())));
        }
        let material = name.map(|name| arguments::material(&self.world, &name)).transpose()?;
        let mut edit = Edit::new(kind, arguments::shape(shape)?, material, amount, vector, steps);
        if reads.paints {
            edit = given.optional("temperature")?.map_or(edit, |degrees| edit.with_temperature(degrees));
            edit = given.optional("value")?.map_or(edit, |value| edit.with_value(value));
        }
        if let Some((name, _)) = given.0.iter().next() {
            return Err(PyTypeError::new_err(format!("the edit `{}` has no `{name}`", kind.name())));
        }
        self.world.edit(&[edit]).or_raise()?;
        self.receipt(py)
    }

    /// Paints an array of the materials' numbers by row and column, with its first at the cell (x, y). A -1 leaves a cell alone.
    #[pyo3(signature = (materials, at = [0, 0]))]
    fn paint_grid<'py>(&mut self, materials: &Bound<'py, PyAny>, at: [i32; 2]) -> PyResult<Bound<'py, PyDict>> {
        if materials.py().import("numpy")?.call_method1("asarray", (materials,))?.getattr("dtype")?.eq("bool")? {
            return Err(PyTypeError::new_err(
                "`materials` must hold their numbers, not truths; try `numpy.where(mask, number, -1)`",
            ));
        }
        let (numbers, [width, height]) = arguments::grid("materials", materials)?;
        let material = |((row, column), &number): ((usize, usize), &i64)| {
            let found = u8::try_from(number).ok().and_then(|index| self.world.materials().by_index(index));
            if found.is_none() && number != -1 {
                return Err(Error::new_err(format!(
                    "row {row}, column {column}: there is no material number {number}"
                )));
            }
            Ok(found)
        };
        let cells = numbers.as_array().indexed_iter().map(material).collect::<PyResult<Vec<_>>>()?;
        self.world.paint_grid(Rect::new(at[0], at[1], width, height), &cells).or_raise()?;
        self.receipt(materials.py())
    }

    /// Starts a source of `rate` cells a step, and returns its id.
    #[pyo3(signature = (material, shape, rate, velocity = None))]
    fn add_source(
        &mut self,
        material: &str,
        shape: &Bound<PyAny>,
        rate: f32,
        velocity: Option<[f32; 2]>,
    ) -> PyResult<u64> {
        let source = Emitter::source(arguments::material(&self.world, material)?, arguments::shape(shape)?, rate);
        let source = velocity.map_or(source, |velocity| source.with_velocity(velocity));
        self.world.add_emitter(source).map(EmitterId::to_bits).or_raise()
    }

    /// Starts a drain of all that moves, and returns its id.
    fn add_drain(&mut self, shape: &Bound<PyAny>) -> PyResult<u64> {
        self.world.add_emitter(Emitter::drain(arguments::shape(shape)?)).map(EmitterId::to_bits).or_raise()
    }

    /// Stops a source or a drain, and says whether it was still there.
    fn remove_emitter(&mut self, id: u64) -> bool {
        self.world.remove_emitter(EmitterId::from_bits(id))
    }
}
