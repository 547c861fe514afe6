//! Reactions, and the checks of what materials change into.

use siltwater_kernels::cell::material::Material;
use siltwater_kernels::solvers::thermal::{Conditions, Direction, Recipe, TEMPERATURES};

use super::error::{Error, PUSHES, Result, check_range};
use super::materials::{MaterialId, Materials};

/// Latent heats are up to this, in degrees, and those of reactions within it.
const MOST_HEAT: f32 = 1e5;

/// Two materials that become two others where they touch, cell for cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reaction(pub(crate) Recipe);

impl Reaction {
    /// The most in one world.
    pub const LIMIT: usize = 1024;
    pub(crate) const HEATS: [f32; 2] = [-MOST_HEAT, MOST_HEAT];

    /// The first of `between` becomes the first of `gives`, and the second the second. Any may be air. `chance` is for
    /// a touching pair in a step.
    pub fn new(between: [MaterialId; 2], gives: [MaterialId; 2], chance: f32) -> Self {
        let [between, gives] = [between, gives].map(|pair| pair.map(MaterialId::index));
        Self(Recipe { between, gives, chance, heat: 0.0, offsets: [None; 2], conditions: Conditions::default() })
    }

    /// The degrees by which the products are warmer than the mean of what they come from. One that has a
    /// [temperature](Material::temperature) of its own takes that.
    #[must_use]
    pub fn with_heat(self, heat: f32) -> Self {
        Self(Recipe { heat, ..self.0 })
    }

    /// It happens only where the second material lies that way from the first.
    #[must_use]
    pub fn with_direction(mut self, direction: Direction) -> Self {
        self.0.conditions.direction = Some(direction);
        self
    }

    /// It happens only while the temperature of the first material, and that of the second, lie from a least to a
    /// greatest. With `None` any will do.
    #[must_use]
    pub fn with_temperatures(mut self, first: Option<[f32; 2]>, second: Option<[f32; 2]>) -> Self {
        self.0.conditions.temperatures = [first, second];
        self
    }

    /// As [`Reaction::with_temperatures`], for the host's own [values](crate::Edit::with_value).
    #[must_use]
    pub fn with_values(mut self, first: Option<[f32; 2]>, second: Option<[f32; 2]>) -> Self {
        self.0.conditions.values = [first, second];
        self
    }

    /// Each product's value is that of the first material plus an offset. With `None` it keeps that of what it comes from.
    #[must_use]
    pub fn with_offsets(self, first: Option<f32>, second: Option<f32>) -> Self {
        Self(Recipe { offsets: [first, second], ..self.0 })
    }

    /// It uses up so many cells of water from the pores of the first material and of the second, and happens only where they
    /// have it.
    #[must_use]
    pub fn with_uses(mut self, first: f32, second: f32) -> Self {
        self.0.conditions.sap.uses = [first, second];
        self
    }

    /// The first material draws as much water as fits from the pores of the second, and it happens only where there is some to
    /// draw. Within one material, water is drawn only by a cell of greater value.
    #[must_use]
    pub fn with_drawing(mut self, draws: bool) -> Self {
        self.0.conditions.sap.draws = draws;
        self
    }

    /// See [`Reaction::with_offsets`].
    pub fn offsets(&self) -> [Option<f32>; 2] {
        self.0.offsets
    }

    /// See [`Reaction::with_uses`].
    pub fn uses(&self) -> [f32; 2] {
        self.0.conditions.sap.uses
    }

    /// See [`Reaction::with_drawing`].
    pub fn draws(&self) -> bool {
        self.0.conditions.sap.draws
    }

    /// See [`Reaction::with_direction`].
    pub fn direction(&self) -> Option<Direction> {
        self.0.conditions.direction
    }

    /// See [`Reaction::with_temperatures`].
    pub fn temperatures(&self) -> [Option<[f32; 2]>; 2] {
        self.0.conditions.temperatures
    }

    /// See [`Reaction::with_values`].
    pub fn values(&self) -> [Option<[f32; 2]>; 2] {
        self.0.conditions.values
    }

    /// Refuses a range that holds nothing.
    pub(crate) fn check_span(name: &str, [least, most]: [f32; 2]) -> Result<[f32; 2]> {
        if least <= most {
            Ok([least, most])
        } else {
            Err(Error::new(format!("`{name}` must be the least and then the greatest, not [{least}, {most}]")))
        }
    }

    /// What reacts.
    pub fn between(&self) -> [MaterialId; 2] {
        self.0.between.map(MaterialId)
    }

    /// What that becomes.
    pub fn gives(&self) -> [MaterialId; 2] {
        self.0.gives.map(MaterialId)
    }

    /// For a touching pair in a step.
    pub fn chance(&self) -> f32 {
        self.0.chance
    }

    /// See [`Reaction::with_heat`].
    pub fn heat(&self) -> f32 {
        self.0.heat
    }
}

impl Materials {
    /// Refuses what heat could not do to a material. `id` is the material's, if it has one yet.
    pub(crate) fn check_changes(&self, name: &str, id: Option<MaterialId>, material: &Material) -> Result<()> {
        check_range("temperature", material.temperature.as_slice(), TEMPERATURES)?;
        for change in material.heated.iter().chain(&material.cooled) {
            check_range("at", &[change.at], TEMPERATURES).and(check_range("heat", &[change.heat], [0.0, MOST_HEAT]))?;
            self.require(change.into)?;
            if id == Some(change.into) {
                return Err(Error::new(format!("`{name}` cannot change into itself")));
            }
        }
        if material.heated.zip(material.cooled).is_some_and(|(heated, cooled)| heated.at < cooled.at) {
            return Err(Error::new(format!("`{name}` would last at no temperature: it freezes above where it boils")));
        }
        if let Some(burning) = material.burning {
            check_range("at", &[burning.at], TEMPERATURES).and(check_range("chance", &[burning.chance], [0.0, 1.0]))?;
            check_range("blast", &[burning.blast], [0.0, PUSHES[1]])?;
            self.require(burning.flame).and(self.require(burning.smoke))?;
        }
        let changes = material.temperature.is_some()
            || material.heated.or(material.cooled).is_some()
            || material.burning.is_some();
        if changes && id == Some(MaterialId::AIR) {
            return Err(Error::new("air is empty space, which holds no heat"));
        }
        Ok(())
    }
}
