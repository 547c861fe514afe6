//! Matter that is in the world, but not in its cells.

use siltwater_kernels::cell::material::MAX_MATERIALS;
use siltwater_kernels::cell::{Moisture, PORE_VALUE, VALUE};
use siltwater_kernels::solvers::flight::Speck;

use crate::base::ids::BodyId;
use crate::base::materials::MaterialId;
use crate::base::shape::{Shape, cell_at, centre_of};
use crate::grid::quanta;
use crate::state::State;
use crate::systems::bodies::{Chip, Pixel};

/// A speck in flight or in suspension, a pixel of a body that is made of matter, or the liquid in the pores of either.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LooseMatter {
    /// It is always inside the boundary wall.
    pub position: [f32; 2],
    /// In cells a step.
    pub velocity: [f32; 2],
    /// What it is.
    pub material: MaterialId,
    /// How much of it there is, in cells.
    pub fill: f32,
    /// In degrees.
    pub temperature: f32,
    /// The host's own [value](crate::Edit::with_value).
    pub value: f32,
    /// The body that it is part of.
    pub body: Option<BodyId>,
}

impl State {
    /// Some matter, and then the liquid in its pores.
    fn loose(&self, speck: Speck, body: Option<BodyId>) -> impl Iterator<Item = LooseMatter> + use<> {
        let Speck { position, velocity, fill, material, carried, .. } = speck;
        let matter = LooseMatter {
            position: position.into(),
            velocity: velocity.into(),
            material: MaterialId(material),
            fill,
            temperature: self.temperature_of(material, carried),
            value: carried[VALUE],
            body,
        };
        let Moisture { liquid, amount } = Moisture::of(&carried);
        let moisture = LooseMatter { material: MaterialId(liquid), fill: amount, value: carried[PORE_VALUE], ..matter };
        [matter, moisture].into_iter().take(if amount > 0.0 { 2 } else { 1 })
    }

    fn loose_in_flight(&self) -> impl Iterator<Item = LooseMatter> {
        self.specks.iter().flat_map(|speck| self.loose(speck, None))
    }

    fn loose_in_body(&self, body: BodyId, chip: Chip) -> impl Iterator<Item = LooseMatter> + use<> {
        let Chip { pixel: Pixel { material, fill, .. }, carried, position, velocity } = chip;
        self.loose(
            Speck { position: self.grid.inside(position), velocity, fill, material, shade: 0, carried },
            Some(body),
        )
    }

    pub(crate) fn loose_matter(&self) -> impl Iterator<Item = LooseMatter> {
        let in_bodies =
            self.bodies.iter().flat_map(|body| body.chips().flat_map(|chip| self.loose_in_body(body.id, chip)));
        self.loose_in_flight().chain(in_bodies)
    }

    /// That which is over the cells of an area.
    pub(crate) fn loose_matter_in(&self, shape: Shape) -> impl Iterator<Item = LooseMatter> {
        let area = shape.bounds();
        let in_bodies = self
            .bodies
            .near(area)
            .flat_map(move |body| body.chips_near(area).flat_map(|chip| self.loose_in_body(body.id, chip)));
        self.loose_in_flight()
            .chain(in_bodies)
            .filter(move |matter| shape.contains(centre_of(cell_at(matter.position.into()))))
    }

    /// The quanta of each material, wherever they are.
    pub(crate) fn census(&self) -> [u64; MAX_MATERIALS] {
        let mut sums = self.grid.census();
        self.loose_matter().for_each(|matter| sums[usize::from(matter.material.0)] += quanta(matter.fill));
        std::array::from_fn(|material| sums[material] + self.grid.ledger.stored[material])
    }
}
