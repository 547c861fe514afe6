//! What broken matter becomes, and how the host hears of it.

use std::collections::BTreeMap;

use siltwater_kernels::base::settings::FASTEST_FLIGHT;
use siltwater_kernels::cell::{Cell, Nature, Place};
use siltwater_kernels::solvers::flight::Speck;

use crate::base::event::{Event, EventKind};
use crate::base::materials::MaterialId;
use crate::base::shape::cell_at;
use crate::state::State;
use crate::systems::bodies::{Chip, Pixel};

/// The cells of each material that have been broken.
#[derive(Default)]
pub(crate) struct Tally(BTreeMap<u8, u32>);

impl State {
    /// Enters the change in the ledger, and returns the debris, unless that is air. Rigid matter stays what it is.
    fn break_pixel(&mut self, pixel: Pixel, tally: &mut Tally) -> Option<u8> {
        *tally.0.entry(pixel.material).or_default() += 1;
        let material = &self.materials.table[usize::from(pixel.material)];
        if !material.phase.is_terrain() {
            return Some(pixel.material);
        }
        self.grid.ledger.remove(pixel.material, pixel.fill);
        let debris = Some(material.debris).filter(|&debris| debris != MaterialId::AIR)?.0;
        self.grid.ledger.add(debris, pixel.fill);
        Some(debris)
    }

    /// Leaves the debris of a cell of terrain in its place.
    pub(crate) fn break_cell(&mut self, place: Place, tally: &mut Tally) {
        let pixel = Pixel::of(&self.grid.cell(place), self.grid.on_map(place));
        let carried = self.grid.carried(place);
        self.grid.lift(place);
        let debris = self.break_pixel(pixel, tally);
        let carried = self.wring_out_for(debris.unwrap_or_default(), place, carried);
        if let Some(material) = debris {
            let phase = self.materials.table[usize::from(material)].phase as u8;
            self.grid.place(
                place,
                &Cell { phase, material, fill: pixel.fill, shade: pixel.look.shade(place), carried, ..Cell::AIR },
            );
        }
    }

    /// The debris of a body's pixel starts in flight, since a turned body's pixels do not each have a cell.
    pub(crate) fn break_chip(&mut self, Chip { pixel, carried, position, velocity }: Chip, tally: &mut Tally) {
        let position = self.grid.inside(position);
        let debris = self.break_pixel(pixel, tally);
        let carried = self.wring_out_for(debris.unwrap_or_default(), cell_at(position), carried);
        if let Some(material) = debris {
            let velocity = velocity.clamp_length_max(FASTEST_FLIGHT);
            self.specks.flying.push(Speck {
                position,
                velocity,
                fill: pixel.fill,
                material,
                carried,
                shade: pixel.look.shade(cell_at(position)),
            });
        }
    }

    /// Empties the tally into events.
    pub(crate) fn report_broken(&mut self, tally: &mut Tally, place: Place) {
        for (material, cells) in std::mem::take(&mut tally.0) {
            let event = Event::after(self.steps, EventKind::Broken);
            self.events.push(Event { material: Some(MaterialId(material)), cells, place: Some(place), ..event });
        }
    }
}
