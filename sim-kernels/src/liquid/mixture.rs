//! Several liquids in one cell: their blended properties, their parting by density, and their transport.

use bytemuck::Zeroable;

use super::transport::{neighbours, traffic};
use super::{Planes, outflow, survey};
use crate::Laws;
use crate::cells::{Cells, Floats, Part, put, put_bytes, quantise};
use crate::lanes::{Lanes, Mask, Real};
use crate::material::{AIR_DRAG, MaterialSet, code};
use crate::window::{At, Blocks, HALO, Neighbourhood, Plane, Source, greatest, total};

/// Kinematic viscosity at a material viscosity of 1, in cells² a step.
const VISCOSITY: f32 = 0.5;
/// The potentials of cohesion and adhesion at 1, in cells² a step². Water's meniscus is a tenth of a cell.
const COHESION: f32 = 0.002;
const ADHESION: f32 = 0.0002;
/// The share of two misplaced liquids that trades places in a step. Above 0.25 four faces could overdraw a cell.
const SEPARATION: f32 = 0.1;
/// Liquids whose densities differ by less than this share part more slowly.
const FULL_CONTRAST: f32 = 0.1;

#[derive(Clone, Copy)]
pub(super) enum Property {
    Density,
    Viscosity,
    Cohesion,
    Adhesion,
    AirDrag,
    CoherenceThreshold,
    RecoveryTime,
}

const PROPERTIES: usize = 7;

fn properties_of(laws: Laws, id: u8) -> [f32; PROPERTIES] {
    let (material, settings) = (&laws.materials[id as usize], laws.settings);
    [
        material.density,
        material.viscosity * settings.viscosity * VISCOSITY,
        material.cohesion * settings.cohesion * COHESION,
        material.adhesion.sqrt() * settings.adhesion * ADHESION,
        material.air_resistance * settings.air_resistance * AIR_DRAG / material.density,
        material.coherence_threshold,
        material.recovery_time as f32,
    ]
}

/// The properties of the liquid in each cell. A pure cell has the same bits whether or not the window is mixed.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub(super) struct Properties {
    /// Zero in dry cells, but for the density, which they borrow from a wet neighbour.
    blended: [Plane; PROPERTIES],
    pure: [f32; PROPERTIES],
    pub(super) mobility: f32,
    pub(super) material: u8,
    pub(super) mixed: bool,
}

impl Properties {
    pub(super) fn prepare(&mut self, laws: Laws, liquids: MaterialSet) {
        (self.material, self.mixed) = (liquids.iter().next().unwrap_or_default(), liquids.count() > 1);
        self.pure = properties_of(laws, self.material);
        self.mobility = 1.0 / self.pure[Property::Density as usize];
    }

    #[inline(always)]
    pub(super) fn get<L: Lanes, const PLAIN: bool>(&self, property: Property, at: At) -> Real<L> {
        if !PLAIN && self.mixed {
            self.blended[property as usize].get(at)
        } else {
            Real::splat(self.pure[property as usize])
        }
    }

    /// As `get`, but a dry cell takes the greatest value beside it.
    #[inline(always)]
    pub(super) fn around<L: Lanes>(&self, property: Property, at: At) -> Real<L> {
        let own = self.get::<L, false>(property, at);
        if self.mixed { own.gt(0.0).select(own, greatest(self.blended[property as usize].sides(at))) } else { own }
    }

    /// Whether a neighbour's density differs.
    #[inline(always)]
    pub(super) fn at_interface<L: Lanes>(&self, at: At) -> Mask<L> {
        if !self.mixed {
            return Mask::splat(false);
        }
        let density = &self.blended[Property::Density as usize];
        let (own, [a, b, c, d]) = (density.get::<L>(at), density.sides::<L>(at));
        greatest([(a - own).abs(), (b - own).abs(), (c - own).abs(), (d - own).abs()]).gt(own * 0.002)
    }
}

/// One liquid's fill in a chunk, whether or not the chunk keeps its liquids apart.
#[inline(always)]
fn part_in<L: Lanes>(source: &Source, id: u8, index: usize) -> Real<L> {
    if source.parts.is_empty() {
        let is_it = Real::<L>::load_bytes(&source.cells.material[index..]).eq(f32::from(id));
        return Real::load(&source.cells.fill[index..]).keep(is_it);
    }
    match source.parts.iter().find(|part| part.material == id) {
        Some(part) => Real::load(&part.fill[index..]),
        None => Real::splat(0.0),
    }
}

