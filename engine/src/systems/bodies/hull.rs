//! What a body collides as: its pixels as boxes, and its smoothed contour.

use std::ops::Range;
use std::sync::OnceLock;

use glam::Vec2;
use parry2d::bounding_volume::Aabb;
use parry2d::partitioning::{Bvh, BvhBuildStrategy};

use super::contour::Contour;
use crate::base::shape::Rect;

/// Runs of pixels, each merged with an equal run in the row above.
#[derive(Default)]
pub(super) struct Boxes {
    pub(super) all: Vec<Rect>,
    /// Those that reach down to the last row, and to this one, from left to right.
    above: Vec<usize>,
    here: Vec<usize>,
}

impl Boxes {
    /// Rows go from the top down with none left out, and runs from left to right.
    pub(super) fn add_row(&mut self, y: i32, runs: impl Iterator<Item = Range<i32>>) {
        let Self { all, above, here } = self;
        std::mem::swap(above, here);
        here.clear();
        for run in runs {
            let found =
                above.binary_search_by_key(&(run.start, run.len()), |&nth| (all[nth].x, all[nth].width as usize));
            let nth = found.map_or(all.len(), |place| above[place]);
            if nth == all.len() {
                all.push(Rect::from_ranges(run, y..y));
            }
            all[nth].height += 1;
            here.push(nth);
        }
    }
}

/// A box of cells, seen from `origin`.
pub(super) fn box_of(cells: Rect, origin: Vec2) -> Aabb {
    let corner = Vec2::new(cells.x as f32, cells.y as f32) - origin;
    Aabb::new(corner, corner + Vec2::new(cells.width as f32, cells.height as f32))
}

/// A body's boxes, from its centre of mass.
pub(crate) struct Hull {
    boxes: Vec<Aabb>,
    tree: Bvh,
    pub(super) bounds: Aabb,
    /// The centre of the solid pixel that is nearest to the centre of mass.
    pub(super) heart: Vec2,
    /// Made when it is first needed.
    pub(super) contour: OnceLock<Contour>,
}

impl Hull {
    /// Of a mask, by its size and its runs.
    pub(crate) fn new([width, height]: [u32; 2], mut runs: &[Rect], centre: Vec2) -> Self {
        let mut merged = Boxes::default();
        for y in 0..height as i32 {
            let row = runs.split_off(..runs.partition_point(|run| run.y <= y)).unwrap_or_default();
            merged.add_row(y, row.iter().map(|run| run.columns()));
        }
        let boxes: Vec<Aabb> = merged.all.into_iter().map(|cells| box_of(cells, centre)).collect();
        let nearest = boxes.iter().map(|part| Vec2::ZERO.max(part.mins + 0.5).min(part.maxs - 0.5));
        let heart = nearest.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default();
        let bounds = box_of(Rect::new(0, 0, width, height), centre);
        Self {
            tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes),
            boxes,
            bounds,
            heart,
            contour: OnceLock::new(),
        }
    }

    pub(super) fn boxes_in<'a>(&'a self, area: &'a Aabb) -> impl Iterator<Item = &'a Aabb> {
        self.tree.intersect_aabb(area).map(|nth| &self.boxes[nth as usize])
    }
}
