//! What happened to bodies, fish and matter in a step.

use siltwater_kernels::cell::material::MaterialSet;

use super::ids::{BodyId, FishId, JointId};
use super::materials::MaterialId;

macro_rules! event_kinds {
    ($($(#[$doc:meta])* $kind:ident $name:literal;)*) => {
        /// The kinds of [`Event`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum EventKind {
            $($(#[$doc])* $kind,)*
        }

        impl EventKind {
            /// Every kind. Its place in this list is its number in C, so new ones go at the end.
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            /// Its name in reports, in scenes and in JavaScript.
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }
        }
    };
}

event_kinds! {
    /// Enough of a body's outline has gone under.
    Submerged "submerged";
    /// Enough of it has come out again.
    Surfaced "surfaced";
    /// A body has begun to touch another, or terrain. `material` is what it has met, if that is matter.
    Touched "touched";
    /// It has ceased to.
    Parted "parted";
    /// A fish has come into liquid.
    EnteredWater "entered_water";
    /// A fish is in the air, or stranded.
    LeftWater "left_water";
    /// A fish is inside a solid or a body, with no way out nearby.
    Buried "buried";
    /// A buried fish is free again.
    Freed "freed";
    /// Some cells of terrain, or pixels of a body made of matter, have been broken into debris.
    Broken "broken";
    /// A piece has come loose, and is a body now. It tells its `cells`, their commonest `material`, and all its
    /// [materials](Event::materials). `other` is the body that it was part of, if any.
    Detached "detached";
    /// A body that [reports blows](crate::BodyProperties::reports_blows) has hit what it was touching already, as when
    /// it slides into a wall.
    Struck "struck";
    /// A joint has had to bear more than its [strength](crate::Joint::with_strength), and is gone.
    Snapped "snapped";
    /// Some cells have melted, frozen, boiled or condensed. This and the next two sum up a chunk over a few steps.
    Changed "changed";
    /// Some cells of fuel have been used up.
    Burnt "burnt";
    /// Some pairs have reacted. `material` and `product` are the first of the reaction's two.
    Reacted "reacted";
    /// Some cells of an explosive have gone off.
    Exploded "exploded";
    /// A character, or a body that [reports blows](crate::BodyProperties::reports_blows), is squeezed from opposite sides by
    /// five times its weight or more. It comes again whenever the [force](Contact::force) has doubled.
    Crushed "crushed";
    /// Falling or flying grains hit such a body. It sums up those of one material over four steps.
    Pelted "pelted";
    /// Grains have closed over such a body.
    BodyBuried "body_buried";
    /// It is out of them again.
    BodyFreed "body_freed";
    /// Some `amount` of liquid or grains has come down at a `speed`. It sums up one material in a chunk over a few steps.
    /// The search for it takes time, so it is the one kind that a host must [ask for](crate::World::set_event_kinds).
    Landed "landed";
    /// An edit that a scene has set for this step has added an `amount` of a material, or removed it if that is negative.
    Edited "edited";
    /// Terrain bears more than its strength at a `place`, by the factor `amount`. Unless that is relieved, it soon cracks.
    Creaked "creaked";
    /// A piece has lain so long that its `cells` are terrain again. Its `body` is gone.
    Settled "settled";
}

/// The kinds that a host hears, with a bit for each.
#[derive(Clone, Copy)]
pub(crate) struct Heard(u64);

impl Default for Heard {
    fn default() -> Self {
        Self(!(1 << EventKind::Landed as u32))
    }
}

impl Heard {
    pub(crate) fn of(kinds: &[EventKind]) -> Self {
        Self(kinds.iter().fold(0, |bits, &kind| bits | 1 << kind as u32))
    }

    pub(crate) fn has(self, kind: EventKind) -> bool {
        self.0 >> kind as u32 & 1 != 0
    }
}

/// Where and how hard a body has met another, or terrain.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// On the body's outline, in the world.
    pub point: [f32; 2],
    /// From the body towards the other.
    pub normal: [f32; 2],
    /// What it takes to stop them closing there, with the bounce. It is zero if neither can stop the other.
    pub impulse: f32,
    /// What squeezes a body that is [crushed](EventKind::Crushed). It is zero in any other event.
    pub force: f32,
}

/// Its numbers are finite.
impl Eq for Contact {}

/// Something that happened to a body, a fish or matter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The step in which it did, counted from 1.
    pub step: u64,
    /// What happened.
    pub kind: EventKind,
    /// The body that it happened to.
    pub body: Option<BodyId>,
    /// The other body of a contact or a joint; none for terrain or the world.
    pub other: Option<BodyId>,
    /// The fish that it happened to.
    pub fish: Option<FishId>,
    /// The material that was broken, has become another, has been met, lands or pelts.
    pub material: Option<MaterialId>,
    pub(crate) materials: MaterialSet,
    /// What it has become.
    pub product: Option<MaterialId>,
    /// How many cells of it.
    pub cells: u32,
    /// How much has landed or been edited, in cells.
    pub amount: f32,
    /// The mean speed at which it has landed, in cells a step.
    pub speed: f32,
    /// The middle of what broke it, or a cell of what came loose or changed.
    pub place: Option<[i32; 2]>,
    /// For a touch, a blow, a crush, and grains that pelt.
    pub contact: Option<Contact>,
    /// The joint that has snapped.
    pub joint: Option<JointId>,
}

/// Its numbers are finite.
impl Eq for Event {}

impl Event {
    /// All that a piece which has come loose is made of, by rising id.
    pub fn materials(&self) -> impl Iterator<Item = MaterialId> + use<> {
        self.materials.iter().map(MaterialId)
    }

    /// An event of the step that follows `steps_done`, with no subject yet.
    pub(crate) fn after(steps_done: u64, kind: EventKind) -> Self {
        Self {
            step: steps_done + 1,
            kind,
            body: None,
            other: None,
            fish: None,
            material: None,
            product: None,
            materials: MaterialSet::EMPTY,
            cells: 0,
            amount: 0.0,
            speed: 0.0,
            place: None,
            contact: None,
            joint: None,
        }
    }
}
