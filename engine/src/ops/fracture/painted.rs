//! Finds the pieces of rigid matter that have been painted, and makes bodies of them.

use glam::Vec2;
use siltwater_kernels::cell::{Nature, Place};

use super::fits_a_body;
use crate::base::shape::{Rect, flood};
use crate::grid::Seen;
use crate::state::{Painted, State};
use crate::systems::bodies::{Control, FEWEST_PIXELS};

impl State {
    pub(crate) fn note_painted(&mut self, area: Rect, velocity: Option<[f32; 2]>) {
        self.painted.push(Painted { area: area.clipped(self.grid.interior()), velocity });
    }

    /// Only fresh paint makes a piece, so a seed that is planted beside others stays a particle.
    pub(crate) fn release_painted(&mut self, within: Rect) {
        if !self.painted.iter().any(|paint| paint.area.meets(within)) {
            return;
        }
        let mut fresh = Seen::default();
        for place in self.painted.iter().flat_map(|paint| self.rigid_cells(paint.area)) {
            fresh.insert(self.grid.locate(place));
        }
        let painted = Vec::from_iter(self.painted.extract_if(.., |paint| paint.area.meets(within)));
        // The last paint is on top.
        for Painted { area, velocity } in painted.into_iter().rev() {
            for start in Vec::from_iter(self.rigid_cells(area)) {
                if fresh.remove(self.grid.locate(start)) {
                    self.release_rigid(&self.rigid_piece(start, &mut fresh), velocity);
                }
            }
        }
    }

    fn rigid_cells(&self, area: Rect) -> impl Iterator<Item = Place> {
        let parts = self.grid.chunks_in(area).map(move |id| self.grid.area_of(id).clipped(area));
        let cells = parts.filter(|&part| self.grid.may_have_particles(part)).flat_map(Rect::cells);
        cells.filter(|&place| self.grid.matter_at(place).0.is_rigid())
    }

    /// The `fresh` cells of one material that are joined to `start`, edge to edge. They are taken out of that set.
    fn rigid_piece(&self, start: Place, fresh: &mut Seen) -> Vec<Place> {
        let material_at = |place: Place| self.grid.find(place).map(|(chunk, index)| chunk.material(index));
        flood(start, |side| material_at(side) == material_at(start) && fresh.remove(self.grid.locate(side)))
    }

    fn release_rigid(&mut self, piece: &[Place], velocity: Option<[f32; 2]>) {
        if !fits_a_body(piece.len() as u32, Rect::of_cells(piece)) {
            return;
        }
        if self.is_held(Rect::of_cells(piece), piece.iter().copied()) {
            self.lift_piece(piece, (Control::Kinematic, [0.0; 2]));
        } else if piece.len() >= FEWEST_PIXELS {
            let sum: Vec2 = piece.iter().map(|&place| Vec2::from(self.grid.cell(place).velocity)).sum();
            self.lift_piece(piece, (Control::Dynamic, velocity.unwrap_or((sum / piece.len() as f32).into())));
        }
    }
}
