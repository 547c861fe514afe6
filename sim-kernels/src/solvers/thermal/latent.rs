//! The heat that matter has after a change of state. No loop of changes makes or destroys any.

use crate::cell::material::{Change, Material};

/// Which of a material's two changes.
#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    /// It melts or boils.
    Heated,
    /// It freezes or condenses.
    Cooled,
}

impl Way {
    /// That change of a material.
    pub fn of(self, material: &Material) -> Option<Change> {
        if self == Self::Heated { material.heated } else { material.cooled }
    }
}

/// For each material and each [`Way`], the energy that a cell of it gains by the change, as counted by capacity × degrees.
#[derive(Debug)]
pub struct Latent(Vec<[f32; 2]>);

/// A straight line from the heat of some matter to that of its product.
#[derive(Clone, Copy)]
pub struct Conversion {
    slope: f32,
    offset: f32,
}

impl Conversion {
    /// The heat of the product.
    pub fn product(self, heat: f32) -> f32 {
        heat * self.slope + self.offset
    }

    /// The heat that gives a product with this one.
    pub fn source(self, heat: f32) -> f32 {
        (heat - self.offset) / self.slope
    }
}

/// For each material, a bit for each that it can become by any number of changes.
fn reachable(materials: &[Material]) -> Vec<u128> {
    let products =
        |own: &Material| own.heated.iter().chain(&own.cooled).fold(0, |all, change| all | 1 << change.into.0);
    let mut reach = Vec::from_iter(materials.iter().map(products));
    for via in 0..reach.len() {
        let further = reach[via];
        reach.iter_mut().filter(|own| **own >> via & 1 != 0).for_each(|own| *own |= further);
    }
    reach
}

impl Latent {
    /// The materials of a loop each get an energy of their own, from the changes that come first. Heating goes before cooling.
    pub fn new(materials: &[Material]) -> Self {
        let reach = reachable(materials);
        let mut gains = vec![[0.0; 2]; materials.len()];
        let mut groups = Vec::from_iter(0..materials.len());
        let mut energies = vec![0.0; materials.len()];
        for way in [Way::Heated, Way::Cooled] {
            for (id, own) in materials.iter().enumerate() {
                let Some(Change { at, into, heat }) = way.of(own) else { continue };
                let into = usize::from(into.0);
                let taken = own.heat_capacity * if way == Way::Heated { heat } else { -heat };
                let mut gain = (materials[into].heat_capacity - own.heat_capacity) * at - taken;
                if groups[id] == groups[into] {
                    gain = energies[id] - energies[into];
                } else if reach[into] >> id & 1 != 0 {
                    let (joined, shift) = (groups[into], energies[id] - gain - energies[into]);
                    for other in 0..materials.len() {
                        if groups[other] == joined {
                            (groups[other], energies[other]) = (groups[id], energies[other] + shift);
                        }
                    }
                }
                gains[id][way as usize] = gain;
            }
        }
        Self(gains)
    }

    /// For a change that a material has.
    pub fn conversion(&self, materials: &[Material], id: u8, way: Way, ambient: f32) -> Conversion {
        let own = &materials[usize::from(id)];
        let product = way.of(own).map_or(own, |change| &materials[usize::from(change.into.0)]);
        let slope = own.heat_capacity / product.heat_capacity;
        let gain = self.0[usize::from(id)][way as usize];
        Conversion { slope, offset: (slope - 1.0) * ambient + gain / product.heat_capacity }
    }
}
