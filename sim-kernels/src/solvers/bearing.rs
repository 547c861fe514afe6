//! The stress at which a bed of grains gives way to a body.
//!
//! Downwards it is Terzaghi's bearing capacity, with the factors of Reissner and Vesić. Sideways it is Rankine's
//! passive pressure. Both are given as the mass of a column of cells that weighs as much.

/// With more friction the factors grow beyond those of any real soil.
const MOST_FRICTION: f32 = 0.8;

/// Terzaghi's share of the width's term for a round footing, which a small body is more like than a strip.
const ROUND: f32 = 0.6;

/// The factors for one friction.
#[derive(Clone, Copy)]
pub struct Bearing {
    passive: f32,
    depth: f32,
    width: f32,
}

impl Bearing {
    /// `friction` is the tangent of the bed's angle of friction.
    pub fn new(friction: f32) -> Self {
        let friction = friction.min(MOST_FRICTION);
        let wedge = friction + (1.0 + friction * friction).sqrt();
        // The exponential of π times the friction, by squaring, which gives the same bits everywhere.
        let spiral = (0..8).fold(1.0 + std::f32::consts::PI * friction / 256.0, |power: f32, _| power * power);
        let passive = wedge * wedge;
        let depth = wedge * wedge * spiral;
        Self { passive, depth, width: ROUND * (depth + 1.0) * friction }
    }

    /// For a face at `depth` below the bed's surface, of a footing of `width`. `downward` is the cosine of its normal
    /// from gravity. One that slants by 45° bears fully, since it is a step of a staircase of pixels.
    pub fn column(&self, density: f32, depth: f32, width: f32, downward: f32) -> f32 {
        let share = (downward * std::f32::consts::SQRT_2).clamp(0.0, 1.0);
        density * (self.passive * depth + share * ((self.depth - self.passive) * depth + self.width * width))
    }
}
