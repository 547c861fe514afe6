//! Carries out edits: at once, at their steps, or in each step.

#[cfg(any(feature = "scene", feature = "snapshot"))]
use std::sync::Arc;

use siltwater_kernels::base::random::Dice;
use siltwater_kernels::cell::{HEAT, VALUE};

use super::blast::Burst;
use crate::base::edit::{Edit, LastingForce};
use crate::base::edit_kind::EditKind;
use crate::base::emitter::Emitter;
#[cfg(any(feature = "scene", feature = "snapshot"))]
use crate::base::error::Result;
use crate::base::materials::MaterialId;
use crate::state::State;
use crate::systems::bodies::RigidBody;

impl State {
    /// The edit must have been checked.
    pub(crate) fn apply(&mut self, edit: &Edit) {
        let &Edit { kind, shape, material, amount, vector, steps, .. } = edit;
        match kind {
            EditKind::Paint | EditKind::Pour => {
                self.paint(edit, material.unwrap_or(MaterialId::AIR), kind == EditKind::Paint);
            }
            EditKind::Impulse => self.push(shape, vector.into(), RigidBody::push),
            EditKind::Force => self.forces.push(LastingForce { shape, force: vector, steps }),
            EditKind::Blast => self.blast(&Burst { shape, strength: amount, is_blast: true }),
            EditKind::Dig => _ = self.break_ground(&Burst { shape, strength: amount, is_blast: false }),
            EditKind::Scoop => self.drain(&Emitter { material, ..Emitter::drain(shape) }, u64::MAX, Dice::new(0, 0)),
            EditKind::Heat => self.change_carried(shape, HEAT, |heat| heat + amount),
            EditKind::Mark => self.change_carried(shape, VALUE, |_| amount),
        }
    }

    /// The edits that recur in each step.
    pub(crate) fn apply_standing_edits(&mut self) {
        self.apply_timed_edits();
        self.balance_fresh_paint();
        self.run_emitters();
        self.forces.retain(|force| force.steps > 0);
        for nth in 0..self.forces.len() {
            let LastingForce { shape, force, steps } = self.forces[nth];
            for (part, _) in self.parts_in_focus(shape) {
                self.forces[nth].steps = steps - 1;
                self.push(part, force.into(), RigidBody::accumulate);
            }
        }
    }

    /// Sets an edit for a step, or for the next if that is past.
    #[cfg(any(feature = "scene", feature = "snapshot"))]
    pub(crate) fn edit_at(&mut self, step: u64, edit: Edit) -> Result<()> {
        edit.check(&self.materials)?;
        Arc::make_mut(&mut self.timeline.0).entry(step.max(self.steps + 1)).or_default().push(edit);
        Ok(())
    }

    /// Those that are still to come, in order.
    pub(crate) fn timed_edits(&self) -> impl Iterator<Item = (u64, &Edit)> + Clone {
        self.timeline.0.range(self.steps + 1..).flat_map(|(&step, edits)| edits.iter().map(move |edit| (step, edit)))
    }

    /// Refuses them if all their matter together could be too much. Better now than in the middle of a run.
    #[cfg(any(feature = "scene", feature = "snapshot"))]
    pub(crate) fn check_room_for_timed_edits(&self) -> Result<()> {
        self.check_room(self.timed_edits().map(|(_, edit)| *edit).filter(|edit| edit.new_matter().is_some()))
    }

    /// Whether the next step has any.
    pub(crate) fn has_timed_edits_due(&self) -> bool {
        self.timeline.0.contains_key(&(self.steps + 1))
    }

    pub(super) fn apply_timed_edits(&mut self) {
        for edit in self.timeline.0.get(&(self.steps + 1)).cloned().unwrap_or_default() {
            self.apply(&edit);
        }
    }

    /// For a change of the laws, after which anything may move.
    pub(crate) fn wake_all(&mut self) {
        self.passes.interrupt();
        self.grid.wake_all();
        self.warm_all();
        self.bodies.slots.iter_mut().flatten().for_each(|body| body.wake());
    }
}
