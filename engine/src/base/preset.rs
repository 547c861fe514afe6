//! The library of materials and reactions that comes with the engine.

use super::error::Error;

pub(crate) const GAME: &str = "game";
pub(crate) const GAME_LIBRARY: &str = include_str!("../../presets/game.toml");

/// The error for a missing material that the preset would have defined.
pub(crate) fn needed_for(material: &str) -> Option<Error> {
    let is_its_own = GAME_LIBRARY.contains(&format!("[materials.{material}]"));
    is_its_own.then(|| Error::new(format!("unknown material `{material}`; it comes with the preset \"{GAME}\"")))
}
