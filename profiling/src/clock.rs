//! The clock of the stage timers. A browser's can be reached only through JavaScript, which not every host lets us call.

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub use std::time::Instant;

#[cfg(all(target_family = "wasm", target_os = "unknown", feature = "wasm-bindgen"))]
pub use web_time::Instant;

/// A moment on a clock that stands still.
#[cfg(all(target_family = "wasm", target_os = "unknown", not(feature = "wasm-bindgen")))]
#[derive(Clone, Copy)]
pub struct Instant;

#[cfg(all(target_family = "wasm", target_os = "unknown", not(feature = "wasm-bindgen")))]
impl Instant {
    /// The present one.
    pub fn now() -> Self {
        Self
    }

    /// The time since then, which is none.
    pub fn elapsed(&self) -> std::time::Duration {
        std::time::Duration::ZERO
    }
}
