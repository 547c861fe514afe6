//! The ground as polygons.

use siltwater::{Outline, Outliner};

use crate::guard::{borrow, borrow_mut, guard, out};
use crate::shapes::SiltRect;
use crate::world::SiltWorld;

/// Follows the ground of a world.
pub struct SiltOutliner {
    outliner: Outliner,
    /// What the polygons point into.
    outlines: Vec<Outline>,
    polygons: Vec<SiltPolygon>,
}

/// A closed polygon in one chunk, with an x and a y in `points` for each corner. With y down, ground lies to the right of each edge.
#[repr(C)]
pub struct SiltPolygon {
    chunk: SiltRect,
    points: *const f32,
    corners: usize,
}

/// Makes an outliner whose polygons lie within `tolerance` cells of the pixels. 0.75 makes slopes straight.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_outliner_new(tolerance: f32, outliner: *mut *mut SiltOutliner) -> bool {
    guard! {
        let made = SiltOutliner { outliner: Outliner::new(tolerance)?, outlines: Vec::new(), polygons: Vec::new() };
        out(outliner)?.write(Box::into_raw(Box::new(made)));
    }
}

/// Frees it. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_outliner_free(outliner: *mut SiltOutliner) {
    guard! { (!outliner.is_null()).then(|| Box::from_raw(outliner)); };
}

/// Gives the polygons of each chunk whose walls or terrain have changed since the last call. They last until the next.
/// Each such chunk comes first with one of no corners: drop its earlier polygons then.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_outliner_update(
    outliner: *mut SiltOutliner,
    world: *const SiltWorld,
    first: *mut *const SiltPolygon,
    count: *mut usize,
) -> bool {
    guard! {
        let SiltOutliner { outliner, outlines, polygons } = borrow_mut(outliner)?;
        let (first, count) = (out(first)?, out(count)?);
        *outlines = outliner.update(&borrow(world)?.world);
        polygons.clear();
        for outline in &*outlines {
            let all = [&[][..]].into_iter().chain(outline.polygons.iter().map(Vec::as_slice));
            polygons.extend(all.map(|own| SiltPolygon { chunk: outline.area.into(), points: own.as_ptr().cast(), corners: own.len() }));
        }
        first.write(polygons.as_ptr());
        count.write(polygons.len());
    }
}
