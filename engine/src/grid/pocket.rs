//! A region of enclosed air. The air system keeps these, and buoyancy reads them.

use std::sync::Arc;

use siltwater_kernels::cell::marks::{Bitmap, has_cell};

use super::air_cache::NOTHING;
use super::{ChunkId, Grid};
use crate::base::shape::Rect;

/// It is made anew in each pass in which anything around it runs.
pub(crate) struct Pocket {
    /// The cells that it would fill under the sky.
    pub(crate) gas: f32,
    pub(crate) pressure: f32,
    /// What that has lately been by Boyle's law.
    pub(crate) lasting: f32,
    /// The pressure for which all liquid around it was last woken.
    pub(crate) announced: f32,
    /// Its cells, and those next to them that hold no other air.
    pub(crate) parts: Space,
}

impl Pocket {
    /// The greatest pressure. Liquid gives way long before.
    pub(crate) const MOST_PRESSURE: f32 = 20.0;

    pub(crate) fn holds(&self, (id, index): (ChunkId, usize)) -> bool {
        has_cell(part_of(&self.parts, id), index)
    }
}

impl Grid {
    /// Those of some pockets that may reach into an area.
    pub(crate) fn pockets_near<'a>(
        &'a self,
        pockets: &'a [Arc<Pocket>],
        area: Rect,
    ) -> impl Iterator<Item = &'a Pocket> {
        let is_near = move |pocket: &&Pocket| pocket.parts.iter().any(|part| self.area_of(part.0).meets(area));
        pockets.iter().map(|pocket| &**pocket).filter(is_near)
    }
}

/// Some cells of each of some chunks, by rising id.
pub(crate) type Space = Vec<(ChunkId, Bitmap)>;

pub(crate) fn part_in(space: &mut Space, id: ChunkId) -> &mut Bitmap {
    let nth = space.binary_search_by_key(&id, |part| part.0).unwrap_or_else(|nth| {
        space.insert(nth, (id, *NOTHING));
        nth
    });
    &mut space[nth].1
}

pub(crate) fn part_of(space: &Space, id: ChunkId) -> &Bitmap {
    space.binary_search_by_key(&id, |part| part.0).map_or(NOTHING, |nth| &space[nth].1)
}
