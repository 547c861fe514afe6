//! Upwind advection and diffusion of gases. They drift by density and with the wind and the draught, trade heat with matter, and fade.

use std::array::from_fn;

use glam::Vec2;

use super::draught::{CROWDED, GasFlow, blow, eddies};
use super::fire::THINNEST_FLAME;
use super::surroundings::{BESIDE, Surroundings, Survey, edge, has, load, sides};
use super::{MOST_GAS, Outcome, Planes, TICK, TickRate};
use crate::cell::material::{Material, MaterialSet};
use crate::cell::{CHANNELS, Cover, Field, GasPlanes, HEAT, Nature, QUANTUM, SIDE, quantise};
use crate::simd::{BLOCK, Mask, Pair, Real, Simd};
use crate::stencil::blocks::{Blocks, rows_within, walk};
use crate::stencil::gravity::Down;
use crate::stencil::window::{At, MARGIN, Plane, ROW_PITCH, ROWS, Spot, total, traffic};

// All rates are for a tick. The first and four times the second must leave a fifth of a cell's gas where it is.
const TOP_SPEED: f32 = 0.55;
const SPREAD: f32 = 0.06;
/// The share of a difference of temperature that passes between gas and each cell of matter that it touches.
pub(super) const EXCHANGE: f32 = 0.04;
/// Gas cools so many times as fast as a side of matter.
const THINNESS: f32 = 20.0;
/// The drift of a gas of no weight.
const LIFT: f32 = 0.6;
/// A thinner share of a gas that fades can hardly be seen, and loses the second figure in a tick.
const TRACE: [f32; 2] = [1.0 / 128.0, 1.0 / 8192.0];
/// In open air, gas that is so near to the ambient temperature takes it on.
const LUKEWARM: f32 = 3.0;
/// A share is at rest if it changes by less than this part of itself, held to this range.
const RESTING_SHARE: (f32, [f32; 2]) = (0.02, [32.0 * QUANTUM, 2e-4]);
/// Gas is at rest while its share times its temperature changes by less in a tick.
const RESTING_HEAT: f32 = 2e-3;
/// Gas calls on a still chunk that has so much more or less.
const STEP_AT_EDGE: f32 = 0.02;

/// One gas before the tick, and the blocks in which it is.
pub(super) struct Cloud {
    id: u8,
    share: Plane,
    blocks: Blocks,
}

/// Reads the gases that move, and returns how many there are.
#[inline(always)]
pub(super) fn gather<L: Simd>(
    p: &mut Planes,
    clouds: &mut Vec<Cloud>,
    around: &Surroundings,
    survey: &mut Survey,
) -> usize {
    let mut gases = MaterialSet::EMPTY;
    let quick = around
        .sites
        .iter()
        .filter(|site| site.tick_rate == TickRate::Quick && around.sites[4].tick_rate == TickRate::Quick);
    quick.flat_map(|site| site.gas_planes.gases()).for_each(|(id, _)| gases.insert(id));
    clouds.resize_with(clouds.len().max(gases.count()), || Cloud {
        id: 0,
        share: bytemuck::zeroed(),
        blocks: Blocks::NONE,
    });
    for (nth, (id, cloud)) in gases.iter().zip(clouds).enumerate() {
        cloud.share.gather(around.moving(Field::gas(id)), 1);
        let heat_capacity = around.laws.materials[usize::from(id)].heat_capacity;
        let mut blocks = Blocks::NONE;
        for y in rows_within(1) {
            let (mut own, mut thick) = (0, 0);
            // A loop of a known length, with its bits in registers.
            for x in (MARGIN - BLOCK..MARGIN + SIDE + BLOCK).step_by(L::WIDTH) {
                let at = Spot::new(x, y).at();
                let share = cloud.share.get::<L>(at);
                let total = if nth == 0 { share } else { p.total.get::<L>(at) + share };
                p.total.set(at, total);
                let capacity = share * heat_capacity;
                p.gas_capacity.set(at, if nth == 0 { capacity } else { p.gas_capacity.get::<L>(at) + capacity });
                own |= u16::from(share.gt(0.0).any()) << (x / BLOCK);
                thick |= u16::from(total.gt(CROWDED).any()) << (x / BLOCK);
            }
            (blocks.0[y], survey.crowded.0[y]) = (own, thick);
        }
        cloud.id = id;
        cloud.blocks = blocks;
        survey.gassy = survey.gassy | blocks;
    }
    if survey.gassy.any() {
        p.in_gas[HEAT].gather_rows(around.moving(Field::IN_GAS[HEAT]), survey.rows_near_gas());
        let near_fuel = match (around.rules.has_gas_fuel, around.rules.fuels.count()) {
            (true, _) => survey.gassy,
            (false, 0) => Blocks::NONE,
            _ => survey.gassy & survey.matter.grown(),
        };
        walk!(for spot across near_fuel => {
            let is_thick = p.total.get::<L>(spot.at()).gt(THINNEST_FLAME);
            survey.hot.insert(spot, is_thick & p.in_gas[HEAT].get::<L>(spot.at()).ge(around.rules.ignition));
        });
    }
    gases.count()
}

