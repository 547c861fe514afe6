//! What has happened in a step.

use siltwater::{BodyId, Event, EventKind, JointId};

use crate::bodies::SILT_NO_ID;
use crate::guard::{borrow, guard, list, number_of, out};
use crate::world::SiltWorld;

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
        let place = event.place.ok_or("this event has no place")?;
        let x = out(x)?;
        let y = out(y)?;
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
