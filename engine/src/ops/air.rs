//! Air with pressure, as a step and a host see it.

use siltwater_kernels::base::settings::pass_length;
use siltwater_kernels::simd::Isa;
use siltwater_kernels::stencil::gravity::Down;

use crate::base::shape::Shape;
use crate::grid::Grid;
use crate::state::State;
use crate::systems::air::Weather;

impl State {
    /// Does some work on the grid's air, if that has pressure.
    pub(crate) fn with_air<T>(&mut self, isa: Isa, work: impl FnOnce(&mut Grid, &Weather) -> T) -> Option<T> {
        let Self { settings, gravity, emitters, grid, steps, .. } = self;
        settings.air.then(|| {
            let (mut down, Down { axis, sign }) = ([0; 2], Down::of(gravity.uniform.into()));
            down[axis] = if gravity.uniform == [0.0; 2] { 0 } else { sign as i32 };
            let vents: Vec<Shape> = emitters.drains().map(|drain| drain.shape).collect();
            let (pass, passes) = (pass_length(settings), *steps / u64::from(settings.stride));
            work(grid, &Weather { isa, atmosphere: settings.atmosphere, pass, passes, down, vents: &vents })
        })
    }
}
