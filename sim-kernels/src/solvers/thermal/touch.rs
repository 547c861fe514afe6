//! Finds what changes by touch: pairs of materials that react, and vapour on something cool.

use super::rules::in_a_tick;
use super::sap::FILM;
use super::surroundings::{BESIDE, OWN_ROWS, Surroundings, Survey};
use super::{Finding, Outcome, Planes, TickRate};
use crate::cell::Nature;
use crate::cell::air::with_rim;
use crate::cell::marks::set_bits;
use crate::cell::material::MaterialSet;
use crate::cell::{HEAT, Phase, SIDE};
use crate::simd::Simd;
use crate::stencil::window::{HALO, MARGIN, Spot};

/// From a cell to one that it touches. Liquids and gases also meet within a cell.
const WAYS: [[i32; 2]; 5] = [[0, 0], [1, 0], [0, 1], [-1, 0], [0, -1]];
/// So little of one liquid among others leaves solids alone. Its last traces would else keep their pool awake for ever.
pub const INERT: f32 = 1.0 / 32.0;
/// Vapour condenses once it is so many degrees under its point. Right at that it would never come to rest.
const SUPERCOOLING: f32 = 0.5;
/// The chance in a tick that a trace of vapour condenses, and how much more it is for a cell full.
const CONDENSING: [f32; 2] = [0.03, 0.15];

#[inline(always)]
pub(super) fn react<L: Simd>(around: &Surroundings, outcome: &mut Outcome) {
    // Each cell has one reaction at most, so no table can make a tick long.
    let mut taken = [0_u64; SIDE];
    let site = &around.sites[4];
    let [left, right, above, below] = BESIDE.map(|nth| &around.sites[nth]);
    let mut absent = MaterialSet::EMPTY;
    for &(nth, side) in &around.rules.possible {
        let recipe = &around.rules.recipes[nth];
        let [agent, other] = [side, 1 - side].map(|side| recipe.between[side]);
        if absent.contains(agent) {
            continue;
        }
        let chance = in_a_tick(recipe.chance);
        let phases = [agent, other].map(|id| around.laws.materials[usize::from(id)].phase);
        let conditions = Some(&recipe.conditions).filter(|conditions| conditions.any());
        let has_solid = phases.iter().any(|phase| phase.is_solid());
        let trace = |phase: Phase| match phase {
            Phase::Air if recipe.conditions.sap.any() => FILM,
            _ if has_solid && phase.flows() => INERT,
            _ => 0.0,
        };
        let [own_kind, other_kind] = phases.map(|phase| (phase, trace(phase)));
        // A search that overlooks traces tells nothing of those.
        if own_kind.1 == 0.0 {
            absent.insert(agent);
        }
        for (y, taken) in taken.iter_mut().enumerate() {
            let agents = site.row_of::<L>(agent, own_kind, y);
            if agents == 0 {
                continue;
            }
            absent.remove(agent);
            let row = site.row_of::<L>(other, other_kind, y);
            let partners = [
                if agent == other { 0 } else { row },
                row >> 1
                    | if agents >> (SIDE - 1) != 0 { right.row_of::<L>(other, other_kind, y) << (SIDE - 1) } else { 0 },
                if y + 1 < SIDE { site } else { below }.row_of::<L>(other, other_kind, (y + 1) % SIDE),
                row << 1 | if agents & 1 != 0 { left.row_of::<L>(other, other_kind, y) >> (SIDE - 1) } else { 0 },
                if y > 0 { site } else { above }.row_of::<L>(other, other_kind, (y + SIDE - 1) % SIDE),
            ];
            // Two of a kind would else be found from both ends, unless conditions tell them apart.
            let ways = if agent == other && conditions.is_none() { 3 } else { 5 };
            for (way, partners) in WAYS.into_iter().zip(partners).take(ways) {
                let dice = around.laws.dice.with(nth as u64).at(way);
                for x in set_bits(agents & partners & !*taken) {
                    let spot = |[right, down]: [i32; 2]| {
                        Spot::new(
                            (MARGIN + x).wrapping_add_signed(right as isize),
                            (HALO + y).wrapping_add_signed(down as isize),
                        )
                    };
                    let spots = || if side == 0 { [spot([0; 2]), spot(way)] } else { [spot(way), spot([0; 2])] };
                    if conditions.is_some_and(|conditions| !conditions.hold(around, recipe.between, spots())) {
                        continue;
                    }
                    let place = around.place(spot([0; 2]));
                    outcome.tick_rate = TickRate::Quick;
                    if dice.at(place).unit() < chance {
                        let mut places = [place, [place[0] + way[0], place[1] + way[1]]];
                        places.rotate_left(side);
                        outcome.findings.push((place, Finding::Reacts(nth, places)));
                        *taken |= 1 << x;
                    }
                }
            }
        }
    }
}

/// Gas that is below its point condenses where it touches matter, a body or the boundary. In the open it would rain as mist.
#[inline(always)]
pub(super) fn condense<L: Simd>(p: &Planes, around: &Surroundings, survey: &Survey, outcome: &mut Outcome) {
    let site = &around.sites[4];
    for (id, plane) in site.gas_planes.gases() {
        let Some(change) = around.laws.materials[usize::from(id)].cooled else { continue };
        let bodies = with_rim(around.sites.map(|site| site.cover.map_or(&[0; SIDE], |cover| &cover.was_sealed)));
        for y in OWN_ROWS.filter(|&y| survey.gassy.0[y] != 0) {
            let touched = survey.airy.near(y, true) | bodies[y - HALO];
            for x in set_bits(site.row_of::<L>(id, (Phase::Gas, 0.0), y - HALO) & touched) {
                let spot = Spot::new(MARGIN + x, y);
                if p.in_gas[HEAT].0[spot.at().0] + around.laws.settings.ambient < change.at - SUPERCOOLING {
                    let place = around.place(spot);
                    let chance = CONDENSING[0] + CONDENSING[1] * plane[spot.index()];
                    outcome.tick_rate = TickRate::Quick;
                    if around.laws.dice.with(0xC0).at(place).unit() < chance {
                        outcome.findings.push((place, Finding::Condenses(id)));
                    }
                }
            }
        }
    }
}
