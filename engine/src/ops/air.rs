//! What the air system is told of the rest of a world.

use siltwater_kernels::base::settings::pass_length;
use siltwater_kernels::simd::Isa;
use siltwater_kernels::stencil::gravity::Down;

use crate::base::shape::Shape;
use crate::grid::Grid;
use crate::state::State;
use crate::systems::air::{Air, AirConditions};

impl State {
    /// Does some work on the air.
    pub(crate) fn with_air<T>(&mut self, isa: Isa, work: impl FnOnce(&mut Air, &mut Grid, &AirConditions) -> T) -> T {
        let Self { settings, gravity, emitters, air, grid, passes, .. } = self;
        let mut down = [0; 2];
        if gravity.uniform != [0.0; 2] {
            let Down { axis, sign } = Down::of(gravity.uniform.into());
            down[axis] = sign as i32;
        }
        let vents: Vec<Shape> = emitters.drains().map(|drain| drain.shape).collect();
        let pass = pass_length(settings);
        let passes = passes.count;
        work(air, grid, &AirConditions { isa, atmosphere: settings.atmosphere, pass, passes, down, vents: &vents })
    }
}
