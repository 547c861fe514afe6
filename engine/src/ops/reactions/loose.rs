//! A turn of loose matter: a pixel of a body, or a speck. It trades heat with the cells beside it, and finds what is
//! due as the kernel does for a cell. The same code as for a cell then carries that out.

use siltwater_kernels::cell::{Carried, HEAT, Moisture, Place, only_heat};
use siltwater_kernels::solvers::thermal::fire::{
    FIERCENESS, KINDLING, SPLASH, THINNEST_FLAME, WET_KINDLING, fumes, is_breathable, smothered,
};
use siltwater_kernels::solvers::thermal::{INERT, Recipe, TICK, TickRate, flame_temperature};

use super::drying::Vapour;
use super::findings::EventAggregator;
use super::reactant::{Loose, Reactant};
use super::transmute::Portion;
use crate::base::materials::MaterialId;
use crate::grid::rounded;
use crate::state::State;

/// The steps between two turns.
pub(super) const SPAN: u64 = 16;
const TICKS: f32 = (SPAN / TICK) as f32;
/// The most of a difference that passes through one side at a time, and what passes to a cell full of gas.
pub(super) const MOST_SHARED: f32 = 0.2;
const GAS_SHARE: f32 = 0.15;
/// A smaller difference passes nothing to the cells, so that they can sleep. Loose matter with no more forgets its heat.
pub(super) const FAINT: f32 = 0.05;

/// A reaction that the world has both materials for, seen from one of them.
#[derive(Clone, Copy)]
pub(super) struct Pairing {
    recipe: usize,
    side: usize,
    pub(super) own: u8,
    pub(super) other: u8,
}

/// Where some loose matter is.
pub(super) struct Setting<'a> {
    pub(super) place: Place,
    /// The cells that it touches.
    pub(super) sides: &'a [Place],
    /// Gives the greatest heat of the loose matter that is joined to it.
    pub(super) hottest: &'a dyn Fn() -> f32,
    /// Fuel that burns slowly is used up only in one turn of so many, and whether this is that one.
    pub(super) shedding: (f32, bool),
}

/// What is due to happen to it.
#[derive(Clone, Copy)]
pub(super) enum Fate {
    Changes,
    Burns,
    /// With the cell of the other material.
    Reacts(Pairing, Place),
}

/// What lies outside it.
#[derive(Default)]
struct Exposure {
    /// A cell of air.
    vent: Option<Place>,
    /// Not all of its air is thick with fumes.
    has_fresh_air: bool,
    /// The temperature of liquid that could put it out.
    coolant: Option<f32>,
    /// What the hottest thing there would add to fuel.
    kindling: f32,
}

/// What it gives to the cell beside it.
pub(super) enum Emission {
    /// Heat for its matter, and for its gas.
    Heat(f32),
    GasHeat(f32),
    Vapour(Vapour),
    /// Flame and smoke, as a share of the most, and their heat.
    Fumes {
        gases: [u8; 2],
        strength: f32,
        heat: f32,
    },
}

impl State {
    /// Plants grow only in the grid, so no reaction that needs sap is among them.
    pub(super) fn pairings(&self) -> Vec<Pairing> {
        let is_there = |&id: &u8| id == MaterialId::AIR.0 || self.grid.ledger.holds(id);
        let is_possible = |row: &Recipe| row.between.iter().all(is_there) && !row.conditions.sap.any();
        let rows = self.materials.reactions.iter().enumerate().filter(|(_, row)| is_possible(row));
        let both = |(recipe, row): (usize, &Recipe)| {
            [0, 1].map(|side| Pairing { recipe, side, own: row.between[side], other: row.between[1 - side] })
        };
        rows.flat_map(both).collect()
    }

    /// Changes what some matter carries, and lists what it gives off.
    pub(super) fn take_turn(
        &self,
        matter: &mut Portion,
        setting: &Setting,
        pairings: &[Pairing],
        emissions: &mut Vec<(Place, Emission)>,
    ) -> Option<Fate> {
        let mut exposure = Exposure::default();
        for &side in setting.sides {
            matter.carried[HEAT] += self.exchange(matter, side, &mut exposure, emissions);
        }
        if let Some(vapour) = self.boil_pores(&mut matter.carried, matter.material, matter.amount) {
            emissions.push((exposure.vent.unwrap_or(setting.place), Emission::Vapour(vapour)));
        }
        let is_used_up = self.burn_loose(matter, setting, &exposure, emissions);
        let own = self.material(matter.material);
        if own.heated.or(own.cooled).is_some() && self.change_due(matter.material, matter.carried[HEAT]).is_some() {
            Some(Fate::Changes)
        } else if is_used_up {
            Some(Fate::Burns)
        } else {
            let mut own = pairings.iter().filter(|pairing| pairing.own == matter.material);
            own.find_map(|&pairing| {
                let side =
                    setting.sides.iter().find(|&&side| self.reacts(pairing, matter.carried, setting.place, side));
                side.map(|&side| Fate::Reacts(pairing, side))
            })
        }
    }

