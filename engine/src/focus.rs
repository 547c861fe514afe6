//! The areas in which a world runs. Outside them all is paused, and resumes as it was.

use siltwater_jobs::StandardFloats;

use crate::error::{COORDINATES, Error, Result, VELOCITIES, check_range};
use crate::store::CHUNK;
use crate::world::State;
use crate::{Rect, Shape, World};

const MOST_AREAS: usize = 64;

/// An area that runs, such as a little more than one player sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Focus {
    pub(crate) shape: Shape,
    pub(crate) velocity: [f32; 2],
}

impl Focus {
    /// Every chunk of 64 × 64 cells that has a cell of `area` runs.
    pub fn new(area: Rect) -> Self {
        Self { shape: area.into(), velocity: [0.0; 2] }
    }

    /// The cells that it moves by in each step.
    #[must_use]
    pub fn with_velocity(self, velocity: impl Into<[f32; 2]>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// Where it is.
    pub fn area(&self) -> Rect {
        self.shape.bounds()
    }

    /// How it moves.
    pub fn velocity(&self) -> [f32; 2] {
        self.velocity
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.shape.check().and(check_range("velocity", &self.velocity, VELOCITIES))
    }

    pub(crate) fn shift(&mut self, way: [f32; 2]) {
        self.shape.centre =
            [0, 1].map(|axis| (self.shape.centre[axis] + way[axis]).clamp(COORDINATES[0], COORDINATES[1]));
    }
}

impl World {
    /// Replaces the areas that run. With none, the whole world does, as at first. There are 64 at most.
    ///
    /// Outside them matter, bodies, fish, sources and forces pause with their velocities, and are walls to what runs.
    /// Edits still apply there. A body pauses as soon as any of it is outside.
    pub fn set_focus(&mut self, areas: &[Focus]) -> Result<()> {
        let _floats = StandardFloats::enter();
        areas.iter().try_for_each(Focus::check)?;
        if areas.len() > MOST_AREAS {
            return Err(Error::new(format!("a world has at most {MOST_AREAS} focus areas")));
        }
        self.state.focus = areas.to_vec();
        self.state.refocus();
        Ok(())
    }

    /// The areas that run, where they are now.
    pub fn focus(&self) -> &[Focus] {
        &self.state.focus
    }

    /// Whether a cell lies outside all that runs.
    pub fn is_paused(&self, place: impl Into<[i32; 2]>) -> bool {
        self.state.grid.is_paused_at(place.into())
    }
}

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
        if areas.as_deref() != self.grid.active() {
            self.run_only(areas);
        }
    }

    pub(crate) fn run_only(&mut self, areas: Option<Vec<Rect>>) {
        for id in self.grid.set_active(areas) {
            // A body may have been removed while the chunk was in a store.
            let area = self.grid.area_of(id);
            if self.grid.origin.is_some() && self.grid.has_bodies(id) && self.bodies.near(area).next().is_none() {
                self.bodies.vacated.push(area);
            }
        }
        self.park_specks();
        self.fish.paused = 0;
        self.bodies.slots.iter_mut().flatten().for_each(|body| body.is_paused = false);
    }

    /// The parts of a shape that run, each with its share of the whole. A circle runs whole or not at all.
    pub(crate) fn parts_in_focus(&self, shape: Shape) -> impl Iterator<Item = (Shape, f32)> + use<> {
        let area = shape.bounds().clipped(self.grid.interior());
        let is_whole = !self.grid.meets_paused(area);
        let parts = self.grid.active().filter(|_| !is_whole && !shape.round).unwrap_or_default().iter();
        let share = |part: Rect| (part.width as f32 * part.height as f32) / (area.width as f32 * area.height as f32);
        let parts = parts.filter(|part| part.meets(area)).map(|part| part.clipped(area));
        is_whole.then_some((shape, 1.0)).into_iter().chain(Vec::from_iter(parts.map(|part| (part.into(), share(part)))))
    }
}
