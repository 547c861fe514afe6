//! Heat and reactions in bodies that are made of matter.
//!
//! A job works out each body's turn from the cells as the tick has left them. The turns are then carried out in order.

use glam::Vec2;
use siltwater_kernels::cell::material::MaterialSet;
use siltwater_kernels::cell::{Carried, HEAT, Nature, Place};
use siltwater_kernels::solvers::thermal::TICK;
use siltwater_profiling::Stage;

use super::findings::EventAggregator;
use super::loose::{Emission, FAINT, Fate, MOST_SHARED, Pairing, SPAN, Setting};
use super::reactant::{Holder, Loose};
use super::transmute::Portion;
use crate::base::angle::rotation_of;
use crate::base::ids::BodyId;
use crate::base::shape::{cell_at, sides_of};
use crate::base::workers::Workers;
use crate::state::State;
use crate::systems::bodies::{Pixel, RigidBody};

/// Fuel that burns slowly is used up only in one turn of so many, since each loss makes a body's form anew.
const SHEDDING: u64 = 4;
/// The pixels that kindle one, from there.
const NEAR: [[i32; 2]; 8] = [[-2, 0], [2, 0], [0, -2], [0, 2], [-1, -1], [1, -1], [-1, 1], [1, 1]];

/// The result of one body's turn.
struct Turn {
    body: BodyId,
    /// What each pixel of its mask carries now.
    carried: Vec<Carried>,
    emissions: Vec<(Place, Emission)>,
    /// Each with its pixel's place in the mask and in the world.
    fates: Vec<([i32; 2], Place, Fate)>,
}

impl State {
    /// Bodies take turns.
    pub(super) fn turn_bodies(&mut self, pairings: &[Pairing], Workers { pool, timers, .. }: &mut Workers) {
        let zone = timers.zone(Stage::Reactions);
        let is_due = |body: &&RigidBody| {
            let has_turn = (self.passes.time / TICK + body.id.to_bits()).is_multiple_of(SPAN / TICK);
            has_turn && body.is_matter() && !body.is_paused && self.may_change(body, pairings)
        };
        let mut due = Vec::from_iter(self.bodies.iter().filter(is_due).map(|body| (body, None)));
        drop(zone);
        pool.for_each(due.iter_mut(), |(body, turn)| {
            let _zone = timers.zone(Stage::Reactions);
            *turn = Some(self.turn_of(body, pairings));
        });
        let _zone = timers.zone(Stage::Reactions);
        let mut aggregator = EventAggregator::default();
        for turn in Vec::from_iter(due.into_iter().filter_map(|due| due.1)) {
            self.finish_turn(turn, &mut aggregator);
        }
        self.report(aggregator);
    }

    /// Whether a body has heat, or is near any, or is near what it reacts with.
    fn may_change(&self, body: &RigidBody, pairings: &[Pairing]) -> bool {
        let mut partners = MaterialSet::EMPTY;
        let own = pairings.iter().filter(|pairing| body.form.materials.contains(pairing.own));
        own.for_each(|pairing| partners.insert(pairing.other));
        let mut near = self.grid.chunks_in(body.bounds(&body.pose, 1.0)).filter_map(|id| self.grid.chunk(id));
        partners.iter().any(|id| self.material(id).phase.is_air())
            || body.carried.as_ref().is_some_and(|all| all.iter().any(|carried| carried[HEAT] != 0.0))
            || near.any(|chunk| chunk.heat_and_gas() != [false; 2] || chunk.holds(self.as_agents(partners)))
    }

