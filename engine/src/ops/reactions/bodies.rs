//! Heat in bodies that are made of matter. It spreads in them and passes through their outlines, and they melt and burn.
//!
//! A job works out each body's turn from the cells as the tick has left them. The turns are then carried out in order.

use glam::Vec2;
use siltwater_kernels::cell::{Carried, HEAT, Place, only_heat};
use siltwater_kernels::solvers::thermal::fire::{
    FIERCENESS, KINDLING, SPLASH, THINNEST_FLAME, WET_KINDLING, fumes, is_breathable, smothered,
};
use siltwater_kernels::solvers::thermal::{TICK, TickRate, flame_temperature};
use siltwater_profiling::Stage;

use super::drying::Vapour;
use super::findings::{EventAggregator, Happening};
use super::transmute::Portion;
use crate::base::event::EventKind;
use crate::base::ids::BodyId;
use crate::base::materials::MaterialId;
use crate::base::order::sort_by_rank;
use crate::base::shape::{Rect, cell_at, sides_of};
use crate::base::workers::Workers;
use crate::grid::rounded;
use crate::state::State;
use crate::systems::bodies::{Chip, Pixel, RigidBody};

/// The steps between two of a body's. Bodies take turns.
const SPAN: u64 = 16;
const TICKS: f32 = (SPAN / TICK) as f32;
/// Fuel that burns slowly is used up only in one turn of so many, since each loss makes a body's form anew.
const SHEDDING: u64 = 4;
/// The pixels that kindle one, from there.
const NEAR: [[i32; 2]; 8] = [[-2, 0], [2, 0], [0, -2], [0, 2], [-1, -1], [1, -1], [-1, 1], [1, 1]];
/// The most of a difference that passes through one side at a time, and what passes to a cell full of gas.
const MOST_SHARED: f32 = 0.2;
const GAS_SHARE: f32 = 0.15;
/// A smaller difference passes nothing to the cells, so that they can sleep. A body with no more forgets its heat.
const FAINT: f32 = 0.05;

/// What lies outside one pixel.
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

/// What a pixel gives to the cell beside it.
enum Emission {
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

/// The result of one body's turn.
struct Turn {
    body: BodyId,
    /// What each pixel of its mask carries now.
    carried: Vec<Carried>,
    emissions: Vec<(Place, Emission)>,
    /// The pixels that have melted or burnt, by the bits of their places, in order.
    doomed: Vec<[u32; 2]>,
}

impl State {
    pub(super) fn heat_bodies(&mut self, Workers { pool, timers, .. }: &mut Workers) {
        let zone = timers.zone(Stage::Reactions);
        let is_near_heat = |area: Rect| {
            self.grid
                .chunks_in(area)
                .filter_map(|id| self.grid.chunk(id))
                .any(|chunk| chunk.heat_and_gas() != [false; 2])
        };
        let is_due = |body: &&RigidBody| {
            let has_turn = (self.passes.time / TICK + body.id.to_bits()).is_multiple_of(SPAN / TICK);
            let has_heat = || body.carried.as_ref().is_some_and(|all| all.iter().any(|carried| carried[HEAT] != 0.0));
            has_turn
                && body.is_matter()
                && !body.is_paused
                && (has_heat() || is_near_heat(body.bounds(&body.pose, 1.0)))
        };
        let mut due = Vec::from_iter(self.bodies.iter().filter(is_due).map(|body| (body, None)));
        drop(zone);
        pool.for_each(due.iter_mut(), |(body, turn)| {
            let _zone = timers.zone(Stage::Reactions);
            *turn = Some(self.turn_of(body));
        });
        let _zone = timers.zone(Stage::Reactions);
        let mut aggregator = EventAggregator::default();
        for Turn { body, carried, emissions, doomed } in Vec::from_iter(due.into_iter().filter_map(|due| due.1)) {
            emissions.into_iter().for_each(|(place, emission)| self.take_in(place, emission));
            let Ok(body) = self.bodies.find_mut(body) else { continue };
            body.carry_all(carried);
            if !doomed.is_empty() {
                let (id, area) = (body.id, body.bounds(&body.pose, 1.0));
                self.shed_pixels(id, area, &doomed, &mut aggregator);
            }
        }
        self.report(aggregator);
    }

