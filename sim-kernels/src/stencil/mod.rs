//! A chunk with its halo, and the walks over its blocks on which the solvers' stencils run.

pub(crate) mod bits;
pub(crate) mod blocks;
pub mod gravity;
pub(crate) mod unchanged;
pub mod window;