#[inline(always)]
pub(super) fn gather<L: Lanes>(
    p: &mut Planes,
    parts: &mut Vec<Plane>,
    laws: Laws,
    hood: &Neighbourhood,
    liquids: MaterialSet,
    blocks: &Blocks,
) {
    parts.resize(liquids.count().max(parts.len()), Plane::zeroed());
    let wider = blocks.taller(1).wider();
    for (nth, (id, part)) in liquids.iter().zip(parts).enumerate() {
        let pure = properties_of(laws, id);
        for spot in wider.within::<L>(HALO) {
            let (at, (source, index)) = (spot.at(), hood.locate(spot));
            let room = survey::room::<L>(source, index);
            let fill = part_in::<L>(source, id, index).keep(!room.solid);
            part.set(at, fill);
            let share = fill.over(room.volume);
            for (plane, value) in p.properties.blended.iter_mut().zip(pure) {
                let sum = if nth == 0 { share * value } else { plane.get::<L>(at) + share * value };
                plane.set(at, sum);
            }
        }
    }
    for spot in blocks.within::<L>(HALO - 1) {
        p.part.set(spot.at(), p.properties.around::<L>(Property::Density, spot.at()));
    }
    for spot in blocks.within::<L>(HALO - 1) {
        p.properties.blended[Property::Density as usize].set(spot.at(), p.part.get::<L>(spot.at()));
    }
}

/// Parts the liquids, moves each with its share of the flux, and leaves their sum in the outflow planes.
#[inline(always)]
pub(super) fn transport<L: Lanes>(
    p: &mut Planes,
    gathered: &[Plane],
    laws: Laws,
    hood: &Neighbourhood,
    cells: &mut Cells,
    parts: &mut [Part],
    blocks: &Blocks,
) {
    for nth in 0..parts.len() {
        let id = parts[nth].material;
        for spot in blocks.within::<L>(1) {
            p.part.set(spot.at(), gathered[nth].get::<L>(spot.at()));
        }
        for (other, part) in parts.iter().enumerate() {
            let (own, its) = (laws.materials[id as usize].density, laws.materials[part.material as usize].density);
            let contrast = ((own - its).abs() / (FULL_CONTRAST * own.max(its))).min(1.0);
            let (dense, light, gain) = if own > its { (nth, other, 1.0) } else { (other, nth, -1.0) };
            if contrast > 0.0 {
                let rate = contrast * laws.settings.separation * SEPARATION;
                for spot in blocks.within::<L>(1) {
                    let sunk = settling::<L>(p, [&gathered[dense], &gathered[light]], rate, spot.at());
                    p.part.set(spot.at(), p.part.get::<L>(spot.at()) + sunk * gain);
                }
            }
        }
        for spot in blocks.within::<L>(1) {
            let (at, fill) = (spot.at(), p.part.get::<L>(spot.at()));
            let out = outflow::demand::<L>(p, at).draw(fill.over(p.volume.get(at)), fill);
            for (side, amount) in out.into_iter().enumerate() {
                p.part_out[side].set(at, amount);
                p.out[side].set(at, if nth == 0 { amount } else { p.out[side].get::<L>(at) + amount });
            }
        }
        let plane: &mut Floats = &mut parts[nth].fill;
        for spot in Blocks::ALL.within::<L>(0) {
            let is_liquid = Real::<L>::load_bytes(&hood.middle().cells.phase[spot.index()..]).eq(code::LIQUID);
            put(plane, spot.index(), None, part_in::<L>(hood.middle(), id, spot.index()).keep(is_liquid));
        }
        for spot in blocks.within::<L>(0) {
            let (at, index) = (spot.at(), spot.index());
            let (leaving, entering) = traffic::<L>(&p.part_out, at);
            let (fill, free) = (p.part.get::<L>(at) - total(leaving) + total(entering), p.solid.get::<L>(at).eq(0.0));
            put(plane, index, Some(free), fill);
            let largest = if nth == 0 { Real::splat(-1.0) } else { p.largest.get::<L>(at) };
            put_bytes(
                &mut cells.material,
                index,
                Some(free & fill.gt(largest)),
                Real::splat(id.into()).keep(fill.gt(0.0)),
            );
            p.largest.set(at, largest.max(fill));
        }
    }
}

/// The dense liquid that the cell gains as equal volumes of two liquids trade places through its faces.
#[inline(always)]
fn settling<L: Lanes>(p: &Planes, liquids: [&Plane; 2], rate: f32, at: At) -> Real<L> {
    let [left, _, above, _] = neighbours(at);
    (trade::<L>(p, liquids, rate, left, 0) - trade::<L>(p, liquids, rate, at, 0))
        + (trade::<L>(p, liquids, rate, above, 1) - trade::<L>(p, liquids, rate, at, 1))
}

/// The dense liquid that crosses the face ahead, downhill.
#[inline(always)]
fn trade<L: Lanes>(p: &Planes, [dense, light]: [&Plane; 2], rate: f32, at: At, axis: usize) -> Real<L> {
    let next = at.ahead(axis);
    let pull = p.gravity.get::<L>(at) + p.gravity.get(next);
    let downhill = pull.0[axis].gt(0.0);
    let misplaced = downhill.select(dense.get::<L>(at) * light.get(next), dense.get::<L>(next) * light.get(at));
    let larger = p.volume.get::<L>(at).max(p.volume.get(next));
    let amount = quantise(misplaced.over(larger) * pull.0[axis].abs().over(pull.major()) * rate);
    downhill.select(amount, -amount)
}
