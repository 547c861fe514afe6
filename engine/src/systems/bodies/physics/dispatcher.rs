//! Hands our contacts to rapier, in the place of its own narrow phase.

use std::collections::HashMap;

use glam::Vec2;
use rapier2d::parry::query::details::NormalConstraints;
use rapier2d::parry::query::{
    self, ContactManifoldsWorkspace, NonlinearRigidMotion, PersistentQueryDispatcher, QueryDispatcher, TrackedContact,
    Unsupported,
};
use rapier2d::parry::shape::PackedFeatureId;
use rapier2d::prelude::{
    ContactData, ContactManifold, ContactManifoldData, ContactModificationContext, PhysicsHooks, Pose as Frame, Shape,
    SharedShape,
};

use super::contact::Contact;

/// Rapier names no collider when it asks, so each is known by where its shape lies.
#[derive(Default)]
pub(super) struct ContactDispatcher(HashMap<[usize; 2], Vec<ContactManifold>>);

fn address(shape: &dyn Shape) -> usize {
    std::ptr::from_ref(shape).addr()
}

pub(super) fn manifold_of(contact: &Contact, frames: [Frame; 2]) -> ContactManifold {
    let local = |side: usize, vector: Vec2| frames[side].rotation.inverse() * vector;
    let mut manifold = ContactManifold::new();
    [manifold.subshape1, manifold.subshape2] = [contact.friction, contact.belt].map(f32::to_bits);
    manifold.local_n1 = local(0, contact.normal);
    manifold.local_n2 = local(1, -contact.normal);
    manifold.points.extend(contact.points.map(|point| {
        let unknown = PackedFeatureId::UNKNOWN;
        let [a, b] = [0, 1].map(|side| local(side, point.arms[side]));
        let mut tracked: TrackedContact<ContactData> = TrackedContact::new(a, b, unknown, unknown, point.gap);
        [tracked.data.warmstart_impulse, tracked.data.warmstart_tangent_impulse[0]] = point.impulse;
        tracked
    }));
    manifold
}

/// Gives each manifold its own friction and belt, which ride in the place of the subshapes' numbers.
pub(super) struct Surfaces;

impl PhysicsHooks for Surfaces {
    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        if let Some(own) = context.rigid_mut() {
            *own.friction = f32::from_bits(own.manifold.subshape1);
            let belt = own.normal.perp() * f32::from_bits(own.manifold.subshape2);
            own.solver_contacts.iter_mut().for_each(|contact| contact.tangent_velocity = belt);
        }
    }
}

impl ContactDispatcher {
    pub(super) fn insert(&mut self, shapes: [&SharedShape; 2], manifolds: Vec<ContactManifold>) {
        self.0.insert(shapes.map(|shape| address(&**shape)), manifolds);
    }
}

macro_rules! unsupported {
    ($($name:ident($($argument:ty),*) -> $result:ty;)*) => {$(
        fn $name(&self, $(_: $argument),*) -> Result<$result, Unsupported> {
            Err(Unsupported)
        }
    )*};
}

impl PersistentQueryDispatcher<ContactManifoldData, ContactData> for ContactDispatcher {
    fn contact_manifolds(
        &self,
        _: &Frame,
        first: &dyn Shape,
        second: &dyn Shape,
        _: f32,
        manifolds: &mut Vec<ContactManifold>,
        _: &mut Option<ContactManifoldsWorkspace>,
    ) -> Result<(), Unsupported> {
        let [first, second] = [address(first), address(second)];
        if let Some(known) = self.0.get(&[first, second]) {
            manifolds.clone_from(known);
        } else if let Some(known) = self.0.get(&[second, first]) {
            manifolds.clone_from(known);
            for manifold in manifolds {
                std::mem::swap(&mut manifold.local_n1, &mut manifold.local_n2);
                manifold.points.iter_mut().for_each(|point| std::mem::swap(&mut point.local_p1, &mut point.local_p2));
            }
        }
        Ok(())
    }

    unsupported! {
        contact_manifold_convex_convex(
            &Frame, &dyn Shape, &dyn Shape, Option<&dyn NormalConstraints>, Option<&dyn NormalConstraints>, f32,
            &mut ContactManifold
        ) -> ();
    }
}

impl QueryDispatcher for ContactDispatcher {
    unsupported! {
        intersection_test(&Frame, &dyn Shape, &dyn Shape) -> query::ShapeIntersection;
        distance(&Frame, &dyn Shape, &dyn Shape) -> query::ShapeDistance;
        contact(&Frame, &dyn Shape, &dyn Shape, f32) -> Option<query::Contact>;
        closest_points(&Frame, &dyn Shape, &dyn Shape, f32) -> query::ClosestPoints;
        cast_shapes(&Frame, Vec2, &dyn Shape, &dyn Shape, query::ShapeCastOptions) -> Option<query::ShapeCastHit>;
        cast_shapes_nonlinear(&NonlinearRigidMotion, &dyn Shape, &NonlinearRigidMotion, &dyn Shape, f32, f32, bool)
            -> Option<query::ShapeCastHit>;
    }
}
