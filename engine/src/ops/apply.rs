//! Carries out edits: at once, at their steps, or in each step.

#[cfg(any(feature = "scene", feature = "snapshot"))]
use std::sync::Arc;

use siltwater_kernels::cell::{HEAT, VALUE};

use super::blast::Burst;
use crate::base::edit::{Edit, Hold, LastingForce};
use crate::base::edit_kind::EditKind;
#[cfg(any(feature = "scene", feature = "snapshot"))]
use crate::base::error::Result;
use crate::base::event::{Event, EventKind};
use crate::base::region::{Region, Target};
use crate::base::shape::cell_at;
use crate::base::timeline::TimedEdit;
use crate::state::State;
use crate::systems::bodies::RigidBody;

impl State {
    /// The edit must have been checked.
    pub(crate) fn apply(&mut self, edit: &Edit, region: Option<&Region>) {
        let &Edit { kind, shape, material, amount, vector, steps, .. } = edit;
        let target = Target { shape, region };
        match kind {
            EditKind::Paint | EditKind::Pour | EditKind::Displace | EditKind::Build => self.paint(edit, target),
            EditKind::Impulse => self.push(target, vector.into(), RigidBody::push),
            EditKind::Force => self.forces.push(LastingForce { shape, force: vector, steps }),
            EditKind::Blast => self.blast(&Burst { target, strength: amount, is_blast: true }),
            EditKind::Dig => _ = self.break_ground(&Burst { target, strength: amount, is_blast: false }),
            EditKind::Scoop => self.scoop(target, material),
            EditKind::Heat => self.change_carried(target, HEAT, |heat| heat + amount),
            EditKind::Mark => self.change_carried(target, VALUE, |_| amount),
            EditKind::Soak => self.soak(target, material, amount),
            EditKind::Erase => self.erase(target),
            EditKind::Hold | EditKind::Pin => self.hold(Hold { shape, is_pin: kind == EditKind::Pin }),
            EditKind::Release => self.release(shape),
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
                self.push(part.into(), force.into(), RigidBody::accumulate);
            }
        }
    }

    /// Sets an edit for a step, or for the next if that is past.
    #[cfg(any(feature = "scene", feature = "snapshot"))]
    pub(crate) fn edit_at(&mut self, step: u64, edit: Edit, region: Option<Region>) -> Result<()> {
        edit.check(&self.materials, region.as_ref())?;
        Arc::make_mut(&mut self.timeline.0).entry(step.max(self.steps + 1)).or_default().push((edit, region));
        Ok(())
    }

    /// Those that are still to come, in order.
    pub(crate) fn timed_edits(&self) -> impl Iterator<Item = (u64, &TimedEdit)> + Clone {
        self.timeline.0.range(self.steps + 1..).flat_map(|(&step, edits)| edits.iter().map(move |edit| (step, edit)))
    }

    /// Refuses them if all their matter together could be too much. Better now than in the middle of a run.
    #[cfg(any(feature = "scene", feature = "snapshot"))]
    pub(crate) fn check_room_for_timed_edits(&self) -> Result<()> {
        self.check_room(self.timed_edits().map(|(_, timed)| timed.0).filter(|edit| edit.new_matter().is_some()))
    }

    /// Whether the next step has any.
    pub(crate) fn has_timed_edits_due(&self) -> bool {
        self.timeline.0.contains_key(&(self.steps + 1))
    }

    pub(super) fn apply_timed_edits(&mut self) {
        let Some(edits) = self.timeline.0.get(&(self.steps + 1)).cloned() else { return };
        for (edit, region) in edits {
            let before = self.grid.ledger.clone();
            self.apply(&edit, region.as_ref());
            let event =
                Event { place: Some(cell_at(edit.shape.centre.into())), ..Event::after(self.steps, EventKind::Edited) };
            for (material, added, removed) in self.grid.ledger.since(&before).iter().filter(|line| line.1 != line.2) {
                self.events.push(Event { material: Some(material), amount: (added - removed) as f32, ..event });
            }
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
