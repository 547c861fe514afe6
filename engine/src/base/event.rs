//! What happened to bodies, fish and matter in a step.

use super::ids::{BodyId, FishId, JointId};
use super::materials::MaterialId;

/// The kinds of [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// Enough of a body's outline has gone under.
    Submerged,
    /// Enough of it has come out again.
    Surfaced,
    /// A body has begun to touch another, or terrain.
    Touched,
    /// It has ceased to.
    Parted,
    /// A fish has come into liquid.
    EnteredWater,
    /// A fish is in the air, or stranded.
    LeftWater,
    /// A fish is inside a solid or a body, with no way out nearby.
    Buried,
    /// A buried fish is free again.
    Freed,
    /// Some cells of terrain, or pixels of a body made of matter, have been broken into debris.
    Broken,
    /// A piece has come loose, and is a body now. `other` is the body that it was part of, if any.
    Detached,
    /// A body that [reports blows](crate::BodyProperties::reports_blows) has hit what it was touching already, as when
    /// it slides into a wall.
    Struck,
    /// A joint has had to bear more than its [strength](crate::Joint::with_strength), and is gone.
    Snapped,
    /// Some cells have melted, frozen, boiled or condensed. This and the next two sum up a chunk over a few steps.
    Changed,
    /// Some cells of fuel have been used up.
    Burnt,
    /// Some pairs have reacted. `material` and `product` are the first of the reaction's two.
    Reacted,
    /// Some cells of an explosive have gone off.
    Exploded,
    /// A character, or a body that [reports blows](crate::BodyProperties::reports_blows), is squeezed from opposite sides by
    /// five times its weight or more. It comes again whenever the [force](Contact::force) has doubled.
    Crushed,
    /// Falling or flying grains hit such a body. It sums up those of one material over four steps.
    Pelted,
    /// Grains have closed over such a body.
    BodyBuried,
    /// It is out of them again.
    BodyFreed,
}

impl EventKind {
    /// The name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Submerged => "submerged",
            Self::Surfaced => "surfaced",
            Self::Touched => "touched",
            Self::Parted => "parted",
            Self::EnteredWater => "entered_water",
            Self::LeftWater => "left_water",
            Self::Buried => "buried",
            Self::Freed => "freed",
            Self::Broken => "broken",
            Self::Detached => "detached",
            Self::Struck => "struck",
            Self::Snapped => "snapped",
            Self::Changed => "changed",
            Self::Burnt => "burnt",
            Self::Reacted => "reacted",
            Self::Exploded => "exploded",
            Self::Crushed => "crushed",
            Self::Pelted => "pelted",
            Self::BodyBuried => "body_buried",
            Self::BodyFreed => "body_freed",
        }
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// The material that was broken, has become another, or pelts.
    pub material: Option<MaterialId>,
    /// What it has become.
    pub product: Option<MaterialId>,
    /// How many cells of it.
    pub cells: u32,
    /// The middle of what broke it, or a cell of what came loose or changed.
    pub place: Option<[i32; 2]>,
    /// For a touch, a blow, a crush, and grains that pelt.
    pub contact: Option<Contact>,
    /// The joint that has snapped.
    pub joint: Option<JointId>,
}

impl Event {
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
            cells: 0,
            place: None,
            contact: None,
            joint: None,
        }
    }
}
