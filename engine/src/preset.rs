//! Named sets of settings.

use crate::error::{Error, Result};
use crate::{Settings, World};

const GAME: &str = "game";

impl World {
    /// Turns on what a preset stands for, and leaves all else as it is. Settings made afterwards override it.
    ///
    /// There is one, `"game"`, which sets [`stride`](Settings::stride) to 2. Later releases may add to it.
    pub fn use_preset(&mut self, name: &str) -> Result<()> {
        if !name.trim().eq_ignore_ascii_case(GAME) {
            return Err(Error::unknown("preset", name, [GAME]));
        }
        let mut settings: Settings = self.settings();
        settings.stride = 2;
        self.set_settings(settings)
    }
}
