//! Turns a boundary of pixels into a polygon, in which the staircases that stand for a slope or a curve are smooth.
//!
//! A staircase counts as one if it has two or more steps of a single pixel, all the same way. The polygon runs through the
//! middles of its sides, with their ripple filtered out. A lone ledge, stairs with higher steps, and all corners stay sharp.

use glam::{IVec2, Vec2};

/// A longer side between two steps is a floor or a wall of its own.
const LONGEST_TREAD: i32 = 24;
/// The most rounds of the filter. With fewer, a fast ball skips along a straight slope.
const MOST_ROUNDS: usize = 24;
/// The furthest that the filter moves a vertex, in cells.
const MOST_SHIFT: f32 = 0.45;

/// A straight run of the sides of pixels.
#[derive(Clone, Copy)]
pub(super) struct Side {
    from: IVec2,
    along: IVec2,
    length: i32,
}

impl Side {
    /// The point so far from its start.
    fn at(self, way: f32) -> Vec2 {
        self.from.as_vec2() + self.along.as_vec2() * way
    }

    fn middle(self) -> Vec2 {
        self.at(0.5 * self.length as f32)
    }
}

/// The runs of one closed [boundary](crate::base::tracing::boundary).
pub(super) fn sides_of(boundary: impl Iterator<Item = (IVec2, IVec2)>) -> Vec<Side> {
    let mut sides: Vec<Side> = Vec::new();
    for (pixel, normal) in boundary {
        let along = normal.perp();
        match sides.last_mut() {
            Some(last) if last.along == along => last.length += 1,
            _ => sides.push(Side { from: pixel + (IVec2::ONE + normal - along) / 2, along, length: 1 }),
        }
    }
    if let [first, .., last] = &mut sides[..]
        && first.along == last.along
    {
        *first = Side { length: first.length + last.length, ..*last };
        sides.pop();
    }
    sides
}

/// One corner of the polygon.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub(super) point: Vec2,
    /// Where it lay before the filter, on the boundary of the pixels.
    pub(super) origin: Vec2,
    /// The edge that starts here takes the place of steps.
    pub(super) is_sloped: bool,
}

/// The polygon of one closed boundary.
pub(super) fn polygon(sides: &[Side]) -> Vec<Vertex> {
    let count = sides.len();
    let side = |nth: usize| sides[nth % count];
    // Indices start at `count`, so that they can look back.
    let is_zigzag = |nth: usize| side(nth - 1).along == side(nth + 1).along;
    let is_step = |nth: usize| side(nth).length == 1 && is_zigzag(nth);
    let is_tread =
        |nth: usize| side(nth).length <= LONGEST_TREAD && is_zigzag(nth) && is_step(nth - 1) && is_step(nth + 1);
    // A closed boundary turns, so some side is no part of a staircase.
    let first = (count..2 * count).find(|&nth| !is_zigzag(nth)).unwrap_or(count);

    let mut vertices = Vec::new();
    let sharp = |point: Vec2, is_sloped: bool| Vertex { point, origin: point, is_sloped };
    let mut nth = first + 1;
    while nth <= first + count {
        let steps = (nth..first + count).take_while(|&nth| is_step(nth) || is_tread(nth)).count();
        if steps < 3 {
            vertices.extend((nth..=nth + steps).map(|nth| sharp(side(nth).at(0.0), false)));
        } else {
            // The slope runs on into the sides at its ends by half a tread, and no further than their middles.
            let [before, after] = [side(nth - 1), side(nth + steps)];
            let lead = 0.5 * before.length.min(side(nth + 1).length) as f32;
            let tail = 0.5 * after.length.min(side(nth + steps - 2).length) as f32;
            let middles = (nth..nth + steps).map(|nth| side(nth).middle());
            let origins = Vec::from_iter(
                [before.at(before.length as f32 - lead)].into_iter().chain(middles).chain([after.at(tail)]),
            );
            let smooth = origins.iter().zip(filtered(&origins)).enumerate();
            vertices.extend(smooth.map(|(nth, (&origin, point))| Vertex { point, origin, is_sloped: nth <= steps }));
        }
        nth += steps + 1;
    }
    vertices
}

/// A binomial filter with fixed ends, applied again to what it has taken out (Tukey's twicing), so that curves do not shrink.
fn filtered(points: &[Vec2]) -> Vec<Vec2> {
    let rounds = (points.len() * points.len() / 32).min(MOST_ROUNDS);
    let blurred = |mut values: Vec<Vec2>| {
        for _ in 0..rounds {
            let mut before = values[0];
            for nth in 1..values.len() - 1 {
                let own = values[nth];
                values[nth] = (before + values[nth + 1]) * 0.25 + own * 0.5;
                before = own;
            }
        }
        values
    };
    let once = blurred(points.to_vec());
    let lost = blurred(points.iter().zip(&once).map(|(point, once)| point - once).collect());
    let shifts = points.iter().zip(once).zip(lost).map(|((&point, once), lost)| (point, once + lost - point));
    shifts.map(|(point, shift)| point + shift.clamp_length_max(MOST_SHIFT)).collect()
}