/// Fills `gas_planes` with the chunk's gases after this tick.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn step<L: Simd>(
    (p, clouds): (&mut Planes, &[Cloud]),
    (around, survey): (&Surroundings, &Survey),
    is_fresh: bool,
    gas_planes: &mut GasPlanes,
    outcome: &mut Outcome,
) {
    let up = |nth: usize| {
        let centre = [nth % 3, nth / 3].map(|along| (along * SIDE) as f32 - 0.5 * SIDE as f32);
        let up = -around.laws.gravity.at(Vec2::from(centre) + Vec2::from(around.origin.map(|along| along as f32)));
        (up.normalize_or_zero(), Down::of(up).axis)
    };
    let any_has = |field: Field| around.moving(field).iter().any(Option::is_some);
    let (zone, shore) = (survey.gassy.grown().within(0), survey.general.grown());
    let gas_flow = &GasFlow {
        zone,
        shore,
        ups: from_fn(up),
        is_up_uniform: around.laws.gravity.attractors.is_empty(),
        has_draught: Field::DRAUGHT.into_iter().any(any_has),
        has_channel: from_fn(|nth| (nth == HEAT && (zone & shore).any()) || any_has(Field::IN_GAS[nth])),
    };
    if !gas_flow.zone.any() {
        return;
    }
    for nth in (0..CHANNELS.len()).filter(|&nth| nth != HEAT && gas_flow.has_channel[nth]) {
        p.in_gas[nth].gather_rows(around.moving(Field::IN_GAS[nth]), survey.rows_near_gas());
    }
    find_ways::<L>(p, around, survey);
    blow::<L>(p, around, survey, gas_flow, gas_planes);
    let mut is_changing = false;
    let zero = Real::<L>::splat(0.0);
    walk!(for spot across gas_flow.zone => {
        p.new_capacity.set(spot.at(), zero);
        for nth in 0..CHANNELS.len() {
            if gas_flow.has_channel[nth] {
                p.brought[nth].set(spot.at(), zero);
            }
        }
    });
    for cloud in clouds.iter().filter(|cloud| cloud.blocks.grown().within(0).any()) {
        release::<L>(p, around, gas_flow, cloud);
        is_changing |=
            receive::<L>(p, &around.laws.materials[usize::from(cloud.id)], gas_flow, cloud, (gas_planes, outcome));
    }
    is_changing |= mix::<L>(p, around, gas_flow, gas_planes);
    if is_changing {
        outcome.tick_rate = TickRate::Quick;
    }
    for side in
        (0..4).filter(|&side| (is_changing || is_fresh) && around.sites[BESIDE[side]].tick_rate != TickRate::Quick)
    {
        let other = &around.sites[BESIDE[side]];
        let calls = |spot: Spot| {
            let own = gas_planes.total(spot.index());
            let index = sides(spot)[side].index();
            let beyond = other.gas_planes.total(sides(spot)[side].index());
            let would_cross = (is_changing && own > 2.0 * beyond) || (own - beyond).abs() > STEP_AT_EDGE;
            would_cross && !other.cells.phase_at(index).is_fixed()
        };
        if edge(side).any(calls) {
            outcome.spills[side] = TickRate::Quick;
        }
    }
}

