//! Explicit conduction, and cooling to the air. A cell holds heat by its fill times its capacity, and by its moisture. Air holds none.

use super::gas::EXCHANGE;
use super::rules::{INSULATION, pressure_factor};
use super::surroundings::{BESIDE, Surroundings, Survey, edge, has, load, sides};
use super::{Finding, Outcome, Planes, SHARE_PER_SUBSTEP, SLOW_TICK, Site, TICK, TickRate};
use crate::base::pages::Paged;
use crate::cell::marks::set_bits;
use crate::cell::{Floats, HEAT, MOISTURE, MOST_CARRIED, Moisture, stress};
use crate::simd::{Mask, Real, Simd};
use crate::stencil::blocks::{Blocks, walk};
use crate::stencil::window::{At, Spot, total};

/// A temperature that changes by less in a step is at rest.
const RESTING_CHANGE: f32 = 2e-5;
/// A chunk at rest forgets smaller differences from the ambient: the first without cooling, and the second with it.
const FORGOTTEN: [f32; 2] = [1e-4, 0.25];
/// With less resistance, a material conducts too well for slow ticks.
const GOOD_CONDUCTOR: f32 = SLOW_TICK as f32 / (SHARE_PER_SUBSTEP + 0.02);
/// A cell that shared more with each neighbour would overshoot.
const MOST_SHARED: f32 = 0.25;

/// The entries of a table for the materials of some lanes.
#[derive(Clone, Copy)]
struct Kinds<'a> {
    ids: &'a [u8],
    are_one: bool,
}

impl<'a> Kinds<'a> {
    #[inline(always)]
    fn of<L: Simd>(ids: &'a [u8]) -> Self {
        Self { ids, are_one: Real::<L>::load_bytes(ids).eq(f32::from(ids[0])).all() }
    }

    #[inline(always)]
    fn get<L: Simd>(self, table: &[f32; 256]) -> Real<L> {
        if self.are_one { Real::splat(table[usize::from(self.ids[0])]) } else { Real::look_up(table, self.ids) }
    }
}

/// Finds the matter that heat can reach on this tick, and reads it with all that is next to it or to gas.
#[inline(always)]
pub(super) fn gather<L: Simd>(p: &mut Planes, around: &Surroundings, survey: &mut Survey) {
    let rules = around.rules;
    let zero = Real::<L>::splat(0.0);
    let heats = around.sites.map(|site| site.cells.fields.carried[HEAT].as_deref());
    let mut warm = if rules.is_ambient_wrong { survey.matter } else { Blocks::NONE };
    walk!(for spot across survey.matter - warm => {
        warm.insert_if(spot, !load::<L>(heats[around.nth(spot)], spot.index()).eq(0.0).all());
    });
    survey.active = survey.matter & (warm.taller(rules.substeps).wider() | survey.gassy.grown());
    let near_gas = (survey.general.grown().grown() & survey.gassy.grown().grown()).within(1);
    let near_fuel = if rules.has_gas_fuel { survey.gassy.grown() } else { Blocks::NONE };
    let needed = (survey.active.grown() | near_gas | near_fuel).within(rules.substeps);
    walk!(for spot across needed - survey.general => {
        for plane in [&mut p.fill, &mut p.capacity, &mut p.temperature, &mut p.span] {
            plane.set(spot.at(), zero);
        }
        p.resistance.set(spot.at(), Real::<L>::splat(INSULATION));
    });
    walk!(for spot across Blocks::all().within(1) - survey.general => survey.airy.insert(spot, Mask::<L>::splat(true)));
    walk!(for spot across needed & survey.general => {
        let site = around.site(spot);
        let index = spot.index();
        let at = spot.at();
        let takes_part = site.takes_part::<L>(index);
        let fill = Real::<L>::load(&site.cells.fill[index..]).keep(takes_part);
        let moisture = match &site.cells.fields.carried[MOISTURE] {
            Some(plane) => Moisture::lanes::<L>(&plane[index..])[1].keep(takes_part),
            None => zero,
        };
        let kinds = Kinds::of::<L>(&site.cells.material[index..]);
        p.fill.set(at, takes_part.select(fill + moisture, -1.0));
        p.capacity.set(at, matter_capacity(around, site, kinds, (fill, index)) + moisture);
        p.span.set(at, Real::<L>::splat([0.0, SLOW_TICK as f32, TICK as f32][site.tick_rate as usize]));
        let is_matter = fill.gt(0.0);
        let heat = load::<L>(heats[around.nth(spot)], index);
        let temperature = level(around, kinds, spot, heat).keep(is_matter);
        p.heat.set(at, heat);
        p.temperature.set(at, temperature);
        p.resistance.set(at, is_matter.select(kinds.get::<L>(&rules.resistance), INSULATION));
        survey.airy.insert(spot, fill.lt(0.5) & takes_part);
        survey.hot.insert(spot, temperature.ge(rules.ignition) & is_matter);
    });
}

