//! The areas in which a world runs.

use siltwater_jobs::StandardFloats;

use super::World;
use crate::base::error::{Error, Result};
use crate::base::focus::Focus;

const MOST_AREAS: usize = 64;

/// # Focus areas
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
