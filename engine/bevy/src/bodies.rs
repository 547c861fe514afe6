//! Bodies and characters as components.

use bevy::prelude::*;
use bevy::transform::helper::TransformHelper;
use siltwater::{BodyId, BodyProperties, Buoyancy, Control, Mask, Pose};

use crate::buoyant::Floater;
use crate::step::Pace;
use crate::{Buoyant, Placement, SiltwaterError, Simulation};

/// A rigid body of the world. Its `Transform` is at its centre of mass: the plugin moves that, and you may too. A parent
/// that moves does not take it along.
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
    /// None once the body is gone.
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

/// What an entity asks of its body.
struct Wanted<'a> {
    body: Ref<'a, Body>,
    control: Control,
    walker: Option<(Character, Steering)>,
    transform: Transform,
    velocity: Velocity,
    parent: GlobalTransform,
}

impl Wanted<'_> {
    fn pose(&self, placement: &Placement, pace: &Pace) -> Pose {
        // A scale that flips a sprite does not turn it. The platform's own arc tangent would differ in its last bits.
        let rotation = self.parent.rotation() * self.transform.rotation;
        Pose {
            position: placement.to_cells(self.parent.transform_point(self.transform.translation).truncate()),
            angle: 2.0 * libm::atan2f(0.0 - rotation.z, rotation.w),
            velocity: (placement.vector_to_cells(self.velocity.linear) / pace.steps_per_second).into(),
            spin: -self.velocity.angular / pace.steps_per_second,
        }
    }

    /// With no body yet.
    fn link(&self) -> BodyLink {
        let &Self { control, walker, transform, velocity, .. } = self;
        BodyLink { id: None, control, floater: default(), velocity, body: Body::clone(&self.body), walker, transform }
    }

    fn fits(&self, link: &BodyLink) -> bool {
        link.control == self.control
            && link.walker.is_some() == self.walker.is_some()
            && (!self.body.is_changed() || self.body.has_matter_of(&link.body))
    }

    /// Gives the world what has changed.
    fn update(
        &self,
        link: &mut BodyLink,
        world: &mut siltwater::World,
        placement: &Placement,
        pace: &Pace,
    ) -> siltwater::Result<()> {
        let Some((id, now)) = link.id.and_then(|id| Some((id, world.body(id)?.pose()))) else { return Ok(()) };
        if link.floater.is_moving || link.transform != self.transform || link.velocity != self.velocity {
            link.transform = self.transform;
            link.velocity = self.velocity;
            let pose = self.pose(placement, pace);
            world.set_pose(
                id,
                if self.control == Control::Host { link.floater.follow(pose, now, pace.lag()) } else { pose },
            )?;
        }
        if self.body.is_changed() && link.body != *self.body {
            link.body = Body::clone(&self.body);
            world.set_body_color(id, self.body.color)?;
            world.set_buoyancy(id, self.body.buoyancy)?;
            world.set_properties(id, self.body.properties)?;
        }
        if let Some(walker) = self.walker.filter(|_| link.walker != self.walker) {
            link.walker = Some(walker);
            steer(world, id, walker)?;
        }
        Ok(())
    }
}

/// Whether any entity has a body, or has just had one.
pub(crate) fn has_any(simulation: Option<Res<Simulation>>, entities: Query<(), With<Body>>) -> bool {
    let has_links = |own: Res<Simulation>| own.bodies.len() + own.adopted.len() + own.refusals.len() > 0;
    !entities.is_empty() || simulation.is_some_and(has_links)
}

/// It compares values, since in `FixedUpdate` a removal can be missed, and a new world must hear of old entities.
pub(crate) fn prepare(
    mut simulation: ResMut<Simulation>,
    placement: Res<Placement>,
    pace: Res<Pace>,
    entities: Query<(
        Entity,
        Ref<Body>,
        &Transform,
        &Velocity,
        Option<(&Character, &Steering)>,
        Has<Buoyant>,
        Option<&ChildOf>,
    )>,
    transforms: TransformHelper,
    mut errors: MessageWriter<SiltwaterError>,
) {
    let Simulation { world, bodies, owners, adopted, refusals, .. } = &mut *simulation;
    // After a rewind, a new body may get the id of one that is gone.
    bodies.values_mut().for_each(|link| link.id = link.id.filter(|&id| world.body(id).is_some()));
    for (_, link) in bodies.extract_if(.., |&entity, _| !entities.contains(entity)) {
        link.id.map(|id| world.remove_body(id));
    }
    let told = std::mem::take(refusals);
    for (entity, body, &transform, &velocity, walker, is_buoyant, child_of) in entities.iter().sort::<Entity>() {
        let walker = walker.map(|(&character, &steering)| (character, steering));
        let control = match (is_buoyant, body.is_kinematic) {
            (true, _) => Control::Host,
            (false, true) => Control::Kinematic,
            (false, false) => Control::Dynamic,
        };
        let parent =
            child_of.and_then(|own| transforms.compute_global_transform(own.parent()).ok()).unwrap_or_default();
        let wanted = Wanted { body, control, walker, transform, velocity, parent };
        let heir = adopted.remove(&entity);
        let mut update = || {
            if let Some(link) = bodies.get_mut(&entity).filter(|link| heir.is_none() && wanted.fits(link)) {
                return wanted.update(link, world, &placement, &pace);
            }
            bodies
                .remove(&entity)
                .and_then(|old| old.id)
                .filter(|&id| Some(id) != heir)
                .map(|id| world.remove_body(id));
            let link = wanted.link();
            let id = heir.map_or_else(|| link.add(world, wanted.pose(&placement, &pace)), Ok)?;
            bodies.insert(entity, BodyLink { id: Some(id), ..link });
            owners.insert(id, entity);
            walker.map_or(Ok(()), |walker| steer(world, id, walker))
        };
        if let Err(error) = update() {
            if told.get(&entity) != Some(&error) {
                SiltwaterError::of(entity, &error).report(&mut errors);
            }
            refusals.insert(entity, error);
        }
    }
    adopted.clear();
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
        let Some(pose) = link.id.and_then(|id| world.body(id)).map(|body| body.pose()) else {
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
