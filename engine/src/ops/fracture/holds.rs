//! Holds and pins: areas in which nothing comes loose.
//!
//! Terrain that is held simply stands. Rigid matter would fall in the grid, so each dab of it becomes a kinematic body at
//! once, and a release joins those.

use std::collections::{BTreeMap, BTreeSet};

use glam::IVec2;
use siltwater_kernels::cell::{Nature, Place};

use super::Tally;
use crate::base::edit::Hold;
use crate::base::ids::BodyId;
use crate::base::shape::{Rect, Shape, centre_of, flood, floored};
use crate::state::State;
use crate::systems::bodies::{Chip, Control, FEWEST_PIXELS, Mask, Pose, RigidBody};

/// A brush that rests adds the same hold in each frame. It is looked for among so many of the last.
const RECENT: usize = 4;

impl RigidBody {
    /// Whether it lies on the cells as a hold has left it.
    fn is_held_paint(&self) -> bool {
        self.is_matter() && self.traits.control == Control::Kinematic && self.pose == Pose::at(self.pose.position)
    }
}

impl State {
    pub(in crate::ops) fn hold(&mut self, hold: Hold) {
        if !self.holds.iter().rev().take(RECENT).any(|&known| known == hold) {
            self.holds.push(hold);
        }
    }

    /// Whether any of some cells is held. They lie within `bounds`.
    pub(super) fn is_held(&self, bounds: Rect, mut cells: impl Iterator<Item = Place>) -> bool {
        let near = Vec::from_iter(self.holds.iter().filter(|hold| hold.shape.bounds().meets(bounds)));
        !near.is_empty() && cells.any(|place| near.iter().any(|hold| hold.shape.contains(centre_of(place))))
    }

    /// Whether a body is paint that a hold or a pin keeps in its place.
    pub(super) fn holds_body(&self, body: &RigidBody) -> bool {
        body.is_held_paint() && self.holds.iter().any(|hold| body.has_pixel_in(hold.shape.into()))
    }

    fn paint_held_by(&self, shape: Shape) -> impl Iterator<Item = BodyId> {
        let near = self.bodies.near(shape.bounds());
        near.filter(move |body| body.is_held_paint() && body.has_pixel_in(shape.into())).map(|body| body.id)
    }

    pub(in crate::ops) fn release(&mut self, area: Shape) {
        let ends = |hold: &Hold| !hold.is_pin && hold.shape.bounds().meets(area.bounds());
        let Some(all) =
            self.holds.iter().filter(|hold| ends(hold)).map(|hold| hold.shape.bounds()).reduce(Rect::joined)
        else {
            return;
        };
        self.release_painted(all);
        let mut chips = BTreeMap::new();
        for Hold { shape, .. } in Vec::from_iter(self.holds.extract_if(.., |hold| ends(hold))) {
            self.grid.doubt_support(shape.bounds());
            for id in Vec::from_iter(self.paint_held_by(shape)) {
                for chip in self.bodies.remove(id).iter().flat_map(RigidBody::chips) {
                    // A dab may have been painted before an earlier one was laid over the cells.
                    if let Some(Chip { pixel, carried, .. }) = chips.insert(floored(chip.position).to_array(), chip) {
                        self.grid.ledger.remove_whole(pixel.material, pixel.fill, &carried);
                    }
                }
            }
        }
        self.join_chips(&chips);
    }

    /// Makes a body of each connected piece. One that is too long for that is cut along a lattice.
    fn join_chips(&mut self, chips: &BTreeMap<Place, Chip>) {
        let tile = |place: Place| IVec2::from(place) / Mask::LONGEST_SIDE as i32;
        let mut left = BTreeSet::from_iter(chips.keys().copied());
        while let Some(start) = left.pop_first() {
            let piece = flood(start, |side| tile(side) == tile(start) && left.remove(&side));
            let is_held = self.is_held(Rect::of_cells(&piece), piece.iter().copied());
            let motion = (if is_held { Control::Kinematic } else { Control::Dynamic }, [0.0; 2]);
            let (pixel_at, carried_at) = (|place| chips[&place].pixel, |place| chips[&place].carried);
            let add = || self.bodies.add_piece(&piece, pixel_at, carried_at, motion, &self.materials.table);
            match (is_held || piece.len() >= FEWEST_PIXELS).then(add).flatten() {
                Some(id) => self.report_detached(id, start),
                None => piece.iter().for_each(|place| self.break_chip(chips[place], &mut Tally::default())),
            }
        }
    }

    /// Forgets the pins in an area that no longer hold anything.
    pub(in crate::ops) fn drop_empty_pins(&mut self, area: Rect) {
        let mut holds = std::mem::take(&mut self.holds);
        let holds_matter = |shape: Shape| {
            let mut phases = shape.cells(self.grid.interior()).map(|place| self.grid.matter_at(place).0);
            phases.any(|phase| phase.is_terrain() || phase.is_rigid()) || self.paint_held_by(shape).next().is_some()
        };
        holds.retain(|hold| !hold.is_pin || !hold.shape.bounds().meets(area) || holds_matter(hold.shape));
        self.holds = holds;
    }
}
