//! Fuel catches from what is hot beside it, burns where it has air, and is put out by cool liquid or thick fumes.
//! In air that is used up it stays hot for a while, and so flares up again if fresh air comes soon enough.

use super::rules::{drying_point, flame_temperature, in_a_tick};
use super::surroundings::{OWN_ROWS, Surroundings, Survey, sides};
use super::{Finding, Outcome, Planes, TickRate};
use crate::base::settings::Settings;
use crate::cell::marks::{has_cell, set_bits};
use crate::cell::material::{Burning, Material};
use crate::cell::{Field, GasPlanes, HEAT, Moisture, Nature, Phase, QUANTUM, SIDE, only_heat};
use crate::simd::Simd;
use crate::stencil::gravity::Down;
use crate::stencil::window::{HALO, MARGIN, Spot};

// All rates are for a tick.
/// Thinner gas lights nothing.
pub const THINNEST_FLAME: f32 = 0.02;
/// The share of the way that fuel goes to the temperature of hot matter beside it, and of a cell full of hot gas.
pub const KINDLING: [f32; 2] = [0.025, 0.3];
/// What is not so much hotter than the fuel's ignition only warms it as anything does.
pub const FIERCENESS: f32 = 60.0;
/// The most flame and smoke that a burning cell gives off.
const FUMES: [f32; 2] = [0.4, 0.05];
/// In air with more gas than the first figure it makes more smoke, by the second times the excess. So a fire in a
/// hollow smothers itself, and does not burrow.
const STIFLING: [f32; 2] = [0.4, 0.8];
/// So much of other gases than its flames in all the air around it puts it out.
const SMOTHERING: f32 = 0.4;
/// Less liquid puts nothing out.
pub const SPLASH: f32 = 0.04;

/// Wet fuel is kindled so much as dry fuel is.
pub const WET_KINDLING: f32 = 0.04;
/// Fuel with this share of its pores full keeps the dried skin beside it from burning too.
const SODDEN: f32 = 0.5;

/// Whether the liquid in a fuel's pores must boil off before that can burn.
pub fn dampens(Moisture { liquid, amount }: Moisture, materials: &[Material], settings: &Settings) -> bool {
    let liquid = &materials[usize::from(liquid)];
    amount > 0.0 && liquid.burning.is_none() && drying_point(liquid, materials, settings).is_some()
}

/// The most flame and smoke that a burning cell gives off into air with so much gas in it.
pub fn fumes(gas: f32) -> [f32; 2] {
    let room = (1.0 - gas).max(0.0);
    [FUMES[0] * room, FUMES[1] * room + (gas - STIFLING[0]).clamp(0.0, room) * STIFLING[1]]
}

/// Whether a fire can breathe air with so much gas in it, of which some is its own `flames`.
#[inline]
pub fn is_breathable(gas: f32, flames: impl FnOnce() -> f32) -> bool {
    gas < SMOTHERING || gas - flames() < SMOTHERING
}

/// The heat of fuel that has been smothered.
#[inline]
pub fn smothered(ignition: f32) -> f32 {
    ignition - FIERCENESS
}

/// The cells of fuel that have something hot near, and air too unless they blast.
#[inline(always)]
pub(super) fn candidates<L: Simd>(around: &Surroundings, survey: &Survey) -> impl Iterator<Item = Spot> + use<L> {
    let cells = around.sites[4].cells;
    let mut found = [0; SIDE];
    for y in OWN_ROWS {
        let hot = survey.hot.near(y, false);
        for fuel in around.rules.fuels.iter().filter(|_| hot != 0) {
            let blasts = around.laws.materials[usize::from(fuel)].burning.is_some_and(|burning| burning.blast > 0.0);
            let is_fuel = L::bytes_between(&cells.material.as_chunks().0[y - HALO], fuel, fuel);
            found[y - HALO] |= is_fuel & hot & if blasts { u64::MAX } else { survey.airy.near(y, false) };
        }
    }
    (0..SIDE).flat_map(move |y| set_bits(found[y]).map(move |x| Spot::new(MARGIN + x, HALO + y)))
}

