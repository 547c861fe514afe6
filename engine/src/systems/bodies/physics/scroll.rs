//! What bodies know of each other and of the ground, when the grid moves over an endless map.

use super::Physics;
use super::pairs::Pair;
use super::terrain::SolidCells;
use crate::base::ids::BodyId;
use crate::base::shape::Rect;
use crate::grid::{Grid, Slide};
use crate::systems::bodies::Touching;

impl Physics {
    pub(crate) fn touching(&self) -> impl Iterator<Item = Touching> {
        self.pairs.0.iter().map(|pair| pair.bodies)
    }

    /// Keeps the pairs of the bodies that stay.
    pub(crate) fn scroll(&mut self, slide: Slide, stays: impl Fn(BodyId) -> bool) {
        self.pairs.0.retain(|pair| pair.ids().all(&stays));
        self.ground.contours = Default::default();
        for SolidCells(chunks) in [&mut self.ground.hard, &mut self.ground.bed] {
            *chunks =
                std::mem::take(chunks).into_iter().filter_map(|(id, rows)| Some((slide.moved(id)?, rows))).collect();
        }
    }

    /// Takes back pairs that had left. Their loads are found anew.
    pub(crate) fn touch_again(&mut self, pairs: impl Iterator<Item = Touching>) {
        let ordered = |(first, second): Touching| {
            second.map_or((first, None), |second| (first.min(second), Some(first.max(second))))
        };
        self.pairs.0.extend(pairs.map(|bodies| Pair { bodies: ordered(bodies), loads: Vec::new() }));
        self.pairs.sort();
        self.pairs.0.dedup_by_key(|pair| pair.bodies);
    }

    /// Reads ground that is not news to any body.
    pub(crate) fn learn_ground(&mut self, grid: &mut Grid, area: Rect) {
        self.ground.refresh(grid, area, &mut SolidCells::default());
    }
}
