//! The world, and which entity each of its bodies and emitters belongs to.

use std::collections::{BTreeMap, HashMap};

use bevy::prelude::*;
use siltwater::{BodyId, EmitterId};

use crate::SiltwaterError;
use crate::bodies::BodyLink;
use crate::emitters::EmitterLink;

/// The world that the plugin steps. It dereferences to [`siltwater::World`], whose units are cells and steps.
///
/// Insert one, or let [`CurrentLevel`](crate::CurrentLevel) do that. When it is replaced, all entities join the new one.
#[derive(Resource, Deref, DerefMut)]
pub struct Simulation {
    #[deref]
    pub(crate) world: siltwater::World,
    /// Ordered, so that a run repeats.
    pub(crate) bodies: BTreeMap<Entity, BodyLink>,
    pub(crate) emitters: BTreeMap<Entity, EmitterLink>,
    /// A body that has gone stays here until its last events have been told.
    pub(crate) owners: HashMap<BodyId, Entity>,
    /// The bodies that entities take over with the next tick.
    pub(crate) adopted: HashMap<Entity, BodyId>,
    /// What was wrong with each entity in the last tick. It is tried again in each, and told once.
    pub(crate) refusals: HashMap<Entity, siltwater::Error>,
    pub(crate) has_helpers: bool,
}

impl Simulation {
    /// Takes a world over. Unless that has threads already, it steps on the compute task pool.
    pub fn new(world: siltwater::World) -> Self {
        let has_helpers = world.threads() > 1;
        Self {
            world,
            bodies: default(),
            emitters: default(),
            owners: default(),
            adopted: default(),
            refusals: default(),
            has_helpers,
        }
    }

    /// The body of an entity, for the world's own calls: impulses, joints, casts.
    pub fn body_of(&self, entity: Entity) -> Result<BodyId, SiltwaterError> {
        let id = self.bodies.get(&entity).and_then(|link| link.id).filter(|&id| self.world.body(id).is_some());
        id.ok_or_else(|| {
            SiltwaterError::of(entity, "it has no body: it is gone, was refused, or joins with the next tick")
        })
    }

    /// With the next tick, an entity's [`Body`](crate::Body) stands for one that the world has already, and adds no other. It
    /// serves for the bodies of a scene, and for those of a snapshot, which a `tag` can tell apart.
    pub fn adopt(&mut self, entity: Entity, body: BodyId) {
        self.adopted.insert(entity, body);
    }

    /// As [`Simulation::adopt`], for an entity's [`Emitter`](crate::Emitter). It gives that emitter its own place and rate.
    pub fn adopt_emitter(&mut self, entity: Entity, emitter: EmitterId) {
        let earlier = self.emitters.insert(entity, EmitterLink::to(emitter)).and_then(|link| link.id);
        earlier.filter(|&id| id != emitter).map(|id| self.world.remove_emitter(id));
    }

    /// The emitter of an entity.
    pub fn emitter_of(&self, entity: Entity) -> Result<EmitterId, SiltwaterError> {
        let id = self.emitters.get(&entity).and_then(|link| link.id);
        id.ok_or_else(|| {
            SiltwaterError::of(entity, "it has no emitter: it is gone, was refused, or joins with the next tick")
        })
    }

    /// The entity of a body. Those of a scene, and pieces that break off, have none.
    pub fn entity_of(&self, body: BodyId) -> Option<Entity> {
        self.owners.get(&body).copied()
    }
}
