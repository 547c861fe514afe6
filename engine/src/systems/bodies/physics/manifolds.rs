//! Contact manifolds between the segments of contours, and discs.
//!
//! A vertex counts only where it is nearer than the outline to both sides of it. Else whatever slides or rolls along a slope
//! would catch on the joints between its segments (ghost collisions).

use glam::Vec2;

use super::contact::GRAZE;
use crate::systems::bodies::contour::Segment;

/// A deeper point lies beyond the far side of something thin, or is left to the boxes. In cells.
const DEEPEST: f32 = 0.9;
/// Segments face each other if the product of their normals is less.
const FACING: f32 = -0.2;
/// Below this sine of the angle between them, they meet face to face.
const PARALLEL: f32 = 0.03;
/// A disc that will miss a corner or another disc by more has no contact with it. In cells.
const NEAR_MISS: f32 = 0.25;

/// The normal from the first side to the second, and two points of the first with their gaps.
#[derive(Clone, Copy)]
pub(super) struct Manifold {
    pub(super) normal: Vec2,
    pub(super) points: [(Vec2, f32); 2],
}

impl Manifold {
    /// With its sides swapped.
    pub(super) fn flipped(self) -> Self {
        Self { normal: -self.normal, points: self.points.map(|(point, gap)| (point + self.normal * gap, gap)) }
    }

    fn gap(&self) -> f32 {
        self.points[0].1.min(self.points[1].1)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Disc {
    pub(super) centre: Vec2,
    pub(super) radius: f32,
    /// How far it goes in the pass, as the other side sees it.
    pub(super) way: Vec2,
}

impl Disc {
    fn manifold(self, normal: Vec2, gap: f32) -> Manifold {
        Manifold { normal, points: [(self.centre + normal * self.radius, gap); 2] }
    }

    /// With what reaches `thickness` around a point.
    fn meet_point(self, point: Vec2, thickness: f32) -> Option<Manifold> {
        let offset = point - self.centre;
        let share = (offset.dot(self.way) / self.way.length_squared().max(1e-12)).clamp(0.0, 1.0);
        let reach = self.radius + thickness;
        let is_near = offset.distance(self.way * share) < reach + NEAR_MISS;
        is_near.then(|| self.manifold(offset.normalize_or(Vec2::Y), offset.length() - reach))
    }
}

pub(super) fn of_discs(first: Disc, second: Disc) -> Option<Manifold> {
    first.meet_point(second.centre, second.radius)
}

/// A disc's with the face of a segment, or with the corner at its end.
pub(super) fn of_disc(disc: Disc, segment: &Segment) -> Option<Manifold> {
    let offset = disc.centre - segment.ends[0];
    let height = offset.dot(segment.normal);
    let gap = height - disc.radius;
    let is_beside = |offset: Vec2| (-1e-3..=segment.length() + 1e-3).contains(&offset.dot(segment.along()));
    let closing = -disc.way.dot(segment.normal);
    let lands = gap > 0.0 && gap < closing && is_beside(offset + disc.way * (gap / closing));
    if height > 0.0 && (is_beside(offset) || lands) {
        return Some(disc.manifold(-segment.normal, gap));
    }
    let from_end = disc.centre - segment.ends[1];
    // The neighbour's normal is that of its own first piece, so a little overlap leaves no crack.
    let is_over_corner =
        from_end.dot(segment.along()) > 0.0 && from_end.dot(segment.onward(1)) < 0.005 * from_end.length();
    let is_outside = from_end.dot(segment.normal + segment.neighbours[1]) > 0.0;
    (is_over_corner && is_outside).then(|| disc.meet_point(segment.ends[1], 0.0)).flatten()
}

pub(super) fn of_segments(first: &Segment, second: &Segment) -> Option<Manifold> {
    if first.normal.dot(second.normal) > FACING {
        return None;
    }
    let both = [against(first, second), against(second, first).map(Manifold::flipped)];
    both.into_iter().flatten().max_by(|a, b| a.gap().total_cmp(&b.gap()))
}

/// Clips the `incident` segment to the span of the `reference`, whose face it may touch.
fn against(reference: &Segment, incident: &Segment) -> Option<Manifold> {
    let places = incident.ends.map(|end| (end - reference.ends[0]).dot(reference.along()));
    let heights = incident.ends.map(|end| (end - reference.ends[0]).dot(reference.normal));
    // The two run opposite ways.
    let clipped = [places[0].min(reference.length()), places[1].max(0.0)];
    let nearer = usize::from(heights[1] < heights[0]);
    let touches = if reference.normal.perp_dot(incident.normal).abs() < PARALLEL {
        clipped[0] - clipped[1] > GRAZE
    } else {
        let is_tip = incident.onward(nearer).dot(reference.normal) > -PARALLEL;
        is_tip && (0.0..=reference.length()).contains(&places[nearer])
    };
    let slope = (heights[1] - heights[0]) / (places[1] - places[0]);
    let points =
        clipped.map(|place| (reference.ends[0] + reference.along() * place, heights[0] + (place - places[0]) * slope));
    Some(Manifold { normal: reference.normal, points }).filter(|manifold| touches && manifold.gap() > -DEEPEST)
}

/// Whether each reaches far to both sides of the other.
pub(super) fn cross_deeply(first: &Segment, second: &Segment) -> bool {
    let straddles = |own: &Segment, other: &Segment| {
        let [a, b] = own.ends.map(|end| (end - other.ends[0]).dot(other.normal));
        a.min(b) < -DEEPEST && a.max(b) > 0.0
    };
    straddles(first, second) && straddles(second, first)
}
