//! Hands what has crossed the contacts on to the open cells.
//!
//! It goes to the surface of their pool, unless that is unlike the liquid that crosses. What a pool cannot give or take
//! is set right in the pores, so nothing is lost.

use siltwater_kernels::cell::{Carried, Cell, HEAT, Moisture, PORE_VALUE, Phase, Place, QUANTUM, VALUE, only_heat};
use siltwater_kernels::solvers::thermal::TickRate;
use siltwater_kernels::stencil::gravity::Plumb;

use super::Seepage;
use super::contacts::{Outlet, Pool};
use crate::base::gravity::down_at;
use crate::grid::{CHUNK, Tide, quanta};
use crate::state::State;

/// Liquids are alike within so many degrees, and within this share of their values.
const LIKE_HEAT: f32 = 2.0;
const LIKE_VALUE: f32 = 1e-3;
/// Less that crosses in a tick is a trickle.
const TRICKLE: f32 = 0.004;
/// Liquid that comes out into the depth of a pool fills a cell up to this level.
const MOST_PRESSED: f32 = 1.05;

/// What crosses one contact.
pub(super) struct Crossing {
    pore: Place,
    outlet: Outlet,
    liquid: u8,
    /// Out of the pores.
    quanta: i64,
    carried: Carried,
}

impl State {
    fn crossing(&self, work: &Seepage, [bed, nth]: [usize; 2], inflow: f32) -> Crossing {
        let bed = &work.beds[bed];
        let (contact, outlet, area) = (bed.contacts[nth], bed.outlets[nth], self.grid.area_of(bed.chunk));
        let pore = [area.x + i32::from(contact.index) % CHUNK, area.y + i32::from(contact.index) / CHUNK];
        let in_pores = self.grid.carried(pore);
        let [heat, value] = if inflow > 0.0 { contact.carried } else { [in_pores[HEAT], in_pores[PORE_VALUE]] };
        let mut carried = only_heat(heat);
        carried[VALUE] = value;
        let liquid = outlet.liquid;
        let is_like = |&nth: &usize| {
            let there = self.grid.carried(work.pools.surfaces[nth].surface.top);
            (there[HEAT] - heat).abs() <= LIKE_HEAT && (there[VALUE] - value).abs() <= LIKE_VALUE * value.abs()
        };
        let outlet = Outlet { surface: outlet.surface.filter(is_like), ..outlet };
        Crossing { pore, outlet, liquid, quanta: (-inflow / QUANTUM) as i64, carried }
    }

    pub(super) fn trade_with_pools(&mut self, work: &mut Seepage) {
        let mut crossings = std::mem::take(&mut work.crossings);
        for (bed, own) in work.beds[..work.count].iter().enumerate().filter(|bed| bed.1.takes_part) {
            let outcome = own.outcome.lock();
            let flows = outcome.inflows.iter().enumerate().filter(|flow| *flow.1 != 0.0);
            crossings.extend(flows.map(|(nth, &inflow)| self.crossing(work, [bed, nth], inflow)));
        }
        let surfaces = &mut work.pools.surfaces;
        for crossing in &mut crossings {
            match crossing.outlet.surface {
                Some(nth) => surfaces[nth].gain += crossing.quanta,
                None => crossing.quanta = self.trade_in_place(crossing),
            }
        }
        let floaters = self.light_grains();
        for pool in surfaces.iter_mut().filter(|pool| pool.gain != 0) {
            let Pool { surface, liquid, gain, .. } = *pool;
            let weight = self.material(liquid).density * down_at(&self.gravity, surface.top).1;
            let tide = Tide { plumb: &Plumb::new(&self.gravity), liquid, weight, gain, floaters };
            let left = self.grid.shift_pool(&surface, &tide);
            self.let_air_through(pool.surface.top, pool.gain - left);
            pool.gain = left;
        }
        for Crossing { pore, outlet, liquid, quanta: mut left, .. } in crossings.drain(..) {
            if let Some(pool) = outlet.surface.map(|nth| &mut surfaces[nth]) {
                left = pool.gain.clamp(left.min(0), left.max(0));
                pool.gain -= left;
            }
            if left != 0 {
                let carried = self.grid.carried(pore);
                let amount = Moisture::of(&carried).amount + left as f32 * QUANTUM;
                self.grid.set_carried(pore, Moisture { liquid, amount }.carried_with(carried), TickRate::Still);
            }
        }
        work.crossings = crossings;
    }

    /// Gives liquid to the open cell itself, or takes it from there. Returns the quanta that it could not.
    fn trade_in_place(&mut self, crossing: &Crossing) -> i64 {
        let &Crossing { outlet: Outlet { place, .. }, liquid, quanta: wanted, carried, .. } = crossing;
        let level = self.grid.level(place).unwrap_or(MOST_PRESSED);
        let down = down_at(&self.gravity, place).0.into();
        let done = if level == 0.0 || wanted.unsigned_abs() < quanta(TRICKLE) {
            // A drop gathers without waking anything.
            self.grid.shift_top(place, down, liquid, wanted, carried)
        } else if wanted > 0 {
            let given = wanted.min(quanta((MOST_PRESSED - level).max(0.0)) as i64);
            let cell = Cell {
                phase: Phase::Liquid as u8,
                material: liquid,
                fill: given as f32 * QUANTUM,
                carried,
                ..Cell::AIR
            };
            if given > 0 {
                self.grid.merge(place, &cell);
            }
            given
        } else {
            let taken =
                self.grid.content(place, |id| id == liquid).map_or(0, |part| quanta(part.1) as i64).min(-wanted);
            if taken > 0 {
                self.grid.take(place, liquid, taken as f32 * QUANTUM);
            }
            -taken
        };
        self.let_air_through(place, done);
        wanted - done
    }

    /// Air goes through the ground the other way, so seepage does not squeeze the air of a cave.
    fn let_air_through(&mut self, place: Place, quanta: i64) {
        self.air.pockets.vent(self.grid.locate(place), quanta as f32 * QUANTUM, self.settings.atmosphere);
    }
}
