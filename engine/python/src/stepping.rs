//! Stepping, and what is heard of it.

use std::time::{Duration, Instant};

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use siltwater::{BodyId, Event, EventKind, JointId, MaterialId, Stage};

use crate::arguments::{OrRaise, choice};
use crate::reading::record;
use crate::stepped::Stepped;
use crate::world::World;

/// How long Ctrl+C may have to wait. To look for it takes the interpreter's lock, which another thread may hold for 5 ms.
const SIGNAL_PERIOD: Duration = Duration::from_millis(200);

#[pymethods]
impl World {
    /// Takes some steps, while other Python threads run. Games take 240 a second. Ctrl+C stops it between two steps.
    #[pyo3(signature = (count = 1))]
    fn step(&mut self, py: Python, mut count: u64) -> PyResult<()> {
        let Self { world, stepped } = self;
        *stepped = Stepped::default();
        while count > 0 {
            let some_steps = || {
                let start = Instant::now();
                while count > 0 && start.elapsed() < SIGNAL_PERIOD {
                    world.try_step()?;
                    stepped.add(world);
                    count -= 1;
                }
                Ok(())
            };
            py.detach(some_steps).or_raise()?;
            py.check_signals()?;
        }
        Ok(())
    }

    /// The steps taken so far.
    #[getter]
    fn steps(&self) -> u64 {
        self.world.steps()
    }

    /// A fingerprint of its state, as in the command's report. It is the same on every platform.
    fn hash(&self) -> String {
        format!("{:016x}", self.world.hash())
    }

    /// Steps on so many threads, where 0 is one for each core. It changes no result. A new or an unpickled world has one.
    fn set_threads(&mut self, threads: usize) -> PyResult<()> {
        self.world.set_threads(threads).or_raise()
    }

    /// What the last call of `step` did.
    fn stats<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let stages = Stage::ALL.iter().zip(self.stepped.stages).map(|(stage, time)| (stage.name(), time.as_secs_f64()));
        let stats = self.world.stats();
        record!(py;
            seconds: self.stepped.elapsed.as_secs_f64(),
            stage_seconds: stages.into_py_dict(py)?,
            awake_cells: stats.awake_cells,
            flying: stats.flying,
        )
    }

    /// The events of the last call of `step`, up to 100,000 of them.
    fn events<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let name = |id: MaterialId| self.world.materials().name(id);
        let one = |event: &Event| {
            record!(py;
                step: event.step,
                kind: event.kind.name(),
                at: event.place.map(<(i32, i32)>::from),
                body: event.body.map(BodyId::to_bits),
                other: event.other.map(BodyId::to_bits),
                fish: event.fish.map(|id| id.number()),
                joint: event.joint.map(JointId::to_bits),
                material: event.material.and_then(name),
                product: event.product.and_then(name),
                cells: event.cells,
                amount: event.amount,
                speed: event.speed,
                impulse: event.contact.map_or(0.0, |contact| contact.impulse),
            )
        };
        self.stepped.events.iter().map(one).collect()
    }

    /// Chooses the kinds of events that it gives. At first those are all but "landed".
    pub(crate) fn set_event_kinds(&mut self, kinds: Vec<String>) -> PyResult<()> {
        let kind = |name: &String| choice("event", name, EventKind::ALL.iter().map(|&kind| (kind.name(), kind)));
        self.world.set_event_kinds(&kinds.iter().map(kind).collect::<PyResult<Vec<_>>>()?);
        Ok(())
    }
}
