//! Finds the pieces of rigid matter that have been painted, and makes bodies of them.

use glam::Vec2;
use siltwater_kernels::cell::{Nature, Place};

use super::fits_a_body;
use crate::base::shape::{Rect, sides_of};
use crate::grid::Seen;
use crate::state::{Painted, State};
use crate::systems::bodies::FEWEST_PIXELS;

impl State {
    pub(crate) fn note_painted(&mut self, area: Rect, velocity: Option<[f32; 2]>) {
        self.painted.push(Painted { area: area.clipped(self.grid.interior()), velocity });
    }

    pub(crate) fn release_painted(&mut self, within: Rect) {
        let mut seen = Seen::default();
        let painted = Vec::from_iter(self.painted.extract_if(.., |paint| paint.area.meets(within)));
        // The last paint is on top.
        for Painted { area, velocity } in painted.into_iter().rev() {
            let chunks = Vec::from_iter(
                self.grid
                    .chunks_in(area)
                    .map(|id| self.grid.area_of(id).clipped(area))
                    .filter(|&part| self.grid.may_have_particles(part)),
            );
            for start in chunks.into_iter().flat_map(Rect::cells) {
                if !self.grid.matter_at(start).0.is_rigid() || !seen.insert(self.grid.locate(start)) {
                    continue;
                }
                let piece = self.rigid_piece(start, &mut seen);
                let bounds = piece.iter().map(|&[x, y]| Rect::new(x, y, 1, 1)).reduce(Rect::joined).unwrap_or_default();
                if piece.len() >= FEWEST_PIXELS && fits_a_body(piece.len() as u32, bounds) {
                    let mean = piece.iter().map(|&place| Vec2::from(self.grid.cell(place).velocity)).sum::<Vec2>()
                        / piece.len() as f32;
                    self.lift_piece(&piece, velocity.unwrap_or(mean.into()));
                }
            }
        }
    }

    /// The cells of one material that are joined to `start`, edge to edge.
    fn rigid_piece(&self, start: Place, seen: &mut Seen) -> Vec<Place> {
        let material_at = |place: Place| self.grid.find(place).map(|(chunk, index)| chunk.material(index));
        let (mut piece, mut next) = (vec![start], 0);
        while let Some(&place) = piece.get(next) {
            piece.extend(
                sides_of(place)
                    .into_iter()
                    .filter(|&side| material_at(side) == material_at(start) && seen.insert(self.grid.locate(side))),
            );
            next += 1;
        }
        piece
    }
}
