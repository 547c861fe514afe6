//! Ground that stands until it is broken: what comes loose, and what it breaks into.

mod anchors;
mod blows;
mod cut;
mod debris;
mod holds;
mod painted;
mod rubble;
mod stress;
mod support;
mod vessels;

use glam::{IVec2, Vec2};
use siltwater_kernels::cell::{Nature, Place};

use crate::base::cell_set::CellSet;
use crate::base::gravity::down_at;
use crate::base::ids::BodyId;
use crate::base::shape::{Rect, flood};
use crate::state::State;
use crate::systems::bodies::{Control, FEWEST_PIXELS, Mask, Pixel};
use crate::systems::stress::Cause;
pub(super) use debris::Tally;

/// The steps between two of the ground.
pub(crate) const GROUND_INTERVAL: u64 = 8;
/// The most cells in a body that is made of a piece.
const MOST_CELLS: u32 = 1 << 17;
/// Larger terrain falls in slabs of this size.
const SLAB: IVec2 = IVec2::new(512, 256);
/// Faster liquid takes a crust along, in cells a step.
const STILL: f32 = 0.03;
/// Liquid within so many degrees of its freezing point is about to freeze.
const CHILLED: f32 = 4.0;

fn fits_a_body(cells: u32, bounds: Rect) -> bool {
    cells <= MOST_CELLS && bounds.width.max(bounds.height) <= Mask::LONGEST_SIDE
}

/// A piece, or its parts on a lattice if no body can hold it.
fn slabs_of(piece: Vec<Place>) -> Vec<Vec<Place>> {
    let bounds = Rect::of_cells(&piece);
    if fits_a_body(piece.len() as u32, bounds) {
        return vec![piece];
    }
    let mut left = CellSet::new(bounds);
    piece.iter().for_each(|&place| left.insert(place));
    let slab = |place: Place| (IVec2::from(place) - IVec2::new(bounds.x, bounds.y)) / SLAB;
    let part =
        |start: Place| left.remove(start).then(|| flood(start, |side| slab(side) == slab(start) && left.remove(side)));
    piece.into_iter().filter_map(part).collect()
}

impl State {
    /// Whether anything may have come loose since the last pass.
    pub(crate) fn has_cuts(&self) -> bool {
        !self.grid.cuts.is_empty() || !self.painted.is_empty()
    }

    /// Terrain bears its loads, and takes back the pieces that lie on it.
    pub(crate) fn step_ground(&mut self) {
        let is_terrain = |id: u8| self.material(id).phase.is_terrain();
        if self.grid.ledger.held(self.materials.table.len()).iter().any(is_terrain) {
            self.footings.check(&mut self.grid);
            self.bear_loads();
            self.settle_rubble();
        }
    }

    /// Lets each piece fall that the edits in an area have left loose.
    pub(crate) fn release_pieces(&mut self, area: Rect) {
        self.loose_terrain(area).into_iter().for_each(|piece| self.let_fall(piece));
        self.drop_loose_joints();
        self.release_painted(area);
    }

    /// Whether some cells are part of a new crust that a liquid bears. Crumbs of it are left to grow.
    fn is_young_crust(&self, piece: &[Place]) -> bool {
        let is_forming = |place: Place| {
            self.doubts.0.get(&self.grid.locate(place).0).is_some_and(|doubt| doubt.cause == Cause::Crust)
        };
        piece.iter().any(|&place| is_forming(place) && self.would_float(place, self.grid.material_at(place)))
    }

    /// Whether a loose crust lies on a still liquid that is about to freeze too. As a floe it could not join the rest.
    fn is_crust_growing(&self, piece: &[Place]) -> bool {
        piece.iter().any(|&place| {
            let material = self.grid.material_at(place);
            let below = self.grid.cell((IVec2::from(place) + IVec2::from(down_at(&self.gravity, place).0)).into());
            let freezing = self.material(below.material).cooled.filter(|change| change.into.0 == material);
            self.would_float(place, material)
                && Vec2::from(below.velocity).length() < STILL
                && freezing
                    .is_some_and(|change| self.temperature_of(below.material, below.carried) < change.at + CHILLED)
        })
    }

    fn let_fall(&mut self, piece: Vec<Place>) {
        let mut crumbs = Tally::default();
        for piece in slabs_of(piece) {
            if self.is_young_crust(&piece) && self.is_crust_growing(&piece) {
                continue;
            } else if piece.len() >= FEWEST_PIXELS {
                self.lift_piece(&piece, (Control::Dynamic, [0.0; 2]));
            } else if !self.is_young_crust(&piece) {
                for &place in &piece {
                    if !self.burns_up_as_crumb(place) {
                        self.break_cell(place, &mut crumbs);
                    }
                }
                self.report_broken(&mut crumbs, piece[0]);
            }
        }
    }

    /// Makes a body of some cells. If the world can have no more bodies, they stay as they are.
    fn lift_piece(&mut self, cells: &[Place], motion: (Control, [f32; 2])) {
        let pixel_at = |place: Place| Pixel::of(&self.grid.cell(place), self.grid.on_map(place));
        let carried_at = |place: Place| self.grid.carried(place);
        if let Some(id) = self.bodies.add_piece(cells, pixel_at, carried_at, motion, &self.materials.table) {
            cells.iter().for_each(|&place| self.grid.lift(place));
            self.hand_joints_to(id);
            self.report_detached(id, cells[0]);
        }
    }

    /// A piece that is held has not come loose yet.
    fn report_detached(&mut self, id: BodyId, place: Place) {
        let body = self.bodies.find_dynamic(id).ok();
        self.events.extend(body.map(|body| body.detached(self.steps, place)));
    }
}
