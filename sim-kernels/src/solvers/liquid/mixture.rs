//! Several liquids in one cell: their blending and their transport.

use bytemuck::Zeroable;

use super::paths::{Paths, part_in};
use super::properties::{Blended, Property, or_beside, properties_of};
use super::scratch::Window;
use super::separation::Separation;
use super::solution::unfelt_density;
use super::{gather, outflow};
use crate::Laws;
use crate::cell::material::MaterialSet;
use crate::cell::{AREA, Cells, Floats, Nature, Part, put, put_bytes};
use crate::simd::{Real, Simd};
use crate::stencil::blocks::{Blocks, walk};
use crate::stencil::window::{Neighbourhood, Plane, Source, total, traffic};

/// The liquid that names most of a sample of the chunk's cells. Only speed depends on the choice.
#[inline(always)]
pub(super) fn main_liquid(cells: &Cells, liquids: MaterialSet) -> u8 {
    // A prime, so that the samples fall on all columns.
    const SPACING: usize = 61;
    let count = |&id: &u8| cells.material[..AREA].iter().step_by(SPACING).filter(|&&own| own == id).count();
    if liquids.count() > 1 { liquids.iter().max_by_key(count) } else { liquids.iter().next() }.unwrap_or_default()
}

/// Starts each part as it was.
#[inline(always)]
pub(super) fn copy_unchanged<L: Simd>(front: &Source, parts: &mut [Part]) {
    for part in parts {
        walk!(for spot in Blocks::all().within(0) => {
            let is_liquid = front.cells.phases::<L>(spot.index()).flows();
            put(&mut part.fill, spot.index(), None, part_in::<L>(front, part.material, spot.index()).keep(is_liquid));
        });
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn gather<L: Simd>(
    blended: &mut Blended,
    spare: &mut Plane,
    parts: &mut Vec<Plane>,
    laws: Laws,
    hood: &Neighbourhood,
    liquids: MaterialSet,
    blocks: &Blocks,
) {
    if parts.len() < liquids.count() {
        parts.resize(liquids.count(), Plane::zeroed());
    }
    let wider = blocks.grown();
    for (nth, (id, part)) in liquids.iter().zip(parts).enumerate() {
        let pure = properties_of(laws, id);
        let is_soluble = laws.materials[usize::from(id)].soluble;
        walk!(for spot in wider => {
            let at = spot.at();
            let source = hood.source(spot);
            let index = spot.index();
            let room = gather::room::<L>(source, index);
            let fill = part_in::<L>(source, id, index).keep(!room.solid);
            part.set(at, fill);
            let share = fill.over(room.volume);
            for (plane, value) in blended.iter_mut().zip(pure) {
                let sum = if nth == 0 { share * value } else { plane.get::<L>(at) + share * value };
                plane.set(at, sum);
            }
            if is_soluble {
                let density = &mut blended[Property::Density as usize];
                density.set(at, density.get::<L>(at) - unfelt_density::<L>(laws, id, share));
            }
        });
    }
    let density = &mut blended[Property::Density as usize];
    walk!(for spot in *blocks => spare.set(spot.at(), or_beside::<L>(density, spot.at())));
    walk!(for spot in *blocks => density.set(spot.at(), spare.get::<L>(spot.at())));
}

/// Parts the liquids, moves each with its share of the flux, and leaves their sum in the outflow planes.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn transport<L: Simd>(
    p: &mut Window,
    gathered: &[Plane],
    separation: &mut Separation,
    laws: Laws,
    cells: &mut Cells,
    parts: &mut [Part],
    paths: &Paths,
) {
    let blocks = paths.general & paths.near;
    let beside = paths.beside.plain | paths.beside.dry;
    separation.run::<L>(p, laws, gathered, parts, blocks);
    for (nth, (part, parted)) in parts.iter_mut().zip(&separation.parted).enumerate() {
        let id = part.material;
        walk!(for spot in blocks => {
            let at = spot.at();
            let fill = parted.get::<L>(spot.at());
            let out = outflow::demand::<L, false>(p, at).draw(fill.over(p.volume.get(at)), fill);
            for (side, amount) in out.into_iter().enumerate() {
                p.part_out[side].set(at, amount);
                let sum = if nth == 0 { amount } else { p.out()[side].get::<L>(at) + amount };
                p.out_mut()[side].set(at, sum);
            }
        });
        walk!(for spot in beside.within(1) => {
            for side in 0..4 {
                let out = if id == p.properties.main { p.out()[side].get::<L>(spot.at()) } else { Real::splat(0.0) };
                p.part_out[side].set(spot.at(), out);
            }
        });
        let plane: &mut Floats = &mut part.fill;
        walk!(for spot in blocks.within(0) => {
            let (at, index) = (spot.at(), spot.index());
            let (leaving, entering) = traffic::<L>(&p.part_out, at);
            let fill = parted.get::<L>(at) - total(leaving) + total(entering);
            let free = p.solid.get::<L>(at).eq(0.0);
            put(plane, index, Some(free), fill);
            let largest = if nth == 0 { Real::splat(-1.0) } else { p.largest.get::<L>(at) };
            put_bytes(
                &mut cells.material,
                index,
                Some(free & fill.gt(largest)),
                Real::splat(id.into()).keep(fill.gt(0.0)),
            );
            p.largest.set(at, largest.max(fill));
        });
    }
}
