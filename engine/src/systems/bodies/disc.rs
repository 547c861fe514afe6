//! Tells a disc by its pixels, so that one rolls however it was made, and ceases to once it is cut.

use glam::Vec2;

use crate::base::shape::Rect;

/// The radius of the disc that has just these pixels, and its centre of mass in their middle. A full square is no disc.
pub(super) fn disc_radius([width, height]: [u32; 2], runs: &[Rect], centre: Vec2) -> Option<f32> {
    let half = 0.5 * width as f32;
    let is_centred = |run: &Rect| 2 * run.x + run.width as i32 == width as i32;
    let is_even = centre.distance(Vec2::splat(half)) < 0.05 && runs.iter().all(is_centred);
    if width != height || runs.len() != height as usize || runs[0].width == width || !is_even {
        return None;
    }
    let distance =
        |run: &Rect, beyond: f32| Vec2::new(0.5 * run.width as f32 + beyond, run.y as f32 + 0.5 - half).length();
    let furthest_solid = runs.iter().map(|run| distance(run, -0.5)).fold(0.0, f32::max);
    let nearest_empty = runs.iter().map(|run| distance(run, 0.5)).fold(f32::MAX, f32::min);
    let radius = half.max(furthest_solid).min(nearest_empty);
    (furthest_solid < nearest_empty && (radius - half).abs() <= 0.5 && furthest_solid <= half + 0.25).then_some(radius)
}
