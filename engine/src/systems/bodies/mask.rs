//! The pixels of a body.

use siltwater_jobs::StandardFloats;

use crate::base::error::{Error, Result, check_range};
use crate::base::shape::{Rect, sides_of};

/// The shape of a body: a pixel for each cell. It is never empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mask {
    size: [u32; 2],
    pixels: Vec<bool>,
}

impl Mask {
    /// The greatest width or height.
    pub const LONGEST_SIDE: u32 = 1024;

    /// The pixels for which `is_solid` holds. A wall must be two pixels thick to hold liquid back.
    pub fn from_fn(size: impl Into<[u32; 2]>, mut is_solid: impl FnMut([u32; 2]) -> bool) -> Result<Self> {
        let size = size.into();
        check_range("mask size", &size.map(|side| side as f32), [1.0, Self::LONGEST_SIDE as f32])?;
        let pixels: Vec<bool> = (0..size[0] * size[1]).map(|nth| is_solid([nth % size[0], nth / size[0]])).collect();
        if !pixels.contains(&true) {
            return Err(Error::new("the mask is empty"));
        }
        Ok(Self { size, pixels })
    }

    /// Its width times its height.
    pub(crate) fn cell_count(&self) -> usize {
        self.pixels.len()
    }

    /// A solid rectangle.
    pub fn rect(width: u32, height: u32) -> Result<Self> {
        Self::from_fn([width, height], |_| true)
    }

    /// A disc.
    pub fn circle(radius: f32) -> Result<Self> {
        let _floats = StandardFloats::enter();
        check_range("radius", &[radius], [0.5, Self::LONGEST_SIDE as f32 / 2.0])?;
        let side = (2.0 * radius).round() as u32;
        Self::from_fn([side; 2], |pixel| {
            glam::Vec2::from(pixel.map(|along| along as f32 + 0.5 - side as f32 / 2.0)).length() <= radius
        })
    }

    /// The width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The rectangle of all its pixels, solid or not.
    pub(crate) fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.size[0], self.size[1])
    }

    /// Whether a pixel is solid. None is, beyond the mask's size.
    pub fn get(&self, pixel: impl Into<[i32; 2]>) -> bool {
        self.index(pixel.into()).is_some_and(|index| self.pixels[index])
    }

    pub(crate) fn index(&self, pixel: [i32; 2]) -> Option<usize> {
        let [x, y] = pixel.map(|along| along as u32);
        (x < self.size[0] && y < self.size[1]).then(|| (y * self.size[0] + x) as usize)
    }

    /// The solid pixels, row by row.
    pub(crate) fn solid(&self) -> impl Iterator<Item = [i32; 2]> + Clone {
        self.bounds().cells().filter(|&pixel| self.get(pixel))
    }

    /// The connected parts of the pixels that are `kept`, the largest first, each with its first pixel in this mask.
    pub(crate) fn parts(&self, kept: impl Fn([i32; 2]) -> bool) -> Vec<([i32; 2], Self)> {
        let mut left = self.pixels.clone();
        let mut parts = Vec::new();
        let mut claim =
            |pixel: [i32; 2]| self.index(pixel).is_some_and(|index| std::mem::take(&mut left[index])) && kept(pixel);
        for seed in self.solid() {
            let mut part = Vec::from_iter(claim(seed).then_some(seed));
            let mut next = 0;
            while let Some(&pixel) = part.get(next) {
                part.extend(sides_of(pixel).into_iter().filter(|&side| claim(side)));
                next += 1;
            }
            parts.extend((!part.is_empty()).then_some(part));
        }
        parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
        parts.iter().map(|part| Self::cropped(part)).collect()
    }

    /// The mask of some pixels, with its first pixel among them.
    pub(super) fn cropped(pixels: &[[i32; 2]]) -> ([i32; 2], Self) {
        let points = pixels.iter().map(|&pixel| glam::IVec2::from(pixel));
        let (first, last) = points
            .fold((glam::IVec2::MAX, glam::IVec2::MIN), |(first, last), point| (first.min(point), last.max(point)));
        let size = (last - first + 1).as_uvec2();
        let mut mask = Self { size: size.into(), pixels: vec![false; size.element_product() as usize] };
        for [x, y] in pixels {
            mask.pixels[((y - first.y) * size.x as i32 + x - first.x) as usize] = true;
        }
        (first.into(), mask)
    }
}
