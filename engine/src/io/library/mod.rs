//! Libraries of materials and reactions, in the syntax of a scene.

mod reactions;
pub(super) mod tables;
pub(super) mod values;

use siltwater_jobs::StandardFloats;

use super::reader::{self, Entry};
use crate::base::error::{Error, Result};
use crate::base::materials::{MaterialId, Materials};
use crate::base::preset::{GAME, GAME_LIBRARY};
use crate::world::World;

/// # Libraries and presets
impl World {
    /// Defines the materials and adds the reactions of a library: TOML text with the `[materials.name]` and
    /// `[[reaction]]` tables of a scene, and no others. After an error, which carries its line, the world has the
    /// materials and reactions that it had.
    pub fn use_library(&mut self, text: &str) -> Result<()> {
        self.read_library(text, |world, top, _| tables::read(world, top))
    }

    /// Uses a library that comes with the engine. What the world has defined before stays as it is.
    ///
    /// There is one, `"game"`. It defines the terrains `rock`, `soil`, `timber` and `ice`, the grains `gravel`, `snow`,
    /// `splinters`, `ash`, `salt` and `gunpowder`, the liquids `lava`, `acid` and `brine`, the gases `steam`, `smoke` and `fire`, and
    /// the parts of a tree. With them come their reactions, and the points at which these and the built-in materials melt,
    /// boil and burn. Later releases may add to it.
    pub fn use_preset(&mut self, name: &str) -> Result<()> {
        if !name.trim().eq_ignore_ascii_case(GAME) {
            return Err(Error::unknown("preset", name, [GAME]));
        }
        // A line of the preset would be taken for one of the host's scene.
        self.read_library(GAME_LIBRARY, add_what_is_missing).map_err(Error::without_line)
    }

    fn read_library(&mut self, text: &str, read: fn(&mut Self, &Entry, &Materials) -> Result<()>) -> Result<()> {
        let _floats = StandardFloats::enter();
        let before = self.state.materials.clone();
        // A trial finds any error before bodies have been weighed anew, or chunks woken.
        let mut trial = Self::new([3; 2])?;
        trial.state.materials = before.clone();
        trial.state.grid.ledger = self.state.grid.ledger.clone();
        reader::parse(text, "library", |top| {
            top.allow(&["materials", "reaction"])?;
            [&mut trial, self].into_iter().try_for_each(|world| read(world, &top, &before))
        })
    }
}

/// Reads only what names a material that the world did not have `before`.
fn add_what_is_missing(world: &mut World, top: &Entry, before: &Materials) -> Result<()> {
    let is_new = |name: &str| before.id(name).is_err();
    let mut wanted = top.require("materials")?.entries()?;
    wanted.retain(|table| is_new(table.key) || table.get("like").is_none());
    tables::define_materials(world, &wanted)?;
    for ((id, name), own) in before.iter().zip(&before.table) {
        let mut material = *world.materials().require(id)?;
        let is_added = |product: MaterialId| usize::from(product.0) >= before.table.len();
        material.heated = own.heated.or(material.heated.filter(|change| is_added(change.into)));
        material.cooled = own.cooled.or(material.cooled.filter(|change| is_added(change.into)));
        material.burning = own.burning.or(material.burning.filter(|burning| is_added(burning.flame)));
        if material != *world.materials().require(id)? {
            world.define_material(name, material)?;
        }
    }
    top.each("reaction", |table| {
        let agent = table.require("between")?.items()?.swap_remove(0);
        let agent = agent.items().map_or(agent, |mut all| all.swap_remove(0));
        // The one row of a built-in material is that of a seed.
        let named = if agent.text()? == "seed" { table.require("gives")?.items()?[0].text()? } else { agent.text()? };
        if is_new(named) { reactions::read(world, table) } else { Ok(()) }
    })
}
