//! Gases drift by their density and with the wind, spread, trade heat with matter, and fade.
//!
//! The wind is stirred by the matter and the bodies that move in it, and exists only in the rows near gas.

use glam::Vec2;

use super::surroundings::{BESIDE, OWN, Rows, Surroundings, WIDE, along, edge, rows_within, sides};
use super::{BEAT, MOST_GAS, Outcome, Planes, Tempo};
use crate::cell::{Field, HEAT, Haze, Nature, QUANTUM, SIDE, load_pair, quantise};
use crate::gravity::Down;
use crate::lanes::{Lanes, Mask, Pair, Real};
use crate::material::{Material, MaterialSet};
use crate::window::{At, HALO, MARGIN, STRIDE, Spot, total};

// All rates are for a beat. The first and four times the second must leave a fifth of a cell's gas where it is.
const TOP_SPEED: f32 = 0.55;
const SPREAD: f32 = 0.06;
/// The share of a difference of temperature that passes between gas and each cell of matter that it touches.
pub(super) const EXCHANGE: f32 = 0.04;
/// Gas cools so many times as fast as a side of matter.
const THINNESS: f32 = 20.0;
/// The drift of a gas of no weight.
const LIFT: f32 = 0.6;
/// What the wind shares with each neighbour, and what it loses.
const VISCOSITY: f32 = 0.18;
const DRAG: f32 = 0.015;
/// Gas that is denser than this flows sideways, as it must under a ceiling, and how strongly.
const CROWDED: f32 = 0.35;
const ELBOWING: f32 = 0.1;
/// The speed of the eddies in a gas that fades. One that lasts has none, so that it can come to rest.
const EDDIES: f32 = 0.13;
/// A thinner share of a gas that fades is gone at once.
const TRACE: f32 = 1.0 / 512.0;
/// A share is at rest if it changes by less than this part of itself, held to this range.
const RESTING_SHARE: (f32, [f32; 2]) = (0.02, [32.0 * QUANTUM, 2e-4]);
/// The same for a share times its temperature.
const RESTING_HEAT: f32 = 2e-3;
/// Gas calls on a still chunk that has so much more or less.
const STEP_AT_EDGE: f32 = 0.02;

/// Some rows of the window.
#[derive(Clone, Copy)]
struct Band(u128);

impl Band {
    #[inline(always)]
    fn grown(self) -> Self {
        Self(self.0 | self.0 << 1 | self.0 >> 1)
    }

    #[inline(always)]
    fn within(self, reach: usize) -> impl Iterator<Item = usize> {
        rows_within(reach).filter(move |&y| self.0 >> y & 1 != 0)
    }
}

/// Fills `haze` with the chunk's gases after this beat.
#[inline(always)]
pub(super) fn step<L: Lanes>(
    p: &mut Planes,
    around: &Surroundings,
    is_fresh: bool,
    (rows, haze): (&mut Rows, &mut Haze),
    outcome: &mut Outcome,
) {
    let mut gases = MaterialSet::EMPTY;
    let quick = around.sites.iter().filter(|site| site.tempo == Tempo::Quick);
    quick.flat_map(|site| site.haze.gases()).for_each(|(id, _)| gases.insert(id));
    let band = gather::<L>(p, around, gases, rows).grown();
    if band.within(0).next().is_none() {
        return;
    }
    let ups: [Vec2; 9] = std::array::from_fn(|nth| {
        let centre = [nth % 3, nth / 3].map(|along| (along * SIDE) as f32 - 0.5 * SIDE as f32);
        let (corner, [x, y]) = (Vec2::from(centre), around.origin);
        -around.laws.gravity.at(corner + Vec2::new(x as f32, y as f32)).normalize_or_zero()
    });
    survey::<L>(p, around, band.grown());
    blow::<L>(p, around, band, ups[4], haze);
    let mut is_astir = false;
    for id in gases.iter() {
        let material = &around.laws.materials[usize::from(id)];
        p.share.gather(around.moving(Field::gas(id)), 1);
        release::<L>(p, around, band.grown(), material, &ups);
        is_astir |= receive::<L>(p, band, (id, material), haze, outcome);
    }
    is_astir |= mix::<L>(p, around, band, haze);
    if is_astir {
        outcome.tempo = Tempo::Quick;
    }
    for side in (0..4).filter(|&side| (is_astir || is_fresh) && around.sites[BESIDE[side]].tempo != Tempo::Quick) {
        let other = &around.sites[BESIDE[side]];
        let calls = |spot: Spot| {
            let (own, index) = (p.new_total.0[spot.at().0], sides(spot)[side].index());
            let own = if band.0 >> spot.y & 1 != 0 { own } else { 0.0 };
            let would_cross = (is_astir && own > 0.0) || (own - other.haze.total(index)).abs() > STEP_AT_EDGE;
            would_cross && !other.cells.phase_at(index).is_fixed()
        };
        if edge(side).any(calls) {
            outcome.spills[side] = Tempo::Quick;
        }
    }
}

