//! Where a moving box or circle first meets one cell or pixel.

use glam::Vec2;

use crate::base::shape::Shape;

/// How far a shape may overlap and only touch, so that it slides along a floor that it rests on.
const SKIN: f32 = 0.05;
/// A circle is brought this near, in at most so many moves.
const NEAR: f32 = 1e-3;
const MOVES: usize = 24;

/// A cell, or a pixel of a body.
#[derive(Clone, Copy)]
pub(super) struct Square {
    pub(super) centre: Vec2,
    pub(super) rotation: Vec2,
}

/// The share of the way that is free, and the normal there. Both are zero if the two overlap from the start.
pub(crate) fn sweep(shape: Shape, way: Vec2, square: Square) -> Option<(f32, Vec2)> {
    let (from, half) = (Vec2::from(shape.centre) - square.centre, Vec2::from(shape.half));
    let skin = SKIN.min(0.5 * half.min_element());
    if !shape.round || half.x < SKIN {
        return sweep_box(from, half, way, square.rotation, skin);
    }
    let back = Vec2::new(square.rotation.x, -square.rotation.y);
    let from = back.rotate(from);
    let way = back.rotate(way);
    if from.distance(from.clamp(Vec2::splat(-0.5), Vec2::splat(0.5))) < half.x - skin {
        return Some((0.0, Vec2::ZERO));
    }
    let (fraction, normal) = approach(from, way, half.x).filter(|_| approach(from, way, half.x - skin).is_some())?;
    (fraction <= 1.0).then_some((fraction, square.rotation.rotate(normal)))
}

/// By separating axes.
fn sweep_box(from: Vec2, half: Vec2, way: Vec2, rotation: Vec2, skin: f32) -> Option<(f32, Vec2)> {
    let mut entry = f32::MIN;
    let mut deep = f32::MIN;
    let mut exit = f32::MAX;
    let mut normal = Vec2::ZERO;
    for axis in [Vec2::X, Vec2::Y, rotation, rotation.perp()] {
        let reach = half.dot(axis.abs()) + 0.5 * (rotation.dot(axis).abs() + rotation.perp_dot(axis).abs());
        let axis = if way.dot(axis) < 0.0 { -axis } else { axis };
        let place = from.dot(axis);
        let speed = way.dot(axis);
        if speed < 1e-9 {
            (place.abs() <= reach - skin).then_some(())?;
            continue;
        }
        if (-reach - place) / speed > entry {
            entry = (-reach - place) / speed;
            normal = -axis;
        }
        deep = deep.max((skin - reach - place) / speed);
        exit = exit.min((reach - skin - place) / speed);
    }
    (deep <= exit && exit > 0.0 && entry <= 1.0)
        .then_some((entry.max(0.0), if deep < 0.0 { Vec2::ZERO } else { normal }))
}

/// The distance to a square is convex along a line, so Newton's method never overshoots.
fn approach(from: Vec2, way: Vec2, radius: f32) -> Option<(f32, Vec2)> {
    let mut fraction = 0.0;
    for _ in 0..MOVES {
        let point = from + way * fraction;
        let (normal, distance) = (point - point.clamp(Vec2::splat(-0.5), Vec2::splat(0.5))).normalize_and_length();
        let closing = Some(-way.dot(normal)).filter(|&closing| closing > 0.0)?;
        if distance - radius < NEAR {
            return Some((fraction, normal));
        }
        fraction += (distance - radius) / closing;
    }
    None
}
