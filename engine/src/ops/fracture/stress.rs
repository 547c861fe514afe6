//! Cracks terrain that is overloaded. The search for loose pieces does the rest.

use glam::Vec2;
use siltwater_kernels::cell::{Nature, Place};

use super::{GROUND_INTERVAL, Tally};
use crate::base::event::{Event, EventKind};
use crate::base::materials::MaterialId;
use crate::base::shape::{cell_at, centre_of};
use crate::grid::ChunkId;
use crate::state::State;
use crate::systems::bodies::{Link, RigidBody};
use crate::systems::stress::{Cause, Doubt, Overload, Structure};

/// The steps from a change to the look at it, which so serves for many, and from a creak to the crack.
const DELAY: u64 = 96;
const WARNING: u64 = 96;
/// Those from the forming of a crust until it has to float or fall.
const SETTING: u64 = 480;
/// Those between two searches for slender terrain under matter or bodies that move.
const LOAD_INTERVAL: u64 = 240;
/// Gas that overloads its vessel so many times bursts it without a warning.
const SUDDEN: f32 = 2.0;
/// What is far too weak for its own weight cracks only under so many times that stress.
const OVERDUE: f32 = 1.5;
/// Bonds crack along with the worst if they have this share of its overload.
const COMPANY: f32 = 0.8;

impl State {
    /// For a change of a chunk's terrain. What a world begins with stands until it is disturbed.
    pub(super) fn doubt_terrain(&mut self, id: ChunkId) {
        if self.steps > 0 && self.grid.with_sides(id).any(|id| self.grid.has_terrain(id)) && !self.grid.is_bedrock(id) {
            self.doubts.raise(id, Doubt { due: self.steps + DELAY, cause: Cause::Cut });
        }
    }

    /// For terrain that has formed on a liquid. It is left to grow together first.
    pub(crate) fn doubt_crust(&mut self, place: Place) {
        self.doubts.raise(self.grid.locate(place).0, Doubt { due: self.steps + SETTING, cause: Cause::Crust });
    }

    /// For a change of the load on it.
    fn doubt_load(&mut self, id: ChunkId, is_on_ledge: bool) {
        if !self.doubts.0.contains_key(&id) && (is_on_ledge || self.grid.has_slender_terrain(id)) {
            self.doubts.raise(id, Doubt { due: self.steps + GROUND_INTERVAL, cause: Cause::Load });
        }
    }

    /// For a body or a joint that bears on a point. A ledge may be too short to count as slender.
    pub(crate) fn doubt_point_load(&mut self, point: Vec2) {
        let point = self.grid.inside(point);
        self.doubt_load(self.grid.locate(cell_at(point)).0, self.grid.is_ledge(point, self.gravity.at(point)));
    }

    /// Whether a hold or a pin keeps a cell from breaking.
    pub(super) fn is_cell_held(&self, place: Place) -> bool {
        self.holds.iter().any(|hold| hold.shape.contains(centre_of(place)))
    }

    pub(super) fn bear_loads(&mut self) {
        if self.steps % LOAD_INTERVAL == LOAD_INTERVAL / 2 {
            let pressed = self.bodies.loads_on_terrain(&self.body_settings()).filter(|load| load.is_changing);
            let is_pulled = |link: &&Link| {
                link.is_in_terrain
                    && link.bodies[1].is_some_and(|id| self.bodies.find(id).is_ok_and(RigidBody::is_awake))
            };
            let pulled = self.bodies.joints.links.iter().filter(is_pulled).map(|link| Vec2::from(link.joint.ends[0]));
            let mut points =
                Vec::from_iter(pressed.map(|load| load.point + load.force.normalize_or_zero()).chain(pulled));
            points.dedup_by_key(|point| self.grid.locate(cell_at(self.grid.inside(*point))).0);
            points.into_iter().for_each(|point| self.doubt_point_load(point));
        }
        // Chunks take turns, or the search would be a hitch.
        let has_turn = |id: &ChunkId| (self.steps + *id as u64 * GROUND_INTERVAL).is_multiple_of(LOAD_INTERVAL);
        for id in Vec::from_iter(self.grid.running().iter().copied().filter(has_turn)) {
            self.doubt_load(id, false);
        }
        self.doubt_vessels();
        // One at a time, so that no step is long.
        let due = self.doubts.0.iter().filter(|(id, doubt)| doubt.due <= self.steps && !self.grid.is_paused(**id));
        if let Some((&id, &doubt)) = due.min_by_key(|(_, doubt)| doubt.due) {
            self.look_into(id, doubt);
        }
    }

