//! Bodies over chunks that are not live. Their cover is only a short list, so that a scattered body costs no planes.

use siltwater_kernels::base::pages::Paged;
use siltwater_kernels::cell::marks::{Bitmap, set_bits};
use siltwater_kernels::cell::{Cover, SIDE};

#[derive(Clone, Default)]
pub(crate) struct Shadow {
    /// Each covered cell's index, share and velocity, by rising index.
    pub(crate) cells: Vec<(u16, f32, [f32; 2])>,
    /// None over air, where it is as if the bodies had always lain there.
    pub(crate) was_sealed: Option<Box<Bitmap>>,
}

impl Shadow {
    pub(crate) fn of(cover: &Cover) -> Self {
        let reached = cover.reached.iter().enumerate().flat_map(|(y, &row)| set_bits(row).map(move |x| y * SIDE + x));
        let cell =
            |index: usize| (index as u16, cover.share[index], cover.velocity.each_ref().map(|plane| plane[index]));
        Self { cells: reached.filter(|&index| cover.share[index] > 0.0).map(cell).collect(), was_sealed: None }
    }

    /// With all that a later step reads of the cover.
    pub(crate) fn exactly(cover: &Cover) -> Self {
        Self { was_sealed: Some(Box::new(cover.was_sealed)), ..Self::of(cover) }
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
        size_of::<Self>() + size_of_val(&self.cells[..]) + self.was_sealed.as_deref().map_or(0, size_of_val)
    }
}
