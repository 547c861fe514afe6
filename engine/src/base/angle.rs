//! Angles as rotations.

use glam::Vec2;

/// The unit vector at an angle. The platform's sines differ in their last bits, and glam takes those unless a feature is on,
/// which would then be on for the host too.
pub(crate) fn rotation_of(angle: f32) -> Vec2 {
    let (sine, cosine) = libm::sincosf(angle);
    Vec2::new(cosine, sine)
}