    /// The terrain around a chunk, under all its loads.
    pub(crate) fn structure_around(&self, id: ChunkId) -> Structure<'_> {
        let mut structure =
            Structure::around((&self.grid, &self.air.pockets), self.laws(), id, &|place| self.is_cell_held(place));
        self.bodies.loads_on_terrain(&self.body_settings()).for_each(|load| structure.push(load.point, load.force));
        for link in self.bodies.joints.links.iter().filter(|link| link.is_in_terrain) {
            let point = Vec2::from(link.joint.ends[0]);
            let down = self.gravity.at(point).normalize_or_zero();
            structure.push(point - 0.5 * down, link.force * down);
        }
        structure
    }

    fn look_into(&mut self, id: ChunkId, doubt: Doubt) {
        if doubt.cause == Cause::Crust {
            let pieces = self.pieces_by(&[id]);
            let (due, cause) =
                if pieces.is_empty() { (self.steps, Cause::Cut) } else { (self.steps + SETTING, Cause::Crust) };
            self.doubts.0.insert(id, Doubt { due, cause });
            return pieces.into_iter().for_each(|piece| self.let_fall(piece));
        }
        let mut structure = self.structure_around(id);
        let mut overloads = structure.overloads();
        overloads.retain(|overload| !overload.cells.iter().any(|&place| self.is_cell_held(place)));
        let worst_of = |overloads: &[Overload]| overloads.iter().fold(0.0, |worst, overload| overload.ratio.max(worst));
        // What has stood although it was too weak for its own weight is not brought down by a mere drop.
        if matches!(doubt.cause, Cause::Load | Cause::Pressure) && !overloads.is_empty() {
            structure.unload();
            let own = worst_of(&structure.overloads());
            overloads.retain(|overload| overload.ratio > (own + 1.0).max(OVERDUE * own));
        }
        let is_answered = |&other: &ChunkId| {
            let is_like = |known: &Doubt| {
                known.cause <= doubt.cause.min(Cause::Cut)
                    || (known.cause, doubt.cause) == (Cause::Pressure, Cause::Pressure)
            };
            other == id || (self.doubts.0.get(&other).is_some_and(is_like) && structure.covers(other))
        };
        for other in Vec::from_iter(self.grid.around(id).into_iter().flatten().filter(is_answered)) {
            self.doubts.0.remove(&other);
        }
        let Some(worst) = overloads.iter().max_by(|a, b| a.ratio.total_cmp(&b.ratio)) else { return };
        let place = worst.cells[worst.cells.len() / 2];
        let cracks = doubt.cause == Cause::Creak || (doubt.cause == Cause::Pressure && worst.ratio > SUDDEN);
        let due = self.steps + if cracks { GROUND_INTERVAL } else { WARNING };
        self.doubts.0.insert(id, Doubt { due, cause: Cause::Creak });
        if !cracks {
            let material = Some(MaterialId(self.grid.material_at(place)));
            let event = Event::after(self.steps, EventKind::Creaked);
            return self.events.push(Event { material, place: Some(place), amount: worst.ratio, ..event });
        }
        let mut tally = Tally::default();
        for overload in overloads.iter().filter(|overload| overload.ratio >= COMPANY * worst.ratio) {
            for &place in &overload.cells {
                if self.grid.matter_at(place).0.is_terrain() && !self.grid.is_paused_at(place) {
                    self.break_cell(place, &mut tally);
                    self.blow_out(place);
                }
            }
        }
        self.report_broken(&mut tally, place);
    }
}
