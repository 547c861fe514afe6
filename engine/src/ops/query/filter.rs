//! What a cast or an overlap takes notice of.

use siltwater_kernels::cell::{Nature, Place};

use crate::base::ids::BodyId;
use crate::base::materials::MaterialId;
use crate::grid::Grid;
use crate::systems::bodies::RigidBody;

/// What a cast or an overlap takes notice of. The default is all solid cells, and all bodies but sensors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filter {
    ground: bool,
    loose: bool,
    liquids: bool,
    sensors: bool,
    groups: u32,
    except: Option<BodyId>,
    /// The groups of a body that looks ahead. It sees only what it would collide with, and has not yet sunk into.
    pub(super) walker: Option<u32>,
}

impl Default for Filter {
    fn default() -> Self {
        Self { ground: true, loose: true, liquids: false, sensors: false, groups: u32::MAX, except: None, walker: None }
    }
}

impl Filter {
    /// Whether walls and terrain count. The boundary wall stops every cast.
    #[must_use]
    pub fn with_ground(self, ground: bool) -> Self {
        Self { ground, ..self }
    }

    /// Whether cells of grains and of rigid materials count.
    #[must_use]
    pub fn with_grains(self, loose: bool) -> Self {
        Self { loose, ..self }
    }

    /// Whether cells more than half full of liquid count.
    #[must_use]
    pub fn with_liquids(self, liquids: bool) -> Self {
        Self { liquids, ..self }
    }

    /// Whether sensors count.
    #[must_use]
    pub fn with_sensors(self, sensors: bool) -> Self {
        Self { sensors, ..self }
    }

    /// Only the bodies in one of these [groups](crate::BodyProperties::groups) count. With 0, none does.
    #[must_use]
    pub fn with_groups(self, groups: u32) -> Self {
        Self { groups, ..self }
    }

    /// Leaves one body out, such as the one that shoots.
    #[must_use]
    pub fn without_body(self, body: BodyId) -> Self {
        Self { except: Some(body), ..self }
    }

    #[cfg(feature = "rapier")]
    pub(crate) fn ahead_of(body: &RigidBody) -> Self {
        let properties = body.properties();
        Self {
            walker: Some(properties.groups),
            ..Self::default().with_groups(properties.collides_with).without_body(body.id)
        }
    }

    pub(crate) fn admits(&self, body: &RigidBody) -> bool {
        let properties = body.properties();
        properties.groups & self.groups != 0
            && self.except != Some(body.id)
            && (self.sensors || !properties.sensor)
            && self.walker.is_none_or(|groups| groups & properties.collides_with != 0)
    }

    /// The material of a cell in the interior, if it counts.
    pub(crate) fn material_at(&self, grid: &Grid, place: Place) -> Option<MaterialId> {
        let (chunk, index) = grid.find(place)?;
        let counts = match chunk.phase_at(index) {
            phase if phase.is_fixed() => self.ground,
            phase if phase.is_solid() => self.loose && (self.walker.is_none() || chunk.get(index).is_grounded()),
            _ => self.liquids && chunk.fill(index) > 0.5,
        };
        counts.then_some(MaterialId(chunk.material(index)))
    }
}
