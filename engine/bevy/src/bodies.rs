//! Bodies and characters as components.

use bevy::prelude::*;
use bevy::transform::helper::TransformHelper;
use siltwater::{BodyId, BodyProperties, Buoyancy, Control, Mask, Pose};

use crate::buoyant::Floater;
use crate::step::Pace;
use crate::{Buoyant, Placement, SiltwaterError, Simulation};

/// A rigid body of the world. Its `Transform` is at its centre of mass: the plugin moves that, and you may too.
///
/// The component is removed when the body is gone, as when it has burnt. A change of its `mask`, `density`, `material` or
/// `is_kinematic` makes the body anew, which ends its joints.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform, Velocity)]
pub struct Body {
    /// A pixel for each cell, whatever the transform's scale.
    pub mask: Mask,
    /// Relative to water.
    pub density: f32,
    /// The name of what it is made of. That gives it its density and its colour, and it then burns, melts and breaks.
    pub material: Option<String>,
    /// Whether it keeps its velocity, whatever it meets.
    pub is_kinematic: bool,
    /// On a canvas.
    pub color: [u8; 3],
    /// How liquid lifts it, if not by the world's mode.
    pub buoyancy: Option<Buoyancy>,
    /// How it moves, and what it collides with.
    pub properties: BodyProperties,
}

impl Body {
    /// A dynamic body of density 0.5.
    pub fn new(mask: Mask) -> Self {
        let color = [206, 132, 76];
        Self { mask, density: 0.5, material: None, is_kinematic: false, color, buoyancy: None, properties: default() }
    }

    fn has_matter_of(&self, other: &Self) -> bool {
        self.mask == other.mask && self.density == other.density && self.material == other.material
    }
}

/// Of a [`Body`], in Bevy's units a second. The plugin writes it, and you may too.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Velocity {
    /// Of its centre of mass.
    pub linear: Vec2,
    /// Anticlockwise, in radians a second.
    pub angular: f32,
}

/// Makes a [`Body`] walk, jump and swim by its [`Steering`]. The speeds in it are in cells a step.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
#[require(Steering)]
pub struct Character(pub siltwater::Character);

/// Where a [`Character`] is going.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Steering {
    /// From -1 to 1 along each of its own axes, with y up.
    pub way: Vec2,
    /// While this holds, it jumps whenever it can.
    pub jump: bool,
}

/// An entity's body, with its components as the world last knew them.
pub(crate) struct BodyLink {
    /// None if the world has refused it. It is tried again when a component changes.
    pub(crate) id: Option<BodyId>,
    pub(crate) control: Control,
    /// It is used if the host has the control.
    pub(crate) floater: Floater,
    velocity: Velocity,
    body: Body,
    walker: Option<(Character, Steering)>,
    transform: Transform,
}

impl BodyLink {
    fn add(&self, world: &mut siltwater::World, pose: Pose) -> siltwater::Result<BodyId> {
        let Body { mask, density, material, color, buoyancy, properties, .. } = &self.body;
        let pose = if self.walker.is_some() { Pose { angle: 0.0, ..pose } } else { pose };
        let mut body = siltwater::Body::new(mask.clone(), pose)
            .with_density(*density)
            .with_control(self.control)
            .with_color(*color)
            .with_properties(*properties);
        if let Some(name) = material {
            body = body.with_material(world.materials().id(name)?);
        }
        if let Some(mode) = *buoyancy {
            body = body.with_buoyancy(mode);
        }
        match self.walker {
            Some((character, _)) => world.add_character(body, *character),
            None => world.add_body(body),
        }
    }
}

fn steer(
    world: &mut siltwater::World,
    id: BodyId,
    (character, steering): (Character, Steering),
) -> siltwater::Result<()> {
    world.set_character(id, *character)?;
    world.steer(id, [steering.way.x, -steering.way.y], steering.jump)
}

fn pose_of(global: &GlobalTransform, velocity: Velocity, placement: &Placement, pace: &Pace) -> Pose {
    let axis = global.affine().x_axis;
    Pose {
        position: placement.to_cells(global.translation().truncate()),
        // The platform's own would differ in its last bits.
        angle: libm::atan2f(0.0 - axis.y, axis.x),
        velocity: (placement.vector_to_cells(velocity.linear) / pace.steps_per_second).into(),
        spin: -velocity.angular / pace.steps_per_second,
    }
}

