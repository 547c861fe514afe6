//! The settings, the seed and gravity.

use siltwater_jobs::StandardFloats;
use siltwater_kernels::base::settings::Settings;
use siltwater_kernels::stencil::gravity::{Attractor, STRONGEST};

use super::World;
use crate::base::error::{COORDINATES, Error, Result, check_range};
use crate::base::gravity::{MASSES, MOST_ATTRACTORS};
use crate::base::tuning;

/// # Settings and gravity
impl World {
    /// Chooses among the runs that chance allows. The default is 1.
    pub fn set_seed(&mut self, seed: u64) {
        self.state.seed = seed;
        self.state.passes.is_begun = false;
    }

    /// The strengths and switches of the matter model.
    pub fn settings(&self) -> Settings {
        self.state.host_settings()
    }

    /// Replaces them. A value out of its range is refused by name.
    pub fn set_settings(&mut self, settings: Settings) -> Result<()> {
        let _floats = StandardFloats::enter();
        tuning::check(&settings)?;
        if self.settings() != settings {
            self.state.set_host_settings(settings);
            self.state.wake_all();
        }
        Ok(())
    }

    /// Sets one field of the [`Settings`] by its name. A switch is 0 or 1.
    pub fn set(&mut self, name: &str, value: f64) -> Result<()> {
        let _floats = StandardFloats::enter();
        let mut settings = self.settings();
        tuning::set(&mut settings, tuning::field(name, &[])?, value)?;
        self.set_settings(settings)
    }

    /// The acceleration at a point, in cells a step².
    pub fn gravity_at(&self, point: impl Into<[f32; 2]>) -> [f32; 2] {
        let _floats = StandardFloats::enter();
        self.state.gravity.at(point.into().into()).into()
    }

    /// Sets the uniform part of gravity. Each component is from -1 to 1.
    pub fn set_gravity(&mut self, gravity: impl Into<[f32; 2]>) -> Result<()> {
        let _floats = StandardFloats::enter();
        let gravity = gravity.into();
        check_range("gravity", &gravity, [-STRONGEST, STRONGEST])?;
        if std::mem::replace(&mut self.state.gravity.uniform, gravity) != gravity {
            self.state.wake_all();
        }
        Ok(())
    }

    /// Adds a point, inside the world or outside, that pulls with `mass / distance²`, softened within three cells.
    pub fn add_attractor(&mut self, at: impl Into<[f32; 2]>, mass: f32) -> Result<()> {
        let _floats = StandardFloats::enter();
        let at = at.into();
        check_range("at", &at, COORDINATES)?;
        check_range("mass", &[mass], MASSES)?;
        if self.state.gravity.attractors.len() == MOST_ATTRACTORS {
            return Err(Error::new(format!("a world has at most {MOST_ATTRACTORS} attractors")));
        }
        self.state.gravity.attractors.push(Attractor { at, mass });
        self.state.wake_all();
        Ok(())
    }

    /// Removes every attractor.
    pub fn clear_attractors(&mut self) {
        let _floats = StandardFloats::enter();
        if !self.state.gravity.attractors.is_empty() {
            self.state.gravity.attractors.clear();
            self.state.wake_all();
        }
    }
}
