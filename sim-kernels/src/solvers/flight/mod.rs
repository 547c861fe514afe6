//! Matter that has left the grid, and flies through the air.

mod fly;
mod swarm;
mod takeoff;

pub use fly::{Drags, Fly, Sky, TILE};
pub use swarm::{Batch, Speck, Swarm};
pub use takeoff::{FREE_PRESSURE, HEADROOM, fast_blocks};