/// Sums the gases, and returns the rows that have any.
#[inline(always)]
fn gather<L: Lanes>(p: &mut Planes, around: &Surroundings, gases: MaterialSet, rows: &mut Rows) -> Band {
    for (nth, id) in gases.iter().enumerate() {
        if nth == 0 {
            p.total.gather(around.moving(Field::gas(id)), 1);
            continue;
        }
        p.share.gather(around.moving(Field::gas(id)), 1);
        for y in rows_within(1) {
            along!(spot in WIDE, y => {
                let sum = p.total.get::<L>(spot.at()) + p.share.get(spot.at());
                p.total.set(spot.at(), sum);
            });
        }
    }
    for nth in 0..2 {
        p.airborne[nth].gather(around.moving(Field::AIRBORNE[nth]), 1);
        p.wind.0[nth].gather(around.moving(Field::WIND[nth]), 1);
    }
    let (mut band, columns) = (0, ((1 << (SIDE + 2)) - 1) << (MARGIN - 1));
    for y in rows_within(1) {
        along!(spot in WIDE, y => {
            let total = p.total.get::<L>(spot.at());
            let is_hot = total.gt(super::fire::THINNEST_FLAME) & p.airborne[HEAT].get::<L>(spot.at()).ge(around.rules.ignition);
            rows.gassy[y] |= u128::from(total.gt(0.0).bits()) << spot.x;
            rows.hot[y] |= u128::from(is_hot.bits()) << spot.x;
        });
        band |= u128::from(rows.gassy[y] & columns != 0) << y;
    }
    Band(band)
}

/// Finds where gas may go, and what it touches.
#[inline(always)]
fn survey<L: Lanes>(p: &mut Planes, around: &Surroundings, band: Band) {
    for y in band.within(1) {
        along!(spot in WIDE, y => {
            let (site, index, at) = (around.site(spot), spot.index(), spot.at());
            let (fill, phases) = (p.capacity.get::<L>(at), site.cells.phases::<L>(index));
            let takes_part = fill.ge(0.0) & Mask::splat(site.tempo == Tempo::Quick);
            let level = site.cover.map_or(fill, |cover| fill + Real::load(&cover.share[index..]));
            let is_open = level.lt(0.5) & phases.is_open();
            p.open.set(at, (is_open & takes_part).one());
            p.porous.set(at, (!is_open & !phases.is_fixed() & takes_part).one());
            p.contact.set(at, fill.min(1.0).keep(takes_part));
            let temperature = p.temperature.get::<L>(at);
            p.first_temperature.set(at, temperature);
            for plane in [&mut p.new_total].into_iter().chain(&mut p.brought) {
                plane.set(at, Real::<L>::splat(0.0));
            }
        });
    }
}

