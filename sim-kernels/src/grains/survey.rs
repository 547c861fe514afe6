//! Copies the surroundings of a chunk's particles into the scratch.

use super::Planes;
use super::ends::{AT_LIQUID, AT_WALL};
use super::sliding::DEEPEST_DROP;
use crate::Laws;
use crate::blocks::{Blocks, walk};
use crate::cell::stress::{COLUMN_HEIGHT, COLUMN_MASS};
use crate::cell::{Cover, Nature, Phase, contact, load_pair};
use crate::lanes::{Lanes, Pair, Real};
use crate::liquid::is_brimful;
use crate::window::{Neighbourhood, Source, Spot};

/// Returns whether there is any pressure of impacts in `blocks`.
#[inline(always)]
pub(super) fn gather<L: Lanes>(p: &mut Planes, laws: Laws, hood: &Neighbourhood, blocks: &Blocks) -> bool {
    let mut stirred = false;
    walk!(for (spot, source) in blocks.within(DEEPEST_DROP), hood => stirred |= gather_block::<L>(p, laws, source, spot));
    stirred
}

#[inline(always)]
fn gather_block<L: Lanes>(p: &mut Planes, laws: Laws, source: &Source, spot: Spot) -> bool {
    let (at, index) = (spot.at(), spot.index());
    let cells = source.cells;
    let (cover, cover_velocity) = match source.cover {
        Some(cover) => (Real::<L>::load(&cover.share[index..]), load_pair(&cover.velocity, index)),
        None => (Real::splat(0.0), Pair::splat([0.0; 2])),
    };
    let own_phase = cells.phases::<L>(index);
    let (particle, wall) = (own_phase.is_particle(), own_phase.is_fixed());
    let body = cover.ge(Cover::BEARING) & own_phase.is_open();
    let (id, fill) = (Real::load_bytes(&cells.material[index..]), Real::<L>::load(&cells.fill[index..]));
    // How far liquid is squeezed is nothing to a particle.
    let fill = (own_phase.flows() & is_brimful(fill)).select(1.0, fill);
    p.fill.set(at, body.select(1.0, fill));
    let impact = Real::<L>::load(&cells.impact[index..]).keep(particle);
    p.phase.set(at, own_phase.replaced(body, Phase::Fixed).0);
    p.column_height.set(at, Real::<L>::load(&cells.stress[COLUMN_HEIGHT][index..]).keep(particle));

    let ids = &cells.material[index..index + L::WIDTH];
    if id.eq(f32::from(ids[0])).all() {
        let material = &laws.materials[ids[0] as usize];
        p.density.set(at, Real::<L>::splat(material.density));
        p.elasticity.set(at, Real::<L>::splat(material.elasticity));
        p.diffusion.set(at, Real::<L>::splat(material.pressure_diffusion).keep(particle));
        p.grip.set(at, Real::<L>::splat(material.adhesion.sqrt()) * fill);
    } else {
        for (lane, &id) in ids.iter().enumerate() {
            let (material, to) = (&laws.materials[id as usize], at.0 + lane);
            (p.density.0[to], p.elasticity.0[to]) = (material.density, material.elasticity);
            p.diffusion.0[to] = if material.phase.is_particle() { material.pressure_diffusion } else { 0.0 };
            p.grip.0[to] = material.adhesion.sqrt();
        }
        p.grip.set(at, p.grip.get::<L>(at) * fill);
    }
    let full_support = f32::from(contact::FULL_SUPPORT * contact::SUPPORT);
    let borne = ((Real::<L>::load_bytes(&cells.contact[index..]) * 0.25).floor() * 4.0).keep(particle);
    p.contact.set(at, wall.select(f32::from(contact::ON_GROUND), body.select(full_support, borne)));
    p.material.set(at, id.keep(!body));
    p.com.set(at, load_pair::<L>(&cells.com, index));
    p.velocity.set(at, Pair::select(body, cover_velocity, load_pair(&cells.velocity, index)));
    p.column_mass.set(at, Real::<L>::load(&cells.stress[COLUMN_MASS][index..]).keep(particle));
    p.impact.set(at, impact);

    let liquid = own_phase.is_liquid() & (fill + cover).gt(0.5) & !body;
    let chained = Real::<L>::load_bytes(&cells.ends[index..]).keep(particle);
    let ends = liquid.select(f32::from(AT_LIQUID), (wall | body).select(f32::from(AT_WALL), chained));
    ends.store_bytes(&mut p.ends.0[at.0..]);
    liquid.select(id, Real::load_bytes(&cells.ambient[index..]).keep(particle)).store_bytes(&mut p.ambient.0[at.0..]);
    impact.gt(0.0).any()
}