/// What happens to a cell of fuel.
enum Fate {
    /// It gets this heat.
    Doused(f32),
    Kindled(f32),
    Burns(Burning),
}

fn fate(p: &Planes, around: &Surroundings, spot: Spot, has_gas: bool) -> Option<Fate> {
    let materials = around.laws.materials;
    let ambient = around.laws.settings.ambient;
    let at = spot.at().0;
    let material_at = |spot: Spot| &materials[usize::from(around.site(spot).cells.material[spot.index()])];
    let fuel = material_at(spot);
    let heat = p.temperature.0[at];
    let burning = fuel.burning?;
    let ignition = burning.at - ambient;
    let cools = |side: &Spot| {
        let there = side.at().0;
        let is_cool = p.fill.0[there] > SPLASH && p.temperature.0[there] < ignition;
        // What a slick floats on does not put it out.
        let is_above = || {
            let [x, y] = around.place(spot).map(|along| along as f32);
            let Down { axis, sign } = Down::of(around.laws.gravity.at([x, y].into()));
            side.nth == sides(spot)[2 * axis + usize::from(sign < 0.0)].nth
        };
        let is_coolant = |liquid: &Material| liquid.phase.is_liquid() && liquid.burning.is_none();
        is_cool && is_coolant(material_at(*side)) && (!fuel.phase.flows() || is_above())
    };
    if let Some(side) = sides(spot).into_iter().find(cools) {
        return (heat >= ignition).then(|| Fate::Doused(p.temperature.0[side.at().0]));
    }
    if burning.blast == 0.0 && has_cell(around.stale, spot.index()) {
        return None;
    }
    let breathes = |other: Spot| {
        let flames =
            || around.site(other).gas_planes.get(Field::gas(burning.flame.0)).map_or(0.0, |plane| plane[other.index()]);
        (0.0..0.5).contains(&p.fill.0[other.at().0]) && is_breathable(p.total.0[other.at().0], flames)
    };
    let near = (0..9).map(|nth| Spot::new(spot.x + nth % 3 - 1, spot.y + nth / 3 - 1));
    if has_gas && burning.blast == 0.0 && !near.clone().any(breathes) {
        return (heat >= ignition).then(|| Fate::Doused(smothered(ignition)));
    }
    let moisture_at = |spot: Spot| Moisture::of(&around.site(spot).cells.carried(spot.index()));
    let is_wet = |spot: Spot| dampens(moisture_at(spot), materials, around.laws.settings);
    let is_sodden = |side: Spot| {
        is_wet(side)
            && material_at(side).burning.is_some()
            && moisture_at(side).amount > SODDEN * material_at(side).pores()
    };
    let is_damp = || is_wet(spot) || sides(spot).into_iter().any(is_sodden);
    if heat >= ignition {
        return (!is_damp()).then_some(Fate::Burns(burning));
    }
    let mut gain = 0.0_f32;
    for other in near.map(|other| other.at().0) {
        let gas = if has_gas && p.total.0[other] > THINNEST_FLAME { p.total.0[other].min(1.0) } else { 0.0 };
        let matter = p.fill.0[other].clamp(0.0, 1.0);
        for (hot, rate) in
            [(p.temperature.0[other], matter * KINDLING[0]), (p.in_gas[HEAT].0[other], gas * KINDLING[1])]
        {
            if rate > 0.0 && hot > ignition + FIERCENESS {
                gain = gain.max((hot - heat) * rate);
            }
        }
    }
    (gain > 0.0).then(|| Fate::Kindled(if is_damp() { gain * WET_KINDLING } else { gain }))
}

/// For a chunk whose gas does not move on this tick.
pub(super) fn may_burn(p: &Planes, around: &Surroundings, spot: Spot) -> bool {
    fate(p, around, spot, false).is_some()
}

