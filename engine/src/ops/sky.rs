//! Gas leaves the world where it reaches the open sky.

use glam::IVec2;
use siltwater_kernels::solvers::thermal::TickRate;

use crate::base::gravity::down_at;
use crate::base::shape::Rect;
use crate::state::State;

/// A slower wind takes nothing through the world's side, in cells a step.
const OUTFLOW: f32 = 0.02;

impl State {
    /// Takes it from the cells under the world's top, and from those at a side that the wind blows through. An endless map has neither.
    pub(crate) fn vent_gas(&mut self) {
        let all @ Rect { x, y, width, height } = self.grid.interior();
        let edges = [
            (Rect { width: 1, ..all }, [-1, 0]),
            (Rect { x: x + width as i32 - 1, width: 1, ..all }, [1, 0]),
            (Rect { height: 1, ..all }, [0, -1]),
            (Rect { y: y + height as i32 - 1, height: 1, ..all }, [0, 1]),
        ];
        let lively = self.grid.warm_chunks(TickRate::Quick);
        for id in Vec::from_iter(lively.filter(|&id| self.grid.boundary_in(id) > 0 && self.grid.has_lively_gas(id))) {
            for (edge, outward) in edges {
                for place in edge.clipped(self.grid.area_of(id)).cells() {
                    let is_open = || {
                        let (down, pull) = down_at(&self.gravity, place);
                        let wind = self.wind.at(&self.grid, place).unwrap_or_default();
                        (pull > 0.0 && down == outward.map(|along: i32| -along))
                            || wind.dot(IVec2::from(outward).as_vec2()) > OUTFLOW
                    };
                    if self.grid.gas_in(place) > 0.0 && is_open() {
                        self.grid.erase_gas(place);
                    }
                }
            }
        }
    }
}