/// Finds where gas may go, and what it touches.
#[inline(always)]
fn find_ways<L: Simd>(p: &mut Planes, around: &Surroundings, survey: &Survey) {
    let near = survey.gassy.grown().grown().within(1);
    let zero = Real::<L>::splat(0.0);
    walk!(for spot in (near & survey.general.grown().grown()) - survey.general => {
        p.open.set(spot.at(), Real::<L>::splat(1.0));
        p.porous.set(spot.at(), zero);
        p.contact.set(spot.at(), zero);
    });
    walk!(for spot across near & survey.general => {
        let site = around.site(spot);
        let index = spot.index();
        let at = spot.at();
        let fill = p.fill.get::<L>(at);
        let phases = site.cells.phases::<L>(index);
        let takes_part = fill.ge(0.0) & Mask::splat(site.tick_rate == TickRate::Quick);
        let cover = load::<L>(site.cover.map(|cover| &cover.share), index);
        let is_open = (fill + cover).lt(0.5) & phases.is_open();
        p.open.set(at, (is_open & takes_part).one());
        p.porous.set(at, (!is_open & !phases.is_fixed() & cover.lt(Cover::FIRM) & takes_part).one());
        p.contact.set(at, p.capacity.get::<L>(at).min(1.0).keep(takes_part));
    });
}

/// Works out what leaves each cell of one gas.
#[inline(always)]
fn release<L: Simd>(p: &mut Planes, around: &Surroundings, gas_flow: &GasFlow, cloud: &Cloud) {
    let gas = &around.laws.materials[usize::from(cloud.id)];
    let air = around.laws.materials[0].density;
    let lightness = (air - gas.density) / (air + gas.density);
    let lift = LIFT * lightness.abs().sqrt().copysign(lightness);
    let (rows, columns) = if gas.lifetime > 0.0 { eddies(around) } else { ([0.0; ROWS], [0.0; ROW_PITCH + BLOCK]) };
    walk!(for spot in (cloud.blocks.grown().grown() - cloud.blocks).within(1) => {
        for plane in &mut p.out {
            plane.set(spot.at(), Real::<L>::splat(0.0));
        }
    });
    let eddies = (&rows, &columns);
    walk!(for spot across cloud.blocks - gas_flow.shore => leave::<L, true>(p, (around, gas_flow), cloud, spot, (lift, eddies)));
    walk!(for spot in cloud.blocks & gas_flow.shore => leave::<L, false>(p, (around, gas_flow), cloud, spot, (lift, eddies)));
}

/// The `OPEN` instance is for blocks with nothing but air around, and gives the same bits there.
#[inline(always)]
fn leave<L: Simd, const OPEN: bool>(
    p: &mut Planes,
    (around, gas_flow): (&Surroundings, &GasFlow),
    cloud: &Cloud,
    spot: Spot,
    (lift, (rows, columns)): (f32, (&[f32; ROWS], &[f32; ROW_PITCH + BLOCK])),
) {
    let at = spot.at();
    let (up, axis) = gas_flow.ups[if gas_flow.is_up_uniform { 4 } else { around.nth(spot) }];
    let share = cloud.share.get::<L>(at);
    let is_free = if OPEN { Mask::splat(true) } else { p.open.get::<L>(at).gt(0.0) };
    let eddy = Pair([Real::splat(rows[spot.y]), Real::<L>::load(&columns[spot.x..])]);
    // In matter, every gas is a bubble.
    let mut velocity = Pair::<L>::splat(up.into()) * is_free.select(lift, TOP_SPEED) + eddy.keep(is_free);
    if gas_flow.has_draught {
        velocity = velocity + p.draught.get(at);
    }
    if let Some(breeze) = around.site(spot).breeze {
        velocity = velocity + (breeze.lanes::<L>(spot.index()) * TICK as f32).keep(is_free);
    }
    let velocity = velocity * (TOP_SPEED / velocity.span().max(TOP_SPEED));
    for (side, other) in at.sides().into_iter().enumerate() {
        let speed = if side % 2 == 0 { -velocity.0[side / 2] } else { velocity.0[side / 2] };
        let there = p.total.get::<L>(other);
        let driven = speed.max(0.0) * (1.0 - there).max(0.0);
        let mut out = quantise(share * (driven + SPREAD));
        // Or rounding would leave a trace of it wherever it had been.
        if side / 2 == axis {
            out = out.max(share.min(QUANTUM).keep(driven.gt(0.02)));
        }
        if !OPEN {
            out = out * (p.open.get::<L>(other) + p.porous.get::<L>(other).keep(!is_free));
        }
        p.out[side].set(at, out.keep(is_free | there.lt(MOST_GAS)));
    }
}

/// Adds what enters a cell of something that is carried.
#[inline(always)]
fn bring<L: Simd>(carried: &Plane, brought: &mut Plane, at: At, entering: [Real<L>; 4], capacity: f32) {
    let own = carried.get::<L>(at);
    let [a, b, c, d] = carried.sides::<L>(at);
    let gain =
        total([(a - own) * entering[0], (b - own) * entering[1], (c - own) * entering[2], (d - own) * entering[3]]);
    brought.set(at, brought.get::<L>(at) + gain * capacity);
}

