//! The pixels of a body.

use siltwater_jobs::StandardFloats;

use crate::base::disjoint_sets::DisjointSets;
use crate::base::error::{Error, Result, check_range};
use crate::base::order::sort_by_number;
use crate::base::region::Region;
use crate::base::shape::Rect;

/// The shape of a body: a pixel for each cell. It is never empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mask {
    size: [u32; 2],
    pixels: Vec<bool>,
}

impl Region {
    /// The solid pixels of a mask, with its first pixel at a cell.
    pub fn mask(at: impl Into<[i32; 2]>, mask: &Mask) -> Result<Self> {
        let [left, top] = at.into();
        Self::from_fn(Rect { x: left, y: top, ..mask.bounds() }, |[x, y]| mask.get([x - left, y - top]))
    }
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

    /// Its unbroken rows of solid pixels, from the top left.
    pub(super) fn runs(&self) -> Vec<Rect> {
        let mut runs = Vec::new();
        for (y, row) in (0..).zip(self.pixels.chunks(self.size[0] as usize)) {
            let mut x = 0;
            for run in row.chunk_by(|a, b| a == b) {
                runs.extend(run[0].then(|| Rect::new(x, y, run.len() as u32, 1)));
                x += run.len() as i32;
            }
        }
        runs
    }

    /// The connected parts that are left without some pixels, the largest first, each with its first pixel in this mask.
    pub(crate) fn parts_without(&self, lost: impl Iterator<Item = [i32; 2]>) -> Vec<([i32; 2], Self)> {
        let mut left = self.clone();
        lost.filter_map(|pixel| self.index(pixel)).for_each(|index| left.pixels[index] = false);
        let runs = left.runs();
        let mut sets = DisjointSets::default();
        sets.reset(runs.len());
        let mut first_above = 0;
        for (nth, run) in runs.iter().enumerate() {
            first_above += runs[first_above..]
                .iter()
                .take_while(|other| (other.y + 1, other.columns().end) <= (run.y, run.x))
                .count();
            let above = runs[first_above..].iter().take_while(|other| other.y < run.y && other.x < run.columns().end);
            (first_above..).zip(above).for_each(|(other, _)| sets.join(nth, other));
        }
        let mut runs = Vec::from_iter(runs.into_iter().enumerate().map(|(nth, run)| (sets.first(nth), run)));
        sort_by_number(&mut runs, |run| run.0 as i64);
        let mut parts = Vec::from_iter(runs.chunk_by(|a, b| a.0 == b.0));
        sort_by_number(&mut parts, |part| -part.iter().map(|run| i64::from(run.1.width)).sum::<i64>());
        parts.into_iter().map(|part| Self::of_runs(part.iter().map(|run| run.1))).collect()
    }

    /// Takes its part of a value for each pixel of a `whole` mask, in which it starts at a `corner`. Where it has no pixel
    /// the value is the default, and of no values it takes none.
    pub(crate) fn cut_out<T: Copy + Default>(&self, values: &[T], (whole, corner): (&Self, [i32; 2])) -> Vec<T> {
        let mut own = Vec::with_capacity(self.pixels.len().min(values.len()));
        for (y, row) in (corner[1]..).zip(self.pixels.chunks(self.size[0] as usize)) {
            let from = whole.index([corner[0], y]).and_then(|first| values.get(first..)).unwrap_or_default();
            own.extend(from.iter().zip(row).map(|(&value, &is_solid)| if is_solid { value } else { T::default() }));
        }
        own
    }

    fn of_runs(runs: impl Iterator<Item = Rect> + Clone) -> ([i32; 2], Self) {
        let Rect { x, y, width, height } = runs.clone().reduce(Rect::joined).unwrap_or_default();
        let mut pixels = vec![false; (width * height) as usize];
        runs.for_each(|run| {
            pixels[((run.y - y) * width as i32 + run.x - x) as usize..][..run.width as usize].fill(true)
        });
        ([x, y], Self { size: [width, height], pixels })
    }

    /// The mask of some pixels, with its first pixel among them.
    pub(super) fn cropped(pixels: &[[i32; 2]]) -> ([i32; 2], Self) {
        Self::of_runs(pixels.iter().map(|&[x, y]| Rect::new(x, y, 1, 1)))
    }
}
