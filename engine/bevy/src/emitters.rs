//! Sources and drains as components.

use bevy::prelude::*;
use bevy::transform::helper::TransformHelper;
use siltwater::{EmitterId, Shape};

use crate::step::Pace;
use crate::{Placement, SiltwaterError, Simulation};

/// A source or a drain around its `Transform`. As the child of a body it goes with that.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform)]
pub struct Emitter {
    /// The name of what it adds. A drain without one takes all that moves.
    pub material: Option<String>,
    /// Whether it removes matter.
    pub is_drain: bool,
    /// Of its upright rectangle, in cells.
    pub size: Vec2,
    /// The most cells that it adds or removes in a second. A drain without a rate has no limit.
    pub rate: Option<f32>,
    /// Of what it adds, in Bevy's units a second. It turns with the transform.
    pub velocity: Option<Vec2>,
    /// Of what it adds, in degrees.
    pub temperature: Option<f32>,
}

impl Emitter {
    /// Adds `rate` cells a second.
    pub fn source(material: impl Into<String>, size: Vec2, rate: f32) -> Self {
        Self { material: Some(material.into()), is_drain: false, rate: Some(rate), ..Self::drain(size) }
    }

    /// Removes all that moves.
    pub fn drain(size: Vec2) -> Self {
        Self { material: None, is_drain: true, size, rate: None, velocity: None, temperature: None }
    }

    fn describe(
        &self,
        world: &siltwater::World,
        global: &GlobalTransform,
        placement: &Placement,
        pace: &Pace,
    ) -> siltwater::Result<siltwater::Emitter> {
        let shape = Shape::centred(placement.to_cells(global.translation().truncate()), self.size);
        let material = self.material.as_deref();
        let mut emitter = match material {
            None if self.is_drain => siltwater::Emitter::drain(shape),
            Some(name) if self.is_drain => siltwater::Emitter::drain(shape).with_material(world.materials().id(name)?),
            _ => siltwater::Emitter::source(world.materials().id(material.unwrap_or_default())?, shape, 0.0),
        };
        if let Some(rate) = self.rate {
            emitter = emitter.with_rate(rate / pace.steps_per_second);
        }
        if let Some(velocity) = self.velocity {
            let turned = (global.rotation() * velocity.extend(0.0)).truncate();
            emitter = emitter.with_velocity(placement.vector_to_cells(turned) / pace.steps_per_second);
        }
        Ok(self.temperature.map_or(emitter, |degrees| emitter.with_temperature(degrees)))
    }
}

#[derive(Default)]
pub(crate) struct EmitterLink {
    /// None while the world refuses it.
    pub(crate) id: Option<EmitterId>,
    /// What the world was last given, or why it was refused. Each is given, or told, once.
    last: Option<siltwater::Result<siltwater::Emitter>>,
}

impl EmitterLink {
    pub(crate) fn to(id: EmitterId) -> Self {
        Self { id: Some(id), last: None }
    }
}

/// Whether any entity has an emitter, or has just had one.
pub(crate) fn has_any(simulation: Option<Res<Simulation>>, entities: Query<(), With<Emitter>>) -> bool {
    !entities.is_empty() || simulation.is_some_and(|own| !own.emitters.is_empty())
}

pub(crate) fn prepare(
    mut simulation: ResMut<Simulation>,
    placement: Res<Placement>,
    pace: Res<Pace>,
    entities: Query<(Entity, &Emitter)>,
    transforms: TransformHelper,
    mut errors: MessageWriter<SiltwaterError>,
) {
    let Simulation { world, emitters, .. } = &mut *simulation;
    for (_, link) in emitters.extract_if(.., |&entity, _| !entities.contains(entity)) {
        link.id.map(|id| world.remove_emitter(id));
    }
    for (entity, emitter) in entities.iter().sort::<Entity>() {
        let link = emitters.entry(entity).or_default();
        let global = transforms.compute_global_transform(entity).unwrap_or_default();
        let wanted = emitter.describe(world, &global, &placement, &pace);
        if link.last.as_ref() == Some(&wanted) {
            continue;
        }
        let given = wanted.and_then(|wanted| {
            // An eraser may have taken the old one.
            if link.id.is_none_or(|id| world.set_emitter(id, wanted).is_err()) {
                link.id.take().map(|id| world.remove_emitter(id));
                link.id = Some(world.add_emitter(wanted)?);
            }
            Ok(wanted)
        });
        if let Err(error) = &given {
            link.id.take().map(|id| world.remove_emitter(id));
            if link.last.as_ref() != Some(&given) {
                SiltwaterError::of(entity, error).report(&mut errors);
            }
        }
        link.last = Some(given);
    }
}
