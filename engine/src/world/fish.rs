//! Adding, luring and reading fish.

use glam::Vec2;
use siltwater_jobs::StandardFloats;
use siltwater_kernels::base::random::Dice;
use siltwater_kernels::solvers::fish::{self, FishState, Habitat, Medium, School};

use super::World;
use crate::base::error::{Error, Result, VELOCITIES, check_range};
use crate::base::ids::{FishId, SchoolId};
use crate::base::shape::Shape;
use crate::base::tuning;
use crate::systems::fish::{FishSet, FishView, Lure, MOST_LURES, MOST_SCHOOLS, check_radii};

/// How often a place in liquid is looked for, for each scattered fish.
const PLACING_TRIES: u64 = 16;

/// # Fish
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
        let position = position.into();
        let velocity = velocity.into();
        let grid = &self.state.grid;
        self.state.fish.check_addition(school, 1)?;
        check_radii([radius; 2])?;
        check_range("velocity", &velocity, VELOCITIES)?;
        check_range("x", &position[..1], [1.0, (grid.bounds().width - 1) as f32])?;
        check_range("y", &position[1..], [1.0, (grid.bounds().height - 1) as f32])?;
        let state =
            if grid.medium(position.into()) == Medium::Liquid { FishState::Swimming } else { FishState::Stranded };
        let swim = Vec2::from(velocity).clamp_length_max(fish::FASTEST);
        let fish_set = &mut self.state.fish;
        let heading = swim.normalize_or(Vec2::X);
        fish_set.shoal.push(
            [position[0], position[1], swim.x, swim.y, 0.0, 0.0, heading.x, heading.y, radius],
            fish_set.issued,
            school.0,
            state,
        );
        fish_set.issued += 1;
        Ok(FishId(fish_set.issued - 1))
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
        let FishSet { shoal, paused, .. } = &mut self.state.fish;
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
