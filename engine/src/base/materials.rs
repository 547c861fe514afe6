//! A world's table of materials.

use std::sync::Arc;

use siltwater_kernels::Laws;
use siltwater_kernels::base::random::Dice;
use siltwater_kernels::base::settings::Settings;
pub use siltwater_kernels::cell::MaterialId;
use siltwater_kernels::cell::Nature;
use siltwater_kernels::cell::material::{self, MAX_MATERIALS, Material, MaterialSet, Tables};
use siltwater_kernels::solvers::thermal::{Latent, Recipe};
use siltwater_kernels::stencil::gravity::Gravity;

use super::error::{Error, Result};
use super::preset::needed_for;

pub(crate) const LONGEST_NAME: usize = 64;
/// How far a reaction or a rule of the host's looks from its cell.
pub(crate) const RULE_REACH: u32 = 8;

/// The materials of a world, by id and by name. Names ignore case.
#[derive(Clone, Debug)]
pub struct Materials {
    pub(crate) names: Vec<String>,
    pub(crate) table: Vec<Material>,
    pub(crate) lookup: Arc<Tables>,
    pub(crate) latent: Arc<Latent>,
    pub(crate) reactions: Vec<Recipe>,
    /// Those that have rules of the host's.
    pub(crate) ruled: MaterialSet,
}

impl Materials {
    /// The most materials in one world, the built-in ones included.
    pub const LIMIT: usize = MAX_MATERIALS;

    pub(crate) fn built_in() -> Self {
        let (names, table): (Vec<String>, Vec<Material>) =
            material::built_in().into_iter().map(|(name, material)| (name.to_owned(), material)).unzip();
        let (lookup, latent) = (Arc::new(Tables::new(&table)), Arc::new(Latent::new(&table)));
        Self { names, lookup, latent, table, reactions: Vec::new(), ruled: MaterialSet::EMPTY }
    }

    /// Works out what follows from the table, after a change of that.
    pub(crate) fn derive(&mut self) {
        self.lookup = Arc::new(Tables::new(&self.table));
        self.latent = Arc::new(Latent::new(&self.table));
    }

    /// The material of that name. The error suggests the nearest name.
    pub fn id(&self, name: &str) -> Result<MaterialId> {
        let wanted = name.trim().to_lowercase();
        let found = self.names.iter().position(|known| *known == wanted).map(|index| MaterialId(index as u8));
        let unknown = || Error::unknown("material", name, self.names.iter().map(String::as_str));
        found.ok_or_else(|| needed_for(&wanted).unwrap_or_else(unknown))
    }

    /// The material that a number stands for in a [plane](crate::ChunkView::materials).
    pub fn by_index(&self, index: u8) -> Option<MaterialId> {
        (usize::from(index) < self.table.len()).then_some(MaterialId(index))
    }

    /// A material's name, in lower case.
    pub fn name(&self, id: MaterialId) -> Option<&str> {
        self.names.get(usize::from(id.0)).map(String::as_str)
    }

    /// A material's properties.
    pub fn get(&self, id: MaterialId) -> Option<&Material> {
        self.table.get(usize::from(id.0))
    }

    /// Every material with its name, in the order of their [indices](MaterialId::index).
    pub fn iter(&self) -> impl Iterator<Item = (MaterialId, &str)> {
        (0..).map(MaterialId).zip(self.names.iter().map(String::as_str))
    }

    /// Whether a change of the host's value alone can set anything off.
    pub(crate) fn reads_values(&self) -> bool {
        self.ruled != MaterialSet::EMPTY || self.reactions.iter().any(|recipe| recipe.conditions.any())
    }

    /// What the kernels of one step are given.
    pub(crate) fn laws<'a>(&'a self, settings: &'a Settings, gravity: &'a Gravity, dice: Dice) -> Laws<'a> {
        Laws { materials: &self.table, tables: &self.lookup, settings, gravity, dice, stiffening: 0.0 }
    }

    /// Refuses a definition after which some terrain would break into what does not move.
    pub(crate) fn check_debris(&self, name: &str, id: Option<MaterialId>, material: &Material) -> Result<()> {
        let refuse = |terrain: &str, debris: &str| {
            Err(Error::new(format!(
                "the debris of `{terrain}` must be air or a material that moves, and `{debris}` would not"
            )))
        };
        let cannot_be_debris = |debris: &Material| debris.phase.is_fixed() || debris.phase.is_gas();
        if material.has_debris() {
            let debris = material.debris;
            if cannot_be_debris(self.require(debris)?) || id == Some(debris) {
                return refuse(name, &self.names[usize::from(debris.0)]);
            }
        }
        let breaks_into_it = |other: &Material| other.has_debris() && id == Some(other.debris);
        match self.table.iter().position(breaks_into_it) {
            Some(terrain) if cannot_be_debris(material) => refuse(&self.names[terrain], name),
            _ => Ok(()),
        }
    }

    pub(crate) fn require(&self, id: MaterialId) -> Result<&Material> {
        self.get(id).ok_or_else(|| Error::new(format!("this world has no material number {}", id.0)))
    }
}
