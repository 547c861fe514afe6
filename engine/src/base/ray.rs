//! The cells along a straight line.

use glam::{IVec2, Vec2};
use siltwater_kernels::cell::Place;

/// Where a line enters a cell.
#[derive(Clone, Copy)]
pub(crate) struct Crossing {
    pub(crate) place: Place,
    /// The step by which it does.
    pub(crate) step: IVec2,
    /// The share of the line that lies behind.
    pub(crate) fraction: f32,
}

/// The cells that a line enters after its first. Each shares a face with the last, so it finds no way through a wall
/// whose cells meet only at their corners. However the numbers round, it ends in the cell of the line's end.
pub(crate) struct Ray {
    place: IVec2,
    last: IVec2,
    /// Along each axis, the fraction at the next face, and from one face to the next.
    next: Vec2,
    spacing: Vec2,
}

/// Faster than `floor`, which is a call without SSE4.
#[inline]
fn whole(point: Vec2) -> IVec2 {
    let near = point.as_ivec2();
    near - IVec2::from(point.cmplt(near.as_vec2()))
}

impl Ray {
    #[inline]
    pub(crate) fn new(from: Vec2, to: Vec2) -> Self {
        let place = whole(from);
        let last = whole(to);
        let spacing = (to - from).abs().max(Vec2::splat(1e-9)).recip();
        let within = from - place.as_vec2();
        Self { place, last, next: Vec2::select(last.cmpgt(place), 1.0 - within, within) * spacing, spacing }
    }

    /// Up to `length` cells from a point, along a velocity.
    pub(crate) fn ahead(from: Vec2, velocity: Vec2, length: f32) -> Self {
        Self::new(from, from + velocity.normalize_or_zero() * length)
    }
}

impl Iterator for Ray {
    type Item = Crossing;

    #[inline]
    fn next(&mut self) -> Option<Crossing> {
        let left = self.last - self.place;
        if left == IVec2::ZERO {
            return None;
        }
        let (step, fraction) = if left.y == 0 || (left.x != 0 && self.next.x < self.next.y) {
            (IVec2::new(left.x.signum(), 0), self.next.x)
        } else {
            (IVec2::new(0, left.y.signum()), self.next.y)
        };
        self.place += step;
        self.next += self.spacing * step.abs().as_vec2();
        Some(Crossing { place: self.place.into(), step, fraction })
    }
}
