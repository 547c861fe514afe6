//! Ends the to and fro of floating grains and a body, which can shove each other for ever.

use siltwater_kernels::cell::Place;

use super::{ChunkId, Grid};

/// Once a chunk's grains have been moved for the first of these steps, they are left alone until the second.
const TRUCE: std::ops::Range<u16> = 2400..7200;
/// If so many have come or gone, they were on their way.
const TURNOVER: u16 = 12;
/// A step without a move takes back one in so many of a step with one.
const FORGETTING: u16 = 4;

/// How long the floating grains of a chunk have been moved about beside a body.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Jostling {
    pub(crate) steps: u16,
    /// How many there were at first.
    pub(crate) grains: u16,
    /// One has been moved since the last look.
    pub(crate) has_moved: bool,
}

impl Grid {
    /// Whether floating grains at a place may be shoved, or brought to their draft.
    pub(crate) fn may_jostle(&self, place: Place) -> bool {
        self.find(place).is_none_or(|(chunk, _)| !TRUCE.contains(&chunk.activity().jostling.steps))
    }

    /// Takes note that one has been.
    pub(crate) fn note_jostle(&mut self, place: Place) {
        self.activity_mut(self.locate(place).0).jostling.has_moved = true;
    }

    /// Follows some `steps` of a chunk that runs, and now has so many light `grains`.
    pub(crate) fn follow_jostling(&mut self, id: ChunkId, grains: u16, steps: u16) {
        let has_bodies = self.around(id).into_iter().flatten().any(|id| self.has_bodies(id));
        let chunk = self.allocate(id);
        let before = chunk.activity.jostling;
        let steps = if before.has_moved || TRUCE.contains(&before.steps) {
            before.steps.saturating_add(steps)
        } else {
            before.steps.saturating_sub(steps.div_ceil(FORGETTING))
        };
        let goes_on = has_bodies && steps < TRUCE.end && grains.abs_diff(before.grains) <= TURNOVER;
        chunk.activity.jostling = if goes_on && !(TRUCE.contains(&before.steps) && chunk.has_current()) {
            Jostling { steps, has_moved: false, ..before }
        } else {
            Jostling { grains, ..Jostling::default() }
        };
    }
}
