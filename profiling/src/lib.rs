//! Stage timers, and Tracy's zones, frames and plots. Without the `tracy` feature only the timers remain.

mod clock;
mod stage;
mod tracy;

pub use clock::Instant;
pub use stage::{Profiler, Stage, StageTimes, Timers, Zone};
pub use tracy::{end_frame, name_thread, start};
