//! The narrow phase. Discs, slopes and curves meet by their [contours](super::manifolds). Flat faces meet as boxes of pixels,
//! and so does all that overlaps deeply, since a contour has no inside.

use glam::Vec2;
use parry2d::bounding_volume::{Aabb, BoundingVolume};
use parry2d::math::Pose as Frame;
use parry2d::query::ContactManifold;
use parry2d::query::details::contact_manifold_cuboid_cuboid;
use parry2d::shape::Cuboid;

use super::contact::{Contact, GRAZE, Point, TOUCHING_GAPS};
use super::manifolds::{self, Disc, Manifold};
use super::solver_body::SolverBody;
use super::terrain::Ground;
use crate::base::shape::{Rect, floored};
use crate::grid::Grid;
use crate::systems::bodies::contour::Segment;
use crate::systems::bodies::hull::box_of;

/// How far a contour may lie from its pixels.
const SMOOTHING: f32 = 0.8;
/// A list with room for so many segments seldom has to grow.
const USUAL_SEGMENTS: usize = 20;

/// One side of a meeting. Its frame is seen from the first body's centre, which keeps small gaps exact.
struct Side<F> {
    frame: Frame,
    is_solid: F,
}

fn side_of<'a>(solver_body: &SolverBody<'a>, origin: Vec2) -> Side<impl Fn(Vec2) -> bool + 'a> {
    let form = solver_body.form;
    let frame = Frame::from_parts(solver_body.frame.translation - origin, solver_body.frame.rotation);
    Side {
        frame,
        is_solid: move |point: Vec2| form.mask.get(floored(frame.inverse_transform_point(point) + form.centre)),
    }
}

impl<F: Fn(Vec2) -> bool> Side<F> {
    /// Whether a point lies further inside than smoothing can explain.
    fn engulfs(&self, point: Vec2) -> bool {
        [Vec2::ZERO, Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y].into_iter().all(|way| (self.is_solid)(point + way))
    }
}

/// The part of a body's contour in an area, as a `frame` puts it.
fn segments_of(solver_body: &SolverBody, frame: &Frame, area: &Aabb) -> Vec<Segment> {
    let rotation = frame.rotation * Vec2::X;
    let near = solver_body.form.contour().segments_in(area.transform_by(&frame.inverse()));
    let mut segments = Vec::with_capacity(USUAL_SEGMENTS);
    near.for_each(|segment| segments.push(segment.moved(rotation, frame.translation)));
    segments
}

/// The search for one pair's contacts.
pub(super) struct Meeting<'a> {
    first: usize,
    second: Option<usize>,
    /// Wider gaps cannot close in this pass.
    margin: f32,
    /// From the second side's centre to the first's.
    apart: Vec2,
    least_gap: f32,
    contacts: &'a mut Vec<Contact>,
}

impl<'a> Meeting<'a> {
    /// Adds the contacts of two bodies, and returns their least gap.
    pub(super) fn of_bodies(slots: [usize; 2], [own, other]: [&SolverBody; 2], contacts: &'a mut Vec<Contact>) -> f32 {
        let origin = own.frame.translation;
        let margin = own.reach() + other.reach() + TOUCHING_GAPS[1];
        let [first, second] = slots;
        let apart = origin - other.frame.translation;
        let mut meeting = Self { first, second: Some(second), margin, apart, least_gap: f32::MAX, contacts };
        let sides = (side_of(own, origin), side_of(other, origin));
        if meeting.meet_smoothly([own, other], &sides) {
            return meeting.least_gap;
        }
        let near = own.form.hull.bounds.transform_by(&sides.1.frame.inv_mul(&sides.0.frame)).loosened(margin);
        other.form.hull.boxes_in(&near).for_each(|part| meeting.try_box(own, &sides, part));
        meeting.least_gap
    }

    /// Finds where a body meets terrain.
    pub(super) fn with_terrain(
        slot: usize,
        own: &SolverBody,
        (ground, grid): (&Ground, &Grid),
        contacts: &'a mut Vec<Contact>,
    ) -> f32 {
        let origin = own.frame.translation;
        let margin = own.reach() + TOUCHING_GAPS[1];
        let mut meeting = Self { first: slot, second: None, margin, apart: origin, least_gap: f32::MAX, contacts };
        let whole = origin.floor();
        let bounds = own.bounds(margin + 1.0);
        let cell = |point: Vec2| whole.as_ivec2() + floored(origin - whole + point);
        let area = Rect::around(bounds.center(), bounds.half_extents());
        if area.clipped(grid.interior()) == area && !ground.hard.meets(grid, area) {
            return f32::MAX;
        }
        let is_solid = |point: Vec2| ground.hard.is_solid(grid, cell(point).into());
        let sides = (side_of(own, origin), Side { frame: Frame::IDENTITY, is_solid });
        let mut segments = Vec::new();
        ground.segments_in(grid, Aabb::new(bounds.mins - origin, bounds.maxs - origin), origin, &mut segments);
        let is_met = match own.form.disc {
            Some(radius) => {
                let disc = Disc { centre: Vec2::ZERO, radius, way: own.way() };
                meeting.meet_disc(disc, (&segments, &sides.1), false)
            }
            None => meeting.meet_contours((own, &sides.0), (&segments, &sides.1)),
        };
        if !is_met {
            ground
                .hard
                .boxes_in(grid, area)
                .into_iter()
                .for_each(|cells| meeting.try_box(own, &sides, &box_of(cells, origin)));
        }
        meeting.least_gap
    }

