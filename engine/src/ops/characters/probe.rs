//! What a character finds when it feels about. Ways and normals are in its own frame, with its feet towards +y.
//!
//! Terrain and bodies are felt by their contours, as they collide. Grains are felt cell by cell, with its box.

use glam::Vec2;
use parry2d::bounding_volume::Aabb;
use siltwater_kernels::cell::Nature;

use crate::base::angle::rotation_of;
use crate::base::ids::BodyId;
use crate::base::shape::{Rect, Shape, cell_at};
use crate::ops::query::Filter;
use crate::state::State;
use crate::systems::bodies::{RigidBody, Segment, Walker};

/// Its feet feel grains from so far above their soles, which may have sunk in, and any ground to so far below.
pub(super) const SOLE: [f32; 2] = [0.9, 0.25];
/// It still feels a face that it is so deep in.
const SKIN: f32 = 0.5;
/// It is so much narrower on each side of its way, or it would catch on the floor or the wall that it slides along.
const CLEARANCE: f32 = 0.06;

/// Where a way is stopped.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    pub(super) fraction: f32,
    pub(super) normal: Vec2,
    /// From its centre of mass before any shift.
    pub(super) point: Vec2,
    pub(super) body: Option<BodyId>,
    pub(super) is_grain: bool,
}

/// A character, with the contours within its reach.
pub(super) struct Probe<'a> {
    pub(super) state: &'a State,
    pub(super) body: &'a RigidBody,
    pub(super) walker: Walker,
    pub(super) rotation: Vec2,
    /// How far it has been moved in this pass.
    pub(super) shift: Vec2,
    faces: Vec<(Segment, Option<&'a RigidBody>)>,
}

impl<'a> Probe<'a> {
    /// It will be moved no further than `reach`.
    pub(super) fn new(state: &'a State, body: &'a RigidBody, walker: Walker, reach: f32) -> Self {
        let origin = Vec2::from(body.pose.position);
        let rotation = rotation_of(body.pose.angle);
        let back = Vec2::new(rotation.x, -rotation.y);
        let half = Vec2::splat(body.form.radius + reach);
        let mut terrain = Vec::new();
        state.bodies.physics.terrain_in(&state.grid, Aabb::new(-half, half), origin, &mut terrain);
        let mut faces = Vec::from_iter(terrain.iter().map(|segment| (segment.moved(back, Vec2::ZERO), None)));
        let filter = Filter::ahead_of(body);
        let is_met = |other: &&RigidBody| filter.admits(other) && !(other.properties().one_way && walker.drops());
        for other in state.bodies.near(Rect::around(origin, half)).filter(is_met) {
            let turn = back.rotate(rotation_of(other.pose.angle));
            let offset = back.rotate(Vec2::from(other.pose.position) - origin);
            let near = other.form.contour().segments_in(Aabb::from_half_extents(other.pose.anchor_at(origin), half));
            let solid = near.filter(|segment| !other.properties().one_way || segment.normal.y < -0.7);
            faces.extend(solid.map(|segment| (segment.moved(turn, offset), Some(other))));
        }
        Self { state, body, walker, rotation, shift: Vec2::ZERO, faces }
    }

    /// A point of its own frame in the world.
    pub(super) fn in_world(&self, point: Vec2) -> Vec2 {
        Vec2::from(self.body.pose.position) + self.rotation.rotate(point)
    }

    /// A direction of the world in its own frame.
    pub(super) fn in_frame(&self, vector: Vec2) -> Vec2 {
        Vec2::new(self.rotation.dot(vector), self.rotation.perp_dot(vector))
    }

    /// Each place where a contour stops it on a way along one of its axes.
    fn hard_stops(&self, offset: Vec2, way: Vec2) -> Vec<Stop> {
        let (middle, half) = self.body.form.turned_box(Vec2::X);
        let inset = (half - way.normalize_or_zero().perp().abs() * CLEARANCE).max(Vec2::ZERO);
        let placed = |end: Vec2| end.clamp(middle - inset, middle + inset) + self.shift + offset;
        let all = self.body.form.contour().segments_in(Aabb::from_half_extents(middle, half + 1.0));
        let mut stops = Vec::new();
        for own in all.filter(|own| own.normal.dot(way) > 0.0).map(|own| Segment { ends: own.ends.map(placed), ..*own })
        {
            for (face, body) in self.faces.iter().filter(|(face, _)| face.normal.dot(way) < 0.0) {
                let stop = |fraction: f32, normal: Vec2, point: Vec2| Stop {
                    fraction,
                    normal,
                    point,
                    body: body.map(|body| body.id),
                    is_grain: false,
                };
                for end in 0..2 {
                    let corner = own.ends[end];
                    stops.extend(
                        reaches(corner, way, face).map(|fraction| stop(fraction, face.normal, corner + way * fraction)),
                    );
                    let is_tip = [face.ends[1 - end] - face.ends[end], face.onward(end)]
                        .iter()
                        .all(|on| on.dot(own.normal) >= -1e-4);
                    let fraction = reaches(face.ends[end], -way, &own).filter(|_| is_tip);
                    stops.extend(fraction.map(|fraction| stop(fraction, -own.normal, face.ends[end])));
                }
            }
        }
        stops
    }

