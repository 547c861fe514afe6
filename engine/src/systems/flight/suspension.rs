//! Specks of grains that are in a liquid: what they feel of it, and what it feels of them.

use glam::Vec2;
use siltwater_kernels::Laws;
use siltwater_kernels::base::settings::top_speed;
use siltwater_kernels::cell::{Cover, Nature, Place};
use siltwater_kernels::solvers::flight::{Current, Speck, Wake};

use crate::base::shape::cell_at;
use crate::grid::{ChunkRef, Grid, MIST};

/// A grain must weigh so much in a liquid, in cells a step², or it would never come down.
const LEAST_WEIGHT: f32 = 2e-5;

/// Whether a material is a grain that sinks in a liquid at a point.
#[inline(always)]
pub(crate) fn sinks_in(laws: &Laws, [grain, liquid]: [u8; 2], point: Vec2) -> bool {
    let [grain, liquid] = [grain, liquid].map(|id| &laws.materials[usize::from(id)]);
    let share = 1.0 - liquid.density * laws.settings.buoyancy / grain.density;
    let weight = || laws.gravity.at(point).length_squared() * share * share;
    grain.phase.is_grain() && laws.settings.swaps && share > 0.0 && weight() > LEAST_WEIGHT * LEAST_WEIGHT
}

#[inline(always)]
fn has_depth(chunk: ChunkRef, index: usize) -> bool {
    chunk.phase_at(index).flows() && chunk.fill(index) >= MIST && chunk.covered(index) < Cover::BEARING
}

/// Whether a cell has liquid that a speck can drift in.
#[inline]
pub(crate) fn is_awash(grid: &Grid, place: Place) -> bool {
    let is_liquid = grid.read(
        place,
        #[inline(always)]
        |found| found.is_some_and(|(chunk, index)| has_depth(chunk, index)),
    );
    is_liquid && !grid.is_paused_at(place)
}

/// The liquid that a speck is suspended in, if it is.
#[inline(always)]
pub(crate) fn current_at(grid: &Grid, laws: &Laws, speck: &Speck) -> Option<Current> {
    let place = cell_at(speck.position);
    let (liquid, velocity) = grid
        .read(
            place,
            #[inline(always)]
            |found| {
                found
                    .filter(|&(chunk, index)| has_depth(chunk, index))
                    .map(|(chunk, index)| (chunk.material(index), chunk.velocity(index)))
            },
        )
        .filter(|_| !grid.is_paused_at(place))?;
    let current = Current { velocity: velocity.into(), density: laws.materials[usize::from(liquid)].density };
    sinks_in(laws, [speck.material, liquid], speck.position).then_some(current)
}

/// Each wake meets the liquid as the last has left it, so that no number of them in one cell overshoots.
#[inline]
pub(super) fn push_back(grid: &mut Grid, laws: &Laws, Wake { position, velocity, mass }: Wake) {
    grid.stir_liquid(cell_at(position), |liquid, fill, before| {
        let share = mass / (mass + fill * laws.materials[usize::from(liquid)].density);
        before.lerp(velocity, share).clamp_length_max(top_speed(laws.settings))
    });
}
