//! The looks of a chunk's terrain. No step changes them, so all copies of a chunk can share them.

use std::sync::Arc;

use super::numbers::Numbers;
use super::{cells_where, runs_of};
use crate::cell::phase::Nature;
use crate::cell::planes::Cells;
use crate::cell::{AREA, stress};

/// The default is that of terrain with no look of its own.
#[derive(Clone, Default)]
pub struct Looks(Option<Arc<Numbers>>);

impl Looks {
    /// Reads all terrain.
    pub fn of(cells: &Cells) -> Self {
        let mut bits = [0; AREA];
        for run in runs_of(&cells_where(&cells.phase, |row| row.is_terrain())) {
            bits[run.clone()].copy_from_slice(bytemuck::cast_slice(&cells.stress[stress::LOOK][run]));
        }
        Self::from_numbers(Numbers::of(&bits))
    }

    /// From the bits of each cell's [number](crate::cell::Look::number).
    pub fn from_numbers(numbers: Numbers) -> Self {
        Self((numbers.only_value() != Some(0)).then(|| Arc::new(numbers)))
    }

    /// The bytes of those.
    pub fn bytes(&self) -> &[u8] {
        self.0.as_deref().map_or(&[], Numbers::bytes)
    }

    /// One cell's number.
    #[inline]
    pub fn get(&self, index: usize) -> f32 {
        self.0.as_ref().map_or(0.0, |numbers| f32::from_bits(numbers.get(index)))
    }

    pub(super) fn are_shared_with(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }
}