    /// Where resting grains stop a box, which is given from the middle of its own.
    fn grain_stop(&self, offset: Vec2, half: Vec2, way: Vec2) -> Option<Stop> {
        let centre = self.body.form.turned_box(Vec2::X).0 + self.shift + offset;
        let shape = Shape::centred(self.in_world(centre), 2.0 * half);
        let area = Rect::around(shape.centre.into(), Vec2::splat(half.length() + way.length() + 1.0));
        let filter = Filter::ahead_of(self.body).with_ground(false).with_groups(0);
        self.state.grid.may_have_particles(area).then_some(())?;
        let hit = self.state.cast_turned(shape, self.rotation, self.rotation.rotate(way), &filter)?;
        let normal = self.in_frame(hit.normal.into());
        let is_grain = self.state.materials.table[usize::from(hit.material.0)].phase.is_grain();
        is_grain.then_some(Stop {
            fraction: hit.fraction,
            normal,
            point: centre + way * hit.fraction,
            body: None,
            is_grain,
        })
    }

    /// The first thing in its way, once it is moved by `offset`.
    pub(super) fn cast(&self, offset: Vec2, way: Vec2) -> Option<Stop> {
        let grains = self.grain_stop(offset, self.body.form.turned_box(Vec2::X).1, way);
        // Of two that tie, the one that faces it squarely counts.
        let rank = |stop: &Stop| stop.fraction * way.length() + CLEARANCE * stop.normal.dot(way.normalize_or_zero());
        self.hard_stops(offset, way).into_iter().chain(grains).min_by(|a, b| rank(a).total_cmp(&rank(b)))
    }

    /// How far it gets.
    pub(super) fn free(&self, offset: Vec2, way: Vec2) -> Vec2 {
        way * self.cast(offset, way).map_or(1.0, |stop| stop.fraction)
    }

    /// How far it gets through grains.
    pub(super) fn free_in_grains(&self, way: Vec2) -> Vec2 {
        way * self.hard_stops(Vec2::ZERO, way).iter().fold(1.0, |least, stop| stop.fraction.min(least))
    }

    pub(super) fn can_stand_on(&self, stop: &Stop) -> bool {
        stop.is_grain || self.walker.can_stand(-stop.normal.y)
    }

    /// What it stands on. Two slopes that are too steep alone bear it between them.
    pub(super) fn ground(&self) -> Option<Stop> {
        let half = self.body.form.turned_box(Vec2::X).1;
        let sole = Vec2::new(half.x, 0.1);
        let stops = self.hard_stops(Vec2::ZERO, Vec2::Y * SOLE[1]);
        let level =
            stops.iter().filter(|stop| self.can_stand_on(stop)).min_by(|a, b| a.fraction.total_cmp(&b.fraction));
        let is_between = [-1.0, 1.0].into_iter().all(|side| stops.iter().any(|stop| stop.normal.x * side > 0.0));
        let grains = || self.grain_stop(Vec2::Y * (half.y - sole.y - SOLE[0]), sole, Vec2::Y * (SOLE[0] + SOLE[1]));
        level.or(stops.first().filter(|_| is_between)).copied().or_else(grains)
    }

    /// Whether resting grains have flowed round its legs.
    pub(super) fn is_in_bed(&self) -> bool {
        let (middle, half) = self.body.form.turned_box(Vec2::X);
        let is_bed = |side: f32| {
            let shin = middle + self.shift + Vec2::new(side * (half.x - SOLE[0]).max(0.0), half.y - SOLE[0]);
            let cell = self.state.grid.cell(cell_at(self.in_world(shin)));
            cell.phase().is_grain() && cell.is_grounded()
        };
        [-1.0, 0.0, 1.0].into_iter().any(is_bed)
    }

    /// That of the surface under its feet.
    pub(super) fn velocity_of(&self, ground: Option<Stop>) -> Vec2 {
        let under = |stop: Stop| {
            let body = self.state.bodies.find(stop.body?).ok()?;
            let velocity = body.pose.velocity_at(self.in_world(stop.point) - Vec2::from(body.pose.position));
            Some(self.in_frame(velocity) * (1.0 - body.stall) + stop.normal.perp() * body.properties().belt_speed)
        };
        ground.and_then(under).unwrap_or_default()
    }
}

/// The share of its way at which a point reaches the front of a face.
fn reaches(point: Vec2, way: Vec2, face: &Segment) -> Option<f32> {
    let closing = -way.dot(face.normal);
    let fraction = (point - face.ends[0]).dot(face.normal) / closing;
    let place = (point + way * fraction - face.ends[0]).dot(face.along());
    let is_near = fraction <= 1.0 && fraction * way.length() > -SKIN;
    (closing > 1e-6 && is_near && (-1e-3..=face.length() + 1e-3).contains(&place)).then_some(fraction.max(0.0))
}
