//! Gas leaves the world where it reaches the open sky.

use glam::{IVec2, Vec2};
use siltwater_kernels::cell::Place;
use siltwater_kernels::solvers::thermal::TickRate;

use crate::base::gravity::down_at;
use crate::base::shape::Rect;
use crate::state::State;

impl State {
    /// Takes it from the cells under the world's top, and from those at a side that the sky's wind leaves through. An endless
    /// map has neither.
    pub(crate) fn vent_gas(&mut self) {
        let all @ Rect { x, y, width, height } = self.grid.interior();
        let edges = [
            (Rect { width: 1, ..all }, IVec2::NEG_X),
            (Rect { x: x + width as i32 - 1, width: 1, ..all }, IVec2::X),
            (Rect { height: 1, ..all }, IVec2::NEG_Y),
            (Rect { y: y + height as i32 - 1, height: 1, ..all }, IVec2::Y),
        ];
        let lively = self.grid.warm_chunks(TickRate::Quick);
        for id in Vec::from_iter(lively.filter(|&id| self.grid.boundary_in(id) > 0 && self.grid.has_lively_gas(id))) {
            for (edge, outward) in edges {
                for place in edge.clipped(self.grid.area_of(id)).cells() {
                    if self.is_way_out(place, outward) && self.grid.gas_in(place) > 0.0 {
                        self.grid.erase_gas(place);
                    }
                }
            }
        }
    }

    fn is_way_out(&self, place: Place, outward: IVec2) -> bool {
        let (down, pull) = down_at(&self.gravity, place);
        let downward = if pull > 0.0 { IVec2::from(down).dot(outward) } else { 0 };
        let is_downwind = || {
            Vec2::from(self.settings.wind()).dot(outward.as_vec2()) > 0.0
                && self.air.pockets.at(self.grid.locate(place)).is_none()
        };
        downward < 0 || (downward == 0 && is_downwind())
    }
}
