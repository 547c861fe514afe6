//! Relaxes the heads towards those at which each cell gets what it lacks, and finds the fluxes that they drive.

use super::gather::SLACK;
use super::{Face, MOST_HEAD, Planes, REACH, SWEEPS};
use crate::cell::{QUANTUM, quantise};
use crate::simd::{Real, Simd};
use crate::stencil::blocks::{Blocks, walk};
use crate::stencil::window::{At, total};

/// The share of a head's last change that a sweep repeats.
const MOMENTUM: f32 = 0.9;

/// Darcy's law on the face ahead, with the mobility of the cell that the liquid leaves.
#[inline(always)]
fn flow<L: Simd>(p: &mut Planes, at: At, axis: usize, uniform: Option<[f32; 2]>) {
    let fall = if let Some(fall) = uniform { Real::splat(fall[axis]) } else { p.fall.0[axis].get::<L>(at) };
    let drive = fall + (p.head.get::<L>(at) - p.head.get(at.ahead(axis)));
    let mobility = drive.gt(0.0).select(p.mobility.get::<L>(at), p.mobility.get::<L>(at.ahead(axis)));
    p.flux.0[axis].set(at, drive * (p.passage.0[axis].get::<L>(at) * mobility));
}

/// The same on a contact. Its cell's source follows.
#[inline(always)]
fn flow_in(p: &mut Planes, face: &mut Face) {
    let drive = face.contact.head - p.head.0[face.at.0];
    let flux = (drive * face.conductances[usize::from(drive < 0.0)]).min(face.contact.supply);
    p.source.0[face.at.0] += flux - face.flux;
    face.flux = flux;
}

/// What comes in through each face: left, right, top and bottom.
#[inline(always)]
pub(super) fn inward<L: Simd>(p: &Planes, at: At) -> [Real<L>; 4] {
    let [across, down] = &p.flux.0;
    [across.get(at.behind(0)), -across.get::<L>(at), down.get(at.behind(1)), -down.get::<L>(at)]
}

/// Each sweep needs one cell of halo less.
#[inline(always)]
pub(super) fn relax<L: Simd>(p: &mut Planes, faces: &mut [Face], active: &Blocks, uniform: Option<[f32; 2]>) {
    for sweep in 0..=SWEEPS {
        faces.iter_mut().for_each(|face| flow_in(p, face));
        let flowing = active.within(REACH - sweep);
        let moving = if sweep < SWEEPS { active.within(REACH - sweep - 1) } else { Blocks::NONE };
        // The heads follow a row behind the fluxes, which are then still in the nearest cache.
        for y in flowing.rows().chain(flowing.rows().last().map(|y| y + 1)) {
            walk!(for spot along flowing.0.get(y).copied().unwrap_or_default(), y => {
                flow::<L>(p, spot.at(), 0, uniform);
                flow::<L>(p, spot.at(), 1, uniform);
            });
            let behind = y.saturating_sub(1);
            walk!(for spot along moving.0[behind], behind => move_head::<L>(p, spot.at()));
        }
    }
}

#[inline(always)]
fn move_head<L: Simd>(p: &mut Planes, at: At) {
    let before = p.head.get::<L>(at);
    let surplus = total(inward::<L>(p, at)) + p.source.get(at);
    // A head that has overshot loses its momentum (O'Donoghue and Candès, 2015). Else a thin bed would ring for ever.
    let change = p.change.get::<L>(at);
    let step = change.keep((change * surplus).ge(0.0)) * MOMENTUM + surplus * p.gain.get::<L>(at);
    let head = (before + step).clamp(0.0, MOST_HEAD).flush();
    p.head.set(at, head);
    p.change.set(at, head - before);
}

/// All that comes into a cell, and all that goes out.
#[inline(always)]
pub(super) fn traffic<L: Simd>(p: &Planes, at: At) -> [Real<L>; 2] {
    let [left, right, above, below] = inward::<L>(p, at);
    [
        total([left.max(0.0), right.max(0.0), above.max(0.0), below.max(0.0)]) + p.contacts[0].get::<L>(at),
        p.contacts[1].get::<L>(at) - total([left.min(0.0), right.min(0.0), above.min(0.0), below.min(0.0)]),
    ]
}

/// The sums are zero between jobs, so that only cells with contacts need be written.
pub(super) fn clear_contacts(p: &mut Planes, faces: &[Face]) {
    faces.iter().for_each(|face| p.contacts.iter_mut().for_each(|sums| sums.0[face.at.0] = 0.0));
}

fn sum_contacts(p: &mut Planes, faces: &[Face]) {
    clear_contacts(p, faces);
    faces.iter().for_each(|face| p.contacts[usize::from(face.flux < 0.0)].0[face.at.0] += face.flux.abs());
}

/// No cell gives what it retains, and one that is too full takes no more than it gives.
#[inline(always)]
pub(super) fn limit<L: Simd>(p: &mut Planes, faces: &mut [Face], active: &Blocks) {
    sum_contacts(p, faces);
    let mut short = Blocks::NONE;
    walk!(for spot across active.within(2) => {
        let leaving = traffic::<L>(p, spot.at())[1];
        let share = p.spare.get::<L>(spot.at()).over(leaving).min(1.0);
        p.share.set(spot.at(), share);
        short.insert_if(spot, (share.lt(1.0) & leaving.gt(0.0)).any());
    });
    walk!(for spot across short.grown() & active.within(2) => {
        let at = spot.at();
        for axis in 0..2 {
            let flux = p.flux.0[axis].get::<L>(at);
            p.flux.0[axis].set(at, flux * flux.gt(0.0).select(p.share.get::<L>(at), p.share.get::<L>(at.ahead(axis))));
        }
    });
    faces.iter_mut().filter(|face| face.flux < 0.0).for_each(|face| face.flux *= p.share.0[face.at.0]);

    sum_contacts(p, faces);
    walk!(for spot across active.within(1) => {
        let at = spot.at();
        let [entering, leaving] = traffic::<L>(p, at);
        let room = p.pores.get::<L>(at) * SLACK - p.water.get::<L>(at) + leaving;
        p.share.set(at, room.over(entering).clamp(0.0, 1.0));
    });
    walk!(for spot across active.within(1) => {
        let at = spot.at();
        for axis in 0..2 {
            let flux = p.flux.0[axis].get::<L>(at);
            let forward = quantise((flux * p.share.get::<L>(at.ahead(axis))).max(0.0));
            p.flux.0[axis].set(at, forward - quantise((-flux * p.share.get::<L>(at)).max(0.0)));
        }
    });
    for face in faces.iter_mut() {
        let flux = if face.flux > 0.0 { face.flux * p.share.0[face.at.0] } else { face.flux };
        face.flux = (flux * (1.0 / QUANTUM)) as i32 as f32 * QUANTUM;
    }
    sum_contacts(p, faces);
}
