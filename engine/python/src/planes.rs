//! Cells as arrays and as pictures.

use numpy::{Element, PyArrayDyn, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use siltwater::{CellInfo, Rect, View};

use crate::arguments::{self, Error, OrRaise, choice};
use crate::world::World;

const LARGEST_SCALE: u32 = 64;

#[derive(Clone, Copy)]
enum Plane {
    Material,
    Scalar(fn(CellInfo) -> f32),
    Velocity,
    Wind,
}

const PLANES: [(&str, Plane); 8] = [
    ("material", Plane::Material),
    ("fill", Plane::Scalar(|cell| cell.fill)),
    ("pressure", Plane::Scalar(|cell| cell.pressure)),
    ("temperature", Plane::Scalar(|cell| cell.temperature)),
    ("value", Plane::Scalar(|cell| cell.value)),
    ("moisture", Plane::Scalar(|cell| cell.moisture)),
    ("velocity", Plane::Velocity),
    ("wind", Plane::Wind),
];

impl World {
    fn area(&self, area: Option<&Bound<PyAny>>) -> PyResult<Rect> {
        let bounds = self.world.bounds();
        let area = area.map_or(Ok(bounds), arguments::rect)?;
        let fits =
            |start: i32, length: u32, most: u32| start >= 0 && i64::from(start) + i64::from(length) <= most.into();
        if !fits(area.x, area.width, bounds.width) || !fits(area.y, area.height, bounds.height) {
            return Err(Error::new_err(format!(
                "`area` must lie in the world of {} x {} cells",
                bounds.width, bounds.height
            )));
        }
        Ok(area)
    }
}

/// An array with `N` numbers for each cell. NumPy allocates it, and so raises `MemoryError` where Rust would abort.
fn gather<'py, T: Element + Copy, const N: usize>(
    py: Python<'py>,
    area: Rect,
    read: impl Fn([i32; 2]) -> [T; N] + Send,
) -> PyResult<Bound<'py, PyAny>> {
    let mut shape = vec![area.height as usize, area.width as usize];
    shape.extend((N > 1).then_some(N));
    let array = py.import("numpy")?.call_method1("empty", (shape, numpy::dtype::<T>(py)))?;
    let mut borrowed = array.cast::<PyArrayDyn<T>>()?.readwrite();
    let (cells, _) = borrowed.as_slice_mut()?.as_chunks_mut::<N>();
    py.detach(move || {
        let places =
            (0..area.height as i32).flat_map(|y| (0..area.width as i32).map(move |x| [area.x + x, area.y + y]));
        cells.iter_mut().zip(places).for_each(|(cell, place)| *cell = read(place));
    });
    Ok(array)
}

#[pymethods]
impl World {
    /// A copy of one quantity of the cells, by row and column. "material" has the numbers of `materials()`, and "velocity" and
    /// "wind" have a last axis for x and y. The others are "fill", "pressure", "temperature", "value" and "moisture".
    #[pyo3(signature = (name, area = None))]
    fn plane<'py>(&self, py: Python<'py>, name: &str, area: Option<&Bound<PyAny>>) -> PyResult<Bound<'py, PyAny>> {
        let area = self.area(area)?;
        let world = &self.world;
        match choice("plane", name, PLANES)? {
            Plane::Material => gather(py, area, |place| [world.cell(place).material.index()]),
            Plane::Scalar(of) => gather(py, area, |place| [of(world.cell(place))]),
            Plane::Velocity => gather(py, area, |place| world.cell(place).velocity),
            Plane::Wind => gather(py, area, |place| world.wind_at(place)),
        }
    }

    /// How much of one material each cell holds: in a mix, in pores or as gas. What flies, or makes up a body, is left out.
    #[pyo3(signature = (material, area = None))]
    fn amounts<'py>(
        &self,
        py: Python<'py>,
        material: &str,
        area: Option<&Bound<PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let material = arguments::material(&self.world, material)?;
        let parts = |place: [i32; 2]| self.world.contents(place).filter(move |part| part.0 == material);
        gather(py, self.area(area)?, |place| [parts(place).fold(0.0, |sum, part| sum + part.1)])
    }

    /// A Pillow image, which a notebook shows, with `scale` pixels along the side of a cell.
    #[pyo3(signature = (view = "material", area = None, scale = 1))]
    fn frame<'py>(
        &self,
        py: Python<'py>,
        view: &str,
        area: Option<&Bound<PyAny>>,
        scale: u32,
    ) -> PyResult<Bound<'py, PyAny>> {
        let view = choice("view", view, View::ALL.iter().map(|&view| (view.name(), view)))?;
        let area = self.area(area)?;
        if !(1..=LARGEST_SCALE).contains(&scale) {
            return Err(Error::new_err(format!("`scale` must be from 1 to {LARGEST_SCALE}, not {scale}")));
        }
        let length = 4 * area.width as usize * area.height as usize;
        let pixels = PyBytes::new_with(py, length, |rgba| self.world.render(view, area, rgba).or_raise())?;
        let pillow = py.import("PIL.Image")?;
        let nearest = pillow.getattr("Resampling")?.getattr("NEAREST")?;
        let image = pillow.call_method1("frombytes", ("RGBA", (area.width, area.height), pixels))?;
        image.call_method1("resize", ((area.width * scale, area.height * scale), nearest))
    }
}
