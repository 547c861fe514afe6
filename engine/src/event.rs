//! What happened to bodies and fish in a step.

use crate::{BodyId, FishId, World};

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
        }
    }
}

/// Something that happened to a body or a fish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// The step in which it did, counted from 1.
    pub step: u64,
    /// What happened.
    pub kind: EventKind,
    /// The body that it happened to.
    pub body: Option<BodyId>,
    /// The other body of a contact; none for terrain.
    pub other: Option<BodyId>,
    /// The fish that it happened to.
    pub fish: Option<FishId>,
}

impl Event {
    /// An event of the step that follows `steps_done`, with no subject yet.
    pub(crate) fn after(steps_done: u64, kind: EventKind) -> Self {
        Self { step: steps_done + 1, kind, body: None, other: None, fish: None }
    }
}

impl World {
    /// The events of the last [`step`](World::step) or [`advance`](World::advance).
    pub fn events(&self) -> &[Event] {
        &self.state.events
    }
}
