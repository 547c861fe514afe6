//! Pauses all that lies outside the focus areas, and resumes it as it was.

use crate::base::shape::{Rect, Shape};
use crate::grid::CHUNK;
use crate::state::State;

impl State {
    /// At the end of each step.
    pub(crate) fn move_focus(&mut self) {
        if self.focus.iter().any(|focus| focus.velocity != [0.0; 2]) {
            self.focus.iter_mut().for_each(|focus| focus.shift(focus.velocity));
            self.refocus();
        }
    }

    pub(crate) fn focused_areas(&self) -> Option<Vec<Rect>> {
        let Rect { width, height, .. } = self.grid.bounds();
        // On an endless map the outermost chunks never run, so that nothing comes near the edge.
        let inner =
            self.grid.origin.map(|_| Rect::new(CHUNK, CHUNK, width - 2 * CHUNK as u32, height - 2 * CHUNK as u32));
        if self.focus.is_empty() {
            return inner.map(|inner| vec![inner]);
        }
        Some(
            self.grid.chunks_covering(
                self.focus.iter().map(|focus| focus.area().clipped(inner.unwrap_or(self.grid.bounds()))),
            ),
        )
    }

    /// Brings all up to date with the focus.
    pub(crate) fn refocus(&mut self) {
        let areas = self.focused_areas();
        if areas.as_deref() != self.grid.focused() {
            self.run_only(areas);
        }
    }

    pub(crate) fn run_only(&mut self, areas: Option<Vec<Rect>>) {
        self.passes.is_begun = false;
        for id in self.grid.set_focused(areas) {
            // A body may have been removed while the chunk was in a store.
            let area = self.grid.area_of(id);
            if self.grid.origin.is_some() && self.grid.has_bodies(id) && self.bodies.near(area).next().is_none() {
                self.bodies.vacated.push(area);
            }
        }
        self.specks.park(&self.grid);
        self.fish.paused = 0;
        self.bodies.slots.iter_mut().flatten().for_each(|body| body.is_paused = false);
    }

    /// The parts of a shape that run, each with its share of the whole. A circle or a line runs whole or not at all.
    pub(crate) fn parts_in_focus(&self, shape: Shape) -> impl Iterator<Item = (Shape, f32)> + use<> {
        let area = shape.bounds().clipped(self.grid.interior());
        let is_whole = !self.grid.meets_paused(area);
        let parts = self.grid.focused().filter(|_| !is_whole && !shape.round).unwrap_or_default().iter();
        let share = |part: Rect| (part.width as f32 * part.height as f32) / (area.width as f32 * area.height as f32);
        let parts = parts.filter(|part| part.meets(area)).map(|part| part.clipped(area));
        is_whole.then_some((shape, 1.0)).into_iter().chain(Vec::from_iter(parts.map(|part| (part.into(), share(part)))))
    }
}