/// That of the `fill` of some cells from `index` on, without their moisture.
#[inline(always)]
fn matter_capacity<L: Simd>(
    around: &Surroundings,
    site: &Site,
    kinds: Kinds,
    (fill, index): (Real<L>, usize),
) -> Real<L> {
    if around.rules.has_one_capacity {
        return fill;
    }
    let table = &around.laws.tables.heat_capacity;
    let mut mixed = Real::<L>::splat(0.0);
    for part in site.parts {
        mixed = mixed + Real::<L>::load(&part.fill[index..]) * table[usize::from(part.material)];
    }
    (mixed.gt(0.0) & fill.gt(0.0)).select(mixed, fill * kinds.get::<L>(table))
}

/// The degrees by which pressure raises the boiling points of some cells.
#[inline(always)]
fn boiling_rise<L: Simd>(around: &Surroundings, kinds: Kinds, spot: Spot) -> Real<L> {
    let preload = Real::<L>::load(&around.site(spot).cells.stress[stress::PRELOAD][spot.index()..]);
    kinds.get::<L>(&around.rules.boiling) * pressure_factor(preload)
}

/// The temperature of some cells with this heat.
#[inline(always)]
fn level<L: Simd>(around: &Surroundings, kinds: Kinds, spot: Spot, heat: Real<L>) -> Real<L> {
    if !around.rules.has_latent_heat {
        return heat;
    }
    let [least, most] = &around.rules.plateaus;
    let mut most = kinds.get::<L>(most);
    if heat.gt(most).any() {
        most = most + boiling_rise(around, kinds, spot);
    }
    heat.clamp(kinds.get::<L>(least), most)
}

/// Works out the chunk's new heat, and finds the matter that this changes.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn step<L: Simd>(p: &mut Planes, around: &Surroundings, survey: &Survey, outcome: &mut Outcome) {
    let rules = around.rules;
    let site = &around.sites[4];
    let own = survey.active.within(0);
    if !own.any() {
        return;
    }
    spill(p, around, &own, outcome);
    let part = 2.0 / rules.substeps as f32;
    let near_gas = survey.gassy.grown();
    walk!(for spot across own & near_gas => {
        let gain = warmed::<L>(p, spot.at());
        p.out[0].set(spot.at(), gain);
    });
    for left in (1..rules.substeps).rev() {
        walk!(for spot across survey.active.within(left) => {
            let gain = conducted::<L>(p, spot.at(), part).over(p.capacity.get(spot.at()));
            p.out[1].set(spot.at(), gain.clamp(-MOST_CARRIED, MOST_CARRIED));
        });
        walk!(for spot across survey.active.within(left) => {
            let heat = p.heat.get::<L>(spot.at()) + p.out[1].get(spot.at());
            p.heat.set(spot.at(), heat);
            p.temperature.set(spot.at(), level(around, Kinds::of::<L>(&around.site(spot).cells.material[spot.index()..]), spot, heat));
        });
    }
    let span = if site.tick_rate == TickRate::Quick { TICK } else { SLOW_TICK } as f32;
    let cooling = (around.laws.settings.cooling * span).min(MOST_SHARED * 0.5);
    let earlier = site.cells.fields.carried[HEAT].as_deref();
    let moisture = site.cells.fields.carried[MOISTURE].as_deref();
    let mut plane = Paged::<Floats>::default();
    let mut largest = Real::<L>::splat(0.0);
    let mut changes = Mask::splat(false);
    let mut hurries = Mask::splat(false);
    walk!(for spot across own => {
        let at = spot.at();
        let index = spot.index();
        let capacity = p.capacity.get::<L>(spot.at());
        let is_matter = capacity.gt(0.0);
        let [left, right, above, below] = p.fill.sides::<L>(at);
        let gain = conducted::<L>(p, at, part) + if has(&near_gas, spot) { p.out[0].get(at) } else { Real::splat(0.0) };
        let loss = p.temperature.get::<L>(at) * total([bare(left), bare(right), bare(above), bare(below)]) * cooling;
        let heat = (p.heat.get::<L>(at) + (gain.over(capacity) - loss)).clamp(-MOST_CARRIED, MOST_CARRIED).flush().keep(is_matter);
        let has_changed = (heat - load::<L>(earlier, index)).abs().gt(RESTING_CHANGE * span);
        changes = changes | has_changed;
        largest = largest.max(heat.abs());
        hurries = hurries | has_changed & p.resistance.get::<L>(at).lt(GOOD_CONDUCTOR);
        heat.store(&mut plane[index..]);
        if let Some(moisture) = moisture.filter(|_| heat.gt(rules.first_drying).any()) {
            for lane in set_bits(heat.gt(rules.first_drying).bits().into()) {
                let Moisture { liquid, amount } = Moisture::from_number(moisture[index + lane]);
                if amount > 0.0 && plane[index + lane] > rules.drying[usize::from(liquid)] {
                    outcome.findings.push((around.place(Spot::new(spot.x + lane, spot.y)), Finding::Dries));
                }
            }
        }
        if !(heat.ge(rules.lasting[0]) & heat.le(rules.lasting[1])).all() {
            let kinds = Kinds::of::<L>(&site.cells.material[index..]);
            let is_past = heat.lt(kinds.get::<L>(&rules.limits[0])) | heat.gt(kinds.get::<L>(&rules.limits[1]) + boiling_rise(around, kinds, spot));
            for lane in set_bits((is_past & is_matter).bits().into()) {
                outcome.findings.push((around.place(Spot::new(spot.x + lane, spot.y)), Finding::Changes));
            }
        }
    });
    let own_tempo = if changes.any() { TickRate::Slow } else { TickRate::Still };
    outcome.tick_rate = outcome.tick_rate.max(if hurries.any() { TickRate::Quick } else { own_tempo });
    let forgets = outcome.tick_rate == TickRate::Still && largest.lt(FORGOTTEN[usize::from(cooling > 0.0)]).all();
    outcome.heat = (!forgets && largest.gt(0.0).any()).then_some(plane);
}

