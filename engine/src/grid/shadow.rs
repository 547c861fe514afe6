//! Bodies over chunks that are not live. Their cover is only a short list, so that a scattered body costs no planes.

use siltwater_kernels::base::pages::Paged;
use siltwater_kernels::cell::marks::{Bitmap, cells_of};
use siltwater_kernels::cell::{Cover, SIDE};

#[derive(Clone, Default)]
pub(crate) struct Shadow {
    /// Each covered cell's index, share and velocity, by rising index.
    pub(crate) cells: Vec<(u16, f32, [f32; 2])>,
    /// None over air, where it is as if the bodies had always lain there.
    pub(crate) was_sealed: Option<Box<Bitmap>>,
    /// The cells whose share has just changed, for a pass that is yet to be finished.
    pub(crate) growth: Vec<(u16, f32)>,
}

impl Shadow {
    pub(crate) fn of(cover: &Cover) -> Self {
        let cell =
            |index: usize| (index as u16, cover.share[index], cover.velocity.each_ref().map(|plane| plane[index]));
        Self {
            cells: cells_of(&cover.reached).filter(|&index| cover.share[index] > 0.0).map(cell).collect(),
            ..Self::default()
        }
    }

    /// With all that a later step reads of the cover.
    pub(crate) fn exactly(cover: &Cover) -> Self {
        let changed = cells_of(&cover.reached).filter(|&index| cover.growth[index] != 0.0 || cover.share[index] == 0.0);
        let growth = changed.map(|index| (index as u16, cover.growth[index])).collect();
        Self { was_sealed: Some(Box::new(cover.was_sealed)), growth, ..Self::of(cover) }
    }

    pub(crate) fn to_cover(&self) -> Paged<Cover> {
        let mut cover: Paged<Cover> = Paged::default();
        for &(index, share, velocity) in &self.cells {
            let index = usize::from(index);
            cover.share[index] = share;
            [cover.velocity[0][index], cover.velocity[1][index]] = velocity;
            cover.was_sealed[index / SIDE] |= u64::from(share >= Cover::SEALED) << (index % SIDE);
            cover.reach(index);
        }
        for &(index, growth) in &self.growth {
            cover.growth[usize::from(index)] = growth;
            cover.reach(index.into());
        }
        cover.was_sealed = self.was_sealed.as_deref().copied().unwrap_or(cover.was_sealed);
        cover
    }

    pub(super) fn share(&self, index: usize) -> f32 {
        self.cells.binary_search_by_key(&(index as u16), |cell| cell.0).map_or(0.0, |nth| self.cells[nth].1)
    }

    pub(super) fn bitmap(&self) -> Bitmap {
        let mut cells = [0; SIDE];
        self.cells.iter().for_each(|&(index, ..)| cells[usize::from(index) / SIDE] |= 1 << (usize::from(index) % SIDE));
        cells
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(&self.cells[..])
            + size_of_val(&self.growth[..])
            + self.was_sealed.as_deref().map_or(0, size_of_val)
    }
}
