//! Conduction, and cooling to the air. A cell holds heat in proportion to its fill, and air holds none.

use super::gas::EXCHANGE;
use super::rules::INSULATION;
use super::surroundings::{
    BESIDE, OWN, OWN_ROWS, Rows, Surroundings, WIDE, along, edge, near, own, rows_within, sides,
};
use super::{BEAT, Finding, Outcome, Planes, SHARE_PER_SUBSTEP, SLOW_BEAT, Tempo};
use crate::cell::{Floats, HEAT, MOST_CARRIED};
use crate::lanes::{Lanes, Mask, Real};
use crate::marks::set_bits;
use crate::pages::Paged;
use crate::window::{At, ROWS, Spot, total};

/// A temperature that changes by less in a step is at rest.
const RESTING_CHANGE: f32 = 2e-5;
/// A chunk at rest forgets smaller differences from the ambient: the first without cooling, and the second with it.
const FORGOTTEN: [f32; 2] = [1e-4, 0.25];
/// With less resistance, a material conducts too well for slow beats.
const GOOD_CONDUCTOR: f32 = SLOW_BEAT as f32 / (SHARE_PER_SUBSTEP + 0.02);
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
    fn of<L: Lanes>(ids: &'a [u8]) -> Self {
        Self { ids, are_one: Real::<L>::load_bytes(ids).eq(f32::from(ids[0])).all() }
    }

    #[inline(always)]
    fn get<L: Lanes>(self, table: &[f32; 256]) -> Real<L> {
        if self.are_one { Real::splat(table[usize::from(self.ids[0])]) } else { Real::look_up(table, self.ids) }
    }
}

/// Reads the matter of the window.
#[inline(always)]
pub(super) fn gather<L: Lanes>(p: &mut Planes, around: &Surroundings) -> Rows {
    let (rules, zero) = (around.rules, Real::<L>::splat(0.0));
    let mut rows = Rows { warm: [0; ROWS], hot: [0; ROWS], airy: [0; ROWS], gassy: [0; ROWS] };
    p.heat.gather(around.sites.map(|site| site.cells.fields.carried[HEAT].as_deref()), rules.substeps);
    for y in rows_within(rules.substeps) {
        along!(spot in WIDE, y => {
            let (site, index, at) = (around.site(spot), spot.index(), spot.at());
            let takes_part = site.takes_part::<L>(index);
            let fill = Real::<L>::load(&site.cells.fill[index..]).keep(takes_part);
            rows.airy[y] |= u128::from((fill.lt(0.5) & takes_part).bits()) << spot.x;
            // Below zero it tells of what is no air either.
            p.capacity.set(at, takes_part.select(fill, -1.0));
            p.span.set(at, Real::<L>::splat([0, SLOW_BEAT, BEAT][site.tempo as usize] as f32));
            let is_matter = fill.gt(0.0);
            if !is_matter.any() {
                p.temperature.set(at, zero);
                p.resistance.set(at, Real::<L>::splat(INSULATION));
                continue;
            }
            let kinds = Kinds::of::<L>(&site.cells.material[index..]);
            let [least, most] = [kinds.get::<L>(&rules.plateaus[0]), kinds.get::<L>(&rules.plateaus[1])];
            let temperature = p.heat.get::<L>(at).clamp(least, most).keep(is_matter);
            p.temperature.set(at, temperature);
            p.resistance.set(at, is_matter.select(kinds.get::<L>(&rules.resistance), INSULATION));
            let is_off = !temperature.eq(0.0) | !p.heat.get::<L>(at).eq(0.0) | kinds.get::<L>(&rules.limits[0]).gt(0.0)
                | kinds.get::<L>(&rules.limits[1]).lt(0.0);
            rows.warm[y] |= u128::from((is_off & is_matter).bits()) << spot.x;
            rows.hot[y] |= u128::from((temperature.ge(rules.ignition) & is_matter).bits()) << spot.x;
        });
    }
    rows
}

