//! A speck takes up no room. So the liquid that a grain makes way for, or takes the place of, comes from the pool's surface or
//! goes there.

use glam::Vec2;
use siltwater_kernels::cell::material::MaterialSet;
use siltwater_kernels::cell::{Cell, Nature, Place, QUANTUM};
use siltwater_kernels::stencil::gravity::Plumb;

use crate::base::gravity::down_at;
use crate::base::shape::centre_of;
use crate::grid::{Surface, quanta};
use crate::state::State;
use crate::systems::flight::Throw;

/// The columns of a surface that rise or fall, to each side.
pub(super) const SPREAD: i32 = 12;

impl State {
    /// The surface over a cell of liquid.
    pub(super) fn surface_over(&self, place: Place) -> Option<Surface> {
        let plumb = Plumb::new(&self.gravity);
        let mut parts = self.grid.part_list();
        let top = self.grid.find_top(place, down_at(&self.gravity, place).0, &mut parts);
        self.grid.give_back(parts);
        Some(self.grid.surface_at(&plumb, top?, SPREAD))
    }

    /// Carries a cell's liquid to a surface, as far as that has room.
    pub(super) fn send_to_surface(&mut self, place: Place, surface: &Surface) {
        let carried = self.grid.carried(place);
        let mut sent_before = MaterialSet::EMPTY;
        // The cell may be part of that surface, and get some back.
        while let Some((liquid, fill)) = self.grid.content(place, |liquid| !sent_before.contains(liquid)) {
            sent_before.insert(liquid);
            let left = self.grid.shift_surface(surface, liquid, quanta(fill) as i64, carried);
            let sent = fill - left as f32 * QUANTUM;
            if sent > 0.0 {
                self.grid.take(place, liquid, sent);
            }
            if left > 0 {
                return;
            }
        }
    }

    /// Gets the liquid out of a cell for a grain, and says whether the cell is now air.
    pub(crate) fn clear_liquid(&mut self, place: Place) -> bool {
        let is_deep = |surface: &Surface| surface.depth < Plumb::new(&self.gravity).depth(centre_of(place)) - 1.5;
        let throw = Throw { place, velocity: Vec2::ZERO };
        match self.surface_over(place) {
            Some(surface) if is_deep(&surface) => self.send_to_surface(place, &surface),
            // In a sealed hollow it would be squeezed without end, so it looks for a way out.
            None if self.pressing_on(place).is_some() => return self.launch(throw),
            _ => {}
        }
        self.grid.press_aside(place) || self.launch(throw)
    }

    /// Fills a cell that a grain has left from a surface, with liquid like that of a cell `beside` it.
    pub(super) fn refill(&mut self, place: Place, beside: Place, surface: &Surface) {
        let like = self.grid.cell(beside);
        let (phase, fill) = self.grid.matter_at(place);
        if !like.phase().flows() || !phase.is_open() {
            return;
        }
        let wanted = quanta((1.0 - fill - self.grid.covered(place)).max(0.0)) as i64;
        let carried = self.grid.carried(surface.top);
        let drawn = wanted + self.grid.shift_surface(surface, like.material, -wanted, carried);
        if drawn > 0 {
            self.grid.merge(place, &Cell { fill: drawn as f32 * QUANTUM, com: [0.0; 2], motion: 0, carried, ..like });
            self.grid.adjust(place, |cell| (cell.stress, cell.pressure) = (like.stress, like.pressure));
        }
    }
}
