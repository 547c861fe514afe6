//! Sets the heat and the host's value that matter carries.

use siltwater_kernels::cell::{Carried, HEAT};
use siltwater_kernels::solvers::thermal::{TickRate, first_heat};

use crate::base::carried::Charge;
use crate::base::materials::{MaterialId, RULE_REACH};
use crate::base::region::Target;
use crate::base::shape::{cell_at, centre_of};
use crate::state::State;

impl State {
    /// What new matter carries.
    pub(crate) fn carried_by_new(&mut self, material: MaterialId, Charge { temperature, values }: Charge) -> Carried {
        let own = first_heat(&self.materials.table[usize::from(material.0)], &self.settings);
        let mut carried = Carried::default();
        if material != MaterialId::AIR {
            carried = values;
            carried[HEAT] = temperature.map_or(own, |given| given - self.settings.ambient);
            self.grid.ledger.has_heat |= temperature.is_some() || own != 0.0;
        }
        carried
    }

    /// Changes what all matter and gas in an area carry: one of the two numbers, which is held to a range.
    pub(crate) fn change_carried(&mut self, target: Target, nth: usize, change: impl Fn(f32) -> f32) {
        let range = if nth == HEAT { self.heat_range() } else { Charge::VALUES };
        let changed = |mut carried: Carried| {
            carried[nth] = change(carried[nth]).clamp(range[0], range[1]);
            carried
        };
        let grid = &mut self.grid;
        let tick_rate = if nth == HEAT { TickRate::Quick } else { TickRate::Still };
        grid.ledger.has_heat |= nth == HEAT;
        for id in grid.chunks_in(target.bounds()) {
            let area = grid.area_of(id).clipped(grid.interior());
            for place in Vec::from_iter(target.cells(area).take_while(|_| grid.chunk(id).is_some())) {
                if grid.matter_at(place).1 > 0.0 {
                    grid.set_carried(place, changed(grid.carried(place)), tick_rate);
                }
                if grid.gas_in(place) > 0.0 {
                    grid.set_carried_by_gas(place, changed(grid.carried_by_gas(place)));
                }
            }
            grid.pack_if_crowded();
        }
        if self.materials.reads_values() {
            grid.warm_area(target.bounds().grown(RULE_REACH));
        }
        self.specks.update(
            |speck| target.contains(centre_of(cell_at(speck.position))),
            |speck| Some(siltwater_kernels::solvers::flight::Speck { carried: changed(speck.carried), ..speck }),
        );
        for body in
            self.bodies.slots.iter_mut().flatten().filter(|body| body.is_matter() && body.may_reach(target.bounds()))
        {
            let mut all = Vec::from_iter(body.chips()).into_iter();
            let mut next = || {
                all.next().map(|chip| if target.contains(chip.position) { changed(chip.carried) } else { chip.carried })
            };
            body.carry(|_| next().unwrap_or_default());
        }
    }
}
