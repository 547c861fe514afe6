//! Matter that is in the world, but not in its cells.

use siltwater_kernels::cell::VALUE;
use siltwater_kernels::cell::material::MAX_MATERIALS;

use crate::base::ids::BodyId;
use crate::base::materials::MaterialId;
use crate::base::shape::{Shape, cell_at, centre_of};
use crate::grid::quanta;
use crate::state::State;
use crate::systems::bodies::Chip;

/// A speck in flight, or a pixel of a body that is made of matter.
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
    fn loose_in_flight(&self) -> impl Iterator<Item = LooseMatter> {
        self.specks.iter().map(|speck| LooseMatter {
            position: speck.position.into(),
            velocity: speck.velocity.into(),
            material: MaterialId(speck.material),
            fill: speck.fill,
            temperature: self.temperature_of(speck.material, speck.carried),
            value: speck.carried[VALUE],
            body: None,
        })
    }

    fn loose_in_body(&self, body: BodyId, Chip { pixel, carried, position, velocity }: Chip) -> LooseMatter {
        let position = self.grid.inside(position).into();
        let material = MaterialId(pixel.material);
        LooseMatter {
            position,
            velocity: velocity.into(),
            material,
            fill: pixel.fill,
            temperature: self.temperature_of(pixel.material, carried),
            value: carried[VALUE],
            body: Some(body),
        }
    }

    pub(crate) fn loose_matter(&self) -> impl Iterator<Item = LooseMatter> {
        let in_bodies = self.bodies.iter().flat_map(|body| body.chips().map(|chip| self.loose_in_body(body.id, chip)));
        self.loose_in_flight().chain(in_bodies)
    }

    /// That which is over the cells of an area.
    pub(crate) fn loose_matter_in(&self, shape: Shape) -> impl Iterator<Item = LooseMatter> {
        let area = shape.bounds();
        let in_bodies = self
            .bodies
            .near(area)
            .flat_map(move |body| body.chips_near(area).map(|chip| self.loose_in_body(body.id, chip)));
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
