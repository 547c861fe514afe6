//! Bodies, fish and their events.

use siltwater::{Body, BodyId, Buoyancy, Control, Event, EventKind, FishId, JointId, Mask, Pose, School};

use crate::cells::SiltShape;
use crate::guard::{Result, borrow, borrow_mut, choose, guard, list, number_of, out, slice};
use crate::world::SiltWorld;

/// A body that gravity, matter and collisions move.
pub const SILT_CONTROL_DYNAMIC: u32 = 0;
/// A body that keeps its velocity and spin.
pub const SILT_CONTROL_KINEMATIC: u32 = 1;
/// A body that the host moves.
pub const SILT_CONTROL_HOST: u32 = 2;

/// Lift by the pressure on the outline.
pub const SILT_BUOYANCY_PRESSURE: u32 = 0;
/// Lift at a grid of samples.
pub const SILT_BUOYANCY_SAMPLED: u32 = 1;
/// Lift at the centre of mass.
pub const SILT_BUOYANCY_SIMPLE: u32 = 2;
/// No lift and no drag.
pub const SILT_BUOYANCY_NONE: u32 = 3;

/// The world's mode, which at first is by pressure.
pub const SILT_BUOYANCY_WORLD: u32 = 4;
/// A body has gone under.
pub const SILT_EVENT_SUBMERGED: u32 = 0;
/// A body has come up.
pub const SILT_EVENT_SURFACED: u32 = 1;
/// A body has begun to touch another, or terrain.
pub const SILT_EVENT_TOUCHED: u32 = 2;
/// It has ceased to.
pub const SILT_EVENT_PARTED: u32 = 3;
/// A fish has come into liquid.
pub const SILT_EVENT_ENTERED_WATER: u32 = 4;
/// A fish has left it.
pub const SILT_EVENT_LEFT_WATER: u32 = 5;
/// A fish is buried.
pub const SILT_EVENT_BURIED: u32 = 6;
/// A buried fish is free.
pub const SILT_EVENT_FREED: u32 = 7;
/// Matter has been broken into debris. The subject is its material, and the other is how many cells.
pub const SILT_EVENT_BROKEN: u32 = 8;
/// A piece has come loose, and is a body now. The other is the body that it was part of, if any.
pub const SILT_EVENT_DETACHED: u32 = 9;
/// A body that reports blows has hit what it was touching already.
pub const SILT_EVENT_STRUCK: u32 = 10;
/// A joint has broken. The subject is the joint.
pub const SILT_EVENT_SNAPPED: u32 = 11;
/// Matter has melted, frozen, boiled or condensed. This and the next three name it as SILT_EVENT_BROKEN does.
pub const SILT_EVENT_CHANGED: u32 = 12;
/// Fuel has been used up.
pub const SILT_EVENT_BURNT: u32 = 13;
/// Matter has reacted.
pub const SILT_EVENT_REACTED: u32 = 14;
/// An explosive has gone off.
pub const SILT_EVENT_EXPLODED: u32 = 15;

/// Stands for no body, or for terrain.
pub const SILT_NO_ID: u64 = 0xFFFF_FFFF_FFFF_FFFF;

/// A body's centre of mass, its angle in radians, and their rates in a step.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SiltPose {
    position: [f32; 2],
    angle: f32,
    velocity: [f32; 2],
    spin: f32,
}

/// A body. A host that moves it adds (force + drag) / mass and gravity to its velocity in each step.
#[repr(C)]
pub struct SiltBody {
    pose: SiltPose,
    mass: f32,
    inertia: f32,
    submerged_fraction: f32,
    force: [f32; 2],
    torque: f32,
    drag: [f32; 2],
    drag_torque: f32,
}

/// All fish, as arrays of `count` that last until the world next changes.
#[repr(C)]
pub struct SiltFish {
    count: usize,
    id: *const u32,
    x: *const f32,
    y: *const f32,
    heading_x: *const f32,
    heading_y: *const f32,
    radius: *const f32,
}

/// What happened to a body, a fish or terrain. Ignore kinds that you do not know.
#[repr(C)]
pub struct SiltEvent {
    step: u64,
    kind: u32,
    subject: u64,
    other: u64,
}

