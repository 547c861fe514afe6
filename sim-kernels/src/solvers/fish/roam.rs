//! Moves a fish through the world: with the current, off walls and the surface, through the air, out of the ground.

use glam::Vec2;

use super::escape::way_out;
use super::school::School;
use super::shoal::{Batch, FishState, plane};
use super::{BATCH, FASTEST, Habitat, Medium, Steering, Waters};

/// How far a fish backs off in a step from what its side touches, so that it follows a falling surface.
const BACKING: f32 = 0.05;
/// The share of its speed that a fish keeps when it lands on dry ground.
const THUD: f32 = 0.3;
/// Every how many steps a buried fish looks for a way out.
const ESCAPE_INTERVAL: usize = 16;

struct Fish {
    position: Vec2,
    swim: Vec2,
    drift: Vec2,
    radius: f32,
    state: FishState,
}

/// Moves fish `slot` of the batch, and writes it.
#[inline(always)]
pub(super) fn roam<H: Habitat>(
    waters: &Waters<H>,
    (steering, current): (&Steering, Vec2),
    batch: &mut Batch,
    slot: usize,
) {
    let sorted = waters.sorted;
    let nth = batch.first + slot;
    let habitat = waters.habitat;
    let read = |planes: &[[f32; BATCH]; 2]| Vec2::new(planes[0][slot], planes[1][slot]);
    let school = &waters.schools[usize::from(sorted.schools[nth])];
    let mut fish = Fish {
        position: sorted.vector(plane::POSITION, nth),
        swim: read(&steering.swim),
        drift: sorted.vector(plane::DRIFT, nth),
        radius: sorted.numbers[plane::RADIUS][nth],
        state: sorted.states[nth],
    };
    let is_open = habitat.is_open(fish.position, fish.radius + 1.0);
    match if is_open { Medium::Liquid } else { habitat.medium(fish.position) } {
        Medium::Liquid => {
            if fish.state != FishState::Swimming {
                fish.swim -= current;
            }
            fish.state = FishState::Swimming;
            fish.drift = current;
            if is_open {
                let displacement = fish.displacement(read(&steering.shove));
                fish.position += displacement;
            } else {
                fish.travel(habitat, Medium::Liquid, read(&steering.shove), school.wall_restitution);
            }
        }
        medium => fish.struggle(waters, school, medium, read(&steering.shove), sorted.ids[nth]),
    }
    let swim = fish.swim;
    let heading = fish.swim.try_normalize().unwrap_or(read(&steering.heading));
    let numbers = [
        fish.position.x,
        fish.position.y,
        swim.x,
        swim.y,
        fish.drift.x,
        fish.drift.y,
        heading.x,
        heading.y,
        fish.radius,
    ];
    batch.numbers.iter_mut().zip(numbers).for_each(|(plane, number)| plane[slot] = number);
    batch.ids[slot] = sorted.ids[nth];
    batch.schools[slot] = sorted.schools[nth];
    batch.states[slot] = fish.state;
}

impl Fish {
    /// How far it would move in this step with nothing in the way.
    #[inline(always)]
    fn displacement(&mut self, shove: Vec2) -> Vec2 {
        self.swim = self.swim.clamp_length_max(FASTEST);
        (self.swim + self.drift + shove).clamp_length_max(FASTEST)
    }

    /// Moves along one axis and then the other, and says whether anything was in the way.
    #[inline(always)]
    fn travel(&mut self, habitat: &impl Habitat, medium: Medium, shove: Vec2, restitution: f32) -> bool {
        let blocks = |point: Vec2| {
            if medium == Medium::Liquid {
                habitat.medium(point) != medium
            } else {
                habitat.medium(point) == Medium::Solid
            }
        };
        let step = self.displacement(shove);
        let mut blocked = false;
        for axis in [Vec2::X, Vec2::Y] {
            let mut distance = step.dot(axis);
            let speed = self.swim.dot(axis);
            let target = self.position + axis * distance;
            let before = blocks(target - axis * self.radius);
            let after = blocks(target + axis * self.radius);
            // Between two things that are too close for it, only its centre counts.
            let mut wall = f32::from(after) - f32::from(before);
            if wall != 0.0 {
                let backing = if medium == Medium::Liquid { BACKING } else { 0.0 };
                distance = -wall * (-wall * distance).max(backing);
            }
            if blocks(self.position + axis * distance) {
                wall = distance.signum();
            } else {
                self.position += axis * distance;
            }
            if wall * speed > 0.0 {
                self.swim -= axis * (speed * (1.0 + restitution));
                blocked = true;
            }
        }
        blocked
    }

    /// The step of a fish whose centre is not in liquid.
    #[cold]
    fn struggle<H: Habitat>(&mut self, waters: &Waters<H>, school: &School, medium: Medium, shove: Vec2, id: u32) {
        let habitat = waters.habitat;
        let dice = waters.dice.with(id.into()).with(2);
        let gravity = waters.gravity.at(self.position);
        let down = gravity.normalize_or_zero();
        if medium == Medium::Solid {
            let searches = self.state != FishState::Buried || dice.below(ESCAPE_INTERVAL) == 0;
            match searches.then(|| way_out(habitat, self.position)).flatten() {
                Some(free) => self.position = free,
                None => (self.swim, self.drift, self.state) = (Vec2::ZERO, Vec2::ZERO, FishState::Buried),
            }
            return;
        }
        // A ripple that uncovers its centre for a moment has not stranded it.
        if self.state == FishState::Swimming && habitat.medium(self.position + down * 0.8) == Medium::Liquid {
            self.position += down * 0.8;
            return;
        }
        self.swim = self.swim + self.drift + gravity;
        self.drift = Vec2::ZERO;
        self.state = FishState::Stranded;
        if self.travel(habitat, Medium::Air, shove, THUD) {
            self.swim *= 1.0 - THUD;
        }
        let is_aground = habitat.medium(self.position + down * (self.radius + 0.2)) == Medium::Solid;
        if is_aground && dice.unit() * school.frame_steps < school.flop_chance {
            self.swim = (down.perp() * (dice.with(1).unit() - 0.5) - down) * (school.flop_speed * school.pace);
        }
    }
}