    fn add(&mut self, Manifold { normal, points }: Manifold) {
        let gap = points[0].1.min(points[1].1);
        self.least_gap = self.least_gap.min(gap);
        if gap < self.margin {
            let points = points.map(|(arm, gap)| Point::new([arm, arm + normal * gap + self.apart], gap));
            self.contacts.push(Contact::new((self.first, self.second), normal, points));
        }
    }

    /// This and the next two say whether they have done the work. If not, it is left to the boxes.
    fn meet_smoothly(
        &mut self,
        [own, other]: [&SolverBody; 2],
        (first, second): &(Side<impl Fn(Vec2) -> bool>, Side<impl Fn(Vec2) -> bool>),
    ) -> bool {
        let way = own.way() - other.way();
        let discs = [(own, &first.frame, way), (other, &second.frame, -way)]
            .map(|(body, frame, way)| Some(Disc { centre: frame.translation, radius: body.form.disc?, way }));
        let margin = self.margin + SMOOTHING;
        let near = |body: &SolverBody, frame: &Frame| body.form.hull.bounds.transform_by(frame).loosened(margin);
        let [near_first, near_second] = [near(own, &first.frame), near(other, &second.frame)];
        match discs {
            [Some(own), Some(other)] => {
                manifolds::of_discs(own, other).into_iter().for_each(|manifold| self.add(manifold));
                true
            }
            [Some(disc), None] => {
                self.meet_disc(disc, (&segments_of(other, &second.frame, &near_first), second), false)
            }
            [None, Some(disc)] => self.meet_disc(disc, (&segments_of(own, &first.frame, &near_second), first), true),
            [None, None] => {
                (own.form.contour().has_slopes || other.form.contour().has_slopes)
                    && self.meet_contours((own, first), (&segments_of(other, &second.frame, &near_first), second))
            }
        }
    }

    fn meet_disc(
        &mut self,
        disc: Disc,
        (segments, side): (&[Segment], &Side<impl Fn(Vec2) -> bool>),
        is_second: bool,
    ) -> bool {
        if (side.is_solid)(disc.centre) {
            return false;
        }
        for manifold in segments.iter().flat_map(|segment| manifolds::of_disc(disc, segment)) {
            self.add(if is_second { manifold.flipped() } else { manifold });
        }
        true
    }

    /// The `others` are those of the second side that are near the first.
    fn meet_contours(
        &mut self,
        (own, first): (&SolverBody, &Side<impl Fn(Vec2) -> bool>),
        (others, second): (&[Segment], &Side<impl Fn(Vec2) -> bool>),
    ) -> bool {
        let has_slopes = |segments: &[Segment]| segments.iter().any(|segment| segment.is_sloped);
        let area = others.iter().map(Segment::bounds).reduce(|all, own| all.merged(&own));
        let Some(area) = area.filter(|_| has_slopes(others) || own.form.contour().has_slopes) else { return false };
        let owns = segments_of(own, &first.frame, &area.loosened(self.margin));
        let is_engulfed = || {
            owns.iter().any(|own| second.engulfs(own.ends[0]))
                || others.iter().any(|other| first.engulfs(other.ends[0]))
        };
        if owns.is_empty() || !(has_slopes(others) || has_slopes(&owns)) || is_engulfed() {
            return false;
        }
        let (known, least_gap) = (self.contacts.len(), self.least_gap);
        for own in &owns {
            let near = own.bounds().loosened(self.margin);
            for other in others.iter().filter(|other| other.bounds().intersects(&near)) {
                if manifolds::cross_deeply(own, other) {
                    self.contacts.truncate(known);
                    self.least_gap = least_gap;
                    return false;
                }
                manifolds::of_segments(own, other).into_iter().for_each(|manifold| self.add(manifold));
            }
        }
        true
    }

    /// Tries one box of the second side against those of the first that are near it.
    fn try_box(
        &mut self,
        own: &SolverBody,
        (first, second): &(Side<impl Fn(Vec2) -> bool>, Side<impl Fn(Vec2) -> bool>),
        other: &Aabb,
    ) {
        let near = other.transform_by(&first.frame.inv_mul(&second.frame)).loosened(self.margin);
        for part in own.form.hull.boxes_in(&near) {
            let frames =
                [first.frame.prepend_translation(part.center()), second.frame.prepend_translation(other.center())];
            let [a, b] = [part, other].map(|part| Cuboid::new(part.half_extents()));
            let mut manifold: ContactManifold<(), ()> = ContactManifold::new();
            contact_manifold_cuboid_cuboid(&frames[0].inv_mul(&frames[1]), &a, &b, self.margin, &mut manifold);
            let [start, end] = &manifold.points[..] else { continue };
            let normal = frames[0].rotation * manifold.local_n1;
            let ends = [start, end].map(|end| (frames[0] * end.local_p1, end.dist));
            let along = (ends[1].0 - ends[0].0).reject_from_normalized(normal);
            let nearer = usize::from(end.dist < start.dist);
            self.least_gap = self.least_gap.min(ends[nearer].1);
            // A face that lies against another box of its own side is inside it, and can touch nothing.
            let is_exposed = |inset: f32| {
                let from = ends[nearer];
                let to = ends[1 - nearer];
                let point = from.0.lerp(to.0, inset);
                let gap = from.1 + (to.1 - from.1) * inset;
                !(first.is_solid)(point + normal * GRAZE) && !(second.is_solid)(point + normal * (gap - GRAZE))
            };
            let inset = 0.5 * GRAZE / along.length();
            if ends[nearer].1 < self.margin && inset < 0.5 && [inset, 0.5, 1.0 - inset].into_iter().any(is_exposed) {
                let points = ends.map(|(arm, gap)| Point::new([arm, arm + normal * gap + self.apart], gap));
                self.contacts.push(Contact::new((self.first, self.second), normal, points));
            }
        }
    }
}
