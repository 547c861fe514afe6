//! Siltwater as a module for Python. `python/siltwater/_native.pyi` has its types.

mod arguments;
mod bodies;
mod edits;
mod planes;
mod reading;
mod stepped;
mod stepping;
mod world;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::arguments::Error;
    #[pymodule_export]
    use super::world::{Checkpoint, World, scenes};

    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
