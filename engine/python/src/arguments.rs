//! Checks what Python passes, and turns the engine's errors into exceptions.

use numpy::{AllowTypeChange, PyArrayDescrMethods, PyArrayLike2, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use siltwater::{MaterialId, Rect, Shape};

pyo3::create_exception!(siltwater, Error, PyValueError, "The engine has refused a call, and has changed nothing.");

pub(crate) trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for siltwater::Result<T> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| Error::new_err(error.to_string()))
    }
}

pub(crate) fn material(world: &siltwater::World, name: &str) -> PyResult<MaterialId> {
    world.materials().id(name).or_raise()
}

/// One of some named values.
pub(crate) fn choice<T>(what: &str, name: &str, choices: impl IntoIterator<Item = (&'static str, T)>) -> PyResult<T> {
    let mut known = Vec::new();
    for (own, value) in choices {
        if own == name {
            return Ok(value);
        }
        known.push(own);
    }
    Err(Error::new_err(format!("unknown {what} `{name}`; expected one of {}", known.join(", "))))
}

pub(crate) fn rect(value: &Bound<PyAny>) -> PyResult<Rect> {
    let wrong =
        |_| PyTypeError::new_err(format!("a Rect is four whole numbers, and its sides are not negative: {value:?}"));
    let (x, y, width, height) = value.extract().map_err(wrong)?;
    Ok(Rect::new(x, y, width, height))
}

/// They are tuples of different lengths.
pub(crate) fn shape(value: &Bound<PyAny>) -> PyResult<Shape> {
    match value.extract::<Vec<f32>>().unwrap_or_default()[..] {
        [x, y, radius] => Ok(Shape::circle([x, y], radius)),
        [_, _, _, _] => rect(value).map(Shape::from),
        [x, y, to_x, to_y, radius] => Ok(Shape::line([x, y], [to_x, to_y], radius)),
        _ => Err(PyTypeError::new_err(format!("a shape is a Rect, a Circle or a Line, not {}", value.get_type()))),
    }
}

/// An array of whole numbers or truths by row and column, with its width and height. Fractions are refused, not rounded.
pub(crate) fn grid<'py>(
    name: &str,
    value: &Bound<'py, PyAny>,
) -> PyResult<(PyArrayLike2<'py, i64, AllowTypeChange>, [u32; 2])> {
    let array = value.py().import("numpy")?.call_method1("asarray", (value,))?.cast_into::<PyUntypedArray>()?;
    if !b"biu".contains(&array.dtype().kind()) {
        return Err(PyTypeError::new_err(format!("`{name}` must hold whole numbers or truths, not {}", array.dtype())));
    }
    let longest = siltwater::World::SIZES[1];
    let size = match *array.shape() {
        [height, width] if height.max(width) <= longest as usize => [width as u32, height as u32],
        ref other => {
            return Err(Error::new_err(format!(
                "`{name}` must have two axes of at most {longest}, not the shape {other:?}"
            )));
        }
    };
    // The greatest unsigned numbers would wrap to negative ones.
    let is_wide = array.dtype().kind() == b'u' && array.dtype().itemsize() == size_of::<u64>();
    let array = if is_wide { array.call_method1("clip", (0, i64::MAX))? } else { array.into_any() };
    Ok((array.extract()?, size))
}