    fn reacts(
        &self,
        Pairing { recipe: nth, side, other, .. }: Pairing,
        own: Carried,
        place: Place,
        beside: Place,
    ) -> bool {
        let recipe = &self.materials.reactions[nth];
        let is_admitted = || {
            let is_gas = self.material(other).phase.is_gas();
            let mut carried = [own, if is_gas { self.grid.carried_by_gas(beside) } else { self.grid.carried(beside) }];
            let mut places = [place, beside];
            carried.rotate_left(side);
            places.rotate_left(side);
            recipe.conditions.admit(&self.laws(), recipe.between, carried, places)
        };
        self.available(beside, other, false) > INERT
            && self.dice_at(place).with(nth as u64).at(beside).unit() < recipe.chance * SPAN as f32
            && is_admitted()
    }

    /// Carries out what a turn has found.
    pub(super) fn meet_fate(&mut self, loose: &mut Loose, place: Place, fate: Fate, aggregator: &mut EventAggregator) {
        let mut own = Reactant { place, loose: Some(loose) };
        let happening = match fate {
            Fate::Changes => self.change_state(&mut own),
            Fate::Burns => self.use_up(&mut own),
            Fate::Reacts(Pairing { recipe, side, .. }, beside) => {
                let mut pair = [own, Reactant::cell(beside)];
                pair.rotate_left(side);
                self.react(self.materials.reactions[recipe], pair)
            }
        };
        happening.into_iter().for_each(|happening| self.note(aggregator, place, happening));
    }

    pub(super) fn take_in(&mut self, place: Place, emission: Emission) {
        match emission {
            Emission::Heat(heat) => {
                if self.grid.matter_at(place).1 > 0.0 {
                    self.give_heat(place, heat, TickRate::Slow);
                }
            }
            Emission::GasHeat(heat) => {
                let gas = self.gas_capacity_at(place);
                if gas > 0.0 {
                    let mut carried = self.grid.carried_by_gas(place);
                    carried[HEAT] += heat / gas;
                    self.grid.set_carried_by_gas(place, carried);
                }
            }
            Emission::Vapour(vapour) => {
                self.vent_vapour(vapour, Some(place).filter(|&place| !self.grid.is_paused_at(place)))
            }
            Emission::Fumes { gases, strength, heat } => {
                for (material, most) in gases.into_iter().zip(fumes(self.grid.gas_in(place))) {
                    if self.material(material).phase.is_gas() {
                        let amount = rounded(strength * most);
                        self.emit(place, Portion { material, amount, carried: only_heat(heat) }, false);
                    }
                }
            }
        }
    }

    /// The heat that warms some matter by a degree.
    pub(super) fn capacity_of(&self, matter: &Portion) -> f32 {
        matter.amount * self.material(matter.material).heat_capacity + Moisture::of(&matter.carried).amount
    }

    pub(super) fn level_of(&self, material: u8, heat: f32) -> f32 {
        self.temperature_of(material, only_heat(heat)) - self.settings.ambient
    }

    /// The share of a difference that passes between two materials in a turn.
    pub(super) fn conductance(&self, a: u8, b: u8) -> f32 {
        let [a, b] = [a, b].map(|id| self.material(id).diffusivity);
        SPAN as f32 * if a == b { a } else { 2.0 * a * b / (a + b) }
    }

