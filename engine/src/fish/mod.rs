//! Fish: circles that swim in the grid's liquid.

mod habitat;
mod step;
mod view;

use glam::Vec2;
use siltwater_jobs::StandardFloats;
use siltwater_kernels::base::random::Dice;
use siltwater_kernels::solvers::fish::{self, FishState, Habitat, Medium, School, Shoal};

use crate::error::{COORDINATES, Error, Result, VELOCITIES, check_range};
use crate::render::Canvas;
use crate::{Rect, Shape, World, tuning};
pub(crate) use step::Sorting;
pub use view::{FishInfo, FishView};

pub(crate) const MOST_FISH: usize = 2_000_000;
pub(crate) const MOST_SCHOOLS: usize = 256;
/// A fish in the sorted copy of the shoal, and in the bins.
pub(crate) const SORTING_BYTES: usize = 100;
/// The same, and in the shoal itself.
pub(crate) const FISH_BYTES: usize = SORTING_BYTES + 50;
const MOST_LURES: usize = 256;
const RADII: [f32; 2] = [0.1, 32.0];
/// How often a place in liquid is looked for, for each scattered fish.
const PLACING_TRIES: u64 = 16;

/// A school of one world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SchoolId(u8);

impl SchoolId {
    /// Its place among the schools, in the order in which they were added.
    pub fn index(self) -> u8 {
        self.0
    }
}

/// A fish of one world. No id is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FishId(u32);

impl FishId {
    /// How many fish were added before it.
    pub fn number(self) -> u32 {
        self.0
    }

    /// The converse of [`FishId::number`].
    pub fn from_number(number: u32) -> Self {
        Self(number)
    }
}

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
pub(crate) struct Fishery {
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

impl Fishery {
    fn check_addition(&self, school: SchoolId, count: usize) -> Result<()> {
        if usize::from(school.0) >= self.schools.len() {
            return Err(Error::new(format!("this world has no school number {}", school.0)));
        }
        if count > MOST_FISH - self.shoal.ids.len() || self.issued.checked_add(count as u32).is_none() {
            return Err(Error::new(format!("a world has at most {MOST_FISH} fish")));
        }
        crate::memory::check("these fish", count * FISH_BYTES)
    }

    /// A body, and a forked tail behind it.
    pub(crate) fn draw(&self, canvas: &mut Canvas) {
        for fish in FishView(&self.shoal).iter() {
            let (centre, heading, radius) = (Vec2::from(fish.position), Vec2::from(fish.heading), fish.radius);
            let color = self.schools[usize::from(fish.school.0)].color;
            canvas.blend(Rect::around(centre, Vec2::splat(1.7 * radius + 0.5)), color, |point| {
                let (along, across) =
                    (heading.dot(point - centre) / radius, heading.perp_dot(point - centre).abs() / radius);
                let body = (1.0 - Vec2::new(along - 0.1, across / 0.55).length()) * 0.6;
                let tail = ((-0.65 - along) * 0.7 - across).min(along + 1.5);
                body.max(tail) * radius + 0.5
            });
        }
    }
}

impl World {
    /// Adds a school, with no fish yet.
    pub fn add_school(&mut self, school: School) -> Result<SchoolId> {
        let _floats = StandardFloats::enter();
        tuning::check(&school)?;
        let schools = &mut self.state.fish.schools;
        if schools.len() == MOST_SCHOOLS {
            return Err(Error::new(format!("a world has at most {MOST_SCHOOLS} schools")));
        }
        schools.push(school);
        Ok(SchoolId((schools.len() - 1) as u8))
    }

    /// Every school with its settings.
    pub fn schools(&self) -> impl Iterator<Item = (SchoolId, &School)> {
        (0..=u8::MAX).map(SchoolId).zip(&self.state.fish.schools)
    }

    /// Replaces a school's settings.
    pub fn set_school(&mut self, id: SchoolId, school: School) -> Result<()> {
        let _floats = StandardFloats::enter();
        tuning::check(&school)?;
        self.state.fish.check_addition(id, 0)?;
        self.state.fish.schools[usize::from(id.0)] = school;
        Ok(())
    }