/// Works out the chunk's new heat, and finds the matter that this changes.
#[inline(always)]
pub(super) fn step<L: Lanes>(p: &mut Planes, around: &Surroundings, rows: &Rows, outcome: &mut Outcome) {
    let (rules, substeps, site) = (around.rules, around.rules.substeps, &around.sites[4]);
    // Rows that no heat can reach are left out.
    let reached = rows_within(substeps).fold(0_u128, |bits, y| bits | u128::from(rows.warm[y] != 0) << y);
    let reached = (0..substeps).fold(reached, |bits, _| bits | bits << 1 | bits >> 1);
    let is_reached = |y: usize| reached >> y & 1 != 0;
    spill(p, around, outcome);
    let span = p.span.0[Spot::new(OWN.start, OWN_ROWS.start).at().0];
    let has_gas = |y: usize| own(near(&rows.gassy, y)) != 0;
    let cooling = (around.laws.settings.cooling * span).min(MOST_SHARED * 0.5);
    let mut plane: Option<Paged<Floats>> = None;
    let (mut largest, mut changes, mut hurries) = (Real::<L>::splat(0.0), Mask::splat(false), Mask::splat(false));
    for y in rows_within(substeps).filter(|&y| is_reached(y) || is_reached(y + 1)) {
        along!(spot in WIDE, y => {
            join::<L>(p, spot.at(), 0, substeps);
            join::<L>(p, spot.at(), 1, substeps);
        });
    }
    for left in (1..substeps).rev() {
        for y in rows_within(left).filter(|&y| is_reached(y)) {
            along!(spot in WIDE, y => {
                let change = conducted::<L>(p, spot.at());
                p.share.set(spot.at(), change);
            });
        }
        for y in rows_within(left).filter(|&y| is_reached(y)) {
            along!(spot in WIDE, y => {
                let (site, at) = (around.site(spot), spot.at());
                let (heat, kinds) = (p.heat.get::<L>(at) + p.share.get(at), Kinds::of::<L>(&site.cells.material[spot.index()..]));
                p.heat.set(at, heat);
                p.temperature.set(at, heat.clamp(kinds.get::<L>(&rules.plateaus[0]), kinds.get::<L>(&rules.plateaus[1])));
            });
        }
    }
    for y in OWN_ROWS.filter(|&y| is_reached(y) || has_gas(y)) {
        along!(spot in OWN, y => {
            let (at, index) = (spot.at(), spot.index());
            let (capacity, temperature) = (p.capacity.get::<L>(at), p.temperature.get::<L>(at));
            let is_matter = capacity.gt(0.0);
            if !is_matter.any() {
                continue;
            }
            let mut change = if is_reached(y) { conducted::<L>(p, at) } else { Real::splat(0.0) };
            let [left, right, above, below] = p.capacity.sides::<L>(at);
            change = change - temperature * total([bare(left), bare(right), bare(above), bare(below)]) * cooling;
            if has_gas(y) {
                change = change + warmed::<L>(p, at).over(capacity);
            }
            let heat = (p.heat.get::<L>(at) + change).clamp(-MOST_CARRIED, MOST_CARRIED).flush().keep(is_matter);
            let before = site.cells.fields.carried[HEAT].as_ref().map_or(Real::splat(0.0), |plane| Real::load(&plane[index..]));
            let has_changed = (heat - before).abs().gt(RESTING_CHANGE * span);
            (changes, largest) = (changes | has_changed, largest.max(heat.abs()));
            hurries = hurries | has_changed & p.resistance.get::<L>(at).lt(GOOD_CONDUCTOR);
            heat.store(&mut plane.get_or_insert_default()[index..]);
            let kinds = Kinds::of::<L>(&site.cells.material[index..]);
            let is_past = heat.lt(kinds.get::<L>(&rules.limits[0])) | heat.gt(kinds.get::<L>(&rules.limits[1]));
            for lane in set_bits((is_past & is_matter).bits().into()) {
                outcome.findings.push((around.place(Spot::new(spot.x + lane, y)), Finding::Changes));
            }
        });
    }
    let own_tempo = if hurries.any() {
        Tempo::Quick
    } else if changes.any() {
        Tempo::Slow
    } else {
        Tempo::Still
    };
    outcome.tempo = outcome.tempo.max(own_tempo);
    let forgets = outcome.tempo == Tempo::Still && largest.lt(FORGOTTEN[usize::from(cooling > 0.0)]).all();
    outcome.heat = plane.filter(|_| !forgets && largest.gt(0.0).any());
}

/// How much of a neighbour with this capacity is air.
#[inline(always)]
fn bare<L: Lanes>(capacity: Real<L>) -> Real<L> {
    (1.0 - capacity * 2.0).max(0.0).keep(capacity.ge(0.0))
}

/// Two cells conduct as their halves do one after the other, and over the slower one's span.
#[inline(always)]
fn join<L: Lanes>(p: &mut Planes, at: At, axis: usize, substeps: usize) {
    let (next, [here, there]) = (at.ahead(axis), [p.span.get::<L>(at), p.span.get::<L>(at.ahead(axis))]);
    let shared =
        here.max(there) * (2.0 / substeps as f32) / (p.resistance.get::<L>(at) + p.resistance.get(next)).max(1.0);
    let area = p.capacity.get::<L>(at).min(p.capacity.get(next)).clamp(0.0, 1.0);
    p.conductance.0[axis].set(at, (shared.min(MOST_SHARED).flush() * area).keep(here.min(there).gt(0.0)));
}

/// What one substep adds to a cell's heat.
#[inline(always)]
fn conducted<L: Lanes>(p: &Planes, at: At) -> Real<L> {
    let (own, [left, right, above, below], [across, down]) =
        (p.temperature.get::<L>(at), p.temperature.sides::<L>(at), &p.conductance.0);
    let gain = total([
        (left - own) * across.get(at.behind(0)),
        (right - own) * across.get(at),
        (above - own) * down.get(at.behind(1)),
        (below - own) * down.get(at),
    ]);
    gain.over(p.capacity.get(at)).clamp(-MOST_CARRIED, MOST_CARRIED)
}

/// The heat that a cell's matter takes from the gas in and beside it. See [`super::gas`] for the other side.
#[inline(always)]
fn warmed<L: Lanes>(p: &Planes, at: At) -> Real<L> {
    let (own, mut gain) = (p.first_temperature.get::<L>(at), Real::splat(0.0));
    for other in [at, at.behind(0), at.ahead(0), at.behind(1), at.ahead(1)] {
        gain = gain + (p.airborne[HEAT].get::<L>(other) - own) * p.total.get::<L>(other).min(1.0);
    }
    gain * p.contact.get::<L>(at) * EXCHANGE
}

/// Calls on the neighbours that are still, and that heat would cross into.
#[inline(always)]
fn spill(p: &Planes, around: &Surroundings, outcome: &mut Outcome) {
    for side in (0..4).filter(|&side| around.sites[BESIDE[side]].tempo != Tempo::Quick) {
        for spot in edge(side) {
            let (here, there) = (spot.at().0, sides(spot)[side].at().0);
            let resistance = 0.5 * (p.resistance.0[here] + p.resistance.0[there]);
            if (p.temperature.0[here] - p.temperature.0[there]).abs() > RESTING_CHANGE * resistance {
                let tempo = if resistance < GOOD_CONDUCTOR { Tempo::Quick } else { Tempo::Slow };
                (outcome.spills[side], outcome.tempo) = (outcome.spills[side].max(tempo), outcome.tempo.max(tempo));
            }
        }
    }
}