/// Works out the next wind.
#[inline(always)]
fn blow<L: Lanes>(p: &Planes, around: &Surroundings, band: Band, up: Vec2, haze: &mut Haze) {
    let site = &around.sites[4];
    for axis in 0..2 {
        let (wind, plane, sideways) = (&p.wind.0[axis], haze.plane(Field::WIND[axis]), 1.0 - up[axis].abs());
        for y in band.within(0) {
            along!(spot in OWN, y => {
                let (at, index) = (spot.at(), spot.index());
                let (own, here) = (wind.get::<L>(at), p.total.get::<L>(at));
                let [behind, ahead] = [at.behind(axis), at.ahead(axis)];
                let behind = p.open.get::<L>(behind).gt(0.0).select(p.total.get::<L>(behind), here).max(CROWDED);
                let ahead = p.open.get::<L>(ahead).gt(0.0).select(p.total.get::<L>(ahead), here).max(CROWDED);
                let free = own * (1.0 - 4.0 * VISCOSITY - DRAG) + total(wind.sides::<L>(at)) * VISCOSITY
                    + (behind - ahead) * (ELBOWING * sideways);
                let fill = (p.capacity.get::<L>(at).abs() * 2.0).min(1.0);
                let mut new = free + (load_pair::<L>(&site.cells.velocity, index).0[axis] * BEAT as f32 - free) * fill;
                if let Some(cover) = site.cover {
                    let speed = Real::<L>::load(&cover.velocity[axis][index..]) * BEAT as f32;
                    new = new + (speed - new) * Real::load(&cover.share[index..]);
                }
                new.clamp(-2.0, 2.0).keep(new.abs().gt(1e-4)).store(&mut plane[index..]);
            });
        }
    }
}

/// From -1 to 1 and back, in `period`.
#[inline(always)]
fn zigzag(along: i64, period: i64) -> f32 {
    (4 * along.rem_euclid(period) - 2 * period).abs() as f32 / period as f32 - 1.0
}

/// The speed of the eddies across a row or a column. Two such shears make no gas denser, and stir it well.
#[inline(always)]
fn eddy(line: i32, beats: u64, axis: i64) -> f32 {
    let (line, time) = (8 * i64::from(line), (beats % (1 << 40)) as i64);
    EDDIES * (zigzag(line + time * (2 + axis), 152 + 32 * axis) + 0.7 * zigzag(line - time * 5, 88 - 16 * axis))
}

