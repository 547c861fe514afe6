//! Turns real time into steps.

use std::time::Duration;

use super::error::{Result, check_range};

const NANOS: u128 = 1_000_000_000;

/// Keeps the time that does not yet make a whole step. The default takes 240 steps a second, 16 at most at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    rate: u32,
    most: u32,
    /// In billionths of a step.
    owed: u128,
}

impl Default for Clock {
    fn default() -> Self {
        Self { rate: 240, most: 16, owed: 0 }
    }
}

impl Clock {
    /// Takes `steps_per_second`, but at most `most_steps` in one call: a slow frame then slows the world down,
    /// and does not make the next frame slower still.
    pub fn new(steps_per_second: u32, most_steps: u32) -> Result<Self> {
        check_range("steps_per_second", &[steps_per_second as f32], [1.0, 1e6])?;
        check_range("most_steps", &[most_steps as f32], [1.0, 1e6])?;
        Ok(Self { rate: steps_per_second, most: most_steps, owed: 0 })
    }

    /// The steps that are due once `elapsed` has passed, for a loop that has work to do before each.
    pub fn tick(&mut self, elapsed: Duration) -> u32 {
        let total = self.owed + elapsed.as_nanos() * u128::from(self.rate);
        self.owed = total % NANOS;
        (total / NANOS).min(self.most.into()) as u32
    }

    /// How far it is into the next step, from 0 to 1, for drawing between steps.
    pub fn fraction(&self) -> f32 {
        self.owed as f32 / NANOS as f32
    }
}
