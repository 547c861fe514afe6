//! Making, tuning and saving a world.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyTuple};
use siltwater::Scene;

use crate::arguments::{Error, OrRaise};
use crate::stepped::Stepped;

/// The longest records of a snapshot, as for a file.
const SNAPSHOT_LIMIT: u64 = 64 << 30;

/// A grid of cells with a wall all round, and everything in it. The size is (width, height), with the wall.
///
/// It can be pickled and copied. One thread at a time may use it.
#[pyclass(module = "siltwater")]
pub(crate) struct World {
    pub(crate) world: siltwater::World,
    pub(crate) stepped: Stepped,
}

/// A copy of a world in memory, for rollback.
#[pyclass(module = "siltwater", frozen)]
pub(crate) struct Checkpoint(siltwater::Checkpoint);

/// The text of each built-in scene, by its name.
#[pyfunction]
pub(crate) fn scenes(py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
    Scene::catalogue().map(|(name, _)| (name, Scene::built_in_text(name).ok())).into_py_dict(py)
}

impl World {
    fn make(py: Python, make: impl FnOnce() -> siltwater::Result<siltwater::World> + Send) -> PyResult<Self> {
        Ok(Self { world: py.detach(make).or_raise()?, stepped: Stepped::default() })
    }
}

/// The engine's errors leave the file to the caller.
fn in_file<T>(path: &std::path::Path, py: Python, result: PyResult<T>) -> PyResult<T> {
    result.map_err(|error| Error::new_err(format!("{}: {}", path.display(), error.value(py))))
}

#[pymethods]
impl World {
    #[new]
    fn new(py: Python, size: [u32; 2]) -> PyResult<Self> {
        Self::make(py, || siltwater::World::new(size))
    }

    /// The world of a scene's TOML text. An error starts with the line at fault.
    #[staticmethod]
    fn from_scene(py: Python, text: &str) -> PyResult<Self> {
        Self::make(py, || Scene::parse(text).map(Scene::into_world))
    }

    /// The world of a scene's file. The files that it names are found from its folder.
    #[staticmethod]
    fn from_scene_file(py: Python, path: PathBuf) -> PyResult<Self> {
        in_file(&path, py, Self::make(py, || Scene::load(&path).map(Scene::into_world)))
    }

    /// The world of a snapshot, from any platform. Any bytes are safe to pass.
    #[staticmethod]
    fn from_snapshot(py: Python, snapshot: &[u8]) -> PyResult<Self> {
        Self::make(py, || siltwater::World::from_snapshot(snapshot, SNAPSHOT_LIMIT))
    }

    /// The world of a snapshot's file.
    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        in_file(&path, py, Self::make(py, || siltwater::World::load(&path)))
    }

    /// Everything that decides its future, as bytes.
    fn snapshot(&self, py: Python) -> PyResult<Vec<u8>> {
        py.detach(|| self.world.snapshot()).or_raise()
    }

    /// Writes a snapshot's file, whole or not at all.
    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.world.save(&path)).or_raise()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let event_kinds = Vec::from_iter(self.world.event_kinds().map(|kind| kind.name()));
        (py.get_type::<Self>().getattr("from_snapshot")?, (self.snapshot(py)?,), event_kinds).into_pyobject(py)
    }

    fn __setstate__(&mut self, event_kinds: Vec<String>) -> PyResult<()> {
        self.set_event_kinds(event_kinds)
    }

    fn __repr__(&self) -> String {
        let [width, height] = self.world.size();
        format!("<siltwater.World of {width} x {height} cells, after {} steps>", self.world.steps())
    }

    /// Copies it for rollback.
    fn checkpoint(&mut self) -> PyResult<Checkpoint> {
        self.world.try_checkpoint().map(Checkpoint).or_raise()
    }

    /// Goes back, or forward, to a checkpoint.
    fn rewind(&mut self, checkpoint: &Checkpoint) -> PyResult<()> {
        self.world.try_rewind(&checkpoint.0).or_raise()
    }

    /// The width and the height, the wall included.
    #[getter]
    fn size(&self) -> (u32, u32) {
        self.world.size().into()
    }

    /// Chooses among the runs that chance allows.
    fn set_seed(&mut self, seed: u64) {
        self.world.set_seed(seed);
    }

    /// In cells a step², with y down.
    fn set_gravity(&mut self, gravity: [f32; 2]) -> PyResult<()> {
        self.world.set_gravity(gravity).or_raise()
    }

    /// Sets a setting by its name in scenes.
    fn set(&mut self, name: &str, value: f64) -> PyResult<()> {
        self.world.set(name, value).or_raise()
    }

    /// Uses a library that comes with the engine. There is one, "game".
    fn use_preset(&mut self, name: &str) -> PyResult<()> {
        self.world.use_preset(name).or_raise()
    }

    /// Defines the materials and adds the reactions of a library: TOML text with those tables of a scene.
    fn use_library(&mut self, text: &str) -> PyResult<()> {
        self.world.use_library(text).or_raise()
    }

    /// The name of each material, by its number in planes.
    fn materials(&self) -> Vec<&str> {
        self.world.materials().iter().map(|(_, name)| name).collect()
    }
}