/// Works out what leaves each cell of one gas.
#[inline(always)]
fn release<L: Lanes>(p: &mut Planes, around: &Surroundings, band: Band, gas: &Material, ups: &[Vec2; 9]) {
    let air = around.laws.materials[0].density;
    let lightness = (air - gas.density) / (air + gas.density);
    let (lift, stirring) = (LIFT * lightness.abs().sqrt().copysign(lightness), f32::from(gas.lifetime > 0.0));
    let columns: [f32; STRIDE] =
        std::array::from_fn(|x| stirring * eddy(around.place(Spot::new(x, HALO))[0], around.beats, 1));
    let axes = ups.map(|up| Down::of(up).axis);
    for y in band.within(1) {
        let across = stirring * eddy(around.place(Spot::new(MARGIN, y))[1], around.beats, 0);
        along!(spot in WIDE, y => {
            let (at, nth) = (spot.at(), around.nth(spot));
            let share = p.share.get::<L>(at);
            if !share.gt(0.0).any() {
                p.out.iter_mut().for_each(#[inline(always)] |plane| plane.set(at, share));
                continue;
            }
            // In matter, every gas is a bubble.
            let is_free = p.open.get::<L>(at).gt(0.0);
            let drift = Pair::<L>::splat(ups[nth].into()) * is_free.select(lift, TOP_SPEED);
            let velocity = drift + p.wind.get(at) + Pair([Real::splat(across), Real::load(&columns[spot.x..])]).keep(is_free);
            let velocity = velocity * (TOP_SPEED / velocity.span().max(TOP_SPEED));
            for (side, other) in neighbours(at).into_iter().enumerate() {
                let speed = if side % 2 == 0 { -velocity.0[side / 2] } else { velocity.0[side / 2] };
                let driven = speed.max(0.0) * (1.0 - p.total.get::<L>(other)).max(0.0);
                let way = p.open.get::<L>(other) + p.porous.get::<L>(other).keep(!is_free);
                let fits = p.total.get::<L>(other).lt(MOST_GAS);
                let mut out = quantise(share * (driven + SPREAD));
                // Or rounding would leave a trace of it wherever it had been.
                if side / 2 == axes[nth] {
                    out = out + Real::splat(QUANTUM).keep(driven.gt(0.02) & out.eq(0.0) & share.gt(0.0));
                }
                p.out[side].set(at, (out * way).keep(fits));
            }
        });
    }
}

#[inline(always)]
fn neighbours(at: At) -> [At; 4] {
    [at.behind(0), at.ahead(0), at.behind(1), at.ahead(1)]
}

/// Moves one gas and lets it fade. Returns whether it is astir.
#[inline(always)]
fn receive<L: Lanes>(
    p: &mut Planes,
    band: Band,
    (id, gas): (u8, &Material),
    haze: &mut Haze,
    outcome: &mut Outcome,
) -> bool {
    let (plane, fades) = (haze.plane(Field::gas(id)), gas.lifetime > 0.0);
    let fading = if fades { (BEAT as f32 / gas.lifetime).min(1.0) } else { 0.0 };
    // What is bound to go must not be left hanging.
    let (part, [least, most]) = if fades || gas.cooled.is_some() { (0.0, [0.0; 2]) } else { RESTING_SHARE };
    let (mut faded, mut is_astir) = (0, Mask::<L>::splat(false));
    for y in band.within(0) {
        let mut lost = [0.0; SIDE];
        along!(spot in OWN, y => {
            let (at, [left, right, above, below]) = (spot.at(), neighbours(spot.at()));
            let entering: [Real<L>; 4] = [p.out[1].get(left), p.out[0].get(right), p.out[3].get(above), p.out[2].get(below)];
            let (before, arriving) = (p.share.get::<L>(at), total(entering));
            if !(before + arriving).gt(0.0).any() {
                continue;
            }
            let mut share = before - total([p.out[0].get(at), p.out[1].get(at), p.out[2].get(at), p.out[3].get(at)]) + arriving;
            let sum = p.new_total.get::<L>(at) + share;
            p.new_total.set(at, sum);
            for (carried, brought) in p.airborne.iter().zip(&mut p.brought) {
                let (own, [a, b, c, d]) = (carried.get::<L>(at), carried.sides::<L>(at));
                let gain = total([(a - own) * entering[0], (b - own) * entering[1], (c - own) * entering[2], (d - own) * entering[3]]);
                brought.set(at, brought.get::<L>(at) + gain);
            }
            if fades {
                let loss = share.lt(TRACE).select(share.min(TRACE / 8.0), quantise(share * fading) + QUANTUM).min(share);
                loss.store(&mut lost[spot.x - MARGIN..]);
                (share, is_astir) = (share - loss, is_astir | loss.gt(0.0));
            }
            is_astir = is_astir | (share - before).abs().gt((before * part).clamp(least, most));
            share.store(&mut plane[spot.index()..]);
        });
        faded += if fades { lost.iter().map(|loss| (loss * (1.0 / QUANTUM)) as i32).sum::<i32>() as u64 } else { 0 };
    }
    outcome.faded.push((id, faded));
    is_astir.any()
}

/// Works out what the gases carry now. Returns whether their temperature changes.
#[inline(always)]
fn mix<L: Lanes>(p: &Planes, around: &Surroundings, band: Band, haze: &mut Haze) -> bool {
    let kept = 1.0 - (around.laws.settings.cooling * THINNESS * BEAT as f32).min(1.0);
    let mut is_astir = Mask::<L>::splat(false);
    for nth in (0..2).filter(|&nth| nth == HEAT || around.moving(Field::AIRBORNE[nth]).iter().any(Option::is_some)) {
        let plane = haze.plane(Field::AIRBORNE[nth]);
        for y in band.within(0) {
            along!(spot in OWN, y => {
                let (at, amount) = (spot.at(), p.new_total.get::<L>(spot.at()));
                if !amount.gt(0.0).any() {
                    continue;
                }
                let own = p.airborne[nth].get::<L>(at);
                let mut new = own + p.brought[nth].get::<L>(at).over(amount);
                if nth == HEAT {
                    let (before, mut gain) = (p.total.get::<L>(at), Real::splat(0.0));
                    for other in [at, at.behind(0), at.ahead(0), at.behind(1), at.ahead(1)] {
                        gain = gain + (p.first_temperature.get::<L>(other) - own) * p.contact.get::<L>(other);
                    }
                    new = (new + (gain * before.min(1.0) * EXCHANGE).over(amount.max(before * 0.2))) * kept;
                    is_astir = is_astir | ((new - own).abs() * amount).gt(RESTING_HEAT);
                }
                new.flush().keep(amount.gt(0.0)).store(&mut plane[spot.index()..]);
            });
        }
    }
    is_astir.any()
}
