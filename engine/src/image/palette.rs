//! Finds the colour of a palette that each pixel of a level stands for.
//!
//! Editors shift colours a little, and blend them where they smooth an edge. A blend of two colours may be nearest to a third
//! that is nowhere around, so it is judged by the colours on either side of it.

use std::collections::VecDeque;

use glam::Vec3;

use super::Pixel;
use crate::MaterialId;
use crate::error::{Error, Result};

/// A colour, and what it paints.
pub(super) type Entry = ([u8; 3], MaterialId);

/// Distances are between colours of 0 to 255 a channel. Within the first a colour differs by rounding alone, and within
/// the second by a colour profile or by dithering.
const ROUNDING: f32 = 2.0;
const SHIFT: f32 = 14.0;
/// A colour is plainly nearest if any of another material is so many times as far.
const PLAINLY: f32 = 1.5;
/// How far from an edge's pixel its sides are looked for.
const REACH: usize = 2;
/// A blend lies within this share of the distance between its two colours from the line that joins them. One that is
/// made in linear light, or of three colours, does not lie on it.
const BEND: f32 = 0.25;

#[derive(Clone, Copy)]
struct Sample {
    color: [u8; 3],
    /// The nearest entry, unless one of another material is nearly as near, and how far it is.
    nearest: Option<Entry>,
    distance: f32,
}

impl Sample {
    /// The entry that it is by itself.
    fn own_entry(self) -> Option<Entry> {
        self.nearest.filter(|_| self.distance <= SHIFT)
    }
}

fn point(color: [u8; 3]) -> Vec3 {
    color.map(f32::from).into()
}

/// How far a colour is from being a blend of two others, if it may be one.
fn blend_error(color: Vec3, [a, b]: [Entry; 2]) -> Option<f32> {
    let (from, way) = (point(a.0), point(b.0) - point(a.0));
    let share = ((color - from).dot(way) / way.length_squared().max(1.0)).clamp(0.0, 1.0);
    Some(color.distance(from + way * share)).filter(|&error| error <= BEND * way.length())
}

/// Takes a picture row by row, and holds only those that an edge can reach.
pub(super) struct Matcher<'a> {
    palette: &'a [Entry],
    rows: VecDeque<Vec<Option<Sample>>>,
    /// The number of the first of those, and of the next that is to be matched.
    first: usize,
    next: usize,
}

impl<'a> Matcher<'a> {
    pub(super) fn new(palette: &'a [Entry]) -> Self {
        Self { palette, rows: VecDeque::new(), first: 0, next: 0 }
    }

    /// Takes the next row, and shows `visit` any whose surroundings that completes.
    pub(super) fn push(&mut self, row: &[Pixel], visit: &mut impl FnMut(i32, &[Option<Entry>])) -> Result<()> {
        let mut samples = Vec::with_capacity(row.len());
        for run in row.chunk_by(|a, b| a == b) {
            samples.resize(samples.len() + run.len(), run[0].map(|color| self.sample(color)));
        }
        self.rows.push_back(samples);
        if self.first + self.rows.len() > self.next + REACH { self.match_row(visit) } else { Ok(()) }
    }

    /// Shows `visit` the last rows.
    pub(super) fn finish(mut self, visit: &mut impl FnMut(i32, &[Option<Entry>])) -> Result<()> {
        (self.next..self.first + self.rows.len()).try_for_each(|_| self.match_row(visit))
    }

    fn sample(&self, color: [u8; 3]) -> Sample {
        let distance_to = |entry: &Entry| point(color).distance(point(entry.0));
        let nearest = self.palette.iter().copied().min_by(|a, b| distance_to(a).total_cmp(&distance_to(b)));
        let distance = nearest.as_ref().map_or(f32::INFINITY, distance_to);
        let is_plain = |nearest: &Entry| {
            self.palette.iter().all(|other| other.1 == nearest.1 || distance_to(other) >= PLAINLY * distance)
        };
        Sample { color, nearest: nearest.filter(is_plain), distance }
    }

    fn match_row(&mut self, visit: &mut impl FnMut(i32, &[Option<Entry>])) -> Result<()> {
        let samples = self.rows[self.next - self.first].iter().enumerate();
        let entries = samples.map(|(x, sample)| sample.map(|sample| self.entry_for(x, sample)).transpose());
        visit(self.next as i32, &entries.collect::<Result<Vec<_>>>()?);
        self.next += 1;
        if self.next - self.first > REACH {
            self.rows.pop_front();
            self.first += 1;
        }
        Ok(())
    }

    /// The entries that the other pixels near one of the next row are by themselves.
    fn sides(&self, x: usize) -> Vec<Entry> {
        let mut sides = Vec::new();
        for (y, row) in (self.first..).zip(&self.rows) {
            let columns = x.saturating_sub(REACH)..row.len().min(x + REACH + 1);
            let others = columns.filter(|&column| (column, y) != (x, self.next));
            sides.extend(others.filter_map(|column| row[column]?.own_entry()));
        }
        sides.sort_unstable();
        sides.dedup();
        sides
    }

    fn entry_for(&self, x: usize, sample: Sample) -> Result<Entry> {
        if let Some(entry) = sample.nearest.filter(|_| sample.distance <= ROUNDING) {
            return Ok(entry);
        }
        let (color, sides) = (point(sample.color), self.sides(x));
        let pairs = sides.iter().flat_map(|&a| sides.iter().filter(move |&&b| a < b).map(move |&b| [a, b]));
        let blends = pairs.filter_map(|pair| Some((blend_error(color, pair)?, pair)));
        let blend = blends.min_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((_, [a, b])) = blend.filter(|blend| sample.own_entry().is_none() || blend.0 < sample.distance) {
            return Ok(if color.distance(point(a.0)) <= color.distance(point(b.0)) { a } else { b });
        }
        // A line that is thinner than a pixel has only one side around it, and never reaches its own colour.
        let is_faint_line = |&nearest: &Entry| {
            let fades = |side: Entry, own: Entry| blend_error(color, [side, own]).is_some_and(|error| error <= SHIFT);
            let with_any = |side: Entry| self.palette.iter().any(|&own| fades(side, own));
            sides.iter().any(|&side| if side == nearest { with_any(side) } else { fades(side, nearest) })
        };
        sample.own_entry().or_else(|| sample.nearest.filter(is_faint_line)).ok_or_else(|| {
            let [red, green, blue] = sample.color;
            let y = self.next;
            Error::new(format!("the pixel at {x}, {y} is #{red:02x}{green:02x}{blue:02x}, which is not in the palette"))
        })
    }
}
