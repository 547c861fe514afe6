//! The inside of a heap at rest, where no force can move a grain. Only weight and wetness pass through it.

use super::sight::Sight;
use super::support::SEATED;
use super::{Batch, Planes};
use crate::cell::contact::ON_GROUND;
use crate::cell::stress::{COLUMN_HEIGHT, COLUMN_MASS};
use crate::cell::{Cells, Nature, load_pair, put, put_bytes};
use crate::simd::{Mask, Pair, Real, Simd};
use crate::stencil::blocks::{Blocks, walk};
use crate::stencil::gravity::Down;
use crate::stencil::window::Neighbourhood;

/// Whether each lane is a whole grain that rests on the ground, and weighs on it.
#[inline(always)]
pub(super) fn lies_in_heap<L: Simd>(cells: &Cells, index: usize, down: Down) -> Mask<L> {
    let phase = cells.phases::<L>(index);
    let com = load_pair::<L>(&cells.com, index);
    let is_whole = phase.is_grain() & Real::load(&cells.fill[index..]).eq(1.0);
    let lies = down.split(com).1.ge(SEATED) & com.major().le(0.5) & Real::load_bytes(&cells.motion[index..]).eq(0.0);
    let is_borne = Real::load_bytes(&cells.particles().contact[index..]).eq(f32::from(ON_GROUND));
    is_whole & lies & is_borne & Real::load(&cells.stress[COLUMN_MASS][index..]).gt(0.0)
}

/// The blocks that have only such grains within reach of an impact.
#[inline(always)]
pub(super) fn find(hood: &Neighbourhood, sight: Sight) -> Blocks {
    let heaped = Blocks::of(hood, |source| &source.marks.heaped) - Blocks::of(hood, |source| &source.marks.dirty);
    heaped.inside(sight.impact)
}

/// Copies the little that packed blocks read.
#[inline(always)]
pub(super) fn gather<L: Simd>(p: &mut Planes, hood: &Neighbourhood, packed: Blocks, sight: Sight) {
    walk!(for spot in packed.taller(sight.chain) | packed.wider() => p.copy_chains::<L>(hood.source(spot).cells, spot));
}

/// What the general step comes to for such grains, and whether that changes any. All that it leaves alone has been
/// carried over. It gives up if a dense liquid lifts them.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn step<L: Simd>(batch: &Batch<L>, cells: &mut Cells, index: usize) -> Option<bool> {
    let p = batch.p;
    let settings = batch.settings;
    let immersion = batch.immersion();
    let mass = p.column_mass.get::<L>(batch.above) + (batch.material.density - immersion.density * settings.buoyancy);
    if !mass.flush().gt(0.0).all() {
        return None;
    }
    let gravity = batch.down.split(Pair::<L>::splat(batch.field.uniform)).1;
    let height = p.column_height.get::<L>(batch.above) + 1.0;
    let same = mass.eq(p.column_mass.get(batch.at))
        & height.eq(p.column_height.get(batch.at))
        & immersion.ends.eq(Real::load_bytes(&cells.particles().ends[index..]))
        & immersion.ambient.eq(Real::load_bytes(&cells.particles().ambient[index..]));
    if same.all() {
        return Some(false);
    }
    put(&mut cells.pressure, index, None, (mass * gravity * settings.hydrostatic_strength).flush());
    put(&mut cells.stress[COLUMN_MASS], index, None, mass);
    put(&mut cells.stress[COLUMN_HEIGHT], index, None, height);
    put_bytes(&mut cells.particles_mut().ends, index, None, immersion.ends);
    put_bytes(&mut cells.particles_mut().ambient, index, None, immersion.ambient);
    Some(true)
}