    fn turn_of(&self, body: &RigidBody, pairings: &[Pairing]) -> Turn {
        let rotation = rotation_of(body.pose.angle);
        let point_of = |at: [i32; 2]| Vec2::from(body.pose.position) + body.arm_of(rotation, at);
        let form = &body.form;
        let mut all: Vec<Carried> =
            body.carried.as_deref().cloned().unwrap_or_else(|| vec![Carried::default(); form.pixels.len()]);
        if body.carried.is_some() {
            self.conduct_within(body, &mut all);
        }
        let mut fates = Vec::new();
        let mut emissions = Vec::new();
        let mut sides = Vec::new();
        let is_shedding = (self.passes.time / TICK + body.id.to_bits()).is_multiple_of(SHEDDING * SPAN / TICK);
        for (index, at) in form.mask.bounds().cells().enumerate().filter(|&(_, at)| form.mask.get(at)) {
            let Pixel { material, fill: amount, .. } = form.pixels[index];
            sides.clear();
            sides.extend(
                sides_of(at).into_iter().filter(|&side| !form.mask.get(side)).map(|side| cell_at(point_of(side))),
            );
            let hottest =
                &|| NEAR.into_iter().map(|[x, y]| body.carried_at([at[0] + x, at[1] + y])[HEAT]).fold(0.0, f32::max);
            let place = cell_at(self.grid.inside(point_of(at)));
            let setting = Setting { place, sides: &sides, hottest, shedding: (SHEDDING as f32, is_shedding) };
            let mut matter = Portion { material, amount, carried: all[index] };
            fates.extend(self.take_turn(&mut matter, &setting, pairings, &mut emissions).map(|fate| (at, place, fate)));
            all[index] = matter.carried;
        }
        let forgets = self.settings.cooling > 0.0 && all.iter().all(|carried| carried[HEAT].abs() < FAINT);
        all.iter_mut().filter(|_| forgets).for_each(|carried| carried[HEAT] = 0.0);
        Turn { body: body.id, carried: all, emissions, fates }
    }

    fn conduct_within(&self, body: &RigidBody, all: &mut [Carried]) {
        let pixels = &body.form.pixels;
        let width = body.form.mask.size()[0] as usize;
        let best =
            pixels.iter().filter(|pixel| pixel.fill > 0.0).map(|pixel| self.material(pixel.material).diffusivity);
        let parts = (best.fold(0.0, f32::max) * SPAN as f32 / MOST_SHARED).ceil();
        let share = 1.0 / parts;
        let capacity = |(pixel, &carried): (&Pixel, &Carried)| {
            self.capacity_of(&Portion { material: pixel.material, amount: pixel.fill, carried })
        };
        let capacities = Vec::from_iter(pixels.iter().zip(&*all).map(capacity));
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
                    let area = capacities[here].min(capacities[there]);
                    let flow = (levels[there] - levels[here])
                        * area
                        * self.conductance(pixels[here].material, other.material)
                        * share;
                    all[here][HEAT] += flow / capacities[here];
                    all[there][HEAT] -= flow / capacities[there];
                }
            }
        }
    }

    fn finish_turn(
        &mut self,
        Turn { body: id, mut carried, emissions, fates }: Turn,
        aggregator: &mut EventAggregator,
    ) {
        emissions.into_iter().for_each(|(place, emission)| self.take_in(place, emission));
        let Ok(form) = self.bodies.find(id).map(|body| body.form.clone()) else { return };
        let mut changed = Vec::new();
        for (at, place, fate) in fates {
            let Some(index) = form.mask.index(at) else { continue };
            let Pixel { material, fill, look } = form.pixels[index];
            let portion = Portion { material, amount: fill, carried: carried[index] };
            let mut loose = Loose { portion, holder: Holder::Body };
            self.meet_fate(&mut loose, place, fate, aggregator);
            let Portion { material: product, amount, carried: own } = loose.portion;
            carried[index] = own;
            if (product, amount) != (material, fill) {
                changed.push((at, Pixel { material: product, fill: amount, look }));
            }
        }
        self.bodies.find_mut(id).into_iter().for_each(|body| body.carry_all(std::mem::take(&mut carried)));
        if !changed.is_empty() {
            self.change_pixels(id, &changed);
        }
    }
}
