//! Reads the pores of a window, and works out the conductances of their faces.

use super::{Contact, Face, Planes, REACH, Site, Step};
use crate::Laws;
use crate::cell::marks::{ChunkBlocks, set_bits};
use crate::cell::{Cells, MOISTURE, Moisture, SIDE};
use crate::simd::{Mask, Pair, Real, Simd};
use crate::stencil::blocks::{Blocks, walk, walk_ahead};
use crate::stencil::gravity::Plumb;
use crate::stencil::window::{At, HALO, MARGIN, Spot};

/// The share of a cell's excess or lack that a tick works off.
const FEEDBACK: f32 = 0.1;
/// A cell takes in no more than this share of its pores.
pub(super) const SLACK: f32 = 1.05;
/// A sweep's step, as a share of Jacobi's.
const STEP: f32 = 0.8;
/// The head with which dry pores draw in liquid that touches them, in cells. Without it a shower would not darken soil.
const SUCTION: f32 = 8.0;
/// The gradient, times the mobility, that wakes a neighbour. It is well above that at which a chunk rests.
const WAKING_GRADIENT: f32 = 0.01;
/// Liquid with less mobility has none. Else a heap would drip for ever.
const DREGS: f32 = 0.02;

/// The pores of some lanes.
struct Pores<L> {
    liquid: Real<L>,
    water: Real<L>,
    pores: Real<L>,
    spare: Real<L>,
    mobility: Real<L>,
}

/// The relative permeability is the square of the saturation beyond the retention (Brooks and Corey, 1964).
#[inline(always)]
fn read<L: Simd>(laws: &Laws, site: &Site, index: usize) -> Pores<L> {
    let cells = site.cells;
    let ids = &cells.material[index..];
    let [liquid, water] = match &cells.fields.carried[MOISTURE] {
        Some(plane) => Moisture::lanes::<L>(&plane[index..]),
        None => [Real::splat(0.0); 2],
    };
    let pores = Real::<L>::look_up(&laws.tables.pores, ids) * Real::load(&cells.fill[index..]);
    let held = pores * Real::look_up(&laws.tables.retention, ids);
    let spare = (water - held).max(0.0).keep(Mask::of_bitmap(site.porous, index));
    let free = spare.over(pores - held).min(1.0);
    let mobility = (free * free - DREGS).max(0.0) * (1.0 / (1.0 - DREGS));
    Pores { liquid: water.gt(0.0).select(liquid, f32::from(site.newcomer)), water, pores, spare, mobility }
}

#[inline(always)]
fn site_of<'a>(step: &'a Step, spot: Spot) -> &'a Site<'a> {
    &step.sites[((spot.y + SIDE - HALO) / SIDE * 3 + (spot.x + SIDE - MARGIN) / SIDE).min(8)]
}

/// Asks for what a tick reads of a block. That of a bed at rest was last used a tick ago, and has left the caches.
#[inline(always)]
fn fetch<L: Simd>(cells: &Cells, index: usize) {
    L::prefetch(&cells.fill[index]);
    L::prefetch(&cells.material[index]);
    for plane in cells.fields.heads.iter().flatten() {
        L::prefetch(&plane[index]);
    }
}

#[inline(always)]
fn gather_cell<L: Simd>(p: &mut Planes, step: &Step, spot: Spot) -> bool {
    let (site, at, index) = (site_of(step, spot), spot.at(), spot.index());
    let Pores { liquid, water, pores, spare, mobility } = read::<L>(&step.laws, site, index);
    let mut liquids = [0; crate::simd::BLOCK];
    liquid.store_bytes(&mut liquids);
    let conductance = Real::<L>::look_up(&step.laws.tables.permeability, &site.cells.material[index..])
        * (Real::<L>::look_up(&step.laws.tables.fluidity, &liquids) * step.span);
    p.liquid.set(at, liquid);
    p.water.set(at, water);
    p.pores.set(at, pores);
    p.spare.set(at, spare);
    p.mobility.set(at, mobility);
    p.conductance.set(at, conductance.keep(Mask::of_bitmap(site.porous, index)));
    mobility.gt(0.0).any()
}

