//! The [smoothed](super::smoothing) outline of a body or of some terrain, as one-sided segments.

use std::f32::consts::TAU;

use glam::Vec2;
use parry2d::bounding_volume::{Aabb, BoundingVolume};

use super::smoothing::Vertex;
use crate::base::angle::rotation_of;

/// So many segments in a row share a bounding box.
const GROUP: usize = 8;
/// Segments whose directions differ by less, in radians, are joined.
const STRAIGHT: f32 = 0.004;
/// The corners of the polygon that stands for a disc in casts.
const DISC_CORNERS: usize = 32;

/// A piece of an outline. It runs along its normal's `perp`, with the solid behind it.
#[derive(Clone, Copy)]
pub(crate) struct Segment {
    pub(crate) ends: [Vec2; 2],
    pub(crate) normal: Vec2,
    /// Those of the segments that go on from each end.
    pub(crate) neighbours: [Vec2; 2],
    /// It takes the place of steps.
    pub(crate) is_sloped: bool,
}

impl Segment {
    pub(crate) fn along(&self) -> Vec2 {
        self.normal.perp()
    }

    pub(crate) fn length(&self) -> f32 {
        (self.ends[1] - self.ends[0]).dot(self.along())
    }

    /// The way in which the outline goes on from one of its ends.
    pub(crate) fn onward(&self, end: usize) -> Vec2 {
        if end == 0 { -self.neighbours[0].perp() } else { self.neighbours[1].perp() }
    }

    pub(crate) fn bounds(&self) -> Aabb {
        Aabb::new(self.ends[0].min(self.ends[1]), self.ends[0].max(self.ends[1]))
    }

    /// Turned, and then shifted.
    pub(crate) fn moved(&self, rotation: Vec2, shift: Vec2) -> Self {
        Self {
            ends: self.ends.map(|end| rotation.rotate(end) + shift),
            normal: rotation.rotate(self.normal),
            neighbours: self.neighbours.map(|normal| rotation.rotate(normal)),
            is_sloped: self.is_sloped,
        }
    }

    /// The part of a level or upright one that lies in an area. A side of the area belongs to the solid behind it.
    fn clipped(self, area: &Aabb) -> Option<Self> {
        let ends = self.ends.map(|end| end.clamp(area.mins, area.maxs));
        let behind = ends[0].midpoint(ends[1]).project_onto_normalized(self.along())
            + self.ends[0].project_onto_normalized(self.normal)
            - self.normal * 0.5;
        let neighbours = [0, 1].map(|end| if ends[end] == self.ends[end] { self.neighbours[end] } else { self.normal });
        (ends[0] != ends[1] && area.contains_local_point(behind)).then_some(Self { ends, neighbours, ..self })
    }
}

#[derive(Default)]
pub(crate) struct Contour {
    segments: Vec<Segment>,
    groups: Vec<Aabb>,
    /// Some of it is sloped.
    pub(super) has_slopes: bool,
}

impl Contour {
    /// Of the parts of some closed polygons that lie `within` an area. Areas that tile give contours that tile.
    pub(super) fn new(polygons: impl Iterator<Item = Vec<Vertex>>, within: Option<Aabb>) -> Self {
        let mut segments: Vec<Segment> = Vec::new();
        for mut polygon in polygons {
            polygon.dedup_by(|later, earlier| {
                earlier.is_sloped |= later.point == earlier.point && later.is_sloped;
                later.point == earlier.point
            });
            if polygon.last().map(|last| last.point) == polygon.first().map(|first| first.point) {
                polygon.pop();
            }
            let count = polygon.len();
            let ends = |nth: usize| [polygon[nth], polygon[(nth + 1) % count]];
            let normals = Vec::from_iter(
                (0..count).map(ends).map(|[from, to]| (from.point - to.point).perp().normalize_or(Vec2::NEG_Y)),
            );
            let mut first_normal = Vec2::ZERO;
            for nth in 0..count {
                let [from, to] = ends(nth);
                let neighbours = [normals[(nth + count - 1) % count], normals[(nth + 1) % count]];
                let whole = Segment {
                    ends: [from.point, to.point],
                    normal: normals[nth],
                    neighbours,
                    is_sloped: from.is_sloped,
                };
                let is_inside = |area: &Aabb| {
                    let middle = from.origin.midpoint(to.origin);
                    middle.cmpge(area.mins).all() && middle.cmplt(area.maxs).all()
                };
                let part = match &within {
                    Some(area) if whole.is_sloped => is_inside(area).then_some(whole),
                    Some(area) => whole.clipped(area),
                    None => Some(whole),
                };
                match (segments.last_mut(), part) {
                    (Some(last), Some(next)) if goes_on(last, first_normal, &next) => {
                        last.ends[1] = next.ends[1];
                        last.neighbours[1] = next.neighbours[1];
                        last.normal = (last.ends[0] - last.ends[1]).perp().normalize_or(last.normal);
                    }
                    (_, Some(next)) => {
                        first_normal = next.normal;
                        segments.push(next);
                    }
                    (_, None) => {}
                }
            }
        }
        let bounds = |group: &[Segment]| group.iter().fold(Aabb::new_invalid(), |all, own| all.merged(&own.bounds()));
        let groups = segments.chunks(GROUP).map(bounds).collect();
        Self { has_slopes: segments.iter().any(|segment| segment.is_sloped), segments, groups }
    }

    /// Of a convex polygon, from its corners in the order of rising angle.
    pub(super) fn convex(corners: impl Iterator<Item = Vec2>, is_sloped: bool) -> Self {
        Self::new([corners.map(|point| Vertex { point, origin: point, is_sloped }).collect()].into_iter(), None)
    }

    pub(super) fn disc(radius: f32) -> Self {
        let corner = |nth: usize| rotation_of(TAU * nth as f32 / DISC_CORNERS as f32) * radius;
        Self::convex((0..DISC_CORNERS).map(corner), true)
    }

    pub(crate) fn segments_in(&self, area: Aabb) -> impl Iterator<Item = &Segment> {
        let groups = self.segments.chunks(GROUP).zip(&self.groups).filter(move |group| group.1.intersects(&area));
        groups.flat_map(|group| group.0).filter(move |segment| segment.bounds().intersects(&area))
    }
}

/// Whether two sloped segments are one. The first began with this normal.
fn goes_on(last: &Segment, first_normal: Vec2, next: &Segment) -> bool {
    last.is_sloped && next.is_sloped && last.ends[1] == next.ends[0] && first_normal.distance(next.normal) < STRAIGHT
}