    /// Trades heat with the cell on one side of some matter, and returns its gain.
    fn exchange(
        &self,
        matter: &Portion,
        place: Place,
        exposure: &mut Exposure,
        emissions: &mut Vec<(Place, Emission)>,
    ) -> f32 {
        if !self.grid.interior().contains(place) || self.grid.is_paused_at(place) {
            return 0.0;
        }
        let (phase, fill) = self.grid.matter_at(place);
        let material = if fill > 0.0 { self.grid.material_at(place) } else { MaterialId::AIR.0 };
        let own = self.level_of(matter.material, matter.carried[HEAT]);
        let gas = self.grid.gas_in(place);
        let capacity = self.capacity_of(matter);
        let burning = self.material(matter.material).burning;
        let ignition = burning.map_or(f32::MAX, |burning| burning.at - self.settings.ambient);
        let mut gain = -own * (self.settings.cooling * SPAN as f32).min(MOST_SHARED) * (1.0 - 2.0 * fill).max(0.0);
        exposure.vent = exposure.vent.or((fill < 0.5).then_some(place));
        let is_flame = |gas: &(u8, f32)| burning.is_some_and(|burning| burning.flame.0 == gas.0);
        let flames = || self.grid.gases(place).find(is_flame).map_or(0.0, |gas| gas.1);
        exposure.has_fresh_air |= fill < 0.5 && is_breathable(gas, flames);
        let mut kindle = |hot: f32, rate: f32| {
            if hot - FIERCENESS > ignition {
                exposure.kindling = exposure.kindling.max((hot - own) * (rate * TICKS).min(1.0));
            }
        };
        let other = if fill > 0.0 { self.level_of(material, self.grid.carried(place)[HEAT]) } else { 0.0 };
        if fill > 0.0 && (other - own).abs() > FAINT {
            let flow = (other - own)
                * self.conductance(matter.material, material).min(MOST_SHARED)
                * capacity.min(self.capacity_at(place));
            gain += flow / capacity;
            emissions.push((place, Emission::Heat(-flow)));
            kindle(other, fill.min(1.0) * KINDLING[0]);
        }
        let of_gas = if gas > THINNEST_FLAME { self.grid.carried_by_gas(place)[HEAT] } else { own };
        if (of_gas - own).abs() > FAINT {
            let flow = (of_gas - own) * GAS_SHARE * capacity.min(self.gas_capacity_at(place));
            kindle(of_gas, gas.min(1.0) * KINDLING[1]);
            gain += flow / capacity;
            emissions.push((place, Emission::GasHeat(-flow)));
        }
        if fill > SPLASH && phase.is_liquid() && other < ignition && self.material(material).burning.is_none() {
            exposure.coolant = Some(other);
        }
        gain
    }

    /// As a cell of fuel does. Returns whether it is used up.
    fn burn_loose(
        &self,
        Portion { material, carried, .. }: &mut Portion,
        &Setting { hottest, shedding: (turns, is_shedding), .. }: &Setting,
        exposure: &Exposure,
        emissions: &mut Vec<(Place, Emission)>,
    ) -> bool {
        let Some(burning) = self.material(*material).burning else { return false };
        let ignition = burning.at - self.settings.ambient;
        let is_wet = self.is_wet(*carried);
        let heat = &mut carried[HEAT];
        if let Some(cool) = exposure.coolant {
            *heat = if *heat >= ignition { cool } else { *heat };
            return false;
        }
        let Some(vent) = exposure.vent else { return false };
        if burning.blast == 0.0 && self.is_stale_at(vent) {
            return false;
        }
        if !exposure.has_fresh_air && burning.blast == 0.0 {
            *heat = if *heat >= ignition { smothered(ignition) } else { *heat };
            return false;
        }
        let dice = self.dice_at(vent).with(heat.to_bits().into());
        if *heat < ignition || is_wet {
            let hottest = hottest();
            let spread = if hottest - FIERCENESS > ignition { (hottest - *heat) * KINDLING[0] * TICKS } else { 0.0 };
            *heat +=
                exposure.kindling.max(spread) * (0.5 + dice.unit()).min(1.0) * if is_wet { WET_KINDLING } else { 1.0 };
            return false;
        }
        let fierce = flame_temperature(&burning, &self.materials.table) - self.settings.ambient;
        *heat += (fierce - *heat).max(0.0) * 0.7;
        let strength = 0.5 * TICKS * dice.unit();
        emissions.push((vent, Emission::Fumes { gases: [burning.flame.0, burning.smoke.0], strength, heat: fierce }));
        let chance = burning.chance * SPAN as f32;
        let chance = if chance * turns < 0.5 { chance * turns * f32::from(is_shedding) } else { chance };
        burning.blast > 0.0 || dice.with(1).unit() < chance
    }
}
