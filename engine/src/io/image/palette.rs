//! Finds the colour of a palette that each pixel of a level stands for.
//!
//! Editors shift colours a little, and blend them where they smooth an edge. A blend of two colours may be nearest to a third
//! that is nowhere around, so it is judged by the colours on either side of it.

use std::collections::VecDeque;

use glam::Vec3;

use super::Pixel;
use crate::base::error::{Error, Result};
use crate::base::materials::MaterialId;

/// A colour, and what it paints.
pub(super) type Entry = ([u8; 3], MaterialId);

/// Distances are between colours of 0 to 255 a channel. Within the first a colour differs by rounding alone, and within
/// the second by a colour profile or by dithering.
const ROUNDING: f32 = 2.0;
const SHIFT: f32 = 14.0;
/// A colour is plainly nearest if any of another material is so many times as far.
const PLAINLY: f32 = 1.5;
/// How far from an edge's pixel its sides are looked for.
const REACH: usize = 3;
/// A blend lies within this share of the distance between its two colours from the line that joins them. One that is
/// made in linear light, or of three colours, does not lie on it.
const BEND: f32 = 0.25;
/// Sharp filters such as Lanczos overshoot beside an edge, by up to this share of its contrast.
const OVERSHOOT: f32 = 0.2;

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

/// How far a colour is from the line between two others, which goes on by some share beyond each.
fn distance_to_line(color: Vec3, [a, b]: [Entry; 2], beyond: f32) -> f32 {
    let from = point(a.0);
    let way = point(b.0) - point(a.0);
    let share = ((color - from).dot(way) / way.length_squared().max(1.0)).clamp(-beyond, 1.0 + beyond);
    color.distance((from + way * share).clamp(Vec3::ZERO, Vec3::splat(255.0)))
}

/// How far a colour is from being a blend of two others, if it may be one.
fn blend_error(color: Vec3, pair @ [a, b]: [Entry; 2]) -> Option<f32> {
    Some(distance_to_line(color, pair, 0.0)).filter(|&error| error <= BEND * point(a.0).distance(point(b.0)))
}

fn nearer(color: Vec3, [a, b]: [Entry; 2]) -> Entry {
    if color.distance(point(a.0)) <= color.distance(point(b.0)) { a } else { b }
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

    /// The other pixels near one of the next row. A transparent one is none.
    fn around(&self, x: usize) -> impl Iterator<Item = Option<Sample>> {
        (self.first..).zip(&self.rows).flat_map(move |(y, row)| {
            let columns = x.saturating_sub(REACH)..row.len().min(x + REACH + 1);
            columns.filter(move |&column| (column, y) != (x, self.next)).map(|column| row[column])
        })
    }

    /// The entries that those are by themselves.
    fn sides(&self, x: usize) -> Vec<Entry> {
        let mut sides = Vec::new();
        for entry in self.around(x).filter_map(|sample| sample?.own_entry()) {
            if !sides.contains(&entry) {
                sides.push(entry);
            }
        }
        sides.sort_unstable();
        sides
    }

    /// The side and the entry between which the shades around a pixel lie best, and how far the worst is off. It finds
    /// the colour of a line that is too thin ever to reach it. A single shade says nothing: it may be a foreign colour.
    fn ramp(&self, x: usize, sample: Sample, sides: &[Entry]) -> Option<(f32, [Entry; 2])> {
        let color = point(sample.color);
        let shades = self.around(x).flatten().filter(|other| other.distance > ROUNDING);
        let shades = Vec::from_iter(shades.map(|other| point(other.color)).chain([color]));
        if shades.iter().all(|shade| shade.distance(color) <= SHIFT) {
            return None;
        }
        let pairs = sides.iter().flat_map(|&side| self.palette.iter().map(move |&other| [side, other]));
        let fits = pairs.filter(|&pair| distance_to_line(color, pair, OVERSHOOT) <= SHIFT).map(|pair| {
            (shades.iter().map(|&shade| distance_to_line(shade, pair, OVERSHOOT)).fold(0.0, f32::max), pair)
        });
        fits.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn entry_for(&self, x: usize, sample: Sample) -> Result<Entry> {
        if let Some(entry) = sample.nearest.filter(|_| sample.distance <= ROUNDING) {
            return Ok(entry);
        }
        let color = point(sample.color);
        let sides = self.sides(x);
        if let Some(entry) = sample.own_entry().filter(|&entry| sides == [entry]) {
            return Ok(entry);
        }
        let ramp = self.ramp(x, sample, &sides);
        let on_ramp = |most: f32| ramp.filter(|ramp| ramp.0 <= most).map(|(_, pair)| nearer(color, pair));
        if let Some(entry) = on_ramp(ROUNDING) {
            return Ok(entry);
        }
        let pairs = sides.iter().flat_map(|&a| sides.iter().filter(move |&&b| a < b).map(move |&b| [a, b]));
        let blends = pairs.filter_map(|pair| Some((blend_error(color, pair)?, pair)));
        let blend = blends.min_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((_, pair)) = blend.filter(|blend| sample.own_entry().is_none() || blend.0 < sample.distance) {
            return Ok(nearer(color, pair));
        }
        // A line that is thinner than a pixel has only one side around it, and never reaches its own colour.
        let is_faint_line = |&nearest: &Entry| {
            let fades = |side: Entry, own: Entry| blend_error(color, [side, own]).is_some_and(|error| error <= SHIFT);
            let with_any = |side: Entry| self.palette.iter().any(|&own| fades(side, own));
            sides.iter().any(|&side| if side == nearest { with_any(side) } else { fades(side, nearest) })
        };
        // Beside transparent pixels a colour overshoots away from one that cannot be seen.
        let is_fringe = |nearest: &Entry| {
            sample.distance <= OVERSHOOT * 255.0
                && sides.contains(nearest)
                && self.around(x).any(|other| other.is_none())
        };
        let faint = || sample.nearest.filter(|nearest| is_faint_line(nearest) || is_fringe(nearest));
        sample.own_entry().or_else(|| on_ramp(SHIFT)).or_else(faint).ok_or_else(|| {
            let [red, green, blue] = sample.color;
            let y = self.next;
            Error::new(format!("the pixel at {x}, {y} is #{red:02x}{green:02x}{blue:02x}, which is not in the palette"))
        })
    }
}