/// It compares values, since in `FixedUpdate` a removal can be missed, and a new world must hear of old entities.
pub(crate) fn prepare(
    mut simulation: ResMut<Simulation>,
    placement: Res<Placement>,
    pace: Res<Pace>,
    entities: Query<(Entity, Ref<Body>, &Transform, &Velocity, Option<(&Character, &Steering)>, Has<Buoyant>)>,
    transforms: TransformHelper,
    mut errors: MessageWriter<SiltwaterError>,
) {
    let Simulation { world, bodies, owners, .. } = &mut *simulation;
    for (_, link) in bodies.extract_if(.., |&entity, _| !entities.contains(entity)) {
        link.id.map(|id| world.remove_body(id));
    }
    for (entity, body, &transform, &velocity, walker, is_buoyant) in entities.iter().sort::<Entity>() {
        let walker = walker.map(|(&character, &steering)| (character, steering));
        let control = match (is_buoyant, body.is_kinematic) {
            (true, _) => Control::Host,
            (false, true) => Control::Kinematic,
            (false, false) => Control::Dynamic,
        };
        let pose = || {
            let global = transforms.compute_global_transform(entity).unwrap_or(transform.into());
            pose_of(&global, velocity, &placement, &pace)
        };
        let mut update = || -> siltwater::Result<()> {
            let mut link = bodies.get_mut(&entity);
            let is_kept = link.as_ref().is_some_and(|link| {
                let has_changed = body.is_changed() || link.transform != transform && transform.is_finite();
                link.control == control
                    && link.walker.is_some() == walker.is_some()
                    && if link.id.is_some() {
                        !body.is_changed() || body.has_matter_of(&link.body)
                    } else {
                        !has_changed
                    }
            });
            let Some(link) = link.take().filter(|_| is_kept) else {
                let fresh = BodyLink {
                    id: None,
                    control,
                    floater: default(),
                    velocity,
                    body: Body::clone(&body),
                    walker,
                    transform,
                };
                bodies.remove(&entity).and_then(|old| old.id).map(|id| world.remove_body(id));
                let link = bodies.entry(entity).or_insert(fresh);
                let id = link.add(world, pose())?;
                link.id = Some(id);
                owners.insert(id, entity);
                return walker.map_or(Ok(()), |walker| steer(world, id, walker));
            };
            let Some((id, now)) = link.id.and_then(|id| Some((id, world.body(id)?.pose()))) else { return Ok(()) };
            if body.is_changed() && link.body != *body {
                link.body = Body::clone(&body);
                world.set_body_color(id, body.color)?;
                world.set_buoyancy(id, body.buoyancy)?;
                world.set_properties(id, body.properties)?;
            }
            if let Some(walker) = walker.filter(|_| link.walker != walker) {
                link.walker = Some(walker);
                steer(world, id, walker)?;
            }
            if link.floater.is_moving || link.transform != transform || link.velocity != velocity {
                link.transform = transform;
                link.velocity = velocity;
                world.set_pose(id, if is_buoyant { link.floater.follow(pose(), now, pace.lag()) } else { pose() })?;
            }
            Ok(())
        };
        if let Err(error) = update() {
            SiltwaterError::of(entity, error).report(&mut errors);
        }
    }
}

pub(crate) fn write_back(
    mut simulation: ResMut<Simulation>,
    placement: Res<Placement>,
    pace: Res<Pace>,
    parents: Query<&ChildOf>,
    mut transforms: ParamSet<(TransformHelper, Query<(&mut Transform, &mut Velocity)>)>,
    mut commands: Commands,
) {
    let Simulation { world, bodies, .. } = &mut *simulation;
    bodies.retain(|&entity, link| {
        let Some(id) = link.id else { return true };
        let Some(pose) = world.body(id).map(|body| body.pose()) else {
            commands.entity(entity).try_remove::<Body>();
            return false;
        };
        if link.control == Control::Host {
            return true;
        }
        let parent =
            parents.get(entity).ok().and_then(|own| transforms.p0().compute_global_transform(own.parent()).ok());
        let mut moved = transforms.p1();
        let Ok((mut transform, mut velocity)) = moved.get_mut(entity) else { return true };
        let position = placement.from_cells(pose.position).extend(0.0);
        let rotation = Quat::from_rotation_z(-pose.angle);
        let (position, rotation) = match parent {
            Some(parent) => {
                (parent.affine().inverse().transform_point3(position), parent.rotation().inverse() * rotation)
            }
            None => (position, rotation),
        };
        link.transform = Transform { translation: position.with_z(transform.translation.z), rotation, ..*transform };
        link.velocity = Velocity {
            linear: placement.vector_from_cells(pose.velocity) * pace.steps_per_second,
            angular: -pose.spin * pace.steps_per_second,
        };
        transform.set_if_neq(link.transform);
        velocity.set_if_neq(link.velocity);
        true
    });
}
