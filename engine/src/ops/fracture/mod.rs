//! Ground that stands until it is broken: what comes loose, and what it breaks into.

mod cut;
mod debris;
mod holds;
mod painted;
mod support;

use siltwater_kernels::cell::Place;

use crate::base::ids::BodyId;
use crate::base::shape::Rect;
use crate::state::State;
use crate::systems::bodies::{Control, FEWEST_PIXELS, Mask, Pixel};
pub(super) use debris::Tally;

/// The most cells in a piece that falls. A larger one stands, which also bounds the search for its support.
const MOST_CELLS: u32 = 1 << 17;

fn fits_a_body(cells: u32, bounds: Rect) -> bool {
    cells <= MOST_CELLS && bounds.width.max(bounds.height) <= Mask::LONGEST_SIDE
}

impl State {
    /// Whether anything may have come loose since the last pass.
    pub(crate) fn has_cuts(&self) -> bool {
        !self.grid.cuts.is_empty() || !self.painted.is_empty()
    }

    /// Lets each piece fall that the edits in an area have left loose.
    pub(crate) fn release_pieces(&mut self, area: Rect) {
        let mut crumbs = Tally::default();
        for piece in self.loose_terrain(area) {
            if piece.len() < FEWEST_PIXELS {
                for &place in &piece {
                    if !self.burns_up_as_crumb(place) {
                        self.break_cell(place, &mut crumbs);
                    }
                }
                self.report_broken(&mut crumbs, piece[0]);
            } else {
                self.lift_piece(&piece, (Control::Dynamic, [0.0; 2]));
            }
        }
        self.release_painted(area);
    }

    /// Makes a body of some cells. If the world can have no more bodies, they stay as they are.
    fn lift_piece(&mut self, cells: &[Place], motion: (Control, [f32; 2])) {
        let pixel_at = |place: Place| Pixel::of(&self.grid.cell(place), self.grid.on_map(place));
        let carried_at = |place: Place| self.grid.carried(place);
        if let Some(id) = self.bodies.add_piece(cells, pixel_at, carried_at, motion, &self.materials.table) {
            cells.iter().for_each(|&place| self.grid.lift(place));
            self.report_detached(id, cells[0]);
        }
    }

    /// A piece that is held has not come loose yet.
    fn report_detached(&mut self, id: BodyId, place: Place) {
        let body = self.bodies.find_dynamic(id).ok();
        self.events.extend(body.map(|body| body.detached(self.steps, place)));
    }
}
