//! Materials, reactions and rules.

use std::sync::Arc;

use siltwater_jobs::StandardFloats;
use siltwater_kernels::cell::Phase;
use siltwater_kernels::cell::material::Material;

use super::World;
use crate::base::carried::Charge;
use crate::base::error::{Error, Result, check_range};
use crate::base::materials::{LONGEST_NAME, MaterialId, Materials};
use crate::base::reaction::Reaction;
use crate::base::tuning;
use crate::ops::rules::Neighbourhood;

/// # Materials, reactions and rules
impl World {
    /// The materials of this world.
    pub fn materials(&self) -> &Materials {
        &self.state.materials
    }

    /// Overrides the material of that name, or adds a new one.
    ///
    /// A name is letters, digits, spaces, `_` and `-`, and starts with a letter. The phase of a material can only
    /// change while none of it is in the world; that of air and wall never can.
    pub fn define_material(&mut self, name: &str, material: Material) -> Result<MaterialId> {
        let _floats = StandardFloats::enter();
        tuning::check(&material)?;
        let name = name.trim().to_lowercase();
        let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || " _-".contains(letter));
        if !is_plain || !name.starts_with(char::is_alphabetic) || name.chars().count() > LONGEST_NAME {
            return Err(Error::new(format!(
                "a material's name must start with a letter and be at most {LONGEST_NAME} letters, digits, spaces, `_` or `-`"
            )));
        }
        let known = self.materials().id(&name).ok();
        if material.phase == Phase::Air && known != Some(MaterialId::AIR) {
            return Err(Error::new(format!("`{name}` cannot be like air, which is empty space")));
        }
        self.materials().check_debris(&name, known, &material)?;
        self.materials().check_changes(&name, known, &material)?;
        let Some(id) = known else {
            let materials = &mut self.state.materials;
            if materials.table.len() == Materials::LIMIT {
                return Err(Error::new(format!("a world has at most {} materials", Materials::LIMIT)));
            }
            materials.names.push(name);
            materials.table.push(material);
            materials.derive();
            return Ok(MaterialId(materials.table.len() as u8 - 1));
        };
        let in_use = [MaterialId::AIR, MaterialId::WALL].contains(&id) || self.state.grid.ledger.holds(id.0);
        let current = &mut self.state.materials.table[usize::from(id.0)];
        if in_use && current.phase != material.phase {
            return Err(Error::new(format!("the phase of `{name}` cannot change while it is in the world")));
        }
        if std::mem::replace(current, material).density != material.density {
            self.state.reweigh_bodies(id.0);
        }
        self.state.materials.derive();
        self.state.wake_all();
        self.state.grid.repaint_all();
        Ok(id)
    }

    /// Adds a row to the table of reactions. Where a cell could have several, the earlier is tried first.
    pub fn add_reaction(&mut self, Reaction(recipe): Reaction) -> Result<()> {
        let _floats = StandardFloats::enter();
        let materials = &mut self.state.materials;
        recipe.between.iter().chain(&recipe.gives).try_for_each(|&id| materials.require(MaterialId(id)).map(drop))?;
        check_range("chance", &[recipe.chance], [0.0, 1.0]).and(check_range(
            "heat",
            &[recipe.heat],
            Reaction::HEATS,
        ))?;
        for (name, spans) in [("temperature", recipe.conditions.temperatures), ("value", recipe.conditions.values)] {
            spans.into_iter().flatten().try_for_each(|span| Reaction::check_span(name, span).map(drop))?;
        }
        check_range("uses", &recipe.conditions.sap.uses, [0.0, 1.0])?;
        recipe.offsets.iter().try_for_each(|offset| check_range("offset", offset.as_slice(), Charge::VALUES))?;
        if recipe.between == [MaterialId::AIR.0; 2] {
            return Err(Error::new("air cannot react with air, which is empty space"));
        }
        if materials.reactions.len() == Reaction::LIMIT {
            return Err(Error::new(format!("a world has at most {} reactions", Reaction::LIMIT)));
        }
        materials.reactions.push(recipe);
        self.state.warm_all();
        Ok(())
    }

    /// Gives a material a rule of the host's own, in place of any that it had. The rule is called for each cell of that
    /// material in the grid, in every fourth step, and only while something near that cell changes.
    ///
    /// It may be called on any thread and in any order. For runs to repeat, it must decide by its [`Neighbourhood`] alone.
    /// If it panics or reaches too far, the step is [not taken](World::step_error). A snapshot holds no functions, so set them again
    /// before a loaded world's first step.
    pub fn set_rule(
        &mut self,
        material: MaterialId,
        rule: impl Fn(&mut Neighbourhood) + Send + Sync + 'static,
    ) -> Result<()> {
        let phase = self.materials().require(material)?.phase;
        if phase == Phase::Air || phase.is_gas() {
            let name = self.materials().name(material).unwrap_or_default();
            return Err(Error::new(format!("a rule needs a material that fills cells, and `{name}` does not")));
        }
        if self.context.rules.replace(material, Some(Arc::new(rule))) {
            // The new one may find work where the old one had none.
            self.state.materials.ruled.remove(material.0);
        }
        Ok(())
    }

    /// Takes a material's rule away, and says whether it had one.
    pub fn remove_rule(&mut self, material: MaterialId) -> bool {
        usize::from(material.0) < Materials::LIMIT && self.context.rules.replace(material, None)
    }

    /// The table of reactions.
    pub fn reactions(&self) -> impl Iterator<Item = Reaction> {
        self.state.materials.reactions.iter().copied().map(Reaction)
    }

    /// Empties it.
    pub fn clear_reactions(&mut self) {
        let _floats = StandardFloats::enter();
        self.state.materials.reactions.clear();
    }
}