/// Where a body has met something, the way towards that, and what it takes to stop them closing.
#[repr(C)]
pub struct SiltContact {
    point: [f32; 2],
    normal: [f32; 2],
    impulse: f32,
}

impl From<SiltPose> for Pose {
    fn from(SiltPose { position, angle, velocity, spin }: SiltPose) -> Self {
        Self { position, angle, velocity, spin }
    }
}

impl From<Pose> for SiltPose {
    fn from(Pose { position, angle, velocity, spin }: Pose) -> Self {
        Self { position, angle, velocity, spin }
    }
}

pub(crate) const MODES: [Buoyancy; 4] = [Buoyancy::Pressure, Buoyancy::Sampled, Buoyancy::Simple, Buoyancy::None];

fn mode_of(number: u32) -> Result<Option<Buoyancy>> {
    (number != SILT_BUOYANCY_WORLD).then(|| choose("mode", &MODES, number)).transpose()
}

/// Adds a body from a mask of width * height bytes, in which zero is empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_add_body(
    world: *mut SiltWorld,
    mask: *const u8,
    width: u32,
    height: u32,
    pose: SiltPose,
    density: f32,
    control: u32,
    buoyancy: u32,
    id: *mut u64,
) -> bool {
    guard! {
        Mask::rect(width, height)?;
        let pixels = slice(mask, (width * height) as usize)?;
        let body = Body::new(Mask::from_fn([width, height], |[x, y]| pixels[(y * width + x) as usize] != 0)?, pose.into())
            .with_density(density)
            .with_control(choose("control", &[Control::Dynamic, Control::Kinematic, Control::Host], control)?);
        let body = mode_of(buoyancy)?.into_iter().fold(body, Body::with_buoyancy);
        out(id)?.write(borrow_mut(world)?.world.add_body(body)?.to_bits());
    }
}

/// Reads a body. A scene's bodies have the ids 0, 1, 2 and so on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_body(world: *const SiltWorld, id: u64, body: *mut SiltBody) -> bool {
    guard! {
        let view = borrow(world)?.world.body(BodyId::from_bits(id)).ok_or("the body is gone")?;
        let siltwater::BuoyancyState { submerged_fraction, force, torque, drag, drag_torque, .. } = view.buoyancy();
        let (pose, mass, inertia) = (view.pose().into(), view.mass(), view.inertia());
        out(body)?.write(SiltBody { pose, mass, inertia, submerged_fraction, force, torque, drag, drag_torque });
    }
}

/// Moves a body, or changes its motion.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_set_pose(world: *mut SiltWorld, id: u64, pose: SiltPose) -> bool {
    guard! { borrow_mut(world)?.world.set_pose(BodyId::from_bits(id), pose.into())?; }
}

/// Changes how liquid lifts a body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_set_buoyancy(world: *mut SiltWorld, id: u64, buoyancy: u32) -> bool {
    guard! { borrow_mut(world)?.world.set_buoyancy(BodyId::from_bits(id), mode_of(buoyancy)?)?; }
}

/// Changes how liquid lifts the bodies that have no mode of their own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_set_world_buoyancy(world: *mut SiltWorld, buoyancy: u32) -> bool {
    guard! {
        let world = &mut borrow_mut(world)?.world;
        let mut settings = world.buoyancy_settings();
        settings.mode = mode_of(buoyancy)?.unwrap_or(settings.mode);
        world.set_buoyancy_settings(settings)?;
    }
}

/// Cuts an area out of a body. Gives the number of parts left, and the ids of the first `capacity`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_carve_body(
    world: *mut SiltWorld,
    id: u64,
    shape: SiltShape,
    parts: *mut u64,
    capacity: usize,
    count: *mut usize,
) -> bool {
    guard! {
        // A null pointer must fail before the body is cut.
        _ = (out(count)?, out(parts)?);
        let left = borrow_mut(world)?.world.carve_body(BodyId::from_bits(id), shape.shape()?)?;
        list(left.into_iter().map(BodyId::to_bits), parts, capacity, count)?;
    }
}

/// Removes a body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_remove_body(world: *mut SiltWorld, id: u64) -> bool {
    guard! { borrow_mut(world)?.world.remove_body(BodyId::from_bits(id)).then_some(()).ok_or("the body is gone")?; }
}

