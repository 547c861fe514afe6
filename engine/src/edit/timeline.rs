//! The edits that a scene has set for later steps.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Edit;
use crate::world::State;

/// By the step at whose start they are made, counted from 1. Checkpoints share it.
#[derive(Clone, Default)]
pub(crate) struct Timeline(Arc<BTreeMap<u64, Vec<Edit>>>);

impl State {
    /// Sets an edit for a step, or for the next if that is past.
    #[cfg(any(feature = "scene", feature = "snapshot"))]
    pub(crate) fn edit_at(&mut self, step: u64, edit: Edit) -> crate::Result<()> {
        edit.check(self)?;
        Arc::make_mut(&mut self.timeline.0).entry(step.max(self.steps + 1)).or_default().push(edit);
        Ok(())
    }

    /// Those that are still to come, in order.
    pub(crate) fn timed_edits(&self) -> impl Iterator<Item = (u64, &Edit)> + Clone {
        self.timeline.0.range(self.steps + 1..).flat_map(|(&step, edits)| edits.iter().map(move |edit| (step, edit)))
    }

    /// Refuses them if all their matter together could be too much. Better now than in the middle of a run.
    #[cfg(any(feature = "scene", feature = "snapshot"))]
    pub(crate) fn check_room_for_timed_edits(&self) -> crate::Result<()> {
        self.check_room(self.timed_edits().map(|(_, edit)| *edit).filter(|edit| edit.new_matter().is_some()))
    }

    pub(super) fn apply_timed_edits(&mut self) {
        for edit in self.timeline.0.get(&(self.steps + 1)).cloned().unwrap_or_default() {
            self.apply(&edit);
        }
    }
}
