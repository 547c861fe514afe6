//! Follows the boundary between solid pixels and empty ones (crack following).

use glam::IVec2;

/// The sides of pixels along one closed boundary, each as its pixel and its outward normal. It starts at the top of
/// `start`, which must lie open, and goes along each normal's `perp`. Pixels that share only a corner are apart.
pub(crate) fn boundary(start: IVec2, is_solid: impl Fn(IVec2) -> bool) -> impl Iterator<Item = (IVec2, IVec2)> {
    let first = (start, IVec2::NEG_Y);
    std::iter::successors(Some(first), move |&(pixel, normal)| {
        let along = normal.perp();
        let next = if !is_solid(pixel + along) {
            (pixel, along)
        } else if !is_solid(pixel + along + normal) {
            (pixel + along, normal)
        } else {
            (pixel + along + normal, -along)
        };
        (next != first).then_some(next)
    })
}
