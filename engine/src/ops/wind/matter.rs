//! The wind carries specks and falling grains, and lifts light grains that lie in it.

use glam::{IVec2, Vec2};
use siltwater_kernels::base::random::Dice;
use siltwater_kernels::base::settings::top_speed;
use siltwater_kernels::cell::marks::cells_of;
use siltwater_kernels::cell::material::{Material, MaterialSet, air_drag, windage};
use siltwater_kernels::cell::{Moisture, Nature, Place, SIDE};
use siltwater_kernels::solvers::flight::Speck;
use siltwater_kernels::solvers::wind::{SQUARE, TICK};

use crate::base::gravity::down_at;
use crate::base::shape::{cell_at, centre_of};
use crate::grid::ChunkId;
use crate::state::State;
use crate::systems::flight::Throw;

/// The windage of a cell's worth of spray, which is many drops. A smaller speck has more, down to the second figure of a cell.
const SPRAY: [f32; 2] = [0.004, 0.1];
/// Grains with less windage feel the wind only in flight.
const LIGHT: f32 = 0.01;
/// A slower wind moves nothing, in cells a step.
const FAINT: f32 = 0.02;
/// The chance in a tick that a grain hops in a wind that can lift it, and its speed along the wind and upwards, as shares of that.
const HOPPING: f32 = 0.15;
const HOP: [f32; 2] = [0.7, 0.45];

impl State {
    /// Those that the world holds.
    pub(super) fn windborne_grains(&self) -> MaterialSet {
        let mut light = MaterialSet::EMPTY;
        let is_light = |own: &Material| own.phase.is_grain() && windage(own, &self.settings) >= LIGHT;
        let held = self.grid.ledger.held(self.materials.table.len());
        held.iter().filter(|&id| is_light(self.material(id))).for_each(|id| light.insert(id));
        light
    }

    /// The velocity of some matter after a tick in a wind. Its own solver has dragged it towards still air, which this makes up for.
    fn blown(&self, material: u8, fill: f32, velocity: Vec2, wind: Vec2) -> Vec2 {
        let own = self.material(material);
        let spray = if own.phase.is_liquid() {
            SPRAY[0] * self.settings.air_resistance / (own.density * fill.max(SPRAY[1]))
        } else {
            0.0
        };
        let (way, speed) = wind.normalize_and_length();
        let slip = (speed - velocity.dot(way)).max(0.0);
        let push = windage(own, &self.settings).max(spray) * slip * velocity.distance(wind);
        let drag = air_drag(own, &self.settings) * velocity.length() * velocity.dot(way).max(0.0);
        velocity + way * ((push + drag) * TICK).min(slip)
    }

    pub(super) fn blow_matter(&mut self) {
        let mut flying = std::mem::take(&mut self.specks.flying);
        flying.update(|speck| {
            let place = cell_at(speck.position);
            let wind = self.wind.at(&self.grid, place).filter(|wind| wind.length() > FAINT && self.grid.is_airy(place));
            let velocity =
                wind.map_or(speck.velocity, |wind| self.blown(speck.material, speck.fill, speck.velocity, wind));
            Some(Speck { velocity, ..speck })
        });
        self.specks.flying = flying;
        let light = self.windborne_grains();
        let gusts = self.wind.gusts.iter().filter(|_| light.count() > 0);
        for (id, peak) in Vec::from_iter(gusts.map(|(&id, gust)| (id, gust.peak()))) {
            self.blow_grains(id, light, peak);
        }
    }

    /// The square of the wind that lifts a grain off its heap.
    fn lifting_wind(&self, material: u8, pull: f32) -> f32 {
        let own = self.material(material);
        own.static_friction * self.settings.friction * pull / windage(own, &self.settings)
    }

    /// No air in the chunk is faster along an axis than its `peak`.
    fn blow_grains(&mut self, id: ChunkId, light: MaterialSet, peak: f32) {
        let area = self.grid.area_of(id);
        let pull = down_at(&self.gravity, [area.x, area.y]).1;
        let may_lift = light.iter().any(|id| peak * peak > self.lifting_wind(id, pull));
        let is_due = peak > FAINT && !self.grid.is_paused(id);
        let chunk = self
            .grid
            .chunk(id)
            .filter(|chunk| is_due && (may_lift || chunk.activity().running) && chunk.has_any(light));
        let Some(cells) = chunk.map(|chunk| self.grid.lend(chunk)) else { return };
        let (grains, open) = (cells.grains(), cells.open());
        let row = |y: usize| open.get(y).copied().unwrap_or(u64::MAX);
        let bare =
            std::array::from_fn(|y| grains[y] & (row(y.wrapping_sub(1)) | row(y + 1) | open[y] << 1 | open[y] >> 1));
        let own = cells_of(&bare).filter(|&index| light.contains(cells.material[index]));
        for place in Vec::from_iter(own.map(|index| [area.x + (index % SIDE) as i32, area.y + (index / SIDE) as i32])) {
            self.blow_grain(place, may_lift);
        }
    }

    fn blow_grain(&mut self, place: Place, may_lift: bool) {
        let (down, pull) = down_at(&self.gravity, place);
        let above = |height: i32| Place::from(IVec2::from(place) - IVec2::from(down) * height);
        if self.grid.is_airy(above(-1)) {
            let Some(wind) = self.wind.at(&self.grid, place).filter(|wind| wind.length() > FAINT) else { return };
            let cell = self.grid.cell(place);
            if !cell.is_supported() {
                let velocity = self.blown(cell.material, cell.fill, cell.velocity.into(), wind);
                self.grid.set_velocity(place, velocity.clamp_length_max(top_speed(&self.settings)).into());
            }
        } else if may_lift && Dice::new(self.seed, self.steps).with(0x1F).at(place).unit() < HOPPING {
            let Some(wind) = self.wind.at(&self.grid, above(SQUARE as i32 + 1)) else { return };
            let up = -IVec2::from(down).as_vec2();
            let along = wind.reject_from_normalized(up);
            // One that lies against something stays, so that a drift can come to rest.
            let has_way = [above(0), above(1)].into_iter().all(|from| {
                (1..=2)
                    .all(|cells| self.grid.is_airy(cell_at(centre_of(from) + along.normalize_or_zero() * cells as f32)))
            });
            let is_dry = Moisture::of(&self.grid.carried(place)).amount == 0.0;
            let is_strong = along.length_squared() > self.lifting_wind(self.grid.material_at(place), pull);
            if has_way && is_dry && is_strong && (1..=SQUARE as i32).all(|height| self.grid.is_airy(above(height))) {
                self.launch(Throw { place, velocity: along * HOP[0] + up * (along.length() * HOP[1]) });
            }
        }
    }
}