/// How much of a neighbour with this fill is air.
#[inline(always)]
fn bare<L: Simd>(fill: Real<L>) -> Real<L> {
    (1.0 - fill * 2.0).max(0.0).keep(fill.ge(0.0))
}

/// The heat that one substep brings a cell. Two cells conduct as their halves do one after the other, and over the
/// slower one's span, of which the substep is half of `part`.
#[inline(always)]
fn conducted<L: Simd>(p: &Planes, at: At, part: f32) -> Real<L> {
    let own = p.temperature.get::<L>(at);
    let span = p.span.get::<L>(at);
    let resistance = p.resistance.get::<L>(at);
    let capacity = p.capacity.get::<L>(at);
    let mut gains = [own; 4];
    for (gain, other) in gains.iter_mut().zip(at.sides()) {
        let shared = span.max(p.span.get(other)) * part / (resistance + p.resistance.get(other));
        let is_open = span.min(p.span.get(other)).gt(0.0) & shared.gt(1e-9);
        let area = capacity.min(p.capacity.get(other));
        *gain = (p.temperature.get::<L>(other) - own) * (shared.min(MOST_SHARED).keep(is_open) * area);
    }
    total(gains)
}

/// The heat that a cell's matter takes from the gas in and beside it. See [`super::gas`] for the other side.
#[inline(always)]
fn warmed<L: Simd>(p: &Planes, at: At) -> Real<L> {
    let own = p.temperature.get::<L>(at);
    let mut gain = Real::splat(0.0);
    for other in [at, at.behind(0), at.ahead(0), at.behind(1), at.ahead(1)] {
        gain = gain + (p.in_gas[HEAT].get::<L>(other) - own) * p.gas_capacity.get::<L>(other).min(1.0);
    }
    gain * p.capacity.get::<L>(at).min(1.0) * EXCHANGE
}

/// Calls on the neighbours that are still, and that heat would cross into.
#[inline(always)]
fn spill(p: &Planes, around: &Surroundings, active: &Blocks, outcome: &mut Outcome) {
    for side in (0..4).filter(|&side| around.sites[BESIDE[side]].tick_rate != TickRate::Quick) {
        for spot in edge(side).filter(|&spot| has(active, spot)) {
            let here = spot.at().0;
            let there = sides(spot)[side].at().0;
            let resistance = 0.5 * (p.resistance.0[here] + p.resistance.0[there]);
            if (p.temperature.0[here] - p.temperature.0[there]).abs() > RESTING_CHANGE * resistance {
                let tick_rate = if resistance < GOOD_CONDUCTOR { TickRate::Quick } else { TickRate::Slow };
                (outcome.spills[side], outcome.tick_rate) =
                    (outcome.spills[side].max(tick_rate), outcome.tick_rate.max(tick_rate));
            }
        }
    }
}
