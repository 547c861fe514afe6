//! What becomes of a suspended grain that meets something: it slides along that, rolls down a slope, or joins the bed.

use glam::{IVec2, Vec2};
use siltwater_kernels::cell::{Cover, Nature, Place};
use siltwater_kernels::solvers::flight::Speck;

use crate::base::gravity::down_at;
use crate::base::ray::{Crossing, Ray};
use crate::base::shape::{cell_at, centre_of};
use crate::ops::moisture::GENTLEST;
use crate::state::State;
use crate::systems::flight::{current_at, is_awash};

/// The chance in a step that a grain on a bed is caught there, though the current or the slope would take it on.
const TRAPPING: f32 = 0.008;
/// The speed at which it rolls down a slope.
const ROLLING: f32 = 0.12;
/// A slower grain does not leap out of its liquid.
const LEAPING: f32 = 0.3;
/// How far a grain rises when others have settled over it.
const RISE: i32 = 6;

impl State {
    pub(crate) fn is_suspended(&self, speck: &Speck) -> bool {
        current_at(&self.grid, &self.laws(), speck).is_some()
    }

    /// Takes a speck along a way as far as that is open, and gives what stops it.
    fn drift(&self, speck: &mut Speck, way: Vec2, down: IVec2) -> Option<Crossing> {
        let leaves = |entered: &Crossing| entered.step != -down || speck.velocity.length() > LEAPING;
        let stops = |entered: &Crossing| {
            !(is_awash(&self.grid, entered.place) || (self.grid.is_airy(entered.place) && leaves(entered)))
        };
        let hit = Ray::new(speck.position, speck.position + way).find(stops);
        speck.position = match hit {
            Some(hit) => {
                let centre = centre_of(hit.place) - hit.step.as_vec2();
                (speck.position + way * hit.fraction).clamp(centre - 0.49, centre + 0.49)
            }
            None => speck.position + way,
        };
        hit
    }

    /// Makes the move of a suspended grain, and returns it unless it has settled.
    pub(crate) fn meet_bed(&mut self, mut speck: Speck) -> Option<Speck> {
        let pass = self.flight_stride() as f32;
        let down = IVec2::from(down_at(&self.gravity, cell_at(speck.position)).0);
        let way = speck.velocity * pass;
        let Some(hit) = self.drift(&mut speck, way, down) else { return Some(speck) };
        let place = cell_at(speck.position);
        speck.velocity = speck.velocity.reject_from_normalized(hit.step.as_vec2());
        let floor = Place::from(IVec2::from(place) + down);
        if !is_awash(&self.grid, floor) && !self.grid.is_airy(floor) && hit.step != -down {
            let is_caught = self.laws().dice.with(speck.shade.into()).at(place).unit() < TRAPPING * pass;
            let downhill = self.downhill(&speck, place, down);
            if is_caught || (downhill.is_none() && self.bears(floor) && self.is_calm_at(&speck, place, down)) {
                let resting =
                    Speck { position: centre_of(place) + down.as_vec2() * 0.5, velocity: Vec2::ZERO, ..speck };
                return self.seat(place, resting).map(|_| speck);
            }
            if let Some(way) = downhill.map(|way| way.as_vec2()) {
                speck.velocity += way * (ROLLING - speck.velocity.dot(way).abs()).max(0.0);
            }
        }
        let way = speck.velocity * (pass * (1.0 - hit.fraction).max(0.0));
        if let Some(hit) = self.drift(&mut speck, way, down) {
            speck.velocity = speck.velocity.reject_from_normalized(hit.step.as_vec2());
        }
        Some(speck)
    }

    fn bears(&self, place: Place) -> bool {
        let cell = self.grid.cell(place);
        !cell.phase().is_particle() || cell.is_supported() || self.grid.covered(place) >= Cover::BEARING
    }

    /// Whether the current in a cell on a bed is too slow to take a grain on.
    fn is_calm_at(&self, speck: &Speck, place: Place, down: IVec2) -> bool {
        let current = self.current_over_bed(place, (IVec2::from(place) - down).into());
        current.length_squared() <= self.threshold_of(speck.material, place)
    }

    /// The way to the nearest drop in a bed, if the slope there is too steep for a soaked grain.
    fn downhill(&self, speck: &Speck, place: Place, down: IVec2) -> Option<IVec2> {
        let friction = self.material(speck.material).friction_at_rest(1.0) * self.settings.friction;
        let reach = (1.0 / friction + 0.5).min(GENTLEST) as i32;
        let distance = |way: IVec2| {
            let mut row = (1..=reach)
                .map(|nth| IVec2::from(place) + way * nth)
                .take_while(|&place| is_awash(&self.grid, place.into()));
            row.position(|place| is_awash(&self.grid, (place + down).into())).unwrap_or(usize::MAX)
        };
        let onward = speck.velocity.dot(down.perp().as_vec2());
        let first = if onward > 0.0 || (onward == 0.0 && speck.shade < 128) { down.perp() } else { -down.perp() };
        let distances = [first, -first].map(distance);
        (distances != [usize::MAX; 2]).then_some(if distances[0] <= distances[1] { first } else { -first })
    }

    /// A grain that another has settled on, once it has come up into the liquid over that.
    pub(crate) fn rise_out_of_bed(&self, speck: Speck) -> Option<Speck> {
        let first = IVec2::from(cell_at(speck.position));
        let up = -IVec2::from(down_at(&self.gravity, first.into()).0);
        let height = (0..=RISE).find(|&height| !self.grid.matter_at((first + up * height).into()).0.is_grain())?;
        let risen = Speck { position: speck.position + (up * height).as_vec2(), ..speck };
        (height > 0 && self.is_suspended(&risen)).then_some(risen)
    }
}
