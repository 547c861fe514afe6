//! Matter that has left the grid, and flies through the air or drifts in a liquid.

mod drift;
mod fly;
mod swarm;
mod takeoff;

pub use drift::{Current, Drift, Wake, critical_shear};
pub use fly::{Drags, Fly, Sky, TILE};
pub use swarm::{Batch, Speck, Swarm};
pub use takeoff::{FREE_PRESSURE, HEADROOM, fast_blocks};
