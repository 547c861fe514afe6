//! A chunk with its halo, and the walks over its blocks on which the solvers' stencils run.

pub(crate) mod bits;
pub(crate) mod blocks;
pub(crate) mod carry;
pub mod gravity;
pub mod window;
