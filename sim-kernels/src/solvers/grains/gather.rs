//! Copies the surroundings of a chunk's particles into the scratch.

use super::Planes;
use super::ends::{AT_LIQUID, AT_WALL};
use super::sight::Sight;
use super::sliding::GROUND_SPEED;
use crate::Laws;
use crate::cell::stress::{COLUMN_HEIGHT, COLUMN_MASS};
use crate::cell::{Cells, Cover, Nature, Phase, Phases, contact, is_brimful, load_pair};
use crate::simd::{Mask, Pair, Real, Simd};
use crate::stencil::blocks::{Blocks, walk, walk_ahead};
use crate::stencil::gravity::Down;
use crate::stencil::window::{At, Neighbourhood, Source, Spot};

/// Copies in what `loose` blocks read, and returns the blocks of that with any pressure of impacts. `down` is the
/// way of gravity, unless that varies.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn gather<L: Simd>(
    p: &mut Planes,
    laws: Laws,
    hood: &Neighbourhood,
    loose: Blocks,
    sight: Sight,
    down: Option<Down>,
) -> Blocks {
    let close = loose.taller(sight.chain).wider();
    let mut borne = Blocks::NONE;
    let mut struck = Blocks::NONE;
    walk_ahead!(for spot in close, fetch::<L>(hood.source(spot).cells, spot.index()) => {
        struck.insert_if(spot, impact::<L>(p, hood.source(spot), spot));
        borne.insert_if(spot, detail::<L>(p, laws, hood.source(spot), spot, down));
    });
    // Only a particle with support looks down a slope.
    let standing = if down.is_some() { loose & borne.taller(2).wider() } else { loose };
    walk!(for spot in sight.seen(standing) - close => {
        let source = hood.source(spot);
        let index = spot.index();
        ground::<L>(p, spot.at(), &outline::<L>(laws, source, index), down);
    });
    let felt = loose.taller(sight.impact).wider();
    walk!(for spot in felt - close => struck.insert_if(spot, impact::<L>(p, hood.source(spot), spot)));
    if struck.any() {
        walk!(for spot in felt => {
            let ids = &hood.source(spot).cells.material[spot.index()..];
            p.diffusion.set(spot.at(), Real::<L>::look_up(&laws.tables.diffusion, ids));
        });
    }
    struck
}

#[inline(always)]
pub(super) fn fetch<L: Simd>(cells: &Cells, index: usize) {
    for plane in [
        &cells.fill,
        &cells.particles().impact,
        &cells.com[0],
        &cells.com[1],
        &cells.velocity[0],
        &cells.velocity[1],
        &cells.stress[0],
        &cells.stress[1],
    ] {
        L::prefetch(&plane[index]);
    }
    for plane in
        [&cells.phase, &cells.material, &cells.particles().contact, &cells.particles().ends, &cells.particles().ambient]
    {
        L::prefetch(&plane[index]);
    }
}

/// Returns whether there is any.
#[inline(always)]
fn impact<L: Simd>(p: &mut Planes, source: &Source, spot: Spot) -> bool {
    let cells = source.cells;
    let index = spot.index();
    let impact = Real::<L>::load(&cells.particles().impact[index..]).keep(cells.phases::<L>(index).is_particle());
    p.impact.set(spot.at(), impact);
    impact.gt(0.0).any()
}

/// The share of each lane that is under a body, and where that body takes the place of air or liquid.
#[inline(always)]
fn bodies<L: Simd>(source: &Source, index: usize) -> (Real<L>, Mask<L>) {
    let Some(cover) = source.cover else { return (Real::splat(0.0), Mask::splat(false)) };
    let share = Real::<L>::load(&cover.share[index..]);
    (share, share.ge(Cover::BEARING) & source.cells.phases::<L>(index).is_open())
}

/// Enough to tell whether a cell is ground.
struct Outline<L> {
    phase: Phases<L>,
    contact: Real<L>,
    velocity: Pair<L>,
    density: Real<L>,
}

#[inline(always)]
fn outline<L: Simd>(laws: Laws, source: &Source, index: usize) -> Outline<L> {
    let cells = source.cells;
    let body = bodies::<L>(source, index).1;
    let phase = cells.phases::<L>(index);
    let mut velocity = load_pair(&cells.velocity, index);
    if let Some(cover) = source.cover {
        velocity = Pair::select(body, load_pair(&cover.velocity, index), velocity);
    }
    let full_support = f32::from(contact::FULL_SUPPORT * contact::SUPPORT);
    let byte = Real::<L>::load_bytes(&cells.particles().contact[index..]);
    let borne = (byte - contact::queue_in(byte)).keep(phase.is_particle());
    Outline {
        phase: phase.replaced(body, Phase::Fixed),
        contact: phase.is_fixed().select(f32::from(contact::ON_GROUND), body.select(full_support, borne)),
        velocity,
        density: Real::look_up(&laws.tables.density, &cells.material[index..]),
    }
}

#[inline(always)]
fn ground<L: Simd>(p: &mut Planes, at: At, cell: &Outline<L>, down: Option<Down>) {
    let bears = cell.phase.bears().select(f32::MAX, cell.density.keep(cell.phase.is_particle_liquid()));
    for way in down.map_or(0..4, |down| down.index()..down.index() + 1) {
        let stays = cell.contact.gt(0.0) | Down::from_code(way).split(cell.velocity).1.lt(GROUND_SPEED);
        p.ground[way].set(at, bears.keep(stays));
    }
}

/// All that a particle reads of the cells next to it. Returns whether any has support.
#[inline(always)]
fn detail<L: Simd>(p: &mut Planes, laws: Laws, source: &Source, spot: Spot, down: Option<Down>) -> bool {
    let at = spot.at();
    let index = spot.index();
    let cells = source.cells;
    let phase = cells.phases::<L>(index);
    let (cover, body) = bodies::<L>(source, index);
    let outline = outline::<L>(laws, source, index);
    ground(p, at, &outline, down);
    p.phase.set(at, outline.phase.0);
    p.contact.set(at, outline.contact);
    p.velocity.set(at, outline.velocity);
    p.density.set(at, outline.density);
    let particle = phase.is_particle();
    let ids = &cells.material[index..];
    let fill = Real::<L>::load(&cells.fill[index..]);
    // How far liquid is squeezed is nothing to a particle.
    let id = Real::load_bytes(ids);
    let fill = (phase.flows() & is_brimful(fill)).select(1.0, fill);
    p.fill.set(at, body.select(1.0, fill));
    p.material.set(at, id.keep(!body));
    p.com.set(at, load_pair::<L>(&cells.com, index));
    p.column_mass.set(at, Real::<L>::load(&cells.stress[COLUMN_MASS][index..]).keep(particle));
    p.column_height.set(at, Real::<L>::load(&cells.stress[COLUMN_HEIGHT][index..]).keep(particle));
    p.grip.set(at, Real::<L>::look_up(&laws.tables.grip, ids) * fill);

    let liquid = phase.is_liquid() & (fill + cover).gt(0.5) & !body;
    let chained = Real::<L>::load_bytes(&cells.particles().ends[index..]).keep(particle);
    let ends = liquid.select(f32::from(AT_LIQUID), (phase.is_fixed() | body).select(f32::from(AT_WALL), chained));
    ends.store_bytes(&mut p.ends.0[at.0..]);
    liquid
        .select(id, Real::load_bytes(&cells.particles().ambient[index..]).keep(particle))
        .store_bytes(&mut p.ambient.0[at.0..]);
    outline.contact.gt(0.0).any()
}
