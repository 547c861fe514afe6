//! The narrow phase: speculative contacts where two bodies, or a body and terrain, touch or soon may.

use glam::Vec2;
use rapier2d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier2d::parry::query::ContactManifold;
use rapier2d::parry::query::details::contact_manifold_cuboid_cuboid;
use rapier2d::prelude::{Cuboid, Pose as Frame};

use super::solver_body::{SolverBody, Twist};
use super::terrain::SolidCells;
use crate::base::shape::Rect;
use crate::grid::Grid;
use crate::systems::bodies::hull::box_of;

/// A pair begins to touch within the first gap, in cells, and has parted beyond the second.
pub(super) const TOUCHING_GAPS: [f32; 2] = [0.03, 0.15];
/// Faces that share less than this slip past each other. Else a body that lies a hair deep would catch on each seam.
const GRAZE: f32 = 0.06;

#[derive(Clone, Copy)]
pub(super) struct Point {
    /// From each side's centre of mass. Terrain's is the world's origin.
    pub(super) arms: [Vec2; 2],
    pub(super) gap: f32,
    /// Along the normal and across it: the solver's first guess, and then its result.
    pub(super) impulse: [f32; 2],
    /// The impulses summed over the whole pass.
    pub(super) total: [f32; 2],
}

impl Point {
    pub(super) fn new(arms: [Vec2; 2], gap: f32) -> Self {
        Self { arms, gap, impulse: [0.0; 2], total: [0.0; 2] }
    }

    /// Whether the solver has used it to keep the two apart.
    pub(super) fn has_pushed(&self) -> bool {
        self.total[0] > 0.0
    }
}

/// Two faces.
#[derive(Clone, Copy)]
pub(super) struct Contact {
    /// The slots of its bodies. Terrain is always second.
    pub(super) first: usize,
    pub(super) second: Option<usize>,
    /// From the first to the second.
    pub(super) normal: Vec2,
    /// The ends of what they share.
    pub(super) points: [Point; 2],
    pub(super) friction: f32,
    pub(super) restitution: f32,
    /// The speed across the normal at which friction makes the second side pass the first.
    pub(super) belt: f32,
    /// For grains, the impulse at which they give way.
    pub(super) yields_at: Option<f32>,
}

impl Contact {
    /// With neither friction nor bounce as yet.
    pub(super) fn new((first, second): (usize, Option<usize>), normal: Vec2, points: [Point; 2]) -> Self {
        Self { first, second, normal, points, friction: 0.0, restitution: 0.0, belt: 0.0, yields_at: None }
    }

    pub(super) fn slots(&self) -> (usize, Option<usize>) {
        (self.first, self.second)
    }

    pub(super) fn bodies(&self) -> impl Iterator<Item = usize> + use<> {
        self.second.into_iter().chain([self.first])
    }

    /// How fast a gap grows, given each body's motion.
    pub(super) fn opening(&self, arms: [Vec2; 2], twist_of: impl Fn(usize) -> Twist) -> f32 {
        (self.second.map_or(Vec2::ZERO, |slot| twist_of(slot).at(arms[1])) - twist_of(self.first).at(arms[0]))
            .dot(self.normal)
    }

    /// Whether the two touch, or would at the end of the pass if nothing held them.
    pub(super) fn closes(&self, twist_of: impl Fn(usize) -> Twist) -> bool {
        self.points.iter().any(|point| point.gap + self.opening(point.arms, &twist_of).min(0.0) < TOUCHING_GAPS[0])
    }
}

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
        is_solid: move |point: Vec2| {
            form.mask.get((frame.inverse_transform_point(point) + form.centre).floor().as_ivec2())
        },
    }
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
        let near = own.form.hull.bounds.transform_by(&sides.1.frame.inv_mul(&sides.0.frame)).loosened(margin);
        other.form.hull.boxes_in(&near).for_each(|part| meeting.try_box(own, &sides, part));
        meeting.least_gap
    }

    /// Finds where a body meets terrain.
    pub(super) fn with_terrain(
        slot: usize,
        own: &SolverBody,
        (terrain, grid): (&SolidCells, &Grid),
        contacts: &'a mut Vec<Contact>,
    ) -> f32 {
        let origin = own.frame.translation;
        let margin = own.reach() + TOUCHING_GAPS[1];
        let mut meeting = Self { first: slot, second: None, margin, apart: origin, least_gap: f32::MAX, contacts };
        let whole = origin.floor();
        let bounds = own.bounds(margin + 1.0);
        let cell = |point: Vec2| whole.as_ivec2() + (origin - whole + point).floor().as_ivec2();
        let ground =
            Side { frame: Frame::IDENTITY, is_solid: |point: Vec2| terrain.is_solid(grid, cell(point).into()) };
        let sides = (side_of(own, origin), ground);
        for cells in terrain.boxes_in(grid, Rect::around(bounds.center(), bounds.half_extents())) {
            meeting.try_box(own, &sides, &box_of(cells, origin));
        }
        meeting.least_gap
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