/// Returns the blocks in which liquid may move. All planes that their faces read are zero around them.
#[inline(always)]
pub(super) fn gather<L: Simd>(p: &mut Planes, faces: &mut Vec<Face>, step: &Step) -> Blocks {
    let mut porous = [ChunkBlocks::NONE; 9];
    for (blocks, site) in porous.iter_mut().zip(&step.sites) {
        if site.takes_part {
            *blocks = ChunkBlocks::of::<L>(site.porous);
        }
    }
    let porous = Blocks::joined(|nth| &porous[nth]).within(REACH);
    let mut moist = Blocks::NONE;
    walk!(for spot across porous => {
        if let Some(plane) = &site_of(step, spot).cells.fields.carried[MOISTURE] {
            moist.insert_if(spot, Real::<L>::load(&plane[spot.index()..]).gt(0.0).any());
        }
    });
    let mut mobile = list_faces(faces, step);
    walk_ahead!(for spot in moist, fetch::<L>(site_of(step, spot).cells, spot.index()) => mobile.insert_if(spot, gather_cell::<L>(p, step, spot)));
    let active = mobile.grown() & porous;
    walk!(for spot across active - moist => gather_cell::<L>(p, step, spot));

    let zero = Real::<L>::splat(0.0);
    walk!(for spot in active.grown() - active => {
        let at = spot.at();
        for plane in [&mut p.conductance, &mut p.mobility, &mut p.head] {
            plane.set(at, zero);
        }
        for planes in [&mut p.passage, &mut p.flux] {
            planes.set(at, Pair([zero; 2]));
        }
    });
    let (plumb, varies) = (Plumb::new(step.laws.gravity), uniform_fall(step).is_none());
    walk!(for spot across active => {
        let at = spot.at();
        let heads = &site_of(step, spot).cells.fields.heads;
        for (plane, stored) in [&mut p.head, &mut p.change].into_iter().zip(heads) {
            plane.set(at, if let Some(stored) = stored { Real::load(&stored[spot.index()..]) } else { zero });
        }
        if varies {
            p.fall.set(at, fall::<L>(&plumb, spot.place(step.origin)));
        }
        join::<L>(p, at, 0);
        join::<L>(p, at, 1);
        p.gain.set(at, zero);
        // A cell with room lets the pressure go: it asks for as much as it lacks.
        let pores = p.pores.get::<L>(at);
        let lack = pores - p.water.get::<L>(at);
        p.source.set(at, -(lack * FEEDBACK).max(lack - pores * (SLACK - 1.0)));
    });
    faces.iter_mut().for_each(|face| open(p, face));
    walk!(for spot across active => {
        let at = spot.at();
        let faces = (most::<L>(p, at, 0) + most::<L>(p, at.behind(0), 0)) + (most::<L>(p, at, 1) + most::<L>(p, at.behind(1), 1));
        let sum = faces + p.gain.get::<L>(at);
        let takes_part = sum.gt(1e-12);
        p.gain.set(at, Real::splat(STEP).over(sum).keep(takes_part));
        p.head.set(at, p.head.get::<L>(at).keep(takes_part));
        p.change.set(at, p.change.get::<L>(at).keep(takes_part));
    });
    active
}

/// Lists the contacts within reach, those of the chunk itself first, and returns their blocks.
fn list_faces(faces: &mut Vec<Face>, step: &Step) -> Blocks {
    let mut blocks = Blocks::NONE;
    faces.clear();
    for nth in [4, 0, 1, 2, 3, 5, 6, 7, 8] {
        for &contact in step.sites[nth].contacts {
            let index = usize::from(contact.index);
            let [x, y] = [nth % 3 * SIDE + index % SIDE, nth / 3 * SIDE + index / SIDE];
            if [x, y].iter().all(|along| (SIDE - REACH..2 * SIDE + REACH).contains(along)) {
                let spot = Spot::new(x + MARGIN - SIDE, y + HALO - SIDE);
                blocks.insert(spot);
                faces.push(Face { at: spot.at(), contact, conductances: [0.0; 2], flux: 0.0 });
            }
        }
    }
    blocks
}

/// The [`fall`] of all cells, if they have the same.
#[inline(always)]
pub(super) fn uniform_fall(step: &Step) -> Option<[f32; 2]> {
    let gravity = step.laws.gravity;
    gravity.attractors.is_empty().then(|| gravity.uniform.map(|pull| pull * Plumb::new(gravity).per_pull))
}