    /// Adds one fish inside the boundary wall. Its radius is from 0.1 to 32.
    pub fn add_fish(
        &mut self,
        school: SchoolId,
        position: impl Into<[f32; 2]>,
        velocity: impl Into<[f32; 2]>,
        radius: f32,
    ) -> Result<FishId> {
        let _floats = StandardFloats::enter();
        let (position, velocity, grid) = (position.into(), velocity.into(), &self.state.grid);
        self.state.fish.check_addition(school, 1)?;
        check_radii([radius; 2])?;
        check_range("velocity", &velocity, VELOCITIES)?;
        check_range("x", &position[..1], [1.0, (grid.bounds().width - 1) as f32])?;
        check_range("y", &position[1..], [1.0, (grid.bounds().height - 1) as f32])?;
        let state =
            if grid.medium(position.into()) == Medium::Liquid { FishState::Swimming } else { FishState::Stranded };
        let (swim, fishery) = (Vec2::from(velocity).clamp_length_max(fish::FASTEST), &mut self.state.fish);
        let heading = swim.normalize_or(Vec2::X);
        fishery.shoal.push(
            [position[0], position[1], swim.x, swim.y, 0.0, 0.0, heading.x, heading.y, radius],
            fishery.issued,
            school.0,
            state,
        );
        fishery.issued += 1;
        Ok(FishId(fishery.issued - 1))
    }

    /// Adds fish at random places of an area, in liquid where it has some, with radii from the least to the greatest.
    pub fn scatter_fish(&mut self, school: SchoolId, count: usize, area: Shape, radii: [f32; 2]) -> Result<()> {
        let _floats = StandardFloats::enter();
        area.check()?;
        check_radii(radii)?;
        self.state.fish.check_addition(school, count)?;
        let spans: Vec<(i32, std::ops::Range<i32>)> = area.spans(self.state.grid.interior()).collect();
        let ends: Vec<usize> =
            spans.iter().scan(0, |sum, (_, columns)| Some(*sum + columns.len()).inspect(|&end| *sum = end)).collect();
        let Some(&cells) = ends.last() else {
            return Err(Error::new("the area for the fish has no cell inside the boundary wall"));
        };
        let speed = self.state.fish.schools[usize::from(school.0)].cruising_speed();
        for _ in 0..count {
            let dice = Dice::new(self.state.seed, self.state.steps).with(u64::from(self.state.fish.issued));
            let radius = radii[0] + (radii[1] - radii[0]) * dice.unit();
            let point = |attempt: u64| {
                let (dice, nth) = (dice.with(attempt), dice.with(attempt).below(cells));
                let row = ends.partition_point(|&end| end <= nth);
                let cell = Vec2::new((spans[row].1.end - (ends[row] - nth) as i32) as f32, spans[row].0 as f32);
                cell + Vec2::new(dice.with(1).unit(), dice.with(2).unit()) * 0.99
            };
            let fits = |point: &Vec2| {
                [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]
                    .iter()
                    .all(|&way| self.state.grid.medium(*point + way * radius) == Medium::Liquid)
            };
            let position = (1..=PLACING_TRIES).map(point).find(fits).unwrap_or(point(1));
            self.add_fish(school, position, fish::any_direction(dice.with(0)) * speed, radius.min(radii[1]))?;
        }
        Ok(())
    }

    /// Adds a school and [scatters](World::scatter_fish) its fish, or does neither.
    pub fn scatter_school(&mut self, school: School, count: usize, area: Shape, radii: [f32; 2]) -> Result<SchoolId> {
        let id = self.add_school(school)?;
        self.scatter_fish(id, count, area, radii).inspect_err(|_| _ = self.state.fish.schools.pop())?;
        Ok(id)
    }

    /// Removes a fish, and says whether it was still there.
    pub fn remove_fish(&mut self, id: FishId) -> bool {
        let Fishery { shoal, paused, .. } = &mut self.state.fish;
        *paused = 0;
        shoal.ids.iter().position(|&number| number == id.0).map(|nth| shoal.swap_remove(nth)).is_some()
    }

    /// All fish.
    pub fn fish(&self) -> FishView<'_> {
        FishView(&self.state.fish.shoal)
    }

    /// Replaces the points that attract or scare fish. There are none at first, and 256 at most.
    pub fn set_lures(&mut self, lures: &[Lure]) -> Result<()> {
        let _floats = StandardFloats::enter();
        lures.iter().try_for_each(Lure::check)?;
        if lures.len() > MOST_LURES {
            return Err(Error::new(format!("a world has at most {MOST_LURES} lures")));
        }
        self.state.fish.lures.clear();
        self.state.fish.lures.extend(lures.iter().map(|lure| lure.0));
        Ok(())
    }
}
