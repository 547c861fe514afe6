//! Sums over a world, and casts.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use siltwater::{BodyId, Filter};

use crate::arguments::{self, OrRaise};
use crate::world::World;

/// A dictionary, as in `records.py`.
macro_rules! record {
    ($py:expr; $($key:ident: $value:expr),* $(,)?) => {{
        let record = PyDict::new($py);
        $(record.set_item(stringify!($key), $value)?;)*
        PyResult::Ok(record)
    }};
}
pub(crate) use record;

pub(crate) fn pair(vector: [f32; 2]) -> (f32, f32) {
    vector.into()
}

#[pymethods]
impl World {
    /// The account of each material that has ever been added.
    fn ledger<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let ledger = PyDict::new(py);
        for (id, account) in self.world.ledger() {
            let account = record!(py; now: account.now, added: account.added, removed: account.removed)?;
            ledger.set_item(self.world.materials().name(id), account)?;
        }
        Ok(ledger)
    }

    /// The matter in an area, with what flies there.
    fn measure<'py>(&self, shape: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyDict>> {
        let sum = self.world.measure(arguments::shape(shape)?);
        record!(shape.py(); liquid: sum.liquid, solid: sum.solid, pressure: sum.pressure, flow: pair(sum.flow))
    }

    /// The cells of one material in an area, with what flies there.
    fn amount_in(&self, shape: &Bound<PyAny>, material: &str) -> PyResult<f64> {
        Ok(self.world.amount_in(arguments::shape(shape)?, arguments::material(&self.world, material)?))
    }

    /// Follows a ray to the first solid or body, or with `liquids` to those too.
    #[pyo3(signature = (start, end, liquids = false))]
    fn cast_line<'py>(
        &self,
        py: Python<'py>,
        start: [f32; 2],
        end: [f32; 2],
        liquids: bool,
    ) -> PyResult<Option<Bound<'py, PyDict>>> {
        let Some(hit) = self.world.cast_line(start, end, Filter::default().with_liquids(liquids)).or_raise()? else {
            return Ok(None);
        };
        let hit = record!(py;
            fraction: hit.fraction,
            position: pair(hit.position),
            normal: pair(hit.normal),
            material: self.world.materials().name(hit.material),
            body: hit.body.map(BodyId::to_bits),
        );
        hit.map(Some)
    }
}