#[inline(always)]
pub(super) fn burn<L: Simd>(
    p: &Planes,
    around: &Surroundings,
    survey: &Survey,
    gas_planes: &mut GasPlanes,
    outcome: &mut Outcome,
) {
    let has_gas = survey.gassy.any();
    for spot in candidates::<L>(around, survey) {
        burn_cell(p, around, spot, (has_gas, gas_planes), outcome);
    }
}

/// A gas catches from any matter or gas beside it that is over its ignition.
#[inline(always)]
pub(super) fn ignite_gases<L: Simd>(p: &Planes, around: &Surroundings, survey: &Survey, outcome: &mut Outcome) {
    let site = &around.sites[4];
    for (id, _) in site.gas_planes.gases() {
        let Some(burning) = around.laws.materials[usize::from(id)].burning else { continue };
        let ignition = burning.at - around.laws.settings.ambient;
        let is_hot = |spot: Spot| {
            let at = spot.at().0;
            (p.total.0[at] > THINNEST_FLAME && p.in_gas[HEAT].0[at] >= ignition)
                || (p.fill.0[at] > 0.0 && p.temperature.0[at] >= ignition)
        };
        for y in OWN_ROWS.filter(|&y| survey.gassy.0[y] != 0) {
            let fresh = if burning.blast > 0.0 { u64::MAX } else { !around.stale[y - HALO] };
            let fuel = site.row_of::<L>(id, (Phase::Gas, THINNEST_FLAME), y - HALO);
            for spot in set_bits(fuel & fresh & survey.hot.near(y, false)).map(|x| Spot::new(MARGIN + x, y)) {
                if sides(spot).into_iter().chain([spot]).any(is_hot) {
                    let place = around.place(spot);
                    outcome.tick_rate = TickRate::Quick;
                    if around.laws.dice.with(0xF2).at(place).unit() < in_a_tick(burning.chance) {
                        outcome.findings.push((place, Finding::Ignites(id)));
                    }
                }
            }
        }
    }
}

fn burn_cell(
    p: &Planes,
    around: &Surroundings,
    spot: Spot,
    (has_gas, gas_planes): (bool, &mut GasPlanes),
    outcome: &mut Outcome,
) {
    let Some(fate) = fate(p, around, spot, has_gas) else { return };
    let place = around.place(spot);
    let index = spot.index();
    let dice = around.laws.dice.with(0xF1).at(place);
    let heat = &mut outcome.heat.get_or_insert_default()[index];
    outcome.tick_rate = TickRate::Quick;
    match fate {
        Fate::Doused(cool) => *heat = cool,
        Fate::Kindled(gain) => *heat += gain * 2.0 * dice.unit(),
        Fate::Burns(burning @ Burning { chance, flame, smoke, blast, .. }) => {
            let fierce = flame_temperature(&burning, around.laws.materials) - around.laws.settings.ambient;
            *heat += (fierce - *heat).max(0.0) * 0.25;
            if blast > 0.0 || dice.with(1).unit() < in_a_tick(chance) {
                outcome.findings.push((place, Finding::Burns));
            }
            let is_vent = |side: &Spot| around.nth(*side) == 4 && (0.0..0.5).contains(&p.fill.0[side.at().0]);
            let mut vents = sides(spot);
            vents.rotate_left(dice.with(2).below(4));
            let vent = vents.into_iter().find(is_vent).unwrap_or(spot).index();
            let fill = p.fill.0[spot.at().0].min(1.0);
            for (gas, amount) in [flame.0, smoke.0].into_iter().zip(fumes(gas_planes.total(vent))) {
                let quanta = (fill * dice.with(3).unit() * amount / QUANTUM) as u32;
                if around.laws.materials[usize::from(gas)].phase.is_gas() && quanta > 0 {
                    gas_planes.add(vent, gas, quanta as f32 * QUANTUM, only_heat(fierce));
                    match outcome.made.iter_mut().find(|made| made.0 == gas) {
                        Some(made) => made.1 += u64::from(quanta),
                        None => outcome.made.push((gas, quanta.into())),
                    }
                }
            }
        }
    }
}
