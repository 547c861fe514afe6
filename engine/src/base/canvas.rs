//! The pixels that are being drawn. Their colours are multiplied by their alpha.

use glam::Vec2;

use super::error::{Error, Result};
use super::shape::{Rect, centre_of};

/// The pixels of a viewport.
pub(crate) struct Canvas<'a> {
    pub(crate) viewport: Rect,
    pixels: &'a mut [[u8; 4]],
    /// If it is given, only the cells for which it holds are touched.
    pub(crate) is_dirty: Option<&'a dyn Fn([i32; 2]) -> bool>,
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(viewport: Rect, rgba: &'a mut [u8]) -> Result<Self> {
        let needed = 4 * u128::from(viewport.width) * u128::from(viewport.height);
        if rgba.len() as u128 != needed {
            return Err(Error::new(format!("the viewport needs {needed} bytes, and the buffer has {}", rgba.len())));
        }
        Ok(Self { viewport, pixels: rgba.as_chunks_mut().0, is_dirty: None })
    }

    /// The pixels of one row of `area`, which lies within the viewport.
    pub(crate) fn row(&mut self, area: Rect, y: i32) -> &mut [[u8; 4]] {
        let first = y.abs_diff(self.viewport.y) as usize * self.viewport.width as usize
            + area.x.abs_diff(self.viewport.x) as usize;
        &mut self.pixels[first..first + area.width as usize]
    }

    /// Lays `color` over each cell of `area`, as thickly as `opacity` says for the cell's centre.
    pub(crate) fn blend(&mut self, area: Rect, color: [u8; 3], opacity: impl Fn(Vec2) -> f32) {
        area.clipped(self.viewport).cells().for_each(|place| self.tint(place, color, opacity(centre_of(place))));
    }

    /// Blends a colour over one cell.
    pub(crate) fn tint(&mut self, [x, y]: [i32; 2], color: [u8; 3], opacity: f32) {
        if self.viewport.contains([x, y]) && self.is_dirty.is_none_or(|is_dirty| is_dirty([x, y])) {
            mix(&mut self.row(Rect::new(x, y, 1, 1), y)[0], color, opacity);
        }
    }

    pub(crate) fn fill(&mut self, area: Rect, color: [u8; 4]) {
        let area = area.clipped(self.viewport);
        for y in area.rows().filter(|_| area.width > 0) {
            self.row(area, y).fill(color);
        }
    }
}

fn mix(pixel: &mut [u8; 4], color: [u8; 3], opacity: f32) {
    for (channel, value) in pixel.iter_mut().zip(color.into_iter().chain([255])) {
        *channel = (f32::from(*channel) + (f32::from(value) - f32::from(*channel)) * opacity.clamp(0.0, 1.0)) as u8;
    }
}
