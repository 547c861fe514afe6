//! Takes grains into suspension: those that fall into a liquid, and those that its current scours from a bed.

use glam::{IVec2, Vec2};
use siltwater_kernels::cell::marks::set_bits;
use siltwater_kernels::cell::{BRIM, Cover, Nature, Place, SIDE};
use siltwater_kernels::solvers::flight::critical_shear;

use crate::base::gravity::down_at;
use crate::base::shape::{Rect, centre_of, sides_of};
use crate::state::State;
use crate::systems::flight::{Throw, is_awash, sinks_in};

/// The passes between two looks at the beds.
const SCOUR_INTERVAL: u64 = 8;
/// The chance in a step that a grain is picked up, for each time that the shear exceeds the critical one. No more than the
/// second figure count.
const PICKUP: f32 = 0.0025;
const MOST_EXCESS: f32 = 24.0;
/// The shares of the current with which it leaves: along that, and away from the bed, less for a
/// coarse grain. These and the pickup are fitted to Meyer-Peter and Müller's law.
const TAKEOFF: [f32; 2] = [1.0, 2.0];
/// A grain with more solid cells around it is part of a thick mass, which keeps its volume under water and sinks in the grid.
const MOST_COMPANY: usize = 3;
/// Liquid under the weight of more cells would rush into the hole that a grain leaves.
const SHALLOW: f32 = 2.0;

impl State {
    pub(super) fn entrain_grains(&mut self) {
        for nth in 0..self.grid.running().len() {
            let id = self.grid.running()[nth];
            let scours = (self.passes.count + id as u64).is_multiple_of(SCOUR_INTERVAL);
            let may_fall = self.grid.live(id).is_some_and(|chunk| chunk.activity.unrest > 0);
            let Some(shore) = (scours || may_fall).then(|| self.shore_of(id)).flatten() else { continue };
            let area = self.grid.area_of(id);
            for y in (0..SIDE).rev().filter(|&y| shore[y] != 0) {
                let Some(chunk) = self.grid.live(id).filter(|chunk| chunk.front.summary.particles.0[y] != 0) else {
                    continue;
                };
                let [borne, falling] = chunk.cells().grains_by_support(y);
                for x in set_bits(shore[y] & (falling | if scours { borne } else { 0 })) {
                    let place = [area.x + x as i32, area.y + y as i32];
                    let velocity = if falling >> x & 1 != 0 { self.plunge_of(place) } else { self.scour_of(place) };
                    velocity.into_iter().for_each(|velocity| self.suspend(Throw { place, velocity }));
                }
            }
        }
    }

    /// The velocity of a grain that has no support, if liquid lies under it in which it sinks.
    fn plunge_of(&self, place: Place) -> Option<Vec2> {
        let down = IVec2::from(down_at(&self.gravity, place).0);
        let [below, deeper] = [1, 2].map(|depth| Place::from(IVec2::from(place) + down * depth));
        let materials = [place, below].map(|place| self.grid.material_at(place));
        if !is_awash(&self.grid, below)
            || !is_awash(&self.grid, deeper)
            || !sinks_in(&self.laws(), materials, centre_of(place))
        {
            return None;
        }
        let company = || {
            let around = Rect::new(place[0], place[1], 1, 1).grown(1).cells();
            around.filter(|&other| other != place && self.grid.matter_at(other).0.is_loose_solid()).count()
        };
        let is_free = self.pressing_on(place).is_none() || company() <= MOST_COMPANY;
        is_free.then(|| self.grid.cell(place).velocity.into())
    }

    /// The velocity with which the current picks a grain up from its bed in this look, if it does.
    fn scour_of(&self, place: Place) -> Option<Vec2> {
        let down = down_at(&self.gravity, place).0;
        let [above, higher] = [1, 2].map(|height| Place::from(IVec2::from(place) - IVec2::from(down) * height));
        if !is_awash(&self.grid, above) {
            return None;
        }
        let current = self.current_over_bed(above, higher);
        let laws = self.laws();
        let ids = [place, above].map(|place| self.grid.material_at(place));
        let grain = self.material(ids[0]);
        let excess = current.length_squared() / self.threshold_of(ids[0], above).max(1e-5) - 1.0;
        let chance = PICKUP * excess.min(MOST_EXCESS) * (SCOUR_INTERVAL * u64::from(self.settings.stride)) as f32;
        let is_picked =
            excess > 0.0 && laws.dice.with(0x5C).at(place).unit() < chance && sinks_in(&laws, ids, centre_of(place));
        is_picked.then(|| {
            current * TAKEOFF[0]
                - IVec2::from(down).as_vec2() * (current.length() * TAKEOFF[1] / grain.grain_size.max(1.0))
        })
    }

    /// The square of the current that moves a grain on a bed, under the liquid of a cell.
    pub(super) fn threshold_of(&self, grain: u8, liquid: Place) -> f32 {
        critical_shear(
            self.material(grain),
            self.material_in(liquid).density,
            down_at(&self.gravity, liquid).1,
            &self.laws(),
        )
    }

    /// Liquid is held back where it touches a bed, so the next cell out has a say too.
    pub(super) fn current_over_bed(&self, first: Place, second: Place) -> Vec2 {
        let flux = |place: Place| match self.grid.find(place) {
            Some((chunk, index)) if chunk.phase_at(index).flows() => {
                Vec2::from(chunk.velocity(index)) * chunk.fill(index).min(1.0)
            }
            _ => Vec2::ZERO,
        };
        let [near, far] = [first, second].map(flux);
        if far.length_squared() > near.length_squared() { far } else { near }
    }

    /// A cell of liquid that would rush into this one, were it empty.
    pub(super) fn pressing_on(&self, place: Place) -> Option<Place> {
        let pull = down_at(&self.gravity, place).1;
        sides_of(place).into_iter().find(|&side| {
            self.grid.find(side).is_some_and(|(chunk, index)| {
                let weight = || self.material(chunk.material(index)).density * pull;
                chunk.phase_at(index).flows() && chunk.fill(index) >= BRIM && chunk.pressure(index) > SHALLOW * weight()
            })
        })
    }

    fn suspend(&mut self, throw @ Throw { place, .. }: Throw) {
        if self.grid.covered(place) >= Cover::BEARING {
            return;
        }
        match self.pressing_on(place) {
            None => _ = self.launch(throw),
            Some(side) => {
                if let Some(surface) = self.surface_over(side)
                    && self.launch(throw)
                {
                    self.refill(place, side, &surface);
                }
            }
        }
    }
}
