//! What has happened in a step.

use siltwater::{BodyId, Contact, Event, EventKind, JointId, MaterialId};

use crate::guard::{borrow, borrow_mut, guard, list_sized, number_of, out};
use crate::ids::SILT_NO_ID;
use crate::world::SiltWorld;

/// A body has gone under.
pub const SILT_EVENT_SUBMERGED: u32 = 0;
/// A body has come up.
pub const SILT_EVENT_SURFACED: u32 = 1;
/// A body has begun to touch another, or terrain.
pub const SILT_EVENT_TOUCHED: u32 = 2;
/// A body has ceased to touch another, or terrain.
pub const SILT_EVENT_PARTED: u32 = 3;
/// A fish has come into liquid.
pub const SILT_EVENT_ENTERED_WATER: u32 = 4;
/// A fish has left it.
pub const SILT_EVENT_LEFT_WATER: u32 = 5;
/// A fish is buried.
pub const SILT_EVENT_BURIED: u32 = 6;
/// A buried fish is free.
pub const SILT_EVENT_FREED: u32 = 7;
/// Matter has been broken into debris.
pub const SILT_EVENT_BROKEN: u32 = 8;
/// A piece has come loose, and is a body now.
pub const SILT_EVENT_DETACHED: u32 = 9;
/// A body that reports blows has hit what it was touching already.
pub const SILT_EVENT_STRUCK: u32 = 10;
/// A joint has broken.
pub const SILT_EVENT_SNAPPED: u32 = 11;
/// Matter has melted, frozen, boiled or condensed.
pub const SILT_EVENT_CHANGED: u32 = 12;
/// Fuel has been used up.
pub const SILT_EVENT_BURNT: u32 = 13;
/// Matter has reacted.
pub const SILT_EVENT_REACTED: u32 = 14;
/// An explosive has gone off.
pub const SILT_EVENT_EXPLODED: u32 = 15;
/// A character, or a body that reports blows, is squeezed with `force`.
pub const SILT_EVENT_CRUSHED: u32 = 16;
/// Falling or flying grains hit such a body.
pub const SILT_EVENT_PELTED: u32 = 17;
/// Grains have closed over such a body.
pub const SILT_EVENT_BODY_BURIED: u32 = 18;
/// It is out of them again.
pub const SILT_EVENT_BODY_FREED: u32 = 19;
/// An `amount` of liquid or grains has come down at a `speed`. It is heard only if `silt_set_event_kinds` asks for it.
pub const SILT_EVENT_LANDED: u32 = 20;
/// A scene's edit has added an `amount` of a material, or removed it if that is negative.
pub const SILT_EVENT_EDITED: u32 = 21;
/// Terrain bears more than its strength, by the factor `amount`, and will soon crack.
pub const SILT_EVENT_CREAKED: u32 = 22;
/// A piece has become terrain again, and its body is gone.
pub const SILT_EVENT_SETTLED: u32 = 23;

/// All about one event. An id or a material that does not apply is SILT_NO_ID. Ignore kinds that you do not know.
#[repr(C)]
pub struct SiltEvent {
    step: u64,
    kind: u32,
    /// How many cells of `material`.
    cells: u32,
    body: u64,
    /// The other body of a contact or a joint, or the body that a piece was part of.
    other: u64,
    fish: u64,
    joint: u64,
    /// What was broken, has become another, has been met, or lands.
    material: u64,
    /// What it has become.
    product: u64,
    has_place: bool,
    has_contact: bool,
    place: [i32; 2],
    contact: SiltContact,
    /// What crushes a body.
    force: f32,
    amount: f32,
    speed: f32,
    /// For a piece that has come loose, bit `n % 64` of word `n / 64` for each material `n` in it.
    materials: [u64; 2],
}

/// Where a body has met something, the way towards that, and what it takes to stop them closing.
#[repr(C)]
#[derive(Default)]
pub struct SiltContact {
    point: [f32; 2],
    normal: [f32; 2],
    impulse: f32,
}

/// Lists the events of the last step or advance: call it as `silt_events`, without `size`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_events_sized(
    world: *const SiltWorld,
    events: *mut SiltEvent,
    capacity: usize,
    count: *mut usize,
    size: usize,
) -> bool {
    guard! { list_sized(borrow(world)?.world.events().iter().map(SiltEvent::from), events, size, capacity, count)?; }
}

/// Chooses the kinds of events that the host hears, with bit `n` for kind `n`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_set_event_kinds(world: *mut SiltWorld, kinds: u64) -> bool {
    guard! {
        let chosen = EventKind::ALL.iter().copied().filter(|&kind| kinds >> kind as u32 & 1 != 0);
        borrow_mut(world)?.world.set_event_kinds(&Vec::from_iter(chosen));
    }
}

/// Gives those bits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_event_kinds(world: *const SiltWorld, kinds: *mut u64) -> bool {
    guard! { out(kinds)?.write(borrow(world)?.world.event_kinds().fold(0, |bits, kind| bits | 1 << kind as u32)); }
}

impl From<&Event> for SiltEvent {
    fn from(event: &Event) -> Self {
        let id = |id: Option<u64>| id.unwrap_or(SILT_NO_ID);
        let material = |material: Option<MaterialId>| id(material.map(|material| material.index().into()));
        let contact = |Contact { point, normal, impulse, .. }: Contact| SiltContact { point, normal, impulse };
        let materials = event.materials().fold(0_u128, |bits, id| bits | 1 << id.index());
        Self {
            step: event.step,
            kind: number_of(EventKind::ALL, event.kind),
            cells: event.cells,
            body: id(event.body.map(BodyId::to_bits)),
            other: id(event.other.map(BodyId::to_bits)),
            fish: id(event.fish.map(|fish| fish.number().into())),
            joint: id(event.joint.map(JointId::to_bits)),
            material: material(event.material),
            product: material(event.product),
            has_place: event.place.is_some(),
            has_contact: event.contact.is_some(),
            place: event.place.unwrap_or_default(),
            contact: event.contact.map(contact).unwrap_or_default(),
            force: event.contact.map_or(0.0, |contact| contact.force),
            amount: event.amount,
            speed: event.speed,
            materials: [materials as u64, (materials >> 64) as u64],
        }
    }
}
