//! A joint to the world that is set in terrain goes with that terrain.

use siltwater_kernels::cell::{Nature, Place};

use crate::base::event::{Event, EventKind};
use crate::base::ids::BodyId;
use crate::base::shape::{cell_at, centre_of};
use crate::state::State;
use crate::systems::bodies::Link;

/// The cell that a joint is set in.
fn anchor_of(link: &Link) -> Option<Place> {
    link.is_in_terrain.then(|| cell_at(link.joint.ends[0].into()))
}

impl State {
    /// Whether a joint to the world at a point would be set in terrain.
    pub(crate) fn is_terrain_at(&self, point: [f32; 2]) -> bool {
        self.grid.matter_at(cell_at(point.into())).0.is_terrain()
    }

    /// Hands a piece that has just come loose the joints that are set in it.
    pub(super) fn hand_joints_to(&mut self, id: BodyId) {
        let mut links = std::mem::take(&mut self.bodies.joints.links);
        for link in &mut links {
            let Ok(piece) = self.bodies.find(id) else { break };
            if anchor_of(link).is_some_and(|place| piece.form.mask.get(piece.pixel_finder()(centre_of(place)))) {
                link.joint.ends[0] = piece.pose.anchor_at(link.joint.ends[0].into()).into();
                (link.bodies[0], link.is_in_terrain, link.impulses) = (Some(id), false, [0.0; 5]);
                self.bodies.wake_both(link.bodies);
            }
        }
        self.bodies.joints.links = links;
    }

    /// Ends those whose terrain is gone.
    pub(super) fn drop_loose_joints(&mut self) {
        let is_loose = |link: &mut Link| anchor_of(link).is_some_and(|place| !self.grid.matter_at(place).0.is_fixed());
        for link in Vec::from_iter(self.bodies.joints.links.extract_if(.., is_loose)) {
            self.bodies.wake_both(link.bodies);
            let event = Event::after(self.steps, EventKind::Snapped);
            self.events.push(Event { body: link.bodies[1], joint: Some(link.id), ..event });
        }
    }
}
