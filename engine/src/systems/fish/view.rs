//! What a host may read of fish.

use siltwater_kernels::solvers::fish::{FishState, Shoal, plane};

use crate::base::ids::{FishId, SchoolId};

/// One fish.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FishInfo {
    /// Its id.
    pub id: FishId,
    /// Its school.
    pub school: SchoolId,
    /// Its centre.
    pub position: [f32; 2],
    /// Its swimming and the current together, in cells a step.
    pub velocity: [f32; 2],
    /// The way it faces, of length 1.
    pub heading: [f32; 2],
    /// In cells.
    pub radius: f32,
    /// Whether it swims, flops or is buried.
    pub state: FishState,
}

/// All fish, borrowed as slices of one length. Their order changes in each step.
#[derive(Clone, Copy)]
pub struct FishView<'a>(pub(crate) &'a Shoal);

impl<'a> FishView<'a> {
    /// Each fish's x, and each fish's y.
    pub fn positions(&self) -> [&'a [f32]; 2] {
        [0, 1].map(|axis| &self.0.numbers[plane::POSITION + axis][..])
    }

    /// The x and the y of the way that each fish faces.
    pub fn headings(&self) -> [&'a [f32]; 2] {
        [0, 1].map(|axis| &self.0.numbers[plane::HEADING + axis][..])
    }

    /// Each fish's radius.
    pub fn radii(&self) -> &'a [f32] {
        &self.0.numbers[plane::RADIUS]
    }

    /// Each fish's [number](FishId::number).
    pub fn numbers(&self) -> &'a [u32] {
        &self.0.ids
    }

    /// Each fish's [school](SchoolId::index).
    pub fn schools(&self) -> &'a [u8] {
        &self.0.schools
    }

    /// Every fish.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = FishInfo> + use<'a> {
        let view = *self;
        (0..self.0.ids.len()).map(move |nth| view.nth(nth))
    }

    /// One fish, unless it is gone. It searches all of them.
    pub fn get(&self, id: FishId) -> Option<FishInfo> {
        self.0.ids.iter().position(|&number| number == id.0).map(|nth| self.nth(nth))
    }

    fn nth(&self, nth: usize) -> FishInfo {
        let shoal = self.0;
        FishInfo {
            id: FishId(shoal.ids[nth]),
            school: SchoolId(shoal.schools[nth]),
            position: shoal.vector(plane::POSITION, nth).into(),
            velocity: (shoal.vector(plane::SWIM, nth) + shoal.vector(plane::DRIFT, nth)).into(),
            heading: shoal.vector(plane::HEADING, nth).into(),
            radius: shoal.numbers[plane::RADIUS][nth],
            state: shoal.states[nth],
        }
    }
}
