//! Fish: circles that swim in the grid's liquid.

mod habitat;
mod hash;
mod step;
mod view;

use glam::Vec2;
use siltwater_kernels::solvers::fish::{self, School, Shoal};
#[cfg(feature = "snapshot")]
use siltwater_kernels::solvers::fish::{FishState, plane};

use crate::base::canvas::Canvas;
use crate::base::error::{COORDINATES, Error, Result, check_range};
use crate::base::ids::SchoolId;
use crate::base::memory;
use crate::base::shape::Rect;
pub(crate) use step::{Conditions, Sorting};
pub use view::{FishInfo, FishView};

pub(crate) const MOST_FISH: usize = 2_000_000;
pub(crate) const MOST_SCHOOLS: usize = 256;
/// A fish in the sorted copy of the shoal, and in the bins.
pub(crate) const SORTING_BYTES: usize = 100;
/// A fish in the shoal, in its sorted copy and in the bins.
pub(crate) const FISH_BYTES: usize = SORTING_BYTES + 50;
pub(crate) const MOST_LURES: usize = 256;
const RADII: [f32; 2] = [0.1, 32.0];

/// A point that attracts or scares the fish near it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lure(pub(crate) fish::Lure);

impl Lure {
    /// A `strength` of 1 pulls as hard as a fish turns to keep with its school. A negative one scares.
    pub fn new(at: impl Into<[f32; 2]>, radius: f32, strength: f32) -> Self {
        Self(fish::Lure { at: at.into(), radius, strength })
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_range("at", &self.0.at, COORDINATES)?;
        check_range("radius", &[self.0.radius], [0.0, COORDINATES[1]])?;
        check_range("strength", &[self.0.strength], [-100.0, 100.0])
    }
}

#[derive(Clone, Default)]
pub(crate) struct FishSet {
    pub(crate) shoal: Shoal,
    /// So many of the first are known to be paused.
    pub(crate) paused: usize,
    pub(crate) schools: Vec<School>,
    pub(crate) lures: Vec<fish::Lure>,
    pub(crate) issued: u32,
}

pub(crate) fn check_radii([least, most]: [f32; 2]) -> Result<()> {
    check_range("radius", &[least, most], RADII)?;
    if least > most {
        Err(Error::new(format!("the least `radius`, {least}, is above the greatest, {most}")))
    } else {
        Ok(())
    }
}

impl FishSet {
    pub(crate) fn check_addition(&self, school: SchoolId, count: usize) -> Result<()> {
        if usize::from(school.0) >= self.schools.len() {
            return Err(Error::new(format!("this world has no school number {}", school.0)));
        }
        if count > MOST_FISH - self.shoal.ids.len() || self.issued.checked_add(count as u32).is_none() {
            return Err(Error::new(format!("a world has at most {MOST_FISH} fish")));
        }
        memory::check("these fish", count * FISH_BYTES)
    }

    /// A body, and a forked tail behind it.
    pub(crate) fn draw(&self, canvas: &mut Canvas) {
        for fish in FishView(&self.shoal).iter() {
            let centre = Vec2::from(fish.position);
            let heading = Vec2::from(fish.heading);
            let radius = fish.radius;
            let color = self.schools[usize::from(fish.school.0)].color;
            canvas.blend(Rect::around(centre, Vec2::splat(1.7 * radius + 0.5)), color, |point| {
                let along = heading.dot(point - centre) / radius;
                let across = heading.perp_dot(point - centre).abs() / radius;
                let body = (1.0 - Vec2::new(along - 0.1, across / 0.55).length()) * 0.6;
                let tail = ((-0.65 - along) * 0.7 - across).min(along + 1.5);
                body.max(tail) * radius + 0.5
            });
        }
    }
}

/// Its numbers, id, school and state.
#[cfg(feature = "snapshot")]
pub(crate) type Fish = ([f32; plane::COUNT], u32, u8, FishState);
