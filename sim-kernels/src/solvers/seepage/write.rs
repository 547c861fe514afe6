//! Makes a chunk's new planes from the fluxes of its tick.

use super::darcy::{inward, traffic};
use super::{Face, Outcome, Planes, Step};
use crate::cell::marks::set_bits;
use crate::cell::material::Tables;
use crate::cell::{CHANNELS, Cells, DAMP, Floats, HEAT, MOISTURE, Moisture, Nature, PORE_VALUE, SOAKED};
use crate::simd::{Mask, Real, Simd};
use crate::stencil::blocks::{Blocks, walk};
use crate::stencil::window::total;

/// Liquid rests under a smaller gradient, times its mobility, and heads rest once a sweep moves them by less, in cells.
const RESTING_GRADIENT: f32 = 0.003;
const RESTING_CHANGE: f32 = 0.001;

/// One of an outcome's planes, which starts as a copy of another or as zeros.
fn start<'a>(outcome: &'a mut Outcome, nth: usize, from: Option<&Floats>) -> &'a mut Floats {
    outcome.written[nth] = true;
    let plane = &mut **outcome.planes[nth].get_or_insert_default();
    match from {
        Some(from) => plane.copy_from_slice(from),
        None => plane.fill(0.0),
    }
    plane
}

/// 0 for dry, 1 for damp and 2 for soaked.
#[inline(always)]
fn wetness<L: Simd>(water: Real<L>, pores: Real<L>) -> Real<L> {
    water.gt(pores * DAMP).one() + water.gt(pores * SOAKED).one()
}

/// `faces` are the chunk's own contacts.
#[inline(always)]
pub(super) fn write<L: Simd>(p: &mut Planes, faces: &[Face], own: &Blocks, step: &Step, outcome: &mut Outcome) {
    let cells = step.sites[4].cells;
    outcome.written.fill(false);
    outcome.inflows.clear();
    outcome.inflows.extend(faces.iter().map(|face| face.flux));
    outcome.weakened.clear();
    outcome.is_lively = false;
    if !own.any() {
        return;
    }
    for (nth, from) in [&p.head, &p.change].into_iter().enumerate() {
        let plane = start(outcome, CHANNELS.len() + nth, None);
        walk!(for spot across *own => from.get::<L>(spot.at()).store(&mut plane[spot.index()..]));
    }
    let mut weakened = std::mem::take(&mut outcome.weakened);
    let mut is_lively = Mask::<L>::splat(false);
    let plane = start(outcome, MOISTURE, cells.fields.carried[MOISTURE].as_deref());
    walk!(for spot across *own => {
        let (at, index) = (spot.at(), spot.index());
        let [entering, leaving] = traffic::<L>(p, at);
        let before = p.water.get::<L>(at);
        let water = before + (entering - leaving);
        Moisture::store([p.liquid.get::<L>(at), water], &mut plane[index..]);
        p.water.set(at, water);
        is_lively = is_lively
            | entering.max(leaving).gt(p.conductance.get::<L>(at) * RESTING_GRADIENT)
            | p.change.get::<L>(at).abs().gt(RESTING_CHANGE);

        let pores = p.pores.get::<L>(at);
        let [was, is] = [wetness(before, pores), wetness(water, pores)];
        let weakens = !was.eq(is) & (was.eq(1.0) | is.eq(2.0));
        if weakens.any() {
            let grains = weakens & cells.phases::<L>(index).is_grain();
            weakened.extend(set_bits(grains.bits().into()).map(|lane| (index + lane) as u16));
        }
    });
    outcome.weakened = weakened;
    outcome.is_lively = is_lively.any();
    for (nth, channel) in [HEAT, PORE_VALUE].into_iter().enumerate() {
        let planes = step.sites.map(|site| site.cells.fields.carried[channel].as_deref().filter(|_| site.takes_part));
        if planes.iter().any(Option::is_some)
            || faces.iter().any(|face| face.flux > 0.0 && face.contact.carried[nth] != 0.0)
        {
            p.spare.gather(planes, 1);
            advect::<L>(p, faces, own, (nth, cells, step.laws.tables), start(outcome, channel, planes[4]));
        }
    }
}

/// Upwind advection of the `nth` thing that liquid carries, which has been gathered into the spare plane. Heat is shared
/// with the solid, and the value is not.
#[inline(always)]
fn advect<L: Simd>(
    p: &mut Planes,
    faces: &[Face],
    own: &Blocks,
    (nth, cells, tables): (usize, &Cells, &Tables),
    plane: &mut Floats,
) {
    walk!(for spot across *own => p.source.set(spot.at(), Real::<L>::splat(0.0)));
    for &Face { at, contact, flux, .. } in faces.iter().filter(|face| face.flux > 0.0) {
        p.source.0[at.0] += flux * (contact.carried[nth] - p.spare.0[at.0]);
    }
    walk!(for spot across *own => {
        let at = spot.at();
        let before = p.spare.get::<L>(at);
        let mut brought = inward::<L>(p, at);
        for (flux, other) in brought.iter_mut().zip(p.spare.sides::<L>(at)) {
            *flux = flux.max(0.0) * (other - before);
        }
        let capacity = Real::<L>::look_up(&tables.heat_capacity, &cells.material[spot.index()..]);
        let solid = if nth == HEAT { Real::<L>::load(&cells.fill[spot.index()..]) * capacity } else { Real::splat(0.0) };
        let volume = p.water.get::<L>(at) + solid;
        let after = before + (total(brought) + p.source.get(at)).over(volume);
        after.flush().keep(volume.gt(0.0)).store(&mut plane[spot.index()..]);
    });
}