    fn take_in(&mut self, place: Place, emission: Emission) {
        match emission {
            Emission::Heat(heat) => {
                let fill = self.grid.matter_at(place).1;
                if fill > 0.0 {
                    let mut carried = self.grid.carried(place);
                    carried[HEAT] += heat / fill;
                    self.grid.set_carried(place, carried, TickRate::Slow);
                }
            }
            Emission::GasHeat(heat) => {
                let gas = self.grid.gas_in(place);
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

    fn level_of(&self, material: u8, heat: f32) -> f32 {
        self.temperature_of(material, only_heat(heat)) - self.settings.ambient
    }

    /// The share of a difference that passes between two materials in a body's step.
    fn conductance(&self, a: u8, b: u8) -> f32 {
        let [a, b] = [a, b].map(|id| self.material(id).diffusivity);
        SPAN as f32 * if a == b { a } else { 2.0 * a * b / (a + b) }
    }

    fn turn_of(&self, body: &RigidBody) -> Turn {
        let rotation = Vec2::from_angle(body.pose.angle);
        let form = &body.form;
        let mut all: Vec<Carried> =
            body.carried.as_deref().cloned().unwrap_or_else(|| vec![Carried::default(); form.pixels.len()]);
        if body.carried.is_some() {
            self.conduct_within(body, &mut all);
        }
        let mut doomed = Vec::new();
        let mut emissions = Vec::new();
        let is_shedding = (self.passes.time / TICK + body.id.to_bits()).is_multiple_of(SHEDDING * SPAN / TICK);
        for (index, at) in form.mask.bounds().cells().enumerate().filter(|&(_, at)| form.mask.get(at)) {
            let pixel = form.pixels[index];
            let mut exposure = Exposure::default();
            for side in sides_of(at).into_iter().filter(|&side| !form.mask.get(side)) {
                let place = cell_at(Vec2::from(body.pose.position) + body.arm_of(rotation, side));
                all[index][HEAT] += self.exchange(pixel, all[index][HEAT], place, &mut exposure, &mut emissions);
            }
            let hottest =
                || NEAR.into_iter().map(|[x, y]| body.carried_at([at[0] + x, at[1] + y])[HEAT]).fold(0.0, f32::max);
            if let Some(vapour) = self.boil_pores(&mut all[index], pixel.fill) {
                let own = cell_at(self.grid.inside(Vec2::from(body.pose.position) + body.arm_of(rotation, at)));
                emissions.push((exposure.vent.unwrap_or(own), Emission::Vapour(vapour)));
            }
            let is_used_up = self.burn_pixel(pixel, &mut all[index], (hottest, is_shedding), &exposure, &mut emissions);
            let may_change = self.material(pixel.material).heated.or(self.material(pixel.material).cooled).is_some();
            if is_used_up || (may_change && self.change_due(pixel.material, all[index][HEAT]).is_some()) {
                doomed.extend(body.chip(rotation, at).map(|chip| chip.position.to_array().map(f32::to_bits)));
            }
        }
        let forgets = self.settings.cooling > 0.0 && all.iter().all(|carried| carried[HEAT].abs() < FAINT);
        all.iter_mut().filter(|_| forgets).for_each(|carried| carried[HEAT] = 0.0);
        sort_by_rank(&mut doomed, |bits| bits.map(i64::from));
        Turn { body: body.id, carried: all, emissions, doomed }
    }

    fn conduct_within(&self, body: &RigidBody, all: &mut [Carried]) {
        let pixels = &body.form.pixels;
        let width = body.form.mask.size()[0] as usize;
        let best =
            pixels.iter().filter(|pixel| pixel.fill > 0.0).map(|pixel| self.material(pixel.material).diffusivity);
        let parts = (best.fold(0.0, f32::max) * SPAN as f32 / MOST_SHARED).ceil();
        let share = 1.0 / parts;
        for _ in 0..parts as usize {
            let levels =
                Vec::from_iter(pixels.iter().zip(&*all).map(|(pixel, own)| self.level_of(pixel.material, own[HEAT])));
            for (here, x) in (0..pixels.len()).zip((0..width).cycle()).filter(|&(here, _)| pixels[here].fill > 0.0) {
                for there in [here + width, if x + 1 < width { here + 1 } else { usize::MAX }] {
                    let Some(other) =
                        pixels.get(there).filter(|other| other.fill > 0.0 && levels[there] != levels[here])
                    else {
                        continue;
                    };
                    let area = pixels[here].fill.min(other.fill);
                    let flow = (levels[there] - levels[here])
                        * area
                        * self.conductance(pixels[here].material, other.material)
                        * share;
                    all[here][HEAT] += flow / pixels[here].fill;
                    all[there][HEAT] -= flow / other.fill;
                }
            }
        }
    }

    /// Trades heat with the cell outside one side of a pixel, and returns the pixel's gain.
    fn exchange(
        &self,
        pixel: Pixel,
        heat: f32,
        place: Place,
        exposure: &mut Exposure,
        emissions: &mut Vec<(Place, Emission)>,
    ) -> f32 {
        if !self.grid.interior().contains(place) || self.grid.is_paused_at(place) {
            return 0.0;
        }
        let (phase, fill) = self.grid.matter_at(place);
        let material = if fill > 0.0 { self.grid.material_at(place) } else { MaterialId::AIR.0 };
        let own = self.level_of(pixel.material, heat);
        let gas = self.grid.gas_in(place);
        let burning = self.material(pixel.material).burning;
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
            let flow =
                (other - own) * self.conductance(pixel.material, material).min(MOST_SHARED) * pixel.fill.min(fill);
            gain += flow / pixel.fill;
            emissions.push((place, Emission::Heat(-flow)));
            kindle(other, fill.min(1.0) * KINDLING[0]);
        }
        let of_gas = if gas > THINNEST_FLAME { self.grid.carried_by_gas(place)[HEAT] } else { own };
        if (of_gas - own).abs() > FAINT {
            let flow = (of_gas - own) * GAS_SHARE * pixel.fill.min(gas);
            kindle(of_gas, gas.min(1.0) * KINDLING[1]);
            gain += flow / pixel.fill;
            emissions.push((place, Emission::GasHeat(-flow)));
        }
        if fill > SPLASH && phase.is_liquid() && other < ignition && self.material(material).burning.is_none() {
            exposure.coolant = Some(other);
        }
        gain
    }

    /// As a cell of fuel does. `hottest` gives the heat of the pixels near it. Returns whether it is used up.
    fn burn_pixel(
        &self,
        pixel: Pixel,
        carried: &mut Carried,
        (hottest, is_shedding): (impl Fn() -> f32, bool),
        exposure: &Exposure,
        emissions: &mut Vec<(Place, Emission)>,
    ) -> bool {
        let Some(burning) = self.material(pixel.material).burning else { return false };
        let ignition = burning.at - self.settings.ambient;
        let is_wet = self.is_wet(*carried);
        let heat = &mut carried[HEAT];
        if let Some(cool) = exposure.coolant {
            *heat = if *heat >= ignition { cool } else { *heat };
            return false;
        }
        let Some(vent) = exposure.vent else { return false };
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
        let (chance, turns) = (burning.chance * SPAN as f32, SHEDDING as f32);
        let chance = if chance * turns < 0.5 { chance * turns * f32::from(is_shedding) } else { chance };
        burning.blast > 0.0 || dice.with(1).unit() < chance
    }

    /// Takes out the pixels that have melted or burnt.
    fn shed_pixels(&mut self, id: BodyId, area: Rect, doomed: &[[u32; 2]], aggregator: &mut EventAggregator) {
        let is_doomed = |chip: &Chip| doomed.binary_search(&chip.position.to_array().map(f32::to_bits)).is_ok();
        for Chip { pixel: Pixel { material, fill, .. }, mut carried, position, .. } in
            self.chip_body(id, area, is_doomed)
        {
            let place = cell_at(self.grid.inside(position));
            self.grid.ledger.remove(material, fill);
            let happening = match self.change_due(material, carried[HEAT]) {
                Some((change, heat)) => {
                    carried[HEAT] = heat;
                    self.emit(place, Portion { material: change.into.0, amount: fill, carried }, false);
                    Happening { kind: EventKind::Changed, material, product: change.into.0 }
                }
                None => self.leave_residue(place, Portion { material, amount: fill, carried }),
            };
            self.note(aggregator, place, happening);
        }
    }
}