/// How much deeper the next cell along each axis lies.
#[inline(always)]
fn fall<L: Simd>(plumb: &Plumb, [x, y]: [i32; 2]) -> Pair<L> {
    let gravity = plumb.gravity;
    let mut pull = Pair::<L>::splat(gravity.uniform);
    if !gravity.attractors.is_empty() {
        let centres = Real::<L>::load(&[0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5]) + x as f32;
        let centre = Pair([centres, Real::splat(y as f32 + 0.5)]);
        let here = gravity.sample(centre).1;
        let right = gravity.sample(centre + Pair::splat([1.0, 0.0])).1;
        let below = gravity.sample(centre + Pair::splat([0.0, 1.0])).1;
        pull = pull + Pair([here - right, here - below]);
    }
    pull * plumb.per_pull
}

/// The face ahead conducts as its two halves in a row do.
#[inline(always)]
fn join<L: Simd>(p: &mut Planes, at: At, axis: usize) {
    let next = at.ahead(axis);
    let here = p.conductance.get::<L>(at);
    let there = p.conductance.get::<L>(next);
    let conductance = (here * there * 2.0).over(here + there).keep(p.liquid.get::<L>(at).eq(p.liquid.get::<L>(next)));
    p.passage.0[axis].set(at, conductance);
}

/// Its conductance for the better of its two ways.
#[inline(always)]
fn most<L: Simd>(p: &Planes, at: At, axis: usize) -> Real<L> {
    p.passage.0[axis].get::<L>(at) * p.mobility.get::<L>(at).max(p.mobility.get::<L>(at.ahead(axis)))
}

/// An open cell's head acts at the face, half a cell away.
fn open(p: &mut Planes, face: &mut Face) {
    let at = face.at.0;
    let Contact { liquid, drains, head, .. } = face.contact;
    let conductance = 2.0 * p.conductance.0[at];
    let admits = f32::from(liquid) == p.liquid.0[at];
    face.conductances =
        [if admits { conductance } else { 0.0 }, if drains { conductance * p.mobility.0[at] } else { 0.0 }];
    p.gain.0[at] += face.conductances[0].max(face.conductances[1]);
    if admits && p.spare.0[at] == 0.0 {
        face.contact.head += SUCTION;
    } else if admits && p.head.0[at] == 0.0 && p.water.0[at] >= 0.99 * p.pores.0[at] {
        // A soaked grain has just come to lie here.
        p.head.0[at] = head.max(0.0);
    }
}

/// Whether liquid would cross one side of the chunk, if the chunk there took part.
pub(super) fn spills(step: &Step, side: usize) -> bool {
    let sites = [&step.sites[4], &step.sites[[3, 5, 1, 7][side]]];
    if sites[1].takes_part {
        return false;
    }
    let (axis, is_ahead) = (side / 2, side % 2 == 1);
    let edges = if is_ahead { [SIDE - 1, 0] } else { [0, SIDE - 1] };
    let border = |nth: usize| match axis {
        0 => (0..SIDE).fold(0, |cells, y| cells | (sites[nth].porous[y] >> edges[nth] & 1) << y),
        _ => sites[nth].porous[edges[nth]],
    };
    let plumb = Plumb::new(step.laws.gravity);
    let number = |lanes: Real<f32>| {
        let mut number = [0.0];
        lanes.store(&mut number);
        number[0]
    };
    set_bits(border(0) & border(1)).any(|along| {
        let indices = edges.map(|edge| if axis == 0 { along * SIDE + edge } else { edge * SIDE + along });
        let [here, there] = [0, 1].map(|nth| read::<f32>(&step.laws, sites[nth], indices[nth]));
        let heads =
            [0, 1].map(|nth| sites[nth].cells.fields.heads[0].as_ref().map_or(0.0, |plane| plane[indices[nth]]));
        let mut behind = [step.origin[0] + (indices[0] % SIDE) as i32, step.origin[1] + (indices[0] / SIDE) as i32];
        behind[axis] -= i32::from(!is_ahead);
        let fall = number(fall::<f32>(&plumb, behind).0[axis]);
        let drive = if is_ahead { fall } else { -fall } + heads[0] - heads[1];
        let are_two_liquids = (here.water.min(there.water).gt(0.0) & !here.liquid.eq(there.liquid)).any();
        !are_two_liquids
            && drive.abs() * number(if drive > 0.0 { here.mobility } else { there.mobility }) > WAKING_GRADIENT
    })
}