/// Moves one gas and lets it fade. Returns whether it still changes.
#[inline(always)]
fn receive<L: Simd>(
    p: &mut Planes,
    gas: &Material,
    gas_flow: &GasFlow,
    cloud: &Cloud,
    (gas_planes, outcome): (&mut GasPlanes, &mut Outcome),
) -> bool {
    let plane = gas_planes.plane(Field::gas(cloud.id));
    let fades = gas.lifetime > 0.0;
    let fading = if fades { (TICK as f32 / gas.lifetime).min(1.0) } else { 0.0 };
    // What is bound to go must not be left hanging.
    let (part, [least, most]) = if gas.cooled.is_some() { (0.0, [0.0; 2]) } else { RESTING_SHARE };
    const COARSE: f32 = 256.0;
    let mut lost = [Real::<L>::splat(0.0); 2];
    let mut is_changing = Mask::<L>::splat(false);
    walk!(for spot across cloud.blocks.grown().within(0) => {
        let at = spot.at();
        let (leaving, entering) = traffic::<L>(&p.out, spot.at());
        let before = cloud.share.get::<L>(at);
        let mut share = before - total(leaving) + total(entering);
        p.new_capacity.set(at, p.new_capacity.get::<L>(at) + share * gas.heat_capacity);
        for nth in 0..CHANNELS.len() {
            if gas_flow.has_channel[nth] {
                bring(&p.in_gas[nth], &mut p.brought[nth], at, entering, gas.heat_capacity);
            }
        }
        if fades {
            let loss = (quantise(share * fading) + QUANTUM).max(Real::splat(TRACE[1]).keep(share.lt(TRACE[0]))).min(share);
            // In two parts, each of whose sums over a chunk is exact.
            let coarse = (loss * COARSE).floor() * (1.0 / COARSE);
            lost = [lost[0] + coarse, lost[1] + (loss - coarse)];
            share = share - loss;
        } else {
            is_changing = is_changing | (share - before).abs().gt((before * part).clamp(least, most));
        }
        share.store(&mut plane[spot.index()..]);
    });
    let mut lanes = [[0.0; BLOCK]; 2];
    lost[0].store(&mut lanes[0]);
    lost[1].store(&mut lanes[1]);
    let faded = lanes.as_flattened().iter().map(|sum| (sum * (1.0 / QUANTUM)) as u64).sum();
    outcome.faded.push((cloud.id, faded));
    is_changing.any() || faded > 0
}

/// Works out what the gases carry now. Returns whether their temperature changes.
#[inline(always)]
fn mix<L: Simd>(p: &Planes, around: &Surroundings, gas_flow: &GasFlow, gas_planes: &mut GasPlanes) -> bool {
    let kept = 1.0 - (around.laws.settings.cooling * THINNESS * TICK as f32).min(1.0);
    let mut is_changing = Mask::<L>::splat(false);
    for nth in (0..CHANNELS.len()).filter(|&nth| gas_flow.has_channel[nth]) {
        let plane = gas_planes.plane(Field::IN_GAS[nth]);
        walk!(for spot across gas_flow.zone => {
            let at = spot.at();
            let amount = p.new_capacity.get::<L>(spot.at());
            let own = p.in_gas[nth].get::<L>(at);
            let mut new = own + p.brought[nth].get::<L>(at).over(amount);
            if nth == HEAT {
                if has(&gas_flow.shore, spot) {
                    let before = p.gas_capacity.get::<L>(at);
                    let mut gain = Real::splat(0.0);
                    for other in [at, at.behind(0), at.ahead(0), at.behind(1), at.ahead(1)] {
                        gain = gain + (p.temperature.get::<L>(other) - own) * p.contact.get::<L>(other);
                    }
                    new = new + (gain * before.min(1.0) * EXCHANGE).over(amount.max(before * 0.2));
                } else if kept < 1.0 {
                    new = new.keep(new.abs().gt(LUKEWARM));
                }
                new = new * kept;
                is_changing = is_changing | ((new - own).abs() * amount).gt(RESTING_HEAT);
            }
            new.flush().keep(amount.gt(0.0)).store(&mut plane[spot.index()..]);
        });
    }
    is_changing.any()
}