/// Scatters fish over an area. `school` is one of the scene's, or the next number for a new one with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_add_fish(
    world: *mut SiltWorld,
    school: u32,
    count: u32,
    shape: SiltShape,
    least_radius: f32,
    greatest_radius: f32,
) -> bool {
    guard! {
        let world = &mut borrow_mut(world)?.world;
        let (count, area, radii) = (count as usize, shape.shape()?, [least_radius, greatest_radius]);
        if school as usize == world.schools().count() {
            world.scatter_school(School::default(), count, area, radii)?;
        } else {
            let school = choose("school", &Vec::from_iter(world.schools().map(|school| school.0)), school)?;
            world.scatter_fish(school, count, area, radii)?;
        }
    }
}

/// Borrows all fish. Their order changes in each step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_fish(world: *const SiltWorld, fish: *mut SiltFish) -> bool {
    guard! {
        let view = borrow(world)?.world.fish();
        let ([x, y], [heading_x, heading_y]) = (view.positions().map(<[f32]>::as_ptr), view.headings().map(<[f32]>::as_ptr));
        let (id, radius) = (view.numbers().as_ptr(), view.radii().as_ptr());
        out(fish)?.write(SiltFish { count: view.numbers().len(), id, x, y, heading_x, heading_y, radius });
    }
}

/// Removes a fish.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_remove_fish(world: *mut SiltWorld, id: u32) -> bool {
    guard! { borrow_mut(world)?.world.remove_fish(FishId::from_number(id)).then_some(()).ok_or("the fish is gone")?; }
}

/// Gives the number of events of the last step or advance, and the first `capacity` of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_events(
    world: *const SiltWorld,
    events: *mut SiltEvent,
    capacity: usize,
    count: *mut usize,
) -> bool {
    guard! { list(borrow(world)?.world.events().iter().map(SiltEvent::from), events, capacity, count)?; }
}

impl From<&Event> for SiltEvent {
    fn from(event: &Event) -> Self {
        use EventKind::*;
        let kinds = [
            Submerged,
            Surfaced,
            Touched,
            Parted,
            EnteredWater,
            LeftWater,
            Buried,
            Freed,
            Broken,
            Detached,
            Struck,
            Snapped,
            Changed,
            Burnt,
            Reacted,
            Exploded,
        ];
        let subject = event
            .joint
            .map(JointId::to_bits)
            .or(event.body.map(BodyId::to_bits))
            .or(event.fish.map(|fish| fish.number().into()));
        let broken = event.material.map(|material| [material.index().into(), event.cells.into()]);
        let [subject, other] =
            broken.unwrap_or([subject, event.other.map(BodyId::to_bits)].map(|id| id.unwrap_or(SILT_NO_ID)));
        Self { step: event.step, kind: number_of(&kinds, event.kind), subject, other }
    }
}

/// The cell at which one of those events happened. It fails for a kind that has no place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_event_place(world: *const SiltWorld, nth: usize, x: *mut i32, y: *mut i32) -> bool {
    guard! {
        let event = borrow(world)?.world.events().get(nth).ok_or_else(|| format!("there is no event number {nth}"))?;
        let (place, x, y) = (event.place.ok_or("this event has no place")?, out(x)?, out(y)?);
        x.write(place[0]);
        y.write(place[1]);
    }
}

/// What the matter of one of those events has become. It fails for a kind in which none has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_event_product(world: *const SiltWorld, nth: usize, material: *mut u32) -> bool {
    guard! {
        let event = borrow(world)?.world.events().get(nth).ok_or_else(|| format!("there is no event number {nth}"))?;
        out(material)?.write(event.product.ok_or("this event has no product")?.index().into());
    }
}

/// The contact of one of those events. It fails for a kind that has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_event_contact(world: *const SiltWorld, nth: usize, contact: *mut SiltContact) -> bool {
    guard! {
        let event = borrow(world)?.world.events().get(nth).ok_or_else(|| format!("there is no event number {nth}"))?;
        let siltwater::Contact { point, normal, impulse, .. } = event.contact.ok_or("this event has no contact")?;
        out(contact)?.write(SiltContact { point, normal, impulse });
    }
}
