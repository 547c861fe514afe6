//! A quick copy of a chunk's cells, in bands of rows that later copies can share.

use std::array::from_fn;
use std::sync::Arc;

use super::band::{Band, CELLS, ROWS};
use super::looks::Looks;
use super::rows_where;
use crate::base::pages::Paged;
use crate::cell::fields::Fields;
use crate::cell::marks::ChunkBlocks;
use crate::cell::phase::Nature;
use crate::cell::planes::Cells;
use crate::cell::{Part, SIDE};

pub(super) const BANDS: usize = SIDE / ROWS;

/// A bit for each band.
#[derive(Clone, Copy, Default)]
pub struct Bands(u8);

impl Bands {
    /// Every band.
    pub const ALL: Self = Self(u8::MAX);

    /// Adds those that have any of some blocks.
    #[inline]
    pub fn insert(&mut self, blocks: &ChunkBlocks) {
        for (nth, rows) in blocks.0.as_chunks::<ROWS>().0.iter().enumerate() {
            self.0 |= u8::from(*rows != [0; ROWS]) << nth;
        }
    }

    fn contains(self, nth: usize) -> bool {
        self.0 >> nth & 1 != 0
    }
}

/// An earlier extract of some cells, and the bands in which they have changed since.
pub type Earlier<'a> = Option<(&'a Extract, Bands)>;

/// Each cell's phase and material, and all else of the movable cells.
pub struct Extract {
    pub(super) bands: [Arc<Band>; BANDS],
    pub(super) looks: Looks,
    /// The liquids that are kept apart.
    pub(super) liquids: Vec<u8>,
    pub(super) fields: Fields,
}

impl Extract {
    /// `looks` are those of `cells`.
    pub fn of(cells: &Cells, parts: &[Part], looks: Looks, earlier: Earlier) -> Self {
        let mut planes = cells.planes(true);
        let liquids = Vec::from_iter(parts.iter().map(|part| part.material));
        planes.numbers.extend(parts.iter().map(|part| &*part.fill));
        let earlier = earlier.filter(|(earlier, _)| earlier.liquids == liquids);
        let band = |nth: usize| match earlier.filter(|(_, changed)| !changed.contains(nth)) {
            Some((earlier, _)) => Arc::clone(&earlier.bands[nth]),
            None => Arc::new(Band::of(&planes, nth * CELLS)),
        };
        Self { bands: from_fn(band), looks, liquids, fields: cells.fields.clone() }
    }

    /// Those of its terrain.
    pub fn looks(&self) -> &Looks {
        &self.looks
    }

    /// Makes any cells these, and returns the blocks that it has written. `looks` are theirs, if they are known.
    pub fn restore(
        &self,
        cells: &mut Cells,
        parts: &mut Vec<Part>,
        looks: Option<&Looks>,
        mut earlier: Earlier,
    ) -> ChunkBlocks {
        let has_same_looks = looks.is_some_and(|looks| looks.are_shared_with(&self.looks));
        if !parts.iter().map(|part| &part.material).eq(&self.liquids) {
            *parts = self.liquids.iter().map(|&material| Part { material, fill: Paged::default() }).collect();
            earlier = None;
        }
        if self.bands.iter().any(|band| rows_where(&band.phases, |row| row.is_particle()) != [0; ROWS]) {
            cells.expect_particles(true);
        }
        cells.fields = self.fields.clone();
        let mut planes = cells.planes_mut();
        let mut written = ChunkBlocks::NONE;
        let own_numbers = planes.numbers.len();
        planes.numbers.extend(parts.iter_mut().map(|part| &mut *part.fill));
        for (nth, (band, rows)) in self.bands.iter().zip(written.0.as_chunks_mut().0).enumerate() {
            let is_there =
                |(earlier, changed): (&Self, Bands)| !changed.contains(nth) && Arc::ptr_eq(&earlier.bands[nth], band);
            if !(has_same_looks && earlier.is_some_and(is_there)) {
                *rows =
                    band.restore((&mut planes, own_numbers), nth * CELLS, (&self.looks, has_same_looks)).to_le_bytes();
            }
        }
        written
    }
}
