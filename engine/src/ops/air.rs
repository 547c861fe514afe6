//! What the air system is told of the rest of a world.

use siltwater_kernels::base::settings::pass_length;
use siltwater_kernels::simd::Isa;
use siltwater_kernels::solvers::thermal::ABSOLUTE_ZERO;
use siltwater_kernels::stencil::gravity::Down;

use crate::base::shape::Shape;
use crate::grid::Grid;
use crate::state::State;
use crate::systems::air::{Air, AirConditions};

/// A colder ambient counts as this, in degrees from absolute zero.
const COLDEST_AIR: f32 = 20.0;

impl State {
    /// Does some work on the air.
    pub(crate) fn with_air<T>(&mut self, isa: Isa, work: impl FnOnce(&mut Air, &mut Grid, &AirConditions) -> T) -> T {
        let Self { settings, gravity, emitters, air, grid, passes, materials, .. } = self;
        let mut down = [0; 2];
        if gravity.uniform != [0.0; 2] {
            let Down { axis, sign } = Down::of(gravity.uniform.into());
            down[axis] = sign as i32;
        }
        let vents: Vec<Shape> = emitters.drains().map(|drain| drain.shape).collect();
        let pass = pass_length(settings);
        let passes = passes.count;
        let ambient = (settings.ambient - ABSOLUTE_ZERO).max(COLDEST_AIR);
        let materials = &materials.table;
        work(
            air,
            grid,
            &AirConditions {
                isa,
                atmosphere: settings.atmosphere,
                ambient,
                materials,
                pass,
                passes,
                down,
                vents: &vents,
            },
        )
    }
}
